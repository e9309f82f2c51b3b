//===- FactsFile.h - Launch facts as JSON -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/user/formats.md describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_FACTSFILE_H
#define SUBARCH_FACTS_FACTSFILE_H

#include "subarch/Facts/LaunchFacts.h"
#include "subarch/Facts/Obstacle.h"
#include "llvm/Support/Error.h"
#include <tuple>
#include <vector>

namespace subarch {

/// With relocatable code, Clang appends a hash to the name of a static kernel,
/// and nvcc puts one before it.
inline llvm::StringRef withoutFileHash(llvm::StringRef Symbol) {
  if (size_t Length = 0; Symbol.consume_front("__nv_static_") &&
                         !Symbol.consumeInteger(10, Length))
    return Symbol.substr(Length + 2);
  return Symbol.split("__intern__").first.split(".intern.").first;
}

/// One launch in host code. An axis holds the legal sizes that it can have, or
/// if it has none, an illegal one such as 0.
struct LaunchSite {
  SourcePlace Place;
  Shape Block;
  Shape Grid;
  /// Bytes of dynamic shared memory.
  Interval Shared = {0, Interval::Unbounded};
  /// Whether it launches through a pointer that may be another kernel's.
  bool MayBeOfAnother = false;
  /// A limit on the product of the block's axes, if it is less than theirs.
  uint32_t MaxThreads = Interval::Unbounded;
  ArgumentFacts Arguments;
  /// These hold if the runtime takes the grid as it is given.
  ConditionFacts Relations;
  /// Whether another file could capture the launch in a graph, and give that
  /// node another grid and other arguments.
  bool MayBeEdited = false;

  LaunchFacts facts() const;
  auto key() const {
    return std::tuple_cat(std::tie(Place, Block, Grid, Shared, MayBeOfAnother,
                                   MaxThreads, MayBeEdited),
                          Arguments.key(), Relations.key());
  }
  bool operator==(const LaunchSite &O) const { return key() == O.key(); }
  bool operator<(const LaunchSite &O) const { return key() < O.key(); }
};

/// A specialized copy of a kernel, which runs only behind a guard.
struct KernelCopy {
  std::string Name;
  LaunchFacts Facts;
  /// What suggested it, for remarks.
  std::string Reason;
  /// The least dynamic shared memory of the launches that suggested it.
  uint32_t LeastShared = 0;
  std::vector<LaunchSample> Samples;
  /// The name for a version of it with merged threads, or "".
  std::string MergedName = {};
};

/// How host code ties a kernel to its handle, the address that the runtime
/// knows it by.
struct HandleUses {
  /// A linker may tie the handle to another kernel altogether.
  bool IsReplaceable = false;
  /// The file may set an attribute, such as the limit on shared memory.
  bool SetsMemory = false;
  /// It does set one other than that limit.
  bool SetsOther = false;
  /// A launch may be cooperative, or in clusters.
  bool HasLaunchAttributes = false;
  /// The largest block that an occupancy query asks about, or 0. Reading
  /// maxThreadsPerBlock asks about any.
  uint32_t QueriedThreads = 0;
};

struct KernelEntry {
  /// A mangled or a source name; from the host, the symbol.
  std::string Name;
  LaunchFacts Declared;

  /// Whether the rest was read from host code.
  bool FromHost = false;
  /// In the order of their places.
  std::vector<LaunchSite> Launches;
  /// Whether there are no other launches.
  bool Proved = false;
  /// If not, what stands in the way. If so, why the block has no bound.
  Obstacle Cause;
  /// The proof holds only once the host stub is internal.
  bool NeedsPrivateStub = false;
  /// As the host counts them, or 0 if it is not known.
  unsigned ParameterCount = 0;

  // The rest pass only between the driver's jobs.

  /// Whether this file has the kernel's body, and whether no other can name it.
  bool IsDefined = false;
  bool IsInternal = false;
  /// Why this file may launch it in ways that are not listed.
  Obstacle Escape;
  /// Why the first launch with no bound on its threads has none.
  Obstacle Unbounded;
  /// With -fgpu-rdc, the symbol that goes with a private stub.
  std::string PrivateSymbol;
  /// Whether a linker may tie the stub to another file's image.
  bool HasSharedStub = false;
  HandleUses Handle;
  /// The guard tries them in this order.
  std::vector<KernelCopy> Copies;
};

/// The entries that a user has written in a facts file, as JSON, without what
/// was read from host code.
struct WrittenEntries : std::vector<std::string> {
  /// A file that does not exist has none. One that is no facts file is an
  /// error.
  llvm::Error read(llvm::StringRef Path);
};

struct FactsFile {
  static constexpr int Version = 1;

  std::vector<KernelEntry> Kernels;

  /// Keeps no entry, so that a large file needs little memory. After an error,
  /// discard what was taken. It starts with \p Path, and goes on with a line or
  /// the path to a value.
  static llvm::Error readEach(llvm::StringRef Path,
                              llvm::function_ref<void(KernelEntry &&)> Take);
  /// Writes \p Kept and what was read from host code, all of it or nothing.
  llvm::Error write(llvm::StringRef Path,
                    const WrittenEntries &Kept = {}) const;
};

} // namespace subarch

#endif // SUBARCH_FACTS_FACTSFILE_H
