//===- KPack.cpp - ROCm's archives of code objects ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// ROCm can move a library's images into one .kpack file for each GPU. The
// library then has a section that says where those are.
//
//===----------------------------------------------------------------------===//

#include "Containers.h"
#include "subarch/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;
using namespace subarch;

/// Calls \p Visit for each string in MessagePack, with the keys that lead to
/// it. LLVM's Document would abort on some input.
static void
forEachString(StringRef Bytes,
              function_ref<void(ArrayRef<StringRef>, StringRef)> Visit) {
  struct Level {
    uint64_t Left;
    bool IsMap;
  };
  SmallVector<Level> Open;
  SmallVector<StringRef> Keys;
  msgpack::Reader Reader(Bytes);
  for (msgpack::Object Item;
       expectedToOptional(Reader.read(Item)).value_or(false);) {
    bool IsKey = !Open.empty() && --Open.back().Left % 2 && Open.back().IsMap;
    if (Item.Kind == msgpack::Type::String) {
      Visit(ArrayRef(Keys).drop_back(IsKey), Item.Raw);
      if (IsKey)
        Keys.back() = Item.Raw;
    } else if (bool IsMap = Item.Kind == msgpack::Type::Map;
               IsMap || Item.Kind == msgpack::Type::Array) {
      Open.push_back({uint64_t(Item.Length) << IsMap, IsMap});
      Keys.emplace_back();
    }
    for (; !Open.empty() && !Open.back().Left; Keys.pop_back())
      Open.pop_back();
    if (Open.empty())
      return;
  }
}

/// @GFXARCH@ in a file's name stands for any target.
static void expand(const std::string &Pattern, std::set<std::string> &Paths) {
  auto [Before, After] = StringRef(Pattern).split("@GFXARCH@");
  if (Before == Pattern) {
    Paths.insert(Pattern);
    return;
  }
  std::error_code EC;
  for (sys::fs::directory_iterator File(sys::path::parent_path(Pattern), EC),
       End;
       !EC && File != End; File.increment(EC))
    if (StringRef Path = File->path();
        Path.starts_with(Before) && Path.ends_with(After))
      Paths.insert(Path.str());
}

Error subarch::readKPacks(StringRef Reference, ImageList &List) {
  SmallString<128> Binary;
  if (sys::fs::real_path(List.path(), Binary))
    Binary = List.path();
  std::string Name;
  SmallVector<std::string> Patterns;
  std::set<std::string> Paths;
  forEachString(Reference, [&](ArrayRef<StringRef> Keys, StringRef Text) {
    if (Keys.size() == 1 && Keys[0] == "kernel_name")
      Name = Text;
    if (Keys.size() != 2 || Keys[0] != "kpack_search_paths")
      return;
    Patterns.push_back(quote(Text));
    expand(sys::path::is_absolute(Text)
               ? Text.str()
               : (sys::path::parent_path(Binary) + "/" + Text).str(),
           Paths);
  });

  // An archive's table has "NAME#N" for each source, and its targets in that.
  std::map<std::string, std::set<std::string>> Sources;
  constexpr size_t Header = 16;
  for (const std::string &Path : Paths) {
    if (!sys::fs::is_regular_file(Path))
      continue;
    auto File = MemoryBuffer::getFile(Path, false, false);
    StringRef Bytes = File ? (*File)->getBuffer() : "";
    if (Bytes.size() < Header ||
        !Bytes.starts_with(StringRef("KPAK\1\0\0\0", 8)))
      return createStringError(quote(Path) +
                               " is no .kpack archive of version 1");
    forEachString(Bytes.substr(support::endian::read64le(Bytes.data() + 8)),
                  [&](ArrayRef<StringRef> Keys, StringRef Target) {
                    if (Keys.size() == 2 && Keys[0] == "toc" &&
                        Keys[1].split('#').first == Name)
                      Sources[Keys[1].str()].insert(Target.str());
                  });
  }
  if (Sources.empty())
    return createStringError(
        "its GPU code is in .kpack archives, and none with that code is found" +
        (Patterns.empty() ? "" : " at " + join(Patterns, " or ")) +
        "; install ROCm's package for your GPU, and keep the file in its "
        "place");
  for (const auto &Source : Sources) {
    List.startContainer();
    for (const std::string &Target : Source.second)
      if (Error E = List.add(Target, Image::Code))
        return E;
  }
  return Error::success();
}
