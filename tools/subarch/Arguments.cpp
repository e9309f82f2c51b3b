//===- Arguments.cpp - The query tool's command line ----------------------===//

#include "Arguments.h"
#include "subarch/Arch/Names.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

Expected<Arguments> Arguments::parse(ArrayRef<const char *> Words,
                                     ArrayRef<Flag> Flags) {
  Arguments Args;
  SmallVector<StringRef> Names;
  for (const Flag &F : Flags)
    Names.push_back(F.Name);
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (Word == "--") {
      append_range(Args.Operands, Words.drop_front(I + 1));
      break;
    }
    // A pasted flag of another tool is a name.
    if (!Word.starts_with("--") ||
        isNameFlag(Word.split('=').first.split(' ').first)) {
      Args.Operands.push_back(Word.str());
      continue;
    }
    auto [Name, Value] = Word.split('=');
    size_t Index = find(Names, Name) - Names.begin();
    if (Index == Names.size())
      return createStringError("unknown option " + quote(Name) +
                               didYouMean(Name, Names));
    bool TakesValue = !Flags[Index].Value.empty();
    if (!TakesValue && Word != Name)
      return createStringError(Name + " takes no value");
    if (TakesValue && Word == Name) {
      if (++I == Words.size())
        return createStringError(Name + " needs a value: " + Name + "=" +
                                 Flags[Index].Value);
      Value = Words[I];
    }
    Args.Values[Name].push_back(Value.str());
  }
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
