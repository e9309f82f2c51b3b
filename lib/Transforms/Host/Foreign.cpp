//===- Foreign.cpp - Hooks for another compiler's code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Transforms/Host/Foreign.h"
#include "Hooks.h"
#include "subarch/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace subarch;

/// The parameters are pointers, ints, longs and dim3s.
static constexpr std::pair<StringLiteral, StringLiteral> HookedCalls[] = {
    {"cudaDeviceReset", ""},
    {"cudaFuncGetAttributes", "pp"},
    {"cudaFuncGetParamInfo", "plpp"},
    {"cudaFuncSetAttribute", "pii"},
    {"cudaFuncSetCacheConfig", "pi"},
    {"cudaFuncSetSharedMemConfig", "pi"},
    {"cudaLaunchCooperativeKernel", "pddplp"},
    {"cudaLaunchCooperativeKernel_ptsz", "pddplp"},
    {"cudaLaunchKernel", "pddplp"},
    {"cudaLaunchKernel_ptsz", "pddplp"},
    {"cudaLaunchKernelExC", "ppp"},
    {"cudaLaunchKernelExC_ptsz", "ppp"},
    {"cudaOccupancyAvailableDynamicSMemPerBlock", "ppii"},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", "ppil"},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", "ppili"},
    {"cudaOccupancyMaxActiveClusters", "ppp"},
    {"cudaOccupancyMaxPotentialClusterSize", "ppp"},
    {"cudaThreadExit", ""}};

std::string subarch::foreignStartName(size_t Index) {
  return "__subarch_start" + utostr(Index);
}

std::vector<std::string> subarch::foreignCalls() {
  std::vector<std::string> Names;
  for (StringRef Name : make_first_range(HookedCalls))
    Names.push_back(Name.str());
  return Names;
}

static IRBuilder<> define(Module &M, FunctionType *Type, const Twine &Name) {
  return IRBuilder<>(BasicBlock::Create(
      M.getContext(), "",
      Function::Create(Type, GlobalValue::InternalLinkage, Name, M)));
}

static void addForwarder(Module &M, StringRef Name, StringRef Letters,
                         bool IsARM) {
  IRBuilder<> Types(M.getContext());
  Type *Int = Types.getInt32Ty(), *Long = Types.getInt64Ty();
  SmallVector<Type *> Parameters;
  for (char Letter : Letters)
    if (Letter != 'd')
      Parameters.push_back(Letter == 'p'   ? Types.getPtrTy()
                           : Letter == 'i' ? Int
                                           : Long);
    else if (IsARM)
      Parameters.push_back(ArrayType::get(Long, 2));
    else
      Parameters.append({Long, Int});
  auto *Signature = FunctionType::get(Int, Parameters, false);
  IRBuilder<> B = define(M, Signature, foreignCallName(Name));
  SmallVector<Value *> Operands(
      make_pointer_range(B.GetInsertBlock()->getParent()->args()));
  B.CreateRet(B.CreateCall(M.getOrInsertFunction(Name, Signature), Operands));
}

/// Gives the kernel a handle and a registration, as clang would.
static HostKernel addKernel(Module &M, const ForeignKernel &K, size_t Index) {
  auto *Pointer = PointerType::get(M.getContext(), 0);
  auto *Signature = FunctionType::get(Type::getVoidTy(M.getContext()),
                                      {Pointer, Pointer}, false);
  Function *Handle =
      define(M, Signature, K.Symbol).CreateRetVoid()->getFunction();
  Handle->setLinkage(K.Linkage);
  if (!Handle->hasLocalLinkage()) {
    Handle->setDSOLocal(!K.IsPreemptible);
    if (K.IsHidden)
      Handle->setVisibility(GlobalValue::HiddenVisibility);
  }

  IRBuilder<> B = define(M, Signature, foreignStartName(Index));
  Function &Start = *B.GetInsertBlock()->getParent();
  // Every call gets it as a value, and this tells the hooks so.
  B.CreateStore(Handle, B.CreateAlloca(Pointer));
  SmallVector<Value *> Operands(10, Constant::getNullValue(Pointer));
  Operands[0] = Start.getArg(0);
  Operands[4] = B.getInt32(UINT32_MAX);
  FunctionCallee Register = M.getOrInsertFunction(
      "__cudaRegisterFunction", B.getVoidTy(), Pointer, Pointer, Pointer,
      Pointer, B.getInt32Ty(), Pointer, Pointer, Pointer, Pointer, Pointer);
  CallBase *Registration = B.CreateCall(Register, Operands);
  B.CreateRetVoid();
  return {K.ProfileName, Handle, Handle, Registration};
}

/// The assembly cannot name a static function of the other compiler's. So each
/// use of the handle gets the address that the start function is given.
static void passHandleAtRunTime(const HostKernel &K) {
  Module &M = *K.Stub->getParent();
  Function &Start = *K.Registration->getFunction();
  K.Registration->eraseFromParent();
  IRBuilder<> B(&Start.front().front());
  Constant *Null = Constant::getNullValue(B.getPtrTy());
  auto *Slot = new GlobalVariable(M, B.getPtrTy(), false,
                                  GlobalValue::PrivateLinkage, Null);
  B.CreateStore(Start.getArg(1), Slot);
  for (Use &U : make_early_inc_range(K.Handle->uses()))
    if (auto *I = dyn_cast<Instruction>(U.getUser())) {
      U = IRBuilder<>(I).CreateLoad(B.getPtrTy(), Slot);
    } else if (auto *Own = dyn_cast<GlobalAlias>(U.getUser())) {
      auto *Local = new GlobalVariable(M, B.getInt8Ty(), true,
                                       GlobalValue::ExternalLinkage, nullptr);
      Local->takeName(Own);
      Local->setDSOLocal(true);
      M.appendModuleInlineAsm(
          (".set " + Local->getName() + ", " + K.Handle->getName()).str());
      Own->replaceAllUsesWith(Local);
      Own->eraseFromParent();
    } else {
      // It is the key in a node of a table.
      for (User *Node : U.getUser()->users())
        B.CreateStore(Start.getArg(1), B.CreateConstGEP1_32(B.getPtrTy(), Node,
                                                            U.getOperandNo()));
    }
  K.Handle->replaceAllUsesWith(Null);
  K.Handle->eraseFromParent();
}

static constexpr StringLiteral WeakEnding = ".weak";

/// The host's compiler may use the same names for its own labels. And `.weak`
/// would change that compiler's own uses and definitions of a symbol.
static std::string besideOtherCode(StringRef Assembly) {
  std::string Text;
  for (StringRef Line : split(Assembly, '\n'))
    if (Line.starts_with("\t.asci"))
      Text += Line.str() + '\n';
    else if (Line.ends_with(WeakEnding) && Line.consume_front("\t.weak\t"))
      Text +=
          (".weakref " + Line + ", " + Line.drop_back(WeakEnding.size()) + "\n")
              .str();
    else if (!Line.starts_with("\t.file"))
      Text += join(split(Line, ".L"), ".Lsubarch") + '\n';
  return Text;
}

Expected<std::string> subarch::hooksInAssembly(const ForeignSource &Source) {
  Triple Host(Triple::normalize(Source.Triple));
  std::string Problem;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(
      compat::mcTripleArgument(Host.str()), Problem);
  if (!Backend)
    return createStringError(Problem);
  TargetOptions Options;
  Options.DisableIntegratedAS = Options.UseInitArray = true;
  std::unique_ptr<TargetMachine> Machine(Backend->createTargetMachine(
      compat::tripleArgument(Host.str()), "", "", Options, Reloc::PIC_,
      std::nullopt, CodeGenOptLevel::None));

  LLVMContext Context;
  Module M(Source.Path, Context);
  M.setDataLayout(Machine->createDataLayout());
  M.setTargetTriple(compat::tripleArgument(Host.str()));
  M.setUwtable(UWTableKind::Default);
  for (auto [Name, Letters] : HookedCalls)
    addForwarder(M, Name, Letters, Host.isAArch64());
  std::vector<HostKernel> Kernels;
  for (auto [Index, K] : enumerate(Source.Kernels))
    Kernels.push_back(addKernel(M, K, Index));

  auto Read = [&](const HostKernel &K) {
    return Source.Kernels[&K - Kernels.data()].Stub;
  };
  if (Source.Records)
    addRecording(M, Kernels, Read);
  for (auto [K, Given] : zip(Kernels, Source.Kernels))
    K.DeviceName = Given.Symbol;
  if (Source.Guards)
    addGuards(M, Kernels, Read, *Source.Guards, /*GuardsAll=*/true);
  for_each(Kernels, passHandleAtRunTime);

  for (Function &F : M) {
    // The program need not link a function that it never calls.
    if (F.isDeclaration() && F.getName().starts_with("cuda"))
      F.setLinkage(GlobalValue::ExternalWeakLinkage);
    if (F.hasExternalWeakLinkage())
      F.setName(F.getName() + WeakEnding);
    else if (!F.isDeclaration() && Host.isAArch64())
      F.addFnAttr("branch-target-enforcement");
  }
  SmallString<0> Assembly;
  raw_svector_ostream OS(Assembly);
  legacy::PassManager Passes;
  if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                   CodeGenFileType::AssemblyFile))
    return createStringError("LLVM writes no assembly for " + Source.Triple);
  Passes.run(M);
  return ".pushsection .text\n" + besideOtherCode(Assembly) + ".popsection\n";
}
