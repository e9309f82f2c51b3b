//===- Output.h - Tables and JSON documents ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_SUBARCH_OUTPUT_H
#define SUBARCH_TOOLS_SUBARCH_OUTPUT_H

#include "llvm/Support/JSON.h"

namespace subarch {

using Row = std::vector<std::string>;

/// Prints rows with their columns aligned.
void printTable(llvm::raw_ostream &OS, llvm::ArrayRef<Row> Rows);

/// Prints an object with the format's version and what \p Members writes.
void printJSON(llvm::raw_ostream &OS,
               llvm::function_ref<void(llvm::json::OStream &)> Members);

/// Writes an array of objects, whose members \p Members writes.
template <typename Range, typename Function>
void writeList(llvm::json::OStream &JSON, llvm::StringRef Key,
               const Range &Items, Function Members) {
  JSON.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      JSON.object([&] { Members(JSON, Item); });
  });
}

/// Prints a document that is one such array.
template <typename Range, typename Function>
void printJSONList(llvm::raw_ostream &OS, llvm::StringRef Key,
                   const Range &Items, Function Members) {
  printJSON(OS, [&](llvm::json::OStream &JSON) {
    writeList(JSON, Key, Items, Members);
  });
}

} // namespace subarch

#endif // SUBARCH_TOOLS_SUBARCH_OUTPUT_H
