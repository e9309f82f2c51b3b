//===- SampleLaunches.h - Makes up launches from host code ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A copy should assume only what its launches will meet. To learn that of any
// condition at all, the launch's own arithmetic is run on made-up inputs. A
// grid of (N + 255) / 256 then covers N in every sample, and fits it exactly in
// few.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_ANALYSIS_HOST_SAMPLELAUNCHES_H
#define SUBARCH_LIB_ANALYSIS_HOST_SAMPLELAUNCHES_H

#include "LaunchArguments.h"

namespace subarch {

/// Launches that the code may well make with \p Block, from small to large.
/// \p Operands has the block and the grid too. \p Site says what is proved.
std::vector<LaunchSample> guessLaunches(const LaunchOperands &Operands,
                                        const LaunchSite &Site,
                                        const Dim3 &Block);

} // namespace subarch

#endif // SUBARCH_LIB_ANALYSIS_HOST_SAMPLELAUNCHES_H
