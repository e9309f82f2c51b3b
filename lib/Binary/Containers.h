//===- Containers.h - The vendors' containers of GPU images -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A container holds the images of one source for several targets: NVIDIA's fat
// binary, clang's bundle, or LLVM's offload package.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BINARY_CONTAINERS_H
#define SUBARCH_LIB_BINARY_CONTAINERS_H

#include "subarch/Binary/Images.h"

namespace subarch {

/// Collects images, and numbers their containers.
class ImageList {
public:
  explicit ImageList(llvm::MemoryBuffer &File) : File(File) {}

  /// Notes that the reader has stepped over this many bytes.
  void skipped(uint64_t Bytes);
  void startContainer() { ++Container; }
  llvm::Error add(llvm::StringRef Name, Image::Form Kind);
  /// Adds the entry of a bundle, given its ID, unless it is the host's.
  llvm::Error addBundleEntry(llvm::StringRef ID, llvm::StringRef Contents);

  std::vector<Image> Images;
  std::string Member;

private:
  llvm::MemoryBuffer &File;
  uint64_t Unreleased = 0;
  unsigned Container = 0;
};

inline constexpr llvm::StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

bool isPTX(llvm::StringRef Bytes);
bool startsWithContainer(llvm::StringRef Bytes);

/// Reads containers that follow each other, with zeros between them.
llvm::Error readContainers(llvm::StringRef Bytes, ImageList &List);

} // namespace subarch

#endif // SUBARCH_LIB_BINARY_CONTAINERS_H
