//===- Exchange.cpp - Requests and answers as JSON ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Model/Exchange.h"
#include "subarch/Model/SourceRecord.h"
#include "subarch/Support/Files.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace subarch;

static constexpr int Version = 1;

/// Calls \p Visit with the key and the value of each field of \p V.
template <typename T, typename Visitor>
static void forEachField(T &V, Visitor Visit) {
  [[maybe_unused]] auto VisitAll = [&](StringRef Keys, auto &...Fields) {
    auto Next = [&] {
      return std::exchange(Keys, Keys.split(", ").second).split(',').first;
    };
    (Visit(Next(), Fields), ...);
  };
#define FIELDS(Structure, ...)                                                 \
  if constexpr (std::is_same_v<const T, const Structure>) {                    \
    auto &[__VA_ARGS__] = V;                                                   \
    VisitAll(#__VA_ARGS__, __VA_ARGS__);                                       \
  }
#include "Fields.def"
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
static json::Value toValue(SizeFormula::Type Kind) { return uint32_t(Kind); }
static json::Value toValue(Hazard::Type Kind) { return uint32_t(Kind); }
static json::Value toValue(int64_t N) { return N; }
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
template <typename T> static json::Value toValue(const std::optional<T> &V);

/// Leaves out the fields that have their default values.
template <typename T> static json::Value toValue(const T &Struct) {
  static const json::Object Defaults = [] {
    json::Object All;
    const T Default{};
    forEachField(Default, [&](StringRef Key, auto &Field) {
      All[Key] = toValue(Field);
    });
    return All;
  }();
  json::Object Result;
  forEachField(Struct, [&](StringRef Key, auto &Field) {
    if (json::Value V = toValue(Field); V != *Defaults.get(Key))
      Result[Key] = std::move(V);
  });
  return Result;
}

template <typename T> static json::Value toValue(const std::vector<T> &List) {
  return json::Array(
      map_range(List, [](const T &Item) { return toValue(Item); }));
}
template <typename T> static json::Value toValue(const std::optional<T> &V) {
  return V ? toValue(*V) : nullptr;
}

template <typename T>
static void read(const JSONNode &Node, std::optional<T> &V);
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
  } else if constexpr (std::is_same_v<T, SizeFormula::Type>) {
    V = T(Node.integer(0, SizeFormula::Choice));
  } else if constexpr (std::is_same_v<T, Hazard::Type>) {
    V = T(Node.integer(0, Hazard::BallotIsCut));
  } else if constexpr (std::is_same_v<T, int64_t>) {
    V = Node.integer(INT64_MIN, INT64_MAX);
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
    for (const JSONNode &Member : Node.children())
      read(Member, Text[Member.key()]);
    V = LaunchFacts::fromText(Text);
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

template <typename T>
static void read(const JSONNode &Node, std::optional<T> &V) {
  read(Node, V.emplace());
}

static Error readFile(StringRef Path, function_ref<void(JSONNode)> Read) {
  auto File = readInputFile(Path);
  if (!File)
    return File.takeError();
  return JSONNode::readDocument((*File)->getBuffer(), Path, Version, "", Read);
}

static Error writeObject(StringRef Path, json::Value Root) {
  Root.getAsObject()->try_emplace("version", Version);
  return writeFile(Path,
                   [&](raw_ostream &OS) { OS << formatv("{0:1}\n", Root); });
}

template <typename T> Error subarch::readValue(StringRef Path, T &Value) {
  Value = T();
  return readFile(Path, [&](JSONNode Root) { read(Root, Value); });
}

template <typename T>
Error subarch::writeValue(StringRef Path, const T &Value) {
  return writeObject(Path, toValue(Value));
}

template Error subarch::readValue(StringRef, Request &);
template Error subarch::readValue(StringRef, HostRecord &);
template Error subarch::readValue(StringRef, Plan &);
template Error subarch::writeValue(StringRef, const Request &);
template Error subarch::writeValue(StringRef, const HostRecord &);
template Error subarch::writeValue(StringRef, const Plan &);

Expected<SourceRecord> SourceRecord::read(StringRef Path) {
  SourceRecord R;
  if (Error E = readFile(Path, [&](JSONNode Root) {
        if (std::optional<JSONNode> Node = Root.find(Key))
          ::read(*Node, R);
        if (R.Source.empty() || !all_of(R.Builds, [](const KernelBuild &B) {
              return processorOf(B.Target);
            }))
          Root.fail("--subarch-report=DIR/ of this release did not write this "
                    "file; remove it");
      }))
    return E;
  return R;
}

json::Value SourceRecord::toJSON() const { return toValue(*this); }

Error SourceRecord::write(StringRef Path) const {
  return writeObject(Path, json::Object{{Key, toJSON()}});
}
