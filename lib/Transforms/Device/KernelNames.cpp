//===- KernelNames.cpp - Finds a kernel's entries by name -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelNames.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace subarch;

/// Drops what people and demanglers spell differently.
static std::string normalize(StringRef Name) {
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

EntryIndex::EntryIndex(ArrayRef<Function *> Kernels) : Kernels(Kernels) {
  for (const Function *Kernel : Kernels) {
    addName(Kernel->getName(), *Kernel);
    addName(withoutFileHash(Kernel->getName()), *Kernel);
  }
}

void EntryIndex::addName(StringRef Name, const Function &Kernel) {
  auto &Named = ByName[Name];
  if (Named.empty() || Named.back() != &Kernel)
    Named.push_back(&Kernel);
}

/// Demangling is slow, so this waits for an entry that needs it.
void EntryIndex::addSourceNames() {
  for (const Function *Kernel : Kernels) {
    StringRef Symbol = withoutFileHash(Kernel->getName());
    if (!Symbol.starts_with("_Z"))
      continue;
    std::string Name = normalize(sourceName(Symbol));
    addName(Name, *Kernel);
    addName(withoutTemplateArguments(Name), *Kernel);
    // Only the name of a template holds its return type.
    std::string Demangled = demangle(Symbol);
    StringRef Signature = Demangled;
    Signature.consume_front("void ");
    addName(normalize(Signature), *Kernel);
    addName("void" + normalize(Signature), *Kernel);
  }
}

void EntryIndex::add(KernelEntry &&Kernel, StringRef Path) {
  if (!Kernel.FromHost && !StringRef(Kernel.Name).starts_with("_Z") &&
      !std::exchange(HasSourceNames, true))
    addSourceNames();
  auto Named = ByName.lookup(normalize(Kernel.Name));
  if (Kernel.FromHost)
    erase_if(Named,
             [&](const Function *F) { return F->getName() != Kernel.Name; });
  if (!Named.empty()) {
    Entries.push_back({std::move(Kernel), Path});
    for (const Function *F : Named)
      Matches[F].push_back(&Entries.back());
    return;
  }
  constexpr size_t MaxWarnings = 100;
  if (!Path.empty() && (!Kernel.FromHost || Kernel.Proved) &&
      UnmatchedCount++ < MaxWarnings)
    Unmatched.emplace_back(Path, Kernel.Name);
  if (!Kernel.Launches.empty())
    Elsewhere.push_back(std::move(Kernel));
}

void EntryIndex::warnOfUnmatched(LLVMContext &Context) const {
  if (Unmatched.empty())
    return;
  std::vector<std::string> Names;
  Names.reserve(Kernels.size());
  for (const Function *Kernel : Kernels)
    Names.push_back(sourceName(withoutFileHash(Kernel->getName())));
  // Each suggestion looks at every kernel, so only the first few get one.
  unsigned Suggestions = 8;
  for (const auto &[Path, Written] : Unmatched) {
    std::string Hint;
    if (Suggestions) {
      --Suggestions;
      Hint = didYouMean(Written,
                        std::vector<StringRef>(Names.begin(), Names.end()));
      for (StringRef Name : Names)
        if (withoutTemplateArguments(Name).ends_with("::" + Written))
          Hint = "; did you mean " + quote(Name) + "?";
    }
    diagnose(Context, DS_Warning,
             Path + ": " + quote(Written) + " matches no kernel" + Hint);
  }
  if (size_t More = UnmatchedCount - Unmatched.size())
    diagnose(Context, DS_Warning,
             Twine(More) + " more entries match no kernel");
}
