//===- Silence.h - Discards what a stream gets ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_DRIVER_JOBS_SILENCE_H
#define SUBARCH_LIB_DRIVER_JOBS_SILENCE_H

#include <fcntl.h>
#include <unistd.h>

namespace subarch {

/// While it lives, what this process and its jobs write to \p Descriptor is
/// discarded.
class Silence {
public:
  explicit Silence(int Descriptor)
      : Descriptor(Descriptor), Saved(fcntl(Descriptor, F_DUPFD_CLOEXEC, 0)) {
    int File = open("/dev/null", O_WRONLY);
    if (File < 0 || File == Descriptor)
      return;
    dup2(File, Descriptor);
    close(File);
  }
  Silence(const Silence &) = delete;
  Silence &operator=(const Silence &) = delete;
  ~Silence() {
    if (Saved < 0)
      return;
    dup2(Saved, Descriptor);
    close(Saved);
  }

private:
  int Descriptor, Saved;
};

} // namespace subarch

#endif // SUBARCH_LIB_DRIVER_JOBS_SILENCE_H
