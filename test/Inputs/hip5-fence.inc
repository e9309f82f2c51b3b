
// Added by Subarch's utils/sdks.sh, for use with ROCm 6 device libraries.
#ifndef SUBARCH_HIP5_FENCE
#define SUBARCH_HIP5_FENCE
extern "C" __device__ inline void
__atomic_work_item_fence(__cl_mem_fence_flags, __memory_order Order,
                         __memory_scope Scope) {
  if (Scope != __memory_scope_work_group)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  else if (Order == __memory_order_acquire)
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  else if (Order == __memory_order_release)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  else
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
#endif
