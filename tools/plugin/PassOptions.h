//===- PassOptions.h - The plugin's passes, by name -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
#define SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H

#include "subarch/Transforms/Device/Bounds.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace subarch {

/// A pass with the text that makes it again. -opt-bisect-limit may skip one
/// that is not required.
template <typename Pass, bool IsRequired>
struct SpelledPass : llvm::PassInfoMixin<SpelledPass<Pass, IsRequired>> {
  SpelledPass(Pass Inner, std::string Text)
      : Inner(std::move(Inner)), Text(std::move(Text)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &AM) {
    return Inner.run(M, AM);
  }
  void printPipeline(llvm::raw_ostream &OS,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    llvm::StringRef Rest = Text;
    // The printed pipeline has no `default` left to say so.
    if constexpr (std::is_same_v<Pass, BoundsPass>)
      if (Inner.onlyAnnotates() && Rest.consume_front("subarch-bounds"))
        OS << "subarch-annotate";
    OS << Rest;
  }
  static llvm::StringRef name() { return Pass::name(); }
  static bool isRequired() { return IsRequired; }

  Pass Inner;
  std::string Text;
};

/// What the passes of one PassBuilder share.
struct SharedState {
  /// May be null.
  llvm::PassInstrumentationCallbacks *Names = nullptr;
  std::shared_ptr<Plan> Current = std::make_shared<Plan>();
  /// Tells each subarch-bounds so far whether a default pipeline follows it.
  std::vector<std::shared_ptr<bool>> Waiting;
  /// Whether the default pipeline that is being built has its first phase.
  bool IsStarted = false;
};

/// The passes so far.
struct Pipeline {
  template <bool IsRequired = true, typename Pass>
  void add(Pass P, llvm::StringRef Spelling) const {
    if (Shared.Names)
      Shared.Names->addClassToPassName(Pass::name(),
                                       Spelling.starts_with("print<")
                                           ? Spelling
                                           : Spelling.split('<').first);
    Passes.addPass(SpelledPass<Pass, IsRequired>(std::move(P), Spelling.str()));
  }
  /// Adds the pass that Text names.
  template <typename Pass> void add(Pass P) const { add(std::move(P), Text); }

  llvm::ModulePassManager &Passes;
  SharedState &Shared;
  llvm::StringRef Text;
};

struct NamedPass {
  llvm::StringLiteral Name;
  /// \p Options is what stands between the angle brackets.
  llvm::Error (*Add)(const Pipeline &To, llvm::StringRef Options);
};

llvm::ArrayRef<NamedPass> namedPasses();
llvm::Error addRetarget(const Pipeline &To, llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
