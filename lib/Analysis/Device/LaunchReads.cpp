//===- LaunchReads.cpp - Reads of the launch's geometry -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/LaunchReads.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace subarch;

using MaybeRead = std::optional<LaunchRead>;

static MaybeRead matchIntrinsic(Intrinsic::ID ID) {
#define AXES(Prefix, What)                                                     \
  case Intrinsic::Prefix##_x:                                                  \
    return LaunchRead{Quantity::What, 0};                                      \
  case Intrinsic::Prefix##_y:                                                  \
    return LaunchRead{Quantity::What, 1};                                      \
  case Intrinsic::Prefix##_z:                                                  \
    return LaunchRead{Quantity::What, 2};
  switch (ID) {
    AXES(nvvm_read_ptx_sreg_tid, ThreadID)
    AXES(nvvm_read_ptx_sreg_ctaid, BlockID)
    AXES(nvvm_read_ptx_sreg_ntid, BlockSize)
    AXES(nvvm_read_ptx_sreg_nctaid, GridSize)
    AXES(nvvm_read_ptx_sreg_cluster_ctaid, BlockIDInCluster)
    AXES(nvvm_read_ptx_sreg_cluster_nctaid, ClusterSize)
    AXES(amdgcn_workitem_id, ThreadID)
    AXES(amdgcn_workgroup_id, BlockID)
  case Intrinsic::nvvm_read_ptx_sreg_laneid:
    return LaunchRead{Quantity::LaneID};
  case Intrinsic::nvvm_read_ptx_sreg_warpsize:
  case Intrinsic::amdgcn_wavefrontsize:
    return LaunchRead{Quantity::WarpSize};
  default:
    return std::nullopt;
  }
#undef AXES
}

/// The functions behind threadIdx and its relatives in Clang's and HIP's
/// headers. Unoptimized kernels share them, so each call is a read of its own.
static const StringMap<LaunchRead> &accessors() {
  static const StringMap<LaunchRead> Accessors = [] {
    StringMap<LaunchRead> Map;
    auto Name = [](const Twine &Text) {
      return std::to_string(Text.str().size()) + Text.str();
    };
    const struct {
      StringRef Variable, Class;
      Quantity What;
    } Variables[] = {{"threadIdx", "ThreadIdx", Quantity::ThreadID},
                     {"blockIdx", "BlockIdx", Quantity::BlockID},
                     {"blockDim", "BlockDim", Quantity::LocalSize},
                     {"gridDim", "GridDim", Quantity::GridSize}};
    for (const auto &V : Variables)
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        for (const std::string &Symbol :
             {formatv("_ZN{0}17__fetch_builtin_{1}Ev",
                      Name("__cuda_builtin_" + V.Variable + "_t"), "xyz"[Axis])
                  .str(),
              formatv("_ZN{0}7__get_{1}Ev",
                      Name("__hip_builtin_" + V.Variable + "_t"), "xyz"[Axis])
                  .str(),
              formatv("_ZNK17__HIP_CoordinatesI{0}E3__{1}cvjEv",
                      Name("__HIP_" + V.Class), "XYZ"[Axis])
                  .str()})
          Map.try_emplace(Symbol, LaunchRead{V.What, Axis});
    return Map;
  }();
  return Accessors;
}

/// Functions that take the axis as their argument.
static std::optional<Quantity> matchLibraryFunction(const Function &F) {
  StringRef Name = F.getName();
  if (Name.consume_front("__ockl_get_"))
    return StringSwitch<std::optional<Quantity>>(Name)
        .Case("local_id", Quantity::ThreadID)
        .Case("group_id", Quantity::BlockID)
        .Case("local_size", Quantity::LocalSize)
        .Case("enqueued_local_size", Quantity::BlockSize)
        .Case("num_groups", Quantity::GridSize)
        .Default(std::nullopt);
  // Only OpenCL reserves these names. Other languages may define their own.
  if (!F.isDeclaration() || !F.doesNotAccessMemory() ||
      !F.getParent()->getNamedMetadata("opencl.ocl.version"))
    return std::nullopt;
  return StringSwitch<std::optional<Quantity>>(Name)
      .Case("_Z12get_local_idj", Quantity::ThreadID)
      .Case("_Z12get_group_idj", Quantity::BlockID)
      .Case("_Z14get_local_sizej", Quantity::LocalSize)
      .Case("_Z23get_enqueued_local_sizej", Quantity::BlockSize)
      .Case("_Z14get_num_groupsj", Quantity::GridSize)
      .Default(std::nullopt);
}

bool LaunchReadMatcher::isAccessor(const Function &F) {
  return accessors().contains(F.getName()) || matchLibraryFunction(F);
}

LaunchReadMatcher::LaunchReadMatcher(const Module &M, Vendor V) : M(M) {
  IsHSA =
      byVendor(V, false, Triple(M.getTargetTriple()).getOS() == Triple::AMDHSA);
  auto *Version = mdconst::extract_or_null<ConstantInt>(
      M.getModuleFlag("amdhsa_code_object_version"));
  // Every supported LLVM defaults to code object 5 or later.
  HasHiddenSizes = !Version || Version->getZExtValue() >= 500;
}

MaybeRead LaunchReadMatcher::matchCall(const CallInst &Call) const {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.isMustTailCall())
    return std::nullopt;
  if (Callee->isIntrinsic())
    return Callee->getIntrinsicID() == Intrinsic::umin
               ? matchClamp(Call)
               : matchIntrinsic(Callee->getIntrinsicID());
  if (Call.getType()->getIntegerBitWidth() < 32)
    return std::nullopt;
  if (auto Found = accessors().find(Callee->getName());
      Found != accessors().end())
    return Found->second;
  auto *Axis = Call.arg_size() == 1
                   ? dyn_cast<ConstantInt>(Call.getArgOperand(0))
                   : nullptr;
  if (Axis && Axis->getValue().ult(3))
    if (std::optional<Quantity> What = matchLibraryFunction(*Callee))
      return LaunchRead{*What, unsigned(Axis->getZExtValue())};
  return std::nullopt;
}

/// Offsets are from the HSA dispatch packet and AMDGPUUsage's table of
/// implicit arguments. Each field has three axes in a row.
static MaybeRead matchField(Intrinsic::ID Base, uint64_t Offset,
                            unsigned Bits) {
  static constexpr struct {
    Intrinsic::ID Base;
    unsigned Offset, Bytes;
    Quantity What;
  } Fields[] = {
      {Intrinsic::amdgcn_dispatch_ptr, 4, 2, Quantity::BlockSize},
      {Intrinsic::amdgcn_dispatch_ptr, 12, 4, Quantity::WorkItems},
      {Intrinsic::amdgcn_implicitarg_ptr, 0, 4, Quantity::WholeBlocks},
      {Intrinsic::amdgcn_implicitarg_ptr, 12, 2, Quantity::BlockSize},
      {Intrinsic::amdgcn_implicitarg_ptr, 18, 2, Quantity::Remainder}};
  for (const auto &Field : Fields)
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (Field.Base == Base && Field.Bytes * 8 == Bits &&
          Field.Offset + Axis * Field.Bytes == Offset)
        return LaunchRead{Field.What, Axis};
  return std::nullopt;
}

MaybeRead LaunchReadMatcher::matchAddress(const Value &Address,
                                          unsigned Bits) const {
  const DataLayout &Layout = M.getDataLayout();
  auto At = [&](const Value *Pointer, uint64_t Extra) -> MaybeRead {
    APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), Extra);
    auto *Base = dyn_cast<IntrinsicInst>(
        Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true));
    if (!Base || (!HasHiddenSizes &&
                  Base->getIntrinsicID() == Intrinsic::amdgcn_implicitarg_ptr))
      return std::nullopt;
    return matchField(Base->getIntrinsicID(), Offset.getZExtValue(), Bits);
  };

  // The device library picks the size of a whole block or the remainder.
  const Value *Base, *Condition;
  uint64_t IfTrue, IfFalse;
  if (PatternMatch::match(
          &Address, m_PtrAdd(m_Value(Base),
                             m_Select(m_Value(Condition), m_ConstantInt(IfTrue),
                                      m_ConstantInt(IfFalse))))) {
    // AMDGPU's own pass may have just decided the condition.
    if (auto *Decided = dyn_cast<ConstantInt>(Condition))
      return At(Base, Decided->isOne() ? IfTrue : IfFalse);
    MaybeRead Whole = matchWholeBlock(*Condition);
    if (Whole &&
        At(Base, IfTrue) == LaunchRead{Quantity::BlockSize, Whole->Axis} &&
        At(Base, IfFalse) == LaunchRead{Quantity::Remainder, Whole->Axis})
      return LaunchRead{Quantity::LocalSize, Whole->Axis};
    return std::nullopt;
  }
  // Clang picks the field by code object version.
  if (auto *Select = dyn_cast<SelectInst>(&Address)) {
    MaybeRead Read = At(Select->getTrueValue(), 0);
    return Read == At(Select->getFalseValue(), 0) ? Read : std::nullopt;
  }
  return At(&Address, 0);
}

bool LaunchReadMatcher::reads(const Value &V, LaunchRead Read) const {
  auto *Extension = dyn_cast<ZExtInst>(&V);
  auto *I = dyn_cast<Instruction>(Extension ? Extension->getOperand(0) : &V);
  return isa_and_nonnull<LoadInst>(I) && match(*I) == Read;
}

static MaybeRead matchBlockID(const Value &V) {
  auto *Call = dyn_cast<IntrinsicInst>(&V);
  MaybeRead Read = Call ? matchIntrinsic(Call->getIntrinsicID()) : std::nullopt;
  return Read && Read->What == Quantity::BlockID ? Read : std::nullopt;
}

/// block id < whole blocks
MaybeRead LaunchReadMatcher::matchWholeBlock(const Value &V) const {
  auto *Compare = dyn_cast<ICmpInst>(&V);
  if (!Compare || Compare->getPredicate() != ICmpInst::ICMP_ULT)
    return std::nullopt;
  MaybeRead ID = matchBlockID(*Compare->getOperand(0));
  if (!ID || !reads(*Compare->getOperand(1), {Quantity::WholeBlocks, ID->Axis}))
    return std::nullopt;
  return LaunchRead{Quantity::IsWholeBlock, ID->Axis};
}

/// min(work-items - block id * size, size), as before code object 5.
MaybeRead LaunchReadMatcher::matchClamp(const Instruction &I) const {
  const Value *Size, *Items, *BlockID;
  if (!IsHSA)
    return std::nullopt;
  for (unsigned Operand : {0, 1}) {
    Size = I.getOperand(Operand);
    if (!PatternMatch::match(
            I.getOperand(1 - Operand),
            m_Sub(m_Value(Items), m_c_Mul(m_Specific(Size), m_Value(BlockID)))))
      continue;
    MaybeRead ID = matchBlockID(*BlockID);
    if (ID && reads(*Size, {Quantity::BlockSize, ID->Axis}) &&
        reads(*Items, {Quantity::WorkItems, ID->Axis}))
      return LaunchRead{Quantity::LocalSize, ID->Axis};
  }
  return std::nullopt;
}

MaybeRead LaunchReadMatcher::match(const Instruction &I) const {
  if (!I.getType()->isIntegerTy())
    return std::nullopt;
  if (auto *Call = dyn_cast<CallInst>(&I))
    return matchCall(*Call);
  if (!IsHSA)
    return std::nullopt;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple() ? matchAddress(*Load->getPointerOperand(),
                                           I.getType()->getIntegerBitWidth())
                            : std::nullopt;
  return matchWholeBlock(I);
}

std::optional<Interval> subarch::valuesOf(LaunchRead Read,
                                          const LaunchFacts &Facts,
                                          const Arch &A, unsigned WarpSize) {
  return Facts.fold(WarpSize)[Read];
}

ConstantRange subarch::statedRange(const Value &V) {
  ConstantRange Range =
      ConstantRange::getFull(V.getType()->getIntegerBitWidth());
  if (auto *Parameter = dyn_cast<Argument>(&V))
    return Parameter->getRange().value_or(Range);
  if (const MDNode *Node =
          cast<Instruction>(V).getMetadata(LLVMContext::MD_range))
    Range = getConstantRangeFromMetadata(*Node);
  if (auto *Call = dyn_cast<CallInst>(&V))
    if (std::optional<ConstantRange> Attribute = Call->getRange())
      Range = Range.intersectWith(*Attribute);
  return Range;
}
