// RUN: rm -rf %t && mkdir %t && cd %t && cp %s p.c
// RUN: clang -O2 -c p.c -o stock.o
// RUN: subarch-clang -O2 --target-subarchs=sm_80 -c p.c -o ours.o && cmp stock.o ours.o
// RUN: cat p.c | subarch-clang -x c - -o program && %status 3 ./program
// RUN: %status 1 subarch-clang -c missing.c
// RUN: %status 1 subarch-clang --no-such-flag -c p.c
// RUN: subarch-clang++ --version | grep -q 'clang version'
// RUN: subarch-clang --help | FileCheck %s --check-prefix=HELP
// HELP: --target-subarchs=NAMES
// HELP: -fsyntax-only

// A value is never taken for one of our flags.
// RUN: subarch-clang -c p.c -o --subarch-freestanding && test -s ./--subarch-freestanding

int main(void) { return 3; }
