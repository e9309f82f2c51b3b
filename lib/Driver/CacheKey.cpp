//===- CacheKey.cpp - Output of -E that a cache can trust -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CacheKey.h"
#include "Backend/Clang/CUDAJobs.h"
#include "Support/ScratchFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace subarch;

bool subarch::isRunByCCache() {
  return sys::Process::GetEnv("CCACHE_DISABLE").has_value();
}

static bool isUnderCCache(const CommandLine &Line) {
  return definesMacro(Line, CCacheMacro) || isRunByCCache();
}

bool subarch::preprocessesForCache(const CommandLine &Line) {
  return Line.has(options::OPT_E) &&
         !Line.has(options::OPT__HASH_HASH_HASH, options::OPT_M,
                   options::OPT_MM, options::OPT_P, options::OPT_dM) &&
         (isUnderCCache(Line) || !Line.Own.dependencies().empty());
}

/// Paths stay out of the digest, so that a cache can still rewrite them.
void Trailer::addPreprocessed(StringRef Text) {
  for (StringRef Line : split(Text, '\n')) {
    size_t Path = Line.starts_with("# ") ? Line.find('"') : StringRef::npos;
    Digest.update(Line.take_front(Path));
    Digest.update("\n");
    if (Path != StringRef::npos)
      watch(Line.slice(Path, Line.rfind('"') + 1));
  }
}

Error Trailer::addFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Digest.update(BLAKE3::hash(arrayRefFromStringRef((*File)->getBuffer())));
  std::string Quoted = "\"";
  raw_string_ostream(Quoted).write_escaped(Path) << '"';
  watch(Quoted);
  return Error::success();
}

std::string Trailer::str() {
  return Markers.empty() ? ""
                         : Markers + "/* Subarch's other inputs: " +
                               toHex(Digest.final(), true) + " */\n";
}

static bool omitsDeviceSide(const CommandLine &Line, const Step &S) {
  return S.IsCUDA && isUnderCCache(Line) && !wantsDeviceOnly(Line) &&
         !Line.has(options::OPT_offload_host_only) &&
         count_if(Line.Arguments, [](const ClangArg &A) {
           return A.is(options::OPT_INPUT);
         }) == 1;
}

/// A step for the device side of each of \p S's targets.
static std::vector<Step> deviceSteps(const DriverContext &Context, Step S) {
  append_range(S.Words, std::array{"--offload-device-only", "-w"});
  if (S.Targets.empty())
    return {S};
  std::vector<Step> Steps;
  for (const Target &T : S.Targets) {
    Steps.push_back(S);
    Steps.back().Words.emplace_back("--no-offload-arch=all");
    Steps.back().Words.push_back(
        "--offload-arch=" + nameForClang(T, S.Targets, Context.toolchain()));
  }
  return Steps;
}

Expected<int>
subarch::runForCache(const DriverContext &Context, const Step &S,
                     function_ref<Expected<int>(const Step &)> Run) {
  const CommandLine &Line = Context.Line;
  Trailer Rest;
  Step Main = S;
  if (omitsDeviceSide(Line, S)) {
    for (Step &Device : deviceSteps(Context, S)) {
      ScratchFile Text;
      Device.Words.insert(Device.Words.end(), {"-o", Text.path().str()});
      if (Expected<int> Status = Run(Device); !Status || *Status)
        return Status;
      Rest.addPreprocessed(Text.read());
    }
    Main.Words.emplace_back("--offload-host-only");
  }
  for (const std::string &Path : Line.Own.dependencies())
    if (Error E = Rest.addFile(sys::fs::is_directory(Path)
                                   ? Context.Tree.alwaysPreprocess()
                                   : Path))
      return E;

  if (Expected<int> Status = Run(Main); !Status || *Status)
    return Status;
  const ClangArg *Flag = Line.last({options::OPT_o});
  std::string Output = Flag ? Flag->Value : "-";
  if (Error E = appendToFile(S.RenamedOutput.empty() ? Output : S.RenamedOutput,
                             Rest.str()))
    return E;
  return 0;
}
