//===- Directives.cpp - States facts as each vendor does ------------------===//

#include "Directives.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Compat.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace subarch;

static Metadata *number(LLVMContext &Context, uint32_t N) {
  return ConstantAsMetadata::get(
      ConstantInt::get(Type::getInt32Ty(Context), N));
}

static std::string commaList(ArrayRef<uint32_t> Numbers) {
  return join(map_range(Numbers, [](uint32_t N) { return utostr(N); }), ",");
}

namespace {

class NVPTXWriter : public DirectiveWriter {
public:
  NVPTXWriter(Module &M, const DeviceModule &Device) : M(M), Device(Device) {}
  void write(Function &Kernel, const Arch &A, const LaunchFacts &Facts,
             bool BoundThreads) override;
  void finish() override;

private:
  void spell(Function &Kernel, const NVPTXDirectives &D);
  MDNode *withoutDirectives(MDNode *Node) const;

  Module &M;
  const DeviceModule &Device;
  DenseSet<const Function *> Respelled;
  std::vector<MDNode *> NewAnnotations;
};

class AMDGPUWriter : public DirectiveWriter {
public:
  void write(Function &Kernel, const Arch &A, const LaunchFacts &Facts,
             bool BoundThreads) override;
};

} // namespace

void NVPTXWriter::write(Function &Kernel, const Arch &A,
                        const LaunchFacts &Facts, bool BoundThreads) {
  NVPTXDirectives D = cantFail(Device.directives(Kernel));
  auto &[Max, Required, Cluster, Rank, Blocks] = D.Values;
  bool HadAny = D.Values != NVPTXDirectives().Values;

  // ptxas refuses .maxntid beside .reqntid.
  if (std::optional<Dim3> Block = asExact(Facts.Block)) {
    Required = *Block;
    Max = {};
  } else if (BoundThreads || Max != Dim3{}) {
    Dim3 Axes = {std::max(Max[0], 1U), std::max(Max[1], 1U),
                 std::max(Max[2], 1U)};
    if (Max == Dim3{} || volume(Axes) != Facts.Threads.Max)
      Max = {Facts.Threads.Max};
  }
  if (Required != Dim3{} || Max != Dim3{})
    Blocks = {Facts.MinBlocksPerSM};

  // It refuses .maxclusterrank beside .reqnctapercluster, too.
  Cluster = Facts.Cluster.value_or(Dim3{});
  Rank = {Facts.Cluster || !A.MaxPortableCluster ? 0 : Facts.MaxClusterBlocks};
  if (Facts.Cluster && !compat::NVVMHasClusterDim)
    diagnose(Kernel, DS_Error,
             "LLVM " + Twine(compat::Release) +
                 " cannot state the size of a cluster; use LLVM 20 or later");

  if (HadAny || D.Values != NVPTXDirectives().Values)
    spell(Kernel, D);
}

/// A cluster of 0,0,0 asks for one whose size the launch chooses; it is kept.
static bool isOpenCluster(const Function &Kernel, const NVPTXSpelling &S) {
  return &S == &NVPTXDirectives::Spellings[NVPTXDirectives::Cluster] &&
         Kernel.getFnAttribute(S.Attribute).getValueAsString().starts_with("0");
}

void NVPTXWriter::spell(Function &Kernel, const NVPTXDirectives &D) {
  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *> Annotation = {ValueAsMetadata::get(&Kernel)};
  for (auto [Spelling, Numbers] : zip(NVPTXDirectives::Spellings, D.Values)) {
    SmallVector<uint32_t, 3> Stated(Numbers.begin(), Numbers.end());
    while (!Stated.empty() && !Stated.back())
      Stated.pop_back();
    std::replace(Stated.begin(), Stated.end(), 0U, 1U);
    if (compat::NVVMUsesAttributes && !Stated.empty()) {
      Kernel.addFnAttr(Spelling.Attribute, commaList(Stated));
      continue;
    }
    if (Kernel.hasFnAttribute(Spelling.Attribute) &&
        !isOpenCluster(Kernel, Spelling))
      Kernel.removeFnAttr(Spelling.Attribute);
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
    if (!Key || none_of(NVPTXDirectives::Spellings, [&](const auto &Spelling) {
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

void AMDGPUWriter::write(Function &Kernel, const Arch &A,
                         const LaunchFacts &Facts, bool) {
  LLVMContext &Context = Kernel.getContext();
  AttrBuilder Attributes(Context);
  Attributes.addAttribute("amdgpu-flat-work-group-size",
                          commaList({Facts.Threads.Min, Facts.Threads.Max}));
  if (std::optional<Dim3> Block = asExact(Facts.Block))
    Kernel.setMetadata("reqd_work_group_size",
                       MDNode::get(Context, {number(Context, (*Block)[0]),
                                             number(Context, (*Block)[1]),
                                             number(Context, (*Block)[2])}));

  LaunchFacts AnyGrid = Facts;
  AnyGrid.Grid = Shape();
  AnyGrid.limitTo(A);
  auto Most = [](const Shape &S) { return Dim3{S[0].Max, S[1].Max, S[2].Max}; };
  if (Most(Facts.Grid) != Most(AnyGrid.Grid))
    Attributes.addAttribute("amdgpu-max-num-workgroups",
                            commaList(Most(Facts.Grid)));

  if (Facts.MinWavesPerEU)
    Attributes.addAttribute(
        "amdgpu-waves-per-eu",
        Facts.MaxWavesPerEU
            ? commaList({Facts.MinWavesPerEU, Facts.MaxWavesPerEU})
            : utostr(Facts.MinWavesPerEU));
  Kernel.addFnAttrs(Attributes);
}

std::unique_ptr<DirectiveWriter>
DirectiveWriter::create(Module &M, const DeviceModule &Device) {
  if (Device.vendor() == Vendor::NVIDIA)
    return std::make_unique<NVPTXWriter>(M, Device);
  return std::make_unique<AMDGPUWriter>();
}
