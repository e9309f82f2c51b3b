//===- Output.cpp - Tables and JSON documents -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"

using namespace llvm;

void subarch::printTable(raw_ostream &OS, ArrayRef<Row> Rows) {
  std::vector<size_t> Widths;
  for (const Row &R : Rows) {
    Widths.resize(std::max(Widths.size(), R.size()));
    for (auto [Width, Cell] : zip(Widths, R))
      Width = std::max(Width, Cell.size());
  }
  for (const Row &R : Rows) {
    std::string Line;
    for (auto [Width, Cell] : zip(Widths, R))
      Line += Cell + std::string(Width - Cell.size() + 2, ' ');
    OS << StringRef(Line).rtrim() << '\n';
  }
}

void subarch::printJSON(raw_ostream &OS,
                        function_ref<void(json::OStream &)> Members) {
  json::OStream JSON(OS);
  JSON.object([&] {
    JSON.attribute("version", 1);
    Members(JSON);
  });
  OS << '\n';
}
