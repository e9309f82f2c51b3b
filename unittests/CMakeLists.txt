# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
find_package(GTest REQUIRED)

add_executable(subarch-unittests
  DecideTest.cpp
  FactsFileTest.cpp
  FormatsTest.cpp
  LaunchFactsTest.cpp
  NamesTest.cpp
  PTXFoldingTest.cpp
  PTXTest.cpp
  PolynomialTest.cpp)
subarch_configure(subarch-unittests HEADERS Support)
target_include_directories(subarch-unittests PRIVATE "${PROJECT_SOURCE_DIR}/lib")
set_target_properties(subarch-unittests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test-bin")
target_link_libraries(subarch-unittests PRIVATE
  SubarchDecide SubarchPTX LLVM GTest::gtest_main)
