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
  ImageList(llvm::MemoryBuffer &File, bool WithKernels)
      : File(File), WantsKernels(WithKernels) {}

  /// Notes that the reader has stepped over this many bytes.
  void skipped(uint64_t Bytes);
  void startContainer() {
    ++Container;
    HasKernels = false;
  }
  /// Whether add() would read the contents of an image.
  bool needsContents() const { return WantsKernels && !HasKernels; }
  llvm::Error add(llvm::StringRef Name, Image::Form Kind,
                  llvm::StringRef Contents = "");
  llvm::StringRef path() const { return File.getBufferIdentifier(); }
  /// Adds the entry of a bundle, given its ID, unless it is the host's.
  llvm::Error addBundleEntry(llvm::StringRef ID, llvm::StringRef Contents);

  std::vector<Image> Images;
  ImageVisitor Visit;
  std::string Member;
  bool InLinkInputs = false;

private:
  llvm::MemoryBuffer &File;
  bool WantsKernels, HasKernels = false;
  uint64_t Unreleased = 0;
  unsigned Container = 0;
};

inline constexpr llvm::StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

bool isPTX(llvm::StringRef Bytes);
bool startsWithContainer(llvm::StringRef Bytes);

/// Reads containers that follow each other, with zeros between them.
llvm::Error readContainers(llvm::StringRef Bytes, ImageList &List);

/// The kernels of PTX, a cubin or a code object; nothing for anything else.
std::optional<std::vector<std::string>> kernelsIn(llvm::StringRef Image);

/// Unpacks an image of a fat binary, by its flags. Returns "" if it cannot.
std::string unpackImage(llvm::StringRef Packed, uint64_t Flags, uint64_t Size);

/// Adds the images in the archives that ROCm's .rocm_kpack_ref section names.
llvm::Error readKPacks(llvm::StringRef Reference, ImageList &List);

} // namespace subarch

#endif // SUBARCH_LIB_BINARY_CONTAINERS_H
