//===- SARIF.cpp - Findings as SARIF --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Baseline.h"
#include "Output.h"
#include "subarch/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace subarch;

/// In the order of LaunchFailure::Type: what is wrong, and what to do.
static constexpr std::pair<StringLiteral, StringLiteral> Meanings[] = {
    {"A block or grid is beyond the target's limits.",
     "Use sizes within the limits, and loop in the kernel."},
    {"A block is larger than the kernel's bound.",
     "Change the block or the kernel's __launch_bounds__."},
    {"A block needs too many registers.",
     "Declare __launch_bounds__, or use a smaller block."},
    {"A block needs too much shared memory.",
     "Raise the kernel's limit with cudaFuncSetAttribute, or use less."},
    {"A source has no image for the device.",
     "Add the device to the build's targets."},
    {"A launch fails once an input is large enough.",
     "Test or clamp the size, or loop in the kernel."},
    {"A grid and a block look swapped.", "Give the grid first."},
    {"A launch fails when an input is empty.", "Launch only if there is work."},
    {"A product of blockIdx wraps before it is widened.",
     "Convert blockIdx to 64 bits before multiplying."},
    {"A ballot of 64 lanes is cut to 32 bits.",
     "Keep the ballot in a 64-bit integer."}};

/// A brace would start a placeholder, and a bracket a link.
static json::Value message(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (C == '[' || C == ']' || C == '\\')
      Escaped += '\\';
    Escaped += C;
  }
  return json::Object{{"text", json::fixUTF8(Escaped)}};
}

/// The word at \p Place. Clang counts bytes, and this counts characters.
static json::Value regionOf(const SourcePlace &Place) {
  unsigned Number = std::max(Place.Line, 1U),
           Start = std::max(Place.Column, 1U), Length = 1;
  if (auto File = MemoryBuffer::getFile(Place.File)) {
    StringRef Line = (*File)->getBuffer();
    for (unsigned Skipped = 1; Skipped < Number; ++Skipped)
      Line = Line.split('\n').second;
    StringRef Before = Line.take_front(Start - 1);
    Length = std::max<size_t>(
        Line.substr(Start - 1)
            .take_while([](char C) { return isAlnum(C) || C == '_'; })
            .size(),
        1);
    Before.consume_front("\xEF\xBB\xBF");
    Start = 1 + count_if(Before, [](char C) { return (C & 0xC0) != 0x80; });
  }
  return json::Object{{"startLine", Number},
                      {"startColumn", Start},
                      {"endLine", Number},
                      {"endColumn", Start + Length}};
}

/// Code hosts match a relative URI against the repository's files.
static json::Object locationOf(const SourcePlace &Place) {
  StringRef Path = pathBelow(canonicalPath("."), Place.File);
  std::string URI = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    URI += isAlnum(C) || StringRef("/-._~").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return json::Object{
      {"physicalLocation",
       json::Object{{"artifactLocation", json::Object{{"uri", URI}}},
                    {"region", regionOf(Place)}}}};
}

static json::Value resultOf(const Finding &F) {
  json::Object Result{
      {"ruleId", LaunchFailure::checkName(F.Failure.Kind)},
      {"level", F.Failure.isRisk() ? "note" : "warning"},
      {"message", message(F.Failure.message(F.Symbol))},
      {"locations", json::Array{locationOf(F.Place)}},
      {"partialFingerprints",
       json::Object{{"subarch/v1", json::fixUTF8(scan::fingerprintOf(
                                       F, canonicalPath(".")))}}}};
  if (F.SetAt.Line) {
    json::Object Other = locationOf(F.SetAt);
    Other["message"] = message("The size is set here.");
    Result["relatedLocations"] = json::Array{std::move(Other)};
  }
  return Result;
}

json::Value scan::Results::asSARIF() const {
  json::Array Rules, Found, Unread;
  for (auto [Kind, Texts] : enumerate(Meanings))
    Rules.push_back(json::Object{
        {"id", LaunchFailure::checkName(LaunchFailure::Type(Kind))},
        {"shortDescription", message(Texts.first)},
        {"fullDescription", message((Texts.first + " " + Texts.second).str())},
        {"help", message(Texts.second)}});
  for (const Finding &F : Findings)
    if (!F.IsFixed)
      Found.push_back(resultOf(F));
  for (const SourceRecord &Source : Whole.sources())
    if (!Source.Problem.empty())
      Unread.push_back(json::Object{
          {"level", "error"},
          {"message", message(Source.Problem)},
          {"locations", json::Array{locationOf({Source.Source})}}});

  json::Object Driver{{"name", "subarch"},
                      {"version", SUBARCH_VERSION},
                      {"rules", std::move(Rules)}};
  json::Object Invocation{{"executionSuccessful", Unread.empty()}};
  Invocation["toolExecutionNotifications"] = std::move(Unread);
  json::Object Run{{"tool", json::Object{{"driver", std::move(Driver)}}},
                   {"columnKind", "unicodeCodePoints"},
                   {"invocations", json::Array{std::move(Invocation)}},
                   {"results", std::move(Found)}};
  return json::Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", json::Array{std::move(Run)}}};
}
