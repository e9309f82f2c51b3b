//===- DeviceCode.cpp - One module, ready to run --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceCode.h"
#include "LowerToCPU.h"
#include "Machine.h"
#include "subarch/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Constants.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace standin;

static constexpr StringLiteral EntryPrefix = "entry.";

template <typename T> static T check(Expected<T> Value) {
  if (!Value)
    unsupported(toString(Value.takeError()));
  return std::move(*Value);
}

static uint32_t numberIn(const MDOperand &Operand) {
  return mdconst::extract<ConstantInt>(Operand)->getZExtValue();
}

static uint32_t annotation(const Function &F, const Twine &Key) {
  if (const NamedMDNode *All =
          F.getParent()->getNamedMetadata("nvvm.annotations"))
    for (const MDNode *Node : All->operands())
      if (Node->getNumOperands() &&
          mdconst::dyn_extract_or_null<Function>(Node->getOperand(0)) == &F)
        for (unsigned I = 1; I + 1 < Node->getNumOperands(); I += 2)
          if (Node->getOperand(I).equalsStr(Key.str()))
            return numberIn(Node->getOperand(I + 1));
  return 0;
}

/// Reads an attribute, or the annotations that older releases write instead.
static Dim3 sizesOf(const Function &F, StringRef Attribute, StringRef Key) {
  Dim3 Sizes = {};
  StringRef Text = F.getFnAttribute(Attribute).getValueAsString();
  for (auto [Size, Axis] : zip(Sizes, StringRef("xyz"))) {
    if (!to_integer(Text.split(',').first, Size))
      Size = annotation(F, Key + Twine(Axis));
    Text = Text.split(',').second;
  }
  if (Sizes != Dim3{})
    std::replace(Sizes.begin(), Sizes.end(), 0U, 1U);
  return Sizes;
}

static KernelDirectives directivesOf(const Function &F) {
  KernelDirectives D;
  if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL) {
    D.MaxThreads = sizesOf(F, "amdgpu-flat-work-group-size", "")[1];
    if (const MDNode *Node = F.getMetadata("reqd_work_group_size"))
      for (auto [Size, Operand] : zip(D.Block, Node->operands()))
        Size = numberIn(Operand);
    return D;
  }
  Dim3 Max = sizesOf(F, "nvvm.maxntid", "maxntid");
  return {Max[0] * Max[1] * Max[2], sizesOf(F, "nvvm.reqntid", "reqntid"),
          sizesOf(F, "nvvm.cluster_dim", "cluster_dim_")};
}

static std::unique_ptr<orc::LLJIT> createJIT() {
  [[maybe_unused]] static const bool Once = [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    install_fatal_error_handler(
        [](void *, const char *Reason, bool) { unsupported(Reason); });
    return true;
  }();
  auto Machine = check(orc::JITTargetMachineBuilder::detectHost());
  // The IR is to run as it stands, and to start soon.
  Machine.setCodeGenOptLevel(CodeGenOptLevel::None);
  return check(
      orc::LLJITBuilder().setJITTargetMachineBuilder(Machine).create());
}

DeviceCode::DeviceCode(MemoryBufferRef IR) : JIT(createJIT()) {
  auto Context = std::make_unique<LLVMContext>();
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIR(IR, Problem, *Context);
  if (!M)
    unsupported(Problem.getMessage());
  std::vector<Function *> Found;
  for (Function &F : *M) {
    if (F.isDeclaration() ||
        !(is_contained({CallingConv::AMDGPU_KERNEL, CallingConv::PTX_Kernel},
                       F.getCallingConv()) ||
          annotation(F, "kernel")))
      continue;
    Found.push_back(&F);
    Kernels[F.getName()] = directivesOf(F);
    Processor =
        subarch::findArch(F.getFnAttribute("target-cpu").getValueAsString());
    WarpSize = F.getFnAttribute("target-features")
                       .getValueAsString()
                       .contains("+wavefrontsize64")
                   ? 64
               : Processor ? Processor->WarpSize
                           : 32;
  }

  StaticShared = lowerToCPU(*M);
  for (Function *Kernel : Found)
    addEntry(*Kernel, EntryPrefix + Kernel->getName());
  M->setDataLayout(JIT->getDataLayout());
  M->setTargetTriple(
      subarch::compat::tripleArgument(JIT->getTargetTriple().str()));
  cantFail(JIT->addIRModule({std::move(M), std::move(Context)}));
}

DeviceCode::~DeviceCode() = default;

DeviceCode::Entry DeviceCode::entry(StringRef Kernel) {
  return check(JIT->lookup((EntryPrefix + Kernel).str())).toPtr<Entry>();
}

void *DeviceCode::variable(StringRef Name) {
  return check(JIT->lookup(Name)).toPtr<void *>();
}

void DeviceCode::defineRecord(void (*Record)(int64_t)) {
  cantFail(JIT->getMainJITDylib().define(orc::absoluteSymbols(
      {{JIT->mangleAndIntern("record"),
        {orc::ExecutorAddr::fromPtr(Record), JITSymbolFlags::Exported}}})));
}
