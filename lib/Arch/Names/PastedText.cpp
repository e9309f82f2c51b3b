//===- PastedText.cpp - Cleans a list as people paste it ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PastedText.h"
#include "ToolOutput.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

static constexpr size_t MaxListBytes = 1 << 16;

/// Removes what editors, shells and marketing put around and inside names.
static std::string tidy(StringRef Text) {
  static constexpr std::pair<StringRef, StringRef> Marks[] = {
      {"\\\n", " "},   {"\\", ""},      {"\"", ""},      {"'", ""},
      {"[", ""},       {"]", ""},       {"(tm)", " "},   {" +ptx", "+PTX"},
      {"(r)", " "},    {"\u2122", " "}, {"\u00AE", " "}, {"\u00A0", " "},
      {"\u202F", " "}, {"\uFEFF", ""},  {"\u200B", ""},  {"\u2018", ""},
      {"\u2019", ""},  {"\u201C", ""},  {"\u201D", ""},  {"\u2011", "-"},
      {"\u2013", "-"}, {"\u2026", ".."}};
  std::string Result;
  while (!Text.empty()) {
    const auto *Mark = find_if(Marks, [&](const auto &M) {
      return Text.consume_front_insensitive(M.first);
    });
    Result += Mark == std::end(Marks) ? Text.take_front() : Mark->second;
    Text = Text.drop_front(Mark == std::end(Marks));
  }
  return Result;
}

/// Removes comments, and what nvidia-smi and rocminfo print around a name.
static StringRef withoutLabels(StringRef Line) {
  // "#2" numbers a card, and must not hide what follows it.
  if (auto [Code, Comment] = Line.split('#');
      !isDigit(Comment.empty() ? ' ' : Comment.front()))
    Line = Code;
  Line = Line.split("(UUID:").first.trim();
  for (StringRef Word : {"export ", "ENV ", "+cuda ", "+rocm "})
    Line.consume_front(Word);
  auto [Label, Rest] = Line.split(':');
  if (Label == "Marketing Name" &&
      any_of(std::array{"-Core", "EPYC", "Intel"},
             [Rest = Rest](StringRef CPU) { return Rest.contains(CPU); }))
    return "";
  if (Label != Line &&
      is_contained({"GPU", "Name", "Marketing Name", "Product Name"},
                   Label.rtrim(" 0123456789")))
    return Rest;
  return Line;
}

Expected<std::vector<std::string>> subarch::linesOfNames(StringRef Names) {
  if (Names.size() > MaxListBytes)
    return createStringError("the list of GPUs is longer than the limit of " +
                             Twine(MaxListBytes) + " bytes");
  Names.consume_front("\uFEFF");
  std::string Text = join(split(Names, "\r\n"), "\n");
  std::replace(Text.begin(), Text.end(), '\r', '\n');
  if (Error E = namesInOutput(Text).moveInto(Text))
    return E;
  Text = tidy(Text);
  std::vector<std::string> Lines;
  for (StringRef Line : split(Text, '\n'))
    Lines.push_back(withoutLabels(Line).str());
  return Lines;
}
