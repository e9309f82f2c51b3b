// One file raises the limit of a template kernel, and the other relies on it.
#include "kernel.h"

void prepare();

int main() {
  prepare();
  tile<float><<<1, 128, 60000>>>(nullptr);
}
