#!/bin/sh
# usage: package.sh CMAKE ROOT CMAKE_ARGUMENT...
# Builds the project that uses Subarch, before and after its facts change.
set -eu
cmake=$1 root=$2
shift 2
cp -r "$(dirname "$0")/package" "user, inc"
cp "$root/examples/reduce.cu" "$root/examples/reduce.json" "user, inc"
"$cmake" -S "user, inc" -B build -G Ninja "$@" | grep 'CUDA: '
"$cmake" --build build >&2
build/limits 'RTX 4090,gfx90a'
grep max_flat build/reduce.s
grep -E 'reqntid|trap' build/CMakeFiles/kernels.dir/reduce.ptx
sed -i s/256/64/ "user, inc/reduce.json"
"$cmake" --build build >&2
grep reqntid build/CMakeFiles/kernels.dir/reduce.ptx
