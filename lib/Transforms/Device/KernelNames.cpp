//===- KernelNames.cpp - Finds a kernel's entries by name -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelNames.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace subarch;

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
  for (const Function *Kernel : Kernels)
    for (const std::string &Name : sourceNamesOf(Kernel->getName()))
      addName(Name, *Kernel);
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
    erase_if(Named,
             [&](const Function *F) { return F->getName() != Kernel.Name; });
  if (!Named.empty()) {
    Kernel.IsDefined = true;
    Entries.push_back({std::move(Kernel), Path});
    for (const Function *F : Named)
      Matches[F].push_back(&Entries.back());
    return;
  }
  if (!Path.empty() && (!Kernel.FromHost || Kernel.Proved) &&
      UnmatchedCount++ < MaxMismatches)
    Unmatched.emplace_back(Path, Kernel.Name);
  if (!Kernel.Launches.empty())
    Elsewhere.push_back(std::move(Kernel));
}

void EntryIndex::warnOfUnmatched(LLVMContext &Context) const {
  std::vector<StringRef> Symbols;
  Symbols.reserve(Kernels.size());
  for (const Function *Kernel : Kernels)
    Symbols.push_back(Kernel->getName());
  for (auto [Index, Entry] : enumerate(Unmatched)) {
    if (Index == MaxSuggestions)
      Symbols.clear();
    diagnose(Context, DS_Warning,
             Mismatch(Entry.first, Entry.second, Symbols).Message);
  }
  if (size_t More = UnmatchedCount - Unmatched.size())
    diagnose(Context, DS_Warning,
             Twine(More) + " more entries match no kernel");
}

void EntryIndex::warnOfMisspelled() const {
  if (!Kernels.empty())
    for (const auto &[Path, Written] : Unmatched)
      remark(Kernels.front()->getContext(),
             {true,
              "NoSuchKernel",
              Kernels.front()->getName().str(),
              placeOf(*Kernels.front()),
              {{"File", Path.str()},
               {"String", ": "},
               {"Name", quote(Written)},
               {"String", " matches no kernel of this source"}}});
  std::vector<StringRef> Symbols;
  for (const Function *Kernel : Kernels)
    if (all_of(match(*Kernel), [](const Entry *E) { return E->Path.empty(); }))
      Symbols.push_back(Kernel->getName());
  // Another source may have the kernel after all, so -Werror must not see this.
  for (const auto &[Path, Written] :
       ArrayRef(Unmatched).take_front(MaxSuggestions))
    if (Mismatch M(Path, Written, Symbols); M.HasSuggestion)
      WithColor::warning() << "subarch: " << M.Message << '\n';
}
