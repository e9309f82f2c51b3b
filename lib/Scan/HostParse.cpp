//===- HostParse.cpp - Reads a source's host code -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostParse.h"
#include "Backend/Clang/ClangSession.h"
#include "Backend/Clang/HostAction.h"
#include "Backend/Clang/JobEdits.h"
#include "Backend/NVCC/Disguise.h"
#include "Configurations.h"
#include "Sizes/FlowReader.h"
#include "subarch/Analysis/Host/Graphs.h"
#include "subarch/Analysis/Host/Launches.h"
#include "subarch/Report/Report.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
using clang::FunctionDecl;
using clang::SourceLocation;
using clang::SourceManager;

static KernelDeclaration describe(const FunctionDecl &D, StringRef Symbol) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  SourceLocation Name =
      D.getQualifierLoc() ? D.getQualifierLoc().getBeginLoc() : D.getLocation();
  SourceLocation At = Sources.getExpansionLoc(Name);
  KernelDeclaration Result{Symbol.str(), placeOf(At, Sources),
                           D.getNameAsString(), Sources.getFileOffset(At),
                           D.doesThisDeclarationHaveABody()};
  if (D.hasAttr<clang::CUDALaunchBoundsAttr>() ||
      D.hasAttr<clang::AMDGPUFlatWorkGroupSizeAttr>())
    Result.Refusal = "it declares one already";
  else if (Sources.isInSystemHeader(At))
    Result.Refusal = "it is declared in a system header";
  else if (Name.isMacroID())
    Result.Refusal = "a macro declares it";
  else if (sys::fs::file_status File;
           !status(Result.Place.File, File) && File.getLinkCount() > 1)
    Result.Refusal = "its file has other hard links, which an edit would break";
  return Result;
}

/// A bound goes on the definition alone where that is enough, since plain C++
/// may include a declaration, and has no __launch_bounds__.
static void addDeclarations(const FunctionDecl &Kernel, StringRef Symbol,
                            SourceRecord &Record) {
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  // Clang takes an instantiation's attributes from the declaration at its use.
  SourceLocation Use = Kernel.getPointOfInstantiation();
  bool IsUsedEarly =
      Pattern && Record.Compiler != "nvcc" && Use.isValid() &&
      Sources.isBeforeInTranslationUnit(Use, Kernel.getLocation());
  for (const FunctionDecl *D : (Pattern ? Pattern : &Kernel)->redecls()) {
    KernelDeclaration &Added =
        Record.Declarations.emplace_back(describe(*D, Symbol));
    Added.NeedsBound = Added.IsDefinition || (IsUsedEarly && D->isFirstDecl());
  }
  // An explicit specialization may inherit its template's bound.
  if (const auto *Template = Pattern ? nullptr : Kernel.getPrimaryTemplate())
    for (const FunctionDecl *D : Template->getTemplatedDecl()->redecls())
      Record.Declarations.emplace_back(describe(*D, Symbol)).IsDefinition =
          false;
}

/// Whether the bound of \p Kernel is more than a literal.
static bool hasComputedBound(const FunctionDecl *Kernel) {
  auto *Bound = Kernel->getAttr<clang::CUDALaunchBoundsAttr>();
  auto *Flat = Kernel->getAttr<clang::AMDGPUFlatWorkGroupSizeAttr>();
  const clang::Expr *Most = Bound  ? Bound->getMaxThreads()
                            : Flat ? Flat->getMax()
                                   : nullptr;
  if (!Most)
    return false;
  const SourceManager &Sources = Kernel->getASTContext().getSourceManager();
  SourceLocation At = Most->IgnoreParenImpCasts()->getBeginLoc();
  return !isa<clang::IntegerLiteral>(Most->IgnoreParenImpCasts()) ||
         Sources.getSpellingLineNumber(At) !=
             Sources.getExpansionLineNumber(At);
}

/// Returns whether one of the files asks for the target.
static bool addFiles(const SourceManager &Sources, SourceRecord &Record) {
  std::map<StringRef, StringRef> AsNamed;
  for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
    if (const auto &Entry = Sources.getLocalSLocEntry(I);
        Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !isSystem(Entry.getFile().getFileCharacteristic()))
      AsNamed[Entry.getFile().getName()] =
          Entry.getFile().getContentCache().getBufferDataIfLoaded().value_or(
              "");
  std::set<std::string> Folders;
  for (auto [Name, Contents] : AsNamed) {
    StringRef Folder = sys::path::parent_path(Name);
    Folders.insert(canonicalPath(Folder.empty() ? "." : Folder));
    // Clang has seen such a file with its chevrons joined.
    FileDigest Read = digestOf(canonicalPath(Name), Contents);
    if (auto Raw = MemoryBuffer::getFile(Name);
        Raw && joinChevrons((*Raw)->getBuffer().str()) == Contents)
      Read = digestOf(Read.Path, (*Raw)->getBuffer());
    Record.Files.push_back(Read);
  }
  Record.Folders = {Folders.begin(), Folders.end()};
  return any_of(make_second_range(AsNamed), [](StringRef Text) {
    return Text.contains("__CUDA_ARCH__") || Text.contains("__gfx") ||
           Text.contains("__GFX") || Text.contains("__AMDGCN_WAVEFRONT_SIZE");
  });
}

namespace {

class SurveyAction : public HostAction {
public:
  SurveyAction(SourceRecord &Record, const ProjectTree *ToEdit,
               bool SkipsDeviceCode)
      : HostAction(SkipsDeviceCode), Record(Record), ToEdit(ToEdit) {}

private:
  void ExecuteAction() override {
    if (ToEdit)
      Build.emplace(getCompilerInstance().getPreprocessor(), ToEdit->Build);
    HostAction::ExecuteAction();
  }
  void read(Module &M) override;

  SourceRecord &Record;
  const ProjectTree *ToEdit;
  std::optional<Settings> Build;
};

} // namespace

void SurveyAction::read(Module &M) {
  bool TestsTarget = addFiles(getCompilerInstance().getSourceManager(), Record);
  ProofOptions Options;
  Options.SizesOnly = true;
  Expected<FactsFile> Found = findLaunches(M, Options);
  if (!Found) {
    Record.Problem = toString(Found.takeError());
    return;
  }
  Record.Host = std::move(Found->Kernels);
  keepSizes(Record.Host);
  if (const Function *Edit = findUse(M, mayEditGraph))
    Record.GraphEdit = Edit->getName();
  SmallPtrSet<const Function *, 8> Stubs;
  StringMap<std::string> Symbols;
  for (const HostKernel &K : findHostKernels(M)) {
    Stubs.insert(K.Stub);
    Symbols[K.Stub->getName()] = K.DeviceName;
    if (const FunctionDecl *Kernel = declarationOf(*K.Stub);
        Kernel && !K.Stub->isDeclarationForLinker())
      addDeclarations(*Kernel, K.DeviceName, Record);
  }
  // A kernel may be declared as a plain function, for its address.
  for (const Function &F : M)
    if (F.isDeclaration() && !Stubs.contains(&F) && F.hasAddressTaken())
      Record.Named.push_back(F.getName().str());
  std::vector<const FunctionDecl *> Emitted;
  for (const Function &F : M)
    if (const FunctionDecl *D = declarationOf(F); D && !F.isDeclaration())
      Emitted.push_back(D);
  Record.Flow = readSizeFlow(Emitted, Symbols, Record.Source);
  Record.BoundsMayVary = TestsTarget && any_of(Emitted, hasComputedBound);

  if (!Build)
    return;
  Build->readSkipped();
  Record.Mentions = findMentions(getCompilerInstance().getASTContext(), *Build,
                                 to_vector_of<const clang::Decl *>(Emitted));
  for (StringRef Name : Build->skipped().keys())
    Record.Skipped.push_back(Name.str());
}

/// The arguments of clang's own job for the host.
static Expected<Words> hostJob(const Compiler &C, const Installation &Tree,
                               StringRef Source) {
  Words Given = C.forSubarch(C.Targets, samePath);
  append_range(Given, Words{"-c", "--offload-host-only", "-gline-tables-only",
                            "-gcolumn-info", "-w"});
  Expected<DriverContext> Parsed = contextFor(Given, Tree);
  if (!Parsed)
    return Parsed.takeError();
  DriverContext &Context = *Parsed;
  CommandLine &Line = Context.Line;
  Line.Own.Level = BoundsLevel::Off;
  Line.Own.ProfileGenerate = false;
  Expected<std::vector<Input>> Inputs = classifyInputs(Line);
  if (!Inputs)
    return Inputs.takeError();
  Expected<std::vector<Step>> Steps = makeSteps(Context, *Inputs);
  if (!Steps)
    return Steps.takeError();
  Words Job = hostArguments(Context, Steps->front(), Source);
  if (Job.empty())
    return createStringError("clang does not accept its command's flags");
  // These would change the paths of launches.
  erase_if(Job, [](StringRef Word) {
    return any_of(std::array{"-fpass-plugin=", "-fdebug-prefix-map=",
                             "-fdebug-compilation-dir="},
                  [&](StringRef Start) { return Word.starts_with(Start); });
  });
  Job.insert(Job.begin(), Context.Clang);
  return Job;
}

Error scan::parseHost(const Compiler &C, const Installation &Tree,
                      SourceRecord &Record, const ProjectTree *ToEdit) {
  Expected<Words> Job = hostJob(C, Tree, Record.Source);
  if (!Job)
    return Job.takeError();
  auto Parse = [&](const Words &Job, bool SkipsDeviceCode) -> Error {
    if (Error E = HostAction::run(
            Job,
            std::make_unique<SurveyAction>(Record, ToEdit, SkipsDeviceCode),
            /*IsForNVCC=*/!C.Preprocessor.empty()))
      return createStringError("clang cannot parse it: " +
                               toString(std::move(E)));
    return Record.Problem.empty() ? Error::success()
                                  : createStringError(Record.Problem);
  };
  // An error in device code need not stop the reading of the rest.
  auto ParseEither = [&](const Words &Job) -> Error {
    if (!errorToBool(Parse(Job, /*SkipsDeviceCode=*/false)))
      return Error::success();
    // Relocatable code may launch, and only its source shows all that it names.
    if (C.IsRelocatable)
      Record.Open = {Obstacle::NoOwnFigures,
                     "clang cannot parse its device code"};
    return Parse(Job, /*SkipsDeviceCode=*/true);
  };
  if (!C.Preprocessor.empty()) {
    auto Macros = nvcc::predefinedBy({C.Preprocessor});
    if (!Macros)
      return Macros.takeError();
    Words Disguised = *Job;
    append_range(Disguised, nvcc::disguiseFlags(*Macros));
    if (!errorToBool(ParseEither(Disguised)))
      return Error::success();
    Error E = ParseEither(*Job);
    Record.Open = Obstacle::OtherBranches;
    return E;
  }
  return ParseEither(*Job);
}
