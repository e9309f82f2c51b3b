//===- Toolchain.cpp - What CUDA and LLVM can build -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Toolchain.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

bool Toolchain::builds(const Arch &A) const {
  if (LLVM && LLVM < A.FirstLLVM)
    return false;
  return !CUDA || !A.traits().HasPTX ||
         (CUDA >= A.NV.FirstCUDA && (!A.NV.LastCUDA || CUDA <= A.NV.LastCUDA));
}

std::vector<const Arch *> Toolchain::nvidiaArchs() const {
  std::vector<const Arch *> Archs;
  for (const Arch &A : allArchs())
    // No toolkit has both names of a renamed architecture.
    if (A.traits().HasPTX && !A.NV.Suffix && builds(A) &&
        (CUDA || !otherName(A) || !A.NV.LastCUDA))
      Archs.push_back(&A);
  return Archs;
}

/// What to use now in place of \p A, which is too new.
static std::string standIn(const Toolchain &Tools, const Arch &A) {
  if (const Arch *Generic = findArch(A.AMD.CoveredBy);
      Generic && Tools.builds(*Generic))
    return "; until then, use " + Generic->Name.str();
  std::string Advice;
  for (const Arch *Older : Tools.nvidiaArchs())
    if (Older->Maker == A.Maker && Older->NV.Number <= A.NV.Number &&
        Older->NV.IsDiscrete)
      Advice = "; until then, use compute_" + std::to_string(Older->NV.Number) +
               ", which the GPU's driver compiles when the program starts";
  return Advice;
}

Error Toolchain::check(const Arch &A) const {
  if (builds(A))
    return Error::success();
  if (Toolchain{CUDA}.builds(A))
    return createStringError(A.Name + " needs LLVM " + Twine(A.FirstLLVM) +
                             " or later, and this is LLVM " + Twine(LLVM) +
                             standIn(*this, A));
  std::string Have = ", and this is CUDA " + formatVersion(CUDA);
  if (CUDA < A.NV.FirstCUDA)
    return createStringError(A.Name + " needs CUDA " +
                             formatVersion(A.NV.FirstCUDA) + " or later" +
                             Have + standIn(*this, A));
  std::vector<const Arch *> Current = Toolchain{CUDA}.nvidiaArchs();
  return createStringError(A.Name + " needs CUDA " +
                           formatVersion(A.NV.LastCUDA) + " or earlier" + Have +
                           ", whose oldest target is " + Current.front()->Name);
}

Expected<TargetList>
Toolchain::fit(const TargetList &Targets,
               function_ref<void(const Twine &)> Renamed) const {
  Toolchain Toolkit{CUDA};
  auto CurrentName = [&](const Arch *A) {
    const Arch *Other = A ? otherName(*A) : nullptr;
    return Other && !Toolkit.builds(*A) && Toolkit.builds(*Other) ? Other : A;
  };
  TargetList Fitted;
  for (Target T : Targets) {
    const Arch *Given = std::exchange(T.Processor, CurrentName(T.Processor));
    T.Virtual = CurrentName(T.Virtual);
    if (Given != T.Processor)
      Renamed(Given->Name + " is called " + T.cpu() + " in CUDA " +
              formatVersion(CUDA));
    if (Error E = Toolkit.check(*T.Processor))
      return E;
    // LLVM sees only the virtual architecture.
    if (Error E = check(T.source()))
      return E;
    Fitted.add(T);
  }
  return Fitted;
}

Expected<unsigned> subarch::parseCUDAVersion(StringRef Text) {
  StringRef Rest = Text.trim();
  unsigned Major = 0, Minor = 0;
  if (Rest.consumeInteger(10, Major) || !Major || Major > 99 ||
      (Rest.consume_front(".") && Rest.consumeInteger(10, Minor)) ||
      Minor > 9 || !(Rest.empty() || Rest.starts_with(".")))
    return createStringError(quote(Text) +
                             " is not a CUDA version such as 12.9");
  return Major * 10 + Minor;
}

/// Clang reports no version for a toolkit that is newer than it knows.
static unsigned readCUDAVersion(StringRef Path) {
  auto Header = MemoryBuffer::getFile(Path + "/include/cuda.h");
  if (!Header)
    return 0;
  StringRef Text = (*Header)->getBuffer().split("#define CUDA_VERSION").second;
  unsigned Version = 0;
  if (Text.ltrim().consumeInteger(10, Version))
    return 0;
  return Version / 1000 * 10 + Version % 1000 / 10;
}

Toolkits Toolkits::fromReport(StringRef Report) {
  auto PathAfter = [&](StringRef Label) {
    StringRef Rest = Report.split(Label).second.split('\n').first;
    return Rest.rsplit(", version").first.str();
  };
  Toolkits Found;
  Found.CUDA = PathAfter("Found CUDA installation: ");
  Found.HIP = PathAfter("Found HIP installation: ");
  if (!Found.CUDA.empty())
    Found.CUDAVersion = readCUDAVersion(Found.CUDA);
  return Found;
}
