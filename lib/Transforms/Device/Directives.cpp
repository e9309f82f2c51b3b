//===- Directives.cpp - States facts as each vendor does ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Directives.h"
#include "Check.h"
#include "RegisterCaps.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Compat.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace subarch;

static Metadata *number(LLVMContext &Context, uint32_t N) {
  return ConstantAsMetadata::get(
      ConstantInt::get(Type::getInt32Ty(Context), N));
}

static std::string commaList(ArrayRef<uint32_t> Numbers) {
  return join(map_range(Numbers, [](uint32_t N) { return utostr(N); }), ",");
}

static SmallVector<uint32_t, 3> withoutUnstated(const Dim3 &Numbers) {
  SmallVector<uint32_t, 3> Stated(Numbers.begin(), Numbers.end());
  while (!Stated.empty() && !Stated.back())
    Stated.pop_back();
  std::replace(Stated.begin(), Stated.end(), 0U, 1U);
  return Stated;
}

/// Marks an attribute that waits to be stated. An empty one is to go.
static constexpr StringLiteral LatePrefix = "subarch-late-";

/// With -fgpu-rdc, a bound also caps the registers of what a kernel calls, and
/// could break the link. On AMD, the link would fold a required block into code
/// that still has its promises. These are stated only if no call is left.
static constexpr StringLiteral IfInlinedPrefix = "subarch-if-inlined-";

/// Stands for the metadata by which an AMD kernel requires a block.
static constexpr StringLiteral RequiredBlock = "required-block";

static void defer(Function &Kernel, StringRef Name, StringRef Value,
                  bool IfInlined = false) {
  Kernel.addFnAttr(((IfInlined ? IfInlinedPrefix : LatePrefix) + Name).str(),
                   Value);
}

static void requireBlock(Function &Kernel, const Dim3 &Block) {
  LLVMContext &Context = Kernel.getContext();
  Kernel.setMetadata("reqd_work_group_size",
                     MDNode::get(Context, {number(Context, Block[0]),
                                           number(Context, Block[1]),
                                           number(Context, Block[2])}));
}

namespace {

class NVPTXWriter : public DirectiveWriter {
public:
  NVPTXWriter(Module &M, const DeviceModule &Device,
              const BoundsOptions &Options)
      : M(M), Device(Device), Options(Options), Code(M) {}
  void write(const KernelFacts &K) override;
  void finish() override;

private:
  void spell(Function &Kernel, const PTXDirectives &D);
  MDNode *withoutDirectives(MDNode *Node) const;

  Module &M;
  const DeviceModule &Device;
  const BoundsOptions &Options;
  DeviceEffects Code;
  DenseSet<const Function *> Respelled;
  std::vector<MDNode *> NewAnnotations;
};

class AMDGPUWriter : public DirectiveWriter {
public:
  AMDGPUWriter(Module &M, const BoundsOptions &Options)
      : Options(Options), Code(M) {}
  void write(const KernelFacts &K) override;

private:
  const BoundsOptions &Options;
  DeviceEffects Code;
};

} // namespace

void NVPTXWriter::write(const KernelFacts &K) {
  Function &Kernel = K.Kernel;
  const DeviceRequest &Job = Options.Job.Device;
  const PTXDirectives Old = cantFail(Device.directives(Kernel));
  DirectiveChoice Choice =
      chooseDirectives(K, Old, Job.Cap, Options.HardwareBound);
  PTXDirectives D = Choice.Directives;

  // A function that is linked in later may need all that the kernel had.
  unsigned Apart = Job.IsRelocatable     ? Effects::CallsLinkable
                   : Options.IsAutomatic ? Effects::CallsUndefined
                                         : 0U;
  if (Choice.LeavesFewerRegisters && Apart && Code.of(*K.Original).has(Apart)) {
    D = Choice.WithOldBound;
    // Older back ends read a kernel's directives before anything is inlined.
    if (Job.IsRelocatable && compat::NVVMUsesAttributes)
      for (auto [Spelling, Now, Later] :
           zip(NVPTXSpellings, D.Values, Choice.Directives.Values))
        if (Now != Later)
          defer(Kernel, Spelling.Attribute, commaList(withoutUnstated(Later)),
                /*IfInlined=*/true);
  }
  if (K.all().Cluster && !compat::NVVMHasClusterDim)
    diagnose(Kernel, DS_Error,
             "LLVM " + Twine(compat::Release) +
                 " cannot state the size of a cluster; use LLVM 20 or later");
  if (Old.Values != PTXDirectives().Values ||
      D.Values != PTXDirectives().Values)
    spell(Kernel, D);
}

/// A cluster of 0,0,0 asks for one whose size the launch chooses; it is kept.
static bool isOpenCluster(const Function &Kernel, const NVPTXSpelling &S) {
  return &S == &NVPTXSpellings[PTXDirectives::Cluster] &&
         Kernel.getFnAttribute(S.Attribute).getValueAsString().starts_with("0");
}

void NVPTXWriter::spell(Function &Kernel, const PTXDirectives &D) {
  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *> Annotation = {ValueAsMetadata::get(&Kernel)};
  for (auto [Spelling, Numbers] : zip(NVPTXSpellings, D.Values)) {
    SmallVector<uint32_t, 3> Stated = withoutUnstated(Numbers);
    if (compat::NVVMUsesAttributes && !Stated.empty()) {
      defer(Kernel, Spelling.Attribute, commaList(Stated));
      continue;
    }
    if (Kernel.hasFnAttribute(Spelling.Attribute) &&
        !isOpenCluster(Kernel, Spelling))
      defer(Kernel, Spelling.Attribute, "");
    for (auto [Key, N] : zip(Spelling.Keys, Stated))
      Annotation.append({MDString::get(Context, Key), number(Context, N)});
  }
  if (compat::NVVMUsesAttributes)
    return;
  Respelled.insert(&Kernel);
  if (Annotation.size() > 1)
    NewAnnotations.push_back(MDNode::get(Context, Annotation));
}

MDNode *NVPTXWriter::withoutDirectives(MDNode *Node) const {
  if (!Node->getNumOperands() ||
      !Respelled.contains(
          mdconst::dyn_extract_or_null<Function>(Node->getOperand(0))))
    return Node;
  SmallVector<Metadata *> Kept = {Node->getOperand(0)};
  for (unsigned I = 1; I + 1 < Node->getNumOperands(); I += 2) {
    auto *Key = dyn_cast_or_null<MDString>(Node->getOperand(I));
    if (!Key || none_of(NVPTXSpellings, [&](const auto &Spelling) {
          return is_contained(Spelling.Keys, Key->getString());
        }))
      Kept.append({Node->getOperand(I), Node->getOperand(I + 1)});
  }
  return Kept.size() > 1 ? MDNode::get(M.getContext(), Kept) : nullptr;
}

void NVPTXWriter::finish() {
  if (Respelled.empty())
    return;
  NamedMDNode *All = M.getOrInsertNamedMetadata("nvvm.annotations");
  std::vector<MDNode *> Old(All->op_begin(), All->op_end());
  All->clearOperands();
  for (MDNode *Node : Old)
    if (MDNode *Kept = withoutDirectives(Node))
      All->addOperand(Kept);
  for (MDNode *Node : NewAnnotations)
    All->addOperand(Node);
}

/// Leaves an AMD kernel its old block size if the new one would lift its cap.
static void keepCap(Function &F) {
  std::string Size = (LatePrefix + "amdgpu-flat-work-group-size").str(),
              Request = (LatePrefix + "amdgpu-waves-per-eu").str();
  auto Parts = [&](StringRef Name) {
    return F.getFnAttribute(Name).getValueAsString().split(',');
  };
  uint32_t Threads = 0, Waves = 0;
  if (!to_integer(Parts(Size).second, Threads) ||
      !to_integer(Parts(Request).first, Waves) || fitsWaves(F, Threads, Waves))
    return;
  F.removeFnAttr(Size);
  for (StringRef Prefix : {LatePrefix, IfInlinedPrefix})
    F.removeFnAttr((Prefix + RequiredBlock).str());
}

void subarch::stateDeferredDirectives(Module &M) {
  auto CallsFunction = [](const Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->isInlineAsm())
      return Call && DeviceEffects::assemblyCalls(*Call);
    const Function *Callee = Call->getCalledFunction();
    return !Callee || !Callee->isDeclaration() ||
           !(Callee->isIntrinsic() || Effects::isService(Callee->getName()));
  };
  for (Function &F : M) {
    keepCap(F);
    for (StringRef Prefix : {LatePrefix, IfInlinedPrefix})
      for (Attribute Late : F.getAttributes().getFnAttrs()) {
        StringRef Name = Late.isStringAttribute() ? Late.getKindAsString() : "";
        if (!Name.consume_front(Prefix))
          continue;
        F.removeFnAttr(Late.getKindAsString());
        if (Prefix == IfInlinedPrefix && any_of(instructions(F), CallsFunction))
          continue;
        F.removeFnAttr(Name);
        if (Name == RequiredBlock)
          requireBlock(
              F, corner(*parseShape(Late.getValueAsString()), &Interval::Min));
        else if (!Late.getValueAsString().empty())
          F.addFnAttr(Name, Late.getValueAsString());
      }
  }
}

void AMDGPUWriter::write(const KernelFacts &K) {
  Function &Kernel = K.Kernel;
  const Arch &A = K.Processor;
  LaunchFacts Facts = K.all();
  bool CallsOtherFiles = Options.Job.Device.IsRelocatable &&
                         Code.of(*K.Original).has(Effects::CallsUnknown);
  defer(Kernel, "amdgpu-flat-work-group-size",
        commaList({Facts.Threads.Min, Facts.Threads.Max}));
  // A smaller size would lift the cap on registers, and wake a request for
  // fewer waves that the back end has ignored.
  if (uint32_t Waves = wavesForBound(Kernel, A);
      Waves > std::max(Facts.MinWavesPerEU, 1U) &&
      Facts.Threads.Max < K.inSource().Threads.Max)
    std::tie(Facts.MinWavesPerEU, Facts.MaxWavesPerEU) = std::pair(Waves, 0);
  // The runtime would put this block in place of the one to be checked.
  if (asExact(Facts.Block) && !Options.Check && !hasLaunchCheck(Kernel))
    defer(Kernel, RequiredBlock, formatShape(Facts.Block), CallsOtherFiles);

  LaunchFacts AnyGrid = Facts;
  AnyGrid.Grid = Shape();
  AnyGrid.limitTo(A);
  auto Most = [](const Shape &S) { return Dim3{S[0].Max, S[1].Max, S[2].Max}; };
  if (Most(Facts.Grid) != Most(AnyGrid.Grid))
    defer(Kernel, "amdgpu-max-num-workgroups", commaList(Most(Facts.Grid)),
          CallsOtherFiles);

  // The pipeline may derive this from the old flat size, which it then
  // outlives.
  defer(Kernel, "amdgpu-waves-per-eu",
        !Facts.MinWavesPerEU ? ""
        : Facts.MaxWavesPerEU
            ? commaList({Facts.MinWavesPerEU, Facts.MaxWavesPerEU})
            : utostr(Facts.MinWavesPerEU));
}

std::unique_ptr<DirectiveWriter>
DirectiveWriter::create(Module &M, const DeviceModule &Device,
                        const BoundsOptions &Options) {
  switch (Device.vendor()) {
  case Vendor::NVIDIA:
    return std::make_unique<NVPTXWriter>(M, Device, Options);
  case Vendor::AMD:
    return std::make_unique<AMDGPUWriter>(M, Options);
  }
  llvm_unreachable("unknown vendor");
}

PreservedAnalyses ForgetRangesPass::run(Module &M, ModuleAnalysisManager &) {
  if (compat::NVVMUsesAttributes || deviceVendor(M) != Vendor::NVIDIA)
    return PreservedAnalyses::all();
  LaunchReadMatcher Matcher(M, Vendor::NVIDIA);
  for (Function &F : M)
    if (recordedFacts(F).isBeyondSource())
      for (Instruction &I : instructions(F))
        if (isa<CallInst>(I) && Matcher.match(I))
          cast<CallInst>(I).removeRetAttr(Attribute::Range);
  return PreservedAnalyses::none();
}
