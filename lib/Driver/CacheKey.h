//===- CacheKey.h - Output of -E that a cache can trust ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ccache knows a compilation by the output of -E, and watches the files that
// its line markers name. That output lacks facts files, profiles and edited IR,
// and for CUDA the device side of the source. They are added as markers and a
// comment with their digest, which leaves the tokens as they were.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_CACHEKEY_H
#define SUBARCH_LIB_DRIVER_CACHEKEY_H

#include "Backend/Clang/Steps.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/BLAKE3.h"

namespace subarch {

/// A build defines this to say that ccache runs the compiler.
inline constexpr llvm::StringLiteral CCacheMacro = "__SUBARCH_CCACHE__";
/// The only other sign is a variable that ccache sets for its compiler.
bool isRunByCCache();

/// What is added to the output of -E.
class Trailer {
public:
  void addPreprocessed(llvm::StringRef Text);
  llvm::Error addFile(llvm::StringRef Path);
  std::string str();

private:
  void watch(llvm::StringRef Quoted) {
    if (Watched.insert(Quoted).second)
      Markers += ("# 1 " + Quoted + "\n").str();
  }

  llvm::StringSet<> Watched;
  std::string Markers;
  llvm::BLAKE3 Digest;
};

/// Whether the command is -E, and its output would not show all that the object
/// depends on.
bool preprocessesForCache(const CommandLine &Line);

/// Has \p Run preprocess, and adds the rest. Returns the status.
llvm::Expected<int>
runForCache(const DriverContext &Context, const Step &S,
            llvm::function_ref<llvm::Expected<int>(const Step &)> Run);

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_CACHEKEY_H
