# A project that uses Subarch, installed or from a repository.
cmake_minimum_required(VERSION 3.20)
project(User C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Subarch GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(Subarch)
else()
  find_package(Subarch 0.1 REQUIRED)
endif()

set(GPUS "RTX 4090 # the desk" MI250X 8.0+PTX compute_90 gfx1100)
subarch_set_architectures(${GPUS} ${MORE} EXCLUDE gfx1100)
message(STATUS
  "CUDA: ${CMAKE_CUDA_ARCHITECTURES}, HIP: ${CMAKE_HIP_ARCHITECTURES}")
# The PTX below is for one target.
subarch_set_architectures(A100)
enable_language(CUDA)

add_library(kernels OBJECT reduce.cu)
set_target_properties(kernels PROPERTIES CUDA_PTX_COMPILATION ON)
subarch_enable_plugin(kernels FACTS reduce.json CHECK)

add_executable(limits limits.cpp)
target_link_libraries(limits PRIVATE Subarch::Arch)

add_custom_target(driver ALL VERBATIM
  COMMAND Subarch::subarch-clang --target-subarchs=gfx702 --subarch-freestanding
    --cuda-device-only -S "${CMAKE_CURRENT_SOURCE_DIR}/reduce.cu" -o reduce.s)
