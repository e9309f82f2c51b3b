//===- Files.h - Reading and writing whole files ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_SUPPORT_FILES_H
#define SUBARCH_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace subarch {

/// Refuses a device, and a file of more than 256 MiB.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInputFile(llvm::StringRef Path);

/// Whether \p Path is standard output, a device or a pipe.
bool isStream(llvm::StringRef Path);

/// Whether \p Path can be read only once.
bool isPipe(llvm::StringRef Path);

/// An absolute path with no links, as far as the file exists.
std::string canonicalPath(const llvm::Twine &Path);

/// \p Path from the absolute \p Folder if it lies below that, and else whole.
llvm::StringRef pathBelow(llvm::StringRef Folder, llvm::StringRef Path);

/// Removes \p Path if it is a regular file.
void discard(const llvm::Twine &Path);

/// Replaces a file whole or not at all. Unlike llvm::writeToOutput, this treats
/// a full disk as an error and leaves a stream in its place.
llvm::Error writeFile(llvm::StringRef Path,
                      llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// Adds \p Text to the end of a file or stream.
llvm::Error appendToFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace subarch

#endif // SUBARCH_SUPPORT_FILES_H
