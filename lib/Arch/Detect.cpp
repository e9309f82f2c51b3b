//===- Detect.cpp - This machine's GPUs and toolkits ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Detect.h"
#include "Arch/Names/SingleWordNames.h"
#include "subarch/Arch/Installation.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace subarch;

const char *const subarch::NoGPUMessage =
    "no GPU was found on this machine; name the card instead, as in "
    "'RTX 4090' or sm_89";

/// What \p Argv prints, or "" if it fails.
static Expected<std::string> outputOf(ArrayRef<StringRef> Argv, bool Stderr) {
  unsigned Seconds = 10;
  if (auto Limit = sys::Process::GetEnv("SUBARCH_DETECT_SECONDS"))
    if (!to_integer(*Limit, Seconds) || !Seconds)
      return createStringError("SUBARCH_DETECT_SECONDS is " + quote(*Limit) +
                               "; give a whole number above 0");
  SmallString<128> Path;
  if (std::error_code EC = sys::fs::createTemporaryFile("subarch", "", Path))
    return createFileError("a temporary file", EC);
  FileRemover Remove(Path);

  std::string Problem;
  StringRef Null = "";
  int Status = sys::ExecuteAndWait(
      Argv.front(), Argv, std::nullopt,
      {Null, Stderr ? Null : Path.str(), Stderr ? Path.str() : Null}, Seconds,
      0, &Problem);
  if (StringRef(Problem).contains("timed out"))
    Problem = "no answer in " + utostr(Seconds) + " s";
  if (Status < 0)
    return createStringError("cannot ask " + Argv.front() + " (" + Problem +
                             "); name the card instead, as in 'RTX 4090'");
  auto Output = MemoryBuffer::getFile(Path);
  return Status || !Output ? "" : (*Output)->getBuffer().str();
}

Expected<std::vector<Target>> subarch::detectGPUs(std::optional<Vendor> Only) {
  std::string Folder = sys::Process::GetEnv("SUBARCH_DETECT_BINDIR")
                           .value_or(Installation::llvmBinDir());
  std::vector<Target> GPUs;
  for (Vendor V : AllVendors) {
    if (Only.value_or(V) != V)
      continue;
    std::string Tool =
        Folder + byVendor<const char *>(V, "/nvptx-arch", "/amdgpu-arch");
    // A tool fails where its vendor's driver is not installed.
    Expected<std::string> Output = outputOf({Tool}, false);
    if (!Output)
      return Output.takeError();
    for (StringRef Line : split(*Output, '\n')) {
      if (Line.trim().empty())
        continue;
      std::optional<Target> GPU =
          expectedToOptional(parseTargetID(Line.trim()));
      if (!GPU)
        return createStringError(Tool + " reports " + quote(Line.trim()) +
                                 ", which is no GPU that Subarch knows; name "
                                 "the card instead, as in 'RTX 4090'");
      GPUs.push_back(*GPU);
    }
  }
  return GPUs;
}

Expected<Toolkits> subarch::detectToolkits() {
  Expected<std::string> Report =
      outputOf({Installation::llvmBinDir() + "/clang", "-v"}, true);
  if (!Report)
    return Report.takeError();
  return Toolkits::fromReport(*Report);
}
