//===- EditedIR.cpp - Finds the job for each --subarch-device-ir ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "EditedIR.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

Expected<EditedIR> subarch::readEditedIR(StringRef Path) {
  if (Path.empty() || isStream(Path))
    return createStringError(quote(Path) + " is not a file");
  Expected<IROrigin> Origin = readIROrigin(Path);
  if (!Origin)
    return Origin.takeError();
  if (!Origin->For)
    return createStringError(quote(Path) +
                             " has no function for a known GPU; write it with "
                             "--cuda-device-only -emit-llvm -c");
  return EditedIR{Path.str(), *Origin->For, Origin->Source};
}

/// What \p T's source is compiled for.
static std::string sourceTarget(Target T) {
  T.Processor = &T.source();
  return T.name();
}

/// The two commands may have run in different folders.
static bool isSameSource(StringRef Then, StringRef Now) {
  if (sys::fs::exists(Then))
    return sys::fs::equivalent(Then, Now);
  SmallString<128> Whole = Now, Tail = Then;
  sys::path::remove_dots(Tail, true);
  StringRef Rest = Tail;
  while (Rest.consume_front("../")) {
  }
  return Then == Now || (!sys::fs::real_path(Now, Whole) &&
                         Whole.ends_with(("/" + Rest).str()));
}

/// A job knows its source's name, but not its folder.
static const EditedIR *findFile(const CommandLine &Line, StringRef Source,
                                StringRef TargetName) {
  for (const EditedIR &IR : Line.Own.DeviceIR)
    if (sys::path::filename(IR.Source) == sys::path::filename(Source) &&
        IR.For.name() == TargetName)
      return &IR;
  return nullptr;
}

static Error checkFile(const CommandLine &Line, ArrayRef<Input> Inputs,
                       const EditedIR &IR) {
  SmallVector<StringRef> Namesakes;
  for (const Input &In : Inputs)
    if (In.Kind == InputKind::Offload &&
        sys::path::filename(In.Arg->Value) == sys::path::filename(IR.Source))
      Namesakes.push_back(In.Arg->Value);
  if (Namesakes.size() > 1)
    return createStringError("several sources have the name of " +
                             quote(IR.Source) + "; compile them apart");
  if (Namesakes.empty() || !isSameSource(IR.Source, Namesakes.front()))
    return createStringError(
        "it comes from " + quote(IR.Source) +
        ", which is no CUDA or HIP source of this command; "
        "add it, or correct the IR's source_filename");
  for (const ClangArg &A : Line.Arguments)
    if (A.is(options::OPT_Xclang) &&
        is_contained({"-disable-llvm-passes", "-disable-llvm-optzns"}, A.Value))
      return createStringError("a pass puts it in place; remove " + A.Value);
  if (Line.HasClangTargets)
    return createStringError("its target must be named, not detected");
  if (none_of(Line.Targets, [&](const Target &T) {
        return sourceTarget(T) == IR.For.name();
      }))
    return createStringError("it is for " + IR.For.name() +
                             ", which is not among the targets");
  if (const EditedIR *First = findFile(Line, IR.Source, IR.For.name());
      First->Path != IR.Path)
    return createStringError(quote(First->Path) +
                             " has the same source and target; keep one");
  for (const Target &T : Line.Targets)
    if (!findFile(Line, IR.Source, sourceTarget(T)))
      return createStringError(quote(IR.Source) + " needs such a file for " +
                               sourceTarget(T) + " too");
  return Error::success();
}

Error subarch::checkEditedIR(const CommandLine &Line, ArrayRef<Input> Inputs) {
  for (const EditedIR &IR : Line.Own.DeviceIR)
    if (Error E = checkFile(Line, Inputs, IR))
      return createStringError("--subarch-device-ir=" + IR.Path + ": " +
                               toString(std::move(E)));
  return Error::success();
}

Expected<StringRef> subarch::editedIRFor(const CommandLine &Line,
                                         StringRef Source, StringRef Name) {
  if (const EditedIR *IR = findFile(Line, Source, Name))
    return IR->Path;
  // The toolkit may have another name for the target.
  for (const EditedIR &IR : Line.Own.DeviceIR)
    if (sys::path::filename(IR.Source) == Source)
      return createStringError("--subarch-device-ir: " + quote(Source) +
                               " is compiled for " + Name +
                               "; write its IR for that target");
  return "";
}
