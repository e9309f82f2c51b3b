//===- Diagnostics.cpp - Errors and warnings from passes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Analysis/Diagnostics.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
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

/// Clang names a file from the nearest folder that it shares with the unit's.
static std::string pathOf(const DIScope &Scope, const Function &F) {
  SmallString<128> File = Scope.getFilename();
  const DISubprogram *Owner = F.getSubprogram();
  if (sys::path::is_relative(File) && Owner && Owner->getUnit() &&
      Scope.getDirectory() != Owner->getUnit()->getDirectory()) {
    File = Scope.getDirectory();
    sys::path::append(File, Scope.getFilename());
  }
  return std::string(File);
}

SourcePlace subarch::placeOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc().get();
  if (!At || !At->getLine())
    return {};
  return {pathOf(*At->getScope(), *I.getFunction()), At->getLine(),
          At->getColumn()};
}

SourcePlace subarch::placeOf(const Function &F) {
  const DISubprogram *Scope = F.getSubprogram();
  return Scope ? SourcePlace{pathOf(*Scope, F), Scope->getScopeLine()}
               : SourcePlace();
}

/// A diagnostic needs a function and a scope, so this lends it some.
static void withFunction(LLVMContext &Context, StringRef Symbol,
                         const SourcePlace &Place,
                         function_ref<void(Function &, const DebugLoc &)> Use) {
  Module Scratch("", Context);
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       GlobalValue::ExternalLinkage, Symbol, Scratch);
  BasicBlock::Create(Context, "", F);
  DIBuilder Builder(Scratch);
  DIFile *File = Builder.createFile(Place.File, "");
  DISubprogram *Scope =
      Builder.createFunction(File, "", "", File, 0, nullptr, 0);
  Use(*F, Place.Line ? DILocation::get(Context, Place.Line, Place.Column, Scope)
                     : nullptr);
}

void subarch::warn(LLVMContext &Context, const Warning &W) {
  if (!W.Place.Line)
    return diagnose(Context, DS_Warning, W.Text);
  withFunction(Context, "launch", W.Place,
               [&](Function &F, const DebugLoc &At) {
                 emit(Context, LocatedDiagnostic(F, W.Text, At, DS_Warning));
               });
}

void subarch::remark(LLVMContext &Context, const Remark &R) {
  constexpr const char *Pass = "subarch";
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(Context, Pass))
    return;
  withFunction(
      Context, R.Symbol, R.Place, [&](Function &F, const DebugLoc &At) {
        auto Emit = [&](DiagnosticInfoOptimizationBase &&Out) {
          for (const auto &[Key, Value] : R.Parts)
            Out << ore::NV(Key, Value);
          if (!R.Kind.empty())
            Out << ore::setExtraArgs() << ore::NV("Kind", R.Kind);
          Context.diagnose(Out);
        };
        R.IsMissed
            ? Emit(OptimizationRemarkMissed(Pass, R.Name, At, &F.front()))
            : Emit(OptimizationRemark(Pass, R.Name, At, &F.front()));
      });
}
