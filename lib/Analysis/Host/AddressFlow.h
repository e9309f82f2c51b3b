//===- AddressFlow.h - Where a kernel's address can go ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A launcher may keep kernels in a map or a list. This gathers the region of
// values and memory that is linked with an address, in either direction and
// with no regard for fields. If no part of the region is visible outside the
// file, the launches in the region are the only ones that can get the address.
//
// A value that is narrower than a pointer is followed only forwards. So a key
// may pair the address with the number of a device, which comes from outside.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_ADDRESSFLOW_H
#define SUBARCH_LIB_ANALYSIS_HOST_ADDRESSFLOW_H

#include "KernelChoices.h"
#include "LaunchMarkers.h"
#include <deque>
#include <map>

namespace subarch {

class AddressFlow {
public:
  struct Region {
    /// Operands that launch a kernel, query it or set its attributes.
    llvm::SmallSetVector<llvm::Use *, 4> Operands;
    /// Whether the address may get out of sight.
    bool IsOpen = false;
    /// Whether that is only because the region is too large.
    bool IsOverBudget = false;
  };

  AddressFlow(const LaunchMarkers &Markers, const KernelChoices &Choices)
      : Markers(Markers), Choices(Choices) {}

  /// Where the address that \p U uses can go from there.
  const Region &follow(llvm::Use &U);

private:
  /// One call of a function that other files may call too. Null stands for
  /// every call of a function.
  struct Frame {
    llvm::CallBase *Call;
    const Frame *Parent;
    unsigned Depth;
  };
  using Node = std::pair<llvm::Value *, const Frame *>;
  using Site = std::pair<llvm::CallBase *, const Frame *>;

  void add(llvm::Value *V, const Frame *In);
  void addSource(llvm::Value *V, const Frame *In);
  void addOperands(llvm::User &U, const Frame *In);
  const Frame *enter(llvm::CallBase &Call, const Frame *From);
  llvm::SmallVector<Site> callsOf(llvm::Function &F, const Frame *In);
  void visitDefinition(llvm::Value &V, const Frame *In);
  void visitUse(llvm::Use &U, const Frame *In);
  void visitCall(llvm::CallBase &Call, llvm::Use &U, const Frame *In);

  const LaunchMarkers &Markers;
  const KernelChoices &Choices;
  std::map<Site, Frame> Frames;
  /// The last is being filled.
  std::deque<Region> Regions;
  llvm::DenseMap<Node, const Region *> RegionOf;
  llvm::SmallVector<Node> Pending;
  llvm::SmallPtrSet<const llvm::Constant *, 16> SeenConstants;
};

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_ADDRESSFLOW_H
