# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Most of a file's compile time would go to parsing LLVM's headers, so each
# target shares one of three precompiled sets. Turn them off with
# -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON.

set(_Support_headers
  map optional set string vector
  llvm/ADT/DenseSet.h llvm/ADT/MapVector.h llvm/ADT/SetVector.h
  llvm/ADT/StringExtras.h llvm/ADT/StringSet.h llvm/Support/CommandLine.h
  llvm/Support/Error.h llvm/Support/FileSystem.h llvm/Support/FormatVariadic.h
  llvm/Support/JSON.h llvm/Support/MemoryBuffer.h llvm/Support/Path.h
  llvm/Support/Regex.h llvm/TargetParser/Triple.h)
set(_IR_headers ${_Support_headers}
  llvm/Analysis/LoopInfo.h llvm/Analysis/ValueTracking.h llvm/IR/IRBuilder.h
  llvm/IR/InstIterator.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h
  llvm/IR/PassManager.h llvm/IR/PatternMatch.h llvm/Passes/PassBuilder.h
  llvm/Transforms/Utils/Cloning.h llvm/Transforms/Utils/Local.h)
set(_Clang_headers ${_Support_headers}
  clang/Basic/Diagnostic.h clang/Driver/Compilation.h clang/Driver/Driver.h
  clang/Driver/Tool.h clang/Driver/ToolChain.h llvm/Option/ArgList.h
  llvm/Support/VirtualFileSystem.h)

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/Empty.cpp" CONTENT "")
foreach(set Support IR Clang)
  add_library(SubarchPrecompiled${set} OBJECT EXCLUDE_FROM_ALL
    "${PROJECT_BINARY_DIR}/Empty.cpp")
  subarch_configure(SubarchPrecompiled${set})
  list(TRANSFORM _${set}_headers REPLACE ".+" "<\\0>")
  target_precompile_headers(SubarchPrecompiled${set} PRIVATE ${_${set}_headers})
endforeach()
