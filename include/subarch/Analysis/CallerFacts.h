// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The header has moved. This path stays for programs that use it.
#include "subarch/Analysis/Device/CallerFacts.h"
