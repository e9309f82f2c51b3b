//===- SourceNames.cpp - How people name a kernel -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/SourceNames.h"
#include "subarch/Facts/FactsFile.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"
#include <cstdlib>

using namespace llvm;
using namespace subarch;

/// nvcc puts a static function that a symbol mentions into a namespace.
static std::string withoutFileScopes(StringRef Name) {
  static const Regex Scope("_INTERNAL_[0-9a-f]{8}_[0-9]+_[A-Za-z0-9_]*::");
  std::string Result = Name.str();
  while (StringRef(Result).contains("_INTERNAL_") && Scope.match(Result))
    Result = Scope.sub("", Result);
  return Result;
}

std::string subarch::sourceName(StringRef Symbol) {
  std::string Mangled = withoutFileHash(Symbol).str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return Mangled;
  std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionName(nullptr, nullptr), &std::free);
  return withoutFileScopes(Name.get());
}

std::string subarch::portableName(StringRef Symbol) {
  return withoutFileScopes(demangle(withoutFileHash(Symbol)));
}

std::string subarch::normalizeName(StringRef Name) {
  std::string Result;
  for (StringRef Part : split(Name, "(anonymous namespace)::"))
    copy_if(Part, std::back_inserter(Result),
            [](char C) { return !isSpace(C); });
  return StringRef(Result).ltrim(':').str();
}

static StringRef withoutTemplateArguments(StringRef Name) {
  unsigned Depth = 0;
  if (Name.ends_with(">"))
    for (size_t I = Name.size(); I--;) {
      Depth += (Name[I] == '>') - (Name[I] == '<');
      if (!Depth)
        return Name.take_front(I);
    }
  return Name;
}

std::vector<std::string> subarch::sourceNamesOf(StringRef Symbol) {
  Symbol = withoutFileHash(Symbol);
  if (!Symbol.starts_with("_Z"))
    return {};
  std::string Name = normalizeName(sourceName(Symbol));
  // Only the name of a template holds its return type.
  std::string Demangled = demangle(Symbol);
  StringRef Signature = Demangled;
  Signature.consume_front("void ");
  return {Name, withoutTemplateArguments(Name).str(), normalizeName(Signature),
          "void" + normalizeName(Signature)};
}

Mismatch::Mismatch(StringRef Path, StringRef Written,
                   ArrayRef<StringRef> Symbols) {
  std::vector<std::string> Names;
  for (StringRef Symbol : Symbols)
    Names.push_back(sourceName(Symbol));
  std::string Hint =
      didYouMean(Written, std::vector<StringRef>(Names.begin(), Names.end()));
  for (StringRef Name : Names)
    if (withoutTemplateArguments(Name).ends_with("::" + Written.str()))
      Hint = "; did you mean " + quote(Name) + "?";
  Message = Path.str() + ": " + quote(Written) + " matches no kernel" + Hint;
  HasSuggestion = !Hint.empty();
}
