//===- ProjectFlags.h - The flags of scan and report ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// subarch lists and checks them, and subarch-project carries them out.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_SUBARCH_PROJECTFLAGS_H
#define SUBARCH_TOOLS_SUBARCH_PROJECTFLAGS_H

#include "subarch/Support/Options.h"
#include <vector>

namespace subarch {

inline std::vector<Option> scanFlags() {
  return {{"-p", "DIR", "the folder of compile_commands.json"},
          {"--device", "NAMES", "the GPUs that the project must run on"},
          {"--exclude", "FILTER", "leave these sources out"},
          {"--fix", "", "write __launch_bounds__ where that gains"},
          {"--diff", "", "print those edits, and make none"},
          {"--report", "FILE", "write the report: text, .json or .html"},
          {"--facts", "FILE", "write the launches as a facts file"},
          {"--baseline", "FILE", "hide the findings that this file lists"},
          {"--write-baseline", "FILE", "list today's findings there"},
          {"--fail-on-risks", "", "let a risk from an input set the status"},
          {"--zero-grids", "", "also report grids that can be empty"},
          {"-j", "N", "read this many sources at a time"}};
}

} // namespace subarch

#endif // SUBARCH_TOOLS_SUBARCH_PROJECTFLAGS_H
