//===- Compat.h - Differences between LLVM releases -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Other files compare the release only with the table or with a plugin's.
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_COMPAT_H
#define SUBARCH_COMPAT_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Casting.h"
#include "llvm/TargetParser/Triple.h"

// AMD's clang reports 22 and has the older paths, so these test for the header.
// This one is costly, and included only where it is needed.
#if __has_include("llvm/Plugins/PassPlugin.h")
#define SUBARCH_PASS_PLUGIN_H "llvm/Plugins/PassPlugin.h"
#else
#define SUBARCH_PASS_PLUGIN_H "llvm/Passes/PassPlugin.h"
#endif

// For a file that instantiates MemoryDependenceAnalysis. It needs a vtable that
// LLVM 20 renamed, and a missing one would keep the plugin from loading far
// enough to say that it is in the wrong release.
#if LLVM_VERSION_MAJOR >= 20
#define SUBARCH_WEAK_ESCAPE_VTABLE ".weak _ZTVN4llvm22EarliestEscapeAnalysisE"
#else
#define SUBARCH_WEAK_ESCAPE_VTABLE ".weak _ZTVN4llvm18EarliestEscapeInfoE"
#endif

namespace llvm {
class BranchInst;
class CondBrInst;
class DataLayout;
class Value;
} // namespace llvm

namespace subarch::compat {

inline constexpr unsigned Release = LLVM_VERSION_MAJOR;

/// Whether NVPTX bounds are function attributes, or else !nvvm.annotations.
/// The back ends that use annotations ignore the attributes in silence.
inline constexpr bool NVVMUsesAttributes = Release >= 21;
/// Whether the NVPTX back end can state a cluster's size.
inline constexpr bool NVVMHasClusterDim = Release >= 20;
/// Whether clang predefines __AMDGCN_WAVEFRONT_SIZE, as HIP 6 and older need.
inline constexpr bool DefinesWavefrontSize = Release < 22;
/// Whether clang's own link step takes --offload-jobs.
inline constexpr bool HasOffloadJobs = Release >= 21;
/// Whether a device link for NVIDIA optimizes in a program that takes plugins.
inline constexpr bool NVLinkTakesPlugins = Release >= 20;
/// Whether clang gives each object for nvlink an ID of its own.
inline constexpr bool NamesCUDAModules = Release < 23;

/// Whether clang can compile with CUDA 13 unaided.
inline constexpr bool KnowsCUDA13 = Release >= 22;

/// What GEPOperator::collectOffset fills.
#if LLVM_VERSION_MAJOR >= 20
using VariableOffsets = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;
#else
using VariableOffsets = llvm::MapVector<llvm::Value *, llvm::APInt>;
#endif

#if LLVM_VERSION_MAJOR >= 23
using ConditionalBranch = llvm::CondBrInst;
#else
using ConditionalBranch = llvm::BranchInst;
#endif

// These are templates, so that only their users need the headers of IR.
template <typename T, typename Branch = ConditionalBranch>
Branch *asConditionalBranch(T *V) {
  auto *Found = llvm::dyn_cast<Branch>(V);
  return Found && Found->getNumSuccessors() == 2 ? Found : nullptr;
}

template <typename T>
auto constantRange(const T *V, bool IsSigned, const llvm::DataLayout &Layout) {
#if LLVM_VERSION_MAJOR >= 23
  return computeConstantRange(V, IsSigned, Layout);
#else
  return computeConstantRange(V, IsSigned);
#endif
}

template <typename T> std::string moduleAssembly(const T &M) {
#if LLVM_VERSION_MAJOR >= 23
  std::string Text;
  for (const auto &Fragment : M.getModuleInlineAsm())
    Text += Fragment.Asm;
  return Text;
#else
  return M.getModuleInlineAsm();
#endif
}

template <typename T> llvm::StringRef nameOfFeature(const T &Row) {
#if LLVM_VERSION_MAJOR >= 23
  return Row.key();
#else
  return Row.Key;
#endif
}

/// A triple as Module and TargetRegistry take it.
#if LLVM_VERSION_MAJOR >= 21
inline llvm::Triple tripleArgument(llvm::StringRef Name) {
  return llvm::Triple(Name);
}
#else
inline llvm::StringRef tripleArgument(llvm::StringRef Name) { return Name; }
#endif

/// A triple as createMCSubtargetInfo and lookupTarget take it.
#if LLVM_VERSION_MAJOR >= 22
inline llvm::Triple mcTripleArgument(llvm::StringRef Name) {
  return llvm::Triple(Name);
}
#else
inline llvm::StringRef mcTripleArgument(llvm::StringRef Name) { return Name; }
#endif

} // namespace subarch::compat

// The plugin must hold no Clang symbol, so only the driver asks for this part.
#ifdef SUBARCH_USES_CLANG

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "llvm/Support/VirtualFileSystem.h"
#if __has_include("clang/Options/Options.h")
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

namespace subarch::compat {

#if __has_include("clang/Options/Options.h")
namespace options = clang::options;
using clang::getDriverOptTable;
#else
namespace options = clang::driver::options;
using clang::driver::getDriverOptTable;
#endif

#if LLVM_VERSION_MAJOR >= 21
inline constexpr auto NoGPUIncludes = options::OPT_no_offload_inc;
inline constexpr auto NoGPULibraries = options::OPT_no_offloadlib;
#else
inline constexpr auto NoGPUIncludes = options::OPT_nogpuinc;
inline constexpr auto NoGPULibraries = options::OPT_nogpulib;
#endif

#if LLVM_VERSION_MAJOR >= 22
inline constexpr auto OffloadTargets = options::OPT_offload_targets_EQ;
#else
inline constexpr auto OffloadTargets = options::OPT_fopenmp_targets_EQ;
#endif

template <typename Action> llvm::StringRef offloadingArch(const Action &A) {
#if LLVM_VERSION_MAJOR >= 23
  return A.getOffloadingArch().ArchName;
#else
  return A.getOffloadingArch();
#endif
}

/// Owns DiagnosticOptions, and hands them out as Clang's constructors want.
class DiagnosticOptionsOwner {
public:
  explicit DiagnosticOptionsOwner(std::unique_ptr<clang::DiagnosticOptions> O)
      : Options(O.release()) {}
  clang::DiagnosticOptions &operator*() { return *Options; }
#if LLVM_VERSION_MAJOR >= 21
  clang::DiagnosticOptions &argument() { return *Options; }

private:
  std::unique_ptr<clang::DiagnosticOptions> Options;
#else
  clang::DiagnosticOptions *argument() { return Options.get(); }

private:
  llvm::IntrusiveRefCntPtr<clang::DiagnosticOptions> Options;
#endif
};

inline void processWarningOptions(clang::DiagnosticsEngine &Diagnostics,
                                  const clang::DiagnosticOptions &Options) {
#if LLVM_VERSION_MAJOR >= 20
  ProcessWarningOptions(Diagnostics, Options, *llvm::vfs::getRealFileSystem(),
                        false);
#else
  ProcessWarningOptions(Diagnostics, Options, false);
#endif
}

} // namespace subarch::compat

#endif // SUBARCH_USES_CLANG

#endif // SUBARCH_COMPAT_H
