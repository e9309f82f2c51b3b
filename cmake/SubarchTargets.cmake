# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Settings that Subarch's own targets share.

# The plugin runs in programs that lack the runtime, so it is a shared one.
if(SUBARCH_SANITIZE)
  set(_runtime libasan.so)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    set(_runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${_runtime}
    OUTPUT_VARIABLE SUBARCH_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(SUBARCH_SANITIZER_DIR "${SUBARCH_SANITIZER_RUNTIME}"
    DIRECTORY)
endif()

# subarch_configure(<target> [HEADERS Support|IR|Clang])
function(subarch_configure target)
  cmake_parse_arguments(ARG "" "HEADERS" "" ${ARGN})
  # Some targets turn a sanitizer off, and could not share the headers.
  if(ARG_HEADERS AND NOT SUBARCH_SANITIZE)
    target_precompile_headers(${target} REUSE_FROM
      SubarchPrecompiled${ARG_HEADERS})
    # A program would get -fPIE, with which the headers were not compiled.
    target_compile_options(${target} PRIVATE -fPIC)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    EXPORT_COMPILE_COMMANDS ON
    INSTALL_RPATH_USE_LINK_PATH ON
    # "$<0:>" keeps a generator from adding a folder for the configuration.
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SUBARCH_BINDIR}$<0:>"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SUBARCH_LIBDIR}$<0:>"
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SUBARCH_LIBDIR}$<0:>")
  # A project that adds this one edits none of it, and wants it built quickly.
  if(NOT _top_level)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${SUBARCH_INCLUDEDIR}>")
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_include_directories(${target} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
    # libstdc++ asks to unroll its searches, which Clang cannot always do.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>
    $<$<BOOL:${SUBARCH_WERROR}>:-Werror>
    $<$<BOOL:${SUBARCH_ASSERTIONS}>:-UNDEBUG>
    $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
  target_compile_definitions(${target} PRIVATE
    SUBARCH_VERSION="${PROJECT_VERSION}")
  if(SUBARCH_SANITIZE)
    set(flags -fsanitize=address,undefined -fno-sanitize=vptr
      -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${flags})
    target_link_options(${target} PRIVATE ${flags}
      $<$<CXX_COMPILER_ID:Clang>:-shared-libasan>)
    set_property(TARGET ${target} PROPERTY BUILD_RPATH
      "${SUBARCH_SANITIZER_DIR}")
  endif()
endfunction()

# subarch_add_layer(<Name> <source>... [USES <Name>...] [HEADERS <set>])
#
# A layer links no LLVM library. Each program chooses: the plugin takes LLVM
# from its host, the driver uses libLLVM, and the query tool a few archives.
function(subarch_add_layer name)
  cmake_parse_arguments(ARG "" "HEADERS" "USES" ${ARGN})
  add_library(Subarch${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  subarch_configure(Subarch${name} HEADERS ${ARG_HEADERS})
  list(TRANSFORM ARG_USES PREPEND Subarch)
  target_link_libraries(Subarch${name} PUBLIC ${ARG_USES})
endfunction()
