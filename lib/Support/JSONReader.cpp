//===- JSONReader.cpp - Strict reading of JSON files ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Support/JSONReader.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <cmath>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

using namespace llvm;
using namespace subarch;

namespace {

/// A piece of JSONDocument::Strings.
struct Span {
  uint32_t Offset, Size;
};

/// One value. Those inside it follow it directly.
struct Token {
  enum Type : uint8_t { Other, Boolean, Integer, String, Array, Object } Kind;
  /// The index after the last value inside this one.
  uint32_t End;
  Span Key;
  union {
    int64_t Number;
    Span Text;
  };
};

} // namespace

/// Receives RapidJSON's events.
class subarch::JSONDocument
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JSONDocument> {
public:
  JSONDocument(StringRef List, function_ref<void(JSONNode)> Read)
      : List(List), Read(Read) {}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-*)
  bool Default() { return add(Token::Other, 0); }
  bool Bool(bool Value) { return add(Token::Boolean, Value); }
  bool Int(int N) { return Int64(N); }
  bool Uint(unsigned N) { return Int64(N); }
  bool Int64(int64_t N) { return add(Token::Integer, N); }
  bool Uint64(uint64_t N) { return N > INT64_MAX ? Default() : Int64(N); }
  bool Double(double N) {
    return N == std::trunc(N) && std::abs(N) < 0x1p63 ? Int64(N) : Default();
  }
  bool String(const char *Data, unsigned Size, bool) {
    Span Text = save({Data, Size});
    start(Token::String).Text = Text;
    return finish();
  }
  bool Key(const char *Data, unsigned Size, bool);
  bool StartObject() { return open(Token::Object); }
  bool StartArray() { return open(Token::Array); }
  bool EndObject(unsigned) { return close(); }
  bool EndArray(unsigned) { return close(); }
  // NOLINTEND(readability-identifier-naming,bugprone-derived-method-*)

  StringRef text(Span S) const { return {Strings.data() + S.Offset, S.Size}; }
  std::string pathTo(uint32_t Index) const;

  SmallVector<Token, 0> Tokens;
  std::string Problem;
  /// Why parsing was stopped, if it was.
  std::string Refusal;

private:
  Span save(StringRef Text) {
    Strings += Text;
    return {uint32_t(Strings.size() - Text.size()), uint32_t(Text.size())};
  }
  Token &start(Token::Type Kind) {
    Tokens.push_back({Kind, uint32_t(Tokens.size() + 1), NextKey, {}});
    return Tokens.back();
  }
  bool add(Token::Type Kind, int64_t Number) {
    start(Kind).Number = Number;
    return finish();
  }
  bool open(Token::Type Kind);
  bool close() {
    Tokens[Open.pop_back_val()].End = Tokens.size();
    return finish();
  }
  bool finish();

  StringRef List;
  function_ref<void(JSONNode)> Read;
  SmallString<0> Strings;
  Span NextKey = {};
  /// The objects and arrays that have not ended.
  SmallVector<uint32_t> Open;
  /// Entries of the list that have been read and forgotten.
  size_t Forgotten = 0;
};

bool JSONDocument::open(Token::Type Kind) {
  constexpr size_t MaxNesting = 32;
  if (Open.size() == MaxNesting) {
    Refusal = "nesting is deeper than the limit of " + utostr(MaxNesting);
    return false;
  }
  Open.push_back(Tokens.size());
  start(Kind).End = UINT32_MAX;
  return true;
}

bool JSONDocument::Key(const char *Data, unsigned Size, bool) {
  // An object with more members has unknown ones, which are refused later.
  unsigned Members = 32;
  StringRef Name(Data, Size);
  for (size_t I = Open.back() + 1; I < Tokens.size() && Members--;
       I = Tokens[I].End)
    if (text(Tokens[I].Key) == Name) {
      Refusal = "the key " + quote(Name) + " is repeated; keep one";
      return false;
    }
  NextKey = save(Name);
  return true;
}

/// Follows each value. An entry of the list is read, and then makes room.
bool JSONDocument::finish() {
  if (Open.size() != 2 || List.empty())
    return true;
  const Token &Parent = Tokens[Open.back()];
  if (Parent.Kind != Token::Array || text(Parent.Key) != List)
    return true;
  if (Problem.empty())
    Read(JSONNode(*this, Open.back() + 1));
  ++Forgotten;
  Strings.truncate(Parent.Key.Offset + Parent.Key.Size);
  Tokens.truncate(Open.back() + 1);
  return true;
}

std::string JSONDocument::pathTo(uint32_t Index) const {
  std::string Path;
  for (uint32_t At = 0; At != Index;) {
    size_t Position = Path == List ? Forgotten : 0;
    uint32_t Child = At + 1;
    for (; Tokens[Child].End <= Index; Child = Tokens[Child].End)
      ++Position;
    if (Tokens[At].Kind == Token::Array)
      Path += "[" + utostr(Position) + "]";
    else
      Path += (At ? "." : "") + text(Tokens[Child].Key).str();
    At = Child;
  }
  return Index ? Path : "top level";
}

/// Returns what is wrong with \p Text, or "".
static std::string parse(StringRef Text, JSONDocument &Document) {
  size_t Offset = 0;
  StringRef Cause = "Invalid UTF-8.";
  if (json::isUTF8(Text, &Offset)) {
    rapidjson::MemoryStream Stream(Text.data(), Text.size());
    rapidjson::ParseResult Result = rapidjson::Reader().Parse(Stream, Document);
    // The parser takes a null byte for the end.
    if (Result && Stream.Tell() == Text.size())
      return "";
    Offset = Result ? Stream.Tell() : Result.Offset();
    Cause = Result ? "Null byte." : GetParseError_En(Result.Code());
  }
  StringRef Before = Text.take_front(Offset);
  size_t Line = Before.count('\n') + 1;
  if (!Document.Refusal.empty())
    return formatv("line {0}: {1}", Line, Document.Refusal);
  return formatv("not JSON in UTF-8: [{0}:{1}, byte={2}]: {3}", Line,
                 Offset - Before.rfind('\n'), Offset, Cause.rtrim('.'));
}

Error JSONNode::readDocument(StringRef Text, StringRef Path, int Version,
                             StringRef List,
                             function_ref<void(JSONNode)> Read) {
  auto Fail = [&](const Twine &Message) {
    return createStringError(Path + ": " + Message);
  };
  Text.consume_front("\xEF\xBB\xBF");
  JSONDocument Document(List, Read);
  if (std::string Problem = parse(Text, Document); !Problem.empty())
    return Fail(Problem);

  // Another version explains any problem with an entry.
  std::string InEntry = std::exchange(Document.Problem, "");
  JSONNode Root(Document, 0);
  JSONNode Stated = Root.require("version");
  if (int64_t N = Stated.integer(1, INT32_MAX); N > Version)
    Stated.fail("this release reads " + Twine(Version > 1 ? "up to " : "") +
                "version " + Twine(Version) + ", not " + Twine(N) +
                "; upgrade Subarch");
  if (List.empty()) {
    Read(Root);
  } else {
    Root.allowKeys({"version", List});
    Root.require(List).elements();
  }
  if (!Document.Problem.empty())
    return Fail(Document.Problem);
  return InEntry.empty() ? Error::success() : Fail(InEntry);
}

JSONNode::Iterator &JSONNode::Iterator::operator++() {
  Node.Index = Node.Document->Tokens[Node.Index].End;
  return *this;
}

iterator_range<JSONNode::Iterator> JSONNode::children() const {
  return {Iterator({*Document, Index + 1}), ++Iterator(*this)};
}

StringRef JSONNode::key() const {
  return Document->text(Document->Tokens[Index].Key);
}

bool JSONNode::isObject() const {
  return Document->Tokens[Index].Kind == Token::Object;
}

bool JSONNode::isArray() const {
  return Document->Tokens[Index].Kind == Token::Array;
}

void JSONNode::fail(const Twine &Message) const {
  if (Document->Problem.empty())
    Document->Problem = Document->pathTo(Index) + ": " + Message.str();
}

void JSONNode::allowKeys(ArrayRef<StringRef> Keys) const {
  if (!isObject())
    return fail("expected an object");
  for (const JSONNode &Member : children()) {
    StringRef Key = Member.key();
    if (is_contained(Keys, Key))
      continue;
    std::string Hint = didYouMean(Key, Keys);
    return fail("unknown key " + quote(Key) +
                (Hint.empty() ? "; the keys are " + join(Keys, ", ") : Hint));
  }
}

std::optional<JSONNode> JSONNode::find(StringRef Key) const {
  if (isObject())
    for (const JSONNode &Member : children())
      if (Member.key() == Key)
        return Member;
  return std::nullopt;
}

JSONNode JSONNode::require(StringRef Key) const {
  if (std::optional<JSONNode> Member = find(Key))
    return *Member;
  fail("expected an object with the key " + quote(Key));
  return *this;
}

iterator_range<JSONNode::Iterator> JSONNode::elements() const {
  if (isArray())
    return children();
  fail("expected an array");
  return {Iterator(*this), Iterator(*this)};
}

int64_t JSONNode::integer(int64_t Min, int64_t Max) const {
  const Token &T = Document->Tokens[Index];
  if (T.Kind == Token::Integer && Min <= T.Number && T.Number <= Max)
    return T.Number;
  fail("expected a whole number from " + Twine(Min) + " to " + Twine(Max) +
       (T.Kind == Token::String ? ", without quotes" : ""));
  return Min;
}

bool JSONNode::boolean() const {
  const Token &T = Document->Tokens[Index];
  if (T.Kind != Token::Boolean)
    fail("expected true or false");
  return T.Kind == Token::Boolean && T.Number;
}

std::string JSONNode::string(bool MayBeEmpty) const {
  const Token &T = Document->Tokens[Index];
  StringRef Text = T.Kind == Token::String ? Document->text(T.Text) : "";
  if (Text.empty() && !MayBeEmpty)
    fail("expected a string that is not empty");
  return Text.str();
}
