//===- NVCCOptions.cpp - nvcc's options -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NVCCOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static constexpr OptionInfo Rows[] = {
#define OPTION(ID, LONG, SHORT, VALUE, HOW, CLANG)                             \
  {Opt::ID, LONG, SHORT, VALUE, Treatment::HOW, CLANG},
#include "NVCCOptions.def"
};

const OptionInfo &nvcc::infoOf(Opt ID) { return Rows[static_cast<size_t>(ID)]; }

const OptionInfo *nvcc::findOption(StringRef Name) {
  const OptionInfo *Found = find_if(Rows, [&](const OptionInfo &Row) {
    return Row.Long == Name || Row.Short == Name;
  });
  return Found == std::end(Rows) ? nullptr : Found;
}

std::vector<std::string> OptionInfo::clangWords(StringRef Given) const {
  std::vector<std::string> Words;
  for (StringRef Word : split(Clang, ' '))
    Words.push_back(join(split(Word, '%'), Given));
  return Words;
}
