// Launches that the analysis cannot see, so that only a guard stands between
// them and a copy.
#ifndef SUBARCH_TEST_CONDITIONS_FAR_H
#define SUBARCH_TEST_CONDITIONS_FAR_H

#include "runtime.h"

template <typename... Parameters, typename... Arguments>
void launchFar(void (*Kernel)(Parameters...), dim3 Grid, dim3 Block,
               Arguments... Values) {
  void (*volatile Far)(Parameters...) = Kernel;
  volatile unsigned Sizes[] = {Grid.x, Grid.y, Block.x, Block.y};
  Far<<<dim3(Sizes[0], Sizes[1]), dim3(Sizes[2], Sizes[3])>>>(Values...);
}

#endif // SUBARCH_TEST_CONDITIONS_FAR_H
