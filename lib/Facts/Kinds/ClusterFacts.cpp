//===- ClusterFacts.cpp - Facts about clusters ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "subarch/Facts/FactKinds.h"
#include "subarch/Support/JSONReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace subarch;

void ClusterFacts::readJSON(const JSONNode &Entry) {
  if (auto Node = Entry.find("cluster")) {
    Cluster = asExact(readShape(*Node));
    if (!Cluster)
      Node->fail("expected exact sizes; use max_cluster_blocks for a limit");
  }
  readCount(Entry, "max_cluster_blocks", MaxClusterBlocks);
}

/// The limit folds nothing, and the kernel's directives keep it.
void ClusterFacts::toText(FactText &Text) const {
  if (Cluster)
    Text["cluster"] = formatShape(exactShape(*Cluster));
}

void ClusterFacts::fromText(const FactText &Text) {
  Cluster = asExact(parseShape(Text.lookup("cluster")).value_or(Shape()));
}

void ClusterFacts::intersect(const ClusterFacts &Other) {
  if (Other.Cluster)
    Cluster = !Cluster || Cluster == Other.Cluster ? Other.Cluster : Dim3{};
  intersectLimit(MaxClusterBlocks, Other.MaxClusterBlocks);
}

void ClusterFacts::join(const ClusterFacts &Other) {
  if (Cluster != Other.Cluster)
    Cluster.reset();
  joinLimit(MaxClusterBlocks, Other.MaxClusterBlocks);
}

void ClusterFacts::fold(KnownValues &Known) const {
  for (unsigned Axis = 0; Cluster && Axis < 3; ++Axis) {
    Known[{Quantity::ClusterSize, Axis}] = Interval::exactly((*Cluster)[Axis]);
    Known[{Quantity::BlockIDInCluster, Axis}] = {0, (*Cluster)[Axis] - 1};
  }
}

std::string ClusterFacts::describe() const {
  std::string Text =
      Cluster ? "cluster " + formatShape(exactShape(*Cluster)) : "";
  if (MaxClusterBlocks)
    Text += (Cluster ? ", at most " : "at most ") + utostr(MaxClusterBlocks) +
            " blocks a cluster";
  return Text;
}
