//===- Disguise.cpp - Shows a project its compiler's macros ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Disguise.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"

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

llvm::Expected<llvm::StringMap<std::string>> nvcc::predefinedBy(Words Command) {
  llvm::append_range(Command,
                     Words{"-w", "-E", "-dM", "-x", "c++", "/dev/null"});
  llvm::Expected<std::string> Output = outputOf(Command);
  if (!Output)
    return Output.takeError();
  llvm::StringMap<std::string> Macros;
  for (StringRef Line : llvm::split(*Output, '\n'))
    if (Line.consume_front("#define "))
      Macros[Line.split(' ').first] = Line.split(' ').second;
  return Macros;
}

nvcc::Words nvcc::disguiseFlags(const llvm::StringMap<std::string> &Predefined,
                                StringRef Text) {
  Words Flags = {("-D" + Prefix).str()};
  for (const auto &[Name, Value] : Predefined)
    if (llvm::is_contained(Telltales, Name) ||
        (!Value.empty() && llvm::all_of(Value, llvm::isDigit) &&
         Text.contains(Name)))
      Flags.push_back(("-D" + Prefix + Name + "=" + Value).str());
  return Flags;
}

namespace {

class Disguise : public clang::PPCallbacks {
public:
  explicit Disguise(Preprocessor &PP) : PP(PP) {
    for (StringRef Name : Telltales)
      Saved[Name];
    for (StringRef Flag :
         llvm::make_first_range(PP.getPreprocessorOpts().Macros))
      if (Flag.consume_front(Prefix) && !Flag.empty())
        Saved[Flag.split('=').first];
  }

  void FileChanged(clang::SourceLocation Where, FileChangeReason,
                   clang::SrcMgr::CharacteristicKind Kind,
                   clang::FileID) override {
    bool InProject = !isSystem(Kind) && PP.getSourceManager().getFileID(
                                            Where) != PP.getPredefinesFileID();
    if (InProject == IsWorn || !PP.isMacroDefined(Prefix))
      return;
    IsWorn = InProject;
    for (auto &[Name, Ours] : Saved) {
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
  std::map<StringRef, MacroInfo *> Saved;
  bool IsWorn = false;
};

} // namespace

void nvcc::disguise(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Disguise>(PP));
}
