//===- PassOptions.cpp - Options of the plugin's passes -------------------===//

#include "PassOptions.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

namespace {

struct PassOption {
  StringRef Name;
  /// What a value looks like, or "" for an option that takes none.
  StringRef Example;
  /// Returns whether the value is good.
  function_ref<bool(StringRef)> Apply;
};

} // namespace

static Error parseOptions(StringRef Text, ArrayRef<PassOption> Options) {
  SmallVector<StringRef> Names;
  for (const PassOption &Option : Options)
    Names.push_back(Option.Name);
  for (StringRef Item : split(Text, ';')) {
    if (Item.trim().empty())
      continue;
    StringRef Name = Item.split('=').first.trim();
    StringRef Value = Item.split('=').second.trim();
    size_t Index = find(Names, Name) - Names.begin();
    if (Index == Names.size())
      return createStringError("unknown option " + quote(Name) +
                               " (the options are " + join(Names, ", ") + ")" +
                               didYouMean(Name, Names));
    const PassOption &Option = Options[Index];
    if (Option.Example.empty() != Value.empty() || !Option.Apply(Value))
      return createStringError(
          "bad option " + quote(Item) + "; write it as in '" + Name +
          (Option.Example.empty() ? "" : "=") + Option.Example + "'");
  }
  return Error::success();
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

Expected<BoundsOptions> subarch::parseBoundsOptions(StringRef Text) {
  BoundsOptions Options;
  auto Declare = [&](function_ref<bool(LaunchFacts &)> Parse) {
    LaunchFacts Facts;
    Facts.Origins = FromOption;
    bool IsGood = Parse(Facts);
    Options.EveryKernel.intersect(Facts);
    return IsGood;
  };
  if (Error E = parseOptions(
          Text,
          {{"facts", "launch.json",
            [&](StringRef Path) {
              Options.FactsFiles.push_back(Path.str());
              return true;
            }},
           {"block", "16x16",
            [&](StringRef Value) {
              return Declare([&](LaunchFacts &Facts) {
                return parseBlock(Value, Facts.Block);
              });
            }},
           {"max-threads", "256",
            [&](StringRef Value) {
              return Declare([&](LaunchFacts &Facts) {
                return parseSize(Value, Facts.Threads.Max);
              });
            }},
           {"hardware-bound", "",
            [&](StringRef) { return Options.HardwareBound = true; }},
           {"check", "", [&](StringRef) { return Options.Check = true; }}}))
    return E;
  if (Options.EveryKernel.isImpossible())
    return createStringError("no block fits all of " + quote(Text) +
                             "; remove one option");
  return Options;
}

Expected<LaunchesPass> subarch::parseLaunchesPass(StringRef Text) {
  std::string Output;
  ProofOptions Options;
  if (Error E = parseOptions(
          Text, {{"out", "launch.json",
                  [&](StringRef Path) {
                    Output = Path;
                    return true;
                  }},
                 {"whole-program", "",
                  [&](StringRef) { return Options.WholeProgram = true; }},
                 {"private-templates", "",
                  [&](StringRef) { return Options.PrivateTemplates = true; }}}))
    return E;
  if (Output.empty())
    return createStringError("no output is named; add 'out=launch.json'");
  return LaunchesPass(Output, Options, true);
}
