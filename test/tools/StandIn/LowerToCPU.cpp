//===- LowerToCPU.cpp - Makes device IR run on the host -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// It knows the reads by name, and shares no code with the passes that it checks.
//
//===----------------------------------------------------------------------===//

#include "LowerToCPU.h"
#include "Arithmetic.h"
#include "Builtins.h"
#include "Machine.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace standin;

static Constant *hostAddress(const void *Address, Type *PointerType) {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(PointerType->getContext()),
                       reinterpret_cast<uintptr_t>(Address)),
      PointerType);
}

static CallInst *callHost(IRBuilder<> &B, void *Function, Type *Result,
                          ArrayRef<Value *> Arguments) {
  auto Types = map_to_vector(Arguments, [](Value *V) { return V->getType(); });
  CallInst *Call = B.CreateCall(FunctionType::get(Result, Types, false),
                                hostAddress(Function, B.getPtrTy()), Arguments);
  for (auto [Index, T] : enumerate(Types))
    if (T->isIntegerTy(1))
      Call->addParamAttr(Index, Attribute::ZExt);
  return Call;
}

template <typename... A>
static void callHost(IRBuilder<> &B, void (*Function)(A...),
                     ArrayRef<Value *> Arguments = {}) {
  callHost(B, reinterpret_cast<void *>(Function), B.getVoidTy(), Arguments);
}

static void refuse(Instruction &I, const Twine &What) {
  IRBuilder<> B(&I);
  callHost(B, +[](const char *Text) { unsupported(Text); },
           {B.CreateGlobalString(What.str())});
  if (!I.use_empty())
    I.replaceAllUsesWith(PoisonValue::get(I.getType()));
  I.eraseFromParent();
}

/// A GPU stops at a wide access that is not aligned, and a CPU need not.
static void checkAlignment(Instruction &I) {
  constexpr unsigned GlobalMemory = 1;
  Value *Address = getLoadStorePointerOperand(&I);
  if (!Address || !getLoadStoreType(&I)->isVectorTy() ||
      Address->getType()->getPointerAddressSpace() > GlobalMemory)
    return;
  IRBuilder<> B(&I);
  auto Check = [](uint64_t Rest) {
    if (Rest)
      stop(Outcome::Trap);
  };
  callHost(B, +Check,
           B.CreateAnd(B.CreatePtrToInt(Address, B.getInt64Ty()),
                       getLoadStoreAlignment(&I).value() - 1));
}

static void checkRange(Instruction &I) {
  std::optional<ConstantRange> Range;
  if (MDNode *Node = I.getMetadata(LLVMContext::MD_range))
    Range = getConstantRangeFromMetadata(*Node);
  I.setMetadata(LLVMContext::MD_range, nullptr);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (Attribute A = Call->getAttributes().getRetAttr(Attribute::Range);
        A.isValid())
      Range = A.getRange();
    Call->removeRetAttr(Attribute::Range);
  }
  if (!Range || Range->isFullSet() || !I.getType()->isIntegerTy())
    return;
  IRBuilder<> B(I.getNextNode());
  auto Check = [](bool IsBroken) {
    if (IsBroken)
      stop(Outcome::OutOfRange);
  };
  callHost(B, +Check,
           B.CreateICmpUGE(B.CreateSub(&I, B.getInt(Range->getLower())),
                           B.getInt(Range->getUpper() - Range->getLower())));
}

/// The special register that an intrinsic or a mov in assembly reads, or null.
static const uint32_t *registerOf(StringRef Text) {
  static const Regex Read(
      R"(^(llvm\.nvvm\.read\.ptx\.sreg\.|llvm\.amdgcn\.|mov\.u32 +\$0, *%))"
      R"(([a-z.]+);?$)");
  SmallVector<StringRef, 3> Parts;
  if (!Read.match(Text.trim(), &Parts))
    return nullptr;
  auto [Name, Axis] = Parts[2].rsplit('.');
  if (Name == "warpsize" || Name == "wavefrontsize")
    return &State.WarpSize;
  if (Name == "laneid")
    return &State.LaneID;
  static const std::pair<StringRef, const Dim3 *> Vectors[] = {
      {"tid", &State.ThreadID},
      {"workitem.id", &State.ThreadID},
      {"ctaid", &State.BlockID},
      {"workgroup.id", &State.BlockID},
      {"ntid", &State.Block},
      {"nctaid", &State.Grid},
      {"cluster.nctaid", &State.Cluster}};
  for (auto [Known, Vector] : Vectors)
    if (Name == Known && is_contained({"x", "y", "z"}, Axis))
      return &(*Vector)[Axis[0] - 'x'];
  return nullptr;
}

static std::string signatureOf(const FunctionType &Function) {
  std::string Letters;
  for (const Type *T : Function.subtypes())
    Letters += T->isVoidTy()        ? 'v'
               : T->isIntegerTy(1)  ? 'b'
               : T->isIntegerTy(32) ? 'i'
               : T->isIntegerTy(64) ? 'l'
               : T->isFloatTy()     ? 'f'
               : T->isDoubleTy()    ? 'd'
               : T->isPointerTy()   ? 'p'
                                    : '?';
  return Letters;
}

static void lowerCall(CallInst &Call, uint32_t Site) {
  Call.setCallingConv(CallingConv::C);
  Function *Callee = Call.getCalledFunction();
  auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  std::string Text(Assembly ? StringRef(Assembly->getAsmString())
                            : Call.getCalledOperand()->getName());
  StringRef Name = Text;
  bool IsPortable = Callee && Callee->isIntrinsic() &&
                    !Callee->isTargetIntrinsic() && Name != "llvm.trap";
  // record() is the one host function that a test's kernel can call.
  if (!Assembly &&
      (!Callee || !Callee->isDeclaration() || IsPortable || Name == "record"))
    return;

  IRBuilder<> B(&Call);
  Value *Result = nullptr;
  static const uint32_t Zero = 0;
  // One instruction, with its operands in order, is like its intrinsic.
  static const Regex Single(R"(^([a-z0-9.]+) +\$0(, *\$1(, *\$2)?)?;$)");
  if (SmallVector<StringRef, 4> Parts; Single.match(Name, &Parts))
    Name = Parts[1];
  if (const uint32_t *Register = registerOf(Name)) {
    Result = B.CreateLoad(B.getInt32Ty(), hostAddress(Register, B.getPtrTy()));
  } else if (Name == "s_mov_b32 $0, 0") {
    Result = B.CreateLoad(B.getInt32Ty(), hostAddress(&Zero, B.getPtrTy()));
  } else if (Name == "llvm.amdgcn.dispatch.ptr") {
    Result = hostAddress(State.Header, Call.getType());
  } else if (Name == "llvm.amdgcn.implicitarg.ptr") {
    Result = hostAddress(&State.WholeBlocks, Call.getType());
  } else if (Name.starts_with("llvm.nvvm.ldg.global.")) {
    Result = B.CreateAlignedLoad(Call.getType(), Call.getOperand(0), Align(1));
  } else if (void *Builtin =
                 findBuiltin(Name, signatureOf(*Call.getFunctionType()))) {
    B.CreateStore(B.getInt32(Site), hostAddress(&CallSite, B.getPtrTy()));
    Result =
        callHost(B, Builtin, Call.getType(), SmallVector<Value *>(Call.args()));
  } else if (!Name.trim().empty() || !Call.use_empty()) {
    return refuse(Call, Assembly ? "the assembly '" + Name + "'" : Name.str());
  }
  if (!Call.use_empty())
    Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

/// Whether \p I reads one of the buffers that AMD's runtime hands a kernel.
static bool readsHiddenBuffer(const Instruction &I) {
  if (!isa<LoadInst>(I))
    return false;
  constexpr int64_t FirstBuffer = 72;
  APInt Offset(
      I.getDataLayout().getIndexTypeSizeInBits(I.getOperand(0)->getType()), 0);
  auto *Base =
      dyn_cast<CallInst>(I.getOperand(0)->stripAndAccumulateConstantOffsets(
          I.getDataLayout(), Offset, true));
  return Base && Offset.sge(FirstBuffer) &&
         Base->getCalledOperand()->getName() == "llvm.amdgcn.implicitarg.ptr";
}

static void countInstructions(BasicBlock &Block) {
  auto Count = count_if(Block, [](Instruction &I) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    return !isa<PHINode>(I) && !(Call && Call->isAssumeLikeIntrinsic());
  });
  IRBuilder<> B(Block.getTerminator());
  Value *Counter = hostAddress(&State.Executed, B.getPtrTy());
  B.CreateStore(
      B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter), B.getInt64(Count)),
      Counter);
}

static void lowerFunction(Function &F, bool IsAMD) {
  // Its name asks for the lanes to take turns at every access.
  bool IsInStep = F.getName().contains("instep");
  F.setCallingConv(CallingConv::C);
  F.setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  F.setComdat(nullptr);
  for (Argument &Parameter : F.args())
    Parameter.removeAttr(Attribute::NoAlias);
  SmallVector<Instruction *> Original(make_pointer_range(instructions(F)));
  for (BasicBlock &Block : F)
    countInstructions(Block);
  for (Instruction *&I : Original)
    if (readsHiddenBuffer(*I))
      refuse(*std::exchange(I, nullptr), "printf, assert or malloc in HIP");
  for (auto [Site, I] : enumerate(Original)) {
    if (!I)
      continue;
    checkAlignment(*I);
    checkRange(*I);
    // The CPU's back end must not round in one way here and in another there.
    if (isa<FPMathOperator>(I))
      I->copyFastMathFlags(FastMathFlags());
    if (auto *Call = dyn_cast<CallInst>(I)) {
      lowerCall(*Call, Site);
    } else if (isa<FenceInst>(I)) {
      I->eraseFromParent();
    } else if (I->isVolatile() || (I->isAtomic() && !I->use_empty()) ||
               (IsInStep && isa<LoadInst, StoreInst>(I))) {
      // This also keeps a warp in step where old code relies on that.
      IRBuilder<> B(I);
      callHost(B, yield);
    }
  }
  defineArithmetic(F, IsAMD);
}

static size_t placeSharedVariables(Module &M) {
  constexpr unsigned SharedAddressSpace = 3, Widest = 1024;
  size_t Size = 0;
  for (bool IsDynamic : {false, true}) {
    Size = alignTo(Size, Widest);
    for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
      if (Variable.getAddressSpace() != SharedAddressSpace ||
          Variable.isDeclaration() != IsDynamic)
        continue;
      Size = alignTo(Size, M.getDataLayout().getPreferredAlign(&Variable));
      Variable.replaceAllUsesWith(
          hostAddress(sharedMemory() + Size, Variable.getType()));
      if (!IsDynamic)
        Size += M.getDataLayout().getTypeAllocSize(Variable.getValueType());
      Variable.eraseFromParent();
    }
  }
  return Size;
}

size_t standin::lowerToCPU(Module &M) {
  bool IsAMD = Triple(M.getTargetTriple()).isAMDGCN();
  StripDebugInfo(M);
  if (!M.getModuleInlineAsm().empty())
    unsupported("assembly outside functions");
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    StringRef Name = Variable.getName();
    if (Name == "llvm.global_ctors")
      unsupported("constructors of device variables");
    if (Name.starts_with("llvm.")) {
      Variable.eraseFromParent();
      continue;
    }
    // threadIdx and its relatives, whose address unoptimized code passes.
    if (Variable.hasExternalWeakLinkage())
      Variable.setInitializer(Constant::getNullValue(Variable.getValueType()));
    // The host may write to __constant__ variables.
    if (!Variable.isDeclaration() && !Variable.hasLocalLinkage()) {
      Variable.setLinkage(GlobalValue::ExternalLinkage);
      Variable.setVisibility(GlobalValue::DefaultVisibility);
      Variable.setConstant(false);
    }
    Variable.setComdat(nullptr);
  }
  size_t SharedBytes = placeSharedVariables(M);
  for (Function &F : M)
    if (!F.isDeclaration())
      lowerFunction(F, IsAMD);
  return SharedBytes;
}

void standin::addEntry(Function &Kernel, const Twine &Name) {
  IRBuilder<> B(Kernel.getContext());
  Function *Entry =
      Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                       GlobalValue::ExternalLinkage, Name, Kernel.getParent());
  B.SetInsertPoint(BasicBlock::Create(Kernel.getContext(), "", Entry));
  SmallVector<Value *> Arguments;
  for (Argument &Parameter : Kernel.args()) {
    Value *Address = B.CreateLoad(
        B.getPtrTy(), B.CreateConstGEP1_32(B.getPtrTy(), Entry->getArg(0),
                                           Parameter.getArgNo()));
    Arguments.push_back(
        Parameter.hasByValAttr() || Parameter.hasByRefAttr()
            ? B.CreateAddrSpaceCast(Address, Parameter.getType())
            : B.CreateAlignedLoad(Parameter.getType(), Address, Align(1)));
  }
  B.CreateCall(&Kernel, Arguments)->setAttributes(Kernel.getAttributes());
  B.CreateRetVoid();
}
