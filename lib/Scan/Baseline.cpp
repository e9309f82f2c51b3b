//===- Baseline.cpp - Findings that a project has accepted ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Baseline.h"
#include "subarch/Facts/SourceNames.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;
using namespace subarch;
using scan::Baseline;

static std::string folderOf(StringRef Path) {
  return sys::path::parent_path(canonicalPath(Path)).str();
}

/// With one blank between its words.
static std::string tidy(StringRef Line) {
  SmallVector<StringRef> Parts;
  SplitString(Line, Parts);
  return join(Parts, " ");
}

static std::string lineFor(const Finding &F, StringRef Folder) {
  // Instantiations change with targets and compilers.
  std::string Name = sourceName(F.Symbol);
  return tidy((LaunchFailure::checkName(F.Failure.Kind) + " " +
               std::filesystem::path(F.Place.File)
                   .lexically_proximate(Folder.str())
                   .string() +
               " " + StringRef(Name).split('<').first + " " + F.Failure.When)
                  .str());
}

/// Thresholds change with targets too.
static std::string withoutThreshold(StringRef Line) {
  StringRef Rest = Line.rtrim("0123456789");
  return (Rest.consume_back(" > ") || Rest.consume_back(" < ") ? Rest : Line)
      .str();
}

std::string scan::fingerprintOf(const Finding &F, StringRef Folder) {
  return withoutThreshold(lineFor(F, Folder));
}

Error scan::writeBaseline(StringRef Path, ArrayRef<Finding> Findings) {
  std::vector<std::string> Lines;
  std::string Folder = folderOf(Path);
  for (const Finding &F : Findings)
    if (!F.IsFixed)
      Lines.push_back(lineFor(F, Folder));
  sort(Lines);
  return writeFile(Path, [&](raw_ostream &OS) {
    OS << "# Each line hides one finding from subarch scan --baseline.\n";
    for (const std::string &Line : Lines)
      OS << Line << '\n';
  });
}

Expected<Baseline> Baseline::read(StringRef Path) {
  auto File = readInputFile(Path);
  if (!File)
    return createStringError(toString(File.takeError()) +
                             "; make it with --write-baseline");
  Baseline Known;
  Known.Folder = folderOf(Path);
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> Lines;
  SplitString(Text, Lines, "\r\n");
  for (StringRef Line : Lines) {
    Line = Line.trim();
    if (Line.starts_with("subarch-"))
      ++Known.Counts[tidy(Line)];
    else if (!Line.empty() && !Line.starts_with("#"))
      return createStringError(
          Path + " is no baseline in UTF-8, where each line starts "
                 "with '#' or a check's name; make one with --write-baseline");
  }
  return Known;
}

size_t Baseline::hide(std::vector<Finding> &Findings) {
  size_t Before = Findings.size();
  auto Take = [&](StringMap<unsigned> &From, auto KeyOf) {
    erase_if(Findings, [&](const Finding &F) {
      unsigned &Left = From[KeyOf(F, Folder)];
      bool IsKnown = Left;
      Left -= IsKnown;
      return IsKnown;
    });
  };
  // A line is first its own finding's, so that a new one beside that shows.
  Take(Counts, lineFor);
  StringMap<unsigned> Loose;
  for (const auto &[Line, Left] : Counts)
    Loose[withoutThreshold(Line)] += Left;
  Take(Loose, fingerprintOf);
  return Before - Findings.size();
}
