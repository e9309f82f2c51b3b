//===- PTXFuzzer.cpp - Reads and edits any text as PTX --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/PTX/Kernels.h"

using namespace llvm;
using namespace subarch;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::optional<ptx::Module> M =
      expectedToOptional(ptx::Module::read({Data, Size}));
  if (!M)
    return 0;
  std::vector<ptx::KernelEdit> Edits;
  for (const ptx::Function &F : M->Functions) {
    if (F.Brace.empty())
      continue;
    DeviceKernel Record;
    ptx::readKernel(*M, F, /*IsRelocatable=*/true, Record);
    ptx::KernelEdit &Edit = Edits.emplace_back(
        ptx::KernelEdit{&F, {}, {exactShape({64, 1, 1})}, /*Checks=*/true});
    Edit.Directives.Values[PTXDirectives::Block] = {64, 1, 1};
    ArgumentFacts First;
    First.Arguments[{}] = ValueRange::exactly(3);
    Edit.Facts.ArgumentFacts::intersect(
        expectedToOptional(ptx::fitArguments(F, First, {}, [](const Twine &) {
        })).value_or(ArgumentFacts()));
    Edits.push_back({&F, {}, Edit.Facts, /*Checks=*/false, "copy"});
  }
  // What could be read can be read again.
  cantFail(ptx::Module::read(ptx::rewrite(*M, Edits)));
  return 0;
}
