//===- SourceRecord.h - What one compilation shows --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A build with --subarch-report=DIR/ leaves one record for each object, and a
// scan makes one for each command. A project is judged from its records alone.
// Their form may change in any release.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_MODEL_SOURCERECORD_H
#define SUBARCH_MODEL_SOURCERECORD_H

#include "subarch/Model/Records.h"
#include "subarch/Model/SizeFlow.h"
#include "llvm/Support/JSON.h"

namespace subarch {

/// The row for a name such as "gfx90a:xnack+", or null.
inline const Arch *processorOf(llvm::StringRef Target) {
  return findArch(Target.split(':').first);
}

/// What a report needs of a kernel's or a copy's plan.
struct KernelSummary {
  std::string Name;
  /// The kernel that this is a copy of, or "".
  std::string Original;
  /// Without its launches, and with them.
  LaunchFacts Known, Facts;
  Obstacle Cause;
  /// The launches or the hint behind the facts.
  std::string Detail;
  uint32_t LaunchedThreads = 0;
};

/// One kernel or copy, on one target.
struct KernelBuild {
  /// As Target::name() spells it.
  std::string Target;
  KernelSummary Summary;
  /// From clang with Subarch, and without. A copy has only the first.
  std::optional<Resources> Ours;
  std::optional<Resources> Stock;
  /// From the project's own compiler, and from that with a bound in the source.
  std::optional<Resources> Own;
  std::optional<Resources> Bounded;

  const Arch &processor() const { return *processorOf(Target); }
};

/// Where a declaration has a kernel's name.
struct KernelDeclaration {
  std::string Kernel;
  SourcePlace Place;
  /// The kernel's own identifier.
  std::string Name;
  /// In bytes from the start of the file.
  uint32_t Offset = 0;
  bool IsDefinition = false;
  /// Whether a bound must stand here to take effect.
  bool NeedsBound = false;
  /// Why no bound can be written, in words; or "".
  std::string Refusal;
  /// The integers and pointers in the structures that it takes by value.
  ValueRanges Fields;
  /// The parameters and fields that a guard and a profile read.
  ValueRanges Values;
};

/// Where code names a kernel, other than to declare it.
struct KernelMention {
  /// The kernel's own identifier.
  std::string Name;
  SourcePlace Place;
  bool IsLaunch = false;
  /// Whether there is code for the function that it stands in.
  bool IsCompiled = false;
  /// Why another build may launch another block there, in words; or "".
  std::string Refusal;
};

struct FileDigest {
  std::string Path;
  std::string Hash;
};

struct SourceRecord {
  /// Paths are absolute, those of launches too.
  std::string Source;
  /// Whose figures are the builds' Own, such as "nvcc"; "" if they are Ours.
  std::string Compiler;
  /// As Target::imageNames() spells them.
  std::vector<std::string> Images;
  std::vector<KernelEntry> Host;
  std::vector<KernelBuild> Builds;

  // Only a scan knows the rest.

  /// Of the kernels that it defines, and of their templates.
  std::vector<KernelDeclaration> Declarations;
  std::vector<KernelMention> Mentions;
  /// The identifiers in the branches that the preprocessor has skipped.
  std::vector<std::string> Skipped;
  /// The files as it read them, without the system's.
  std::vector<FileDigest> Files;
  /// The symbols that it refers to in other ways than Host lists: from device
  /// code, or as plain functions.
  std::vector<std::string> Named;
  /// What keeps any of its kernels from having all launches in sight.
  Obstacle Open;
  /// A function that it calls to change a graph's launches, or "".
  std::string GraphEdit;
  /// Whether the command names its targets, and does not take the machine's.
  bool NamesTargets = false;
  /// Whether the command limits registers, which a bound would override.
  bool CapsRegisters = false;
  /// Whether its device code calls functions whose registers only a link knows.
  bool CallsOtherFiles = false;
  /// The folders of the files that it reads, without the system's.
  std::vector<std::string> Folders;
  /// With no GPU code: the files that it includes, of those to be edited.
  std::vector<std::string> Includes;
  SizeFlow Flow;
  /// Whether a kernel's bound may differ from one target to another.
  bool BoundsMayVary = false;
  /// Those of its command's targets that the table lacks.
  std::vector<std::string> UnknownTargets;
  /// Why it could not be read in full, or "".
  std::string Problem;

  /// A file has the record under this key, beside a report on it.
  static constexpr llvm::StringLiteral Key = "private";
  llvm::json::Value toJSON() const;
  llvm::Error write(llvm::StringRef Path) const;
  static llvm::Expected<SourceRecord> read(llvm::StringRef Path);
};

} // namespace subarch

#endif // SUBARCH_MODEL_SOURCERECORD_H
