//===- Diagnostics.cpp - Errors and warnings from passes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Diagnostics.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Signals.h"
#include <cstdlib>

using namespace llvm;
using namespace subarch;

namespace {

class PlainDiagnostic : public DiagnosticInfo {
public:
  PlainDiagnostic(DiagnosticSeverity Severity, const Twine &Message)
      : DiagnosticInfo(kind(), Severity), Message(Message) {}
  void print(DiagnosticPrinter &Printer) const override { Printer << Message; }

private:
  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }
  const Twine &Message;
};

/// Clang finds a source location only for the kinds that it knows, and this is
/// the one that may be an error or a warning.
class LocatedDiagnostic : public DiagnosticInfoUnsupported {
public:
  using DiagnosticInfoUnsupported::DiagnosticInfoUnsupported;
  void print(DiagnosticPrinter &Printer) const override {
    if (isLocationAvailable())
      Printer << getLocationStr() << ": ";
    Printer << getMessage();
  }
};

} // namespace

static void emit(LLVMContext &Context, const DiagnosticInfo &Diagnostic) {
  // opt calls exit() on an error, which would leave its empty output behind.
  if (Diagnostic.getSeverity() == DS_Error) {
    [[maybe_unused]] static const int Once =
        std::atexit(sys::RunInterruptHandlers);
  }
  Context.diagnose(Diagnostic);
}

void subarch::diagnose(LLVMContext &Context, DiagnosticSeverity Severity,
                       const Twine &Message) {
  emit(Context, PlainDiagnostic(Severity, "subarch: " + Message));
}

void subarch::diagnose(LLVMContext &Context, Error E) {
  diagnose(Context, DS_Error, toString(std::move(E)));
}

void subarch::diagnose(const Function &Kernel, DiagnosticSeverity Severity,
                       const Twine &Message) {
  emit(Kernel.getContext(),
       LocatedDiagnostic(
           Kernel, "kernel '" + sourceName(Kernel.getName()) + "': " + Message,
           Kernel.getSubprogram(), Severity));
}

void subarch::warnAt(Module &M, const SourcePlace &Place,
                     const Twine &Message) {
  LLVMContext &Context = M.getContext();
  if (!Place.Line)
    return diagnose(Context, DS_Warning, Message);
  // The diagnostic needs a function and a scope, so lend it some.
  Module Scratch("", Context);
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       GlobalValue::ExternalLinkage, "launch", Scratch);
  DIBuilder Builder(Scratch);
  DIFile *File = Builder.createFile(Place.File, "");
  DISubprogram *Scope =
      Builder.createFunction(File, "", "", File, 0, nullptr, 0);
  DebugLoc Location = DILocation::get(Context, Place.Line, Place.Column, Scope);
  emit(Context, LocatedDiagnostic(*F, Message, Location, DS_Warning));
}
