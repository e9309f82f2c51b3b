//===- Disguise.cpp - Shows a project its compiler's macros ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Disguise.h"
#include "clang/Lex/Preprocessor.h"

using namespace subarch;
using clang::MacroInfo;
using clang::Preprocessor;
using llvm::StringRef;

static constexpr llvm::StringLiteral Prefix = "__SUBARCH_THEIRS";
static constexpr llvm::StringLiteral Telltales[] = {"__CUDA__",
                                                    "__GNUC__",
                                                    "__GNUC_MINOR__",
                                                    "__GNUC_PATCHLEVEL__",
                                                    "__GNUG__",
                                                    "__NVPTX__",
                                                    "__PTX__",
                                                    "__clang__",
                                                    "__clang_major__",
                                                    "__clang_minor__",
                                                    "__clang_patchlevel__",
                                                    "__llvm__"};

llvm::Expected<nvcc::Words> nvcc::disguiseFlags(const std::string &Compiler) {
  llvm::Expected<std::string> Macros =
      nvcc::outputOf({Compiler, "-E", "-dM", "-x", "c++", "/dev/null"});
  if (!Macros)
    return Macros.takeError();
  Words Flags = {("-D" + Prefix).str()};
  for (StringRef Name : Telltales)
    if (StringRef Value = StringRef(*Macros)
                              .split(("#define " + Name + " ").str())
                              .second.split('\n')
                              .first;
        !Value.empty())
      Flags.push_back(("-D" + Prefix + Name + "=" + Value).str());
  return Flags;
}

namespace {

class Disguise : public clang::PPCallbacks {
public:
  explicit Disguise(Preprocessor &PP) : PP(PP) {}

  void FileChanged(clang::SourceLocation Where, FileChangeReason,
                   clang::SrcMgr::CharacteristicKind Kind,
                   clang::FileID) override {
    bool InProject = !isSystem(Kind) && PP.getSourceManager().getFileID(
                                            Where) != PP.getPredefinesFileID();
    if (InProject == IsWorn || !PP.isMacroDefined(Prefix))
      return;
    IsWorn = InProject;
    for (auto [Name, Ours] : llvm::zip(Telltales, Saved)) {
      clang::IdentifierInfo *Macro = PP.getIdentifierInfo(Name);
      if (IsWorn)
        Ours = PP.getMacroInfo(Macro);
      if (MacroInfo *Body =
              IsWorn
                  ? PP.getMacroInfo(PP.getIdentifierInfo((Prefix + Name).str()))
                  : Ours)
        PP.appendDefMacroDirective(Macro, Body, Where);
      else if (PP.getMacroInfo(Macro))
        PP.appendMacroDirective(Macro, new (PP.getPreprocessorAllocator())
                                           clang::UndefMacroDirective(Where));
    }
  }

private:
  Preprocessor &PP;
  std::array<MacroInfo *, std::size(Telltales)> Saved = {};
  bool IsWorn = false;
};

} // namespace

void nvcc::disguise(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Disguise>(PP));
}
