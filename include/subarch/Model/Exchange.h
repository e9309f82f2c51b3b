//===- Exchange.h - What the driver and the plugin say ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A job gets one request and gives at most one answer. Both are JSON files,
// which -save-temps keeps, and both may change in any release.
// docs/dev/exchange.md shows them in use.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_MODEL_EXCHANGE_H
#define SUBARCH_MODEL_EXCHANGE_H

#include "subarch/Model/Plan.h"
#include "subarch/Model/Records.h"

namespace subarch {

/// The objects and libraries that one source is linked with.
struct ProgramInputs {
  /// Paths, and libraries as -lNAME.
  std::vector<std::string> Files;
  std::vector<std::string> LibraryFolders;
};

struct ProofOptions {
  /// The user's word that kernels are launched only from their own file.
  bool WholeProgram = false;
  /// Whether the stubs of implicit instantiations may be made internal.
  bool PrivateTemplates = false;
  /// How many specialized copies to propose for each kernel.
  unsigned MaxCopies = 0;
  /// A profile or a folder of them, to propose copies from.
  std::string ProfilePath;
  /// Whether facts are declared, so that any size in sight is worth listing.
  bool ChecksFacts = false;
  /// Whether device code is linked with other files', as under -fgpu-rdc.
  bool IsRelocatable = false;
  /// The rest of the program, if the module is its only source.
  std::optional<ProgramInputs> Program = std::nullopt;
  /// Whether the kernels' arguments are of no interest.
  bool SizesOnly = false;
  /// Those of the targets, for a program that asks the runtime.
  std::vector<uint32_t> WarpSizes = {};
};

/// The plugin's one private option. Its value is the path of a Request.
inline constexpr llvm::StringLiteral RequestOption = "subarch-request";

struct HostRequest {
  /// Set if the job is to answer with a HostRecord.
  std::optional<ProofOptions> Reading;
  /// Whether it tracks source lines for the launches alone.
  bool DropsLines = false;
  /// A descriptor on which it says that it has answered, and waits for the
  /// device jobs. With 0, it ends once it has answered.
  uint32_t Pause = 0;
  /// The GPU image to embed after the pause.
  std::string Image;
  bool WholeProgram = false;
  bool NamesModule = false;
  bool RecordsLaunches = false;
  /// Whether launches look for copies, which may be another file's.
  bool GuardsLaunches = false;
};

struct DeviceRequest {
  std::string Processor;
  std::string EditedIR;
  /// The answer of the job that found the launches, or "".
  std::string HostAnswer;
  Circumstances Given;
  RegisterCap Cap;
  /// Whether device code is linked with other files'.
  bool IsRelocatable = false;
  /// Where the front end's IR is kept, if the plan may be revised.
  std::string SavedIR;
  bool AlwaysSaves = false;
  /// Whether the job has no source, and starts from that IR.
  bool Restores = false;
};

/// What the driver asks of one job.
struct Request {
  /// Where the job writes its HostRecord or Plan, or "" if none is wanted.
  std::string AnswerPath;
  /// The Plan to carry out. Without one, a device job asks Decide.
  std::string PlanPath;
  HostRequest Host;
  DeviceRequest Device;
};

/// These serve Request, HostRecord and Plan.
template <typename T> llvm::Error readValue(llvm::StringRef Path, T &Value);
template <typename T>
llvm::Error writeValue(llvm::StringRef Path, const T &Value);

} // namespace subarch

#endif // SUBARCH_MODEL_EXCHANGE_H
