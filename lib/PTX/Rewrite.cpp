//===- Rewrite.cpp - Puts facts into PTX ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Constants.h"
#include "subarch/PTX/Kernels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

Expected<ArgumentFacts>
ptx::fitArguments(const Function &Kernel, const ArgumentFacts &Declared,
                  const ValueRanges &Fields,
                  function_ref<void(const Twine &)> Warn) {
  ArgumentFacts Fitted;
  for (auto [Place, Range] : Declared.Arguments) {
    std::string Name = "argument " + utostr(Place.Index);
    if (Place.Index >= Kernel.Parameters.size())
      return createStringError("it has no " + Name + "; its " +
                               Twine(Kernel.Parameters.size()) +
                               " arguments are counted from 0");
    const Parameter &P = Kernel.Parameters[Place.Index];
    LaunchValue V = Place;
    bool IsInteger = V.What == LaunchValue::Integer;
    V.Bits = IsInteger ? P.Bits : 0;
    if (P.IsAggregate) {
      auto Field = Fields.lower_bound(V);
      if (Field == Fields.end() ||
          std::tie(Field->first.Index, Field->first.Offset,
                   Field->first.What) != std::tie(V.Index, V.Offset, V.What)) {
        Warn("its " + Name + " has no such field at offset " + Twine(V.Offset) +
             " that clang could read, so that fact is not used");
        continue;
      }
      V = Field->first;
    } else if (V.Offset) {
      return createStringError("no field of its " + Name +
                               " starts at offset " + Twine(V.Offset));
    } else if (IsInteger ? !P.Bits : P.Bits != 64) {
      return createStringError(
          "its " + Name +
          (IsInteger ? " is no integer, so it cannot have a 'value'"
                     : " is no pointer, so it cannot have an 'align'"));
    }
    if (IsInteger && (Range.Min < 0 ? !isIntN(V.Bits, Range.Min) ||
                                          !isIntN(V.Bits, Range.Max)
                                    : !isUIntN(V.Bits, Range.Max)))
      return createStringError("its " + Name + " has " + Twine(V.Bits) +
                               " bits, which cannot hold that 'value'");
    Fitted.narrowAsWritten(V, Range);
  }
  return Fitted;
}

static std::string spellDirectives(const ptx::KernelEdit &Edit) {
  std::string Text = "\n";
  for (auto [Name, Numbers] :
       zip(ptx::DirectiveNames, Edit.Directives.Values)) {
    if (!Numbers[0])
      continue;
    Text += Name.str() + " " + utostr(Numbers[0]);
    for (uint32_t Number : drop_begin(Numbers))
      if (Number)
        Text += ", " + utostr(Number);
    Text += "\n";
  }
  if (Edit.Facts.Cluster &&
      !Edit.Kernel->Directives.Values[PTXDirectives::Cluster][0])
    Text += ".explicitcluster\n";
  return Text;
}

/// Traps unless the launch has the sizes and the arguments of the facts.
static std::string spellCheck(const ptx::KernelEdit &Edit) {
  std::string Text = "\n\t{ // The check of the launch\n"
                     "\t.reg .pred %broken;\n\t.reg .b32 %size;\n"
                     "\t.reg .b64 %value, %threads;\n"
                     "\tmov.b64 %threads, 1;\n";
  auto Require = [&](StringRef Register, int64_t Min, int64_t Max) {
    Text += formatv("\tsetp.lt.s64 %broken, {0}, {1};\n"
                    "\tsetp.gt.or.s64 %broken, {0}, {2}, %broken;\n"
                    "\t@%broken trap;\n",
                    Register, Min, Max);
  };
  auto RequireSize = [&](StringRef Register, char Axis, Interval Allowed) {
    Text += formatv("\tmov.u32 %size, {0}.{1};\n\tcvt.u64.u32 %value, %size;\n",
                    Register, Axis);
    Require("%value", Allowed.Min, Allowed.Max);
  };
  const LaunchFacts &Facts = Edit.Facts;
  for (auto [Axis, Block, Grid] :
       zip(StringRef("xyz"), Facts.Block, Facts.Grid)) {
    RequireSize("%nctaid", Axis, Grid);
    RequireSize("%ntid", Axis, Block);
    Text += "\tmul.lo.u64 %threads, %threads, %value;\n";
  }
  Require("%threads", Facts.Threads.Min, Facts.Threads.Max);
  for (const auto &[V, Range] : Facts.Arguments) {
    Text +=
        formatv("\tld.param.s{0} %value, [{1}+{2}];\n", V.Bits ? V.Bits : 64,
                Edit.Kernel->Parameters[V.Index].Name, V.Offset);
    if (V.What == LaunchValue::Misalignment)
      Text += formatv("\tand.b64 %value, %value, {0};\n", PointerAlignment - 1);
    Require("%value", Range.Min, Range.Max);
  }
  return Text + "\t}";
}

/// The kernel after its name, with the edit.
static std::string spellKernel(const ptx::Module &M,
                               const ptx::KernelEdit &Edit) {
  // By offset: how much goes, and what takes its place.
  std::map<size_t, std::pair<size_t, std::string>> Changes;
  auto Replace = [&](StringRef Old, std::string New) {
    Changes[M.offsetOf(Old)] = {Old.size(), std::move(New)};
  };
  const ptx::Function &Kernel = *Edit.Kernel;
  bool Restates = Edit.Directives.Values != Kernel.Directives.Values;
  if (Restates)
    for (StringRef Old : Kernel.DirectiveTexts)
      Replace(Old, "");
  Replace(Kernel.Brace, (Restates ? spellDirectives(Edit) : "") + "{" +
                            (Edit.Checks ? spellCheck(Edit) : ""));
  for (const auto &[Old, New] : foldConstants(M, Kernel, Edit.Facts))
    Replace(Old->Text, New);

  std::string Text;
  size_t Done = M.offsetOf(Kernel.Text), End = Done + Kernel.Text.size();
  for (const auto &[Offset, Change] : Changes) {
    Text += M.text().slice(Done, Offset);
    Text += Change.second;
    Done = Offset + Change.first;
  }
  return Text += M.text().slice(Done, End);
}

std::string ptx::rewrite(const Module &M, ArrayRef<KernelEdit> Edits) {
  std::string Text;
  size_t Done = 0;
  for (const KernelEdit &Edit : Edits) {
    size_t Start = M.offsetOf(Edit.Kernel->Text),
           End = Start + Edit.Kernel->Text.size();
    // The names of parameters and labels are local, and so may repeat.
    Text += M.text().slice(Done, Edit.Copy.empty() ? Start : End);
    if (!Edit.Copy.empty())
      Text += "\n.visible .entry " + Edit.Copy.str();
    Text += spellKernel(M, Edit);
    Done = End;
  }
  return Text += M.text().substr(Done);
}
