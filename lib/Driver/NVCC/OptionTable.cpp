//===- OptionTable.cpp - nvcc's options -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OptionTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

static constexpr OptionInfo Rows[] = {
#define OPTION(ID, LONG, SHORT, VALUE, HOW, CLANG, NOTE)                       \
  {Opt::ID, LONG, SHORT, VALUE, Treatment::HOW, CLANG, NOTE},
#include "Options.def"
};

ArrayRef<OptionInfo> nvcc::allOptions() { return Rows; }

const OptionInfo *nvcc::findOption(StringRef Name) {
  const OptionInfo *Found = find_if(Rows, [&](const OptionInfo &Row) {
    return Row.Long == Name || Row.Short == Name;
  });
  return Found == std::end(Rows) ? nullptr : Found;
}

std::vector<std::string> OptionInfo::clangWords(StringRef Given) const {
  std::vector<std::string> Words;
  for (StringRef Word : split(Clang, ' '))
    Words.push_back(join(split(Word, '%'), Given));
  return Words;
}

static StringRef treatmentName(Treatment How) {
  switch (How) {
  case Treatment::ForSources:
  case Treatment::ForCUDA:
  case Treatment::Read:
    return "translated";
  case Treatment::Ignored:
    return "ignored";
  case Treatment::Refused:
    return "refused";
  }
  llvm_unreachable("unknown treatment");
}

static void visitTable(function_ref<void(StringRef Title)> Section,
                       function_ref<void(const OptionInfo &)> Row) {
#define SECTION(TITLE) Section(TITLE);
#define OPTION(ID, ...) Row(infoOf(Opt::ID));
#include "Options.def"
}

void nvcc::printOptions(raw_ostream &OS) {
  visitTable([&](StringRef Title) { OS << '\n'
                                       << Title.upper() << ":\n"; },
             [&](const OptionInfo &Row) {
               OS << Row.Long << (Row.Value.empty() ? "" : " ") << Row.Value
                  << " (" << Row.Short << "): " << treatmentName(Row.How)
                  << "\n    " << Row.Note << '\n';
             });
}

/// Keeps Markdown from reading a name such as __restrict__ as emphasis.
static std::string escape(StringRef Text, char Mark) {
  return join(split(Text, Mark), std::string{'\\', Mark});
}

void nvcc::printOptionsPage(raw_ostream &OS) {
  OS << "# nvcc's options\n\n"
        "This is what [`subarch-nvcc`](nvcc-with-clang.md) does with each "
        "option. The "
        "page is the output of\n`subarch-nvcc --subarch-options-page`.\n";
  visitTable(
      [&](StringRef Title) {
        OS << "\n## " << Title
           << "\n\n| Option | Value | Treatment | Note |\n|---|---|---|---|\n";
      },
      [&](const OptionInfo &Row) {
        OS << "| `" << Row.Long << "`, `" << Row.Short << "` | "
           << escape(Row.Value, '|') << " | " << treatmentName(Row.How) << " | "
           << escape(Row.Note, '_') << " |\n";
      });
}
