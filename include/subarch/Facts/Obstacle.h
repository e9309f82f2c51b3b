//===- Obstacle.h - Why a kernel lacks a proof or a copy --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_FACTS_OBSTACLE_H
#define SUBARCH_FACTS_OBSTACLE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <tuple>

namespace subarch {

/// Line is 0 where the place is unknown.
struct SourcePlace {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;

  std::string str() const { return File + ":" + std::to_string(Line); }
  auto key() const { return std::tie(File, Line, Column); }
  bool operator==(const SourcePlace &O) const { return key() == O.key(); }
  bool operator<(const SourcePlace &O) const { return key() < O.key(); }
};

/// It stays a value until a remark, a report or a facts file needs words.
struct Obstacle {
  enum Type {
    None,
#define OBSTACLE(Kind, Cause, Cure) Kind,
#include "subarch/Facts/Obstacles.def"
  };

  Obstacle(Type Kind = None, llvm::StringRef Subject = "")
      : Kind(Kind), Subject(Subject) {}
  explicit operator bool() const { return Kind != None; }
  bool operator==(const Obstacle &O) const {
    return Kind == O.Kind && Subject == O.Subject && Place == O.Place;
  }

  /// The name in Obstacles.def, and its inverse.
  llvm::StringRef name() const;
  static Type kindNamed(llvm::StringRef Name);
  /// What stands in the way of a copy.
  std::string cause() const;
  /// What stands in the way of a proof, and how to remove it. A kernel that
  /// \p HasBound is not told to declare one.
  std::string str(bool HasBound = false) const;

  Type Kind;
  /// The name of a function, a variable or a target.
  std::string Subject;
  SourcePlace Place;
  /// The function around that place, for IR that has no lines.
  std::string Function;
};

} // namespace subarch

#endif // SUBARCH_FACTS_OBSTACLE_H
