// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What this held is part of the exchange. The path stays for programs that use
// it.
#include "subarch/Exchange/Exchange.h"
