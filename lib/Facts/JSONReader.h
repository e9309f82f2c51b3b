//===- JSONReader.h - Strict reading of JSON files --------------*- C++ -*-===//

#ifndef SUBARCH_LIB_FACTS_JSONREADER_H
#define SUBARCH_LIB_FACTS_JSONREADER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"

namespace subarch {

/// A value with the path that leads to it. The first problem is kept and
/// later ones are dropped, so a reader need not check each step.
class JSONNode {
public:
  /// Parses \p Text, an object whose "version" is \p Version, and hands it to
  /// \p Read. Unlike json::parse, this refuses repeated keys and deep nesting.
  static llvm::Error readDocument(llvm::StringRef Text, llvm::StringRef Path,
                                  int Version,
                                  llvm::function_ref<void(JSONNode)> Read);

  const llvm::json::Value &value() const { return *Value; }
  void fail(const llvm::Twine &Message) const;

  /// Requires an object with no other keys than these.
  void allowKeys(llvm::ArrayRef<llvm::StringRef> Keys) const;
  std::optional<JSONNode> find(llvm::StringRef Key) const;
  JSONNode require(llvm::StringRef Key) const;
  std::vector<JSONNode> elements() const;

  int64_t integer(int64_t Min, int64_t Max) const;
  bool boolean() const;
  std::string string() const;

private:
  JSONNode(const llvm::json::Value &Value, std::string Where,
           std::string &Problem)
      : Value(&Value), Where(std::move(Where)), Problem(&Problem) {}

  const llvm::json::Value *Value;
  std::string Where;
  std::string *Problem;
};

} // namespace subarch

#endif // SUBARCH_LIB_FACTS_JSONREADER_H
