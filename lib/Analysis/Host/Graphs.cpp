//===- Graphs.cpp - What may change a captured launch ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Host/Graphs.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace subarch;

/// Leaves what follows the prefix of a runtime or of NVIDIA's driver.
static bool consumeRuntime(StringRef &Symbol) {
  Symbol.consume_front("__");
  return any_of(std::array{"cudaCDP2", "cuda", "cu", "hipDrv", "hip"},
                [&](StringRef Prefix) { return Symbol.consume_front(Prefix); });
}

bool subarch::mayEditGraph(StringRef Symbol) {
  if (!consumeRuntime(Symbol) || !Symbol.consume_front("Graph") ||
      Symbol.starts_with("ics"))
    return false;
  // A new kernel node takes its kernel's address, which rules out a proof. An
  // update takes whole launches from another graph.
  static const Regex Harmless(
      "^(Create|Clone|Destroy(Node)?|Launch|Upload|DebugDotPrint|Get(Root)?"
      "Nodes|"
      "GetEdges|Instantiate(WithFlags|WithParams)?|Exec(Destroy|Update|"
      "GetFlags)|"
      "(Add|Remove)Dependencies|Add[A-Za-z]*Node(1D|ToSymbol|FromSymbol)?|"
      "Node(GetType|GetDependencies|GetDependentNodes|FindInClone|[GS]"
      "etEnabled)|"
      "(Exec)?(Mem[A-Za-z]+|Host|Event[A-Za-z]+|ExternalSemaphores[A-Za-z]+)"
      "Node"
      "[GS]et[A-Za-z0-9]+|ChildGraphNodeGetGraph|ConditionalHandleCreate|"
      "SetConditional|(Retain|Release)UserObject)(_[a-z0-9_]+)?$");
  return !Harmless.match(Symbol);
}

bool subarch::mayLoadCode(StringRef Symbol) {
  return is_contained({"dlopen", "dlmopen", "dlsym", "dlvsym"}, Symbol) ||
         (consumeRuntime(Symbol) &&
          (Symbol.starts_with("GetProcAddress") ||
           Symbol.starts_with("GetDriverEntryPoint")));
}

const Function *subarch::findUse(const Module &M, bool (*Test)(StringRef)) {
  auto Found = find_if(M, [&](const Function &F) {
    return !F.use_empty() && Test(F.getName());
  });
  return Found == M.end() ? nullptr : &*Found;
}
