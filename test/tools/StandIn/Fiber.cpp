//===- Fiber.cpp - A stack to switch to -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fiber.h"
#include "Machine.h"
#include <sys/mman.h>
#include <vector>

using namespace standin;

// swapcontext makes a system call, which would take most of the time.
extern "C" void switchStacks(void **Save, void *Load);
asm(R"(
  .text
switchStacks:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
)");

static constexpr size_t StackSize = 1 << 20, GuardSize = 1 << 16;
static void *Scheduler;

static std::vector<char *> &freeStacks() {
  static auto &Stacks = *new std::vector<char *>;
  return Stacks;
}

static char *takeStack() {
  if (!freeStacks().empty()) {
    char *Stack = freeStacks().back();
    freeStacks().pop_back();
    return Stack;
  }
  void *Stack = mmap(nullptr, StackSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Stack == MAP_FAILED || mprotect(Stack, GuardSize, PROT_NONE))
    unsupported("so many threads at once");
  // Tops that differ keep the stacks out of each other's cache lines.
  static size_t Count = 0;
  return static_cast<char *>(Stack) + StackSize - 192 * (Count++ % 64);
}

void Fiber::resume(void (*Main)()) {
  if (!Stack) {
    Stack = takeStack();
    // Six registers, an address to return to, and a word for alignment.
    void **Frame = reinterpret_cast<void **>(Stack) - 8;
    Frame[6] = reinterpret_cast<void *>(Main);
    Position = static_cast<void *>(Frame);
  }
  switchStacks(&Scheduler, Position);
}

void Fiber::suspend() { switchStacks(&Position, Scheduler); }

void Fiber::release() {
  if (Stack)
    freeStacks().push_back(std::exchange(Stack, nullptr));
}
