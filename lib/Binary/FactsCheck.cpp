//===- FactsCheck.cpp - Facts that a program has no use for ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Host code registers each kernel with the runtime by its symbol, so a program
// holds the symbols as strings even when it is stripped.
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/FactsCheck.h"
#include "subarch/Facts/FactsFile.h"
#include "subarch/Facts/SourceNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace subarch;

static bool isSymbolCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$' || C == '.';
}

/// Adds the symbol that ends each string in read-only data.
static Error readSymbols(object::Binary &File, StringSet<> &Symbols) {
  if (auto *Archive = dyn_cast<object::Archive>(&File)) {
    Error Iteration = Error::success(), Members = Error::success();
    for (const object::Archive::Child &Child : Archive->children(Iteration)) {
      auto Member = Child.getAsBinary();
      Members =
          joinErrors(std::move(Members), Member ? readSymbols(**Member, Symbols)
                                                : Member.takeError());
    }
    return joinErrors(std::move(Iteration), std::move(Members));
  }
  auto *Object = dyn_cast<object::ObjectFile>(&File);
  if (!Object)
    return createStringError("it holds no machine code for the host");
  for (const object::SectionRef &Section : Object->sections()) {
    StringRef Name, Bytes;
    if (Error E = Section.getName().moveInto(Name))
      return E;
    if (!Name.starts_with(".rodata"))
      continue;
    if (Error E = Section.getContents().moveInto(Bytes))
      return E;
    for (StringRef Text : split(Bytes, '\0')) {
      StringRef Symbol =
          Text.take_back(find_if_not(reverse(Text), isSymbolCharacter) -
                         reverse(Text).begin());
      // Other data may stand right before the string.
      if (size_t Start = Symbol.find("_Z"); Start != StringRef::npos)
        Symbols.insert(Symbol.drop_front(Start));
      if (!Symbol.empty())
        Symbols.insert(Symbol);
    }
  }
  return Error::success();
}

Expected<std::vector<std::string>>
subarch::findUnmatchedFacts(ArrayRef<std::string> FactsFiles, StringRef Path) {
  StringSet<> Symbols, Names;
  file_magic Kind = file_magic::unknown;
  if (!identify_magic(Path, Kind) &&
      !is_contained({file_magic::archive, file_magic::elf_relocatable,
                     file_magic::elf_executable, file_magic::elf_shared_object},
                    Kind))
    return createFileError(
        Path, createStringError("it is no program, library or object"));
  auto File = object::createBinary(Path);
  if (Error E =
          File ? readSymbols(*File->getBinary(), Symbols) : File.takeError())
    return createFileError(Path, std::move(E));
  std::vector<StringRef> Kernels;
  // A linker may keep a string as the end of a longer one.
  std::vector<std::string> Backwards;
  for (StringRef Symbol : Symbols.keys()) {
    if (Symbol.starts_with("_Z"))
      Kernels.push_back(Symbol);
    Backwards.emplace_back(reverse(Symbol).begin(), reverse(Symbol).end());
    Names.insert(withoutFileHash(Symbol));
    for (const std::string &Name : sourceNamesOf(Symbol))
      Names.insert(Name);
  }
  sort(Kernels);
  sort(Backwards);
  auto Matches = [&](const std::string &Name) {
    std::string Key(Name.rbegin(), Name.rend());
    auto Next = lower_bound(Backwards, Key);
    return Names.contains(Name) ||
           (Next != Backwards.end() && StringRef(*Next).starts_with(Key));
  };

  std::vector<std::string> Messages;
  size_t Count = 0;
  for (const std::string &Facts : FactsFiles)
    if (Error E = FactsFile::readEach(Facts, [&](KernelEntry &&Entry) {
          if ((Entry.FromHost && !Entry.Proved) ||
              Matches(normalizeName(Entry.Name)))
            return;
          if (Count == MaxSuggestions)
            Kernels.clear();
          if (Count++ < MaxMismatches)
            Messages.push_back(Mismatch(Facts, Entry.Name, Kernels).Message);
        }))
      return E;
  if (Count > MaxMismatches)
    Messages.push_back(utostr(Count - MaxMismatches) +
                       " more entries match no kernel");
  return Messages;
}
