//===- Arguments.cpp - The query tool's command line ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "subarch/Arch/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

Expected<Arguments> Arguments::parse(ArrayRef<const char *> Words,
                                     ArrayRef<Option> Flags) {
  Arguments Args;
  while (!Words.empty() && StringRef(Words.front()) != "--") {
    StringRef Word = Words.front();
    const auto *Short = find_if(Flags, [&](const Option &Flag) {
      return Flag.Name == Word.take_front(2);
    });
    // As in -j4.
    if (Short != Flags.end() && Word.size() > 2 && isDigit(Word[2])) {
      Args.Values[Short->Name].push_back(Word.substr(2).str());
      Words = Words.drop_front();
      continue;
    }
    // A pasted flag of another tool is a name.
    if ((!Word.starts_with("--") && Short == Flags.end()) ||
        isNameFlag(Word.split('=').first.split(' ').first)) {
      Args.Operands.push_back(Word.str());
      Words = Words.drop_front();
      continue;
    }
    Expected<ParsedOption> Flag = takeOption(Flags, Words);
    if (!Flag)
      return Flag.takeError();
    Args.Values[Flag->Name].push_back(Flag->Value.str());
  }
  append_range(Args.Operands, Words.drop_front(!Words.empty()));
  return Args;
}

ArrayRef<std::string> Arguments::getAll(StringRef Name) const {
  auto Found = Values.find(Name);
  if (Found == Values.end())
    return {};
  return Found->second;
}

StringRef Arguments::get(StringRef Name, StringRef Default) const {
  return has(Name) ? StringRef(getAll(Name).back()) : Default;
}
