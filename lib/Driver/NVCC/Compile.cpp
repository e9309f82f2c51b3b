//===- Compile.cpp - The phases that take one source ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compile.h"
#include "Backend/Clang/Macros.h"
#include "Driver/CacheKey.h"
#include "Translation.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static std::string inOutputFolder(const Build &B, const Twine &Name) {
  SmallString<128> Path(B.Args.value(Opt::OutputDirectory));
  sys::path::append(Path, Name);
  return Path.str().str();
}

std::string nvcc::outputPath(const Build &B, const Twine &Default) {
  return B.Args.value(Opt::Output, inOutputFolder(B, Default)).str();
}

std::string nvcc::imageOption(const Target &T, bool IsPTX, StringRef Path) {
  return ("--image3=kind=" + Twine(IsPTX ? "ptx" : "elf") +
          ",sm=" + T.cpu().substr(3) + ",file=" + Path)
      .str();
}

static TargetList listOf(const Target &T) {
  TargetList List;
  List.add(T);
  return List;
}

namespace {

class Compiler {
public:
  Compiler(const Build &B, Runner &R, const File &Source, bool IsOnlyCommand)
      : B(B), Args(B.Args), R(R), Source(Source),
        Stem(sys::path::stem(Source.Path)), IsOnlyCommand(IsOnlyCommand) {}

  Error listDependencies();
  Error preprocess();
  Error writeObject(StringRef Output, const Words &Extra = {});
  Error writeImage(bool IsPTX);
  Error writeFatbin();

private:
  Words dependencyFlags(StringRef Mode, StringRef Target) const;
  Words sideEffects(StringRef Output) const;
  Error run(const TargetList &Targets, Words Flags, StringRef Output);
  Error runForDevice(Target T, bool IsPTX, Words Flags, StringRef Output);

  const Build &B;
  const Arguments &Args;
  Runner &R;
  const File &Source;
  StringRef Stem;
  bool IsOnlyCommand;
};

} // namespace

Error Compiler::run(const TargetList &Targets, Words Flags, StringRef Output) {
  Words Command = compileCommand(B, Source.Kind);
  StringRef Language = Source.Kind == FileKind::C ? "c" : "c++";
  if (Source.Kind == FileKind::CUDA) {
    Language = "cuda";
    append_range(Command, targetFlags(Targets));
    if (Targets.size() < B.Targets.size())
      Command.push_back(architectureListFlag(B.Targets));
  }
  append_range(Command, Flags);
  append_range(Command,
               Words{"-x", Language.str(), Source.Path, "-o", Output.str()});
  return IsOnlyCommand ? R.runInstead(Command) : R.run(Command);
}

Words Compiler::dependencyFlags(StringRef Mode, StringRef Target) const {
  Words Flags = {Mode.str()};
  if (Args.has(Opt::MT))
    append_range(Flags, Words{"-MT", Args.value(Opt::MT).str()});
  else
    append_range(Flags, Words{"-MQ", Target.str()});
  if (Args.has(Opt::MP))
    Flags.emplace_back("-MP");
  return Flags;
}

/// The flags for the dependency file that goes with \p Output, if one does.
Words Compiler::sideEffects(StringRef Output) const {
  const Argument *Mode = Args.last({Opt::MD, Opt::MMD});
  if (!Mode)
    return {};
  Words Flags = dependencyFlags(infoOf(Mode->ID).Short, Output);
  SmallString<128> Default(Output);
  sys::path::replace_extension(Default, "d");
  append_range(Flags, Words{"-MF", Args.value(Opt::MF, Default).str()});
  return Flags;
}

Error Compiler::listDependencies() {
  Words Flags = dependencyFlags(infoOf(Args.last({Opt::M, Opt::MM})->ID).Short,
                                inOutputFolder(B, Stem + ".o"));
  Flags.emplace_back("--cuda-host-only");
  return run(B.Targets, Flags,
             Args.value(Opt::MF, Args.value(Opt::Output, "-")));
}

Error Compiler::preprocess() {
  StringRef Output = Args.value(Opt::Output, "-");
  // A cache must see what every side does; the driver arranges that.
  if (Source.Kind != FileKind::CUDA || isRunByCCache() ||
      is_contained(Args.values(Opt::Define), CCacheMacro))
    return run(B.Targets, {"-E"}, Output);
  return run(listOf(*std::prev(B.Targets.end())), {"-E", "--cuda-device-only"},
             Output);
}

Error Compiler::writeObject(StringRef Output, const Words &Extra) {
  Words Flags = sideEffects(
      B.Last == Phase::Compile ? Output.str() : outputPath(B, Stem + ".o"));
  Flags.emplace_back("-c");
  append_range(Flags, Extra);
  if (!R.keepsFiles())
    return run(B.Targets, Flags, Output);
  // Clang keeps files beside the object.
  Flags.emplace_back("-save-temps=obj");
  std::string Kept =
      B.Last == Phase::Compile ? R.temporary(Stem, ".o") : Output.str();
  if (Error E = run(B.Targets, Flags, Kept))
    return E;
  if (R.isDry() || sys::fs::equivalent(Kept, Output))
    return Error::success();
  auto Object = MemoryBuffer::getFile(Kept);
  if (!Object)
    return createFileError(Kept, Object.getError());
  return writeFile(Output,
                   [&](raw_ostream &OS) { OS << (*Object)->getBuffer(); });
}

Error Compiler::runForDevice(Target T, bool IsPTX, Words Flags,
                             StringRef Output) {
  if (IsPTX)
    T = {&T.source()};
  T.Code = true;
  T.PTX = false;
  append_range(Flags, Words{"--cuda-device-only", IsPTX ? "-S" : "-c"});
  return run(listOf(T), Flags, Output);
}

Error Compiler::writeImage(bool IsPTX) {
  TargetList Candidates;
  for (const Target &T : B.Targets)
    if (T.Code || (IsPTX && none_of(B.Targets, std::mem_fn(&Target::Code))))
      Candidates.add(IsPTX ? Target{&T.source()} : T);
  StringRef Flag = IsPTX ? "-ptx" : "-cubin";
  if (Candidates.size() != 1)
    return createStringError(
        Flag + " needs exactly one target, as in -arch=sm_90; use -fatbin for "
               "several, or for PTX and code together");
  const Target &T = Candidates.front();
  std::string Output = outputPath(B, Stem + "." + Flag.drop_front());
  if (Source.Kind == FileKind::CUDA)
    return runForDevice(T, IsPTX, sideEffects(Output), Output);
  Words Command = {B.CUDA.tool("ptxas"), "-arch=" + T.cpu().str()};
  if (B.IsRelocatable)
    Command.emplace_back("-c");
  append_range(Command, ptxasFlags(B));
  append_range(Command, Words{Source.Path, "-o", Output});
  return R.run(Command, Output);
}

Error Compiler::writeFatbin() {
  std::string Output = outputPath(B, Stem + ".fatbin");
  Words Command = {B.CUDA.tool("fatbinary"), "-64", "--create=" + Output};
  if (B.IsRelocatable)
    Command.emplace_back("--cmdline=--compile-only");
  append_range(Command, fatbinaryFlags(B));
  for (const Target &T : B.Targets)
    for (bool IsPTX : {false, true}) {
      if (!(IsPTX ? T.PTX : T.Code))
        continue;
      // fatbinary splits its options at commas, so the source's name stays out.
      std::string Image = R.temporary(T.cpu(), IsPTX ? ".ptx" : ".cubin");
      if (Error E = runForDevice(T, IsPTX, sideEffects(Output), Image))
        return E;
      Command.push_back(imageOption(T, IsPTX, Image));
    }
  return R.run(Command, Output);
}

Expected<std::string> nvcc::compileForLink(const Build &B, Runner &R,
                                           const File &Source,
                                           const Words &Extra) {
  std::string Object = R.temporary(sys::path::stem(Source.Path), ".o");
  if (Error E = Compiler(B, R, Source, false).writeObject(Object, Extra))
    return E;
  return Object;
}

static Error compile(const Build &B, Compiler C, StringRef Source) {
  switch (B.Last) {
  case Phase::Dependencies:
    return C.listDependencies();
  case Phase::Preprocess:
    return C.preprocess();
  case Phase::PTX:
  case Phase::Cubin:
    return C.writeImage(B.Last == Phase::PTX);
  case Phase::Fatbin:
    return C.writeFatbin();
  case Phase::Compile:
    return C.writeObject(outputPath(B, sys::path::stem(Source) + ".o"));
  case Phase::Library:
  case Phase::DeviceLink:
  case Phase::Link:
    break;
  }
  llvm_unreachable("this phase links");
}

Error nvcc::compileEach(const Build &B, Runner &R) {
  bool NeedsFolder = R.keepsFiles() || B.Last == Phase::Fatbin;
  if (Error E = NeedsFolder ? R.makeFolder() : Error::success())
    return E;
  for (const File &Source : B.Inputs)
    if (Error E =
            compile(B, {B, R, Source, !NeedsFolder && B.Inputs.size() == 1},
                    Source.Path))
      return E;
  return Error::success();
}
