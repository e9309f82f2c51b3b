#include <cstdio>

void launch(int *X);

int main(int Argc, char **) {
  if (Argc > 1)
    launch(nullptr);
  std::puts("started");
}
