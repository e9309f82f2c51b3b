# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Linking to Subarch's plugin makes the order of loading free.
add_library(WarpCount MODULE plugin/WarpCount.cpp)
subarch_configure(WarpCount)
target_link_libraries(WarpCount PRIVATE Subarch)
