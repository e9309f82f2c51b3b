//===- Report.cpp - What Subarch does for each kernel ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Report/Report.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Page =
#include "ReportPage.inc"
    ;

namespace {

/// One kernel or copy, on one target.
struct Row {
  const SourceRecord &Source;
  const KernelBuild &Build;
  /// The block at which occupancy is given.
  unsigned Threads;

  std::string detail() const {
    const KernelSummary &K = Build.Summary;
    return K.Cause ? K.Cause.str(K.Known.hasDeclaredBound()) : K.Detail;
  }
  std::optional<Resources> own() const {
    return Source.Compiler.empty() ? std::nullopt : Build.Own;
  }
  bool cannotLaunch(const std::optional<Resources> &R) const {
    return R && registersForbid(Build.processor(), *R, Threads);
  }
};

struct Total {
  StringRef Key, Label;
  size_t Count;
};

struct Miss {
  Obstacle Example;
  std::string Symbol;
  size_t Count = 0;

  /// Without the names and the place of any one kernel.
  std::string reason() const {
    Obstacle Any(Example.Kind, Example.Kind == Obstacle::Stated || Count == 1
                                   ? StringRef(Example.Subject)
                                   : "...");
    return join(split(Any.str(), " in ''"), "");
  }
};

/// What a report says, in the order in which it says it.
struct Contents {
  explicit Contents(const Report &R);

  /// The folder that all sources lie below.
  StringRef Root;
  std::vector<Total> Totals;
  std::vector<Advice> ToDo;
  std::vector<Miss> Misses;
  std::vector<Row> Rows;
};

} // namespace

/// The largest block that is known, if any.
static unsigned threadsOf(const KernelBuild &Build, const ProjectKernel *K) {
  const Interval &Bound = Build.Summary.Facts.Threads;
  unsigned Limit = Build.processor().MaxThreadsPerBlock;
  if (unsigned Most = K ? K->maxThreads() : 0;
      Most && Most <= std::min(Bound.Max, Limit))
    return Most;
  if (Build.Summary.LaunchedThreads)
    return Build.Summary.LaunchedThreads;
  return Bound.Max < Limit || Bound.isExact() ? Bound.Max : UsualThreads;
}

Contents::Contents(const Report &R)
    : ToDo(advise(R.Whole, R.Findings, R.Tried)) {
  ArrayRef<SourceRecord> Sources = R.Whole.sources();
  size_t Kernels = 0, Bounded = 0, Copied = 0, Spilling = 0;
  std::map<Obstacle::Type, Miss> ByKind;
  Root = Sources.empty() ? "" : sys::path::parent_path(Sources.front().Source);
  for (const SourceRecord &Source : Sources) {
    while (Root.size() > 1 && pathBelow(Root, Source.Source) == Source.Source)
      Root = sys::path::parent_path(Root);
    // A kernel counts once, whatever its targets.
    std::set<StringRef> All, WithBound, WithCopy, WithSpills, Missed;
    for (const KernelBuild &Build : Source.Builds) {
      const KernelSummary &K = Build.Summary;
      if (Build.Ours || Build.Own || Build.Stock)
        Rows.push_back(
            {Source, Build, threadsOf(Build, R.Whole.kernelOf(Build))});
      if (!K.Original.empty()) {
        WithCopy.insert(K.Original);
        continue;
      }
      All.insert(K.Name);
      Obstacle Cause = missOf(Build);
      if (!Cause && (K.Facts.Origins & FromLaunches))
        WithBound.insert(K.Name);
      if (Build.Own && Build.Own->SpillBytes)
        WithSpills.insert(K.Name);
      if (Cause && Missed.insert(K.Name).second)
        ++ByKind.try_emplace(Cause.Kind, Miss{Cause, K.Name})
              .first->second.Count;
    }
    Kernels += All.size();
    Bounded += WithBound.size();
    Copied += WithCopy.size();
    Spilling += WithSpills.size();
  }
  append_range(Misses, make_second_range(ByKind));
  sort(Misses, [](const Miss &A, const Miss &B) {
    return std::tie(B.Count, A.Example.Kind) <
           std::tie(A.Count, B.Example.Kind);
  });
  auto IsUnread = [](const SourceRecord &S) { return !S.Problem.empty(); };
  Totals = {{"sources", "sources", Sources.size()},
            {"unread", "sources not read", size_t(count_if(Sources, IsUnread))},
            {"kernels", "kernels", Kernels},
            {"bounded", "bounded by their launches", Bounded},
            {"specialized", "with a copy", Copied},
            {"spilling", "that spill", Spilling},
            {"failing", "failing launches",
             size_t(count_if(R.Findings, std::mem_fn(&Finding::willFail)))},
            {"risks", "risks from inputs",
             size_t(count_if(R.Findings, [](const Finding &F) {
               return F.Failure.isRisk();
             }))}};
}

void subarch::printDiagnostic(raw_ostream &OS, const SourcePlace &Place,
                              StringRef Kind, const Twine &Text) {
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << Place.File << ':' << std::max(Place.Line, 1U) << ':'
      << std::max(Place.Column, 1U) << ": ";
  WithColor(OS, Kind == "note"    ? HighlightColor::Note
                : Kind == "error" ? HighlightColor::Error
                                  : HighlightColor::Warning)
      << Kind << ": ";
  OS << Text << '\n';
}

json::Object subarch::asJSON(const SourcePlace &Place) {
  return json::Object{{"file", json::fixUTF8(Place.File)},
                      {"line", std::max(Place.Line, 1U)},
                      {"column", std::max(Place.Column, 1U)}};
}

json::Value subarch::asJSON(const Finding &F) {
  json::Object Result = asJSON(F.Place);
  Result["check"] = LaunchFailure::checkName(F.Failure.Kind);
  Result["kernel"] = json::fixUTF8(sourceName(F.Symbol));
  Result["symbol"] = json::fixUTF8(F.Symbol);
  Result["target"] = F.Target;
  Result["message"] = json::fixUTF8(F.Failure.message(F.Symbol));
  Result["cure"] = F.Failure.Cure;
  Result["fixed"] = F.IsFixed;
  Result["risk"] = F.Failure.isRisk();
  Result["cause"] = json::fixUTF8(F.Failure.Cause);
  if (!F.Failure.When.empty()) {
    Result["when"] = json::fixUTF8(F.Failure.When);
    Result["set_at"] = asJSON(F.SetAt);
  }
  return Result;
}

static json::Value figuresOf(const Row &K, const std::optional<Resources> &R,
                             unsigned MaxThreads) {
  if (!R)
    return nullptr;
  const Arch &A = K.Build.processor();
  json::Array Curve;
  for (unsigned Threads = A.WarpSize;
       Threads <=
       alignTo(std::min(MaxThreads, A.MaxThreadsPerBlock), A.WarpSize);
       Threads += A.WarpSize)
    Curve.push_back(occupancyPercent(A, *R, Threads));
  return json::Object{{"registers", R->Registers},
                      {"spill_bytes", R->SpillBytes},
                      {"shared_bytes", R->SharedBytes},
                      {"code_bytes", R->CodeBytes},
                      {"occupancy_percent", occupancyPercent(A, *R, K.Threads)},
                      {"occupancy_by_warps", std::move(Curve)},
                      {"registers_forbid_launch", K.cannotLaunch(R)}};
}

static json::Value describe(const Row &K) {
  const KernelSummary &Summary = K.Build.Summary;
  json::Object Result{
      {"name", json::fixUTF8(portableName(Summary.Name))},
      {"symbol", json::fixUTF8(Summary.Name)},
      {"file", json::fixUTF8(sys::path::filename(K.Source.Source))},
      {"path", json::fixUTF8(K.Source.Source)},
      {"target", K.Build.Target},
      {"warp_size", K.Build.processor().WarpSize},
      {"bound", Summary.Facts.describeBlock()},
      {"origin", formatOrigins(Summary.Facts.Origins | FromTable)},
      {"detail", json::fixUTF8(K.detail())},
      {"threads", K.Threads},
      {"subarch", figuresOf(K, K.Build.Ours, Summary.Facts.Threads.Max)},
      {"stock", figuresOf(K, K.Build.Stock, Interval::Unbounded)}};
  if (K.own()) {
    Result["compiler"] = json::fixUTF8(K.Source.Compiler);
    Result["own"] = figuresOf(K, K.own(), Interval::Unbounded);
  }
  return Result;
}

json::Object Report::toJSON() const {
  Contents C(*this);
  json::Object Totals;
  for (const Total &T : C.Totals)
    Totals[T.Key] = T.Count;
  json::Array ToDo, Misses;
  for (const Advice &Item : C.ToDo) {
    json::Object Entry = asJSON(Item.Place);
    Entry["kernel"] = json::fixUTF8(sourceName(Item.Symbol));
    Entry["action"] = json::fixUTF8(Item.Action);
    Entry["gain"] = json::fixUTF8(Item.Result.Text);
    ToDo.push_back(std::move(Entry));
  }
  for (const Miss &M : C.Misses)
    Misses.push_back(
        json::Object{{"kind", M.Example.name()},
                     {"reason", json::fixUTF8(M.reason())},
                     {"kernels", M.Count},
                     {"example", json::fixUTF8(sourceName(M.Symbol))}});
  auto Convert = [](const Finding &F) { return asJSON(F); };
  return json::Object{{"version", 1},
                      {"root", json::fixUTF8(C.Root)},
                      {"totals", std::move(Totals)},
                      {"advice", std::move(ToDo)},
                      {"misses", std::move(Misses)},
                      {"findings", json::Array(map_range(Findings, Convert))},
                      {"kernels", json::Array(map_range(C.Rows, describe))}};
}

static void printKernel(raw_ostream &OS, const Row &K, StringRef File) {
  const KernelBuild &Build = K.Build;
  const LaunchFacts &Facts = Build.Summary.Facts;
  OS << portableName(Build.Summary.Name) << " on " << Build.Target
     << (File.empty() ? "" : ", in ") << File << "\n  " << Facts.describeBlock()
     << ", from " << formatOrigins(Facts.Origins | FromTable)
     << (K.detail().empty() ? "" : "; " + K.detail()) << '\n';
  auto Line = [&](StringRef Label, StringRef Stock, StringRef Ours,
                  StringRef Own) {
    OS << formatv("  {0,-26}{1,8}{2,9}", Label, Stock, Ours);
    if (K.own())
      OS << formatv(" {0,8}", Own);
    OS << '\n';
  };
  Line("", "stock", "Subarch", K.Source.Compiler);
  auto Figures = [&](const Twine &Label,
                     function_ref<std::string(const Resources &)> Get) {
    auto Cell = [&](const std::optional<Resources> &R) {
      return R ? Get(*R) : "-";
    };
    Line(Label.str(), Cell(Build.Stock), Cell(Build.Ours), Cell(K.own()));
  };
  for (auto [Label, Field] : {std::pair{"registers", &Resources::Registers},
                              {"spilled bytes", &Resources::SpillBytes},
                              {"shared bytes", &Resources::SharedBytes},
                              {"code bytes", &Resources::CodeBytes}})
    Figures(Label,
            [Field = Field](const Resources &R) { return utostr(R.*Field); });
  Figures(
      "occupancy at " + Twine(K.Threads) + " threads", [&](const Resources &R) {
        return utostr(occupancyPercent(Build.processor(), R, K.Threads)) + "%";
      });
  if (const std::optional<Resources> Used = K.own() ? K.own() : Build.Ours;
      Used && K.cannotLaunch(Used))
    OS << "  cannot launch: " << K.Threads << " threads of " << Used->Registers
       << " registers do not fit; declare __launch_bounds__(" << K.Threads
       << ")\n";
  else if (!K.own() && K.cannotLaunch(Build.Stock))
    OS << "  without Subarch, its registers would forbid this launch\n";
}

static void printSummary(raw_ostream &OS, const Contents &C) {
  OS << "Totals for " << C.Root << '\n';
  for (const Total &T : C.Totals)
    OS << formatv("  {0,6}  {1}\n", T.Count, T.Label);
  OS << "\nMost worth doing\n" << (C.ToDo.empty() ? "  nothing\n" : "");
  for (auto [Index, Item] : enumerate(C.ToDo))
    OS << formatv("  {0,2}. {1}:{2}: '{3}'\n      do:   {4}\n      gain: {5}\n",
                  Index + 1, pathBelow(C.Root, Item.Place.File),
                  std::max(Item.Place.Line, 1U), sourceName(Item.Symbol),
                  Item.Action, Item.Result.Text);
  OS << "\nWhy kernels get no bound\n" << (C.Misses.empty() ? "  none\n" : "");
  for (const Miss &M : C.Misses)
    OS << formatv("  {0,6}  {1}\n", M.Count, M.reason());
  OS << "\nKernels\n";
}

Report::Format Report::formatOf(StringRef Path, Format Default) {
  return Path.ends_with_insensitive(".json")   ? JSON
         : Path.ends_with_insensitive(".html") ? HTML
                                               : Default;
}

void Report::print(raw_ostream &OS, Format F) const {
  if (F == JSON) {
    OS << json::Value(toJSON()) << '\n';
    return;
  }
  if (F == HTML) {
    // Without a '<', no name can end the script element.
    std::string Data = formatv("{0}", json::Value(toJSON()));
    auto [Before, After] = Page.split("@DATA@");
    OS << Before << join(split(Data, '<'), "\\u003c") << After;
    return;
  }
  Contents C(*this);
  if (F == Text)
    printSummary(OS, C);
  interleave(
      C.Rows, OS,
      [&](const Row &K) {
        printKernel(OS, K, F == Text ? pathBelow(C.Root, K.Source.Source) : "");
      },
      "\n");
}
