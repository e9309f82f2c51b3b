//===- Profile.h - Recorded launches ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/user/formats.md describes the format, which lib/Runtime writes.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_PROFILE_H
#define SUBARCH_FACTS_PROFILE_H

#include "subarch/Facts/LaunchFacts.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <map>

namespace subarch {

/// The outcome of a majority vote: Value was seen at least Votes times, and a
/// value that has a majority is sure to be the one.
struct Vote {
  int64_t Value = 0;
  uint64_t Votes = 0;

  void merge(Vote Other);
};

/// The launches of one kernel with one block.
struct BlockProfile {
  uint64_t Launches = 0;
  /// The grid's three axes, and then the stub's values. Version 1 has only the
  /// first of those, the integer parameters.
  std::vector<Vote> Fields;

  /// Those fields in one launch, which stands for Weight launches.
  struct Sample {
    std::vector<int64_t> Fields;
    double Weight = 0;
  };
  std::vector<Sample> Samples;
};

struct Profile {
  static constexpr int Version = 2;

  /// The symbol, the source file if the kernel is private to it, and the
  /// kernel's integer parameters.
  using Key = std::array<std::string, 3>;
  std::map<Key, std::map<Dim3, BlockProfile>> Kernels;
  /// Whether the files list no kernel, wanted or not.
  bool IsEmpty = true;

  /// \p Path itself, or the profiles in that folder in order of name.
  static llvm::Expected<std::vector<std::string>> filesIn(llvm::StringRef Path);
  /// Merges those files, leaving out each that it tells \p Warn about. With
  /// \p IsWanted, it keeps only the kernels whose symbols that accepts.
  static llvm::Expected<Profile>
  read(llvm::StringRef Path, llvm::function_ref<void(const llvm::Twine &)> Warn,
       llvm::function_ref<bool(llvm::StringRef)> IsWanted = nullptr);
};

} // namespace subarch

#endif // SUBARCH_FACTS_PROFILE_H
