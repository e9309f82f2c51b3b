//===- LaunchFailure.cpp - Launches that can never succeed ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/LaunchFailure.h"
#include "subarch/Facts/SourceNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace subarch;

StringRef LaunchFailure::checkName(Type Kind) {
  return std::array{"subarch-size",        "subarch-bound",
                    "subarch-registers",   "subarch-shared-memory",
                    "subarch-no-image",    "subarch-input-size",
                    "subarch-swapped",     "subarch-zero-grid",
                    "subarch-index-wraps", "subarch-ballot"}[Kind];
}

std::string LaunchFailure::message(StringRef Symbol) const {
  std::string Name =
      Symbol.empty() ? "a kernel" : "'" + sourceName(Symbol) + "'";
  if (Kind >= IndexWraps)
    return formatv("{0} goes wrong {1}: {2}; {3} [{4}]", Name, When, Cause,
                   Cure, checkName(Kind));
  return formatv("this launch of {0} {1}: {2}; {3} [{4}]", Name,
                 When.empty() ? "can never succeed" : "fails " + When, Cause,
                 Cure, checkName(Kind));
}

std::optional<LaunchFailure> subarch::findBadSize(const LaunchSite &Site,
                                                  const Arch &A,
                                                  const LaunchFacts &Declared) {
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (!Site.Block[Axis].Min || !Site.Grid[Axis].Min)
      return {{LaunchFailure::Size,
               formatv("{0} {1} is zero",
                       Site.Block[Axis].Min ? "grid" : "block", "xyz"[Axis]),
               "make it at least 1"}};
  LaunchFacts Facts = Site.facts();
  if (std::string Limit = findBrokenLimit(Facts, A); !Limit.empty())
    return {{LaunchFailure::Size, Limit,
             findBrokenLimit({Site.Block}, A).empty()
                 ? "use fewer blocks there, and a loop in the kernel"
                 : "use a smaller block, and more of them"}};
  LaunchFacts Bound{Declared.Block, Shape(), Declared.Threads};
  Bound.intersect(Facts);
  if (!Bound.isImpossible())
    return std::nullopt;
  return {{LaunchFailure::Bound,
           formatv("it has {0}, but the kernel is declared with {1} on {2}",
                   Facts.describeBlock(), Declared.describeBlock(), A.Name),
           "change the block or the kernel's bound"}};
}

static std::optional<LaunchFailure> findShortage(const LaunchSite &Site,
                                                 const KernelLimits &Kernel) {
  const Arch &A = Kernel.Processor;
  const Resources &Code = Kernel.Code;
  if (uint32_t Threads = volume(corner(Site.Block, &Interval::Min));
      Code.Registers && A.traits().HasPTX && registersForbid(A, Code, Threads))
    return {{LaunchFailure::Registers,
             formatv("{0} threads of {1} registers do not fit a block on {2} "
                     "(\"too many resources requested for launch\")",
                     Threads, Code.Registers, A.Name),
             formatv("declare __launch_bounds__({0}), or use a smaller block",
                     Threads)}};

  uint64_t Bytes = uint64_t(Site.Shared.Min) + Code.SharedBytes;
  std::string Amount = formatv("{0} bytes of shared memory", Bytes);
  if (Code.SharedBytes)
    Amount += formatv(" ({0} static and {1} dynamic)", Code.SharedBytes,
                      Site.Shared.Min);
  if (Bytes > A.SharedPerBlockOptIn)
    return {{LaunchFailure::SharedMemory,
             formatv("{0} exceed the limit of {1} on {2}", Amount,
                     A.SharedPerBlockOptIn, A.Name),
             "use less shared memory"}};
  if (Bytes > A.SharedPerBlock && !Kernel.MayOptIn)
    return {{LaunchFailure::SharedMemory,
             formatv("{0} exceed the default limit of {1} on {2}, which "
                     "nothing raises",
                     Amount, A.SharedPerBlock, A.Name),
             formatv("set the kernel's "
                     "cudaFuncAttributeMaxDynamicSharedMemorySize to {0} with "
                     "cudaFuncSetAttribute",
                     Site.Shared.Min)}};
  return std::nullopt;
}

std::optional<LaunchFailure> subarch::findFailure(ArrayRef<LaunchSite> Sites,
                                                  const KernelLimits &Kernel) {
  std::optional<LaunchFailure> First;
  for (const LaunchSite &Site : Sites) {
    std::optional<LaunchFailure> Failure =
        findBadSize(Site, Kernel.Processor, Kernel.Declared);
    Failure = Failure ? Failure : findShortage(Site, Kernel);
    if (!Failure)
      return std::nullopt;
    if (!First)
      First = Failure;
  }
  return First;
}

void subarch::forEachPlace(const KernelEntry &Entry,
                           function_ref<void(ArrayRef<LaunchSite>)> Visit) {
  for (ArrayRef<LaunchSite> Rest = Entry.Launches; !Rest.empty();) {
    ArrayRef<LaunchSite> Same = Rest.take_while([&](const LaunchSite &Site) {
      return Site.Place == Rest.front().Place;
    });
    Rest = Rest.drop_front(Same.size());
    if (none_of(Same, std::mem_fn(&LaunchSite::MayBeOfAnother)))
      Visit(Same);
  }
}
