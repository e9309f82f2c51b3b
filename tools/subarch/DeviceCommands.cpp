//===- DeviceCommands.cpp - detect and occupancy --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Output.h"
#include "subarch/Arch/Detect.h"
#include "subarch/Arch/Names.h"
#include "subarch/Arch/Occupancy.h"
#include "subarch/Compat.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

/// Why \p GPU cannot be built for here, or "".
static std::string obstacleTo(const Target &GPU, const Toolkits &SDK) {
  TargetList One;
  One.add(GPU);
  Toolchain Tools{SDK.CUDAVersion, compat::Release};
  if (Error E = Tools.fit(One, [](const Twine &) {}).takeError())
    return toString(std::move(E));
  if (!SDK.has(GPU.vendor()))
    return byVendor<const char *>(GPU.vendor(), "no CUDA toolkit was found",
                                  "HIP was not found");
  return "";
}

Expected<Answer> subarch::runDetect(const Arguments &Args, raw_ostream &OS) {
  if (!Args.Operands.empty())
    return createStringError("unexpected " + quote(Args.Operands.front()));
  Expected<std::vector<Target>> GPUs = detectGPUs();
  if (!GPUs)
    return GPUs.takeError();
  Expected<Toolkits> SDK = detectToolkits();
  if (!SDK)
    return SDK.takeError();
  if (GPUs->empty())
    errs() << "subarch: " << NoGPUMessage << '\n';

  if (Args.wantsJSON()) {
    printJSON(OS, [&](json::OStream &JSON) {
      writeList(JSON, "devices", *GPUs,
                [&](json::OStream &, const Target &GPU) {
                  std::string Obstacle = obstacleTo(GPU, *SDK);
                  JSON.attribute("name", GPU.name());
                  JSON.attribute("buildable", Obstacle.empty());
                  if (!Obstacle.empty())
                    JSON.attribute("obstacle", Obstacle);
                });
      JSON.attribute("llvm", LLVM_VERSION_STRING);
      if (!SDK->CUDA.empty()) {
        JSON.attribute("cuda_path", json::fixUTF8(SDK->CUDA));
        JSON.attribute("cuda_version", formatVersion(SDK->CUDAVersion));
      }
      if (!SDK->HIP.empty())
        JSON.attribute("hip_path", json::fixUTF8(SDK->HIP));
    });
    return GPUs->empty() ? No : Yes;
  }
  std::vector<Row> Rows;
  for (const Target &GPU : *GPUs) {
    std::string Obstacle = obstacleTo(GPU, *SDK);
    Rows.push_back(
        {"GPU", GPU.name(), Obstacle.empty() ? "can be built for" : Obstacle});
  }
  Rows.push_back({"LLVM", LLVM_VERSION_STRING});
  Rows.push_back({"CUDA",
                  SDK->CUDA.empty() ? "none" : formatVersion(SDK->CUDAVersion),
                  SDK->CUDA});
  Rows.push_back({"HIP", SDK->HIP.empty() ? "none" : "found", SDK->HIP});
  printTable(OS, Rows);
  return GPUs->empty() ? No : Yes;
}

Expected<Answer> subarch::runOccupancy(const Arguments &Args, raw_ostream &OS) {
  Expected<Target> GPU = parseTarget(join(Args.Operands, " "));
  if (!GPU)
    return GPU.takeError();
  KernelResources Kernel;
  for (auto [Flag, Field] : {std::pair{"--threads", &Kernel.Threads},
                             {"--registers", &Kernel.Registers},
                             {"--shared", &Kernel.Shared},
                             {"--barriers", &Kernel.Barriers}})
    if (StringRef Value = Args.get(Flag, "0"); !to_integer(Value, *Field, 10))
      return createStringError(Flag + Twine(" is ") + quote(Value) +
                               "; give a whole number");
  if (!Kernel.Threads)
    return createStringError("give the threads of a block with --threads=N");

  const Arch &A = *GPU->Processor;
  if (!A.hasAllLimits())
    return createStringError("no source gives all the limits of " + A.Name +
                             " yet; see 'subarch limits " + A.Name + "'");
  Occupancy Result = computeOccupancy(A, Kernel);
  unsigned MaxWarps = A.MaxThreadsPerSM / A.WarpSize;
  if (Args.wantsJSON()) {
    printJSON(OS, [&](json::OStream &JSON) {
      JSON.attribute("blocks_per_sm", Result.BlocksPerSM);
      JSON.attribute("warps_per_sm", Result.WarpsPerSM);
      JSON.attribute("max_warps_per_sm", MaxWarps);
      if (A.traits().HasWavesPerEU)
        JSON.attribute("waves_per_eu", Result.WavesPerEU);
      JSON.attribute("limited_by", json::Array(Result.LimitedBy));
    });
  } else {
    std::vector<Row> Rows = {
        {"blocks per SM", utostr(Result.BlocksPerSM)},
        {"warps per SM", utostr(Result.WarpsPerSM) + " of " + utostr(MaxWarps)},
        {"limited by", join(Result.LimitedBy, ", ")}};
    if (A.traits().HasWavesPerEU)
      Rows.push_back({"waves per EU", utostr(Result.WavesPerEU) + " of " +
                                          utostr(A.AMD.MaxWavesPerEU)});
    printTable(OS, Rows);
  }
  return Result.BlocksPerSM ? Yes : No;
}
