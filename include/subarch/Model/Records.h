//===- Records.h - What is known of a source --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// These are what a back end reads, and all that Decide may ask of a compiler.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_MODEL_RECORDS_H
#define SUBARCH_MODEL_RECORDS_H

#include "subarch/Arch/Occupancy.h"
#include "subarch/Facts/FactsFile.h"
#include "llvm/ADT/StringSet.h"

namespace subarch {

/// The launches in a source's host code.
struct HostRecord {
  std::vector<KernelEntry> Kernels;
};

/// What a function may do, in itself or in what it calls.
struct Effects {
  enum Kind : unsigned {
    /// Calls through a pointer, or calls what the module does not define.
    CallsUnknown = 1 << 0,
    /// Calls a function that may stay a call when device code is linked.
    CallsLinkable = 1 << 1,
    /// Uses a variable that outlives the launch, or a function's address. Each
    /// image has its own of both.
    UsesImage = 1 << 2,
    UsesClusters = 1 << 3,
    /// Has inline assembly that defines a symbol, and so cannot be repeated.
    DefinesSymbol = 1 << 4,
    /// Returns what another block may have just written.
    ReturnsPoll = 1 << 5,
    /// Acts on such a value.
    Polls = 1 << 6,
    /// Does so in a loop, and so may need that block to be resident.
    Waits = 1 << 7,
    CallsUndefined = 1 << 8,
  };

  /// Whether \p Name is one of the vendors' own services or math functions.
  /// They keep nothing in an image, and wait only for the host.
  static bool isService(llvm::StringRef Name) {
    return llvm::is_contained(
               {"vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect"},
               Name) ||
           Name.starts_with("__nv_") || Name.starts_with("__ocml_") ||
           Name.starts_with("__ockl_printf_") ||
           Name.starts_with("__ockl_fprintf_");
  }

  bool has(unsigned Any) const { return Kinds & Any; }
  unsigned Kinds = 0;
};

/// One kernel, as a target's front end has left it.
struct DeviceKernel {
  struct Parameter {
    enum { Integer, Aggregate, Other } Kind;
    bool IsRead;
  };

  std::string Name;
  SourcePlace Place;
  const Arch *Processor = nullptr;
  /// What the source, options and facts files say; and that within the table.
  LaunchFacts Declared, Known;
  /// What the host job and facts files say of its launches.
  std::vector<const KernelEntry *> FromHost;

  // The rest covers what it calls, and is read only if there are launches.
  Effects Code;
  /// An upper bound.
  uint64_t StaticShared = 0;
  std::vector<LaunchRead> Reads;
  std::vector<Parameter> Parameters;
  bool IsAddressTaken = false;
  bool IsOptimized = true;
  bool HasLargePrivateArray = false;
  bool HasLoop = false;

  /// Whether it uses the parameter that holds \p Argument.
  bool reads(const LaunchValue &Argument) const {
    return Argument.Index < Parameters.size() &&
           Parameters[Argument.Index].IsRead;
  }
};

struct DeviceRecord {
  std::vector<DeviceKernel> Kernels;
  /// A function that device code calls to change a graph's launches, or "".
  std::string GraphEdit;
  /// The names that the host proposes for copies, and that are in use.
  llvm::StringSet<> Taken;
};

/// What the command rules out.
struct Circumstances {
  /// Whether a back end will measure the code, and so the plan can be revised.
  bool IsMeasured = false;
  /// Why a kernel that the host does not list has no proof.
  Obstacle WhyNoLaunches;
  /// A target of the object that Subarch has no say in, or "".
  std::string OtherTarget;
};

/// What a command tells ptxas of registers. It ignores those flags for a kernel
/// that has a bound, so each bound must repeat them.
struct RegisterCap {
  /// As --maxrregcount, or 0.
  uint32_t Registers = 0;
  /// Whether registers are limited in a way that no directive can state.
  bool IsUnknown = false;
};

/// What one build of a target has given.
struct Measurement {
  bool Compiles = true;
  /// Whether its tools were to write machine code.
  bool HasCode = false;
  /// By symbol.
  ResourceMap Kernels;
};

} // namespace subarch

#endif // SUBARCH_MODEL_RECORDS_H
