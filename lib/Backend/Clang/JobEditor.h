//===- JobEditor.h - Reads and changes one job's arguments ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_BACKEND_CLANG_JOBEDITOR_H
#define SUBARCH_LIB_BACKEND_CLANG_JOBEDITOR_H

#include "subarch/Arch/Target.h"
#include "subarch/Compat.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Job.h"
#include "llvm/Option/ArgList.h"

namespace subarch {

using OwnedJobs = std::vector<std::unique_ptr<clang::driver::Command>>;

/// Takes the jobs out of \p C, whole: some are of classes of our own.
inline OwnedJobs takeJobs(clang::driver::Compilation &C) {
  auto &List =
      const_cast<clang::driver::JobList::list_type &>(C.getJobs().getJobs());
  OwnedJobs Jobs(std::make_move_iterator(List.begin()),
                 std::make_move_iterator(List.end()));
  C.getJobs().clear();
  return Jobs;
}

inline void giveJobs(clang::driver::Compilation &C, OwnedJobs Jobs) {
  for (std::unique_ptr<clang::driver::Command> &Job : Jobs)
    C.addCommand(std::move(Job));
}

/// Groups of a compiler's flags, as bits.
enum FlagGroup : unsigned {
  /// They add to the source.
  AddsSource = 1,
  /// They write or say something about the source.
  DescribesSource = 2,
  /// They write something about the code.
  DescribesCode = 4,
  /// They choose the output.
  ChoosesOutput = 8,
};
llvm::opt::ArgStringList withoutFlags(llvm::ArrayRef<const char *> Words,
                                      unsigned Groups);

class JobEditor {
public:
  JobEditor(clang::driver::Compilation &C, clang::driver::Command &Job)
      : C(C), Job(Job) {}

  llvm::ArrayRef<const char *> words() const { return Job.getArguments(); }
  bool hasAny(llvm::ArrayRef<llvm::StringRef> Starts) const {
    return llvm::any_of(words(), [&](llvm::StringRef Word) {
      return llvm::any_of(
          Starts, [&](llvm::StringRef S) { return Word.starts_with(S); });
    });
  }
  bool has(llvm::StringRef Word) const {
    return llvm::is_contained(words(), Word);
  }
  /// The word after the last \p Flag, or "".
  llvm::StringRef valueOf(llvm::StringRef Flag) const {
    for (size_t I = words().size(); I-- > 1;)
      if (words()[I - 1] == Flag)
        return words()[I];
    return "";
  }

  bool isCompiler() const {
    return !words().empty() && llvm::StringRef(words().front()) == "-cc1";
  }
  bool isDeviceCompiler() const {
    return isCompiler() && vendorOf(llvm::Triple(valueOf("-triple")));
  }
  bool runsPasses() const {
    return (has("-emit-obj") || has("-S") || has("-emit-llvm") ||
            has("-emit-llvm-bc")) &&
           !has("-disable-llvm-passes") && !has("-disable-llvm-optzns");
  }
  /// A compiler's input.
  llvm::StringRef source() const {
    return Job.getInputInfos().front().getFilename();
  }
  bool isAssembler() const { return has("--gpu-name"); }
  /// The target that clang has made the job for, or "".
  llvm::StringRef offloadTarget() const {
    return Job.getSource().getOffloadingDeviceKind()
               ? compat::offloadingArch(Job.getSource())
               : "";
  }
  const Arch *processor() const { return findArch(valueOf("-target-cpu")); }

  void append(const llvm::Twine &Word) {
    llvm::opt::ArgStringList Words = Job.getArguments();
    Words.push_back(C.getArgs().MakeArgString(Word));
    Job.replaceArguments(std::move(Words));
  }
  /// Changes the word after each \p Flag.
  void setValue(llvm::StringRef Flag, llvm::StringRef Value) {
    bool IsValue = false;
    rewrite([&](llvm::StringRef Word) {
      return (std::exchange(IsValue, Word == Flag) ? Value : Word).str();
    });
  }
  void remove(llvm::StringRef Flag, llvm::StringRef Value) {
    llvm::opt::ArgStringList Words = Job.getArguments();
    auto *Found = std::adjacent_find(Words.begin(), Words.end(),
                                     [&](llvm::StringRef A, llvm::StringRef B) {
                                       return A == Flag && B == Value;
                                     });
    if (Found != Words.end())
      Words.erase(Found, Found + 2);
    Job.replaceArguments(std::move(Words));
  }
  void addLLVMOption(const llvm::Twine &Option) {
    append("-mllvm");
    append(Option);
  }
  /// Replaces each word with what \p Change returns; "" removes it.
  void rewrite(llvm::function_ref<std::string(llvm::StringRef)> Change) {
    llvm::opt::ArgStringList Words;
    for (const char *Word : words()) {
      std::string New = Change(Word);
      if (New == Word)
        Words.push_back(Word);
      else if (!New.empty())
        Words.push_back(C.getArgs().MakeArgString(New));
    }
    Job.replaceArguments(std::move(Words));
  }
  /// Before LLVM 22, -mllvm knows a plugin's options only after -load.
  void loadPlugin(llvm::StringRef Path) {
    if (has(("-fpass-plugin=" + Path).str()) && valueOf("-load") == Path)
      return;
    append("-load");
    append(Path);
    // Loaded twice, its passes would run twice.
    if (!has(("-fpass-plugin=" + Path).str()))
      append("-fpass-plugin=" + Path);
  }

private:
  clang::driver::Compilation &C;
  clang::driver::Command &Job;
};

} // namespace subarch

#endif // SUBARCH_LIB_BACKEND_CLANG_JOBEDITOR_H
