# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The stand-in runtime, which runs whole programs on the CPU; see Runtime.h.

add_library(KeepIR MODULE KeepIR.cpp)

add_library(StandInMachine OBJECT
  Arithmetic.cpp Builtins.cpp DeviceCode.cpp Fiber.cpp LowerToCPU.cpp Machine.cpp)
add_library(StandIn SHARED Device.cpp Images.cpp Launches.cpp Memory.cpp)
target_link_libraries(StandIn PRIVATE StandInMachine SubarchBinary LLVM)
add_executable(run-kernels RunKernels.cpp)
target_link_libraries(run-kernels PRIVATE StandInMachine SubarchArch LLVM)

foreach(target KeepIR StandInMachine StandIn run-kernels)
  subarch_configure(${target} HEADERS IR)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")
  # ASan cannot follow a change of stacks.
  target_compile_options(${target} PRIVATE -fno-sanitize=address)
endforeach()

add_dependencies(check-subarch KeepIR StandIn run-kernels)
