//===- Redirection.h - Sends an output elsewhere ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_LIB_SUPPORT_REDIRECTION_H
#define SUBARCH_LIB_SUPPORT_REDIRECTION_H

#include <fcntl.h>
#include <string>
#include <unistd.h>

namespace subarch {

/// While it lives, what this process and its jobs write to \p Descriptor goes
/// to a file that exists.
class Redirection {
public:
  explicit Redirection(int Descriptor, const std::string &Path = "/dev/null")
      : Descriptor(Descriptor), Saved(fcntl(Descriptor, F_DUPFD_CLOEXEC, 0)) {
    int File = open(Path.c_str(), O_WRONLY);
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

#endif // SUBARCH_LIB_SUPPORT_REDIRECTION_H
