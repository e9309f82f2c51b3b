//===- ProgramInputs.cpp - What else a program links ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/ProgramInputs.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;
using namespace subarch;

/// The runtimes of C, C++ and the GPUs know no program's kernels. Some are
/// linker scripts, and one is installed only with a GPU's driver.
static bool isRuntime(StringRef FileName) {
  StringRef Stem = FileName.split('.').first;
  return Stem.starts_with("ld-linux") ||
         (Stem.consume_front("lib") &&
          is_contained({"c", "m", "dl", "rt", "pthread", "gcc", "gcc_s",
                        "stdc++", "c++", "gomp", "omp", "cuda", "cudart",
                        "cudart_static", "cudadevrt", "amdhip64"},
                       Stem));
}

namespace {

/// Takes out of a set the symbols that files name. Each function returns
/// whether it could read all there is.
class Reader {
public:
  Reader(LinkedSymbols &Found, bool IsRelocatable,
         ArrayRef<std::string> Folders)
      : Found(Found), IsRelocatable(IsRelocatable), Folders(Folders) {}

  bool readInput(StringRef Input);

private:
  bool readLibrary(ArrayRef<std::string> FileNames,
                   ArrayRef<std::string> OwnFolders = {});
  bool readFile(const std::string &Path);
  bool read(Binary &File);
  bool readNeeded(const ELF64LEObjectFile &Library);
  template <typename Range> bool readSymbols(Range Table);

  LinkedSymbols &Found;
  bool IsRelocatable;
  ArrayRef<std::string> Folders;
  StringSet<> Seen;
};

} // namespace

template <typename Range> bool Reader::readSymbols(Range Table) {
  return all_of(Table, [&](const SymbolRef &Symbol) {
    std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
    if (!Name)
      return false;
    Found.Unnamed.erase(*Name);
    if (mayEditGraph(*Name) &&
        expectedToOptional(Symbol.getFlags()).value_or(0) &
            SymbolRef::SF_Undefined)
      Found.GraphEdit = *Name;
    Found.IsComplete &= !mayLoadCode(*Name);
    return true;
  });
}

/// The linker exports a symbol for the libraries of a library too.
bool Reader::readNeeded(const ELF64LEObjectFile &Library) {
  const ELF64LEFile &ELF = Library.getELFFile();
  auto Entries = expectedToOptional(ELF.dynamicEntries());
  std::optional<StringRef> Strings;
  for (ELFSectionRef Section : Library.sections())
    if (Section.getType() == ELF::SHT_DYNSYM)
      Strings = expectedToOptional(ELF.getStringTableForSymtab(
          *Library.getSection(Section.getRawDataRefImpl())));
  if (!Entries || !Strings)
    return false;
  std::vector<std::string> Needed, OwnFolders;
  StringRef Origin = sys::path::parent_path(Library.getFileName());
  for (const auto &Entry : *Entries) {
    StringRef Text = Strings->substr(Entry.getVal()).split('\0').first;
    if (Entry.getTag() == ELF::DT_NEEDED)
      Needed.push_back(Text.str());
    else if (is_contained({ELF::DT_RPATH, ELF::DT_RUNPATH}, Entry.getTag()))
      for (StringRef Folder : split(Text, ':'))
        OwnFolders.push_back(join(split(Folder, "$ORIGIN"), Origin));
  }
  return all_of(Needed, [&](const std::string &Name) {
    return readLibrary(Name, OwnFolders);
  });
}

bool Reader::read(Binary &File) {
  if (auto *Members = dyn_cast<Archive>(&File)) {
    Error Iteration = Error::success();
    bool IsRead = true;
    for (const Archive::Child &Child : Members->children(Iteration)) {
      auto Member = expectedToOptional(Child.getAsBinary());
      IsRead = IsRead && Member && read(**Member);
    }
    return !errorToBool(std::move(Iteration)) && IsRead;
  }
  auto *Object = dyn_cast<ELF64LEObjectFile>(&File);
  if (!Object)
    return false;
  if (!Object->isRelocatableObject())
    return readSymbols(Object->getDynamicSymbolIterators()) &&
           readNeeded(*Object);
  // The symbols of device code, and of GCC's code for LTO, are in sections.
  // Another section asks the linker for more libraries.
  auto HidesSymbols = [&](const SectionRef &Section) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    return Name.starts_with(".gnu.lto_") || Name == ".deplibs" ||
           (IsRelocatable &&
            (Name == "__nv_relfatbin" || Name == ".llvm.offloading" ||
             Name.starts_with("__CLANG_OFFLOAD_BUNDLE__")));
  };
  return none_of(Object->sections(), HidesSymbols) &&
         readSymbols(Object->symbols());
}

bool Reader::readFile(const std::string &Path) {
  SmallString<128> Real;
  if (sys::fs::real_path(Path, Real))
    return false;
  if (!Seen.insert(Real).second)
    return true;
  auto File = expectedToOptional(createBinary(Real));
  return File && read(*File->getBinary());
}

/// Reads every file that the linker might choose.
bool Reader::readLibrary(ArrayRef<std::string> FileNames,
                         ArrayRef<std::string> OwnFolders) {
  if (isRuntime(FileNames.front()))
    return true;
  bool IsFound = false;
  for (ArrayRef<std::string> List : {OwnFolders, Folders})
    for (const std::string &Folder : List)
      for (const std::string &Name : FileNames) {
        std::string Path = (Twine(Folder) + "/" + Name).str();
        if (!sys::fs::exists(Path))
          continue;
        if (!readFile(Path))
          return false;
        IsFound = true;
      }
  return IsFound;
}

bool Reader::readInput(StringRef Input) {
  if (Input.consume_front("-l:"))
    return readLibrary(Input.str());
  if (Input.consume_front("-l"))
    return readLibrary(
        {("lib" + Input + ".so").str(), ("lib" + Input + ".a").str()});
  return readFile(Input.str());
}

LinkedSymbols subarch::readLinkedSymbols(const ProgramInputs &Others,
                                         StringSet<> Symbols,
                                         bool IsRelocatable) {
  LinkedSymbols Found{std::move(Symbols), "", true};
  Reader Inputs(Found, IsRelocatable, Others.LibraryFolders);
  for (const std::string &File : Others.Files)
    if (!Inputs.readInput(File))
      return {{}, Found.GraphEdit};
  return Found;
}
