// Lets a kernel source keep its #include under --subarch-freestanding.
#include "../subarch_gpu.h"
