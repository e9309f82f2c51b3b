//===- FormulaReader.cpp - From expressions to formulas -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FormulaReader.h"
#include "Scan/Settings.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace subarch;
using namespace subarch::scan;

const FunctionBody &FormulaReader::bodyOf(const FunctionDecl &F) {
  return Bodies.try_emplace(&F, F).first->second;
}

std::string FormulaReader::nameOf(const Expr &E, const FieldPath &Path) const {
  return textOf(E, AST) + (Path.empty() ? "" : "." + llvm::join(Path, "."));
}

/// \p T, or its field \p Path; null if it has none.
static QualType typeAt(QualType T, ArrayRef<StringRef> Path) {
  T = T.getNonReferenceType();
  if (Path.empty())
    return T;
  if (const RecordDecl *Record = T->getAsRecordDecl())
    for (const FieldDecl *Field : Record->fields())
      if (Field->getName() == Path.front())
        return typeAt(Field->getType(), Path.drop_front());
  return {};
}

/// What the runtime says of a device, by the name of a field or an attribute.
static SizeFormula deviceProperty(StringRef Name) {
  return {Name.ends_with_insensitive("warpSize") ? SizeFormula::WarpSize
          : Name.ends_with_insensitive("maxThreadsPerBlock")
              ? SizeFormula::MaxThreads
              : SizeFormula::Trusted};
}

SizeFormula FormulaReader::input(const Frame &In, const Expr &E,
                                 const FieldPath &Path) {
  QualType T = typeAt(E.getType(), Path);
  // A helper's own inputs have no name where the size is set.
  if (In.Caller || T.isNull() || !T->isIntegerType() || T->isEnumeralType() ||
      AST.getTypeSize(T) < 32)
    return {};
  SizeFormula Leaf{SizeFormula::Input, int64_t(AST.getTypeSize(T)),
                   nameOf(E, Path)};
  Leaf.IsCompared = bodyOf(In.F).Compared.contains(Leaf.Name);
  return Leaf;
}

bool FormulaReader::decidesUse(const Expr &Condition) const {
  llvm::StringSet<> Its, Around;
  addOperands(Condition, AST, Its);
  for (const Expr *Other : User->Conditions)
    addOperands(*Other, AST, Around);
  return llvm::any_of(Its.keys(), [&](StringRef Name) {
    return !llvm::isDigit(Name.front()) && Around.contains(Name);
  });
}

bool FormulaReader::isTestedByClass(const FieldDecl &Field) {
  auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  return Class && llvm::any_of(Class->methods(), [&](const FunctionDecl *F) {
           return F->hasBody(F) && bodyOf(*F).Tested.contains(Field.getName());
         });
}

SizeFormula FormulaReader::readInitial(const Frame &In, const VarDecl &V,
                                       const Expr &Use, const FieldPath &Path) {
  auto *Parameter = dyn_cast<ParmVarDecl>(&V);
  if (!Parameter)
    return V.hasInit() && (V.isLocalVarDecl() || V.getType().isConstQualified())
               ? read(In, *V.getInit(), Path)
               : SizeFormula();
  unsigned Index = Parameter->getFunctionScopeIndex();
  if (Parameter->getDeclContext() != &In.F)
    return {};
  if (In.Caller)
    return Index < In.Arguments.size()
               ? read(*In.Caller, *In.Arguments[Index], Path)
               : SizeFormula();
  SizeFormula Leaf = input(In, Use, Path);
  if (Leaf.Kind == SizeFormula::Input ||
      (Path.empty() && Use.getType()->isFunctionPointerType())) {
    Leaf.Kind = SizeFormula::Parameter;
    Leaf.Key =
        llvm::utostr(Index) + (Path.empty() ? "" : "." + llvm::join(Path, "."));
  }
  return Leaf;
}

SizeFormula FormulaReader::readVariable(const Frame &In, const VarDecl &V,
                                        const Expr &Use,
                                        const FieldPath &Path) {
  SizeFormula Choice{SizeFormula::Choice};
  bool KeepsInitial = true;
  const auto &All = bodyOf(In.F).Assignments;
  if (auto Found = All.find(&V); Found != All.end())
    for (const FunctionBody::Assignment &A : Found->second) {
      size_t Length = std::min(A.Path.size(), Path.size());
      if (ArrayRef(A.Path).take_front(Length) !=
          ArrayRef(Path).take_front(Length))
        continue;
      if (A.ByCall && calleeName(*A.ByCall).ends_with("DeviceGetAttribute"))
        return deviceProperty(textOf(*A.ByCall->getArg(1), AST));
      // Those in the use's own branch are sure to have run.
      bool IsSure =
          ArrayRef(User->Conditions).take_front(A.Conditions.size()) ==
          ArrayRef(A.Conditions);
      if (!A.Value || (!IsSure && decidesUse(*A.Conditions.back())))
        return {};
      // One that is sure may be a clamp of any earlier one.
      if (IsSure && !Choice.Parts.empty())
        return {};
      KeepsInitial &= !IsSure;
      Choice.Parts.push_back(
          read(In, *A.Value, FieldPath(ArrayRef(Path).drop_front(Length))));
    }
  if (KeepsInitial)
    Choice.Parts.push_back(readInitial(In, V, Use, Path));
  // A branch that sets it again is most often a limit on what it was.
  if (Choice.Parts.size() > 1 &&
      !llvm::all_of(Choice.Parts, [](const SizeFormula &Arm) {
        return Arm.Kind == SizeFormula::Number;
      }))
    return {};
  SizeFormula Value = Choice.Parts.size() > 1 ? Choice : Choice.Parts.front();
  if (!In.Caller && Path.empty() && Value.Kind != SizeFormula::Parameter) {
    Value.Name = V.getName();
    Value.IsCompared |= bodyOf(In.F).Compared.contains(Value.Name);
  }
  return Value;
}

SizeFormula FormulaReader::readCall(const Frame &In, const CallExpr &Call,
                                    const FieldPath &Path) {
  StringRef Name = calleeName(Call);
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  if (Arguments.size() == 2 &&
      llvm::is_contained({"min", "max", "fmin", "fmax"}, Name))
    return SizeFormula::combine(
        Name.ends_with("min") ? SizeFormula::Min : SizeFormula::Max,
        read(In, *Arguments[0], {}), read(In, *Arguments[1], {}));
  if (Arguments.size() == 1 && llvm::is_contained({"forward", "move"}, Name))
    return read(In, *Arguments[0], Path);
  if (Arguments.size() == 1 && llvm::is_contained({"ceil", "ceilf"}, Name)) {
    SizeFormula Quotient = read(In, *Arguments[0], Path);
    if (Quotient.Kind == SizeFormula::Divide)
      Quotient.Parts[0] = SizeFormula::combine(
          SizeFormula::Add, Quotient.Parts[0],
          SizeFormula::combine(SizeFormula::Subtract, Quotient.Parts[1],
                               SizeFormula::number(1)));
    return Quotient;
  }
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return {};
  bool HasBody = Callee->hasBody(Callee);
  auto IsNumber = [](const Expr *E) {
    return E->getType()->isArithmeticType();
  };
  if (!isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call) &&
      llvm::all_of(Arguments, IsNumber))
    return HasBody && bodyOf(*Callee).Returned.size() == 1
               ? read({*Callee, Arguments, &In},
                      *bodyOf(*Callee).Returned.front(), Path)
               : SizeFormula();
  // Anything else is an input if it only fetches a size, as t.size(0) does.
  bool Chooses = llvm::any_of(
      std::array{"block", "device", "grid", "limit", "max", "mem", "min",
                 "thread", "warp"},
      [&](StringRef Word) { return Name.contains_insensitive(Word); });
  if (Chooses || !Path.empty() ||
      (HasBody && !isa<CXXMethodDecl>(Callee) &&
       !bodyOf(*Callee).Tested.empty() && !Name.starts_with("sto")))
    return {};
  SizeFormula Leaf = input(In, Call, Path);
  if (auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
      Method && Leaf.Kind == SizeFormula::Input) {
    SizeFormula Any = readSizesOf(In.F, *Method->getImplicitObjectArgument());
    std::tie(Leaf.Kind, Leaf.Key) = std::tie(Any.Kind, Any.Key);
  }
  return Leaf;
}

SizeFormula FormulaReader::readSizesOf(const FunctionDecl &F,
                                       const Expr &Object) const {
  const Expr *Made = &bare(Object);
  auto *Named = dyn_cast<DeclRefExpr>(Made);
  auto *V = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  if (auto *Parameter = dyn_cast_or_null<ParmVarDecl>(V);
      Parameter && Parameter->getDeclContext() == &F)
    return {SizeFormula::Parameter, 64, "",
            llvm::utostr(Parameter->getFunctionScopeIndex()) + ".()"};
  // A piece of a tensor has been cut to fit.
  std::string Text = textOf(V && V->hasInit() ? *V->getInit() : *Made, AST);
  bool IsPiece =
      llvm::any_of(std::array{"chunk", "narrow", "slice", "split", "tile"},
                   [&](StringRef Word) {
                     return StringRef(Text).contains_insensitive(Word);
                   });
  return {IsPiece ? SizeFormula::Trusted : SizeFormula::Input, 64};
}

/// \p Whole makes a structure.
SizeFormula FormulaReader::readField(const Frame &In, const Expr &Whole,
                                     const FieldPath &Path) {
  FieldPath Rest(ArrayRef(Path).drop_front());
  const RecordDecl *Record = Whole.getType()->getAsRecordDecl();
  if (auto *List = dyn_cast<InitListExpr>(&Whole); List && Record) {
    for (auto [Field, Value] : zip(Record->fields(), List->inits()))
      if (Field->getName() == Path.front() && Value)
        return read(In, *Value, Rest);
    return {};
  }
  auto *Making = dyn_cast<CXXConstructExpr>(&Whole);
  const FunctionDecl *Definition = nullptr;
  if (!Making || !Making->getConstructor()->hasBody(Definition) ||
      !Definition->getBody()->children().empty())
    return {};
  for (const CXXCtorInitializer *Each :
       cast<CXXConstructorDecl>(Definition)->inits())
    if (Each->isMemberInitializer() &&
        Each->getMember()->getName() == Path.front())
      return read({*Definition, {Making->getArgs(), Making->getNumArgs()}, &In},
                  *Each->getInit(), Rest);
  return {};
}

SizeFormula FormulaReader::readArithmetic(const Frame &In,
                                          const BinaryOperator &Binary) {
  SizeFormula Left = read(In, *Binary.getLHS(), {}),
              Right = read(In, *Binary.getRHS(), {});
  if (Binary.isShiftOp()) {
    if (Right.Kind != SizeFormula::Number || uint64_t(Right.Value) > 32)
      return {};
    Right.Value = int64_t(1) << Right.Value;
  }
  switch (Binary.getOpcode()) {
  case BO_Add:
    return SizeFormula::combine(SizeFormula::Add, Left, Right);
  case BO_Sub:
    return SizeFormula::combine(SizeFormula::Subtract, Left, Right);
  case BO_Mul:
  case BO_Shl:
    return SizeFormula::combine(SizeFormula::Multiply, Left, Right);
  case BO_Div:
  case BO_Shr:
    return SizeFormula::combine(SizeFormula::Divide, Left, Right);
  default:
    return {};
  }
}

static std::string negation(const Expr &Condition, const ASTContext &AST) {
  auto *Test = dyn_cast<BinaryOperator>(&bare(Condition));
  if (!Test || !Test->isComparisonOp())
    return Test ? "!(" + textOf(Condition, AST) + ")"
                : "!" + textOf(Condition, AST);
  return textOf(*Test->getLHS(), AST) + " " +
         BinaryOperator::getOpcodeStr(
             BinaryOperator::negateComparisonOp(Test->getOpcode()))
             .str() +
         " " + textOf(*Test->getRHS(), AST);
}

SizeFormula FormulaReader::readChoice(const Frame &In,
                                      const ConditionalOperator &Choice,
                                      const FieldPath &Path) {
  const Expr &Condition = *Choice.getCond();
  if (std::optional<int64_t> Known = constantOf(Condition, AST))
    return read(In, *(*Known ? Choice.getTrueExpr() : Choice.getFalseExpr()),
                Path);
  // Such a test only keeps a null pointer from being read.
  if (bare(Condition).getType()->isPointerType())
    return read(In, *Choice.getTrueExpr(), Path);
  SizeFormula Both{SizeFormula::Choice};
  Both.Parts = {read(In, *Choice.getTrueExpr(), Path),
                read(In, *Choice.getFalseExpr(), Path)};
  if (std::optional<bool> IsMin = takesLesser(Choice, AST))
    return SizeFormula::combine(*IsMin ? SizeFormula::Min : SizeFormula::Max,
                                Both.Parts[0], Both.Parts[1]);
  if (In.Caller || decidesUse(Condition))
    return {};
  Both.Parts[0].Condition = textOf(Condition, AST);
  Both.Parts[1].Condition = negation(Condition, AST);
  return Both;
}

SizeFormula FormulaReader::readNode(const Frame &In, const Expr &E,
                                    const FieldPath &Path) {
  if (auto *Named = dyn_cast<DeclRefExpr>(&E)) {
    if (auto *F = dyn_cast<FunctionDecl>(Named->getDecl());
        F && F->hasAttr<CUDAGlobalAttr>())
      return {SizeFormula::Kernel, 0, "", Kernels.lookup(symbolOf(*F))};
    auto *V = dyn_cast<VarDecl>(Named->getDecl());
    return V ? readVariable(In, *V, E, Path) : SizeFormula();
  }
  if (auto *Member = dyn_cast<MemberExpr>(&E);
      Member && isa<FieldDecl>(Member->getMemberDecl())) {
    auto *Field = cast<FieldDecl>(Member->getMemberDecl());
    StringRef Owner = Field->getParent()->getName();
    if (Owner.contains_insensitive("device") ||
        Owner.ends_with("FuncAttributes"))
      return Owner.ends_with("Attributes") ? SizeFormula()
                                           : deviceProperty(Field->getName());
    if (isa<CXXThisExpr>(bare(*Member->getBase())) && isTestedByClass(*Field))
      return {};
    if (Member->isArrow())
      return input(In, E, Path);
    FieldPath Longer = {Field->getName()};
    Longer.append(Path);
    return read(In, *Member->getBase(), Longer);
  }
  if (auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return read(In, *Unary->getSubExpr(), Path);
  if (auto *Binary = dyn_cast<BinaryOperator>(&E))
    return readArithmetic(In, *Binary);
  if (auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return readChoice(In, *Choice, Path);
  if (auto *Call = dyn_cast<CallExpr>(&E))
    return readCall(In, *Call, Path);
  if (auto *Real = dyn_cast<FloatingLiteral>(&E);
      Real && Real->getValue().isInteger())
    return SizeFormula::number(
        int64_t(std::min(Real->getValueAsApproximateDouble(), 1e18)));
  // A local array or a constant table holds the code's own choices.
  if (auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return isa<DeclRefExpr>(bare(*Element->getBase())) &&
                   bare(*Element->getBase()).getType()->isArrayType()
               ? SizeFormula()
               : input(In, E, Path);
  if (auto *List = dyn_cast<InitListExpr>(&E);
      List && Path.empty() && List->getNumInits() == 1)
    return read(In, *List->getInit(0), Path);
  return Path.empty() ? SizeFormula() : readField(In, E, Path);
}

SizeFormula FormulaReader::read(const Frame &In, const Expr &Whole,
                                const FieldPath &Path) {
  const Expr &E = bare(Whole);
  if (!Budget || E.isInstantiationDependent())
    return {};
  --Budget;
  SizeFormula Value;
  if (std::optional<int64_t> N =
          Path.empty() ? constantOf(Whole, AST) : std::nullopt)
    Value = SizeFormula::number(*N);
  else if (isa<BinaryOperator, ConditionalOperator>(E) ||
           !bodyOf(In.F).Tested.contains(nameOf(E, Path)))
    Value = readNode(In, E, Path);
  // A size is set where it is computed, or else where it is put in its place.
  if (!In.Caller &&
      (!Value.Place.Line || (Path.empty() && Value.Parts.empty())))
    Value.Place = placeOf(E.getExprLoc(), AST.getSourceManager());
  return Value;
}

SizeFormula FormulaReader::read(const FunctionDecl &F,
                                const FunctionBody::Call &At, const Expr &E,
                                const FieldPath &Path) {
  // It also ends a variable that is defined by itself.
  constexpr unsigned MaxNodes = 200;
  Budget = MaxNodes;
  User = &At;
  SizeFormula Value = read(Frame{F}, E, Path);
  return Budget ? Value : SizeFormula();
}
