//===- Printer.cpp - Warnings and remarks, in clang's way -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer.h"
#include "subarch/Analysis/Diagnostics.h"
#include "subarch/Decide/Decide.h"
#include "subarch/Support/Files.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LLVMRemarkStreamer.h"

using namespace llvm;
using namespace subarch;

static std::unique_ptr<clang::DiagnosticOptions>
parseFlags(ArrayRef<const char *> Words, clang::CompilerInvocation &Flags) {
  compat::DiagnosticOptionsOwner None(
      std::make_unique<clang::DiagnosticOptions>());
  clang::DiagnosticsEngine Quiet(new clang::DiagnosticIDs, None.argument(),
                                 new clang::IgnoringDiagConsumer);
  clang::CompilerInvocation::CreateFromArgs(Flags, Words.drop_front(), Quiet);
  return std::make_unique<clang::DiagnosticOptions>(Flags.getDiagnosticOpts());
}

Printer::Printer(ArrayRef<const char *> CompilerWords)
    : Options(parseFlags(CompilerWords, Flags)),
      Engine(new clang::DiagnosticIDs, Options.argument(),
             new clang::TextDiagnosticPrinter(errs(), Options.argument())),
      Files(Flags.getFileSystemOpts()), Sources(Engine, Files) {
  compat::processWarningOptions(Engine, *Options);
  Engine.getClient()->BeginSourceFile(Flags.getLangOpts());
}

clang::DiagnosticBuilder Printer::report(const SourcePlace &Place, unsigned ID,
                                         const std::string &Text) {
  unsigned Column = std::max(Place.Column, 1U);
  auto File = Files.getOptionalFileRef(Place.File);
  bool HasText = File && !isStream(Place.File);
  (*Options).ShowCarets = HasText && Flags.getDiagnosticOpts().ShowCarets;
  clang::SourceLocation At;
  // A file that cannot be read again, such as a pipe, still has its place.
  if (Place.Line)
    At = Sources.translateLineCol(
        HasText
            ? Sources.getOrCreateFileID(*File, clang::SrcMgr::C_User)
            : Sources.createFileID(MemoryBuffer::getMemBufferCopy(
                  std::string(Place.Line - 1, '\n') + std::string(Column, ' '),
                  Place.File)),
        Place.Line, Column);
  clang::DiagnosticBuilder Message = Engine.Report(At, ID);
  Message << Text;
  return Message;
}

bool Printer::print(ArrayRef<Warning> Warnings) {
  for (const Warning &W : Warnings)
    report(W.Place, clang::diag::warn_fe_backend_unsupported, W.Text);
  return !Engine.hasErrorOccurred();
}

Error Printer::printRemarks(const Plan &P) {
  const clang::CodeGenOptions &Asked = Flags.getCodeGenOpts();
  bool Passed = Asked.OptimizationRemark.patternMatches("subarch"),
       Missed = Asked.OptimizationRemarkMissed.patternMatches("subarch");
  std::string Path = Asked.OptRecordFile, Record;
  if (!Passed && !Missed && Path.empty())
    return Error::success();
  raw_string_ostream OS(Record);
  LLVMContext Context;
  if (Error E = setupLLVMOptimizationRemarks(Context, OS, Asked.OptRecordPasses,
                                             "yaml", false))
    return E;
  for (const KernelPlan &K : P.Kernels)
    for (const Remark &R : remarksOn(K)) {
      remark(Context, R);
      if (R.IsMissed ? Missed : Passed)
        report(R.Place,
               R.IsMissed
                   ? clang::diag::remark_fe_backend_optimization_remark_missed
                   : clang::diag::remark_fe_backend_optimization_remark,
               join(make_second_range(R.Parts), ""))
            << clang::AddFlagValue("subarch");
    }
  if (Path.empty())
    return Error::success();
  // Nothing can be added to a bitstream.
  if (Asked.OptRecordFormat == "bitstream")
    return writeFile(Path + ".yaml",
                     [&](raw_ostream &File) { File << Record; });
  return appendToFile(Path, Record);
}
