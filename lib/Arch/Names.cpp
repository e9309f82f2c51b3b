//===- Names.cpp - From GPU names to targets ------------------------------===//

#include "subarch/Arch/Names.h"
#include "subarch/Arch/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

static Error unknownName(StringRef Name) {
  std::vector<StringRef> Known;
  for (const Arch &A : allArchs())
    Known.push_back(A.Name);
  for (const ArchAlias &A : allAliases())
    Known.push_back(A.Alias);
  std::string Hint = didYouMean(Name, Known);
  return createStringError("unknown GPU " + quote(Name) +
                           (Hint.empty() ? "; see 'subarch list'" : Hint));
}

static Error addFeature(Target &T, StringRef Feature) {
  StringRef Name = Feature.rtrim("+-");
  bool IsXNACK = Name == "xnack";
  if ((!IsXNACK && Name != "sramecc") || Name.size() + 1 != Feature.size())
    return createStringError("unknown target ID feature " + quote(Feature) +
                             "; write xnack+, xnack-, sramecc+ or sramecc-");
  if (!(IsXNACK ? T.Processor->AMD.HasXNACK : T.Processor->AMD.HasSRAMECC))
    return createStringError(T.cpu() + " has no " + Name +
                             " feature; remove ':" + Feature + "'");
  std::optional<bool> &Setting = IsXNACK ? T.XNACK : T.SRAMECC;
  if (Setting)
    return createStringError(Name + " is given twice for " + T.cpu() +
                             "; keep one");
  Setting = Feature.back() == '+';
  return Error::success();
}

static Expected<Target> parseTargetID(StringRef ID) {
  std::string Lower = ID.lower();
  SmallVector<StringRef> Parts(split(Lower, ':'));
  Target T{findArch(Parts.front())};
  if (!T.Processor)
    return unknownName(ID.split(':').first);
  for (StringRef Feature : drop_begin(Parts))
    if (Error E = addFeature(T, Feature))
      return E;
  return T;
}

Expected<TargetList> subarch::parseTargets(StringRef Names) {
  SmallVector<StringRef> Words;
  SplitString(Names, Words, ",; \t\r\n");
  if (Words.empty())
    return createStringError("no GPU is named; give one such as sm_86");
  TargetList Targets;
  for (StringRef Word : Words) {
    Expected<Target> T = parseTargetID(Word);
    if (!T)
      return T.takeError();
    Targets.add(*T);
  }
  return Targets;
}

Expected<Target> subarch::parseTarget(StringRef Name) {
  Expected<TargetList> Targets = parseTargets(Name);
  if (!Targets)
    return Targets.takeError();
  if (Targets->size() != 1)
    return createStringError(quote(Name) + " names " + Twine(Targets->size()) +
                             " targets; give one");
  return Targets->front();
}
