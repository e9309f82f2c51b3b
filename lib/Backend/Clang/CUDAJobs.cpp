//===- CUDAJobs.cpp - NVIDIA targets that clang cannot say ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CUDAJobs.h"
#include "JobEditor.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Command;
using clang::driver::Compilation;

static bool clangKnows(const Arch &A) {
  return A.NV.Suffix != 'f' && A.FirstLLVM <= compat::Release;
}

static StringRef withoutF(const Arch &A) {
  return A.Name.drop_back(A.NV.Suffix == 'f');
}

std::string subarch::nameForClang(const Target &T, const TargetList &Targets,
                                  const Toolchain &Tools) {
  // Any name will do that no other target has; the nearest reads best.
  std::vector<const Arch *> Free;
  for (const Arch &A : reverse(allArchs()))
    if (A.traits().HasPTX && clangKnows(A) && Tools.builds(A) &&
        none_of(Targets,
                [&](const Target &Other) { return Other.Processor == &A; }))
      Free.push_back(&A);
  for (const Target &Other : Targets) {
    if (clangKnows(*Other.Processor) || !Other.Processor->traits().HasPTX ||
        Free.empty())
      continue;
    auto Same = find_if(Free, [&](const Arch *A) {
      return A->Name == withoutF(*Other.Processor);
    });
    Same = Same == Free.end() ? Free.begin() : Same;
    if (Other.sameID(T))
      return (*Same)->Name.str();
    Free.erase(Same);
  }
  return T.name();
}

/// The back end takes a family's features, but names only its architecture.
static Error relabelPTX(StringRef From, StringRef To, const Arch &Family) {
  auto File = MemoryBuffer::getFile(From);
  if (!File)
    return createFileError(From, File.getError());
  std::string Directive = "\n.target " + withoutF(Family).str();
  auto [Before, After] = (*File)->getBuffer().split(Directive);
  return writeFile(To, [&, Before = Before, After = After](raw_ostream &OS) {
    OS << Before << Directive << 'f' << After;
  });
}

namespace {

class FamilyJob : public Command {
public:
  FamilyJob(const Command &Compiler, std::string Output, const Arch &Family)
      : Command(Compiler), Output(std::move(Output)), Family(Family) {}

  int Execute(ArrayRef<std::optional<StringRef>> Redirects,
              std::string *Message, bool *ExecutionFailed) const override {
    if (int Status = Command::Execute(Redirects, Message, ExecutionFailed))
      return Status;
    auto Flag = find(reverse(getArguments()), StringRef("-o"));
    if (Error E = relabelPTX(
            *std::prev(Flag),
            isStream(Output) ? StringRef(Output) : *std::prev(Flag), Family)) {
      *Message = toString(std::move(E));
      return 1;
    }
    return 0;
  }

private:
  std::string Output;
  const Arch &Family;
};

} // namespace

/// Clang takes the PTX version from the toolkit, even if the GPU needs more.
static void raisePTXVersion(JobEditor &Job, const Arch &A) {
  bool HasVersion = false;
  Job.rewrite([&](StringRef Word) {
    unsigned Version = 0;
    if (!Word.starts_with("+ptx") || Word.substr(4).getAsInteger(10, Version))
      return Word.str();
    HasVersion = true;
    return "+ptx" + utostr(std::max(Version, A.NV.MinPTX));
  });
  // LLVM has no feature for the oldest versions, and needs none.
  if (!HasVersion && A.NV.MinPTX >= 40) {
    Job.append("-target-feature");
    Job.append("+ptx" + Twine(A.NV.MinPTX));
  }
}

/// As nvcc does.
static void defineSuffixMacros(JobEditor &Job, const Arch &Source) {
  std::string Value = utostr(Source.NV.Number * 10);
  if (Source.NV.Suffix)
    Job.append("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Value);
  if (Source.NV.Suffix == 'a')
    Job.append("-D__CUDA_ARCH_SPECIFIC__=" + Value);
}

static void editCompiler(Compilation &C, std::unique_ptr<Command> &Compiler,
                         const Arch &Source) {
  JobEditor Job(C, *Compiler);
  Job.setValue("-target-cpu", withoutF(Source));
  raisePTXVersion(Job, Source);
  if (Source.NV.Suffix != 'f')
    return;
  Job.append("-target-feature");
  Job.append("+" + Source.Name);
  if (!Job.has("-S"))
    return;
  std::string Output = Job.valueOf("-o").str();
  if (isStream(Output))
    Job.setValue("-o", C.addTempFile(C.getArgs().MakeArgString(
                           C.getDriver().GetTemporaryPath("family", "s"))));
  Compiler = std::make_unique<FamilyJob>(*Compiler, Output, Source);
}

/// Keeps the images that are wanted, under their own names and in the spelling
/// of this toolkit: CUDA 13 has dropped --image, which older clangs write.
static void editImages(JobEditor &Job, const StringMap<const Target *> &Named,
                       const DriverContext &Context) {
  Job.rewrite([&](StringRef Word) -> std::string {
    StringRef Rest = Word;
    bool IsPTX = Rest.consume_front("--image=profile=compute_") ||
                 Rest.consume_front("--image3=kind=ptx,sm=");
    if (!IsPTX && !Rest.consume_front("--image=profile=sm_") &&
        !Rest.consume_front("--image3=kind=elf,sm="))
      return Word.str();
    auto [Number, File] = Rest.split(',');
    const Target *T = Named.lookup("sm_" + Number.str());
    if (T && Context.Line.HasOwnTargets && !(IsPTX ? T->PTX : T->Code))
      return "";
    if (T)
      Number = T->cpu().substr(3);
    if (Word.starts_with("--image3") || Context.SDK.CUDAVersion >= CUDA13)
      return ("--image3=kind=" + Twine(IsPTX ? "ptx" : "elf") +
              ",sm=" + Number + "," + File)
          .str();
    return ("--image=profile=" + Twine(IsPTX ? "compute_" : "sm_") + Number +
            "," + File)
        .str();
  });
}

/// Other ways to package device code take the targets from clang's own names.
static Error checkPackaging(const Compilation &C, const DriverContext &Context,
                            const Step &S) {
  auto Uses = [&](StringRef Tool) {
    return any_of(C.getJobs(), [&](const Command &Job) {
      return StringRef(Job.getCreator().getShortName()).contains(Tool);
    });
  };
  if (Uses("fatbinary") ||
      !(Uses("offload-packager") || Uses("offload-binary")))
    return Error::success();
  for (const Target &T : S.Targets) {
    if (!T.Code || !clangKnows(*T.Processor))
      return createStringError(
          "with OpenMP, -fgpu-rdc or device LTO, clang cannot build " +
          T.imageNames().front() + "; name " + withoutF(T.source()));
    if (T.PTX)
      warn(Context, "with OpenMP, -fgpu-rdc or device LTO, clang embeds no " +
                        T.ptxName());
  }
  return Error::success();
}

Error subarch::editCUDAJobs(Compilation &C, const DriverContext &Context,
                            const Step &S) {
  if (Error E = checkPackaging(C, Context, S))
    return E;
  StringMap<const Target *> Named;
  for (const Target &T : S.Targets)
    Named[nameForClang(T, S.Targets, Context.toolchain())] = &T;
  bool Embeds = any_of(C.getJobs(), [](const Command &Job) {
    return StringRef(Job.getCreator().getShortName()) == "fatbinary";
  });

  OwnedJobs Kept;
  for (std::unique_ptr<Command> &Owned : takeJobs(C)) {
    JobEditor Job(C, *Owned);
    StringRef Tool = Owned->getCreator().getShortName();
    const Target *T = Named.lookup(
        Job.valueOf(Tool == "ptxas" ? "--gpu-name" : "-target-cpu"));
    if (Tool == "fatbinary") {
      editImages(Job, Named, Context);
    } else if (Tool == "ptxas" && T) {
      if (!T->Code && Embeds)
        continue;
      Job.setValue("--gpu-name", T->cpu());
    } else if (const Arch *A =
                   Job.isDeviceCompiler() ? Job.processor() : nullptr;
               A && A->traits().HasPTX) {
      if (T && Context.Line.HasOwnTargets)
        defineSuffixMacros(Job, T->source());
      editCompiler(C, Owned, T ? T->source() : *A);
    }
    Kept.push_back(std::move(Owned));
  }
  giveJobs(C, std::move(Kept));
  return Error::success();
}
