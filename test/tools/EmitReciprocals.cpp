//===- EmitReciprocals.cpp - Prints both halves of a division -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For each width and form it prints a function of a dividend and a divisor, made
// of the very IR that the host and the device get.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Reciprocal.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

int main() {
  LLVMContext Context;
  Module M("reciprocals", Context);
  IRBuilder<> B(Context);
  for (unsigned Bits : {8, 16, 32, 64})
    for (auto [Form, Name] : {std::pair{Divisor::NonNegative, "NonNegative"},
                              {Divisor::Unsigned, "Unsigned"},
                              {Divisor::Signed, "Signed"}}) {
      Type *T = B.getIntNTy(Bits);
      Function *F = Function::Create(FunctionType::get(T, {T, T}, false),
                                     GlobalValue::ExternalLinkage,
                                     formatv("divide{0}{1}", Name, Bits), M);
      B.SetInsertPoint(BasicBlock::Create(Context, "", F));
      B.CreateRet(createQuotient(
          B, F->getArg(0), createReciprocal(B, F->getArg(1), Form), Form));
    }
  outs() << M;
}
