#!/bin/sh
# usage: main-job.sh PREFIX
# Names and a facts file for both vendors, with nothing but the files in PREFIX.
set -eu
PATH=$1/bin:$PATH
examples=$1/share/doc/subarch/examples
case $(subarch config --plugin) in "$1"/*) ;; *) exit 1 ;; esac
subarch resolve sm_50,gfx702
subarch-clang++ --target-subarchs=sm_50,gfx702 -O2 --cuda-device-only -S \
  --subarch-freestanding --subarch-facts="$examples/reduce.json" \
  "$examples/reduce.cu" -o reduce.s
grep -hE 'reqntid|max_flat' reduce-sm_50.s reduce-gfx702.s
rm reduce-sm_50.s reduce-gfx702.s
