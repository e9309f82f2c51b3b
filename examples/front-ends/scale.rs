#![no_std]
#![feature(abi_ptx, link_llvm_intrinsics)]

extern "C" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.x"]
    fn block_size() -> u32;
}

#[no_mangle]
pub unsafe extern "ptx-kernel" fn scale(data: *mut u32) {
    *data /= block_size() | 1;
}
