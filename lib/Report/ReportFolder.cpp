//===- ReportFolder.cpp - One report for each object ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Report/Report.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace subarch;

void subarch::keepSizes(std::vector<KernelEntry> &Host) {
  StringMap<std::string> Paths;
  auto Anchor = [&](SourcePlace &Place) {
    if (!Place.Line)
      return;
    auto [Known, IsNew] = Paths.try_emplace(Place.File);
    if (IsNew)
      Known->second = canonicalPath(Place.File);
    Place.File = Known->second;
  };
  for (KernelEntry &Entry : Host) {
    Entry.Copies.clear();
    Entry.Cause = {};
    Anchor(Entry.Escape.Place);
    Anchor(Entry.Unbounded.Place);
    for (LaunchSite &Site : Entry.Launches) {
      Anchor(Site.Place);
      Site.Arguments = {};
      Site.Relations = {};
    }
    llvm::sort(Entry.Launches);
    Entry.Launches.erase(llvm::unique(Entry.Launches), Entry.Launches.end());
  }
}

bool subarch::isReportFolder(StringRef Path) {
  return Path.ends_with("/") || sys::fs::is_directory(Path);
}

Error subarch::addToReportFolder(StringRef Folder, const SourceRecord &Record,
                                 StringRef Object) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  constexpr size_t LongestStem = 100;
  SmallString<128> Path(Folder);
  sys::path::append(
      Path, sys::path::filename(Record.Source).take_front(LongestStem) + "-" +
                utohexstr(xxh3_64bits(Record.Source + '\0' + Object.str()),
                          /*LowerCase=*/true) +
                ".json");
  Project Alone(Record, /*IsWhole=*/false);
  json::Object Root =
      Report{Alone, findFailingLaunches(Alone, isSilenced)}.toJSON();
  Root[SourceRecord::Key] = Record.toJSON();
  return writeFile(Path, [&](raw_ostream &OS) {
    OS << json::Value(std::move(Root)) << '\n';
  });
}

Expected<std::vector<SourceRecord>>
subarch::readReportFolder(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code EC;
  // The merged report may lie there too.
  Regex OfObject("-[0-9a-f]{8,16}\\.json$");
  for (sys::fs::directory_iterator File(Folder, EC), End; !EC && File != End;
       File.increment(EC))
    if (OfObject.match(File->path()))
      Paths.push_back(File->path());
  if (EC || Paths.empty())
    return createStringError(
        (EC ? "cannot read the folder " + quote(Folder) + ": " + EC.message()
            : quote(Folder) + " holds no object's report") +
        "; build with --subarch-report=DIR/, where DIR is its absolute path");
  sort(Paths);
  std::vector<SourceRecord> Records(Paths.size());
  for (auto [Path, Record] : zip(Paths, Records))
    if (Error E = SourceRecord::read(Path).moveInto(Record))
      return E;
  return Records;
}
