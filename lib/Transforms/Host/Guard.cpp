//===- Guard.cpp - Lets a launch choose a kernel's copy -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   opt -passes='subarch-guards<plan=plan.json>' host.bc
//
// Each copy is registered under a handle of its own. Before each call that
// launches, a hook compares the launch with each copy's facts. The runtime gets
// the first handle that fits, or else the original's.
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include "KernelHooks.h"
#include "LaunchTest.h"
#include "Preload.h"
#include "Registration.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Model/Exchange.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace subarch;

/// The last is the scratch memory for createCopyLaunch().
static SmallVector<Type *> chooserParameters(LLVMContext &Context) {
  SmallVector<Type *> Parameters = launchHookParameters(Context);
  Parameters.push_back(PointerType::get(Context, 0));
  return Parameters;
}

namespace {

class GuardWriter {
public:
  GuardWriter(Module &M, ArrayRef<HostKernel> Kernels)
      : M(M), Choosers(M, Kernels, "__subarch_choose_v2",
                       chooserParameters(M.getContext())),
        Limiters(M, Kernels, "__subarch_limit_v1",
                 Type::getInt64Ty(M.getContext())),
        Loads(M, Kernels) {}

  /// Registers the copies in \p P, and adds the hook that finds the first one
  /// that fits.
  void addCopies(const HostKernel &K, const StubBody &Stub,
                 const KernelPlan &P);
  /// Has each launch of \p K load the copies that it may wait for.
  void addWaiter(const HostKernel &K);
  void guardCalls();

private:
  void guardLaunch(CallBase &Call);
  void watchSetting(CallBase &Call);
  GlobalVariable *addLimit(const HostKernel &K, uint32_t Bytes);
  void yieldToLibraries(const HostKernel &K, Value *Limit);

  Module &M;
  KernelHooks Choosers, Limiters;
  Preloader Loads;
  DenseMap<Function *, Value *> Scratches;
};

} // namespace

/// A captured launch can be resized later, so it must name the original.
static Value *unlessCapturing(CallBase &Launch, Value *Stream, Value *Copy,
                              Value *Ask, Value *Original) {
  IRBuilder<> B(&Launch);
  StringRef Name = Launch.getCalledOperand()->getName();
  StringRef Runtime = Name.starts_with("hip") ? "hip" : "cuda",
            Suffix = Name.substr(Name.find('_'));
  Value *Choice = B.CreateSelect(Ask, Copy, Original);
  // The null stream cannot be captured, unless each thread has its own.
  if (Suffix.empty())
    Ask = B.CreateAnd(Ask, B.CreateIsNotNull(Stream));
  BasicBlock *Before = Launch.getParent(),
             &Entry = Before->getParent()->getEntryBlock();
  Value *Status =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(B.getInt32Ty());

  Instruction *Asking =
      SplitBlockAndInsertIfThen(Ask, Launch.getIterator(), false);
  B.SetInsertPoint(Asking);
  B.CreateStore(B.getInt32(0), Status);
  FunctionCallee IsCapturing = Launch.getModule()->getOrInsertFunction(
      (Runtime + "StreamIsCapturing" + Suffix).str(), B.getInt32Ty(),
      Stream->getType(), B.getPtrTy());
  Value *Failure = B.CreateCall(IsCapturing, {Stream, Status});
  Value *IsIdle =
      B.CreateIsNull(B.CreateOr(Failure, B.CreateLoad(B.getInt32Ty(), Status)));
  Value *Answer = B.CreateSelect(IsIdle, Choice, Original);

  B.SetInsertPoint(&Launch);
  PHINode *Handle = B.CreatePHI(B.getPtrTy(), 2);
  Handle->addIncoming(Choice, Before);
  Handle->addIncoming(Answer, Asking->getParent());
  return Handle;
}

/// Tests that the dynamic linker has left the kernel's handle to this file.
static Value *isOwnHandle(IRBuilder<> &B, const HostKernel &K) {
  return B.CreateICmpEQ(
      K.Handle, GlobalAlias::create(GlobalValue::PrivateLinkage,
                                    K.Handle->getName() + ".own", K.Handle));
}

/// The most dynamic shared memory with which a copy of \p K may run. It starts
/// at \p Bytes, and the program's settings lower it.
GlobalVariable *GuardWriter::addLimit(const HostKernel &K, uint32_t Bytes) {
  IRBuilder<> B(Limiters.add(K));
  auto *Limit =
      new GlobalVariable(M, B.getInt64Ty(), false, GlobalValue::InternalLinkage,
                         B.getInt64(Bytes), K.DeviceName + ".limit");
  B.CreateAtomicRMW(AtomicRMWInst::Min, Limit,
                    B.GetInsertBlock()->getParent()->getArg(0), Align(8),
                    AtomicOrdering::Monotonic);
  B.CreateRet(Constant::getNullValue(B.getPtrTy()));
  return Limit;
}

/// A shared library that defines the kernel too registers the executable's
/// handle first, and so the original runs in that library's image. A copy would
/// use other variables, so none runs then.
void GuardWriter::yieldToLibraries(const HostKernel &K, Value *Limit) {
  IRBuilder<> B(M.getContext());
  Function *Test = Function::createWithDefaultAttr(
      FunctionType::get(B.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
      K.DeviceName + ".yield", &M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Test));
  // This is RTLD_NEXT.
  Value *Next = B.CreateIntToPtr(B.getInt64(-1), B.getPtrTy());
  Value *Other = createCallIfLinked(
      B, "dlsym", {Next, B.CreateGlobalString(K.Handle->getName())}, Next);
  // The program must not find this search's message.
  createCallIfLinked(B, "dlerror", {}, Next);
  B.CreateAtomicRMW(AtomicRMWInst::Min, Limit,
                    B.CreateSelect(B.CreateIsNull(Other), B.getInt64(INT64_MAX),
                                   B.getInt64(-1)),
                    Align(8), AtomicOrdering::Monotonic);
  B.CreateRetVoid();
  IRBuilder<>(Choosers.placeToInsert(K)).CreateCall(Test);
}

void GuardWriter::addCopies(const HostKernel &K, const StubBody &Stub,
                            const KernelPlan &P) {
  GlobalVariable *Limit = addLimit(K, P.DefaultShared);
  if (P.UsesImage && !K.Handle->hasLocalLinkage() &&
      K.Handle->hasDefaultVisibility())
    yieldToLibraries(K, Limit);
  SmallVector<Constant *> Handles;
  for (const CopyPlan &Copy : P.Copies)
    Handles.push_back(registerCopy(K, Copy.Name));
  Function *Load = Loads.add(K, Handles, Limit);
  IRBuilder<> B(Choosers.add(K));
  B.CreateCall(Load);
  SmallVector<Value *> Sizes(
      make_pointer_range(B.GetInsertBlock()->getParent()->args()));
  Value *Scratch = Sizes.pop_back_val(), *Arguments = Sizes.pop_back_val();

  LoadInst *Bytes = B.CreateLoad(B.getInt64Ty(), Limit);
  Bytes->setAtomic(AtomicOrdering::Monotonic);
  Value *MayRun = B.CreateAnd(B.CreateIsNotNeg(Bytes),
                              B.CreateICmpULE(Sizes[SharedSize], Bytes));
  if (!Stub.Values.empty())
    MayRun = B.CreateAnd(MayRun, B.CreateIsNotNull(Arguments));
  // Every definition of a template means the same.
  if (K.Handle->hasExternalLinkage() && K.isShared())
    MayRun = B.CreateAnd(MayRun, isOwnHandle(B, K));
  createReturnUnless(B, MayRun);

  Function *Hook = B.GetInsertBlock()->getParent();
  for (auto [Copy, Handle] : zip(P.Copies, Handles)) {
    BasicBlock *Fits = BasicBlock::Create(M.getContext(), "", Hook),
               *Next = BasicBlock::Create(M.getContext(), "", Hook);
    B.CreateCondBr(createLaunchTest(B, Stub, Copy), Fits, Next);
    B.SetInsertPoint(Fits);
    if (Copy.Built)
      createCopyLaunch(B, Stub, *Copy.Built, Scratch);
    B.CreateRet(Handle);
    B.SetInsertPoint(Next);
  }
  B.CreateRet(Constant::getNullValue(B.getPtrTy()));
}

void GuardWriter::addWaiter(const HostKernel &K) {
  IRBuilder<> B(Choosers.add(K));
  B.CreateRet(B.CreateCall(Loads.addWaiter(K)));
}

void GuardWriter::guardLaunch(CallBase &Call) {
  Value *Original = *kernelOperandOf(Call);
  std::optional<LaunchCall> L = LaunchCall::unpack(Call);
  if (!L)
    return;
  IRBuilder<> B(&Call);
  Value *&Scratch = Scratches[Call.getFunction()];
  if (BasicBlock &Entry = Call.getFunction()->getEntryBlock(); !Scratch)
    Scratch =
        IRBuilder<>(&Entry, Entry.begin())
            .CreateAlloca(ArrayType::get(B.getInt64Ty(), LaunchScratchWords));
  B.CreateStore(L->Arguments, Scratch);
  Value *Blocks = L->Sizes[GridSizes],
        *Grid = B.CreateConstGEP1_64(B.getInt64Ty(), Scratch, ScratchGrid);
  B.CreateStore(Blocks, Grid);
  L->Sizes.append({L->Arguments, Scratch});
  Value *Copy = Choosers.run(B, Original, L->Sizes);
  Call.setArgOperand(L->ArgumentsOperand, B.CreateLoad(B.getPtrTy(), Scratch));
  // It now reads this frame.
  if (auto *Plain = dyn_cast<CallInst>(&Call))
    Plain->setTailCall(false);
  Value *Fits =
      B.CreateAnd(B.CreateIsNotNull(Copy), B.CreateNot(L->HasAttributes));
  Value *Handle = unlessCapturing(Call, L->Stream, Copy, Fits, Original);
  L->Kernel->set(Handle);
  B.SetInsertPoint(&Call);
  replaceGridWidth(Call, Blocks,
                   B.CreateSelect(B.CreateICmpEQ(Handle, Original), Blocks,
                                  B.CreateLoad(B.getInt32Ty(), Grid)));
}

/// A copy lacks what is set on its original, which must then run.
void GuardWriter::watchSetting(CallBase &Call) {
  Value *Original = *kernelOperandOf(Call);
  IRBuilder<> B(&Call);
  Value *Limit = B.getInt64(-1),
        *Last = Call.getArgOperand(Call.arg_size() - 1);
  if (Last->getType()->isIntegerTy())
    Limit = B.CreateSelect(createSetsSharedLimit(B, Call),
                           B.CreateSExt(Last, B.getInt64Ty()), Limit);
  Limiters.run(B, Original, Limit);
}

void GuardWriter::guardCalls() {
  Loads.hookCalls();
  for (CallBase *Call :
       Choosers.findCalls({RuntimeCall::Launch, RuntimeCall::LaunchEx}))
    guardLaunch(*Call);
  for (CallBase *Call : Limiters.findCalls(RuntimeCall::Setting))
    watchSetting(*Call);
}

bool subarch::addGuards(Module &M, ArrayRef<HostKernel> Kernels,
                        StubReader Read, const Plan &P, bool GuardsAll) {
  StringMap<const KernelPlan *> ByName;
  for (const KernelPlan &K : P.Kernels)
    if (!K.Copies.empty() || (K.MayWait && GuardsAll))
      ByName[withoutFileHash(K.Name)] = &K;
  if (ByName.empty() && !GuardsAll)
    return false;

  GuardWriter Writer(M, Kernels);
  for (const HostKernel &K : Kernels) {
    const KernelPlan *Planned = ByName.lookup(withoutFileHash(K.DeviceName));
    if (Planned && Planned->MayWait)
      Writer.addWaiter(K);
    else if (auto Stub = Planned && isRegistered(K) ? Read(K) : std::nullopt)
      Writer.addCopies(K, *Stub, *Planned);
  }
  Writer.guardCalls();
  return true;
}

PreservedAnalyses GuardsPass::run(Module &M, ModuleAnalysisManager &) {
  Plan P;
  if (Error E = readValue(PlanPath, P))
    diagnose(M.getContext(), std::move(E));
  return addGuards(M, findHostKernels(M), StubBody::read, P, GuardsAll)
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}
