// The header has moved. This path stays for programs that use it.
#include "subarch/Transforms/Device/Bounds.h"
