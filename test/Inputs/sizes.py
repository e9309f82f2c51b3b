# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Random ways for host code to compute a size from constants and the inputs A and B."""

SIZES = [0, 1, 2, 3, 7, 16, 32, 33, 64, 96, 128, 256, 511, 512, 1024, 1025, -1, -64]
PRELUDE = """
extern "C" int atoi(const char *);
extern "C" int sscanf(const char *, const char *, ...);
static int A, B;
struct Config { int Threads; void *Data; dim3 Block; };
template <typename T> const T &smaller(const T &X, const T &Y) { return Y < X ? Y : X; }
static int *Kept;
__attribute__((noinline)) static void poke() { if (Kept) *Kept = A; Kept = nullptr; }
"""


class Expressions:
    """For one file. What they need at its top level gathers in `top`."""

    def __init__(self, rng):
        self.rng = rng
        self.top = []
        self.names = 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def constant(self):
        return self.rng.choice(SIZES if self.rng.random() < 0.3 else SIZES[5:12])

    def value(self, code, depth):
        """An int expression, after the statements that it appends to code."""
        c, d, v = self.constant(), self.constant(), self.name()
        if depth == 0:
            return str(self.rng.choice([c, c, c, "A", "B"]))
        x, y = self.value(code, depth - 1), self.value(code, self.rng.randrange(depth))
        top, statements, result = self.rng.choice([
            ("", "", x),
            ("", f"int {v} = {x};", v),
            ("", "", f"(A & 1 ? {x} : {y})"),
            ("", "", f"smaller<int>({x}, {c})"),
            ("", "", f"(int)smaller<unsigned>({x}, {y})"),
            ("", "", f"(int)((unsigned)({x}) {self.rng.choice('+-*&|^')} (unsigned)({y}))"),
            ("", "", f"(({x}) {self.rng.choice(['/ 2', '% 96', '>> 1', '/ 32 * 32'])})"),
            ("", "", f"({self.rng.choice(['short', 'unsigned char', 'signed char'])})({x})"),
            ("", f"int {v} = {x}; if ({v} > {c}) {v} = {c}; if ({v} < {d}) {v} = {y};", v),
            ("", f"int {v} = {abs(c) or 1}; while ({v} < ({x}) && {v} < {d}) {v} *= 2;", v),
            ("", f"int {v} = {x}; while ({v} > 1 && {v} > B) {v} >>= 1;", v),
            ("", f"int {v}; switch (B & 3) {{ case 0: {v} = {c}; break; "
                 f"case 1: {v} = {x}; break; default: {v} = {y}; }}", v),
            ("", f"Config {v} = {{{x}}}; Config {v}c = {v}; if (B & 2) {v}c.Threads = {y};",
             f"{v}c.Threads"),
            ("", f"int {v} = {x}; Kept = &{v}; if (B & 1) poke(); Kept = nullptr;", v),
            ("", f'int {v} = {x}; if (A & 2) sscanf("48", "%d", &{v});', v),
            ("", f"int {v} = {x}; auto {v}f = [&] {{ {v} = {y}; }}; if (A & 4) {v}f();", v),
            ("", f"int {v}[] = {{{c}, {d}, {x}, {y}}};", f"{v}[B & 3]"),
            (f"static const short {v}[][2] = {{{{{c}, {d}}}, {{8, 48}}}};", "",
             f"{v}[A & 1][B & 1]"),
            (f"static int {v} = {c};", f"if (B & 4) {v} = {self.rng.choice([d, x])};", v),
            (f"static int {v}(int X) {{ return X > {c} ? {d} : X; }}", "", f"{v}({x})"),
            (f"static int {v}(int X, int N) {{ return N ? {v}(X / 2, N - 1) : X; }}", "",
             f"{v}({x}, A & 3)"),
            ("", f"int {v} = {x}; try {{ if (A & 8) throw {c}; }} catch (int E) {{ {v} = E; }}", v),
        ])
        self.top.append(top)
        code.append(statements)
        return result
