//===- Redirection.h - Sends a stream elsewhere -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_REDIRECTION_H
#define SUBARCH_LIB_DRIVER_JOBS_REDIRECTION_H

#include "llvm/ADT/Twine.h"
#include <fcntl.h>
#include <unistd.h>

namespace subarch {

/// While it lives, this process and its jobs write \p Descriptor to \p Path.
class Redirection {
public:
  Redirection(int Descriptor, const llvm::Twine &Path)
      : Descriptor(Descriptor), Saved(fcntl(Descriptor, F_DUPFD_CLOEXEC, 0)) {
    constexpr mode_t Private = 0600;
    int File = open(Path.str().c_str(), O_WRONLY | O_CREAT | O_APPEND, Private);
    if (File < 0 || File == Descriptor)
      return;
    dup2(File, Descriptor);
    close(File);
  }
  Redirection(const Redirection &) = delete;
  Redirection &operator=(const Redirection &) = delete;
  ~Redirection() {
    if (Saved < 0)
      return;
    dup2(Saved, Descriptor);
    close(Saved);
  }

private:
  int Descriptor, Saved;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_REDIRECTION_H
