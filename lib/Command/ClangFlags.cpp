//===- ClangFlags.cpp - What clang's flags ask for ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ClangFlags.h"

using namespace llvm;
using namespace subarch;

bool subarch::wantsDeviceOnly(const CommandLine &Line) {
  const ClangArg *Mode = Line.last({options::OPT_offload_device_only,
                                    options::OPT_offload_host_only,
                                    options::OPT_offload_host_device});
  return Mode && Mode->is(options::OPT_offload_device_only);
}

bool subarch::usesOpenMP(const CommandLine &Line) {
  const ClangArg *Flag = Line.last(
      {options::OPT_fopenmp, options::OPT_fopenmp_EQ, options::OPT_fno_openmp});
  return Flag && !Flag->is(options::OPT_fno_openmp);
}

bool subarch::stopsBeforeIR(const CommandLine &Line) {
  return Line.has(options::OPT_E, options::OPT_M, options::OPT_MM,
                  options::OPT_fsyntax_only);
}

bool subarch::isLinking(const CommandLine &Line) {
  return !wantsDeviceOnly(Line) && !stopsBeforeIR(Line) &&
         !Line.has(options::OPT_c, options::OPT_S, options::OPT__precompile,
                   options::OPT_emit_ast, options::OPT__analyze);
}

bool subarch::namesTargets(const ClangArg &A) {
  return A.is(options::OPT_offload_arch_EQ) ||
         A.is(options::OPT_no_offload_arch_EQ);
}

bool subarch::definesMacro(const CommandLine &Line, StringRef Name) {
  return any_of(Line.Arguments, [&](const ClangArg &A) {
    return A.is(options::OPT_D) && StringRef(A.Value).split('=').first == Name;
  });
}

bool subarch::concernsOutput(const ClangArg &A) {
  // Some are GCC's, and unknown to clang.
  static const StringRef Starts[] = {
      "--coverage",         "--save-stats",
      "--save-temps",       "-Wp,-M",
      "-fcallgraph-info",   "-fdump-",
      "-fopt-info",         "-foptimization-record",
      "-fproc-stat-report", "-fsave-optimization-record",
      "-fstack-usage",      "-ftest-coverage",
      "-ftime-trace",       "-gsplit-dwarf",
      "-save-stats",        "-save-temps"};
  return A.is(options::OPT_o) || A.is(options::OPT_Action_Group) ||
         A.is(options::OPT_M_Group) || A.is(options::OPT_emit_llvm) ||
         A.is(options::OPT__serialize_diags) ||
         any_of(Starts, [&](StringRef Start) {
           return StringRef(A.Words.front()).starts_with(Start);
         });
}
