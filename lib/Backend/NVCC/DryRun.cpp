//===- DryRun.cpp - The steps that nvcc means to take ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DryRun.h"
#include "Backend/Clang/ClangSession.h"
#include "Support/ScratchFile.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace subarch;
using namespace subarch::nvcc;

Expected<std::string> nvcc::outputOf(const Words &Command) {
  ScratchFile Output;
  Expected<int> Status = runProgram(Command, {"", Output.path(), std::nullopt});
  if (!Status)
    return Status.takeError();
  if (*Status)
    return createStringError(quote(forShell(Command)) + " ends with status " +
                             Twine(*Status));
  return Output.read();
}

std::string nvcc::forShell(ArrayRef<std::string> Command) {
  return join(map_range(Command, shellWord), " ");
}

Words nvcc::splitWords(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Tokens;
  cl::TokenizeGNUCommandLine(Line, Saver, Tokens);
  return {Tokens.begin(), Tokens.end()};
}

StringRef nvcc::valueIn(const Words &Command, StringRef Flag) {
  for (size_t I = Command.size(); I--;)
    if (auto [Name, Value] = StringRef(Command[I]).split('='); Name == Flag)
      return Name == Command[I] && I + 1 < Command.size() ? Command[I + 1]
                                                          : Value;
  return "";
}

static constexpr StringLiteral ProcessMark = "tmpxft_";

std::string nvcc::withProcessOf(StringRef Path, StringRef Other) {
  auto [Head, Tail] = Path.rsplit(ProcessMark);
  StringRef Number = Other.rsplit(ProcessMark).second.take_while(isHexDigit);
  if (Tail.empty() || Number.empty())
    return Path.str();
  return (Head + ProcessMark + Number + Tail.drop_while(isHexDigit)).str();
}

std::string nvcc::withoutProcess(StringRef Text) {
  auto [Head, Tail] = Text.split(ProcessMark);
  std::string Result = Head.str();
  for (StringRef Part : split(Tail, ProcessMark))
    Result += Part.drop_while(isHexDigit);
  return Result;
}

bool SourceSteps::isNamedBy(StringRef Word) const {
  std::string Path = withoutProcess(
      Word.starts_with("--image") ? Word.split(",file=").second : Word);
  auto Is = [&](StringRef File) {
    return !File.empty() && withoutProcess(File) == Path;
  };
  return any_of(PTXFiles, Is) || any_of(Assemblies, [&](const Assembly &A) {
           return Is(valueIn(A.Command, "-o"));
         });
}

DryRun::DryRun(StringRef Text) {
  static const Regex Assignment("^[A-Za-z_][A-Za-z0-9_]*=");
  // The line of the step that writes each file.
  std::map<std::string, StringRef> Writers;
  std::map<std::string, size_t> ByHostCode;
  for (StringRef Line : split(Text, '\n')) {
    if (!Line.consume_front("#$ ") || Line.trim().empty())
      continue;
    if (Assignment.match(Line)) {
      Variables[Line.split('=').first.str()] = Line.split('=').second;
      continue;
    }
    // With --threads, each step's messages go to files.
    if (Line.rtrim().ends_with("_stderr"))
      Line = Line.rsplit(" > ").first;
    const Words &Step = Steps.emplace_back(splitWords(Line));
    if (Line.consume_front("-- Filter Dependencies -- > ")) {
      DependencyFiles.push_back(Line.str());
      continue;
    }
    if (Step.empty())
      continue;
    StringRef Tool = sys::path::filename(Step.front()),
              Output = valueIn(Step, "-o");
    Writers[Output.str()] = Line;

    if (Tool == "cudafe++" || Tool == "cicc") {
      StringRef Path = valueIn(Step, "--orig_src_path_name");
      auto Open = find_if(Sources, [&](const SourceSteps &S) {
        return S.Path == Path &&
               (!S.HasFatbinary || (Tool == "cudafe++" && S.HostCode.empty()));
      });
      SourceSteps &S = Open != Sources.end()
                           ? *Open
                           : Sources.emplace_back(SourceSteps{Path.str()});
      if (Tool == "cudafe++") {
        S.HostPreprocessor = splitWords(Writers[Step.back()]);
        S.IsExpanded =
            Writers[Step.back()].find_first_of("$`") != StringRef::npos;
        S.HostCode = valueIn(Step, "--gen_c_file_name");
        S.HasLateHostCode = S.HasFatbinary;
        ByHostCode[S.HostCode] = &S - Sources.data();
        // Each target has stubs, and the host takes those of one.
        SmallString<128> Stubs(sys::path::parent_path(S.HostCode));
        sys::path::append(
            Stubs, sys::path::filename(valueIn(Step, "--stub_file_name")));
        S.StubFile = Stubs.str();
      } else {
        S.Front = Step;
        S.PTXFiles.push_back(Output.str());
      }
      continue;
    }
    for (const std::string &Word : Step) {
      if (auto Found = ByHostCode.find(Word); Found != ByHostCode.end())
        std::tie(Sources[Found->second].Object,
                 Sources[Found->second].HostCompiler) = std::tie(Output, Step);
      for (SourceSteps &S : Sources)
        if (Tool == "ptxas" && is_contained(S.PTXFiles, Word))
          S.Assemblies.push_back({valueIn(Step, "-arch").str(), Word, Step});
        else if (Tool == "fatbinary")
          S.HasFatbinary |= S.isNamedBy(Word);
    }
  }
}
