//===- KernelHooks.cpp - Code that runs for a given kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelHooks.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace subarch;

static constexpr unsigned BucketBits = 10;
enum NodeField : unsigned { NextField, HandleField, HookField };

/// Whether a call of the runtime may get the handle of \p K other than by name.
static bool travels(const HostKernel &K) {
  return !K.Handle->hasLocalLinkage() || any_of(K.Handle->uses(), [](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    return !isRegistration(U) &&
           !(Call && (Call->isCallee(&U) || kernelOperandOf(*Call) == &U));
  });
}

KernelHooks::KernelHooks(Module &M, ArrayRef<HostKernel> Kernels,
                         StringRef Name, ArrayRef<Type *> Parameters)
    : M(M), Name(Name) {
  auto *Pointer = PointerType::get(M.getContext(), 0);
  HookType = FunctionType::get(Pointer, Parameters, false);
  NodeType = StructType::get(Pointer, Pointer, Pointer);
  for (const HostKernel &K : Kernels) {
    if (K.Handle->isStrongDefinitionForLinker())
      Own[K.Handle] = nullptr;
    if (travels(K))
      Travelling.insert(K.Handle);
  }
}

Function *KernelHooks::createFunction(FunctionType *Type, const Twine &Suffix) {
  Function *F = Function::createWithDefaultAttr(
      Type, GlobalValue::InternalLinkage, 0, Name + Suffix, &M);
  F->setDoesNotThrow();
  BasicBlock::Create(M.getContext(), "", F);
  return F;
}

Value *KernelHooks::createBucket(IRBuilder<> &B, Value *Handle) {
  GlobalVariable *Table = M.getNamedGlobal(Name);
  if (!Table) {
    Type *Buckets = ArrayType::get(B.getPtrTy(), 1U << BucketBits);
    Table = new GlobalVariable(M, Buckets, false, GlobalValue::WeakODRLinkage,
                               Constant::getNullValue(Buckets), Name);
    // A library that is unloaded takes its hooks with it.
    Table->setVisibility(GlobalValue::HiddenVisibility);
    Table->setComdat(M.getOrInsertComdat(Name));
  }
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  Value *Hash = B.CreateMul(B.CreatePtrToInt(Handle, B.getInt64Ty()),
                            B.getInt64(GoldenRatio));
  return B.CreateGEP(B.getPtrTy(), Table, B.CreateLShr(Hash, 64 - BucketBits));
}

/// Takes a node. Only constructors call it, so it needs no lock.
Function *KernelHooks::inserter() {
  if (Inserter)
    return Inserter;
  IRBuilder<> B(M.getContext());
  Inserter = createFunction(
      FunctionType::get(B.getVoidTy(), B.getPtrTy(), false), ".insert");
  Inserter->addFnAttr(Attribute::NoInline);
  B.SetInsertPoint(&Inserter->front());
  Value *Node = Inserter->getArg(0);
  Value *Bucket = createBucket(
      B, B.CreateLoad(B.getPtrTy(),
                      B.CreateStructGEP(NodeType, Node, HandleField)));
  B.CreateStore(B.CreateLoad(B.getPtrTy(), Bucket),
                B.CreateStructGEP(NodeType, Node, NextField));
  // An earlier constructor may have started a thread that launches.
  B.CreateStore(Node, Bucket)->setAtomic(AtomicOrdering::Release);
  B.CreateRetVoid();
  return Inserter;
}

/// Takes the operands of a hook, and then a handle.
Function *KernelHooks::finder() {
  if (Finder)
    return Finder;
  IRBuilder<> B(M.getContext());
  SmallVector<Type *> Parameters(HookType->params());
  Parameters.push_back(B.getPtrTy());
  Finder = createFunction(FunctionType::get(B.getPtrTy(), Parameters, false),
                          ".find");
  Finder->addFnAttr(Attribute::NoInline);
  SmallVector<Value *> Operands(make_pointer_range(Finder->args()));
  Value *Handle = Operands.pop_back_val();
  auto NewBlock = [&] {
    return BasicBlock::Create(M.getContext(), "", Finder);
  };
  BasicBlock *Loop = NewBlock(), *Match = NewBlock(), *Next = NewBlock(),
             *Found = NewBlock();

  B.SetInsertPoint(&Finder->front());
  LoadInst *First = B.CreateLoad(B.getPtrTy(), createBucket(B, Handle));
  First->setAtomic(AtomicOrdering::Acquire);
  B.CreateBr(Loop);

  B.SetInsertPoint(Loop);
  PHINode *Node = B.CreatePHI(B.getPtrTy(), 2);
  auto Field = [&](NodeField Which) {
    return B.CreateLoad(B.getPtrTy(), B.CreateStructGEP(NodeType, Node, Which));
  };
  createReturnUnless(B, B.CreateIsNotNull(Node));
  B.CreateCondBr(B.CreateICmpEQ(Field(HandleField), Handle), Match, Next);

  B.SetInsertPoint(Match);
  Value *Result = B.CreateCall(HookType, Field(HookField), Operands);
  B.CreateCondBr(B.CreateIsNull(Result), Next, Found);

  B.SetInsertPoint(Next);
  Node->addIncoming(First, &Finder->front());
  Node->addIncoming(Field(NextField), Next);
  B.CreateBr(Loop);

  B.SetInsertPoint(Found);
  B.CreateRet(Result);
  return Finder;
}

/// A hook must not be found before its file's kernels are registered.
Instruction *KernelHooks::placeToInsert(const HostKernel &K) {
  if (K.Registration)
    return K.Registration->getParent()->getTerminator();
  if (!Start) {
    IRBuilder<> B(M.getContext());
    Start = createFunction(FunctionType::get(B.getVoidTy(), false), ".start");
    B.SetInsertPoint(&Start->front());
    B.CreateRetVoid();
    // The new offload driver registers at 101 or before.
    constexpr int AfterRegistration = 102;
    appendToGlobalCtors(M, Start, AfterRegistration);
  }
  return Start->front().getTerminator();
}

BasicBlock *KernelHooks::add(const HostKernel &K) {
  Function *Hook = createFunction(HookType, "." + K.DeviceName);
  if (auto Found = Own.find(K.Handle); Found != Own.end())
    Found->second = Hook;
  list(K, K.Handle, Hook);
  return &Hook->front();
}

void KernelHooks::list(const HostKernel &K, Constant *Key, Function *Hook) {
  if (!Travelling.contains(K.Handle))
    return;
  IRBuilder<> B(placeToInsert(K));
  Constant *Fields = ConstantStruct::get(
      NodeType, Constant::getNullValue(B.getPtrTy()), Key, Hook);
  B.CreateCall(inserter(), new GlobalVariable(M, NodeType, false,
                                              GlobalValue::PrivateLinkage,
                                              Fields, Name + ".node"));
}

bool KernelHooks::mayHaveHook(Value *Handle) const {
  auto Found = Own.find(Handle);
  return Found == Own.end() || Found->second;
}

SmallVector<CallBase *>
KernelHooks::findCalls(ArrayRef<RuntimeCall> Kinds) const {
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    if (is_contained(Kinds, classifyRuntimeCall(F.getName())))
      for (Use &U : F.uses()) {
        auto *Call = dyn_cast<CallBase>(U.getUser());
        Use *Kernel =
            Call && Call->isCallee(&U) ? kernelOperandOf(*Call) : nullptr;
        if (Kernel && mayHaveHook(*Kernel) && !isCooperativeLaunch(*Call))
          Calls.push_back(Call);
      }
  return Calls;
}

Value *KernelHooks::run(IRBuilder<> &B, Value *Handle,
                        ArrayRef<Value *> Operands) {
  if (Function *Hook = Own.lookup(Handle))
    return B.CreateCall(Hook, Operands);
  SmallVector<Value *> All(Operands);
  All.push_back(Handle);
  return B.CreateCall(finder(), All);
}

SmallVector<Type *> subarch::launchHookParameters(LLVMContext &Context) {
  SmallVector<Type *> Parameters(SharedSize, Type::getInt32Ty(Context));
  Parameters.append({Type::getInt64Ty(Context), PointerType::get(Context, 0)});
  return Parameters;
}

Value *subarch::createLaunchValue(IRBuilder<> &B, const LaunchValue &V) {
  Function &Hook = *B.GetInsertBlock()->getParent();
  if (!V.isArgument())
    return B.CreateZExt(
        Hook.getArg((V.What == LaunchValue::Block ? BlockSizes : GridSizes) +
                    V.Index),
        B.getInt64Ty());
  Value *Array = Hook.getArg(SharedSize + 1);
  Value *Address = B.CreateLoad(
      B.getPtrTy(), B.CreateConstGEP1_32(B.getPtrTy(), Array, V.Index));
  // The runtime may refuse a launch before it reads the arguments.
  Address =
      B.CreateSelect(B.CreateIsNull(Address), Array,
                     B.CreateConstGEP1_32(B.getInt8Ty(), Address, V.Offset));
  // The program may have packed its arguments.
  Value *Read =
      B.CreateAlignedLoad(B.getIntNTy(V.Bits ? V.Bits : 8), Address, Align(1));
  if (V.What == LaunchValue::Misalignment)
    Read = B.CreateAnd(Read, PointerAlignment - 1);
  return B.CreateSExt(Read, B.getInt64Ty());
}

void subarch::createReturnUnless(IRBuilder<> &B, Value *Condition) {
  Function *F = B.GetInsertBlock()->getParent();
  BasicBlock *Holds = BasicBlock::Create(B.getContext(), "", F),
             *Fails = BasicBlock::Create(B.getContext(), "", F);
  B.CreateCondBr(Condition, Holds, Fails);
  IRBuilder<>(Fails).CreateRet(Constant::getNullValue(B.getPtrTy()));
  B.SetInsertPoint(Holds);
}
