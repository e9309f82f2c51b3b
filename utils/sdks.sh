# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Installs the vendors' toolkits that the tests use, outside the system's paths.

# shellcheck source=utils/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

sdks=${SUBARCH_SDK_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/subarch}

# conda_install NAME PACKAGE...: fails if there is no client for conda-forge.
conda_install() {
  local prefix=$sdks/$1-packages client
  shift
  client=$(command -v micromamba || command -v mamba || command -v conda) || {
    say "Not installing $*: that needs micromamba, mamba or conda"
    return 1
  }
  say "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" \
    >/dev/null || die "cannot install $*"
}

# install_cuda NAME VERSION: clang needs NVIDIA's layout, not conda's.
install_cuda() {
  local toolkit=$sdks/$1 packages=$sdks/$1-packages
  # Clang's own wrapper includes a header from cuRAND.
  [ -e "$toolkit/lib64" ] ||
    conda_install "$1" "cuda-version=$2" cuda-cccl cuda-cudart-dev \
      cuda-cuobjdump cuda-nvcc-impl cuda-nvdisasm libcurand-dev || return 0
  mkdir -p "$toolkit/targets"
  # This nvcc tells CMake that the toolkit is in there.
  ln -sfn .. "$toolkit/targets/$(basename "$packages"/targets/*)"
  ln -sfn "$packages/bin" "$packages/nvvm" "$packages"/targets/*/include \
    "$toolkit"
  ln -sfn "$packages"/targets/*/lib "$toolkit/lib64"
  ln -sfn lib64 "$toolkit/lib"
}

# Prints the address of Debian's mirror.
debian_mirror() {
  update_package_lists >&2
  # shellcheck disable=SC2016 # apt expands it.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# unpack_unstable FOLDER PACKAGE...: from Debian unstable, without installing.
unpack_unstable() (
  mkdir -p "$1/apt/partial" && cd "$1" && shift
  echo "deb $(debian_mirror) sid main" >sources.list
  local options=(-qq -o "Dir::State::Lists=$PWD/apt" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::State::status=/dev/null
    -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update && apt-get "${options[@]}" download "$@"
  for package in ./*.deb; do dpkg -x "$package" .; done
)

# conda-forge has the runtime and device libraries, and Debian unstable has the
# headers and hipcc.
install_hip() {
  local toolkit=$sdks/hip packages=$sdks/hip-packages scratch loader program
  [ ! -e "$toolkit/bin/hipcc" ] || return 0
  if ! command -v apt-get >/dev/null || [ -z "$(debian_mirror)" ]; then
    say "Not installing HIP: that needs a mirror of Debian"
    return
  fi
  [ -e "$packages/lib/amdgcn" ] ||
    conda_install hip hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3 || return 0
  say "Unpacking HIP's headers and hipcc into $toolkit"
  scratch=$(mktemp -d)
  unpack_unstable "$scratch" hipcc libamdhip64-dev libc6 libgcc-s1 libstdc++6
  rm -rf "$toolkit"
  mkdir -p "$toolkit"/{bin,include,libexec,share}
  cp -r "$scratch/usr/include/hip" "$toolkit/include"
  cp -r "$scratch/usr/share/hip" "$toolkit/share"
  # These headers count on three declarations that Clang 23 has dropped.
  printf 'extern "C" __device__ double __ocml_%s_f64(double);\n' ceil floor rint \
    >>"$toolkit/include/hip/amd_detail/device_library_decls.h"
  ln -sfn "$packages/lib" "$packages/lib/amdgcn" "$toolkit"
  # It needs a newer C library than this system may have.
  cp -L "$scratch"/usr/bin/hip{cc,config} \
    "$scratch"/usr/lib/*-linux-gnu/{ld-linux*,lib{c,m,gcc_s,stdc++}.so.?} "$toolkit/libexec"
  rm -rf "$scratch"
  loader=$(basename "$toolkit"/libexec/ld-linux*)
  for program in hipconfig hipcc; do
    # shellcheck disable=SC2016 # The script expands them.
    printf '#!/bin/sh\nat=${0%%/*}/../libexec\nexec "$at/%s" --library-path "$at" "$at/%s" "$@"\n' \
      "$loader" $program >"$toolkit/bin/$program"
    chmod +x "$toolkit/bin/$program"
  done
  # Its clang is the one that this build is for.
  program=$(HIP_PLATFORM=amd ROCM_PATH=$toolkit HIP_CLANG_PATH='' "$toolkit/bin/hipconfig" --hipclangpath)
  [[ $program != "$toolkit"/* ]] || ln -sfn "$llvm" "${program%/bin}"
}

install_sdks() {
  install_cuda cuda-12 12.9
  install_cuda cuda-13 13.0
  install_cuda newest-cuda 13.2
  install_hip
}

# The CMake arguments that name the toolkits.
# shellcheck disable=SC2034 # The caller reads it.
sdk_flags=("-DSUBARCH_TEST_CUDA12=$sdks/cuda-12"
  "-DSUBARCH_TEST_CUDA13=$sdks/cuda-13" "-DSUBARCH_TEST_HIP=$sdks/hip"
  "-DSUBARCH_TEST_NEWEST_CUDA=$sdks/newest-cuda")
