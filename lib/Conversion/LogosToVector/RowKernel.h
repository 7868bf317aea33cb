//===- RowKernel.h - One kernel for a row group ---------------------------===//
//
// The members' bodies join into one graph of scalars. What is the same all
// along a row is computed once for the row. The rest runs in *passes* over the
// row: one more after each reduction whose result it needs.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_ROWKERNEL_H
#define LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_ROWKERNEL_H

#include "logos/Analysis/Rows.h"
#include "logos/Conversion/Common/KernelBuilder.h"
#include "logos/Target/CPU/Machine.h"

#include "llvm/ADT/SetVector.h"

namespace logos::cpu {

class RowGraph {
public:
  struct Node {
    enum class Kind : uint8_t {
      /// `value` from outside the group: a constant, or a kernel's argument.
      Scalar,
      /// An element of `operand`.
      Load,
      /// `op` of a member's body.
      Op,
      /// The member's reduction: of its term, and then its accumulator.
      Fold,
      /// A write to the group's result `value`.
      Store,
    };
    Kind kind = Kind::Scalar;
    const RowOp *member = nullptr;
    mlir::Value value;
    mlir::OpOperand *operand = nullptr;
    mlir::Operation *op = nullptr;
    llvm::SmallVector<unsigned, 2> inputs;

    /// Whether it differs along a row.
    bool varies = false;
    /// The first pass in which, or before which, it can be computed.
    unsigned pass = 0;
    /// How much an index grows from one column to the next, if that is known.
    std::optional<int64_t> step;
    /// Its row of scratch, if later passes read it there.
    std::optional<unsigned> scratch;
  };

  struct Pass {
    /// The nodes that do not vary, and are computed ahead of the pass.
    llvm::SmallVector<unsigned> ahead;
    /// Those that it reads from scratch, computes, and accumulates.
    llvm::SmallVector<unsigned> reloaded, computed, folded;
  };

  explicit RowGraph(const RowGroup &group);

  const RowGroup &group;
  /// Each after its inputs.
  std::vector<Node> nodes;
  llvm::SmallVector<Pass, 0> passes;
  /// The tensors and numbers from outside that the kernel reads.
  llvm::SetVector<mlir::Value> arguments;
  /// The size and type of each row of scratch.
  llvm::SmallVector<std::pair<int64_t, mlir::Type>> scratch;

private:
  unsigned add(Node node);
  unsigned addScalar(mlir::Value value);
  unsigned addRead(const RowOp &member, mlir::OpOperand *operand);
  unsigned addOp(const RowOp &member, mlir::Operation *op);
  void addMember(const RowOp &member);
  unsigned nodeOf(mlir::Value value);
  void schedule();

  /// For each scalar of a body, and each member's result.
  llvm::DenseMap<mlir::Value, unsigned> known;
};

/// Runs the rows of the chunks that the builder's `share` names.
void emitRows(KernelBuilder &b, const RowGraph &graph, const TierInfo &tier,
              const Split &split, const Values &scratch);

} // namespace logos::cpu

#endif // LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_ROWKERNEL_H
