# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The rules of `cmake --install`.

install(TARGETS ${_targets} EXPORT Subarch
  RUNTIME DESTINATION "${SUBARCH_BINDIR}"
  LIBRARY DESTINATION "${SUBARCH_LIBDIR}"
  ARCHIVE DESTINATION "${SUBARCH_LIBDIR}")
install(TARGETS SubarchRuntime ARCHIVE DESTINATION "${SUBARCH_LIBDIR}")
install(TARGETS subarch-project RUNTIME DESTINATION "${SUBARCH_LIBEXECDIR}")
install(TARGETS SubarchFrontend LIBRARY DESTINATION "${SUBARCH_LIBDIR}")
install(FILES "$<TARGET_FILE_DIR:subarch-clang>/subarch-clang++"
  DESTINATION "${SUBARCH_BINDIR}")
# The headers that the manual names, and those that they include.
install(DIRECTORY ../include/subarch/Arch ../include/subarch/freestanding
  DESTINATION "${SUBARCH_INCLUDEDIR}/subarch")
foreach(header
    Compat.h Analysis/LaunchBounds.h Facts/FactKinds.h Facts/KnownValues.h
    Facts/LaunchFacts.h Facts/LaunchValue.h Facts/Polynomial.h Facts/Sizes.h)
  install(FILES ../include/subarch/${header} RENAME ${header}
    DESTINATION "${SUBARCH_INCLUDEDIR}/subarch")
endforeach()

install(EXPORT Subarch NAMESPACE Subarch:: FILE SubarchExports.cmake
  DESTINATION "${SUBARCH_CMAKEDIR}")
foreach(file ${_copied} SubarchConfigVersion.cmake UseDriver.cmake)
  install(FILES "${_package}/${file}" DESTINATION "${SUBARCH_CMAKEDIR}")
endforeach()
install(DIRECTORY "${_data}" DESTINATION "${SUBARCH_DATADIR}")

string(REGEX REPLACE "/${CMAKE_PROJECT_NAME}$" /subarch _docs
  "${CMAKE_INSTALL_DOCDIR}")
install(FILES ../README.md ../LICENSE.txt DESTINATION "${_docs}")
install(FILES ../LICENSE.txt DESTINATION "${_docs}" RENAME copyright)
install(DIRECTORY ../docs ../examples DESTINATION "${_docs}"
  PATTERN CMakeLists.txt EXCLUDE)

# Bash and man look a program up by its name.
foreach(program subarch subarch-clang subarch-clang++ subarch-hipcc
    subarch-nvcc)
  install(FILES completion.bash RENAME ${program}
    DESTINATION "${SUBARCH_DATADIR}/bash-completion/completions")
  string(REPLACE "++" "" page ${program})
  configure_file(man/${page}.1.in ${program}.1 @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${program}.1"
    DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endforeach()
