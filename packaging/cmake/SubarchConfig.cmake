# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# find_package(Subarch): docs/user/cmake.md describes the targets and functions.

include("${CMAKE_CURRENT_LIST_DIR}/SubarchExports.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SubarchFunctions.cmake")
