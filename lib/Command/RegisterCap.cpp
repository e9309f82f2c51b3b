//===- RegisterCap.cpp - What ptxas is told of registers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ClangFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace subarch;

static void readPTXASWords(ArrayRef<const char *> Words, RegisterCap &Cap,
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
      Cap.IsUnknown |= !to_integer(Value, Cap.Registers) || !Cap.Registers;
    } else if (Name == "options-file" || Name == "optf") {
      for (StringRef Path : split(Value, ',')) {
        constexpr unsigned MaxDepth = 8;
        auto File = MemoryBuffer::getFile(Path);
        if (!File || Depth == MaxDepth) {
          Cap.IsUnknown = true;
          continue;
        }
        BumpPtrAllocator Memory;
        StringSaver Saver(Memory);
        SmallVector<const char *> Inner;
        cl::TokenizeGNUCommandLine((*File)->getBuffer(), Saver, Inner);
        readPTXASWords(Inner, Cap, Depth + 1);
      }
    } else if (is_contained(
                   {"maxntid", "minnctapersm", "override-directive-values"},
                   Name)) {
      Cap.IsUnknown = true;
    }
  }
}

RegisterCap subarch::registerCap(const CommandLine &Line,
                                 ArrayRef<const char *> OfAssembler) {
  SmallVector<const char *> Words(OfAssembler);
  for (const ClangArg &A : Line.Arguments)
    if (OfAssembler.empty() && A.is(options::OPT_Xcuda_ptxas))
      Words.push_back(A.Value.c_str());
  RegisterCap Cap;
  readPTXASWords(Words, Cap);
  return Cap;
}
