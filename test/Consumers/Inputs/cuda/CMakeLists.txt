# An ordinary CUDA project, which knows nothing of Subarch.
cmake_minimum_required(VERSION 3.20)
project(Ordinary CXX CUDA)

add_executable(whole main.cpp whole.cu)

add_executable(separable main.cpp caller.cu callee.cu)
set_target_properties(separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
