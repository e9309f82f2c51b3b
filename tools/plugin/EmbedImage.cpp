//===- EmbedImage.cpp - Puts the GPU image into host IR -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "EmbedImage.h"
#include "subarch/Analysis/Diagnostics.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

/// What the new offload driver has embedded for the link, or null.
static GlobalVariable *findEmptyPackage(Module &M) {
  for (GlobalVariable &Variable : M.globals())
    if (Variable.getSection() == ".llvm.offloading" &&
        Variable.getValueType()->isEmptyTy())
      return &Variable;
  return nullptr;
}

static Error embedImage(Module &M, StringRef Image) {
  GlobalVariable *Empty = findEmptyPackage(M);
  GlobalVariable *Wrapper = M.getNamedGlobal("__cuda_fatbin_wrapper");
  if (!Wrapper)
    Wrapper = M.getNamedGlobal("__hip_fatbin_wrapper");
  if (!Wrapper && !Empty)
    return Error::success();
  constexpr unsigned ImageField = 2;
  if (!Empty)
    Empty = dyn_cast_or_null<GlobalVariable>(
        Wrapper->getInitializer()->getAggregateElement(ImageField));
  if (!Empty || !Empty->getValueType()->isArrayTy())
    return createStringError("cannot find the GPU image in the host module; "
                             "use --subarch-bounds=declared");
  auto File = MemoryBuffer::getFile(Image, false, false);
  if (!File)
    return createFileError(Image, File.getError());

  // Some releases end the image with a null byte.
  Constant *Bytes = ConstantDataArray::getString(
      M.getContext(), (*File)->getBuffer(),
      Empty->getValueType()->getArrayNumElements());
  auto *Full = new GlobalVariable(M, Bytes->getType(), true,
                                  Empty->getLinkage(), Bytes, "", Empty);
  Full->copyAttributesFrom(Empty);
  Full->copyMetadata(Empty, 0);
  Full->takeName(Empty);
  Empty->replaceAllUsesWith(Full);
  Empty->eraseFromParent();
  return Error::success();
}

PreservedAnalyses EmbedImagePass::run(Module &M, ModuleAnalysisManager &) {
  if (Error E = embedImage(M, Path))
    diagnose(M.getContext(), std::move(E));
  return PreservedAnalyses::none();
}
