//===- Spelling.cpp - Suggestions for misspelt words ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <algorithm>

using namespace llvm;

StringRef subarch::nearestWord(StringRef Word, ArrayRef<StringRef> Candidates) {
  unsigned Limit = std::clamp<size_t>(Word.size() / 2, 1, 4);
  StringRef Best;
  std::pair<unsigned, ptrdiff_t> BestScore = {Limit, 1};
  for (StringRef Candidate : Candidates) {
    if (Word.size() > Candidate.size() + Limit)
      continue;
    auto Differs = std::mismatch(
        Word.begin(), Word.end(), Candidate.begin(), Candidate.end(),
        [](char A, char B) { return toLower(A) == toLower(B); });
    std::pair Score = {Word.edit_distance_insensitive(Candidate, true, Limit),
                       Word.begin() - Differs.first};
    if (Score < BestScore) {
      Best = Candidate;
      BestScore = Score;
    }
  }
  return Best;
}

bool subarch::isTypo(StringRef Typed, StringRef Known) {
  if (Known.empty() || !equal(make_filter_range(Typed, isDigit),
                              make_filter_range(Known, isDigit)))
    return false;
  std::string A = Typed.lower(), B = Known.lower();
  unsigned Distance = StringRef(A).edit_distance(B);
  // In a short model, such as K40, each letter counts.
  constexpr size_t Short = 9;
  if (Distance <= 1)
    return A.size() != B.size() || A.size() > Short || none_of(A, isDigit);
  return Distance == 2 &&
         std::is_permutation(A.begin(), A.end(), B.begin(), B.end());
}

std::string subarch::didYouMean(StringRef Word,
                                ArrayRef<StringRef> Candidates) {
  StringRef Best = nearestWord(Word, Candidates);
  return Best.empty() ? "" : "; did you mean " + quote(Best) + "?";
}

std::string subarch::quote(StringRef Text) {
  constexpr size_t Longest = 200;
  StringRef Shown = Text.take_front(Longest);
  const UTF8 *Begin = Shown.bytes_begin();
  bool IsUTF8 = isLegalUTF8String(&Begin, Shown.bytes_end());
  std::string Result = "'";
  for (char C : Shown) {
    if (isPrint(C) || (IsUTF8 && !isASCII(C)))
      Result += C;
    else
      Result += "\\x" + toHex(StringRef(&C, 1));
  }
  return Result + (Text.size() > Longest ? "...'" : "'");
}

std::string subarch::shellWord(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("+,-./:=@_").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}
