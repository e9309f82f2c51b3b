//===- PassOptions.cpp - The plugin's passes, by name ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PassOptions.h"
#include "DeclareKernels.h"
#include "DriverLink.h"
#include "EmbedImage.h"
#include "NameModule.h"
#include "subarch/Analysis/LaunchBounds.h"
#include "subarch/Arch/Names.h"
#include "subarch/Support/Options.h"
#include "subarch/Support/Spelling.h"
#include "subarch/Transforms/Device/Bounds.h"
#include "subarch/Transforms/Device/Retarget.h"
#include "subarch/Transforms/Device/Substitute.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace subarch;

/// Each option's Value is an example.
static Error parseOptions(StringRef Text, ArrayRef<Option> Options) {
  for (StringRef Item : split(Text, ';')) {
    std::string Word = Item.trim().str();
    const char *Words[] = {Word.c_str()};
    if (ArrayRef<const char *> Rest = Words; !Word.empty())
      if (Error E = takeOption(Options, Rest).takeError())
        return E;
  }
  return Error::success();
}

static Option flag(StringRef Name, bool &IsSet) {
  return {Name, "", "", [&IsSet](StringRef) {
            IsSet = true;
            return Error::success();
          }};
}

/// \p Accept returns whether the value is good.
static Option valued(StringRef Name, StringRef Example,
                     const std::function<bool(StringRef)> &Accept) {
  return {Name, Example, "", [=](StringRef Value) -> Error {
            if (!Value.trim().empty() && Accept(Value.trim()))
              return Error::success();
            return createStringError(
                "bad option " + quote((Name + "=" + Value).str()) +
                "; write it as in '" + Name + "=" + Example + "'");
          }};
}

static Option paths(StringRef Name, StringRef Example,
                    std::vector<std::string> &Paths) {
  return valued(Name, Example, [&Paths](StringRef Path) {
    Paths.push_back(Path.str());
    return true;
  });
}

static bool parseSize(StringRef Text, uint32_t &Size) {
  return !Text.trim().getAsInteger(10, Size) && Size;
}

static bool parseSizes(StringRef Text, Shape &To) {
  Dim3 Sizes = {1, 1, 1};
  std::string Lower = Text.lower();
  size_t Axis = 0;
  for (StringRef Word : split(Lower, 'x'))
    if (Axis == Sizes.size() || !parseSize(Word, Sizes[Axis++]))
      return false;
  To = exactShape(Sizes);
  return true;
}

static Option path(StringRef Name, StringRef Example, std::string &Path) {
  return valued(Name, Example, [&Path](StringRef Value) {
    Path = Value;
    return true;
  });
}

/// The first of \p Options is a \p Path that must be given.
static Error parseWithPath(StringRef Text, const std::string &Path,
                           ArrayRef<Option> Options) {
  if (Error E = parseOptions(Text, Options); E || !Path.empty())
    return E;
  return createStringError("no file is named; add '" + Options.front().Name +
                           "=" + Options.front().Value + "'");
}

Error subarch::addRetarget(const Pipeline &To, StringRef Name) {
  Expected<subarch::Target> T = parseTarget(Name);
  if (!T)
    return T.takeError();
  To.add(RetargetPass(*T), "subarch-target<" + T->name() + ">");
  return Error::success();
}

/// subarch-annotate with \p TakesPlan, and else subarch-bounds.
template <bool TakesPlan>
static Error addAnnotate(const Pipeline &To, StringRef Text) {
  BoundsOptions Options;
  auto Declare = [&](LaunchFacts Facts) {
    Facts.Origins = FromOption;
    Options.EveryKernel.intersect(Facts);
    return true;
  };
  auto Block = [&](StringRef Value) {
    LaunchFacts Facts;
    return parseSizes(Value, Facts.Block) && Declare(Facts);
  };
  auto Grid = [&](StringRef Value) {
    LaunchFacts Facts;
    return parseSizes(Value, Facts.Grid) && Declare(Facts);
  };
  auto Threads = [&](StringRef Value) {
    LaunchFacts Facts;
    return parseSize(Value, Facts.Threads.Max) && Declare(Facts);
  };
  std::vector<Option> Known = {
      paths("facts", "launch.json", Options.FactsFiles),
      valued("block", "16x16", Block),
      valued("grid", "64x64", Grid),
      valued("max-threads", "256", Threads),
      flag("hardware-bound", Options.HardwareBound),
      flag("check", Options.Check),
      path("openmp-host", "host.bc", Options.OpenMPHost)};
  if (TakesPlan)
    append_range(Known,
                 std::array{path("plan", "plan.json", Options.Job.PlanPath),
                            flag("automatic", Options.IsAutomatic),
                            flag("linking", Options.IsLinking),
                            flag("shared-facts", Options.FactsAreShared)});
  if (Error E = parseOptions(Text, Known))
    return E;
  if (Options.EveryKernel.isImpossible())
    return createStringError("no block fits all of " + quote(Text) +
                             "; remove one option");
  AnnotatePass Annotate(std::move(Options), To.Shared.Current);
  if (TakesPlan)
    To.add</*IsRequired=*/false>(std::move(Annotate), To.Text);
  else
    To.add</*IsRequired=*/false>(
        BoundsPass(std::move(Annotate), To.Shared.Current,
                   To.Shared.Waiting.emplace_back(std::make_shared<bool>())),
        To.Text);
  return Error::success();
}

static Error addApply(const Pipeline &To, StringRef Text) {
  ApplyOptions Options{false, To.Shared.Current};
  Error E = parseOptions(Text, {flag("optimized", Options.EndsPipeline),
                                path("out", "plan.json", Options.AnswerPath)});
  if (!E)
    To.add</*IsRequired=*/false>(ApplyPass(Options), To.Text);
  return E;
}

/// Adds a pass that takes a file and a flag.
template <typename Pass>
static Error addWith(const Pipeline &To, StringRef Text, StringRef Key,
                     StringRef Example, StringRef Flag) {
  std::string Path;
  bool IsSet = false;
  Error E =
      parseWithPath(Text, Path, {path(Key, Example, Path), flag(Flag, IsSet)});
  if (!E)
    To.add(Pass(Path, IsSet));
  return E;
}

template <bool IsAnswer>
static Error addLaunches(const Pipeline &To, StringRef Text) {
  std::string Path;
  ProofOptions Options;
  Error E =
      parseWithPath(Text, Path,
                    {path("out", "launch.json", Path),
                     flag("whole-program", Options.WholeProgram),
                     flag("private-templates", Options.PrivateTemplates)});
  if (!E && IsAnswer)
    To.add(AnswerPass({Path, "", {Options}}));
  else if (!E)
    To.add(LaunchesPass(Path, Options));
  return E;
}

static Error addEmbedImage(const Pipeline &To, StringRef Text) {
  std::string Path;
  Error E = parseWithPath(Text, Path, path("image", "k.fatbin", Path));
  if (!E)
    To.add(EmbedImagePass(Path));
  return E;
}

template <typename Pass>
static Error addPlain(const Pipeline &To, StringRef Text) {
  To.add(Pass());
  return Text.empty() ? Error::success()
                      : createStringError("it takes no options");
}

ArrayRef<NamedPass> subarch::namedPasses() {
  static constexpr NamedPass All[] = {
      {"subarch-target", addRetarget},
      {"subarch-bounds", addAnnotate<false>},
      {"print<subarch-bounds>",
       [](const Pipeline &To, StringRef) -> Error {
         To.add(LaunchBoundsPrinterPass(errs()));
         return Error::success();
       }},
      {"subarch-launches", addLaunches<false>},
      {"subarch-substitute",
       [](const Pipeline &To, StringRef Text) {
         return addWith<SubstitutePass>(To, Text, "ir", "k.ll", "edited");
       }},
      {"subarch-declare-kernels", addPlain<DeclareKernelsPass>},
      {"subarch-annotate", addAnnotate<true>},
      {"subarch-forget-ranges", addPlain<ForgetRangesPass>},
      {"subarch-apply", addApply},
      {"subarch-answer", addLaunches<true>},
      {"subarch-name-module", addPlain<NameModulePass>},
      {"subarch-embed-image", addEmbedImage},
      {"subarch-record", addPlain<RecordLaunchesPass>},
      {"subarch-private-stubs",
       [](const Pipeline &To, StringRef Text) {
         return addWith<PrivateStubsPass>(To, Text, "plan", "plan.json",
                                          "whole-program");
       }},
      {"subarch-guards", [](const Pipeline &To, StringRef Text) {
         return addWith<GuardsPass>(To, Text, "plan", "plan.json", "all");
       }}};
  return All;
}
