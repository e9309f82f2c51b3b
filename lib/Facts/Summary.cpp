//===- Summary.cpp - A device job's account of its kernels ----------------===//
//
// Each field ends with a null byte.
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/Summary.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

Error subarch::writeSummaries(StringRef Path, ArrayRef<KernelSummary> Kernels) {
  return writeFile(Path, [&](raw_ostream &OS) {
    for (const KernelSummary &K : Kernels)
      for (const std::string &Field :
           {K.Name, formatShape(K.Facts.Block), K.Facts.Threads.str(),
            formatOrigins(K.Facts.Origins), K.Detail, utostr(K.LaunchedThreads),
            K.Original, utostr(K.NeedsResidency), utostr(K.Stub)})
        OS << Field << '\0';
  });
}

std::vector<KernelSummary> subarch::readSummaries(StringRef Path) {
  std::vector<KernelSummary> Kernels;
  auto File = MemoryBuffer::getFile(Path);
  StringRef Rest = File ? (*File)->getBuffer() : "";
  auto Next = [&] {
    auto [Field, After] = Rest.split('\0');
    Rest = After;
    return Field;
  };
  while (!Rest.empty()) {
    KernelSummary &K = Kernels.emplace_back();
    K.Name = Next();
    K.Facts.Block = parseShape(Next()).value_or(Shape());
    K.Facts.Threads = Interval::parse(Next()).value_or(Interval());
    K.Facts.Origins = parseOrigins(Next());
    K.Detail = Next();
    to_integer(Next(), K.LaunchedThreads);
    K.Original = Next();
    K.NeedsResidency = Next() == "1";
    unsigned Stub = 0;
    to_integer(Next(), Stub);
    K.Stub = KernelSummary::StubUse(Stub);
  }
  return Kernels;
}
