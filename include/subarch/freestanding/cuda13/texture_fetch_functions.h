// Clang 21 and older include this header, which CUDA 13 no longer has.
