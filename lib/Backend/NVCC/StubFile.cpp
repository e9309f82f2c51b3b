//===- StubFile.cpp - nvcc's stubs for the host ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StubFile.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

bool StubFile::Kernel::takesPointer(unsigned Index) const {
  StringRef Type = StringRef(Signature).split("__par" + utostr(Index)).first;
  for (StringRef Qualifier : {"__restrict__", "volatile", "const"}) {
    Type = Type.rtrim();
    Type.consume_back(Qualifier);
  }
  return Type.rtrim().ends_with("*");
}

void StubFile::Kernel::describe(const SourceSteps &Source,
                                ForeignKernel &To) const {
  StringRef Words = StringRef(Signature).split("__device_stub_").first;
  bool IsTemplate = StringRef(sourceName(Symbol)).ends_with(">");
  // The stub of a template is static, even if the template is not.
  if (IsTemplate ? is_contained(Source.Front, "--static-host-stub")
                 : Words.contains("static") ||
                       StringRef(sourceName(Symbol)).contains("(anonymous"))
    To.Linkage = GlobalValue::InternalLinkage;
  else if (Words.contains("__weak__"))
    To.Linkage = GlobalValue::WeakAnyLinkage;
  else if (IsTemplate || Words.contains("__inline__"))
    To.Linkage = GlobalValue::LinkOnceODRLinkage;
  else
    To.Linkage = GlobalValue::ExternalLinkage;
  To.IsHidden = Words.contains("\"hidden\"") ||
                (is_contained(Source.HostCompiler, "-fvisibility=hidden") &&
                 !Words.contains("visibility"));
  To.IsPreemptible =
      !To.IsHidden && (is_contained(Source.HostCompiler, "-fPIC") ||
                       is_contained(Source.HostCompiler, "-fpic"));
}

Expected<StubFile> StubFile::read(const SourceSteps &Source) {
  StubFile File;
  File.Path = Source.StubFile;
  auto Buffer = MemoryBuffer::getFile(File.Path);
  StringRef Text = File.Text = Buffer ? (*Buffer)->getBuffer() : "";
  auto Unknown = [] {
    return createStringError("the toolkit's stubs are not of a known form");
  };
  if (!Text.contains("#include \"crt/host_runtime.h\""))
    return Unknown();

  // Each is: SIGNATURE {__cudaLaunchPrologue(N); ... __cudaLaunch(((char
  // *)HANDLE)...);}
  StringMap<StringRef> Signatures;
  SmallVector<StringRef> Parts(split(Text, "__cudaLaunchPrologue("));
  for (auto [Before, After] : zip(Parts, drop_begin(Parts))) {
    StringRef Launch =
        After.split("__cudaLaunch(((char *)").second.split(");").first;
    Launch.consume_back(", 0U");
    Signatures[Launch.drop_back(!Launch.empty())] =
        Before.substr(Before.find_last_of("\n}") + 1);
  }
  // Each is: __cudaRegisterEntry(IMAGE, HANDLE, SYMBOL, BOUND);
  for (StringRef Rest : drop_begin(split(Text, "__cudaRegisterEntry("))) {
    auto [Call, After] = Rest.split(");");
    auto [Image, Others] = Call.rsplit(", ").first.split(", ");
    auto [Handle, Symbol] = Others.rsplit(", ");
    if (Call == Rest || !Signatures.contains(Handle))
      return Unknown();
    File.Kernels.push_back({Symbol.str(), Handle.str(),
                            Signatures[Handle].str(), Image.str(),
                            size_t(After.data() - Text.data())});
  }
  if (File.Kernels.size() != Signatures.size())
    return Unknown();
  return File;
}

Error StubFile::write(StringRef Hooks) const {
  return writeFile(Path, [&](raw_ostream &OS) {
    // <<<>>> then calls cudaLaunchKernel, and not a function of CUDA 13's own.
    OS << "#undef __NV_LEGACY_LAUNCH\n#define __NV_LEGACY_LAUNCH\n"
          "#pragma GCC diagnostic push\n"
          "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n__asm__(\"";
    OS.write_escaped(Hooks) << "\");\n#pragma GCC diagnostic pop\n";
    for (size_t I = 0; I < Kernels.size(); ++I)
      OS << "extern \"C\" void " << foreignStartName(I)
         << "(void **, const void *);\n";
    size_t Done = 0;
    for (auto [Index, K] : enumerate(Kernels))
      OS << StringRef(Text).slice(std::exchange(Done, K.End), K.End)
         << formatv(" {0}({1}, (const char *){2});", foreignStartName(Index),
                    K.Image, K.Handle);
    OS << StringRef(Text).substr(Done);
  });
}

/// As a program may, to trace its launches. The toolkit's overloads are inline.
static bool defines(StringRef Code, StringRef Function) {
  std::string Start = ("cudaError_t " + Function + "(").str();
  for (size_t At = 0; (At = Code.find(Start, At)) != StringRef::npos; ++At)
    if (!Code.take_front(At)
             .take_back(strlen("__inline__ "))
             .contains("inline") &&
        Code.substr(Code.find_first_of(";{", At)).starts_with("{"))
      return true;
  return false;
}

Error nvcc::redirectCalls(StringRef Path) {
  auto Code = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  if (!Code)
    return createFileError(Path, Code.getError());
  return writeFile(Path, [&](raw_ostream &OS) {
    // Clang would warn that the toolkit's templates of these names are no C.
    OS << "#pragma GCC diagnostic ignored \"-Wpragmas\"\n";
    for (const std::string &Name : foreignCalls())
      if (!defines((*Code)->getBuffer(), Name))
        OS << "#pragma redefine_extname " << Name << ' '
           << foreignCallName(Name) << '\n';
    OS << (*Code)->getBuffer();
  });
}
