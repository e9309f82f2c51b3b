//===- Exchange.cpp - Requests and answers as JSON ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Exchange/Exchange.h"
#include "subarch/Exchange/SourceRecord.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace subarch;

static constexpr int Version = 1;

/// Calls \p Visit with the key and the value of each field of \p V.
template <typename T, typename Function>
static void forEachField(T &V, Function Visit) {
#define STRUCT(Name) if constexpr (std::is_same_v<const T, const Name>)
#define FIELD(Name) Visit(#Name, V.Name)
#include "subarch/Exchange/Fields.def"
}

static json::Value toValue(bool Flag) { return Flag; }
static json::Value toValue(uint32_t N) { return N; }
static json::Value toValue(Interval I) { return I.str(); }
static json::Value toValue(const Shape &S) { return formatShape(S); }
static json::Value toValue(Obstacle::Type K) { return Obstacle(K).name(); }
/// A path need not be UTF-8.
static json::Value toValue(const std::string &Text) {
  return json::isUTF8(Text) ? json::Value(Text)
                            : json::Object{{"hex", toHex(Text)}};
}
static json::Value toValue(Divisor::Dividends Form) { return uint32_t(Form); }
static json::Value toValue(const Polynomial &P) { return P.str(); }
static json::Value toValue(const ValueRanges &R) { return formatRanges(R); }
static json::Value toValue(const ArgumentFacts &Facts) {
  return toValue(Facts.Arguments);
}
static json::Value toValue(const ConditionFacts &Facts) {
  FactText Text;
  Facts.toText(Text);
  return Text.lookup("conditions");
}
static json::Value toValue(const LaunchFacts &Facts) {
  json::Object Text;
  for (const auto &Entry : Facts.toText())
    Text[Entry.first().str()] = Entry.second;
  return Text;
}
template <typename T> static json::Value toValue(const std::vector<T> &List);
static json::Value toValue(const std::map<std::string, Obstacle> &Map);
static json::Value toValue(const std::optional<Resources> &R);

/// Leaves out the fields that have their default values.
template <typename T> static json::Value toValue(const T &Struct) {
  json::Object Result;
  forEachField(Struct, [&](StringRef Key, auto &Field) {
    Result[Key] = toValue(Field);
  });
  static const T Default;
  forEachField(Default, [&](StringRef Key, auto &Field) {
    if (Result[Key] == toValue(Field))
      Result.erase(Key);
  });
  return Result;
}
template <typename T> static json::Value toValue(const std::vector<T> &List) {
  return json::Array(
      map_range(List, [](const T &Item) { return toValue(Item); }));
}
static json::Value toValue(const std::map<std::string, Obstacle> &Map) {
  json::Object Result;
  for (const auto &[Name, Cause] : Map)
    Result[Name] = toValue(Cause);
  return Result;
}

static json::Value toValue(const std::optional<Resources> &R) {
  return R ? toValue(*R) : nullptr;
}

template <typename T>
static void read(const JSONNode &Node, std::vector<T> &List);

template <typename T> static void read(const JSONNode &Node, T &V) {
  if constexpr (std::is_same_v<T, bool>) {
    V = Node.boolean();
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    V = Node.integer(0, UINT32_MAX);
  } else if constexpr (std::is_same_v<T, std::string>) {
    V = Node.isObject() ? fromHex(Node.require("hex").string())
                        : Node.string(true);
  } else if constexpr (std::is_same_v<T, Interval>) {
    V = Interval::parse(Node.string(), 0).value_or(V);
  } else if constexpr (std::is_same_v<T, Shape>) {
    V = parseShape(Node.string(), 0).value_or(V);
  } else if constexpr (std::is_same_v<T, Obstacle::Type>) {
    V = Obstacle::kindNamed(Node.string());
  } else if constexpr (std::is_same_v<T, Divisor::Dividends>) {
    V = T(Node.integer(0, Divisor::Signed));
  } else if constexpr (std::is_same_v<T, Polynomial>) {
    if (V = Polynomial::parse(Node.string()); !V.isKnown())
      Node.fail("expected a polynomial");
  } else if constexpr (std::is_same_v<T, ValueRanges>) {
    V = parseRanges(Node.string());
  } else if constexpr (std::is_same_v<T, ArgumentFacts>) {
    V.fromText({{"ranges", Node.string()}});
  } else if constexpr (std::is_same_v<T, ConditionFacts>) {
    V.fromText({{"conditions", Node.string()}});
  } else if constexpr (std::is_same_v<T, LaunchFacts>) {
    FactText Text;
    read(Node, Text);
    V = LaunchFacts::fromText(Text);
  } else if constexpr (std::is_same_v<T, std::optional<Resources>>) {
    read(Node, V.emplace());
  } else if constexpr (is_one_of<T, FactText, decltype(Request::Forgone)>()) {
    for (const JSONNode &Member : Node.children())
      read(Member, V[Member.key().str()]);
  } else {
    forEachField(V, [&](StringRef Key, auto &Field) {
      if (std::optional<JSONNode> Member = Node.find(Key))
        read(*Member, Field);
    });
  }
}

template <typename T>
static void read(const JSONNode &Node, std::vector<T> &List) {
  for (const JSONNode &Item : Node.elements())
    read(Item, List.emplace_back());
}

static void readRoot(const JSONNode &Root, Request &R) { read(Root, R); }
static void readRoot(const JSONNode &Root, JobAnswer &A) { read(Root, A); }
static void readRoot(const JSONNode &Root, SourceRecord &R) {
  if (std::optional<JSONNode> Node = Root.find(SourceRecord::Key))
    read(*Node, R);
  if (R.Source.empty() || !all_of(R.Builds, [](const KernelBuild &B) {
        return findArch(StringRef(B.Target).split(':').first);
      }))
    Root.fail("--subarch-report=DIR/ of this release did not write this file; "
              "remove it");
}

template <typename T> static Expected<T> readFile(StringRef Path) {
  auto File = readInputFile(Path);
  if (!File)
    return File.takeError();
  T Result;
  if (Error E = JSONNode::readDocument(
          (*File)->getBuffer(), Path, Version, "",
          [&](JSONNode Root) { readRoot(Root, Result); }))
    return E;
  return Result;
}

static Error writeValue(StringRef Path, json::Value Root) {
  Root.getAsObject()->try_emplace("version", Version);
  return writeFile(Path,
                   [&](raw_ostream &OS) { OS << formatv("{0:1}\n", Root); });
}

Expected<Request> Request::read(StringRef Path) {
  return readFile<Request>(Path);
}
Error Request::write(StringRef Path) const {
  return writeValue(Path, toValue(*this));
}
Expected<JobAnswer> JobAnswer::read(StringRef Path) {
  return readFile<JobAnswer>(Path);
}
Error JobAnswer::write(StringRef Path) const {
  return writeValue(Path, toValue(*this));
}
Expected<SourceRecord> SourceRecord::read(StringRef Path) {
  return readFile<SourceRecord>(Path);
}
json::Value SourceRecord::toJSON() const { return toValue(*this); }
Error SourceRecord::write(StringRef Path) const {
  return writeValue(Path, json::Object{{Key, toJSON()}});
}
