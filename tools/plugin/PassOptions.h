//===- PassOptions.h - Options of the plugin's passes -----------*- C++ -*-===//

#ifndef SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
#define SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H

#include "subarch/Transforms/Device/Bounds.h"
#include "subarch/Transforms/Host/Passes.h"
#include "llvm/Support/Error.h"

namespace subarch {

/// Reads the text between the angle brackets of subarch-bounds<...>.
llvm::Expected<BoundsOptions> parseBoundsOptions(llvm::StringRef Text);
/// The same for subarch-launches<...>.
llvm::Expected<LaunchesPass> parseLaunchesPass(llvm::StringRef Text);

} // namespace subarch

#endif // SUBARCH_TOOLS_PLUGIN_PASSOPTIONS_H
