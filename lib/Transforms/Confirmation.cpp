//===- Confirmation.cpp - A device job's answer ---------------------------===//
//
// A line is a symbol, followed for a copy by a space and a number, and for a
// stub that must stay shared by " -".
//
//===----------------------------------------------------------------------===//

#include "subarch/Transforms/Confirmation.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

Error Confirmation::write(StringRef Path) const {
  return writeFile(Path, [&](raw_ostream &OS) {
    for (StringRef Name : PrivateStubs.keys())
      OS << Name << '\n';
    for (StringRef Name : SharedStubs.keys())
      OS << Name << " -\n";
    for (const auto &Copy : Copies)
      OS << Copy.first() << ' ' << Copy.second << '\n';
  });
}

Expected<Confirmation> Confirmation::read(ArrayRef<std::string> Paths) {
  Confirmation All;
  for (const std::string &Path : Paths) {
    auto File = MemoryBuffer::getFile(Path);
    if (!File)
      return createFileError(Path, File.getError());
    StringMap<uint32_t> Common;
    for (StringRef Line : split((*File)->getBuffer(), '\n')) {
      auto [Name, Number] = Line.split(' ');
      if (uint32_t Shared = 0; !to_integer(Number, Shared))
        (Number.empty() ? All.PrivateStubs : All.SharedStubs).insert(Name);
      else if (&Path == Paths.begin())
        Common[Name] = Shared;
      else if (All.Copies.contains(Name))
        Common[Name] = std::min(Shared, All.Copies[Name]);
    }
    All.Copies = std::move(Common);
  }
  for (StringRef Name : All.SharedStubs.keys())
    if (All.PrivateStubs.contains(Name))
      return createStringError("the targets disagree about the stub of '" +
                               Name + "'; pass --subarch-shared-templates");
  return All;
}
