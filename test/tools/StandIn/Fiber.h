//===- Fiber.h - A stack to switch to ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_TEST_TOOLS_STANDIN_FIBER_H
#define SUBARCH_TEST_TOOLS_STANDIN_FIBER_H

#include <cstddef>

namespace standin {

class Fiber {
public:
  /// Runs until the fiber suspends. \p Main starts a new one, and never returns.
  void resume(void (*Main)());
  /// Returns to the caller of resume().
  void suspend();
  /// Gives the stack back, if there is one. The fiber must not be running.
  void release();

private:
  char *Stack = nullptr;
  void *Position = nullptr;
};

} // namespace standin

#endif // SUBARCH_TEST_TOOLS_STANDIN_FIBER_H
