//===- Target.h - What to compile for ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_TARGET_H
#define SUBARCH_ARCH_TARGET_H

#include "subarch/Arch/Arch.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"
#include <optional>
#include <string>
#include <vector>

namespace subarch {

/// An architecture, its target ID features, and the images wanted for it.
struct Target {
  const Arch *Processor = nullptr;
  /// Unset where the code is to run with either setting.
  std::optional<bool> SRAMECC;
  std::optional<bool> XNACK;
  bool Code = true;
  bool PTX = false;
  /// The older architecture whose PTX the code is built from, or null.
  const Arch *Virtual = nullptr;
  /// Whether it was named as the APU among a processor's products, which some
  /// build tools tell apart.
  bool IsAPU = false;

  Vendor vendor() const { return Processor->Maker; }
  llvm::StringRef triple() const { return vendorTriple(vendor()); }
  llvm::StringRef cpu() const { return Processor->Name; }
  /// The canonical name, such as "sm_90a" or "gfx90a:sramecc-:xnack+".
  std::string name() const;
  /// What the source is compiled for.
  const Arch &source() const { return Virtual ? *Virtual : *Processor; }
  /// Such as "compute_90a".
  std::string ptxName() const { return "compute_" + cpu().substr(3).str(); }
  /// The names of the images that are wanted.
  std::vector<std::string> imageNames() const;
  /// The target ID's features as LLVM spells them, such as "+xnack".
  std::vector<std::string> features() const;

  /// Whether both name one target, whichever images they want.
  bool sameID(const Target &Other) const {
    return Processor == Other.Processor && SRAMECC == Other.SRAMECC &&
           XNACK == Other.XNACK;
  }
};

/// The vendor whose GPUs \p T is for, or nothing for any other triple.
inline std::optional<Vendor> vendorOf(const llvm::Triple &T) {
  if (T.isNVPTX())
    return Vendor::NVIDIA;
  // The LLVM after 22 has a new name for the architecture.
  if (T.isAMDGCN() || T.getArchName().starts_with("amdgpu"))
    return Vendor::AMD;
  return std::nullopt;
}

/// The processor that a triple such as amdgpu9.0a-amd-amdhsa names, which the
/// table may lack; or "".
std::string processorInTriple(llvm::StringRef Triple);

/// Distinct targets in the order in which they were first named.
class TargetList {
public:
  /// Naming a target again adds to the images wanted for it.
  void add(const Target &T);
  void add(const TargetList &Others);
  /// A name without features removes every target ID of its processor, and a
  /// name for PTX alone removes only the PTX.
  void remove(const TargetList &Others);

  /// Fails on target IDs among which a runtime could not choose.
  llvm::Error checkConflicts() const;

  TargetList only(Vendor V) const;
  bool isMixed() const;

  auto begin() const { return Targets.begin(); }
  auto end() const { return Targets.end(); }
  bool empty() const { return Targets.empty(); }
  size_t size() const { return Targets.size(); }
  const Target &front() const { return Targets.front(); }

private:
  std::vector<Target> Targets;
};

} // namespace subarch

#endif // SUBARCH_ARCH_TARGET_H
