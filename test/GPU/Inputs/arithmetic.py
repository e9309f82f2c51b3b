"""Writes a program of random integer kernels. Each runs as a copy and as its original, on the same arguments."""
import random

random.seed(1)
OPERATIONS = ["add.s", "sub.s", "and.b", "or.b", "xor.b", "min.s", "max.u", "mul.lo.s", "mul.hi.s", "mul.hi.u",
              "shl.b", "shr.s", "shr.u", "div.s", "div.u", "rem.s", "rem.u"]


def value(bits):
    near = (1 << random.choice([0, 3, 5, 6, 31, bits - 1])) + random.randint(-1, 1)
    return random.choice([near, near, -near, random.getrandbits(bits)]) % (1 << bits)


print("#include <cstdio>\n#include <cstring>")
launches = []
for number in range(120):
    bits = random.choice([32, 64])
    kind, letter = ("unsigned", "r") if bits == 32 else ("unsigned long", "l")
    print(f"__global__ void k{number}(unsigned long *Out, {kind} V0, {kind} V1, {kind} V2) {{")
    print(f"  {kind} V3 = Out[threadIdx.x];\n  unsigned long Hash = 0;")
    for new in range(4, 14):
        operation, left, right = random.choice(OPERATIONS), random.randrange(new), random.randrange(new)
        second = f'"r"(unsigned(V{right}))' if operation.startswith("sh") else f'"{letter}"(V{right})'
        print(f'  {kind} V{new};\n  asm("{operation}{bits} %0, %1, %2;" : "={letter}"(V{new}) : "{letter}"(V{left}), {second});')
        print(f"  Hash = Hash * 0x9e3779b97f4a7c15 + V{new};")
    print("  Out[threadIdx.x] = Hash;\n}")
    arguments = ", ".join(f"{value(bits)}UL" for _ in range(3))
    launches.append(f"  compare({number}, [](unsigned long *Out, int Threads) {{ "
                    f"if (Threads == 32) k{number}<<<1, 32>>>(Out, {arguments}); "
                    f"else (Far{bits} = k{number})<<<1, Threads>>>(Out, {arguments}); }});")

print("""
void (*volatile Far32)(unsigned long *, unsigned, unsigned, unsigned);
void (*volatile Far64)(unsigned long *, unsigned long, unsigned long, unsigned long);
static int Wrong;
static void compare(int Number, void (*Launch)(unsigned long *, int)) {
  static volatile int Threads[] = {32, 33};
  unsigned long *Out, Results[2][33];
  cudaMalloc(&Out, sizeof(Results[0]));
  for (int Run = 0; Run < 2; ++Run) {
    for (int I = 0; I < 33; ++I)
      Results[Run][I] = I < 8 ? I - 4 : (1UL << (I < 12 ? 31 : I * 2 - 1)) - I % 2;
    cudaMemcpy(Out, Results[Run], sizeof(Results[0]), cudaMemcpyHostToDevice);
    Launch(Out, Threads[Run]);
    cudaMemcpy(Results[Run], Out, sizeof(Results[0]), cudaMemcpyDeviceToHost);
  }
  if (std::memcmp(Results[0], Results[1], 32 * sizeof(long)))
    std::printf("k%d differs\\n", Number), ++Wrong;
}
int main() {""", *launches, sep="\n")
print('  std::printf("%d wrong, %s\\n", Wrong, cudaGetErrorString(cudaGetLastError()));\n}')
