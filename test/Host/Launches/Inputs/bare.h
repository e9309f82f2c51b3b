// All that most cases need of a runtime, for --subarch-freestanding.
extern "C" int cudaMalloc(void *Pointer, size_t Size);
extern "C" int cudaDeviceSynchronize();
