//===- Macros.cpp - Macros that vendors' headers need ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Macros.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace subarch;

/// HIP's headers up to ROCm 6 need a macro that clang no longer defines.
static void defineWavefrontSize(JobEditor &Job) {
  constexpr StringLiteral Macro = "__AMDGCN_WAVEFRONT_SIZE";
  if (any_of(Job.words(), [&](StringRef Word) {
        return Word.split('=').first.ends_with(Macro);
      }))
    return;
  const Arch *A = Job.isDeviceCompiler() ? Job.processor() : nullptr;
  bool Is32 = A && A->WarpSize == 32 && !Job.has("+wavefrontsize64");
  Job.append("-D" + Macro + (Is32 ? "=32" : "=64"));
}

/// CUB and Thrust choose their code by this list. As under nvcc, it has what
/// the source is compiled for; clang lists what ptxas builds.
static std::string architectureListFlag(const TargetList &Targets) {
  std::set<unsigned> Numbers;
  for (const Target &T : Targets)
    Numbers.insert(T.source().NV.Number * 10);
  return "-D__CUDA_ARCH_LIST__=" +
         join(map_range(Numbers, [](unsigned N) { return utostr(N); }), ",");
}

static void listVirtualArchitectures(JobEditor &Job, const CommandLine &Line,
                                     const TargetList &Targets) {
  Job.rewrite([&](StringRef Word) {
    return Word.starts_with("-D__CUDA_ARCH_LIST__=") ? "" : Word.str();
  });
  if (!definesMacro(Line, "__CUDA_ARCH_LIST__"))
    Job.append(architectureListFlag(Targets));
}

void subarch::defineVendorMacros(JobEditor &Job, const CommandLine &Line,
                                 const Step &S) {
  if (!compat::DefinesWavefrontSize && !S.Freestanding &&
      Job.valueOf("-x") == "hip")
    defineWavefrontSize(Job);
  if (S.IsCUDA && Line.HasOwnTargets && Job.valueOf("-x") == "cuda")
    listVirtualArchitectures(Job, Line, S.Targets);
}
