//===- RegisterFlags.cpp - ptxas's own limits on registers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RegisterFlags.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace subarch;
using clang::driver::Command;

static void readPTXASWords(ArrayRef<const char *> Words, Request &Flags,
                           unsigned Depth = 0) {
  for (size_t I = 0; I < Words.size(); ++I) {
    auto [Name, Value] = StringRef(Words[I]).split('=');
    if (!Name.starts_with("-"))
      continue;
    if (Value.empty() && I + 1 < Words.size())
      Value = Words[I + 1];
    Name = Name.ltrim('-');
    if (Name == "maxrregcount") {
      // The other values are archmin and archmax.
      Flags.HasUnknownRegisterFlags |=
          !to_integer(Value, Flags.MaxRegisters) || !Flags.MaxRegisters;
    } else if (Name == "options-file" || Name == "optf") {
      for (StringRef Path : split(Value, ',')) {
        constexpr unsigned MaxDepth = 8;
        auto File = MemoryBuffer::getFile(Path);
        if (!File || Depth == MaxDepth) {
          Flags.HasUnknownRegisterFlags = true;
          continue;
        }
        BumpPtrAllocator Memory;
        StringSaver Saver(Memory);
        SmallVector<const char *> Inner;
        cl::TokenizeGNUCommandLine((*File)->getBuffer(), Saver, Inner);
        readPTXASWords(Inner, Flags, Depth + 1);
      }
    } else if (is_contained(
                   {"maxntid", "minnctapersm", "override-directive-values"},
                   Name)) {
      Flags.HasUnknownRegisterFlags = true;
    }
  }
}

void subarch::readRegisterFlags(clang::driver::Compilation &C,
                                const Command &Compiler,
                                const CommandLine &Line, Request &Flags) {
  auto TargetOf = [](const Command &Job) {
    return StringRef(Job.getSource().getOffloadingArch());
  };
  for (const Command &Job : C.getJobs())
    if (StringRef(Job.getCreator().getShortName()) == "ptxas" &&
        TargetOf(Job) == TargetOf(Compiler))
      return readPTXASWords(Job.getArguments(), Flags);
  // It runs in a later command, or inside the linker. Builds give those the
  // same flags.
  readRegisterFlags(Line, Flags);
}

void subarch::readRegisterFlags(const CommandLine &Line, Request &Flags) {
  SmallVector<const char *> Words;
  for (const ClangArg &A : Line.Arguments)
    if (A.is(options::OPT_Xcuda_ptxas))
      Words.push_back(A.Value.c_str());
  readPTXASWords(Words, Flags);
}
