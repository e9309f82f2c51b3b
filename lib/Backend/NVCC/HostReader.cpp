//===- HostReader.cpp - Reads the launches of nvcc's source ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostReader.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/Clang/HostAction.h"
#include "Command/SoleSource.h"
#include "EvaluationOrder.h"
#include "HostView.h"
#include "Support/ScratchFile.h"
#include "subarch/Analysis/Host/Launches.h"
#include "subarch/Analysis/Host/Stub.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

namespace {

class LaunchAction : public HostAction {
public:
  LaunchAction(const SourceSteps &Source, const ProofOptions &Options,
               bool WantsLaunches, SourceRecord &Record)
      : HostAction(/*SkipsDeviceCode=*/true), Source(Source), Options(Options),
        WantsLaunches(WantsLaunches), Record(Record) {}

private:
  void read(Module &M) override;

  const SourceSteps &Source;
  const ProofOptions &Options;
  bool WantsLaunches;
  SourceRecord &Record;
};

} // namespace

/// Adds the fields of a \p T that stands at \p Place.
static void addFields(const clang::ASTContext &AST, clang::QualType T,
                      LaunchValue Place, ValueRanges &Fields) {
  constexpr uint64_t MaxElements = 4096;
  auto AddAt = [&](clang::QualType Part, uint64_t Bits) {
    addFields(AST, Part,
              {Place.What, Place.Index, unsigned(Place.Offset + Bits / 8)},
              Fields);
  };
  if (const clang::ConstantArrayType *Array = AST.getAsConstantArrayType(T)) {
    clang::QualType Element = Array->getElementType();
    for (uint64_t I = 0; I < std::min(Array->getZExtSize(), MaxElements); ++I)
      AddAt(Element, I * AST.getTypeSize(Element));
  } else if (const clang::CXXRecordDecl *Class = T->getAsCXXRecordDecl()) {
    if (Class->isUnion() || Class->getNumVBases())
      return;
    for (const clang::CXXBaseSpecifier &Base : Class->bases())
      AddAt(Base.getType(),
            AST.toBits(AST.getASTRecordLayout(Class).getBaseClassOffset(
                Base.getType()->getAsCXXRecordDecl())));
    for (const clang::FieldDecl *Field : Class->fields())
      if (!Field->isBitField())
        AddAt(Field->getType(), AST.getFieldOffset(Field));
  } else if (T->isPointerType() || T->isIntegralOrEnumerationType()) {
    uint64_t Bits = AST.getTypeSize(T);
    if (Bits > 64 || Place.Offset % (Bits / 8))
      return;
    if (T->isPointerType())
      Place.What = LaunchValue::Misalignment;
    else
      Place.Bits = Bits;
    Fields[Place] = Place.fullRange();
  }
}

void LaunchAction::read(Module &M) {
  Declarations Emitted;
  for (const Function &F : M)
    if (const clang::FunctionDecl *D = declarationOf(F);
        D && !F.isDeclaration())
      Emitted[&F] = D;
  hideOpenOrders(Emitted, M);

  for (const HostKernel &K : findHostKernels(M)) {
    const clang::FunctionDecl *D = declarationOf(*K.Stub);
    if (!D || K.Stub->isDeclarationForLinker())
      continue;
    if (D->getPrimaryTemplate() &&
        is_contained(Source.Front, "--static-host-stub")) {
      K.Stub->setLinkage(GlobalValue::InternalLinkage);
      K.Stub->setComdat(nullptr);
    }
    KernelDeclaration &Added =
        Record.Declarations.emplace_back(KernelDeclaration{K.DeviceName});
    if (const DISubprogram *At = K.Stub->getSubprogram())
      Added.Place = {At->getFilename().str(), At->getLine()};
    if (std::optional<StubBody> Stub = StubBody::read(K))
      for (const StubValue &V : Stub->Values)
        Added.Values[V.Value] = V.Value.fullRange();
    for (auto [Index, Parameter] : enumerate(D->parameters()))
      if (Options.ChecksFacts && Parameter->getType()->isRecordType())
        addFields(D->getASTContext(), Parameter->getType(),
                  {LaunchValue::Integer, unsigned(Index)}, Added.Fields);
  }
  if (!WantsLaunches)
    return;
  Expected<FactsFile> Found = findLaunches(M, Options);
  if (Found)
    Record.Host = std::move(Found->Kernels);
  else
    Record.Problem = toString(Found.takeError());
}

/// What else is linked, if the command makes a program of this one source.
static std::optional<ProgramInputs>
restOfProgram(const DryRun &Run, const SourceSteps &Source,
              ArrayRef<std::string> Folders) {
  // The host's linker comes last, unless the program is run.
  auto Link = find_if(reverse(Run.Steps), [&](const Words &Step) {
    return is_contained(Step, Source.Object);
  });
  if (Source.Object.empty() || Link == Run.Steps.rend() ||
      !is_contained(*Link, "-Wl,--start-group"))
    return std::nullopt;
  CommandLine Line;
  for (const std::string &Word : drop_begin(*Link)) {
    auto Writer = find_if(Run.Steps, [&](const Words &Step) {
      return &Step != &*Link && valueIn(Step, "-o") == Word;
    });
    if (Writer == Run.Steps.end())
      Line.Own.LinkWords.push_back(Word);
    else if (Word != Source.Object && none_of(*Writer, [](StringRef Input) {
               return Input.ends_with("/link.stub");
             }))
      return std::nullopt;
  }
  return describeProgram(Line, Folders);
}

static Error parseLaunches(const DriverContext &Context, const DryRun &Run,
                           const SourceSteps &Source, SourceRecord &Record) {
  Words Includes = splitWords(Run.variable("INCLUDES"));
  std::string Headers =
      Includes.empty() ? "/usr/include"
                       : canonicalPath(StringRef(Includes.front()).substr(2));
  Expected<HostView> View = viewAsHost(Source, Headers + "/");
  if (!View)
    return View.takeError();
  ScratchFile Flat;
  if (Error E = appendToFile(Flat.path(), View->Text))
    return E;

  // Clang takes the toolkit's release from that folder, and needs no more of
  // it.
  Words Given = {"-x",
                 "cuda",
                 Flat.path().str(),
                 "-c",
                 "--offload-host-only",
                 "--offload-arch=sm_75",
                 "-nogpulib",
                 "--no-cuda-version-check",
                 "--cuda-path=" + sys::path::parent_path(Headers).str(),
                 "-isystem",
                 Context.Tree.freestandingDir() + "/nvcc",
                 "-gline-tables-only",
                 "-gcolumn-info",
                 "-O2",
                 "-fwrapv",
                 "-fno-strict-aliasing",
                 "-Wno-everything"};
  append_range(Given, View->Flags);
  bool IsRelocatable = Source.isRelocatable();
  if (IsRelocatable)
    Given.emplace_back("-fgpu-rdc");
  ClangSession Session(Context, Given, ClangSession::Quiet);
  clang::driver::Compilation *C = Session.compilation();
  if (!C || Session.hasErrors() || C->getJobs().empty())
    return createStringError("clang does not accept its command's flags");
  Words Job = {Context.Clang};
  append_range(Job, C->getJobs().begin()->getArguments());
  append_range(Job, View->FrontFlags);

  ProofOptions Options;
  Options.WholeProgram = Context.Line.Own.WholeProgram;
  Options.ChecksFacts = !Context.Line.Own.FactsFiles.empty();
  Options.SizesOnly = true;
  if (Context.Line.Own.bounds() == BoundsLevel::Specialized)
    Options.MaxCopies = Context.Line.Own.MaxCopies;
  // The promise covers what other files' device code could launch.
  Options.IsRelocatable = IsRelocatable && !Options.WholeProgram;
  if (IsRelocatable == Options.IsRelocatable)
    Options.Program =
        restOfProgram(Run, Source, C->getDefaultToolChain().getFilePaths());
  if (Error E = HostAction::run(
          std::move(Job),
          std::make_unique<LaunchAction>(
              Source, Options,
              Context.Line.Own.bounds() >= BoundsLevel::Inferred, Record),
          /*IsForNVCC=*/true))
    return E;

  StringSet<> Decided;
  for (StringRef Path : View->Files.keys())
    Decided.insert(canonicalPath(Path));
  for (KernelEntry &K : Record.Host)
    if (K.Proved && !all_of(K.Launches, [&](const LaunchSite &Site) {
          return Decided.contains(canonicalPath(Site.Place.File));
        })) {
      K.Proved = false;
      K.Cause = Obstacle::LaunchedInSystem;
    }
  return Error::success();
}

SourceRecord nvcc::readLaunches(const DriverContext &Context, const DryRun &Run,
                                const SourceSteps &Source) {
  SourceRecord Record{canonicalPath(Source.Path)};
  if (Error E = parseLaunches(Context, Run, Source, Record))
    Record.Problem = toString(std::move(E));
  return Record;
}
