//===- Packings.h - The packings that can leave a function ----------------===//

#ifndef LOGOS_LIB_TRANSFORMS_HOST_PACKINGS_H
#define LOGOS_LIB_TRANSFORMS_HOST_PACKINGS_H

#include "PhaseAnalysis.h"

#include "mlir/IR/IRMapping.h"

namespace logos::host {

/// A launch that packs weights, and can run before the run.
struct Packing {
  /// The positions of the launch, and of the allocation that it fills.
  unsigned launch = 0, allocation = 0;
  /// That allocation, and those of the later packings that write the same
  /// bytes.
  llvm::SmallVector<mlir::Value, 1> buffers;

  mlir::MemRefType getType() const {
    return mlir::cast<mlir::MemRefType>(buffers.front().getType());
  }
};

/// Only packings are worth moving out of a function: any other early value is
/// cheap to compute again, or may be much larger than what it is made from.
class Packings {
public:
  explicit Packings(std::vector<Node> nodes);

  /// Those of `phase` that the run reads, in order.
  llvm::ArrayRef<Packing> get(Phase phase) const {
    return packings[llvm::to_underlying(phase)];
  }
  /// The same, in groups that share no work.
  std::vector<llvm::SmallVector<Packing, 1>> getGroups(Phase phase) const;

  /// Builds `group` and all that it needs, each op once and no sooner than a
  /// packing needs it. `mapping` gives the arguments, and `getTarget` builds
  /// the buffer that a packing fills.
  void repeat(mlir::OpBuilder &b, llvm::ArrayRef<Packing> group,
              mlir::IRMapping mapping,
              llvm::function_ref<mlir::Value(const Packing &)> getTarget) const;

  /// Removes the launches, and whatever only they needed. The packings' buffers
  /// must have been replaced.
  void erase();

private:
  /// Visits `start` and all that it needs, but goes on from a node only if
  /// `enter` returns true.
  void traverse(unsigned start, llvm::function_ref<bool(unsigned)> enter) const;

  std::vector<Node> nodes;
  std::array<std::vector<Packing>, kPhases.size()> packings;
  /// The nodes that the run no longer needs.
  llvm::BitVector unneeded;
};

} // namespace logos::host

#endif // LOGOS_LIB_TRANSFORMS_HOST_PACKINGS_H
