//===- JSONReader.h - Strict reading of JSON files --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each of our files is an object with a version and one long list. llvm::json
// would hold all of it at 150 times its size, so RapidJSON streams it, and only
// one entry of the list is in memory at a time.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_SUPPORT_JSONREADER_H
#define SUBARCH_SUPPORT_JSONREADER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/iterator.h"
#include "llvm/Support/Error.h"

namespace subarch {

class JSONDocument;

/// A value in a document. The first problem is kept, with the path that leads
/// to it, and later ones are dropped, so a reader need not check each step.
class JSONNode {
public:
  class Iterator;

  /// Parses \p Text, an object of "version" and the array \p List, and hands
  /// each entry of that to \p Read. After an error, discard what was read.
  /// With no \p List, the whole object is handed over instead.
  /// The version may be \p Version or an earlier one.
  /// Repeated keys and deep nesting are errors.
  static llvm::Error readDocument(llvm::StringRef Text, llvm::StringRef Path,
                                  int Version, llvm::StringRef List,
                                  llvm::function_ref<void(JSONNode)> Read);

  bool isObject() const;
  bool isArray() const;
  void fail(const llvm::Twine &Message) const;

  /// Requires an object with no other keys than these.
  void allowKeys(llvm::ArrayRef<llvm::StringRef> Keys) const;
  std::optional<JSONNode> find(llvm::StringRef Key) const;
  JSONNode require(llvm::StringRef Key) const;
  llvm::iterator_range<Iterator> elements() const;
  /// The members of an object, and the key of one.
  llvm::iterator_range<Iterator> children() const;
  llvm::StringRef key() const;

  int64_t integer(int64_t Min, int64_t Max) const;
  bool boolean() const;
  std::string string(bool MayBeEmpty = false) const;

private:
  friend class JSONDocument;
  JSONNode(JSONDocument &Document, uint32_t Index)
      : Document(&Document), Index(Index) {}

  JSONDocument *Document;
  uint32_t Index;
};

class JSONNode::Iterator
    : public llvm::iterator_facade_base<Iterator, std::forward_iterator_tag,
                                        const JSONNode> {
public:
  explicit Iterator(JSONNode Node) : Node(Node) {}
  const JSONNode &operator*() const { return Node; }
  bool operator==(const Iterator &O) const { return Node.Index == O->Index; }
  Iterator &operator++();

private:
  JSONNode Node;
};

} // namespace subarch

#endif // SUBARCH_SUPPORT_JSONREADER_H
