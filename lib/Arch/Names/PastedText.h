//===- PastedText.h - Cleans a list as people paste it ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ARCH_NAMES_PASTEDTEXT_H
#define SUBARCH_LIB_ARCH_NAMES_PASTEDTEXT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace subarch {

/// The lines of \p Names, without quotes, marks, labels and comments.
llvm::Expected<std::vector<std::string>> linesOfNames(llvm::StringRef Names);

} // namespace subarch

#endif // SUBARCH_LIB_ARCH_NAMES_PASTEDTEXT_H
