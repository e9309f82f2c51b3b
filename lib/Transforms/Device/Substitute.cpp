//===- Substitute.cpp - Puts edited device IR back ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Transforms/Device/Substitute.h"
#include "subarch/Analysis/Device/DeviceModule.h"
#include "subarch/Analysis/Device/RecordedFacts.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace subarch;

static uint64_t sizeOf(const Argument &Parameter) {
  Type *InMemory = Parameter.getPointeeInMemoryValueType();
  return Parameter.getParent()->getDataLayout().getTypeAllocSize(
      InMemory ? InMemory : Parameter.getType());
}

/// Whether the host can pass its arguments to either.
static bool haveSameParameters(const Function &A, const Function &B) {
  return std::equal(A.arg_begin(), A.arg_end(), B.arg_begin(), B.arg_end(),
                    [](const Argument &X, const Argument &Y) {
                      return sizeOf(X) == sizeOf(Y) &&
                             X.getType()->getTypeID() ==
                                 Y.getType()->getTypeID();
                    });
}

static Error checkInterface(Module &Fresh, Module &Edited, Vendor V) {
  auto Differs = [](const GlobalValue &Symbol) {
    return createStringError(
        "it lacks " + quote(demangle(Symbol.getName())) +
        " as the source defines it; write it again with this command's flags" +
        (Symbol.getName().contains("intern") ||
                 Symbol.getName().contains("static")
             ? ", and give both commands the same -cuid="
             : ""));
  };
  DeviceModule Before(Fresh, V), After(Edited, V);
  for (const Function *Kernel : Before.kernels()) {
    const Function *Same = Edited.getFunction(Kernel->getName());
    if (!Same || Same->isDeclaration() ||
        (Same->hasLocalLinkage() && !Kernel->hasLocalLinkage()) ||
        !After.isKernel(*Same) || !haveSameParameters(*Kernel, *Same))
      return Differs(*Kernel);
  }
  const DataLayout &Layout = Fresh.getDataLayout();
  for (const GlobalVariable &Variable : Fresh.globals()) {
    if (!Variable.isExternallyInitialized() || Variable.isDeclaration() ||
        Variable.isDiscardableIfUnused())
      continue;
    const GlobalVariable *Same = Edited.getGlobalVariable(Variable.getName());
    if (!Same || Same->isDeclaration() ||
        Same->getAddressSpace() != Variable.getAddressSpace() ||
        Layout.getTypeAllocSize(Same->getValueType()) !=
            Layout.getTypeAllocSize(Variable.getValueType()))
      return Differs(Variable);
  }
  return Error::success();
}

static Error checkEdited(Module &Fresh, Module &Edited) {
  std::optional<Vendor> V = deviceVendor(Fresh);
  if (!V || V != deviceVendor(Edited) ||
      Fresh.getDataLayout() != Edited.getDataLayout())
    return createStringError("it has another triple or data layout; write it "
                             "again with this command's flags");
  std::string Problems;
  if (raw_string_ostream OS(Problems); verifyModule(Edited, &OS))
    return createStringError("it is not valid IR: " +
                             StringRef(Problems).rtrim());
  // Nothing ties such facts to the launches and stubs of this compilation.
  for (const Function &F : Edited)
    if (recordedFacts(F).Origins & (FromLaunches | FromGuard))
      return createStringError(
          "it already has facts from launches; write it with "
          "--subarch-bounds=declared, and this command will prove them");
  return checkInterface(Fresh, Edited, *V);
}

/// Leaves \p M with just what \p From had, in the same order.
static void replace(Module &M, Module &From) {
  M.dropAllReferences();
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    M.eraseNamedMetadata(&Node);
  for (GlobalValue *Symbol : to_vector(make_pointer_range(M.global_values()))) {
    Symbol->removeDeadConstantUsers();
    Symbol->eraseFromParent();
  }
  M.getComdatSymbolTable().clear();

  for (GlobalObject &Object : From.global_objects())
    if (const Comdat *Old = Object.getComdat()) {
      Object.setComdat(M.getOrInsertComdat(Old->getName()));
      Object.getComdat()->setSelectionKind(Old->getSelectionKind());
    }
  for (GlobalVariable &Variable : make_early_inc_range(From.globals())) {
    Variable.removeFromParent();
    M.insertGlobalVariable(&Variable);
  }
  for (GlobalAlias &Alias : make_early_inc_range(From.aliases())) {
    Alias.removeFromParent();
    M.insertAlias(&Alias);
  }
  M.getFunctionList().splice(M.end(), From.getFunctionList());
  for (NamedMDNode &Node : From.named_metadata())
    for (MDNode *Operand : Node.operands())
      M.getOrInsertNamedMetadata(Node.getName())->addOperand(Operand);
  M.setModuleInlineAsm(From.getModuleInlineAsm());
  M.setSourceFileName(From.getSourceFileName());
}

/// These say which inputs a function can do without. An edit may have added a
/// use, and the pipeline infers them again.
static void forgetUnusedInputs(Function &F) {
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (A.isStringAttribute() && A.getKindAsString().starts_with("amdgpu-no-"))
      F.removeFnAttr(A.getKindAsString());
}

static Error substitute(Module &M, StringRef Path, bool IsEdited) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> Edited = parseIRFile(Path, Problem, M.getContext());
  if (!Edited)
    return createStringError(Problem.getMessage());
  if (IsEdited) {
    if (Error E = checkEdited(M, *Edited))
      return E;
    for (Function &F : *Edited)
      if (!F.isDeclaration())
        forgetUnusedInputs(F);
  }
  replace(M, *Edited);
  return Error::success();
}

PreservedAnalyses SubstitutePass::run(Module &M, ModuleAnalysisManager &) {
  // Clang discards names, and the reader of textual IR needs them.
  LLVMContext &Context = M.getContext();
  bool Discards = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  if (Error E = substitute(M, Path, IsEdited))
    diagnose(Context, DS_Error,
             (IsEdited ? "--subarch-device-ir=" : "") + Path + ": " +
                 toString(std::move(E)));
  Context.setDiscardValueNames(Discards);
  return PreservedAnalyses::none();
}
