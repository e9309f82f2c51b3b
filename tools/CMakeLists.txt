# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The plugin leaves LLVM's symbols to the program that loads it. Lazy binding
# lets its version check run in a release that lacks some of them. It holds
# the whole of its layers, which other plugins may call.
add_library(Subarch SHARED
  plugin/DeclareKernels.cpp
  plugin/DriverLink.cpp
  plugin/EmbedImage.cpp
  plugin/NameModule.cpp
  plugin/PassOptions.cpp
  plugin/Plugin.cpp
  plugin/VersionCheck.cpp
  $<TARGET_OBJECTS:SubarchSupport>
  $<TARGET_OBJECTS:SubarchArch>
  $<TARGET_OBJECTS:SubarchFacts>
  $<TARGET_OBJECTS:SubarchModel>
  $<TARGET_OBJECTS:SubarchDecide>
  $<TARGET_OBJECTS:SubarchAnalysis>
  $<TARGET_OBJECTS:SubarchTransforms>)
subarch_configure(Subarch HEADERS IR)
target_link_options(Subarch PRIVATE LINKER:-z,lazy)

# The driver loads this into the compilers for AMD's GPUs.
add_library(SubarchFrontend MODULE frontend/DroppedBounds.cpp)
subarch_configure(SubarchFrontend)

# Loading libLLVM takes longer than any query.
add_executable(subarch
  subarch/Arguments.cpp
  subarch/DeviceCommands.cpp
  subarch/ImageCommands.cpp
  subarch/ListCommand.cpp
  subarch/Main.cpp
  subarch/Output.cpp
  subarch/TableCommands.cpp)
subarch_configure(subarch HEADERS Support)
target_link_libraries(subarch PRIVATE SubarchBinary LLVMObject LLVMSupport)
target_link_options(subarch PRIVATE LINKER:--as-needed LINKER:--gc-sections)

find_package(Threads REQUIRED)
# None is a link: ccache knows a compiler by the name of its real file.
foreach(driver subarch-clang subarch-hipcc subarch-nvcc)
  add_executable(${driver} ${driver}/Main.cpp)
  subarch_configure(${driver})
  target_link_libraries(${driver} PRIVATE
    SubarchDriver "${SUBARCH_CLANG_LIBRARY}" LLVM Threads::Threads)
endforeach()
add_dependencies(subarch-clang Subarch SubarchFrontend SubarchRuntime)
add_dependencies(subarch-hipcc subarch-clang)
add_dependencies(subarch-nvcc subarch-clang)

# What `subarch scan` and `subarch report` become.
add_executable(subarch-project subarch-project/Main.cpp subarch/Arguments.cpp)
subarch_configure(subarch-project HEADERS Support)
target_link_libraries(subarch-project PRIVATE
  SubarchScan "${SUBARCH_CLANG_LIBRARY}" LLVM Threads::Threads)
set_target_properties(subarch-project PROPERTIES RUNTIME_OUTPUT_DIRECTORY
  "${PROJECT_BINARY_DIR}/${SUBARCH_LIBEXECDIR}$<0:>")
add_dependencies(subarch-project subarch subarch-clang)
# A project that adds this one for its build should not wait for the scan.
if(NOT _top_level AND NOT SUBARCH_INSTALL)
  set_target_properties(subarch-project SubarchScan PROPERTIES
    EXCLUDE_FROM_ALL ON)
endif()

add_custom_command(TARGET subarch-clang POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink subarch-clang
    "$<TARGET_FILE_DIR:subarch-clang>/subarch-clang++"
  VERBATIM)
