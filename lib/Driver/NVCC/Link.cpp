//===- Link.cpp - The phases that join objects ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// As in nvcc, relocatable device code is joined by nvlink, once for each
// target. The images go into one fat binary, and the toolkit's link.stub
// registers it.
//
//===----------------------------------------------------------------------===//

#include "Link.h"
#include "Command/SoleSource.h"
#include "Compile.h"
#include "Translation.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

namespace {

class Linker {
public:
  Linker(const Build &B, Runner &R) : B(B), Args(B.Args), R(R) {}
  Error run();

private:
  Words libraries() const;
  Error runNVLink(const Target &T, StringRef Output);
  Expected<bool> linkDeviceCode(bool OnlyIfNeeded);
  Error packImages(const Twine &OutputOption, StringRef Output);
  Error writeRegistration(StringRef Output);
  Error writeDeviceLink();
  Error addDeviceLink();
  Error writeArchive();
  Words programWords(const Words &Files) const;
  Words describeProgram() const;
  Error writeProgram();

  const Build &B;
  const Arguments &Args;
  Runner &R;
  Words Objects, DeviceImages;
  /// The file in which nvlink lists the objects that it has joined.
  std::string Registrations;
  /// fatbinary's options for what nvlink has written.
  Words Images;
};

} // namespace

Words Linker::libraries() const {
  Words Flags;
  for (const Argument &A : Args.Options)
    if (A.ID == Opt::LinkLibrary || A.ID == Opt::LibraryPath)
      append_range(Flags, infoOf(A.ID).clangWords(A.Value));
  append_range(Flags, libraryFolders(B));
  if (Args.value(Opt::CUDADevRT) != "none")
    Flags.emplace_back("-lcudadevrt");
  return Flags;
}

/// For a target with no code, nvlink only lists the objects, whose PTX the
/// GPU's driver then links.
Error Linker::runNVLink(const Target &T, StringRef Output) {
  Words Command = {B.CUDA.tool("nvlink"), "-m64",
                   "--arch=" + (T.Code ? T.cpu().str() : T.ptxName()),
                   "--register-link-binaries=" + Registrations};
  if (Args.has(Opt::DeviceDebug))
    Command.emplace_back("-g");
  if (Args.has(Opt::ResourceUsage))
    Command.emplace_back("-v");
  if (Args.has(Opt::NoWarnings))
    Command.emplace_back("-w");
  append_range(Command, Args.values(Opt::Xnvlink));
  // Shared libraries have no relocatable code, and nvlink refuses some names.
  copy_if(Objects, std::back_inserter(Command), [](StringRef Path) {
    return !Path.ends_with(".so") &&
           !sys::path::filename(Path).contains(".so.");
  });
  append_range(Command, DeviceImages);
  append_range(Command, libraries());
  if (T.Code)
    append_range(Command, Words{"-o", Output.str()});
  return R.run(Command, Output);
}

/// Returns whether there is relocatable device code.
Expected<bool> Linker::linkDeviceCode(bool OnlyIfNeeded) {
  TargetList Linked;
  for (const Target &T : B.Targets)
    if (T.Code)
      Linked.add(T);
  if (Linked.empty())
    Linked.add(B.Targets.front());
  for (const Target &T : Linked) {
    std::string Image = R.temporary("dlink." + T.cpu(), ".cubin");
    if (Error E = runNVLink(T, Image))
      return E;
    if (T.Code)
      Images.push_back(imageOption(T, /*IsPTX=*/false, Image));
  }
  if (!OnlyIfNeeded || R.isDry() || !DeviceImages.empty())
    return true;
  auto List = readInputFile(Registrations);
  if (!List)
    return List.takeError();
  return (*List)->getBuffer().contains("DEFINE_REGISTER_FUNC");
}

Error Linker::packImages(const Twine &OutputOption, StringRef Output) {
  Words Command = {B.CUDA.tool("fatbinary"), "-64", "-link",
                   "--cmdline=--compile-only", (OutputOption + Output).str()};
  append_range(Command, fatbinaryFlags(B));
  append_range(Command, Images);
  return R.run(Command, Output);
}

/// The object that hands the linked images to the runtime.
Error Linker::writeRegistration(StringRef Output) {
  std::string Embedded = R.temporary("dlink", ".fatbin.c");
  if (Error E = packImages("--embedded-fatbin=", Embedded))
    return E;
  Words Command = {B.Driver};
  append_range(Command, hostFlags(B));
  append_range(
      Command,
      Words{"-w", "-fPIC", "-DFATBINFILE=\"" + Embedded + "\"",
            "-DREGISTERLINKBINARYFILE=\"" + Registrations + "\"",
            "-D__NV_EXTRA_INITIALIZATION=", "-D__NV_EXTRA_FINALIZATION=",
            "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", "-I.", "-isystem",
            B.CUDA.Root + "/include", "-c", "-x", "c++",
            B.CUDA.tool("crt/link.stub"), "-o", Output.str()});
  return R.run(Command);
}

Error Linker::writeDeviceLink() {
  if (Args.has(Opt::Cubin)) {
    if (count_if(B.Targets, std::mem_fn(&Target::Code)) != 1)
      return createStringError("-cubin needs exactly one target, as in "
                               "-arch=sm_90; use -fatbin for several");
    return runNVLink(*find_if(B.Targets, std::mem_fn(&Target::Code)),
                     outputPath(B, "a_dlink.cubin"));
  }
  if (Error E = linkDeviceCode(/*OnlyIfNeeded=*/false).takeError())
    return E;
  if (Args.has(Opt::Fatbin))
    return packImages("--create=", outputPath(B, "a_dlink.fatbin"));
  return writeRegistration(outputPath(B, "a_dlink.o"));
}

Error Linker::addDeviceLink() {
  Expected<bool> IsNeeded = linkDeviceCode(/*OnlyIfNeeded=*/true);
  if (!IsNeeded || !*IsNeeded)
    return IsNeeded.takeError();
  Objects.insert(Objects.begin(), R.temporary("a_dlink", ".o"));
  return writeRegistration(Objects.front());
}

Error Linker::writeArchive() {
  if (Error E = Args.has(Opt::DeviceLink) ? addDeviceLink() : Error::success())
    return E;
  Words Command = {Args.value(Opt::Archiver, "ar").str()};
  append_range(Command, Args.values(Opt::Xarchive));
  append_range(Command, Words{"-cr", outputPath(B, "a.a")});
  append_range(Command, Objects);
  return R.run(Command);
}

/// The driver's arguments that link \p Files, but for the output and the facts.
Words Linker::programWords(const Words &Files) const {
  Words Command = hostFlags(B);
  append_range(Command, Args.ForLink);
  if (Args.has(Opt::Shared))
    Command.emplace_back("-shared");
  Command.emplace_back("-Wl,--start-group");
  append_range(Command, Files);
  for (const std::string &Word : Args.values(Opt::Xlinker)) {
    if (Word != "-lgomp")
      Command.emplace_back("-Xlinker");
    Command.push_back(Word);
  }
  append_range(Command, libraries());
  // Clang's OpenMP code needs LLVM's runtime, which also serves GCC's.
  auto AsksForOpenMP = [](StringRef Word) {
    return Word == "-lgomp" || Word == "-fopenmp";
  };
  if (any_of(Command, AsksForOpenMP)) {
    erase_if(Command, AsksForOpenMP);
    Command.push_back(B.OpenMP.Library);
  }
  // CMake learns its libraries from this line, before a project has set its
  // flags. Only a program that records launches takes anything from this one.
  Command.push_back(B.Context.Tree.recorder());
  StringRef Runtime = Args.value(Opt::CUDART, "static");
  if (Runtime == "static")
    append_range(Command,
                 Words{"-lcudart_static", "-lrt", "-lpthread", "-ldl"});
  else if (Runtime == "shared")
    Command.emplace_back("-lcudart");
  Command.emplace_back("-Wl,--end-group");
  return Command;
}

/// The flags that tell a program's only source what it will be linked with.
Words Linker::describeProgram() const {
  Words Others, Flags;
  for (const File &F : B.Inputs)
    if (F.Kind == FileKind::Object)
      Others.push_back(F.Path);
  if (B.Last != Phase::Link || B.Inputs.size() != Others.size() + 1 ||
      none_of(B.Inputs,
              [](const File &F) { return F.Kind == FileKind::CUDA; }) ||
      Args.has(Opt::Xnvlink))
    return {};
  for (const std::string &Word : programWords(Others))
    Flags.push_back((LinkWordFlag + Word).str());
  return Flags;
}

Error Linker::writeProgram() {
  if (Error E =
          Args.has(Opt::NoDeviceLink) ? Error::success() : addDeviceLink())
    return E;
  std::string Output = outputPath(B, "a.out");
  Words Command = {B.Driver};
  for (const std::string &Path : B.Context.Line.Own.FactsFiles)
    Command.push_back("--subarch-facts=" + Path);
  append_range(Command, programWords(Objects));
  append_range(Command, Words{"-o", Output});
  if (Error E = R.run(Command); E || !Args.has(Opt::Run))
    return E;

  Command = {sys::path::has_parent_path(Output) ? Output : "./" + Output};
  append_range(Command, Args.values(Opt::RunArgs));
  return R.run(Command);
}

Error Linker::run() {
  if (Error E = R.makeFolder())
    return E;
  Registrations = R.temporary("dlink", ".reg.c");
  for (const File &F : B.Inputs) {
    if (!F.isSource())
      (F.Kind == FileKind::Object ? Objects : DeviceImages).push_back(F.Path);
    else if (Error E = compileForLink(B, R, F, describeProgram())
                           .moveInto(Objects.emplace_back()))
      return E;
  }
  if (B.Last == Phase::Library)
    return writeArchive();
  return B.Last == Phase::DeviceLink ? writeDeviceLink() : writeProgram();
}

Error nvcc::compileAndLink(const Build &B, Runner &R) {
  return Linker(B, R).run();
}
