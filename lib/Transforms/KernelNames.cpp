//===- KernelNames.cpp - Finds a kernel's entries by name -----------------===//

#include "KernelNames.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Arch/Spelling.h"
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

Error EntryIndex::load(const std::string &Path, bool IsUsers) {
  Expected<FactsFile> File = FactsFile::read(Path);
  if (!File)
    return File.takeError();
  for (KernelEntry &Kernel : File->Kernels) {
    HasSourceNames |=
        !Kernel.FromHost && !StringRef(Kernel.Name).starts_with("_Z");
    ByName[normalize(Kernel.Name)].push_back(Entries.size());
    Entries.push_back({std::move(Kernel), Path, IsUsers});
  }
  return Error::success();
}

SmallVector<const EntryIndex::Entry *, 1>
EntryIndex::match(const Function &Kernel) {
  SmallVector<const Entry *, 1> Matches;
  auto Try = [&](StringRef Name) {
    auto Found = ByName.find(Name);
    if (Found == ByName.end())
      return;
    for (size_t Index : Found->second) {
      if (Entries[Index].Kernel.FromHost && Name != Kernel.getName())
        continue;
      Entries[Index].Matched = true;
      if (!is_contained(Matches, &Entries[Index]))
        Matches.push_back(&Entries[Index]);
    }
  };
  StringRef Symbol = withoutFileHash(Kernel.getName());
  Try(Kernel.getName());
  Try(Symbol);
  if (!HasSourceNames || !Symbol.starts_with("_Z"))
    return Matches;

  std::string Name = normalize(sourceName(Symbol));
  Try(Name);
  Try(withoutTemplateArguments(Name));
  // Only the name of a template holds its return type.
  std::string Demangled = demangle(Symbol);
  StringRef Signature = Demangled;
  Signature.consume_front("void ");
  Try(normalize(Signature));
  Try("void" + normalize(Signature));
  return Matches;
}

void EntryIndex::warnOfUnmatched(LLVMContext &Context,
                                 ArrayRef<Function *> Kernels) const {
  // Each suggestion looks at every kernel, so only the first few get one.
  unsigned Suggestions = 8;
  std::vector<std::string> Names;
  for (const Entry &E : Entries) {
    if (E.Matched || !E.IsUsers || (E.Kernel.FromHost && !E.Kernel.Proved))
      continue;
    if (Names.empty())
      for (const Function *Kernel : Kernels)
        Names.push_back(sourceName(withoutFileHash(Kernel->getName())));
    std::string Hint;
    if (Suggestions) {
      --Suggestions;
      Hint = didYouMean(E.Kernel.Name,
                        std::vector<StringRef>(Names.begin(), Names.end()));
      for (StringRef Name : Names)
        if (withoutTemplateArguments(Name).ends_with("::" + E.Kernel.Name))
          Hint = "; did you mean " + quote(Name) + "?";
    }
    diagnose(Context, DS_Warning,
             E.Path + ": " + quote(E.Kernel.Name) + " matches no kernel" +
                 Hint);
  }
}

std::vector<const KernelEntry *> EntryIndex::unmatchedFromHost() const {
  std::vector<const KernelEntry *> Unmatched;
  for (const Entry &E : Entries)
    if (!E.Matched && E.Kernel.FromHost)
      Unmatched.push_back(&E.Kernel);
  return Unmatched;
}
