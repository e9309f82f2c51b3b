//===- PassOptions.cpp - The plugin's passes, by name ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PassOptions.h"
#include "EmbedImage.h"
#include "subarch/Analysis/LaunchBounds.h"
#include "subarch/Arch/Names.h"
#include "subarch/Support/Options.h"
#include "subarch/Support/Spelling.h"
#include "subarch/Transforms/Device/Bounds.h"
#include "subarch/Transforms/Device/Retarget.h"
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

static bool parseBlock(StringRef Text, Shape &Block) {
  Dim3 Sizes = {1, 1, 1};
  std::string Lower = Text.lower();
  size_t Axis = 0;
  for (StringRef Word : split(Lower, 'x'))
    if (Axis == Sizes.size() || !parseSize(Word, Sizes[Axis++]))
      return false;
  Block = exactShape(Sizes);
  return true;
}

Error subarch::addRetarget(ModulePassManager &Passes, StringRef Name) {
  Expected<subarch::Target> To = parseTarget(Name);
  if (!To)
    return To.takeError();
  Passes.addPass(RetargetPass(*To));
  return Error::success();
}

static Error addBounds(ModulePassManager &Passes, StringRef Text) {
  BoundsOptions Options;
  auto Declare = [&](LaunchFacts Facts) {
    Facts.Origins = FromOption;
    Options.EveryKernel.intersect(Facts);
    return true;
  };
  auto Block = [&](StringRef Value) {
    LaunchFacts Facts;
    return parseBlock(Value, Facts.Block) && Declare(Facts);
  };
  auto Threads = [&](StringRef Value) {
    LaunchFacts Facts;
    return parseSize(Value, Facts.Threads.Max) && Declare(Facts);
  };
  if (Error E =
          parseOptions(Text, {paths("facts", "launch.json", Options.FactsFiles),
                              valued("block", "16x16", Block),
                              valued("max-threads", "256", Threads),
                              flag("hardware-bound", Options.HardwareBound),
                              flag("check", Options.Check)}))
    return E;
  if (Options.EveryKernel.isImpossible())
    return createStringError("no block fits all of " + quote(Text) +
                             "; remove one option");
  Passes.addPass(AnnotatePass(std::move(Options)));
  return Error::success();
}

static Error addLaunches(ModulePassManager &Passes, StringRef Text) {
  std::vector<std::string> Outputs;
  ProofOptions Options;
  if (Error E = parseOptions(
          Text, {paths("out", "launch.json", Outputs),
                 flag("whole-program", Options.WholeProgram),
                 flag("private-templates", Options.PrivateTemplates)}))
    return E;
  if (Outputs.empty())
    return createStringError("no output is named; add 'out=launch.json'");
  Passes.addPass(LaunchesPass(Outputs.back(), Options, true));
  return Error::success();
}

static Error addPrivateStubs(ModulePassManager &Passes, StringRef Text) {
  std::vector<std::string> Answers;
  bool WholeProgram = false;
  if (Error E = parseOptions(Text, {paths("answer", "answer.json", Answers),
                                    flag("whole-program", WholeProgram)}))
    return E;
  Passes.addPass(PrivateStubsPass(Answers, WholeProgram));
  return Error::success();
}

static Error addGuards(ModulePassManager &Passes, StringRef Text) {
  std::vector<std::string> Answers;
  if (Error E = parseOptions(Text, paths("answer", "answer.json", Answers)))
    return E;
  Passes.addPass(GuardsPass(Answers));
  return Error::success();
}

static Error addEmbedImage(ModulePassManager &Passes, StringRef Text) {
  std::vector<std::string> Images;
  if (Error E = parseOptions(Text, paths("image", "k.fatbin", Images)))
    return E;
  if (Images.empty())
    return createStringError("no image is named; add 'image=k.fatbin'");
  Passes.addPass(EmbedImagePass(Images.back()));
  return Error::success();
}

static Error addRecord(ModulePassManager &Passes, StringRef Text) {
  Passes.addPass(RecordLaunchesPass());
  return Text.empty() ? Error::success()
                      : createStringError("it takes no options");
}

static Error addPrinter(ModulePassManager &Passes, StringRef) {
  Passes.addPass(LaunchBoundsPrinterPass(errs()));
  return Error::success();
}

ArrayRef<NamedPass> subarch::namedPasses() {
  static constexpr NamedPass All[] = {
      {"subarch-target", addRetarget},
      {"subarch-bounds", addBounds},
      {"print<subarch-bounds>", addPrinter},
      {"subarch-launches", addLaunches},
      {"subarch-private-stubs", addPrivateStubs},
      {"subarch-guards", addGuards},
      {"subarch-record", addRecord},
      {"subarch-embed-image", addEmbedImage}};
  return All;
}
