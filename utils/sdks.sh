# shellcheck shell=bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Installs the vendors' toolkits that the tests use, outside the system's paths.

# shellcheck source=utils/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

sdks=${SUBARCH_SDK_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/subarch}
# Another system that shares the folder has other headers.
hip=$sdks/${SUBARCH_HIP_NAME:-hip}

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

# conda-forge has the runtime and device libraries, and Debian the headers.
install_hip() {
  local toolkit=$hip packages=$sdks/hip-packages scratch
  [ ! -e "$toolkit/amdgcn" ] || return 0
  if ! is_available libamdhip64-dev; then
    say "Not installing HIP: this distribution has no libamdhip64-dev"
    return
  fi
  [ -e "$sdks/hip/amdgcn" ] ||
    conda_install hip hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3 || return 0
  say "Unpacking the headers of libamdhip64-dev into $toolkit"
  scratch=$(mktemp -d)
  # As root, apt downloads as its own user.
  [ "$(id -u)" -ne 0 ] || chown _apt "$scratch"
  (cd "$scratch" && apt-get download -qq libamdhip64-dev && dpkg -x ./*.deb .)
  mkdir -p "$toolkit/include" "$toolkit/share"
  cp -r "$scratch/usr/include/hip" "$toolkit/include"
  cp -r "$scratch/usr/share/hip" "$toolkit/share"
  rm -rf "$scratch"
  # HIP 5's __syncthreads calls a function that ROCm 6's libraries have dropped.
  if grep -rqs __atomic_work_item_fence "$toolkit/include"; then
    cat "$root/test/Inputs/hip5-fence.inc" \
      >>"$toolkit/include/hip/amd_detail/device_library_decls.h"
  fi
  # These headers count on three declarations that Clang 23 has dropped.
  printf 'extern "C" __device__ double __ocml_%s_f64(double);\n' ceil floor rint \
    >>"$toolkit/include/hip/amd_detail/device_library_decls.h"
  ln -sfn "$packages/lib" "$packages/lib/amdgcn" "$toolkit"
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
  "-DSUBARCH_TEST_CUDA13=$sdks/cuda-13" "-DSUBARCH_TEST_HIP=$hip"
  "-DSUBARCH_TEST_NEWEST_CUDA=$sdks/newest-cuda")
