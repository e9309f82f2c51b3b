//===- Output.h - Tables and JSON documents ---------------------*- C++ -*-===//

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

} // namespace subarch

#endif // SUBARCH_TOOLS_SUBARCH_OUTPUT_H
