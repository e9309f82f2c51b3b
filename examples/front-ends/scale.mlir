llvm.func @scale(%Data: !llvm.ptr) attributes {nvvm.kernel} {
  %Size = nvvm.read.ptx.sreg.ntid.x : i32
  %Thread = nvvm.read.ptx.sreg.tid.x range <i32, 0, 128> : i32
  %Slot = llvm.getelementptr %Data[%Thread] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %Size, %Slot : i32, !llvm.ptr
  llvm.return
}
