//===- FileMatch.cpp - Whether a file's kernels run -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Binary/FileMatch.h"
#include "subarch/Arch/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;
using namespace subarch;

namespace {

/// The images of one source file.
struct Container {
  std::set<std::string> Names;
  TargetList Targets;
  std::optional<std::vector<std::string>> Kernels;
  bool HasSPIRV = false, IsLinkInput = false;
  FileMatch Result;

  bool hasKernels() const { return !Kernels || !Kernels->empty(); }
};

} // namespace

/// NVIDIA's libraries build some kernels for one GPU, and never launch them on
/// another. Each has a function that shows it to be linked in.
static constexpr struct {
  StringLiteral File, Symbol;
} Libraries[] = {{"libcublas", "cublasCreate_v2"},
                 {"libcublas", "cublasLtCreate"},
                 {"libcudnn", "cudnnCreate"},
                 {"libcufft", "cufftCreate"},
                 {"libcurand", "curandCreateGenerator"},
                 {"libcusolver", "cusolverDnCreate"},
                 {"libcusparse", "cusparseCreate"},
                 {"libcutensor", "cutensorCreate"},
                 {"libnccl", "ncclGetVersion"},
                 {"libnpp", "nppGetLibVersion"},
                 {"libnvjpeg", "nvjpegCreateEx"}};

static bool linksLibrary(MemoryBufferRef File) {
  if (!File.getBuffer().starts_with("\177ELF\2\1"))
    return false;
  auto Object = expectedToOptional(object::ELF64LEObjectFile::create(File));
  auto IsOfLibrary = [](const object::ELFSymbolRef &Symbol) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    return any_of(Libraries, [&](const auto &L) { return L.Symbol == Name; }) &&
           Symbol.getSize();
  };
  return Object && (any_of(Object->symbols(), IsOfLibrary) ||
                    any_of(Object->getDynamicSymbolIterators(), IsOfLibrary));
}

static std::vector<Container> group(const Target &Device,
                                    ArrayRef<Image> Images) {
  auto IsForVendor = [&](const Image &I) {
    return I.isSPIRV() ? Device.vendor() == Vendor::AMD
                       : StringRef(I.Name).starts_with(
                             Device.Processor->traits().ProcessorPrefix);
  };
  bool AnyForVendor = any_of(Images, IsForVendor);
  std::map<unsigned, Container> ByNumber;
  for (const Image &I : Images) {
    if ((I.Kind == Image::IR && !I.isSPIRV()) ||
        (AnyForVendor && !IsForVendor(I)))
      continue;
    Container &C = ByNumber[I.Container];
    C.Names.insert(I.Name);
    C.HasSPIRV |= I.isSPIRV() && IsForVendor(I);
    C.IsLinkInput = I.IsLinkInput;
    if (I.Kernels) {
      C.Kernels = I.Kernels;
      // nvlink adds those of the device runtime.
      erase_if(*C.Kernels, [](StringRef Symbol) {
        return Symbol.contains("_cuda_device_runtime_");
      });
    }
    if (std::optional<Target> T = expectedToOptional(parseTarget(I.Name))) {
      T->Code = I.Kind == Image::Code;
      T->PTX = !T->Code;
      C.Targets.add(*T);
    }
  }
  std::vector<Container> All;
  for (Container &C : make_second_range(ByNumber)) {
    C.Result = {matchImages(Device, C.Targets)};
    if (C.Result.Image)
      C.Result.ImageName = C.Result.Image->name();
    else if (C.HasSPIRV)
      C.Result = {{Match::JIT, std::nullopt,
                   "no machine code fits, so a runtime that supports SPIR-V "
                   "compiles that when the program starts"},
                  "amdgcnspirv"};
    All.push_back(std::move(C));
  }
  return All;
}

static bool isWorse(const Container &A, const Container &B) {
  return A.Result.Verdict < B.Result.Verdict;
}

/// Where the linked code does not fit, the driver links its inputs again.
static void relink(std::vector<Container> &All) {
  auto Inputs = make_filter_range(All, std::mem_fn(&Container::IsLinkInput));
  if (Inputs.empty())
    return;
  std::optional<FileMatch> Again;
  std::set<std::string> Linked;
  for (const Container &Input : Inputs) {
    if (!Again || Input.Result.Verdict < Again->Verdict)
      Again = Input.Result;
    if (Input.Kernels)
      Linked.insert(Input.Kernels->begin(), Input.Kernels->end());
  }
  erase_if(All, std::mem_fn(&Container::IsLinkInput));
  for (Container &C : All)
    if (!C.Result.Verdict && Again->Verdict && C.Kernels &&
        !C.Kernels->empty() && Linked.count(C.Kernels->front()))
      C.Result = {{Match::JIT, Again->Image,
                   "no linked code fits, so the driver compiles and links the "
                   "relocatable code when the program starts"},
                  Again->ImageName};
}

/// A library's objects come after the program's, and most have many targets.
/// Returns what to say of those that do not fit.
static std::string dropLibraries(std::vector<Container> &All,
                                 MemoryBufferRef File) {
  constexpr size_t Many = 5;
  auto Differs = [&](const Container &C) {
    return C.Names != All.front().Names;
  };
  auto First = find_if(All, [&](const Container &C) {
    return Differs(C) && C.Names.size() >= Many;
  });
  First = First == All.end() ? find_if(All, Differs) : First;
  if (First == All.end() || !linksLibrary(File))
    return "";
  size_t Unfit = std::count_if(
      First, All.end(), [](const Container &C) { return !C.Result.Verdict; });
  All.erase(First, All.end());
  if (!Unfit)
    return "";
  return formatv(
      "; no image fits in {0} other fat binaries, which are taken for "
      "those of a library of NVIDIA's",
      Unfit);
}

Expected<FileMatch> subarch::matchFile(const Target &Device,
                                       MemoryBuffer &File) {
  bool IsLibrary = any_of(Libraries, [&](const auto &L) {
    return sys::path::filename(File.getBufferIdentifier()).starts_with(L.File);
  });
  Expected<std::vector<Image>> Images = findImages(File, !IsLibrary);
  if (!Images)
    return Images.takeError();
  std::vector<Container> All = group(Device, *Images);
  if (All.empty())
    return FileMatch{
        {Match::None, std::nullopt,
         Images->empty()
             ? "the file holds no GPU image"
             : "the file holds only IR, which must be linked first"}};
  if (IsLibrary)
    return llvm::max_element(All, isWorse)->Result;

  relink(All);
  if (any_of(All, std::mem_fn(&Container::hasKernels)))
    erase_if(All, [](const Container &C) { return !C.hasKernels(); });
  if (All.empty())
    return FileMatch{
        {Match::None, std::nullopt, "the file holds no linked image"}};
  std::string Doubt = dropLibraries(All, File);

  FileMatch Worst = llvm::min_element(All, isWorse)->Result;
  for (const Container &C : All)
    if (!C.Result.Verdict) {
      ++Worst.Uncovered;
      append_range(Worst.Failing,
                   C.Kernels.value_or(std::vector<std::string>()));
    }
  if (Worst.Uncovered && Worst.Uncovered < All.size())
    Worst.Reason = formatv(
        "{0} of the {1} fat binaries with kernels have no image for it: {2}",
        Worst.Uncovered, All.size(), Worst.Reason);
  Worst.Reason += Doubt;
  return Worst;
}
