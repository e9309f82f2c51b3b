//===- Products.h - From a card's name to its architecture ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SUBARCH_ARCH_PRODUCTS_H
#define SUBARCH_ARCH_PRODUCTS_H

#include "subarch/Arch/Arch.h"
#include "llvm/ADT/SmallVector.h"

namespace subarch {

struct Product {
  Vendor Maker;
  llvm::StringRef Name;
  /// Separated by commas; empty if the name tells nothing.
  llvm::StringRef Archs;

  /// Whether build tools tell it from the other products of its processor.
  bool isAPUVariant() const { return Name == "Instinct MI300A"; }
};

llvm::ArrayRef<Product> allProducts();

/// The rows that \p Name may mean, in any case or spacing and with or without
/// brand words. A name with all of a row's words means that row alone.
llvm::SmallVector<const Product *> findProducts(llvm::StringRef Name);

/// The architecture of a chip, by its name in the PCI ID repository; or "".
llvm::StringRef findChip(llvm::StringRef Name);

/// The product that \p Name is a plausible typing error for, or "".
llvm::StringRef nearestProduct(llvm::StringRef Name);

} // namespace subarch

#endif // SUBARCH_ARCH_PRODUCTS_H
