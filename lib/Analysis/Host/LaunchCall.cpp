//===- LaunchCall.cpp - The operands of a launch call ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/LaunchCall.h"

using namespace llvm;
using namespace subarch;

namespace {

/// Offsets in cudaLaunchConfig_t and hipLaunchConfig_t.
enum ConfigField : unsigned {
  SharedField = 24,
  StreamField = 32,
  AttributesField = 40,
  CountField = 48,
  ConfigBytes = 56,
};

/// The values of cudaLaunchAttributeID and hipLaunchAttributeID that concern
/// only the launch's place in its stream, and its use of the caches.
enum StreamAttribute : unsigned {
  Ignore = 0,
  AccessPolicyWindow = 1,
  SynchronizationPolicy = 3,
  ProgrammaticStreamSerialization = 6,
  ProgrammaticEvent = 7,
  Priority = 8,
  MemSyncDomainMap = 9,
  MemSyncDomain = 10,
  LaunchCompletionEvent = 12,
  PreferredSharedMemoryCarveout = 14,
};

} // namespace

/// \p Address, or one at which zeros can be read.
static Value *orZeros(IRBuilder<> &B, Value *IsValid, Value *Address) {
  Module &M = *B.GetInsertBlock()->getModule();
  Type *Bytes = ArrayType::get(B.getInt64Ty(), ConfigBytes / 8);
  constexpr StringLiteral Name = "subarch.zeros";
  GlobalVariable *Zeros = M.getNamedGlobal(Name);
  if (!Zeros)
    Zeros = new GlobalVariable(M, Bytes, true, GlobalValue::PrivateLinkage,
                               Constant::getNullValue(Bytes), Name);
  return B.CreateSelect(IsValid, Address, Zeros);
}

static Value *createHasAttributes(IRBuilder<> &B, Value *List, Value *Count) {
  constexpr unsigned MaxRead = 4, AttributeBytes = 72;
  uint32_t Harmless = 0;
  for (unsigned ID : {Ignore, AccessPolicyWindow, SynchronizationPolicy,
                      ProgrammaticStreamSerialization, ProgrammaticEvent,
                      Priority, MemSyncDomainMap, MemSyncDomain,
                      LaunchCompletionEvent, PreferredSharedMemoryCarveout})
    Harmless |= 1U << ID;

  Value *HasList = B.CreateIsNotNull(List);
  Value *Any = B.CreateICmpUGT(
      Count, B.CreateSelect(HasList, B.getInt32(MaxRead), B.getInt32(0)));
  for (unsigned I = 0; I < MaxRead; ++I) {
    Value *ID = B.CreateLoad(
        B.getInt32Ty(),
        orZeros(B, B.CreateAnd(HasList, B.CreateICmpUGT(Count, B.getInt32(I))),
                B.CreateConstGEP1_32(B.getInt8Ty(), List, I * AttributeBytes)));
    ID = B.CreateBinaryIntrinsic(Intrinsic::umin, ID, B.getInt32(31));
    Any = B.CreateOr(Any, B.CreateTrunc(B.CreateLShr(B.getInt32(~Harmless), ID),
                                        B.getInt1Ty()));
  }
  return Any;
}

Use *subarch::kernelOperandOf(CallBase &Call) {
  RuntimeCall Kind = classifyRuntimeCall(Call);
  if (!is_contained({RuntimeCall::Launch, RuntimeCall::LaunchEx,
                     RuntimeCall::Query, RuntimeCall::Occupancy,
                     RuntimeCall::Setting},
                    Kind))
    return nullptr;
  // It follows what the call writes its results to, or reads its sizes from.
  StringRef Name = Call.getCalledOperand()->getName();
  unsigned Index = Name.ends_with("MaxPotentialBlockSize") ? 2 : 1;
  if (Kind == RuntimeCall::Launch || Kind == RuntimeCall::Setting ||
      Name.ends_with("GetParamInfo"))
    Index = 0;
  return Index < Call.arg_size() ? &Call.getArgOperandUse(Index) : nullptr;
}

bool subarch::isCooperativeLaunch(const CallBase &Call) {
  return Call.getCalledOperand()->getName().contains("Cooperative");
}

std::optional<LaunchCall> LaunchCall::unpack(CallBase &Call) {
  RuntimeCall Kind = classifyRuntimeCall(Call);
  if ((Kind != RuntimeCall::Launch && Kind != RuntimeCall::LaunchEx) ||
      Call.arg_size() < 3)
    return std::nullopt;
  IRBuilder<> B(&Call);
  LaunchCall L;
  L.Kernel = kernelOperandOf(Call);
  if (Kind == RuntimeCall::Launch) {
    // A dim3 takes one operand or two, and the arguments follow both shapes.
    unsigned Next = Call.getArgOperand(1)->getType()->isArrayTy() ? 3 : 5;
    if (Next + 2 >= Call.arg_size() || !unpackSizes(B, Call, 1, 1, L.Sizes))
      return std::nullopt;
    L.Arguments = Call.getArgOperand(L.ArgumentsOperand = Next);
    L.Stream = Call.getArgOperand(Next + 2);
    L.HasAttributes = B.getInt1(isCooperativeLaunch(Call));
    return L;
  }

  // The runtime answers a null configuration with an error.
  Value *Config = Call.getArgOperand(0);
  Config = orZeros(B, B.CreateIsNotNull(Config), Config);
  auto Field = [&](Type *T, unsigned Offset) {
    return B.CreateLoad(T, B.CreateConstGEP1_32(B.getInt8Ty(), Config, Offset));
  };
  for (unsigned I = 0; I < SharedSize; ++I)
    L.Sizes.push_back(Field(B.getInt32Ty(), 4 * I));
  L.Sizes.push_back(Field(B.getInt64Ty(), SharedField));
  L.Arguments = Call.getArgOperand(L.ArgumentsOperand = 2);
  L.Stream = Field(B.getPtrTy(), StreamField);
  Value *List = Field(B.getPtrTy(), AttributesField);
  L.HasAttributes =
      createHasAttributes(B, List, Field(B.getInt32Ty(), CountField));
  return L;
}

void subarch::replaceGridWidth(CallBase &Call, Value *Old, Value *New) {
  IRBuilder<> B(&Call);
  if (classifyRuntimeCall(Call) == RuntimeCall::Launch) {
    // The width is the low half of the first word.
    Use &Grid = Call.getArgOperandUse(1);
    Value *Change = B.CreateZExt(B.CreateXor(Old, New), B.getInt64Ty());
    Grid =
        Grid->getType()->isArrayTy()
            ? B.CreateInsertValue(
                  Grid, B.CreateXor(B.CreateExtractValue(Grid, 0), Change), 0)
            : B.CreateXor(Grid, Change);
    return;
  }
  // The configuration is the program's, and may be constant.
  Use &Config = Call.getArgOperandUse(0);
  BasicBlock &Entry = Call.getFunction()->getEntryBlock();
  Value *Own =
      IRBuilder<>(&Entry, Entry.begin())
          .CreateAlloca(ArrayType::get(B.getInt64Ty(), ConfigBytes / 8));
  Value *Differs = B.CreateICmpNE(Old, New);
  B.CreateMemCpy(Own, Align(8), orZeros(B, Differs, Config), Align(8),
                 ConfigBytes);
  B.CreateStore(New, Own);
  Config = B.CreateSelect(Differs, Own, Config);
}

Value *subarch::createSetsSharedLimit(IRBuilder<> &B, CallBase &Call) {
  constexpr unsigned MaxDynamicSharedMemorySize = 8;
  if (!Call.getCalledOperand()->getName().ends_with("SetAttribute") ||
      Call.arg_size() != 3 ||
      !Call.getArgOperand(1)->getType()->isIntegerTy(32))
    return B.getFalse();
  return B.CreateICmpEQ(Call.getArgOperand(1),
                        B.getInt32(MaxDynamicSharedMemorySize));
}
