//===- FailingSizes.cpp - Launches that fail for some sizes ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Decide/Findings.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace subarch;

/// Positions in SizedLaunch::Sizes.
enum : unsigned { FirstOfGrid = 0, FirstOfBlock = 3, SharedBytes = 6 };

namespace {

/// The most that a size may be.
struct Limit {
  int64_t Most;
  LaunchFailure::Type Kind;
  std::string Cause, Cure;
  unsigned Axis = 0;
};

/// A launch, as one chain of callers makes it.
struct Instance {
  const SourceRecord *Source;
  SizedLaunch Launch;
  /// The call that has given it a size, or none.
  SourcePlace Caller;
};

class SizeJudge {
public:
  SizeJudge(const Project &P, const TargetList &Devices, bool WantsZeroGrids);

  void judge(const SourceRecord &Source);

  std::vector<Finding> Findings;

private:
  void expand(const Instance &I, unsigned Depth);
  void judge(const Instance &I, const Target &T);
  void check(const Instance &I, const Target &T, const SizeFormula &Size,
             const Limit &L);
  void checkIndices(const Instance &I, const Target &T, const ProjectKernel &K);
  std::optional<Limit> sharedLimit(const ProjectKernel &K,
                                   const KernelLimits &Limits) const;
  const ProjectKernel *kernelOf(const Instance &I) const;

  const TargetList &Devices;
  bool WantsZeroGrids;
  TargetList Targets;
  unsigned Budget = 0;
  StringMap<std::vector<std::pair<const SourceRecord *, const SizedCall *>>>
      Callers;
  StringMap<std::vector<const ProjectKernel *>> Kernels;
  /// By kernel, where "" stands for any; INT64_MAX if it is no constant.
  StringMap<int64_t> OptIns;
  std::map<std::pair<const SourceRecord *, StringRef>,
           std::vector<const Hazard *>>
      Hazards;
};

} // namespace

SizeJudge::SizeJudge(const Project &P, const TargetList &Devices,
                     bool WantsZeroGrids)
    : Devices(Devices), WantsZeroGrids(WantsZeroGrids) {
  for (const SourceRecord &Source : P.sources()) {
    for (const SizedCall &Call : Source.Flow.Calls)
      Callers[Call.Callee].emplace_back(&Source, &Call);
    for (const SizedLaunch &Setting : Source.Flow.OptIns) {
      const SizeFormula &Bytes = Setting.Sizes.front();
      int64_t &Most =
          OptIns[Setting.Kernel.Kind == SizeFormula::Kernel ? Setting.Kernel.Key
                                                            : ""];
      Most = std::max(Most, Bytes.Kind == SizeFormula::Number ? Bytes.Value
                                                              : INT64_MAX);
    }
    for (const Hazard &H : Source.Flow.Hazards)
      Hazards[{&Source, H.Kernel}].push_back(&H);
  }
  for (const ProjectKernel &K : P.kernels())
    Kernels[K.Entry->Name].push_back(&K);
}

/// Whether \p Name is a launch's own size, and so no input of a program.
static bool namesLaunchSize(StringRef Name) {
  return any_of(
      std::array{"block", "grid", "shared", "shmem", "smem", "thread", "warp"},
      [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

/// No picture has such a side. No array has such rows, and a count of elements
/// goes on the x axis.
static int64_t largestInput(StringRef Name) {
  return Name.contains_insensitive("height") ||
                 Name.contains_insensitive("width")
             ? 1 << 19
             : 1 << 28;
}

static SizeFormula withArguments(const SizeFormula &F, const SizedCall &Call) {
  return F.map([&](const SizeFormula &Leaf) {
    if (Leaf.Kind != SizeFormula::Parameter)
      return Leaf;
    auto Found = find(Call.Keys, Leaf.Key);
    SizeFormula Given = Found == Call.Keys.end()
                            ? SizeFormula()
                            : Call.Arguments[Found - Call.Keys.begin()];
    Given.IsCompared |= Leaf.IsCompared;
    // The reader is shown the function that makes a size of an input.
    if (Given.Kind != SizeFormula::Kernel &&
        (!namesLaunchSize(Leaf.Name) || StringRef(Leaf.Key).ends_with("()")))
      std::tie(Given.Name, Given.Place) = std::tie(Leaf.Name, Leaf.Place);
    return Given;
  });
}

void SizeJudge::expand(const Instance &I, unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  auto IsOpen = [](const SizeFormula &F) {
    return F.has(SizeFormula::Parameter);
  };
  auto Found = Callers.find(I.Launch.Function);
  if (Found == Callers.end() ||
      !(IsOpen(I.Launch.Kernel) || any_of(I.Launch.Sizes, IsOpen))) {
    for (const Target &T : Targets)
      judge(I, T);
    return;
  }
  for (auto [Source, Call] : Found->second) {
    // Each source has its own copy of an inline function, and judges that.
    if (Depth == MaxDepth || !Budget ||
        (IsOpen(I.Launch.Kernel) && Source != I.Source))
      continue;
    --Budget;
    Instance Outer = I;
    Outer.Launch.Function = Call->Function;
    Outer.Launch.Kernel = withArguments(I.Launch.Kernel, *Call);
    for (SizeFormula &Size : Outer.Launch.Sizes)
      Size = withArguments(Size, *Call);
    if (IsOpen(I.Launch.Kernel))
      Outer.Launch.Place = Call->Place;
    else
      Outer.Caller = Call->Place;
    expand(Outer, Depth + 1);
  }
}

const ProjectKernel *SizeJudge::kernelOf(const Instance &I) const {
  auto Found = Kernels.find(I.Launch.Kernel.Key);
  if (I.Launch.Kernel.Kind != SizeFormula::Kernel || Found == Kernels.end())
    return nullptr;
  for (const ProjectKernel *K : Found->second)
    if (K->Source == I.Source)
      return K;
  return Found->second.size() == 1 ? Found->second.front() : nullptr;
}

void SizeJudge::check(const Instance &I, const Target &T,
                      const SizeFormula &Size, const Limit &L) {
  for (const SizeFormula &Arm : Size.arms()) {
    std::optional<int64_t> Most = Arm.most();
    if (!Most || *Most <= L.Most)
      continue;
    auto [Input, Threshold] = Arm.exceeds(L.Most);
    bool IsChosen = *Most != INT64_MAX,
         IsFixed = Input.Kind == SizeFormula::Number;
    // Such a caller may mean another branch, and so another kernel.
    if ((IsChosen && I.Caller.Line && I.Launch.IsConditional) ||
        (!IsChosen && Input.Parts.empty() && namesLaunchSize(Input.Name)) ||
        (!IsFixed && (Threshold > largestInput(Input.Name) || Threshold < 1)))
      continue;
    std::string When =
        IsFixed ? "" : formatv("{0} > {1}", Input.str(), Threshold).str();
    if (!Arm.Condition.empty())
      When = Arm.Condition + (IsFixed ? "" : " and " + When);
    When = !When.empty() ? "when " + When
                         : formatv("with a size of {0}", *Most).str();
    Finding F{I.Launch.Place,
              I.Launch.Kernel.Kind == SizeFormula::Kernel ? I.Launch.Kernel.Key
                                                          : "",
              T.name(),
              {IsChosen || L.Kind == LaunchFailure::Swapped
                   ? L.Kind
                   : LaunchFailure::InputSize,
               L.Cause, L.Cure, When},
              I.Source->Source};
    F.SetAt = IsFixed && I.Caller.Line ? I.Caller
              : Arm.Place.Line         ? Arm.Place
                                       : I.Launch.Place;
    F.Threshold = Threshold;
    F.Axis = L.Axis;
    Findings.push_back(std::move(F));
  }
}

static Limit threadLimit(const KernelLimits &K) {
  const Arch &A = K.Processor;
  if (K.Declared.Threads.Max < A.MaxThreadsPerBlock)
    return {K.Declared.Threads.Max, LaunchFailure::Bound,
            formatv("the kernel is declared with at most {0} threads on {1}",
                    K.Declared.Threads.Max, A.Name),
            "change the block or the kernel's bound"};
  uint32_t Most = A.MaxThreadsPerBlock;
  while (K.Code.Registers && A.traits().HasPTX && Most > A.WarpSize &&
         registersForbid(A, K.Code, Most))
    Most -= A.WarpSize;
  if (Most < A.MaxThreadsPerBlock)
    return {Most, LaunchFailure::Registers,
            formatv("only {0} threads of {1} registers fit a block on {2}",
                    Most, K.Code.Registers, A.Name),
            "declare __launch_bounds__, or limit the block"};
  return {Most, LaunchFailure::Size,
          formatv("a block has at most {0} threads on {1}", Most, A.Name),
          "limit the block, and loop in the kernel"};
}

std::optional<Limit> SizeJudge::sharedLimit(const ProjectKernel &K,
                                            const KernelLimits &Limits) const {
  const Arch &A = Limits.Processor;
  if (!Limits.MayOptIn || !A.traits().HasSharedOptIn)
    return Limit{
        int64_t(A.SharedPerBlock) - Limits.Code.SharedBytes,
        LaunchFailure::SharedMemory,
        formatv("a block has at most {0} bytes of shared memory on {1}{2}",
                A.SharedPerBlock, A.Name,
                A.traits().HasSharedOptIn ? ", with no opt-in" : ""),
        A.traits().HasSharedOptIn ? "raise the kernel's limit with "
                                    "cudaFuncSetAttribute, or test the size"
                                  : "test the size"};
  auto Found = OptIns.find(K.Entry->Name);
  if (Found == OptIns.end() || Found->second == INT64_MAX ||
      OptIns.contains("") || K.Open || any_of(K.Uses, [](const KernelUse &Use) {
        return Use.Entry->Handle.HasLaunchAttributes;
      }))
    return std::nullopt;
  return Limit{
      Found->second, LaunchFailure::SharedMemory,
      formatv(
          "the kernel has opted in to only {0} bytes of dynamic shared memory",
          Found->second),
      "opt in to the launch's amount"};
}

void SizeJudge::checkIndices(const Instance &I, const Target &T,
                             const ProjectKernel &K) {
  auto Found = Hazards.find({K.Source, K.Entry->Name});
  if (Found == Hazards.end())
    return;
  for (const Hazard *H : Found->second) {
    const SizeFormula &Grid = I.Launch.Sizes[FirstOfGrid],
                      &Factor =
                          H->Factor.Kind == SizeFormula::Trusted
                              ? I.Launch
                                    .Sizes[FirstOfBlock + H->Factor.Value % 3]
                              : H->Factor;
    int64_t Most = H->IsSigned ? INT32_MAX : UINT32_MAX;
    if (H->Kind != Hazard::IndexWraps || Grid.most() != INT64_MAX ||
        Factor.most().value_or(1) == 1)
      continue;
    auto [Input, Threshold] =
        Factor.Kind == SizeFormula::Number
            ? Grid.exceeds(Most / std::max<int64_t>(Factor.Value, 1) + 1)
            : std::pair(
                  SizeFormula::combine(SizeFormula::Multiply, Grid, Factor),
                  Most);
    // A count of 32 bits cannot get there, and a quotient's other factor may be
    // the very divisor.
    if ((Threshold >= INT32_MAX && Input.Parts.empty() && Input.Value <= 32) ||
        (Factor.Kind != SizeFormula::Number && Grid.has(SizeFormula::Divide)) ||
        Threshold > 2 * int64_t(UINT32_MAX) || namesLaunchSize(Input.Name))
      continue;
    Findings.push_back({H->Place,
                        H->Kernel,
                        T.name(),
                        {LaunchFailure::IndexWraps,
                         H->Text + " wraps in 32 bits before it is widened",
                         "widen blockIdx.x first",
                         formatv("when {0} > {1}", Input.str(), Threshold)},
                        I.Source->Source,
                        false,
                        Grid.Place,
                        Threshold});
  }
}

void SizeJudge::judge(const Instance &Given, const Target &T) {
  const Arch &A = *T.Processor;
  Instance I = Given;
  std::vector<SizeFormula> &Sizes = I.Launch.Sizes;
  for (SizeFormula &Size : Sizes)
    Size = Size.map([&](SizeFormula Leaf) {
      if (Leaf.Kind == SizeFormula::WarpSize ||
          Leaf.Kind == SizeFormula::MaxThreads)
        std::tie(Leaf.Kind, Leaf.Value) =
            std::pair(SizeFormula::Number, Leaf.Kind == SizeFormula::WarpSize
                                               ? A.WarpSize
                                               : A.MaxThreadsPerBlock);
      return Leaf;
    });
  for (unsigned Axis : seq(3U)) {
    const SizeFormula &Blocks = Sizes[FirstOfGrid + Axis];
    check(I, T, Blocks,
          {A.MaxGrid[Axis], LaunchFailure::Size,
           formatv("a grid has at most {0} blocks along {1} on {2}",
                   A.MaxGrid[Axis], "xyz"[Axis], A.Name),
           "use the x axis, or limit this one and loop in the kernel", Axis});
    if (auto [Input, Threshold] = Blocks.exceeds(0);
        WantsZeroGrids && Blocks.most() == INT64_MAX && Threshold >= 0 &&
        !Blocks.has(SizeFormula::Max) &&
        !Blocks.has([](const SizeFormula &F) { return F.IsCompared; }))
      Findings.push_back(
          {I.Launch.Place,
           I.Launch.Kernel.Key,
           T.name(),
           {LaunchFailure::ZeroGrid, "a grid cannot be empty",
            "launch only if there is work",
            formatv("when {0} < {1}", Input.str(), Threshold + 1)},
           I.Source->Source,
           false,
           Blocks.Place,
           INT64_MAX});
  }

  const ProjectKernel *K = kernelOf(I);
  KernelLimits Limits = K ? limitsOf(*K, T) : KernelLimits{A};
  SizeFormula Threads = Sizes[FirstOfBlock];
  for (const SizeFormula &Axis : ArrayRef(Sizes).slice(FirstOfBlock + 1, 2)) {
    SourcePlace Place =
        Threads.Kind == SizeFormula::Number ? Axis.Place : Threads.Place;
    Threads = SizeFormula::combine(SizeFormula::Multiply, Threads, Axis);
    Threads.Place = Place.Line ? Place : Sizes[FirstOfBlock].Place;
  }
  Limit OfBlock = threadLimit(Limits);
  if (const SizeFormula &Grid = Sizes[FirstOfGrid];
      Grid.Kind == SizeFormula::Number && Grid.Value >= A.WarpSize / 2 &&
      Threads.has([&](const SizeFormula &F) {
        return F.Kind == SizeFormula::Divide &&
               F.Parts[1].Kind == SizeFormula::Number &&
               F.Parts[1].Value == Grid.Value;
      }))
    OfBlock = {OfBlock.Most, LaunchFailure::Swapped,
               "its grid and block look swapped", "give the grid first"};
  check(I, T, Threads, OfBlock);
  check(I, T, Sizes[FirstOfBlock + 2],
        {A.MaxBlock[2], LaunchFailure::Size,
         formatv("a block has at most {0} threads along z on {1}",
                 A.MaxBlock[2], A.Name),
         "use another axis"});
  if (!K)
    return;
  if (std::optional<Limit> OfShared = sharedLimit(*K, Limits))
    check(I, T, Sizes[SharedBytes], *OfShared);
  checkIndices(I, T, *K);
}

void SizeJudge::judge(const SourceRecord &Source) {
  // Each launch may be followed to this many calls, which keeps the work
  // linear.
  constexpr unsigned MaxCalls = 256;
  Targets = targetsToJudge(Source, Devices);
  for (const SizedLaunch &L : Source.Flow.Launches) {
    Budget = MaxCalls;
    expand({&Source, L}, 0);
  }
  auto Wide = find_if(
      Targets, [](const Target &T) { return T.Processor->WarpSize == 64; });
  for (const Hazard &H : Source.Flow.Hazards)
    if (H.Kind == Hazard::BallotIsCut && Wide != Targets.end())
      Findings.push_back(
          {H.Place,
           H.Kernel,
           Wide->name(),
           {LaunchFailure::BallotIsCut,
            H.Text + " is cut to 32 bits, and a wave has 64 lanes",
            "keep it in 64 bits", "on " + Wide->name()},
           Source.Source,
           false,
           H.Place});
}

std::vector<Finding> subarch::findFailingSizes(const Project &P,
                                               ArrayRef<Finding> Sure,
                                               Silencer IsSilenced,
                                               const TargetList &Devices,
                                               bool WantsZeroGrids) {
  SizeJudge Judge(P, Devices, WantsZeroGrids);
  for (const SourceRecord &Source : P.sources())
    Judge.judge(Source);
  std::vector<Finding> &All = Judge.Findings;
  auto Rank = [](const Finding &F) {
    return std::tuple(
        F.Failure.isRisk() ? F.Threshold + (F.Threshold < INT64_MAX) : 0,
        F.Place.key(), F.Threshold, StringRef(F.Symbol));
  };
  sort(All,
       [&](const Finding &A, const Finding &B) { return Rank(A) < Rank(B); });

  std::set<SourcePlace> Failing;
  for (const Finding &F : Sure)
    if (F.Failure.Kind != LaunchFailure::NoImage)
      Failing.insert(F.Place);
  // One line sets the size for all instantiations, targets and callers.
  std::set<std::tuple<std::string, unsigned, LaunchFailure::Type, unsigned>>
      Seen;
  erase_if(All, [&](const Finding &F) {
    LaunchFailure::Type Kind = F.Failure.Kind;
    const SourcePlace &Line =
        Kind == LaunchFailure::IndexWraps ? F.Place : F.SetAt;
    return Failing.count(F.Place) ||
           !Seen.emplace(Line.File, Line.Line, Kind, F.Axis).second ||
           IsSilenced(F.Place, Kind) || IsSilenced(F.SetAt, Kind);
  });
  return std::move(All);
}
