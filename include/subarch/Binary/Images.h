//===- Images.h - The GPU images that a file holds --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_BINARY_IMAGES_H
#define SUBARCH_BINARY_IMAGES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <string>
#include <vector>

namespace subarch {

struct Image {
  enum Form { Code, PTX, IR };

  /// A target's name, which the table may lack.
  std::string Name;
  Form Kind = Code;
  /// Images with one number are alternatives for the same source file.
  unsigned Container = 0;
  /// The archive member, or "".
  std::string Member;
  /// Whether it is among the inputs that a finished device link has kept.
  bool IsLinkInput = false;
  /// The symbols of its kernels. They are read on request, and for one image of
  /// each container.
  std::optional<std::vector<std::string>> Kernels;

  /// Whether HIP's runtime compiles it for whichever GPU it finds.
  bool isSPIRV() const { return Name == "amdgcnspirv"; }
};

/// Gets an image's bytes, which last only as long as the call.
using ImageVisitor = llvm::function_ref<void(const Image &, llvm::StringRef)>;

/// Reads an object, archive, shared library, executable, fat binary, bundle,
/// offload package, cubin, code object or PTX file. Only headers are touched,
/// unless a bundle is compressed as a whole, and a mapped file's pages are let
/// go. A library that is split into .kpack files has the images in those.
llvm::Expected<std::vector<Image>> findImages(llvm::MemoryBuffer &File,
                                              bool WithKernels = false,
                                              ImageVisitor Visit = nullptr);

} // namespace subarch

#endif // SUBARCH_BINARY_IMAGES_H
