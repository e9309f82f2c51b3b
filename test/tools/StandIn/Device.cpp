//===- Device.cpp - Errors, streams and events ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "Runtime.h"

using namespace standin;

static Status LastError = Success;
/// After a trap, a real context is lost.
static bool HasTrapped = false;

Status standin::note(Status Result) {
  if (Result)
    LastError = Result;
  HasTrapped |= Result == LaunchFailure;
  return Result;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Status cudaPeekAtLastError() { return LastError; }
Status cudaGetLastError() { return std::exchange(LastError, Success); }

const char *cudaGetErrorString(Status Result) {
  return Result ? "the stand-in's log has the error" : "no error";
}

Status cudaDeviceSynchronize() { return HasTrapped ? LaunchFailure : Success; }

Status cudaGetDevice(int *Device) {
  *Device = 0;
  return Success;
}

Status cudaGetDeviceCount(int *Count) {
  *Count = 1;
  return Success;
}

Status cudaDeviceGetAttribute(int *Out, int Key) {
  enum { MaxThreads = 1, MaxShared = 8, WarpSize = 10, SMCount = 16 };
  static constexpr std::pair<int, int> Known[] = {{MaxThreads, 1024},
                                                  {MaxShared, 49152},
                                                  {WarpSize, 32},
                                                  {SMCount, Multiprocessors}};
  for (auto [Name, Value] : Known)
    if (Name == Key) {
      *Out = Value;
      return Success;
    }
  unsupported("the device attribute " + llvm::Twine(Key));
}

Status cudaStreamCreate(void **Stream) {
  static char Only;
  *Stream = &Only;
  return Success;
}

Status cudaStreamIsCapturing(void *, int *IsCapturing) {
  *IsCapturing = 0;
  return Success;
}

/// Always the same, so that two runs print the same.
Status cudaEventElapsedTime(float *Milliseconds) {
  *Milliseconds = 1;
  return Success;
}

#define IN_BOTH(Name, Like)                                                    \
  ALSO_AS(cuda##Name, cuda##Like);                                             \
  ALSO_AS(hip##Name, cuda##Like)
IN_BOTH(DeviceReset, DeviceSynchronize);
IN_BOTH(EventCreate, StreamCreate);
IN_BOTH(EventDestroy, DeviceSynchronize);
IN_BOTH(EventRecord, DeviceSynchronize);
IN_BOTH(EventSynchronize, DeviceSynchronize);
IN_BOTH(GetErrorName, GetErrorString);
IN_BOTH(SetDevice, DeviceSynchronize);
IN_BOTH(StreamCreateWithFlags, StreamCreate);
IN_BOTH(StreamDestroy, DeviceSynchronize);
IN_BOTH(StreamSynchronize, DeviceSynchronize);
ALSO_AS(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing);
ALSO_IN_HIP(DeviceSynchronize);
ALSO_IN_HIP(EventElapsedTime);
ALSO_IN_HIP(GetDevice);
ALSO_IN_HIP(GetDeviceCount);
ALSO_IN_HIP(GetErrorString);
ALSO_IN_HIP(GetLastError);
ALSO_IN_HIP(PeekAtLastError);
ALSO_IN_HIP(StreamCreate);
ALSO_IN_HIP(StreamIsCapturing);
}
// NOLINTEND(readability-identifier-naming)
