// The header has moved. This path stays for programs that use it.
#include "subarch/Analysis/Host/HostKernels.h"
