//===- PluginCheck.cpp - Keeps plugins and clang in one release -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PluginCheck.h"
#include "subarch/Compat.h"
#include "subarch/Support/Spelling.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace subarch;

Expected<bool> subarch::checkPlugin(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return false;
  for (const object::SectionRef &Section : File->getBinary()->sections()) {
    if (expectedToOptional(Section.getName()) != ".subarch.llvm")
      continue;
    StringRef Version =
        expectedToOptional(Section.getContents()).value_or("").rtrim('\0');
    if (Version.split('.').first == std::to_string(compat::Release))
      return true;
    return createStringError("the plugin " + quote(Path) +
                             " was built for LLVM " + Version +
                             ", but this driver uses LLVM " LLVM_VERSION_STRING
                             "; use the plugin that was built with it");
  }
  return false;
}

Error subarch::checkClang(StringRef Clang) {
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Clang));
  auto HasResources = [&](StringRef Lib) {
    return sys::fs::is_directory(Prefix + Lib + "/clang/" +
                                 Twine(compat::Release));
  };
  if (sys::fs::can_execute(Clang) &&
      (HasResources("/lib") || HasResources("/lib64")))
    return Error::success();
  return createStringError("this Subarch was built for Clang " +
                           Twine(compat::Release) + ", which is not at " +
                           quote(Clang) + "; install it, or rebuild Subarch");
}
