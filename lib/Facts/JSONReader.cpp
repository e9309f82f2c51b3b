//===- JSONReader.cpp - Strict reading of JSON files ----------------------===//

#include "JSONReader.h"
#include "subarch/Arch/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace subarch;

static constexpr size_t MaxNesting = 32;

/// json::parse keeps the last of two equal keys, and recurses without limit.
static Error checkStructure(StringRef Text) {
  SmallVector<StringSet<>, 8> Open;
  StringRef LastString;
  for (size_t I = 0; I < Text.size(); ++I) {
    auto Fail = [&](const Twine &Message) {
      return createStringError(
          "line " + Twine(Text.take_front(I).count('\n') + 1) + ": " + Message);
    };
    char C = Text[I];
    if (C == '"') {
      size_t Start = ++I;
      while (I < Text.size() && Text[I] != '"')
        I += Text[I] == '\\' ? 2 : 1;
      LastString = Text.slice(Start, I);
    } else if (C == '{' || C == '[') {
      if (Open.size() == MaxNesting)
        return Fail("nesting is deeper than the limit of " + Twine(MaxNesting));
      Open.emplace_back();
    } else if (Open.empty()) {
      continue;
    } else if (C == '}' || C == ']') {
      Open.pop_back();
    } else if (C == ':' && !LastString.empty() &&
               !Open.back().insert(LastString).second) {
      return Fail("the key " + quote(LastString) + " is repeated; keep one");
    } else if (C == ',' || C == ':') {
      LastString = "";
    }
  }
  return Error::success();
}

Error JSONNode::readDocument(StringRef Text, StringRef Path, int Version,
                             function_ref<void(JSONNode)> Read) {
  auto Fail = [&](const Twine &Message) {
    return createStringError(Path + ": " + Message);
  };
  Text.consume_front("\xEF\xBB\xBF");
  if (Error E = checkStructure(Text))
    return Fail(toString(std::move(E)));
  Expected<json::Value> Value = json::parse(Text);
  if (!Value)
    return Fail("not JSON in UTF-8: " + toString(Value.takeError()));

  std::string Problem;
  JSONNode Root(*Value, "", Problem);
  JSONNode Stated = Root.require("version");
  if (int64_t N = Stated.integer(1, INT32_MAX); N != Version)
    Stated.fail("this release reads version " + Twine(Version) + ", not " +
                Twine(N) + "; upgrade Subarch");
  if (Problem.empty())
    Read(Root);
  return Problem.empty() ? Error::success() : Fail(Problem);
}

void JSONNode::fail(const Twine &Message) const {
  if (Problem->empty())
    *Problem = ((Where.empty() ? "top level" : Where) + ": " + Message).str();
}

void JSONNode::allowKeys(ArrayRef<StringRef> Keys) const {
  const json::Object *Object = Value->getAsObject();
  if (!Object)
    return fail("expected an object");
  std::optional<StringRef> Unknown;
  for (const auto &Member : *Object)
    if (StringRef Key = Member.first; !is_contained(Keys, Key))
      Unknown = std::min(Key, Unknown.value_or(Key));
  if (!Unknown)
    return;
  std::string Hint = didYouMean(*Unknown, Keys);
  fail("unknown key " + quote(*Unknown) +
       (Hint.empty() ? "; the keys are " + join(Keys, ", ") : Hint));
}

std::optional<JSONNode> JSONNode::find(StringRef Key) const {
  const json::Object *Object = Value->getAsObject();
  const json::Value *Member = Object ? Object->get(Key) : nullptr;
  if (!Member)
    return std::nullopt;
  return JSONNode(*Member, (Where.empty() ? "" : Where + ".") + Key.str(),
                  *Problem);
}

JSONNode JSONNode::require(StringRef Key) const {
  if (std::optional<JSONNode> Member = find(Key))
    return *Member;
  fail("expected an object with the key " + quote(Key));
  return *this;
}

std::vector<JSONNode> JSONNode::elements() const {
  std::vector<JSONNode> Elements;
  const json::Array *Array = Value->getAsArray();
  if (!Array) {
    fail("expected an array");
    return Elements;
  }
  for (auto [Index, Element] : enumerate(*Array))
    Elements.push_back(
        JSONNode(Element, Where + "[" + utostr(Index) + "]", *Problem));
  return Elements;
}

int64_t JSONNode::integer(int64_t Min, int64_t Max) const {
  std::optional<int64_t> N = Value->getAsInteger();
  if (N && Min <= *N && *N <= Max)
    return *N;
  fail("expected a whole number from " + Twine(Min) + " to " + Twine(Max) +
       (Value->getAsString() ? ", without quotes" : ""));
  return Min;
}

bool JSONNode::boolean() const {
  if (!Value->getAsBoolean())
    fail("expected true or false");
  return Value->getAsBoolean().value_or(false);
}

std::string JSONNode::string() const {
  StringRef Text = Value->getAsString().value_or("");
  if (Text.empty())
    fail("expected a string that is not empty");
  return Text.str();
}
