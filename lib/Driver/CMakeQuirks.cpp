//===- CMakeQuirks.cpp - What CMake takes for granted ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CMakeQuirks.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

static bool isCMakesFlagFor(const ClangArg &A, StringRef CPU) {
  return A.Words.front() == "--cuda-gpu-arch=" + CPU.str();
}

/// To identify the compiler, CMake asks for sm_52 whatever the project wants,
/// and CUDA 13 has no such target. It takes what is built as its default.
static void letProbeUseDefault(CommandLine &Line) {
  if (none_of(Line.Arguments, [](const ClangArg &A) {
        return A.is(options::OPT_INPUT) &&
               sys::path::filename(A.Value) == "CMakeCUDACompilerId.cu";
      }))
    return;
  // The user's flags come before CMake's.
  auto Probe = find_if(reverse(Line.Arguments), [](const ClangArg &A) {
    return isCMakesFlagFor(A, "sm_52");
  });
  if (Probe == Line.Arguments.rend())
    return;
  Line.Arguments.erase(std::prev(Probe.base()));
  auto Flag = find_if(reverse(Line.TargetFlags),
                      [](const auto &F) { return F.Names == "sm_52"; });
  Line.TargetFlags.erase(std::prev(Flag.base()));
}

/// Our rules for CMake tell us, by macros that any tool can take. A project
/// that sets only the compiler has CMake's own rule, which ends in "-x cuda -c
/// SOURCE -o OBJECT" unless the target is separable; a launcher may reorder
/// that.
static bool mayBeSeparable(const CommandLine &Line) {
  if (definesMacro(Line, "__SUBARCH_CMAKE__"))
    return definesMacro(Line, "__SUBARCH_CMAKE_SEPARABLE__");
  const ClangArg *Output = Line.last({options::OPT_o});
  const ClangArg *Language = Line.last({options::OPT_x});
  if (!Output || !StringRef(Output->Value).contains("CMakeFiles/") ||
      !Language || Language->Value != "cuda" || !Line.has(options::OPT_c) ||
      !Line.has(options::OPT_fgpu_rdc))
    return false;
  return Output - Language != 3 || !Language[1].is(options::OPT_c) ||
         !Language[2].is(options::OPT_INPUT);
}

/// CMake links device code with nvlink, which finds none in the objects of the
/// new offload driver, and says nothing.
static void compileForNVLink(CommandLine &Line) {
  if (!mayBeSeparable(Line) || Line.has(options::OPT_offload_new_driver,
                                        options::OPT_no_offload_new_driver))
    return;
  opt::Option Flag =
      compat::getDriverOptTable().getOption(options::OPT_no_offload_new_driver);
  Line.Arguments.push_back({Flag, "", {Flag.getPrefixedName().str()}});
}

void subarch::adaptToCMake(CommandLine &Line) {
  letProbeUseDefault(Line);
  compileForNVLink(Line);
}

void subarch::warnOfUnlinkedTargets(const DriverContext &Context) {
  const CommandLine &Line = Context.Line;
  if (!mayBeSeparable(Line) || Line.has(options::OPT_offload_new_driver) ||
      none_of(Line.Arguments,
              [](const ClangArg &A) { return isCMakesFlagFor(A, A.Value); }))
    return;
  for (const Target &T : Line.Targets)
    if (none_of(Line.Arguments,
                [&](const ClangArg &A) { return isCMakesFlagFor(A, T.cpu()); }))
      warn(Context, "CMake will not link " + T.name() +
                        " into a separable target; add it to "
                        "CMAKE_CUDA_ARCHITECTURES");
}
