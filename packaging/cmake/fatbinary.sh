#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# usage: fatbinary.sh FATBINARY ARGUMENT...
# CMake names images with -im, which CUDA 12 deprecates and CUDA 13 has dropped.
for word; do
  shift
  case $word in
  -im=profile=sm_*) word=--image3=kind=elf,sm=${word#-im=profile=sm_} ;;
  esac
  set -- "$@" "$word"
done
exec "$@"
