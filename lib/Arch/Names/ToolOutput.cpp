//===- ToolOutput.cpp - The GPUs in what a tool prints --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ToolOutput.h"
#include "subarch/Arch/Products.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;

using Names = Expected<std::string>;

static SmallVector<StringRef> splitAndTrim(StringRef Text, char Separator) {
  return to_vector(map_range(split(Text, Separator),
                             [](StringRef Part) { return Part.trim(); }));
}

static Names mapLines(StringRef Text, function_ref<Names(StringRef)> Convert) {
  std::string Result;
  for (StringRef Line : splitAndTrim(Text, '\n')) {
    Names Converted = Convert(Line);
    if (!Converted)
      return Converted;
    Result += *Converted + "\n";
  }
  return Result;
}

static Names readJSON(StringRef Text) {
  constexpr size_t MaxBrackets = 2000;
  std::optional<json::Value> Document;
  if (Text.count('[') + Text.count('{') < MaxBrackets)
    Document = expectedToOptional(json::parse(Text));
  const json::Array *Targets =
      Document && Document->getAsObject()
          ? Document->getAsObject()->getArray("targets")
          : nullptr;
  std::string Result;
  for (const json::Value &Element : Targets ? *Targets : json::Array{nullptr}) {
    const json::Object *T = Element.getAsObject();
    if (!T || !T->getString("name"))
      return createStringError(
          "expected the JSON that 'subarch resolve' prints");
    std::string Name = T->getString("name")->str();
    if (T->getBoolean("apu").value_or(false))
      Name = "AMD_" + Name + "_APU";
    if (T->getBoolean("code").value_or(true))
      Result += Name + "\n";
    if (T->getBoolean("ptx").value_or(false))
      Result += "--cuda-include-ptx=" + Name + "\n";
  }
  return Result;
}

/// An agent has a processor, and then the ISAs that it runs. Its marketing name
/// may fit many GPUs, or be the CPU's.
static Names readROCmInfo(StringRef Text) {
  SmallVector<StringRef> Found;
  bool HasAgents = Text.contains("Agent ");
  for (StringRef Line : splitAndTrim(Text, '\n')) {
    if (!Line.consume_front("Name:")) {
      if (!Line.contains("Name:") && !HasAgents)
        Found.push_back(Line);
      continue;
    }
    StringRef Name = Line.trim();
    if (Name.starts_with("amdg"))
      Name = Name.substr(Name.find("gfx"));
    StringRef Processor = Name.split(':').first;
    if (!Name.starts_with("gfx") ||
        (Processor.ends_with("-generic") && !Found.empty()))
      continue;
    // The ISA has the features too.
    if (!Found.empty() && Found.back() == Processor)
      Found.pop_back();
    Found.push_back(Name);
  }
  return join(Found, "\n");
}

/// A shell may have joined the lines. A MIG device is part of the GPU above it.
static Names readGPUList(StringRef Text) {
  static const Regex Entry(
      "(GPU [0-9]+:|MIG [^(]*Device +[0-9]+:)([^(]|\\([^U])*"
      "\\(UUID:[^)]*\\)");
  std::string Result;
  for (SmallVector<StringRef> Parts; Entry.match(Text, &Parts);) {
    Result += Text.take_front(Parts[0].begin() - Text.begin());
    if (Parts[1].starts_with("GPU"))
      Result += "\n" +
                Parts[0].substr(Parts[1].size()).split("(UUID:").first.str() +
                "\n";
    Text = Text.substr(Parts[0].end() - Text.begin());
  }
  return Result + Text.str();
}

static bool isCapability(StringRef Field) {
  static const Regex Form("^[0-9]{1,2}\\.[0-9]$");
  return Form.match(Field);
}

static Names readCSV(StringRef Text) {
  // As a spreadsheet may have saved it.
  std::string Plain = join(split(Text.ltrim(), '"'), "");
  std::replace_if(
      Plain.begin(), Plain.end(), [](char C) { return C == ';' || C == '\t'; },
      ',');
  auto [First, Rest] = StringRef(Plain).split('\n');
  SmallVector<StringRef> Header = splitAndTrim(First, ',');
  return mapLines(Rest, [&](StringRef Line) -> Names {
    SmallVector<StringRef> Fields = splitAndTrim(Line, ',');
    // With --loop, the header comes again.
    if (Line.trim(", ").empty() || Fields == Header)
      return "";
    StringRef Name;
    if (Fields.size() == Header.size())
      for (auto [Key, Field] : zip(Header, Fields))
        if (Key.lower() == "compute_cap"
                ? isCapability(Field)
                : Name.empty() &&
                      is_contained({"name", "gpu_name"}, Key.lower()))
          Name = Field;
    if (Name.empty())
      return createStringError(quote(Line) + " has no name or compute_cap in "
                                             "the columns of its header");
    return Name.str();
  });
}

/// Without a header, a row shows itself by a field that no list of GPUs has.
static Names readBareRow(StringRef Line) {
  static const Regex Reading(
      "^([0-9.]+ "
      "(MiB|W|%|MHz)|[0-9]|[0-9]{5,}|[0-9]{2,3}\\.[0-9]{2,}(\\.[0-9A-F]+)*|"
      "0x[0-9A-F]+|[0-9A-F]{8}:[0-9A-F:.]+|[0-9/]{10} [0-9:.]+|GPU-[-0-9a-f]+|"
      "\\[?N/A]?|(Not )?Active|Default|Enabled|Disabled|Yes|No)$");
  static const Regex Either("^([0-9]+|P[0-9]+)$"),
      Card("^(NVIDIA|Tesla|Quadro|GRID) ");
  SmallVector<StringRef> Fields = splitAndTrim(Line, ',');
  auto Is = [](const Regex &Form) {
    return [&Form](StringRef Field) { return Form.match(Field); };
  };
  auto IsKey = [&](StringRef Field) {
    return Card.match(Field) || isCapability(Field);
  };
  auto *Key = find_if(Fields, IsKey);
  if (Key == Fields.end() || count_if(Fields, isCapability) > 1)
    return Line.str();
  if (none_of(Fields, Is(Reading))) {
    if (auto *Odd = find_if(Fields, Is(Either)); Odd != Fields.end())
      return createStringError(
          quote(*Odd) + " beside " + quote(*Key) +
          " may be a GPU or a column of nvidia-smi; write that GPU's name in "
          "full, or keep the CSV's header");
    return Line.str();
  }
  bool HasCapability = any_of(Fields, isCapability);
  erase_if(Fields, [&](StringRef Field) {
    return Reading.match(Field) || Either.match(Field) ||
           (HasCapability && Card.match(Field));
  });
  return join(Fields, ",");
}

static Names readBareCSV(StringRef Text) { return mapLines(Text, readBareRow); }

/// \p Device is such as "GA107M [GeForce RTX 3050 Ti Mobile] (rev a1)".
static std::string nameOfPCIDevice(StringRef Device) {
  // The RX 6750 GRE 10GB is a Navi 22 with the ID of a Navi 23.
  if (Device.starts_with("Navi 23") && Device.contains("(rev df)"))
    return "Navi 22";
  StringRef Chip = Device.take_until(
      [](char C) { return C == '[' || C == '(' || C == '/'; });
  for (Chip = Chip.trim(); !Chip.empty();
       Chip = Chip.contains(' ') ? Chip.rsplit(' ').first : "")
    // NVIDIA adds letters for laptops and workstations.
    for (StringRef Name : {Chip, Chip.rtrim("GLM"), Chip.rtrim("BGLM")})
      if (StringRef Processor = findChip(Name); !Processor.empty())
        return Processor.str();
  StringRef Card = Device.split('[').second.split(']').first;
  return (Card.empty() || Card.contains(':') ? Device.split(" (").first : Card)
      .str();
}

static constexpr const char *PCISlot =
    "(^| )([0-9a-f]{4}:)?[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7] [^:]+: ";

/// A shell may have joined the lines, and put other names around them.
static Names readLSPCI(StringRef Text) {
  static const Regex Slot(PCISlot),
      Class("VGA compatible|3D|Display|Processing acc"),
      Maker("^(NVIDIA Corporation|Advanced Micro Devices, Inc. \\[AMD/ATI]) "
            "(.*)");
  std::string Result;
  for (StringRef Line : split(Text, '\n')) {
    // With -v or -k, a device's details are indented.
    if (Line.starts_with("\t"))
      continue;
    StringRef Head;
    for (bool IsLast = false; !IsLast;) {
      SmallVector<StringRef> Next, Parts;
      IsLast = !Slot.match(Line, &Next);
      StringRef Entry =
          IsLast ? Line : Line.take_front(Next[0].begin() - Line.begin());
      if (Head.empty()) {
        Result += Entry.str() + "\n";
      } else if (Class.match(Head) && Maker.match(Entry.trim(), &Parts)) {
        size_t End = Parts[2].find_last_of(")]");
        Result +=
            nameOfPCIDevice(Parts[2]) + "\n" +
            (End == StringRef::npos ? "" : Parts[2].substr(End + 1).str()) +
            "\n";
      }
      if (!IsLast)
        Line = Line.substr((Head = Next[0]).end() - Line.begin());
    }
  }
  return Result;
}

Expected<std::string> subarch::namesInOutput(StringRef Text) {
  auto Line = [](const char *Pattern) {
    return Regex(Pattern, Regex::Newline | Regex::IgnoreCase);
  };
  static const struct {
    /// One of the output's lines matches it.
    Regex Sign;
    Names (*Read)(StringRef);
  } Tools[] = {
      {Line("^ *\\{"), readJSON},
      {Line("^[[:blank:]]*Name:[[:blank:]]+(gfx|amdg)"), readROCmInfo},
      {Line("GPU [0-9]+:.*\\(UUID:"), readGPUList},
      {Line(PCISlot), readLSPCI},
      {Line("(^|[,;\t])[ \"]*(name|gpu_name|compute_cap)[ \"]*([,;\t]|$)"),
       readCSV},
      {Line(", "), readBareCSV}};
  for (const auto &Tool : Tools)
    if (Tool.Sign.match(Text))
      return Tool.Read(Text);
  return Text.str();
}
