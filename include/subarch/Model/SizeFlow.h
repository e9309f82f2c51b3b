//===- SizeFlow.h - How a source computes its sizes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The scan's warnings of inputs come from these. They follow the source's
// words, and are no facts: no bound may rest on one.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_MODEL_SIZEFLOW_H
#define SUBARCH_MODEL_SIZEFLOW_H

#include "subarch/Facts/Obstacle.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <vector>

namespace subarch {

struct SizeFormula {
  enum Type {
    /// Something tests it, or it is not understood. It is never reported.
    Trusted,
    Number,
    /// Nothing in sight limits it.
    Input,
    /// An input that the function's callers give.
    Parameter,
    Kernel,
    /// What the runtime answers.
    WarpSize,
    MaxThreads,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Choice,
  };

  Type Kind = Trusted;
  /// A number, or the bits of an input.
  int64_t Value = 0;
  /// What the source calls it, or "".
  std::string Name;
  /// A parameter's position and fields, as in "2.x", or "2.()" for what its
  /// methods return; or a kernel's symbol.
  std::string Key;
  std::vector<SizeFormula> Parts;
  /// For an arm of a choice: when it is taken, or "".
  std::string Condition;
  /// Whether an input is compared with anything, zero included.
  bool IsCompared = false;
  /// Where it is set.
  SourcePlace Place;

  static SizeFormula number(int64_t N) { return {Number, N}; }
  /// Folds what it can.
  static SizeFormula combine(Type Kind, SizeFormula Left, SizeFormula Right);

  bool has(llvm::function_ref<bool(const SizeFormula &)> Test) const;
  bool has(Type Wanted) const {
    return has([&](const SizeFormula &Part) { return Part.Kind == Wanted; });
  }
  /// With what \p Replace gives in place of each leaf.
  SizeFormula
  map(llvm::function_ref<SizeFormula(const SizeFormula &)> Replace) const;
  /// A few formulas with no choice in them.
  std::vector<SizeFormula> arms() const;
  /// Its largest value, with INT64_MAX for no limit; nothing if it is trusted.
  std::optional<int64_t> most() const;
  /// The simplest part that must exceed a number for this to exceed \p Limit.
  std::pair<SizeFormula, int64_t> exceeds(int64_t Limit) const;
  std::string str() const;
};

struct SizedLaunch {
  /// The function that it stands in.
  std::string Function;
  SourcePlace Place;
  SizeFormula Kernel;
  /// The axes of the grid and of the block, and the bytes of shared memory.
  std::vector<SizeFormula> Sizes;
  /// Whether a parameter decides that it happens.
  bool IsConditional = false;
};

struct SizedCall {
  std::string Function, Callee;
  SourcePlace Place;
  /// Each with the Key of the parameter that it goes to.
  std::vector<std::string> Keys;
  std::vector<SizeFormula> Arguments;
};

/// Device code that is wrong for some launches or some GPUs.
struct Hazard {
  enum Type { IndexWraps, BallotIsCut } Kind = IndexWraps;
  std::string Kernel;
  SourcePlace Place;
  std::string Text;
  /// What multiplies blockIdx.x; Trusted for the block's size on the axis
  /// Value.
  SizeFormula Factor;
  bool IsSigned = false;
};

struct SizeFlow {
  std::vector<SizedLaunch> Launches;
  std::vector<SizedCall> Calls;
  /// Limits on dynamic shared memory: a Kernel, and one size.
  std::vector<SizedLaunch> OptIns;
  std::vector<Hazard> Hazards;
};

} // namespace subarch

#endif // SUBARCH_MODEL_SIZEFLOW_H
