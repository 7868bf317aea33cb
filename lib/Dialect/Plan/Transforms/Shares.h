//===- Shares.h - Tensors and nests that chips share out ------------------===//
//
// A tensor is taken as rows of some period, and each chip has a range of every
// row. For two chips and 3 heads of 8 x 64, a period of 1536 is cut into 3
// parts:
//
//   chip 0   parts 0 and 1   elements    0 to 1023, as a tensor of 1024
//   chip 1   part  2         elements 1024 to 1535, as a tensor of 512
//
// A nest is shared out along a loop that it does not fold, so each element is
// still computed as a whole, by one chip. Nests that hand their shares on to
// each other have one division, and need no exchange.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_SHARES_H
#define LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_SHARES_H

#include "logos/Dialect/Plan/Transforms/Passes.h"

namespace logos::plan {

/// Some equal parts, and the range of them that each chip has.
struct Division {
  /// Ranges of nearly one length, in the order of the chips.
  static Division evenly(int64_t parts, int64_t chips);

  /// Where a chip's range starts in something of this length, and how long it
  /// is.
  int64_t getStart(int64_t rank, int64_t length) const {
    return ranges[rank].first * (length / parts);
  }
  int64_t getSize(int64_t rank, int64_t length) const {
    return (ranges[rank].second - ranges[rank].first) * (length / parts);
  }

  int64_t parts = 1;
  llvm::SmallVector<std::pair<int64_t, int64_t>> ranges;
};

/// Each `period` elements of a tensor are divided by the division of this
/// number.
struct Cut {
  int64_t period = 1;
  unsigned division = 0;
  auto operator<=>(const Cut &) const = default;
};
/// The longest period first.
using Cuts = llvm::SmallVector<Cut, 1>;

/// How one nest is shared out.
struct Share {
  /// Those of its result.
  Cuts cuts;
  /// For each operand, whether a chip reads only what it has made itself.
  llvm::SmallVector<bool> readsOwn;
  /// Whether it updates state. A chip's elements then keep their places.
  bool isInPlace = false;
};

/// The nests of a kernel, or one nest.
struct Unit {
  llvm::SmallVector<NestOp> nests;
  bool isKernel = false;
  std::optional<int64_t> rows;
};

/// All that was decided. It does not depend on the chip that asks.
struct Sharing {
  /// Null for a value that every chip has whole.
  const Share *find(mlir::Value value) const {
    auto found = shares.find(value);
    return found == shares.end() ? nullptr : &found->second;
  }

  /// The elements that a chip has of `count`.
  int64_t countOwn(int64_t count, const Cuts &cuts, int64_t rank) const;
  /// Makes `access` walk a tensor that has only the elements of `rank`.
  void compact(Plan::Operand &access, const Cuts &cuts, int64_t rank) const;
  /// Cuts the loops of `plan`, a nest that is shared out, to those of `rank`.
  /// It still names the old tensors, but the result and the operands that it
  /// owns are compact. Returns false if the chip has no share.
  bool restrict(Plan &plan, int64_t rank) const;

  int64_t chips = 1;
  std::vector<Division> divisions;
  /// By the nest's result.
  llvm::DenseMap<mlir::Value, Share> shares;
  /// The tensors that hold state of which each chip has only a part.
  llvm::DenseSet<mlir::Value> partialState;
  /// The results that some reader needs whole.
  llvm::DenseSet<mlir::Value> gathered;
};

/// Cuts the loops of `plan` until one of them walks each period of `access`,
/// and returns those. Fails unless an iteration of each stays within its own
/// part of the period.
std::optional<llvm::SmallVector<size_t>>
findLoops(Plan &plan, const Plan::Operand &access, const Cuts &cuts);

/// The inverse: the cuts of `access` that go with `loops` and the divisions of
/// `cuts`.
std::optional<Cuts> findCuts(const Plan &plan, const Plan::Operand &access,
                             llvm::ArrayRef<size_t> loops, const Cuts &cuts);

/// Keeps `size` iterations of a loop, from `start` on.
void narrowLoop(Plan &plan, size_t loop, int64_t start, int64_t size);

/// The side of a contraction that is to be shared out, if it is a layer.
const Plan::Operand *findWeights(const Plan &plan);

Sharing chooseShares(llvm::ArrayRef<Unit> units, int64_t chips,
                     KeepsBits keepsBits);

/// Whether chips can trade their shares of what `maker` writes for those of
/// `wanted`.
bool canExchange(const Sharing &sharing, const Plan &maker, const Cuts &wanted);

/// Builds that exchange. `own` and the result are null where the chip has no
/// share.
mlir::Value buildExchange(mlir::ImplicitLocOpBuilder &b, const Sharing &sharing,
                          int64_t rank, const Plan &maker, mlir::Value own,
                          const Cuts &wanted);

} // namespace logos::plan

#endif // LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_SHARES_H
