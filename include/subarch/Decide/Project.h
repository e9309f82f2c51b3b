//===- Project.h - Kernels and launches across files ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A project may be many programs, which use one symbol for different kernels.
// So a launch counts towards every definition that it may reach, and is said to
// fail only if it would with each of them.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_DECIDE_PROJECT_H
#define SUBARCH_DECIDE_PROJECT_H

#include "subarch/Model/SourceRecord.h"
#include "llvm/ADT/DenseMap.h"

namespace subarch {

/// What one source does with a kernel.
struct KernelUse {
  const SourceRecord *Source;
  const KernelEntry *Entry;
};

/// One source's definition of a kernel.
struct ProjectKernel : KernelUse {
  /// Its own source's, and those of every other that has the symbol.
  std::vector<KernelUse> Uses;
  std::vector<const KernelBuild *> Builds;
  /// Why it may have launches besides those in Uses.
  Obstacle Open;

  /// The most threads of any launch: 0 if there is none, or Unbounded.
  uint32_t maxThreads() const;
  /// Whether some source may allow it more than the default shared memory.
  bool mayOptIn() const;
  /// Whether the program may count on how many of its blocks are resident.
  bool countsBlocks() const;
  const KernelBuild *buildFor(llvm::StringRef Target) const;
  /// Its definition, or else its first launch, or else its source.
  SourcePlace place() const;
};

class Project {
public:
  /// \p IsWhole says that no source of the project is missing or was left
  /// unread. The records must outlive this, and their lists must not change.
  Project(llvm::ArrayRef<SourceRecord> Sources, bool IsWhole);
  Project(const Project &) = delete;
  Project &operator=(const Project &) = delete;

  llvm::ArrayRef<SourceRecord> sources() const { return Sources; }
  llvm::ArrayRef<ProjectKernel> kernels() const { return Kernels; }
  /// The definitions that \p Entry may stand for.
  llvm::ArrayRef<const ProjectKernel *>
  definitionsOf(const KernelEntry &Entry) const;
  /// Null for a copy, and for a kernel that host code does not have.
  const ProjectKernel *kernelOf(const KernelBuild &Build) const {
    return ByBuild.lookup(&Build);
  }

  /// One entry for each symbol, since a facts file matches by that alone.
  FactsFile facts() const;

private:
  void addKernels(const SourceRecord &Source);

  llvm::ArrayRef<SourceRecord> Sources;
  std::vector<ProjectKernel> Kernels;
  llvm::DenseMap<const KernelEntry *, std::vector<const ProjectKernel *>>
      Definitions;
  llvm::DenseMap<const KernelBuild *, const ProjectKernel *> ByBuild;
};

} // namespace subarch

#endif // SUBARCH_DECIDE_PROJECT_H
