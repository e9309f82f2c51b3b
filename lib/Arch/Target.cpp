//===- Target.cpp - What to compile for -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Arch/Target.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace subarch;

std::vector<std::string> Target::features() const {
  std::vector<std::string> Features;
  if (SRAMECC)
    Features.emplace_back(*SRAMECC ? "+sramecc" : "-sramecc");
  if (XNACK)
    Features.emplace_back(*XNACK ? "+xnack" : "-xnack");
  return Features;
}

std::string Target::name() const {
  std::string Name = cpu().str();
  for (const std::string &Feature : features())
    Name += ":" + Feature.substr(1) + Feature.front();
  return Name;
}

std::vector<std::string> Target::imageNames() const {
  std::vector<std::string> Names;
  if (Code)
    Names.push_back(name());
  if (PTX)
    Names.push_back(ptxName());
  return Names;
}

std::string subarch::processorInTriple(StringRef Triple) {
  StringRef Version = Triple.split('-').first;
  if (!Version.consume_front("amdgpu") || Version.empty())
    return "";
  auto [Major, Minor] = Version.split('.');
  if (Minor.size() >= 2)
    return ("gfx" + Major + Minor).str();
  return ("gfx" + Major + (Minor.empty() ? "" : "-") + Minor + "-generic")
      .str();
}

void TargetList::add(const Target &T) {
  auto Known = find_if(Targets, [&](const Target &K) { return K.sameID(T); });
  if (Known == Targets.end())
    return Targets.push_back(T);
  // One compile serves both images, so the newer source wins.
  if (Known->source().NV.Number < T.source().NV.Number || !T.Virtual)
    Known->Virtual = T.Virtual;
  Known->Code |= T.Code;
  Known->PTX |= T.PTX;
  Known->IsAPU &= T.IsAPU;
}

void TargetList::add(const TargetList &Others) {
  for (const Target &T : Others)
    add(T);
}

void TargetList::remove(const TargetList &Others) {
  for (const Target &Gone : Others)
    for (Target &T : Targets) {
      if (T.Processor != Gone.Processor ||
          (Gone.XNACK && Gone.XNACK != T.XNACK) ||
          (Gone.SRAMECC && Gone.SRAMECC != T.SRAMECC))
        continue;
      T.PTX = false;
      T.Code &= !Gone.Code;
    }
  erase_if(Targets, [](const Target &T) { return !T.Code && !T.PTX; });
}

Error TargetList::checkConflicts() const {
  for (auto [Index, A] : enumerate(Targets))
    for (const Target &B : drop_begin(Targets, Index + 1)) {
      if (A.Processor != B.Processor)
        continue;
      bool XNACK = A.XNACK.has_value() != B.XNACK.has_value();
      if (XNACK || A.SRAMECC.has_value() != B.SRAMECC.has_value())
        return createStringError(A.name() + " and " + B.name() +
                                 " cannot be built together: state " +
                                 (XNACK ? "xnack" : "sramecc") +
                                 " in both or in neither");
    }
  return Error::success();
}

TargetList TargetList::only(Vendor V) const {
  TargetList Result;
  copy_if(Targets, std::back_inserter(Result.Targets),
          [V](const Target &T) { return T.vendor() == V; });
  return Result;
}

bool TargetList::isMixed() const {
  return any_of(
      Targets, [&](const Target &T) { return T.vendor() != front().vendor(); });
}
