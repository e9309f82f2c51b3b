//===- ImageCommands.cpp - Commands that read a build ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Output.h"
#include "subarch/Arch/Formats.h"
#include "subarch/Arch/Names.h"
#include "subarch/Binary/FactsCheck.h"
#include "subarch/Binary/FileMatch.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

template <typename Function>
static auto readFile(StringRef Path, Function Read) {
  // Without a terminator, the file is mapped and not read.
  auto File = MemoryBuffer::getFile(Path, false, false);
  auto Result = File ? Read(**File) : errorCodeToError(File.getError());
  if (!Result)
    Result = createStringError("cannot read " + quote(Path) + ": " +
                               toString(Result.takeError()));
  return Result;
}

static StringRef kindName(const Image &I) {
  return std::array{"code", "ptx", "ir"}[I.Kind];
}

Expected<Answer> subarch::runInspect(const Arguments &Args, raw_ostream &OS) {
  if (Args.Operands.size() != 1)
    return createStringError("give one file to inspect");
  Expected<std::vector<Image>> Images =
      readFile(Args.Operands.front(),
               [](MemoryBuffer &File) { return findImages(File); });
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

static Expected<FileMatch> findMatch(const Arguments &Args,
                                     const Target &Device) {
  if (Args.has("--file") == !Args.Operands.empty())
    return createStringError(
        "give either the targets of a build, or --file=FILE");
  if (Args.has("--file"))
    return readFile(Args.get("--file"), [&](MemoryBuffer &File) {
      return matchFile(Device, File);
    });
  Expected<TargetList> Targets = readTargets(Args);
  if (!Targets)
    return Targets.takeError();
  Match M = matchImages(Device, *Targets);
  return FileMatch{M, M.Image ? M.Image->name() : ""};
}

static void printFailing(raw_ostream &OS, ArrayRef<std::string> Symbols) {
  constexpr size_t Most = 20;
  if (!Symbols.empty())
    OS << "These kernels will not run:\n";
  for (StringRef Symbol : Symbols.take_front(Most))
    OS << "  " << quote(sourceName(Symbol)) << '\n';
  if (Symbols.size() > Most)
    OS << "  and " << Symbols.size() - Most
       << " more, which --format=json lists\n";
}

Expected<Answer> subarch::runMatch(const Arguments &Args, raw_ostream &OS) {
  if (!Args.has("--device"))
    return createStringError("name the GPU with --device=NAME");
  Expected<Target> Device = parseTarget(Args.get("--device"));
  if (!Device)
    return Device.takeError();
  Expected<FileMatch> M = findMatch(Args, *Device);
  if (!M)
    return M.takeError();

  StringRef Verdict = std::array{"none", "jit", "native"}[M->Verdict];
  std::string Flag = "--target-subarchs=" + Device->name();
  if (Args.wantsJSON()) {
    printJSON(OS, [&](json::OStream &JSON) {
      JSON.attribute("verdict", Verdict);
      JSON.attribute("image", M->Verdict ? json::Value(M->ImageName) : nullptr);
      JSON.attribute("device", Device->name());
      JSON.attribute("reason", M->Reason);
      JSON.attribute("uncovered", M->Uncovered);
      writeList(JSON, "failing_kernels", M->Failing,
                [](json::OStream &JSON, StringRef Symbol) {
                  JSON.attribute("name", json::fixUTF8(sourceName(Symbol)));
                  JSON.attribute("symbol", json::fixUTF8(Symbol));
                });
      if (M->Verdict != Match::Native)
        JSON.attribute("flag", Flag);
    });
    return M->Verdict ? Yes : No;
  }
  OS << Verdict << (M->Verdict ? " " + M->ImageName : "") << "\nOn "
     << Device->name() << ", " << M->Reason << ".\n";
  printFailing(OS, M->Failing);
  if (M->Verdict != Match::Native) {
    TargetList Wanted;
    Wanted.add({Device->Processor, Device->SRAMECC, Device->XNACK});
    std::vector<Row> Rows = {{"  subarch-clang", Flag}};
    for (StringRef Tool : {"clang", "nvcc", "cmake"})
      if (auto Spelling = expectedToOptional(formatTargets(Wanted, Tool)))
        Rows.push_back({"  " + Tool.str(), *Spelling});
    printTable(OS << "For machine code, add:\n", Rows);
  }
  return M->Verdict ? Yes : No;
}
