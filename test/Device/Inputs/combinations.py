# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes a kernel for each combination of source attributes and facts."""

import itertools
import json
import sys

attributes = ["", "__launch_bounds__(128)", "__launch_bounds__(128, 2)"]
blocks = [{}, {"block": [8, 8]}, {"max_threads": 64}, {"block": [{"min": 32, "max": 64}]},
          {"max_threads": 64, "min_blocks_per_sm": 4, "min_waves_per_eu": 2}]
grids = [{}, {"grid": [4, 2]}, {"grid": [{"max": 100}]}]
clusters = [{}, {"max_cluster_blocks": 4}]
if int(sys.argv[1]) >= 20:
    clusters += [{"cluster": 2}, {"cluster": 2, "max_cluster_blocks": 4}]

files = {"all.json": [], "cluster.json": []}
with open("all.cu", "w") as source:
    for n, (attribute, block, grid, cluster) in enumerate(
            itertools.product(attributes, blocks, grids, clusters)):
        source.write(f"__global__ void {attribute} k{n}(int *x) "
                     "{ x[threadIdx.x] = blockDim.x * gridDim.x; }\n")
        files["all.json"].append({"name": f"k{n}", **block, **grid})
        files["cluster.json"].append({"name": f"k{n}", **cluster})
for name, kernels in files.items():
    with open(name, "w") as file:
        json.dump({"version": 1, "kernels": kernels}, file)
