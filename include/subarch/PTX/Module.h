//===- Module.h - PTX as functions and instructions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_PTX_MODULE_H
#define SUBARCH_PTX_MODULE_H

#include "subarch/Facts/PTXDirectives.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace subarch::ptx {

struct Instruction {
  /// From the opcode to just before the semicolon.
  llvm::StringRef Text;
  llvm::StringRef Opcode;
  llvm::SmallVector<llvm::StringRef, 4> Operands;
  bool IsGuarded = false;
  /// Whether it stands between a label and a branch back to it.
  bool IsInLoop = false;

  /// Whether the opcode starts with one of these, as "ld" starts "ld.local.u8".
  bool is(llvm::ArrayRef<llvm::StringRef> Names) const;
  /// Whether a later part is one of these. "shared" also finds "shared::cta".
  bool has(llvm::ArrayRef<llvm::StringRef> Modifiers) const;
  /// The operand that it sets, or "".
  llvm::StringRef result() const;
  /// The others.
  llvm::ArrayRef<llvm::StringRef> sources() const;
  /// The operand in square brackets, or "".
  llvm::StringRef address() const;
};

struct Parameter {
  llvm::StringRef Name;
  /// The width of an integer or a pointer, or else 0.
  unsigned Bits = 0;
  bool IsAggregate = false;
  uint64_t Bytes = 0;
};

struct Variable {
  /// An upper bound on the shared memory that it takes.
  uint64_t SharedBytes = 0;
  /// Whether it outlives a launch, and is not a constant of the compiler's.
  bool HasState = false;
};

struct Function {
  llvm::StringRef Name;
  bool IsKernel = false;
  bool IsWeak = false;
  std::vector<Parameter> Parameters;
  PTXDirectives Directives;
  /// Where each of those stands.
  llvm::SmallVector<llvm::StringRef, 2> DirectiveTexts;
  /// Another directive whose meaning is not known, or "".
  llvm::StringRef UnknownDirective;
  /// The brace that opens the body; empty for a declaration.
  llvm::StringRef Brace;
  /// From its parameters to the end of its body.
  llvm::StringRef Text;
  /// Whether the body defines a variable that outlives a launch.
  bool DefinesState = false;
  std::vector<Instruction> Body;
};

class Module {
public:
  /// It reads the form of statements, and needs no list of instructions.
  static llvm::Expected<Module> read(llvm::StringRef Text);

  llvm::StringRef text() const { return Original; }
  /// Where a part of a function stands in text().
  size_t offsetOf(llvm::StringRef Part) const {
    return Part.data() - Bare->data();
  }
  /// A definition if there is one, else a declaration, or null.
  const Function *find(llvm::StringRef Name) const;

  std::vector<Function> Functions;
  /// The names in instructions, other than as a callee, and in initializers.
  llvm::StringSet<> Mentioned;
  llvm::StringMap<Variable> Variables;
  /// Whether it is from `nvcc -G`.
  bool IsForDebugger = false;

private:
  std::string Original;
  /// With blanks for comments and for the text of strings.
  std::unique_ptr<std::string> Bare;
  llvm::StringMap<size_t> Indices;
};

/// The registers and symbols in \p Operand.
llvm::SmallVector<llvm::StringRef, 4> namesIn(llvm::StringRef Operand);
/// The function or the register that a call names.
llvm::StringRef calleeOf(const Instruction &Call);
/// How PTX spells each of the PTXDirectives.
extern const std::array<llvm::StringRef, PTXDirectives::Count> DirectiveNames;

} // namespace subarch::ptx

#endif // SUBARCH_PTX_MODULE_H
