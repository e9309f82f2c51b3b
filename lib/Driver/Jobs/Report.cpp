//===- Report.cpp - What Subarch did to each kernel -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report.h"
#include "subarch/Arch/Occupancy.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace subarch;

static constexpr StringLiteral Page =
#include "ReportPage.inc"
    ;

static std::string readableName(const KernelReport &K) {
  return demangle(withoutFileHash(K.Summary.Name));
}

static std::string detailOf(const KernelReport &K) {
  return K.Summary.Cause ? K.Summary.Cause.str() : K.Summary.Detail;
}

static Occupancy occupancyOf(const Arch &A, const Resources &R,
                             unsigned Threads) {
  return computeOccupancy(
      A, {Threads, unsigned(R.Registers), unsigned(R.SharedBytes)});
}

bool subarch::registersForbid(const Arch &A, const Resources &R,
                              unsigned Threads) {
  return !computeOccupancy(A, {Threads, unsigned(R.Registers)}).BlocksPerSM;
}

static unsigned percent(const Arch &A, const Resources &R, unsigned Threads) {
  return divideNearest(100 * occupancyOf(A, R, Threads).WarpsPerSM * A.WarpSize,
                       A.MaxThreadsPerSM);
}

/// The block at which occupancy is given: the largest that is known, if any.
static unsigned threadsOf(const KernelReport &K) {
  constexpr unsigned Usual = 256;
  if (K.Summary.LaunchedThreads)
    return K.Summary.LaunchedThreads;
  unsigned Bound = K.Summary.Facts.Threads.Max;
  return Bound < K.Processor->MaxThreadsPerBlock ||
                 K.Summary.Facts.Threads.isExact()
             ? Bound
             : Usual;
}

static bool cannotLaunch(const KernelReport &K, const Resources &R) {
  return registersForbid(*K.Processor, R, threadsOf(K));
}

static json::Value asJSON(const KernelReport &K, const Resources &R,
                          unsigned MaxThreads) {
  const Arch &A = *K.Processor;
  json::Array Curve;
  for (unsigned Threads = A.WarpSize; Threads <= MaxThreads;
       Threads += A.WarpSize)
    Curve.push_back(percent(A, R, Threads));
  return json::Object{{"registers", R.Registers},
                      {"spill_bytes", R.SpillBytes},
                      {"shared_bytes", R.SharedBytes},
                      {"code_bytes", R.CodeBytes},
                      {"occupancy_percent", percent(A, R, threadsOf(K))},
                      {"occupancy_by_warps", std::move(Curve)},
                      {"registers_forbid_launch", cannotLaunch(K, R)}};
}

static json::Value asJSON(ArrayRef<KernelReport> Kernels) {
  json::Array Rows;
  for (const KernelReport &K : Kernels) {
    const LaunchFacts &Facts = K.Summary.Facts;
    const Arch &A = *K.Processor;
    unsigned Most = std::min<uint64_t>(alignTo(Facts.Threads.Max, A.WarpSize),
                                       A.MaxThreadsPerBlock);
    Rows.push_back(json::Object{
        {"name", json::fixUTF8(readableName(K))},
        {"symbol", json::fixUTF8(K.Summary.Name)},
        {"file", json::fixUTF8(K.File)},
        {"target", K.TargetName},
        {"warp_size", A.WarpSize},
        {"bound", Facts.describeBlock()},
        {"origin", formatOrigins(Facts.Origins)},
        {"detail", json::fixUTF8(detailOf(K))},
        {"threads", threadsOf(K)},
        {"subarch", asJSON(K, K.Ours, Most)},
        {"stock",
         K.Stock ? asJSON(K, *K.Stock, A.MaxThreadsPerBlock) : nullptr}});
  }
  return json::Object{{"version", 1}, {"kernels", std::move(Rows)}};
}

static void printText(raw_ostream &OS, const KernelReport &K) {
  const Arch &A = *K.Processor;
  OS << readableName(K) << " on " << K.TargetName << "\n  "
     << K.Summary.Facts.describeBlock() << ", from "
     << formatOrigins(K.Summary.Facts.Origins)
     << (detailOf(K).empty() ? "" : "; " + detailOf(K)) << '\n';
  constexpr const char *Line = "  {0,-26}{1,8}{2,9}\n";
  OS << formatv(Line, "", "stock", "Subarch");
  auto Row = [&](const Twine &Label,
                 function_ref<std::string(const Resources &)> Get) {
    OS << formatv(Line, Label.str(), K.Stock ? Get(*K.Stock) : "-",
                  Get(K.Ours));
  };
  for (auto [Label, Field] : {std::pair{"registers", &Resources::Registers},
                              {"spilled bytes", &Resources::SpillBytes},
                              {"shared bytes", &Resources::SharedBytes},
                              {"code bytes", &Resources::CodeBytes}})
    Row(Label,
        [Field = Field](const Resources &R) { return utostr(R.*Field); });
  Row("occupancy at " + Twine(threadsOf(K)) + " threads",
      [&](const Resources &R) {
        return utostr(percent(A, R, threadsOf(K))) + "%";
      });
  if (cannotLaunch(K, K.Ours))
    OS << "  cannot launch: " << threadsOf(K) << " threads of "
       << K.Ours.Registers
       << " registers do not fit; declare __launch_bounds__(" << threadsOf(K)
       << ")\n";
  else if (K.Stock && cannotLaunch(K, *K.Stock))
    OS << "  without Subarch, its registers would forbid this launch\n";
}

Error subarch::writeReport(StringRef Path, ArrayRef<KernelReport> Kernels) {
  return writeFile(Path.empty() ? "-" : Path, [&](raw_ostream &OS) {
    if (Path.ends_with_insensitive(".json")) {
      OS << asJSON(Kernels) << '\n';
    } else if (Path.ends_with_insensitive(".html")) {
      // Without a '<', no name can end the script element.
      std::string Data = formatv("{0}", asJSON(Kernels));
      auto [Before, After] = Page.split("@DATA@");
      OS << Before << join(split(Data, '<'), "\\u003c") << After;
    } else {
      interleave(
          Kernels, OS, [&](const KernelReport &K) { printText(OS, K); }, "\n");
    }
  });
}
