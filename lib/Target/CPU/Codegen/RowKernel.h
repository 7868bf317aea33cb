//===- RowKernel.h - The code of a kernel with rows -----------------------===//
//
// The members' maps join into one graph of scalars. What is the same all
// along a row is computed once for the row. The rest runs in *passes* over the
// row: one more after each reduction whose result it needs.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_ROWKERNEL_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_ROWKERNEL_H

#include "logos/Analysis/Rows.h"
#include "logos/Target/CPU/Machine.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cpu {

class RowGraph {
public:
  struct Node {
    enum class Kind : uint8_t {
      /// An element of `operand`, which is outside the kernel, or an index.
      Load,
      /// An element that another member made, as `operand` widens it.
      Widen,
      /// `op` of a member's map. If it extracts, `operand` is the table.
      Op,
      /// The member's reduction of its input.
      Fold,
      /// The member's last cast.
      Cast,
      /// A write to the member's result.
      Store,
    };
    Kind kind = Kind::Load;
    const RowPlan *member = nullptr;
    /// That of its value, if it has one.
    mlir::Type type;
    const Plan::Operand *operand = nullptr;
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

  /// It writes the results of the members that are among `stored`.
  RowGraph(const RowKernel &kernel, mlir::ValueRange stored);

  const RowKernel &kernel;
  /// Each after its inputs.
  std::vector<Node> nodes;
  llvm::SmallVector<Pass, 0> passes;
  /// The size and type of each row of scratch.
  llvm::SmallVector<std::pair<int64_t, mlir::Type>> scratch;

private:
  unsigned add(Node node);
  unsigned addRead(const RowPlan &member, const Plan::Operand &operand);
  unsigned addOp(Node node);
  unsigned addMap(const RowPlan &member, const Plan::Map &map,
                  unsigned element);
  unsigned addCast(const RowPlan &member, unsigned element);
  void addMember(const RowPlan &member);
  void formPasses();

  /// The node of each member's result.
  llvm::DenseMap<mlir::Value, unsigned> results;
};

/// Computes a widening, a cast, or an op that is elementwise and cannot fail.
mlir::Value applyNode(KernelBuilder &b, const RowGraph::Node &node,
                      const Values &inputs);

/// Runs the rows of the chunks that the builder's `share` names, and `finish`
/// after each.
void emitRows(KernelBuilder &b, const RowGraph &graph, const Split &split,
              const Values &scratch,
              llvm::function_ref<void(const Offset &)> finish);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_ROWKERNEL_H
