//===- Plan.h - What a chain computes, as a loop nest ---------------------===//
//
// A chain runs from a fetch to a commit, to_trf or to_vrf. Its Plan keeps what
// can be observed (layouts, casts, which operand is the weights, the knobs) and
// forgets how the program tiled the work. Back ends read Plans, never streams.
//
// A chain that only moves data has no Plan of its own: it becomes the strides
// of the operand that reads it, and so costs no copy. A Plan folds at most
// once, so a chain that folds again, in another way, is a Plan for each fold.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_PLAN_H
#define LOGOS_ANALYSIS_PLAN_H

#include "logos/Dialect/Logos/IR/Knobs.h"

#include <variant>
#include <vector>

namespace logos {

struct Plan {
  struct Loop {
    /// The digits that it counts through, in mapping syntax.
    std::string digits;
    int64_t extent = 1;
    /// Whether the contraction, or the reduce stage, folds it.
    bool folded = false;
  };

  /// An exact change of type, and then a subtraction that wraps.
  struct Widening {
    mlir::Type type;
    int64_t zeroPoint = 0;
  };

  /// A row-major buffer, walked by the loops.
  struct Operand {
    /// A builtin tensor, or the `value` of an earlier Plan's result.
    mlir::Value value;
    /// The element type in the buffer, ui8 told from i8.
    mlir::Type storedType;
    /// Elements from one iteration of each loop to the next; 0 for a repeat.
    llvm::SmallVector<int64_t> strides;
    llvm::SmallVector<Widening, 1> widenings;
    /// The buffer is of bytes, each holding eight i1 elements.
    bool packedBits = false;

    /// The element type once it has been read.
    mlir::Type getType() const {
      return widenings.empty() ? storedType : widenings.back().type;
    }
    /// Whether it is a constant, or an argument that changes rarely.
    bool isStationary() const;
    /// Whether it is computed from stationary values alone.
    bool changesRarely() const;
    /// The least and the greatest integer that reading it can give.
    std::pair<int64_t, int64_t> getRange() const;
  };

  /// Sums `input * weights` over the folded loops.
  struct Contraction {
    Operand weights;
    Product product = Product::Mul;
    Knobs knobs;
    /// The logos.contract, to which errors and records refer.
    mlir::Operation *op = nullptr;
  };

  /// Runs the region of a vector_map on the element and the operands.
  struct Map {
    mlir::Block *body = nullptr;
    llvm::SmallVector<Operand, 1> operands;
  };
  /// Folds the folded loops. A Plan with a contraction has none.
  struct Reduce {
    ReduceKind kind = ReduceKind::Add;
  };
  /// Narrows as `logos.cast` does.
  struct Cast {
    mlir::Type type;
  };
  using Stage = std::variant<Map, Reduce, Cast>;

  /// The extents of a contraction seen as a batch of matrix products.
  struct Shape {
    int64_t batch = 1, m = 1, n = 1, k = 1;
  };

  /// The op before which the Plan runs, once all its operands exist.
  mlir::Operation *anchor = nullptr;
  /// Slowest first, the folded ones last. Loops that every operand walks as one
  /// have been merged.
  llvm::SmallVector<Loop> loops;
  Operand input;
  std::optional<Contraction> contraction;
  llvm::SmallVector<Stage, 2> stages;
  /// The accumulate and vector_reduce ops that the folded loops stand for.
  llvm::SmallVector<mlir::Operation *, 1> folds;
  /// Its `value` is that of the from_dm whose layout it is written in, or else
  /// the logos value itself, stored densely.
  Operand result;
  /// The tensor that holds the result. Elements that no iteration writes are
  /// padding, and zero.
  mlir::RankedTensorType resultType;

  /// Every operand that is read, the input first and then the weights.
  llvm::SmallVector<Operand *> getOperands();
  llvm::SmallVector<const Operand *> getOperands() const;
  /// The stage that reduces, if there is one.
  const Stage *getReduce() const;
  bool resultHasPadding() const;
  /// The shape of the contraction, which must exist.
  Shape getShape() const;

  /// The line that introduces it as one of a module's.
  void printHeading(llvm::raw_ostream &os, size_t number) const;
  void print(llvm::raw_ostream &os) const;
};

inline bool hasZeroPoint(const Plan::Operand &operand) {
  return llvm::any_of(operand.widenings,
                      [](const Plan::Widening &w) { return w.zeroPoint != 0; });
}

/// One loop of a Plan, or none where a product lacks the dimension.
struct Dimension {
  std::optional<unsigned> loop;
  int64_t extent = 1;

  int64_t strideIn(const Plan::Operand &operand) const {
    return loop ? operand.strides[*loop] : 0;
  }
};

/// The Plans for every from_dm under an op that can have them.
class PlanAnalysis {
public:
  explicit PlanAnalysis(mlir::Operation *root);

  /// In program order. Each from_dm that is not refused is the result of one.
  llvm::ArrayRef<Plan> getPlans() const { return plans; }

  struct Refusal {
    mlir::Operation *op = nullptr;
    std::string reason;
  };
  /// The ops at which a chain turned out to have no Plan.
  llvm::ArrayRef<Refusal> getRefusals() const { return refusals; }

private:
  std::vector<Plan> plans;
  std::vector<Refusal> refusals;
};

} // namespace logos

#endif // LOGOS_ANALYSIS_PLAN_H
