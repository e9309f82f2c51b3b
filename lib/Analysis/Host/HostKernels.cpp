//===- HostKernels.cpp - Kernels as host IR sees them ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/HostKernels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral StubPrefix = "__device_stub__";

/// Clang names a stub as its kernel, with a prefix on the identifier.
static std::optional<std::string> kernelNameOf(StringRef Stub,
                                               StringRef Prefix = "") {
  if (Stub.consume_front(StubPrefix))
    return (Prefix + Stub).str();
  size_t At = Stub.find(StubPrefix);
  if (At == StringRef::npos)
    return std::nullopt;

  std::string Mangled = Stub.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return std::nullopt;
  std::unique_ptr<char, decltype(&std::free)> Buffer(
      Demangler.getFunctionBaseName(nullptr, nullptr), &std::free);
  StringRef Base = Buffer.get(), Before = Stub.take_front(At);
  if (!Base.starts_with(StubPrefix) ||
      !Before.consume_back(utostr(Base.size())))
    return std::nullopt;
  return (Before + Twine(Base.size() - StubPrefix.size() + Prefix.size()) +
          Prefix + Stub.substr(At + StubPrefix.size()))
      .str();
}

std::string HostKernel::nameWithPrefix(StringRef Prefix) const {
  return *kernelNameOf(Stub->getName(), Prefix);
}

static const CallBase *asRegisterCall(const User *U) {
  auto *Call = dyn_cast<CallBase>(U);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return Name == "__cudaRegisterFunction" || Name == "__hipRegisterFunction"
             ? Call
             : nullptr;
}

/// The new offload driver lists kernels in a section instead.
static GlobalVariable *asOffloadEntry(User *U) {
  auto *Entry = isa<ConstantStruct>(U) && U->hasOneUse()
                    ? dyn_cast<GlobalVariable>(U->user_back())
                    : nullptr;
  return Entry && Entry->getName().starts_with(".offloading.entry.") ? Entry
                                                                     : nullptr;
}

bool subarch::isRegistration(const Use &U) {
  return asRegisterCall(U.getUser()) || asOffloadEntry(U.getUser());
}

std::vector<HostKernel> subarch::findHostKernels(Module &M) {
  std::vector<HostKernel> Kernels;
  for (Function &F : M) {
    std::optional<std::string> Name = kernelNameOf(F.getName());
    if (!Name)
      continue;
    HostKernel K{*Name, &F, &F};
    if (GlobalVariable *Handle = M.getNamedGlobal(*Name))
      K = {*Name, &F, Handle, nullptr, Vendor::AMD};
    // In both forms, the name comes right after the handle.
    for (Use &U : K.Handle->uses())
      if (StringRef Registered;
          isRegistration(U) &&
          getConstantStringInfo(U.getUser()->getOperand(U.getOperandNo() + 1),
                                Registered)) {
        K.DeviceName = Registered;
        K.Registration = dyn_cast<CallBase>(U.getUser());
        K.OffloadEntry = asOffloadEntry(U.getUser());
      }
    Kernels.push_back(std::move(K));
  }
  return Kernels;
}

RuntimeCall subarch::classifyRuntimeCall(StringRef Name) {
  // The suffixes select a default stream for each thread.
  Name.consume_back("_ptsz");
  Name.consume_back("_spt");
  if (Name.consume_front("__cuda") || Name.consume_front("__hip"))
    return StringSwitch<RuntimeCall>(Name)
        .Case("PushCallConfiguration", RuntimeCall::Push)
        .Case("PopCallConfiguration", RuntimeCall::Pop)
        .Default(RuntimeCall::Other);
  if (!Name.consume_front("cuda") && !Name.consume_front("hip") &&
      !Name.consume_front("cu"))
    return RuntimeCall::Other;

  static constexpr std::pair<StringLiteral, RuntimeCall> Known[] = {
      {"LaunchKernel", RuntimeCall::Launch},
      {"LaunchCooperativeKernel", RuntimeCall::Launch},
      {"ExtLaunchKernel", RuntimeCall::Launch},
      {"LaunchKernelExC", RuntimeCall::LaunchEx},
      {"FuncGetAttributes", RuntimeCall::Query},
      {"FuncGetParamInfo", RuntimeCall::Query},
      {"OccupancyAvailableDynamicSMemPerBlock", RuntimeCall::Occupancy},
      {"OccupancyMaxActiveBlocksPerMultiprocessor", RuntimeCall::Occupancy},
      {"OccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
       RuntimeCall::Occupancy},
      {"OccupancyMaxActiveClusters", RuntimeCall::Occupancy},
      {"OccupancyMaxPotentialBlockSize", RuntimeCall::Occupancy},
      {"OccupancyMaxPotentialClusterSize", RuntimeCall::Occupancy},
      {"FuncSetAttribute", RuntimeCall::Setting},
      {"FuncSetCacheConfig", RuntimeCall::Setting},
      {"FuncSetSharedMemConfig", RuntimeCall::Setting},
      {"Malloc", RuntimeCall::Allocate},
      {"MallocAsync", RuntimeCall::Allocate},
      {"MallocHost", RuntimeCall::Allocate},
      {"MallocPitch", RuntimeCall::Allocate},
      {"HostAlloc", RuntimeCall::Allocate},
      {"HostMalloc", RuntimeCall::Allocate},
      {"MallocManaged", RuntimeCall::Allocate}};
  for (const auto &[Spelling, Kind] : Known)
    if (Name == Spelling)
      return Kind;
  return RuntimeCall::Other;
}

RuntimeCall subarch::classifyRuntimeCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee ? Callee->getName() : "";
  // The driver API's calls of the same names take other arguments.
  if (Name.starts_with("cu") && !Name.starts_with("cuda"))
    return RuntimeCall::Other;
  return classifyRuntimeCall(Name);
}
