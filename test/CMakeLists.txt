# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(SUBARCH_TEST_CUDA12 "" CACHE PATH "A CUDA 12 toolkit for the tests")
set(SUBARCH_TEST_CUDA13 "" CACHE PATH "A CUDA 13 toolkit for the tests")
set(SUBARCH_TEST_NEWEST_CUDA "" CACHE PATH "CUDA 13.2 or later, for the tests")
set(SUBARCH_TEST_HIP "" CACHE PATH "A HIP installation for the tests")
set(SUBARCH_TEST_TIER all CACHE STRING "Which tests to run: quick, release or all")
option(SUBARCH_TEST_REQUIRE_ALL "Fail if a test lacks anything but a GPU" OFF)

file(GLOB _packaged_llvms /usr/lib/llvm-*)
find_program(SUBARCH_LIT NAMES lit lit.py llvm-lit
  HINTS "${LLVM_BINARY_DIR}" PATHS ${_packaged_llvms}
  PATH_SUFFIXES bin build/utils/lit REQUIRED)

subarch_add_layer(MockRuntime tools/MockRuntime.cpp)
target_compile_options(SubarchMockRuntime PRIVATE -fno-sanitize=all)

# The benchmark compiles it for itself. Here it gets the warnings and the linter.
subarch_add_layer(BenchTimer ../bench/timer.cpp)

add_executable(emit-reciprocals tools/EmitReciprocals.cpp)
subarch_configure(emit-reciprocals HEADERS IR)
target_include_directories(emit-reciprocals PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(emit-reciprocals PRIVATE SubarchTransforms LLVM)
set_target_properties(emit-reciprocals PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")

# Always compiled, so that they stay in step; linked only for libFuzzer.
option(SUBARCH_FUZZERS "Link the fuzzers; see docs/dev/development.md" OFF)
foreach(name Images Names PTX)
  subarch_add_layer(${name}Fuzzer fuzz/${name}Fuzzer.cpp USES Binary PTX)
  if(SUBARCH_FUZZERS)
    add_executable(fuzz-${name} $<TARGET_OBJECTS:Subarch${name}Fuzzer>)
    target_link_libraries(fuzz-${name} PRIVATE SubarchBinary SubarchPTX LLVM)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check-subarch
  COMMAND subarch-unittests --gtest_brief=1
  COMMAND Python3::Interpreter "${SUBARCH_LIT}" -sv --no-progress-bar
    --show-unsupported "--param=tier=${SUBARCH_TEST_TIER}" "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS Subarch subarch subarch-hipcc subarch-nvcc subarch-project WarpCount
    SubarchMockRuntime emit-reciprocals
  USES_TERMINAL VERBATIM)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(tools/StandIn)
endif()
