// A launch inside an argument is abandoned, and its configuration stays pushed.
static __global__ void inner(int) {}
static __global__ void outer(int) {}

static int fail() { throw 1; }

static int attempt() {
  try {
    inner<<<1, 512>>>(fail());
  } catch (int) {
  }
  return 0;
}

int main() { outer<<<1, 64>>>(attempt()); }
