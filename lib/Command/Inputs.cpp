//===- Inputs.cpp - What kind of code each input holds --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace subarch;
namespace types = clang::driver::types;

/// Reads no more than it must: most IR inputs are for the host.
static std::optional<Triple> tripleOf(StringRef Path) {
  if (Path == "-" || isPipe(Path))
    return Triple();
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return std::nullopt;
  StringRef Text = (*File)->getBuffer();
  if (isBitcode(Text.bytes_begin(), Text.bytes_end()))
    return Triple(
        expectedToOptional(getBitcodeTargetTriple(**File)).value_or(""));
  return Triple(
      Text.split("target triple").second.split('"').second.split('"').first);
}

static std::optional<Target> targetOf(const Module &M) {
  std::string InTriple = processorInTriple(Triple(M.getTargetTriple()).str());
  for (const Function &F : M) {
    StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
    Target T{findArch(CPU.empty() ? InTriple : CPU)};
    if (!T.Processor || (CPU.empty() && F.isDeclaration()))
      continue;
    StringRef Features = F.getFnAttribute("target-features").getValueAsString();
    if (Features.contains("xnack"))
      T.XNACK = Features.contains("+xnack");
    if (Features.contains("sramecc"))
      T.SRAMECC = Features.contains("+sramecc");
    return T;
  }
  return std::nullopt;
}

Expected<IROrigin> subarch::readIROrigin(StringRef Path) {
  LLVMContext Context;
  SMDiagnostic Problem;
  if (std::unique_ptr<Module> M = getLazyIRFileModule(Path, Problem, Context))
    return IROrigin{targetOf(*M), M->getSourceFileName()};
  int Line = Problem.getLineNo();
  return createStringError(Path + (Line > 0 ? ":" + std::to_string(Line) : "") +
                           ": " + Problem.getMessage());
}

static Expected<Target> targetOfIR(StringRef Path) {
  Expected<IROrigin> Origin = readIROrigin(Path);
  if (!Origin)
    return Origin.takeError();
  if (Origin->For)
    return *Origin->For;
  return createStringError(quote(Path) + " names no known GPU; give one with "
                                         "--target-subarchs");
}

static InputKind kindOf(const CommandLine &Line, const ClangArg &A) {
  if (types::isCuda(A.Type) || types::isHIP(A.Type))
    return InputKind::Offload;
  if (!types::isAcceptedByClang(A.Type))
    return InputKind::Host;
  const ClangArg *Explicit = Line.last({options::OPT_target});
  bool ForGPU = Explicit && vendorOf(Triple(Explicit->Value));
  bool Named = !Line.Targets.empty();
  if (types::isLLVMIR(A.Type)) {
    std::optional<Triple> T = tripleOf(A.Value);
    return ForGPU || (T && (vendorOf(*T) || (T->str().empty() && Named)))
               ? InputKind::DeviceIR
               : InputKind::Host;
  }
  if (ForGPU || (types::isOpenCL(A.Type) && Named))
    return InputKind::DeviceSource;
  if (usesOpenMP(Line) &&
      (Named || Line.HasClangTargets || Line.has(compat::OffloadTargets)))
    return InputKind::OpenMP;
  // Nothing else could give the flags a meaning.
  if (Line.HasOwnTargets && wantsDeviceOnly(Line))
    return InputKind::Offload;
  return InputKind::Host;
}

static Error checkInput(const CommandLine &Line, const Input &In) {
  const std::string &Path = In.Arg->Value;
  bool IsReadOnce =
      In.Kind == InputKind::Host ||
      (In.Targets.size() < 2 && !Line.Own.Report && !Line.Own.WholeProgram &&
       (In.isDeviceOnly() || wantsDeviceOnly(Line)));
  if (!IsReadOnce && isPipe(Path))
    return createStringError(quote(Path) + " is a pipe, but several jobs must "
                                           "read it; use a file, or '-'");
  std::optional<Triple> From =
      In.Kind == InputKind::DeviceIR ? tripleOf(Path) : std::nullopt;
  for (const Target &T : In.Targets)
    if (From && vendorOf(*From).value_or(T.vendor()) != T.vendor())
      return createStringError(quote(Path) + " is IR for " + From->str() +
                               ", not for " + T.name() +
                               "; compile its source for that target");
  return Error::success();
}

Expected<std::vector<Input>> subarch::classifyInputs(const CommandLine &Line) {
  std::vector<Input> Inputs;
  for (const ClangArg &A : Line.Arguments) {
    if (!A.is(options::OPT_INPUT))
      continue;
    Input In{&A, kindOf(Line, A), Line.Targets};
    if (In.Kind == InputKind::DeviceIR && In.Targets.empty() &&
        !Line.has(options::OPT_target)) {
      Expected<Target> T = targetOfIR(A.Value);
      if (!T)
        return T.takeError();
      In.Targets.add(*T);
    }
    if (Error E = checkInput(Line, In))
      return E;
    Inputs.push_back(std::move(In));
  }
  return Inputs;
}
