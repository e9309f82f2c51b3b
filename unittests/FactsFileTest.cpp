//===- FactsFileTest.cpp - Tests of the facts file ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactsFile.h"
#include "subarch/Support/Files.h"
#include "llvm/Support/FileUtilities.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace subarch;

/// The first kernel's block, or the error.
static std::string parse(const std::string &Text) {
  SmallString<128> Path;
  EXPECT_FALSE(sys::fs::createTemporaryFile("facts", "json", Path));
  FileRemover Remover(Path);
  cantFail(appendToFile(Path, Text));
  std::string Block;
  Error E = FactsFile::readEach(Path, [&](KernelEntry &&Entry) {
    Block = Block.empty() ? formatShape(Entry.Declared.Block) : Block;
  });
  return E ? "f.json" + toString(std::move(E)).substr(Path.size()) : Block;
}

static std::string kernel(const std::string &Members) {
  return parse(R"({"version":1,"kernels":[{"name":"k",)" + Members + "}]}");
}

TEST(FactsFile, Shapes) {
  EXPECT_EQ(kernel(R"("block":256)"), "256,1,1");
  EXPECT_EQ(kernel(R"("block":[16,8])"), "16,8,1");
  EXPECT_EQ(kernel(R"("block":[{"min":32,"max":64},2.0])"), "32..64,2,1");
  EXPECT_EQ(kernel(R"("max_threads":8)"), "1..8,1..8,1..8");
}

TEST(FactsFile, WindowsEditorsChangeNothing) {
  EXPECT_EQ(parse("\xEF\xBB\xBF{\"version\":1,\r\n\"kernels\":[{\"name\":\"k\","
                  "\r\n\"block\":4}]}\r\n"),
            "4,1,1");
}

TEST(FactsFile, VersionMayComeLast) {
  EXPECT_EQ(parse(R"({"kernels":[{"name":"k","block":4}],"version":1})"),
            "4,1,1");
  EXPECT_EQ(
      parse(R"({"kernels":[{"name":"k","new":4}],"version":2})"),
      "f.json: version: this release reads version 1, not 2; upgrade Subarch");
}

TEST(FactsFile, ErrorsSayWhere) {
  EXPECT_EQ(
      kernel(R"("block":1},{"name":"l"},{"name":"m","grid":[1,{"max":0}])"),
      "f.json: kernels[2].grid[1].max: expected a whole number from 1 to "
      "4294967295");
  EXPECT_EQ(parse(std::string(R"({"version":1,"kernels":[]})") + '\0' + "x"),
            "f.json: not JSON in UTF-8: [1:27, byte=26]: Null byte");
  EXPECT_EQ(kernel(R"("block":[16,0])"),
            "f.json: kernels[0].block[1]: expected a whole number from 1 to "
            "4294967295");
  EXPECT_EQ(kernel(R"("block":"16")"),
            "f.json: kernels[0].block: expected a whole number from 1 to "
            "4294967295, without quotes");
  EXPECT_EQ(kernel(R"("block":[1,1,1,1])"),
            "f.json: kernels[0].block: expected one to three axes");
  EXPECT_EQ(kernel(R"("blocks":1)"),
            "f.json: kernels[0]: unknown key 'blocks'; did you mean 'block'?");
  EXPECT_EQ(kernel("\"block\":1,\n\"block\":2"),
            "f.json: line 2: the key 'block' is repeated; keep one");
  EXPECT_EQ(kernel(R"("grid":{"min":3,"max":2})"),
            "f.json: kernels[0].grid: min is greater than max");
  EXPECT_EQ(parse(R"({"kernels":[]})"),
            "f.json: top level: expected an object with the key 'version'");
  EXPECT_EQ(parse(R"({"version":2})"), "f.json: version: this release reads "
                                       "version 1, not 2; upgrade Subarch");
  EXPECT_EQ(parse(std::string(100000, '[')),
            "f.json: line 1: nesting is deeper than the limit of 32");
}
