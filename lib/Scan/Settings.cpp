//===- Settings.cpp - What the preprocessor leaves open -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Settings.h"
#include "subarch/Support/Files.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::scan;
using clang::SourceLocation;
using clang::SourceManager;
using clang::SourceRange;

SourcePlace scan::placeOf(SourceLocation At, const SourceManager &Sources) {
  At = Sources.getExpansionLoc(At);
  return {canonicalPath(Sources.getFilename(At)),
          Sources.getSpellingLineNumber(At),
          Sources.getSpellingColumnNumber(At)};
}

class Settings::Watcher : public clang::PPCallbacks {
public:
  explicit Watcher(Settings &Seen) : Seen(Seen) {}

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (isOwn(Range.getBegin()))
      Seen.Skipped.push_back(Range);
  }
  void Ifndef(SourceLocation At, const clang::Token &Name,
              const clang::MacroDefinition &) override {
    Tested[At] = Name.getIdentifierInfo()->getName();
  }
  void Endif(SourceLocation At, SourceLocation If) override {
    if (isOwn(At))
      Seen.Conditionals.emplace_back(SourceRange(If, At), Tested.lookup(If));
  }

private:
  bool isOwn(SourceLocation At) const {
    return !Seen.Macros.getSourceManager().isInSystemHeader(At);
  }

  Settings &Seen;
  DenseMap<SourceLocation, StringRef> Tested;
};

Settings::Settings(clang::Preprocessor &Macros, StringRef Generated)
    : Macros(Macros), Generated(Generated) {
  Macros.addPPCallbacks(std::make_unique<Watcher>(*this));
}

void Settings::addSkipped(StringRef Name, SourceLocation At) const {
  std::vector<SourceLocation> &Places = Names[Name];
  if (!Places.empty() && Places.back() == At)
    return;
  Places.push_back(At);
  const clang::MacroInfo *Macro =
      Macros.getMacroInfo(Macros.getIdentifierInfo(Name));
  if (!Macro ||
      Macros.getSourceManager().isInSystemHeader(Macro->getDefinitionLoc()))
    return;
  for (const clang::Token &Word : Macro->tokens())
    if (const clang::IdentifierInfo *Inner = Word.getIdentifierInfo())
      addSkipped(Inner->getName(), At);
}

const StringMap<std::vector<SourceLocation>> &Settings::skipped() const {
  const SourceManager &Sources = Macros.getSourceManager();
  for (SourceRange Range :
       Names.empty() ? ArrayRef(Skipped) : ArrayRef<SourceRange>()) {
    // A header's guard skips it when it is included again.
    auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
    if (clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
        Entry && Sources.translateFile(*Entry) != File)
      continue;
    StringRef Text = Sources.getBufferData(File);
    clang::Lexer Words(Sources.getLocForStartOfFile(File), Macros.getLangOpts(),
                       Text.begin(), Text.begin() + Offset, Text.end());
    clang::Token Word;
    do {
      Words.LexFromRawLexer(Word);
      if (Word.is(clang::tok::raw_identifier) &&
          Word.getLocation() < Range.getEnd())
        addSkipped(Word.getRawIdentifier(), Word.getLocation());
    } while (Word.isNot(clang::tok::eof) &&
             Word.getLocation() < Range.getEnd());
  }
  return Names;
}

bool Settings::skipsWithin(SourceRange Range) const {
  const SourceManager &Sources = Macros.getSourceManager();
  return any_of(Skipped, [&](SourceRange Part) {
    return Sources.isPointWithin(Part.getBegin(),
                                 Sources.getExpansionLoc(Range.getBegin()),
                                 Sources.getExpansionLoc(Range.getEnd()));
  });
}

/// Whether another build may have another definition in place of this one.
bool Settings::isOpen(SourceLocation Definition) const {
  const SourceManager &Sources = Macros.getSourceManager();
  if (Sources.isWrittenInCommandLineFile(Definition))
    return true;
  if (Sources.isInSystemHeader(Definition) ||
      !Sources.getFileEntryRefForID(Sources.getFileID(Definition)))
    return false;
  std::string File = placeOf(Definition, Sources).File;
  if (pathBelow(Generated, File) != File)
    return true;
  return any_of(Conditionals, [&](const auto &Conditional) {
    auto [Range, Tested] = Conditional;
    const clang::MacroInfo *Guard =
        Tested.empty() ? nullptr
                       : Macros.getMacroInfo(Macros.getIdentifierInfo(Tested));
    // An include guard defines the macro that it tests, and gives it no
    // meaning.
    bool IsGuard = Guard && Guard->isUsedForHeaderGuard() &&
                   Guard->getDefinitionEndLoc() < Definition;
    return !IsGuard &&
           Sources.isWrittenInSameFile(Range.getBegin(), Definition) &&
           Sources.isPointWithin(Definition, Range.getBegin(), Range.getEnd());
  });
}

StringRef Settings::macroBehind(SourceLocation At) const {
  const SourceManager &Sources = Macros.getSourceManager();
  for (; At.isMacroID(); At = Sources.getImmediateMacroCallerLoc(At))
    if (Sources.isMacroBodyExpansion(At) && isOpen(Sources.getSpellingLoc(At)))
      return Macros.getImmediateMacroName(At);
  return "";
}
