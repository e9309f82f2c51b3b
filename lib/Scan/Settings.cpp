//===- Settings.cpp - What the preprocessor leaves open -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Settings.h"
#include "subarch/Support/Files.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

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
    const SourceManager &Sources = Seen.Macros.getSourceManager();
    clang::FileID File = Sources.getFileID(Range.getBegin());
    clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    // A header's guard skips it when it is included again.
    if (Entry && !Sources.isInSystemHeader(Range.getBegin()) &&
        FirstIDs.try_emplace(&Entry->getFileEntry(),
                             Sources.translateFile(*Entry))
                .first->second == File)
      Seen.Branches.push_back(Range);
  }
  void Ifdef(SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &Is) override {
    test(Name, Is);
  }
  void Ifndef(SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &Is) override {
    test(Name, Is);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Is,
               SourceRange) override {
    test(Name, Is);
  }

private:
  void test(const clang::Token &Name, const clang::MacroDefinition &Is) {
    if (!Is &&
        !Seen.Macros.getSourceManager().isInSystemHeader(Name.getLocation()))
      Seen.Open.insert(Name.getIdentifierInfo()->getName());
  }

  Settings &Seen;
  DenseMap<const clang::FileEntry *, clang::FileID> FirstIDs;
};

Settings::Settings(clang::Preprocessor &Macros, StringRef Generated)
    : Macros(Macros), Generated(Generated) {
  Macros.addPPCallbacks(std::make_unique<Watcher>(*this));
}

/// Calls \p Visit with the text of each token, comments aside.
static void
forEachToken(StringRef Text, const clang::LangOptions &Language,
             function_ref<void(clang::tok::TokenKind, StringRef)> Visit) {
  // The lexer needs a zero at the end.
  std::string Copy = Text.str();
  clang::Lexer Words(SourceLocation(), Language, Copy.data(), Copy.data(),
                     Copy.data() + Copy.size());
  for (clang::Token Word;
       Words.LexFromRawLexer(Word), Word.isNot(clang::tok::eof);)
    Visit(Word.getKind(), Text.substr(Words.getBufferLocation() - Copy.data() -
                                          Word.getLength(),
                                      Word.getLength()));
}

void Settings::addSkipped(StringRef Name, SourceLocation At) {
  std::vector<SourceLocation> &Places = Skipped[Name];
  if (!Places.empty() && Places.back() == At)
    return;
  Places.push_back(At);
  if (Name.contains("LaunchKernel"))
    addSkipped("<<<", At);
  const clang::MacroInfo *Macro =
      Macros.getMacroInfo(Macros.getIdentifierInfo(Name));
  if (!Macro ||
      Macros.getSourceManager().isInSystemHeader(Macro->getDefinitionLoc()))
    return;
  for (const clang::Token &Word : Macro->tokens())
    if (const clang::IdentifierInfo *Inner = Word.getIdentifierInfo())
      addSkipped(Inner->getName(), At);
    else if (Word.is(clang::tok::lesslessless))
      addSkipped("<<<", At);
}

/// \p Folder is that of the file that has \p Text.
void Settings::readSkipped(StringRef Text, StringRef Folder,
                           SourceLocation At) {
  StringRef Last;
  forEachToken(
      Text, Macros.getLangOpts(),
      [&](clang::tok::TokenKind Kind, StringRef Word) {
        StringRef Before = std::exchange(Last, Word);
        if (Kind == clang::tok::raw_identifier ||
            Kind == clang::tok::lesslessless)
          addSkipped(Word, At);
        if (Before == "define" || Before == "undef")
          Open.insert(Word);
        if (Before != "include" ||
            (Kind != clang::tok::string_literal && Kind != clang::tok::less))
          return;
        StringRef Name =
            StringRef(Word.data() + 1, Text.end() - Word.data() - 1)
                .take_until([](char C) { return C == '"' || C == '>'; });
        SmallVector<StringRef> Folders = {Folder};
        const clang::HeaderSearch &Search = Macros.getHeaderSearchInfo();
        for (const clang::DirectoryLookup &Lookup : Search.search_dir_range())
          if (!Lookup.isSystemHeaderDirectory())
            Folders.push_back(Lookup.getName());
        for (StringRef Place : Folders) {
          std::string Path = canonicalPath(Place + "/" + Name);
          clang::OptionalFileEntryRef Entry =
              Macros.getFileManager().getOptionalFileRef(Path);
          if (!Entry)
            continue;
          if (!Macros.getSourceManager().hasFileInfo(*Entry) &&
              SkippedHeaders.insert(Path).second)
            if (auto Header = expectedToOptional(readInputFile(Path)))
              readSkipped((*Header)->getBuffer(), sys::path::parent_path(Path),
                          At);
          break;
        }
      });
}

void Settings::readSkipped() {
  const SourceManager &Sources = Macros.getSourceManager();
  for (SourceRange Range : Branches)
    readSkipped(
        clang::Lexer::getSourceText(clang::CharSourceRange::getCharRange(Range),
                                    Sources, Macros.getLangOpts()),
        sys::path::parent_path(placeOf(Range.getBegin(), Sources).File),
        Range.getBegin());
}

bool Settings::skipsWithin(SourceRange Range) const {
  const SourceManager &Sources = Macros.getSourceManager();
  if (Range.isInvalid())
    return false;
  Range = Sources.getExpansionRange(Range).getAsRange();
  return any_of(Branches, [&](SourceRange Part) {
    return Range.getBegin() < Part.getBegin() &&
           Part.getBegin() < Range.getEnd();
  });
}

bool Settings::isOpen(StringRef Name) const {
  const SourceManager &Sources = Macros.getSourceManager();
  clang::IdentifierInfo *Identifier = Macros.getIdentifierInfo(Name);
  // The source may have undefined it since.
  for (const clang::MacroDirective *Each =
           Macros.getLocalMacroDirectiveHistory(Identifier);
       Each; Each = Each->getPrevious()) {
    SourceLocation At = Each->getLocation();
    if (At.isInvalid())
      continue;
    if (Sources.isWrittenInCommandLineFile(At))
      return true;
    if (Sources.isInSystemHeader(At) ||
        !Sources.getFileEntryRefForID(Sources.getFileID(At)))
      continue;
    if (std::string File = placeOf(At, Sources).File;
        Open.contains(Name) || pathBelow(Generated, File) != File)
      return true;
  }
  return false;
}

StringRef Settings::macroBehind(SourceLocation At) const {
  const SourceManager &Sources = Macros.getSourceManager();
  for (; At.isMacroID(); At = Sources.getImmediateMacroCallerLoc(At))
    if (Sources.isMacroBodyExpansion(At) &&
        isOpen(Macros.getImmediateMacroName(At)))
      return Macros.getImmediateMacroName(At);
  return "";
}

std::vector<StringRef> Settings::namesIn(SourceRange Range) const {
  const SourceManager &Sources = Macros.getSourceManager();
  std::vector<StringRef> Names;
  if (Range.isInvalid())
    return Names;
  auto Text = [&](clang::CharSourceRange Part) {
    return clang::Lexer::getSourceText(Part, Sources, Macros.getLangOpts());
  };
  // Within a macro, both its body and its use may have a say.
  for (StringRef Part : {Text(Sources.getExpansionRange(Range)),
                         Text(clang::CharSourceRange::getTokenRange(
                             Sources.getSpellingLoc(Range.getBegin()),
                             Sources.getSpellingLoc(Range.getEnd())))})
    forEachToken(Part, Macros.getLangOpts(),
                 [&](clang::tok::TokenKind Kind, StringRef Word) {
                   if (Kind == clang::tok::raw_identifier)
                     Names.push_back(Word);
                 });
  return Names;
}
