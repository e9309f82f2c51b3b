//===- DeviceModule.cpp - Kernels and what they declare -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/LaunchReads.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Arch/Target.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace subarch;

std::optional<Vendor> subarch::deviceVendor(const Module &M) {
  return vendorOf(Triple(M.getTargetTriple()));
}

/// From the function, or else from the triple; or "".
static std::string processorOf(const Function &F) {
  StringRef CPU = F.getFnAttribute("target-cpu").getValueAsString();
  if (!is_contained({"", "generic", "generic-hsa"}, CPU))
    return CPU.str();
  return processorInTriple(Triple(F.getParent()->getTargetTriple()).str());
}

const Arch *subarch::archOf(const Function &F, Vendor V) {
  std::string CPU = processorOf(F);
  if (CPU.empty())
    return &anyArch(V);
  const Arch *A = findArch(CPU);
  return A && A->Maker == V ? A : nullptr;
}

static Error checkTriple(const Module &M) {
  if (Triple(M.getTargetTriple()).getArch() != Triple::UnknownArch)
    return Error::success();
  for (Vendor V : AllVendors)
    if (DeviceModule Device(const_cast<Module &>(M), V);
        !Device.kernels().empty())
      return createStringError(
          quote(Device.kernels().front()->getName()) +
          " is a kernel, but its module has no triple; pass -mtriple=" +
          vendorTriple(V) + ", or run subarch-target<NAME> first");
  return Error::success();
}

Error subarch::checkProcessors(const Module &M) {
  std::optional<Vendor> V = deviceVendor(M);
  if (!V)
    return checkTriple(M);
  for (const Function &F : M) {
    if (F.isDeclaration() || archOf(F, *V))
      continue;
    std::vector<StringRef> Known;
    for (const Arch &A : allArchs())
      if (A.Maker == *V)
        Known.push_back(A.Name);
    std::string CPU = processorOf(F);
    return createStringError(quote(F.getName()) + " is for the unknown " +
                             vendorName(*V) + " GPU " + quote(CPU) +
                             didYouMean(CPU, Known));
  }
  return Error::success();
}

unsigned subarch::warpSizeOf(const Function &F, const Arch &A) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  for (unsigned Size : {32, 64})
    if (Features.contains("+wavefrontsize" + utostr(Size)))
      return Size;
  return Features.contains("-wavefrontsize") ? 0 : A.WarpSize;
}

static uint32_t sizeOf(const MDOperand &Operand) {
  auto *N = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
  return N ? N->getLimitedValue(Interval::Unbounded) : 0;
}

DeviceModule::DeviceModule(Module &M, Vendor V) : Maker(V), M(&M) {
  if (const NamedMDNode *All = M.getNamedMetadata("nvvm.annotations"))
    for (const MDNode *Node : All->operands())
      if (Node->getNumOperands())
        if (auto *F =
                mdconst::dyn_extract_or_null<Function>(Node->getOperand(0)))
          Annotations[F].push_back(Node);
}

ArrayRef<Function *> DeviceModule::kernels() const {
  if (!Kernels) {
    Kernels.emplace();
    for (Function &F : *M)
      if (!F.isDeclaration() && isKernel(F))
        Kernels->push_back(&F);
  }
  return *Kernels;
}

uint32_t DeviceModule::annotation(const Function &F, StringRef Key) const {
  auto Nodes = Annotations.find(&F);
  if (Nodes == Annotations.end())
    return 0;
  for (const MDNode *Node : Nodes->second)
    for (unsigned I = 1; I + 1 < Node->getNumOperands(); I += 2)
      if (auto *Name = dyn_cast_or_null<MDString>(Node->getOperand(I));
          Name && Name->getString() == Key)
        return sizeOf(Node->getOperand(I + 1));
  return 0;
}

bool DeviceModule::isKernel(const Function &F) const {
  CallingConv::ID Convention = F.getCallingConv();
  return byVendor(
      Maker, Convention == CallingConv::PTX_Kernel || annotation(F, "kernel"),
      Convention == CallingConv::AMDGPU_KERNEL ||
          Convention == CallingConv::SPIR_KERNEL);
}

/// Reads an attribute of up to three numbers. Those left out are 0.
static Error readNumbers(const Function &F, StringRef Name, Dim3 &Numbers) {
  Numbers = {};
  StringRef Text = F.getFnAttribute(Name).getValueAsString();
  if (Text.empty())
    return Error::success();
  size_t Index = 0;
  for (StringRef Word : split(Text, ','))
    if (Index == Numbers.size() ||
        Word.trim().getAsInteger(0, Numbers[Index++]))
      return createStringError("the attribute \"" + Name + "\" is " +
                               quote(Text) +
                               "; expected whole numbers and commas");
  return Error::success();
}

const std::array<NVPTXSpelling, PTXDirectives::Count> subarch::NVPTXSpellings =
    {{{"nvvm.maxntid", {"maxntidx", "maxntidy", "maxntidz"}},
      {"nvvm.reqntid", {"reqntidx", "reqntidy", "reqntidz"}},
      {"nvvm.cluster_dim", {"cluster_dim_x", "cluster_dim_y", "cluster_dim_z"}},
      {"nvvm.maxclusterrank", {"maxclusterrank"}},
      {"nvvm.minctasm", {"minctasm"}},
      {"nvvm.maxnreg", {"maxnreg"}}}};

Expected<PTXDirectives> DeviceModule::directives(const Function &Kernel) const {
  PTXDirectives D;
  for (auto [Spelling, Numbers] : zip(NVPTXSpellings, D.Values)) {
    if (Error E = readNumbers(Kernel, Spelling.Attribute, Numbers))
      return E;
    for (auto [Key, Number] : zip(Spelling.Keys, Numbers))
      if (!Number && !Key.empty())
        Number = annotation(Kernel, Key);
  }
  return D;
}

Error DeviceModule::readNVPTX(const Function &Kernel,
                              LaunchFacts &Facts) const {
  Expected<PTXDirectives> D = directives(Kernel);
  if (!D)
    return D.takeError();
  Facts = D->facts();
  return Error::success();
}

Error DeviceModule::readAMDGPU(const Function &Kernel,
                               LaunchFacts &Facts) const {
  Dim3 Flat, Groups, Waves;
  if (Error E = readNumbers(Kernel, "amdgpu-flat-work-group-size", Flat))
    return E;
  if (Error E = readNumbers(Kernel, "amdgpu-max-num-workgroups", Groups))
    return E;
  if (Error E = readNumbers(Kernel, "amdgpu-waves-per-eu", Waves))
    return E;
  if (Flat[1])
    Facts.Threads.intersect({Flat[0], Flat[1]});
  // OpenMP puts a hint there, such as the least number of blocks for each SM.
  if (Kernel.getParent()->getModuleFlag("openmp-device"))
    Groups = {};
  for (auto [Axis, Limit] : zip(Facts.Grid, Groups))
    if (Limit)
      Axis.Max = Limit;
  Facts.MinWavesPerEU = Waves[0];
  Facts.MaxWavesPerEU = Waves[1];
  return Error::success();
}

/// A range on a read that every thread reaches speaks of every launch.
LaunchFacts DeviceModule::readRanges(const Function &Kernel) const {
  LaunchFacts Facts;
  const Arch *A = archOf(Kernel, Maker);
  if (!A)
    return Facts;
  const LaunchFacts Table = LaunchFacts::forArch(*A);
  LaunchReadMatcher Matcher(*M, Maker);
  for (const Instruction &I : Kernel.getEntryBlock()) {
    if (std::optional<LaunchRead> Read = Matcher.match(I)) {
      bool IsBlock = is_contained({Quantity::ThreadID, Quantity::BlockSize},
                                  Read->What),
           IsIndex = is_contained({Quantity::ThreadID, Quantity::BlockID},
                                  Read->What);
      ConstantRange Range = statedRange(I);
      auto Clamp = [](const APInt &N) {
        return uint32_t(N.getLimitedValue(Interval::Unbounded - 1));
      };
      Interval Sizes{IsIndex ? 1 : std::max(Clamp(Range.getUnsignedMin()), 1U),
                     Clamp(Range.getUnsignedMax()) + IsIndex};
      // LLVM and clang state the hardware's own limits, some more loosely.
      Interval Limit = (IsBlock ? Table.Block : Table.Grid)[Read->Axis];
      bool IsNarrow = Sizes.Max < std::min<uint32_t>(Limit.Max, INT32_MAX);
      if ((IsBlock || IsIndex || Read->What == Quantity::GridSize) &&
          (IsNarrow || Sizes.isExact() || (IsBlock && Sizes.Min > 1)))
        (IsBlock ? Facts.Block : Facts.Grid)[Read->Axis].intersect(Sizes);
    }
    if (!isGuaranteedToTransferExecutionToSuccessor(&I))
      break;
  }
  return Facts;
}

Expected<LaunchFacts>
DeviceModule::declaredFacts(const Function &Kernel) const {
  LaunchFacts Facts;
  auto Read =
      byVendor(Maker, &DeviceModule::readNVPTX, &DeviceModule::readAMDGPU);
  if (Error E = (this->*Read)(Kernel, Facts))
    return E;

  LaunchFacts Language;
  if (const MDNode *Node = Kernel.getMetadata("reqd_work_group_size");
      Node && Node->getNumOperands() == 3)
    if (std::optional<Dim3> Sizes = statedSizes({sizeOf(Node->getOperand(0)),
                                                 sizeOf(Node->getOperand(1)),
                                                 sizeOf(Node->getOperand(2))}))
      Language.Block = exactShape(*Sizes);
  // OpenMP writes 0 or -1 for no limit.
  if (int32_t Limit = 0; !Kernel.getFnAttribute("omp_target_thread_limit")
                              .getValueAsString()
                              .getAsInteger(10, Limit) &&
                         Limit > 0)
    Language.Threads.Max = Limit;
  Facts.intersect(Language);
  // What an earlier run has recorded covers the ranges that it has left.
  if (!recordedFacts(Kernel).Origins)
    Facts.intersect(readRanges(Kernel));
  if (Facts.isImpossible())
    return createStringError("its attributes contradict each other, so that no "
                             "launch fits them all; remove one");

  // Clang writes the widest bound on every HIP kernel that declares none.
  LaunchFacts Default;
  Default.Threads.Max =
      byVendor(Maker, Interval::Unbounded, anyArch(Maker).MaxThreadsPerBlock);
  Default.intersect({});
  if (!(Facts == Default) && !(Facts == LaunchFacts()))
    Facts.Origins = FromSource;
  Attribute Uniform = Kernel.getFnAttribute("uniform-work-group-size");
  // After LLVM 22 it has no value.
  Facts.Uniform = Uniform.isValid() &&
                  is_contained({"", "true"}, Uniform.getValueAsString());
  return Facts;
}
