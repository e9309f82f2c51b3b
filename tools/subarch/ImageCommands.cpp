//===- ImageCommands.cpp - Commands that read a build ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Output.h"
#include "subarch/Arch/Compatibility.h"
#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Names.h"
#include "subarch/Binary/FactsCheck.h"
#include "subarch/Binary/Images.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

using namespace llvm;
using namespace subarch;

static Expected<std::vector<Image>> readImages(StringRef Path) {
  // Without a terminator, the file is mapped and not read.
  auto File = MemoryBuffer::getFile(Path, false, false);
  auto Images = File ? findImages(**File) : errorCodeToError(File.getError());
  if (!Images)
    return createStringError("cannot read " + quote(Path) + ": " +
                             toString(Images.takeError()));
  return Images;
}

static StringRef kindName(const Image &I) {
  return std::array{"code", "ptx", "ir"}[I.Kind];
}

Expected<Answer> subarch::runInspect(const Arguments &Args, raw_ostream &OS) {
  if (Args.Operands.size() != 1)
    return createStringError("give one file to inspect");
  Expected<std::vector<Image>> Images = readImages(Args.Operands.front());
  if (!Images)
    return Images.takeError();

  if (Args.wantsJSON()) {
    printJSONList(OS, "images", *Images,
                  [](json::OStream &JSON, const Image &I) {
                    JSON.attribute("name", I.Name);
                    JSON.attribute("kind", kindName(I));
                    if (!I.Member.empty())
                      JSON.attribute("member", json::fixUTF8(I.Member));
                  });
    return Images->empty() ? No : Yes;
  }
  if (Images->empty()) {
    OS << "no GPU images\n";
    return No;
  }
  MapVector<std::pair<StringRef, StringRef>, unsigned> Counts;
  for (const Image &I : *Images)
    ++Counts[{I.Name, kindName(I)}];
  std::vector<Row> Rows;
  for (const auto &[Key, Count] : Counts)
    Rows.push_back({Key.first.str(), Key.second.str(),
                    Count == 1 ? "" : utostr(Count) + " images"});
  printTable(OS, Rows);
  return Yes;
}

Expected<Answer> subarch::runCheckFacts(const Arguments &Args,
                                        raw_ostream &OS) {
  if (Args.Operands.size() < 2)
    return createStringError("give a program or library, and then facts files");
  std::vector<std::string> Facts(Args.Operands.begin() + 1,
                                 Args.Operands.end());
  auto Messages = findUnmatchedFacts(Facts, Args.Operands.front());
  if (!Messages)
    return Messages.takeError();
  if (Args.wantsJSON())
    printJSONList(OS, "unmatched", *Messages,
                  [](json::OStream &JSON, const std::string &Message) {
                    JSON.attribute("message", json::fixUTF8(Message));
                  });
  else
    for (const std::string &Message : *Messages)
      OS << Message << '\n';
  return Messages->empty() ? Yes : No;
}

/// Each source file has its own fat binary. Libraries build some for one GPU
/// and never launch them on another, so those that do not fit are only counted.
static Match matchFile(const Target &Device, ArrayRef<Image> Images,
                       size_t &Uncovered) {
  std::map<unsigned, TargetList> Containers;
  bool HasIR = false;
  auto IsForVendor = [&](const Image &I) {
    return StringRef(I.Name).starts_with(
        Device.Processor->traits().ProcessorPrefix);
  };
  bool AnyForVendor = any_of(Images, IsForVendor);
  for (const Image &I : Images) {
    HasIR |= I.Kind == Image::IR;
    if (I.Kind == Image::IR || (AnyForVendor && !IsForVendor(I)))
      continue;
    TargetList &List = Containers[I.Container];
    if (std::optional<Target> T = expectedToOptional(parseTarget(I.Name))) {
      T->Code = I.Kind == Image::Code;
      T->PTX = !T->Code;
      List.add(*T);
    }
  }
  if (Containers.empty())
    return {Match::None, std::nullopt,
            HasIR ? "the file holds only IR, which must be linked first"
                  : "the file holds no GPU image"};

  Match Best = matchImages(Device, Containers.begin()->second);
  for (const auto &[Number, List] : Containers) {
    Match M = matchImages(Device, List);
    Uncovered += !M.Image;
    if (M.Verdict > Best.Verdict)
      Best = M;
  }
  if (Best.Image && Uncovered)
    Best.Reason +=
        formatv("; but {0} of the file's {1} fat binaries have no image for "
                "it, and their kernels would fail to launch",
                Uncovered, Containers.size());
  return Best;
}

static Expected<Match> findMatch(const Arguments &Args, const Target &Device,
                                 size_t &Uncovered) {
  if (Args.has("--file") == !Args.Operands.empty())
    return createStringError(
        "give either the targets of a build, or --file=FILE");
  if (Args.has("--file")) {
    Expected<std::vector<Image>> Images = readImages(Args.get("--file"));
    if (!Images)
      return Images.takeError();
    return matchFile(Device, *Images, Uncovered);
  }
  Expected<TargetList> Targets = readTargets(Args);
  if (!Targets)
    return Targets.takeError();
  return matchImages(Device, *Targets);
}

Expected<Answer> subarch::runMatch(const Arguments &Args, raw_ostream &OS) {
  if (!Args.has("--device"))
    return createStringError("name the GPU with --device=NAME");
  Expected<Target> Device = parseTarget(Args.get("--device"));
  if (!Device)
    return Device.takeError();
  size_t Uncovered = 0;
  Expected<Match> M = findMatch(Args, *Device, Uncovered);
  if (!M)
    return M.takeError();

  StringRef Verdict = std::array{"none", "jit", "native"}[M->Verdict];
  std::string Flag = "--target-subarchs=" + Device->name();
  if (Args.wantsJSON()) {
    printJSON(OS, [&](json::OStream &JSON) {
      JSON.attribute("verdict", Verdict);
      JSON.attribute("image",
                     M->Image ? json::Value(M->Image->name()) : nullptr);
      JSON.attribute("device", Device->name());
      JSON.attribute("reason", M->Reason);
      JSON.attribute("uncovered", Uncovered);
      if (M->Verdict != Match::Native || Uncovered)
        JSON.attribute("flag", Flag);
    });
    return M->Image ? Yes : No;
  }
  OS << Verdict << (M->Image ? " " + M->Image->name() : "") << "\nOn "
     << Device->name() << ", " << M->Reason << ".\n";
  if (M->Verdict != Match::Native || Uncovered) {
    TargetList Wanted;
    Wanted.add({Device->Processor, Device->SRAMECC, Device->XNACK});
    std::vector<Row> Rows = {{"  subarch-clang", Flag}};
    for (StringRef Tool : {"clang", "nvcc", "cmake"})
      if (auto Spelling = expectedToOptional(formatTargets(Wanted, Tool)))
        Rows.push_back({"  " + Tool.str(), *Spelling});
    printTable(OS << "For machine code, add:\n", Rows);
  }
  return M->Image ? Yes : No;
}
