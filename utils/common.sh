# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# What utils/demo and utils/check share: finding LLVM, installing, building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '\n== %s\n' "$*"; }

die() {
  printf '%s: error: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "run this as root, or install sudo, to run: $*"
  fi
}

is_installed() {
  [ "$(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

update_package_lists() {
  if [ -z "${lists_updated:-}" ]; then
    as_root apt-get update -qq
    lists_updated=1
  fi
}

# Whether a package is installed or can be.
is_available() {
  is_installed "$1" && return
  command -v apt-get >/dev/null || return 1
  update_package_lists
  [ -n "$(apt-cache madison "$1")" ]
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "No apt-get here, so these are taken to be installed: $*"
    return
  fi
  local package missing=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing with apt-get: ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Newest first.
supported_releases() {
  grep '"llvm_releases"' "$root/llvm-plugin.json" | grep -oE '[0-9]+' | sort -rn
}

# Sets $release to the newest supported release that the distribution has.
find_newest_release() {
  for release in $(supported_releases); do
    is_available "llvm-$release-dev" && return
  done
  die "this distribution packages none of LLVM $(supported_releases | xargs);" \
    "install one and name it with --llvm=PREFIX"
}

# Sets $llvm to the prefix of the LLVM that $1 names: a release to install from
# the distribution, a prefix, or an llvm-config.
use_llvm() {
  install_packages ca-certificates cmake g++ libzstd-dev ninja-build \
    rapidjson-dev zlib1g-dev
  if [[ $1 =~ ^[0-9]+$ ]]; then
    grep -qx "$1" <<<"$(supported_releases)" ||
      die "Subarch supports LLVM $(supported_releases | xargs), not $1"
    is_available "llvm-$1-dev" ||
      die "this distribution has no LLVM $1; name a prefix with --llvm=PREFIX"
    install_packages "clang-$1" "clang-tools-$1" "libclang-$1-dev" \
      "libclang-cpp$1-dev" "lld-$1" "llvm-$1-dev" "llvm-$1-tools"
    llvm=/usr/lib/llvm-$1
  elif [ -x "$1/bin/llvm-config" ]; then
    llvm=$("$1/bin/llvm-config" --prefix)
  elif [ ! -d "$1" ] && command -v "$1" >/dev/null; then
    llvm=$("$1" --prefix)
  else
    die "'$1' is not an LLVM release, a prefix with bin/llvm-config, or an" \
      "llvm-config"
  fi
}

# configure DIRECTORY [CMAKE_ARGUMENT...], against $llvm. The demo and the tests
# get the same flags from here, so that they share their objects.
configure() {
  local directory=$1 cmake_dir
  shift
  cmake_dir=$("$llvm/bin/llvm-config" --cmakedir)
  # The cache remembers the tools of the LLVM that it was made for.
  grep -qsx "LLVM_DIR:[A-Z]*=$cmake_dir" "$directory/CMakeCache.txt" ||
    rm -f "$directory/CMakeCache.txt"
  # The distribution's own Clang builds this faster than GCC does, and is known
  # to have no warnings.
  if [ -z "${CXX:-}" ] && [[ $llvm == /usr/lib/llvm-* ]]; then
    set -- "-DCMAKE_CXX_COMPILER=$llvm/bin/clang++" -DSUBARCH_WERROR=ON "$@"
  fi
  cmake -S "$root" -B "$directory" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O1 \
    -DSUBARCH_ASSERTIONS=ON -DLLVM_DIR="$cmake_dir" "$@" >/dev/null
}

# build DIRECTORY [CMAKE_ARGUMENT...]
build() {
  say "Building with LLVM $("$llvm/bin/llvm-config" --version) in $1"
  configure "$@"
  cmake --build "$1"
}
