//===- Options.cpp - NAME and NAME=VALUE ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Support/Options.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

Expected<ParsedOption> subarch::takeOption(ArrayRef<Option> Options,
                                           ArrayRef<const char *> &Words) {
  StringRef Word = Words.front();
  Words = Words.drop_front();
  StringRef Name = Word.split('=').first.trim(), Value = Word.split('=').second;
  auto Names = map_to_vector(Options, [](const Option &O) { return O.Name; });
  const Option *Found = Options.begin() + (find(Names, Name) - Names.begin());
  // Options with dashes have --help to list them.
  if (Found == Options.end())
    return createStringError(
        "unknown option " + quote(Name) +
        (Name.starts_with("-")
             ? ""
             : " (the options are " + join(Names, ", ") + ")") +
        didYouMean(Name, Names));
  if (Found->Value.empty() && Word.contains('='))
    return createStringError(Name + " takes no value");
  if (!Found->Value.empty() && !Found->Value.starts_with("[") &&
      !Word.contains('=')) {
    if (Words.empty())
      return createStringError(Name + " needs a value: " + Found->usage());
    Value = Words.front();
    Words = Words.drop_front();
  }
  if (Error E = Found->Apply ? Found->Apply(Value) : Error::success())
    return createStringError(Name + ": " + toString(std::move(E)));
  return ParsedOption{Name, Value};
}
