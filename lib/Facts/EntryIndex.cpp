//===- EntryIndex.cpp - Finds a kernel's entries by name ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/EntryIndex.h"
#include "subarch/Facts/SourceNames.h"

using namespace llvm;
using namespace subarch;

EntryIndex::EntryIndex(std::vector<std::string> Symbols)
    : Kernels(std::move(Symbols)) {
  for (StringRef Symbol : Kernels) {
    addName(Symbol, Symbol);
    addName(withoutFileHash(Symbol), Symbol);
  }
}

void EntryIndex::addName(StringRef Name, StringRef Symbol) {
  auto &Named = ByName[Name];
  if (Named.empty() || Named.back() != Symbol)
    Named.push_back(Symbol);
}

/// Demangling is slow, so this waits for an entry that needs it.
void EntryIndex::addSourceNames() {
  for (StringRef Symbol : Kernels)
    for (const std::string &Name : sourceNamesOf(Symbol))
      addName(Name, Symbol);
}

void EntryIndex::watch(ArrayRef<KernelEntry> FromHost) {
  for (const KernelEntry &Kernel : FromHost) {
    if (Kernel.IsDefined || Kernel.Launches.empty())
      continue;
    SymbolsElsewhere[Kernel.Name].insert(Kernel.Name);
    for (const std::string &Name : sourceNamesOf(Kernel.Name))
      SymbolsElsewhere[Name].insert(Kernel.Name);
  }
}

void EntryIndex::add(KernelEntry &&Kernel, StringRef Path) {
  if (Kernel.Declared.Origins)
    for (const std::string &Symbol :
         SymbolsElsewhere.lookup(normalizeName(Kernel.Name)))
      DeclaredElsewhere[Symbol].push_back({Kernel, Path});
  if (!Kernel.FromHost && !StringRef(Kernel.Name).starts_with("_Z") &&
      !std::exchange(HasSourceNames, true))
    addSourceNames();
  auto Named = ByName.lookup(normalizeName(Kernel.Name));
  if (Kernel.FromHost)
    erase_if(Named, [&](StringRef Symbol) { return Symbol != Kernel.Name; });
  if (!Named.empty()) {
    Kernel.IsDefined = true;
    Entries.push_back({std::move(Kernel), Path});
    for (StringRef Symbol : Named)
      Matches[Symbol].push_back(&Entries.back());
    return;
  }
  if (!Path.empty() && (!Kernel.FromHost || Kernel.Proved) &&
      UnmatchedCount++ < MaxMismatches)
    Unmatched.emplace_back(Path, Kernel.Name);
  if (!Kernel.Launches.empty())
    Elsewhere.push_back(std::move(Kernel));
}

std::vector<std::string> EntryIndex::unmatched() const {
  std::vector<StringRef> Symbols(Kernels.begin(), Kernels.end());
  std::vector<std::string> Messages;
  for (const auto &[Path, Written] : Unmatched) {
    if (Messages.size() == MaxSuggestions)
      Symbols.clear();
    Messages.push_back(Mismatch(Path, Written, Symbols).Message);
  }
  if (size_t More = UnmatchedCount - Unmatched.size())
    Messages.push_back(std::to_string(More) + " more entries match no kernel");
  return Messages;
}

std::vector<std::string> EntryIndex::misspelled() const {
  std::vector<StringRef> Symbols;
  for (StringRef Symbol : Kernels)
    if (all_of(match(Symbol), [](const Entry *E) { return E->Path.empty(); }))
      Symbols.push_back(Symbol);
  std::vector<std::string> Messages;
  for (const auto &[Path, Written] :
       ArrayRef(Unmatched).take_front(MaxSuggestions))
    if (Mismatch M(Path, Written, Symbols); M.HasSuggestion)
      Messages.push_back(M.Message);
  return Messages;
}
