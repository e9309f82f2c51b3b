# find_package(Subarch): docs/cmake.md describes the targets and functions.

include("${CMAKE_CURRENT_LIST_DIR}/SubarchExports.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SubarchFunctions.cmake")
