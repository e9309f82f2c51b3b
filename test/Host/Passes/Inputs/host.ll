; One template kernel, fill<int>(int N), as clang writes it for CUDA.

target triple = "x86_64-unknown-linux-gnu"

$_Z19__device_stub__fillIiEvi = comdat any

@name = private constant [13 x i8] c"_Z4fillIiEvi\00"
@image = private constant [0 x i8] zeroinitializer, section ".nv_fatbin", align 8
@__cuda_fatbin_wrapper = internal constant { i32, i32, ptr, ptr } { i32 1180844977, i32 1, ptr @image, ptr null }

define linkonce_odr dso_local void @_Z19__device_stub__fillIiEvi(i32 %n) comdat {
  %slot = alloca i32
  %arguments = alloca ptr
  %grid = alloca { i64, i32 }
  %block = alloca { i64, i32 }
  %shared = alloca i64
  %stream = alloca ptr
  store i32 %n, ptr %slot
  store ptr %slot, ptr %arguments
  call i32 @__cudaPopCallConfiguration(ptr %grid, ptr %block, ptr %shared, ptr %stream)
  %grid.xy = load i64, ptr %grid
  %grid.z.at = getelementptr i8, ptr %grid, i64 8
  %grid.z = load i32, ptr %grid.z.at
  %block.xy = load i64, ptr %block
  %block.z.at = getelementptr i8, ptr %block, i64 8
  %block.z = load i32, ptr %block.z.at
  %bytes = load i64, ptr %shared
  %queue = load ptr, ptr %stream
  call i32 @cudaLaunchKernel(ptr @_Z19__device_stub__fillIiEvi, i64 %grid.xy, i32 %grid.z, i64 %block.xy, i32 %block.z, ptr %arguments, i64 %bytes, ptr %queue)
  ret void
}

; fill<<<4, Threads>>>(7), where x and y share one i64.
define dso_local void @launch(i32 %threads) {
  %x = zext i32 %threads to i64
  %xy = or i64 %x, 4294967296
  %status = call i32 @__cudaPushCallConfiguration(i64 4294967300, i32 1, i64 %xy, i32 1, i64 0, ptr null)
  %failed = icmp ne i32 %status, 0
  br i1 %failed, label %end, label %call
call:
  call void @_Z19__device_stub__fillIiEvi(i32 7)
  br label %end
end:
  ret void
}

define internal void @__cuda_register_globals(ptr %module) {
  call i32 @__cudaRegisterFunction(ptr %module, ptr @_Z19__device_stub__fillIiEvi, ptr @name, ptr @name)
  ret void
}

declare i32 @__cudaPushCallConfiguration(i64, i32, i64, i32, i64, ptr)
declare i32 @__cudaPopCallConfiguration(ptr, ptr, ptr, ptr)
declare i32 @__cudaRegisterFunction(ptr, ptr, ptr, ptr)
declare i32 @cudaLaunchKernel(ptr, i64, i32, i64, i32, ptr, i64, ptr)
