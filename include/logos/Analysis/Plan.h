//===- Plan.h - A loop nest, as back ends read it -------------------------===//
//
// A Plan is a view of a `plan.nest`. It keeps what can be observed (layouts,
// casts, which operand is the weights, the knobs) and forgets how the program
// tiled the work. Back ends read Plans, never linalg or streams.
//
// This is `relu(a * transpose(b) + bias)`, for an 8x16 `a` and a 32x16 `b`:
//
//                    M: 8   N: 32   K: 16 (folded)
//   input     a        16       0       1
//   weights   b         0      16       1
//   map       bias      0       1       0            addf, maximumf
//   result             32       1       0
//
// An operand's element at a point of the loops is at the sum of each index
// times its stride. So a transpose, a broadcast or a slice is only strides.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_ANALYSIS_PLAN_H
#define LOGOS_ANALYSIS_PLAN_H

#include "logos/Dialect/Logos/IR/Knobs.h"
#include "logos/Dialect/Plan/IR/PlanOps.h"

#include <variant>
#include <vector>

namespace logos {

struct Plan {
  struct Loop {
    /// Its name: the digits that it counts through, in mapping syntax.
    std::string digits;
    int64_t extent = 1;
    /// Whether the contraction, or the reduce stage, folds it.
    bool folded = false;
    /// If set, an index that says how many of its iterations run.
    mlir::Value limit;
  };

  /// An exact change of type, and then a subtraction that wraps.
  struct Widening {
    mlir::Type type;
    int64_t zeroPoint = 0;
  };

  /// A row-major buffer, walked by the loops.
  struct Operand {
    /// A tensor. Null if the operand is an index, whose value is its position.
    mlir::Value value;
    /// The element type in the buffer, ui8 told from i8.
    mlir::Type storedType;
    /// Elements from one iteration of each loop to the next; 0 for a repeat.
    llvm::SmallVector<int64_t> strides;
    llvm::SmallVector<Widening, 1> widenings;
    /// The buffer is of bytes, each holding eight i1 elements.
    bool packedBits = false;
    /// The position of the first iteration's element.
    int64_t offset = 0;
    /// A map takes the whole tensor, and extracts from it. Its strides are 0.
    bool isTable = false;

    /// The elements of `tensor`, as their own type.
    static Operand of(mlir::Value tensor, llvm::ArrayRef<int64_t> strides) {
      return {tensor,
              llvm::cast<mlir::TensorType>(tensor.getType()).getElementType(),
              llvm::to_vector(strides)};
    }

    /// The element type once it has been read.
    mlir::Type getType() const {
      return widenings.empty() ? storedType : widenings.back().type;
    }
    /// What its last widening subtracts.
    int64_t getZeroPoint() const {
      return widenings.empty() ? 0 : widenings.back().zeroPoint;
    }
    /// Whether it is stored as i4 or as bytes.
    bool holdsCodes() const {
      return storedType.isInteger(4) || storedType.isInteger(8);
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
    /// The nest, to which errors and records refer.
    mlir::Operation *op = nullptr;
  };

  /// Runs `body`, which ends in a logos.yield, on the element and the operands.
  struct Map {
    mlir::Block *body = nullptr;
    llvm::SmallVector<Operand, 1> operands;
  };
  /// Folds the folded loops. A Plan with a contraction has none.
  struct Reduce {
    /// What a chain calls `combiner`. Only where `isOfChain` does it say all.
    ReduceKind kind = ReduceKind::Add;
    mlir::arith::AtomicRMWKind combiner = mlir::arith::AtomicRMWKind::addf;
    /// Where the fold starts. It has the type of the terms.
    mlir::TypedAttr identity;
    Knobs knobs;

    /// A fold of `type` from the usual identity, which for a sum is +0.0.
    static Reduce get(mlir::arith::AtomicRMWKind combiner, mlir::Type type,
                      const Knobs &knobs = {});
    /// Whether a logos.vector_reduce can fold so.
    bool isOfChain() const;
  };
  /// Narrows as `logos.cast` does.
  struct Cast {
    mlir::Type type;
  };
  using Stage = std::variant<Map, Reduce, Cast>;

  /// What a loop of a contraction counts, as a batch of matrix products.
  enum class Role : uint8_t { Batch, M, N, K };
  struct Shape {
    int64_t batch = 1, m = 1, n = 1, k = 1;
  };

  /// The nest.
  mlir::Operation *anchor = nullptr;
  /// Slowest first, the folded ones last. Loops that every operand walks as one
  /// have been merged.
  llvm::SmallVector<Loop> loops;
  Operand input;
  std::optional<Contraction> contraction;
  llvm::SmallVector<Stage, 2> stages;
  /// Its `value` is the nest's result.
  Operand result;
  mlir::RankedTensorType resultType;
  /// The tensor that has the elements which no iteration writes. Without one
  /// they are padding, and zero.
  mlir::Value destination;
  /// Of a copy: indices that add to the offsets of `input` and `result`.
  mlir::Value readShift, writeShift;

  static Plan of(plan::NestOp nest);
  /// Builds the nest that this is a view of, with copies of the maps.
  plan::NestOp build(mlir::OpBuilder &b, mlir::Location loc) const;

  /// Every operand that is read, the input first and then the weights.
  llvm::SmallVector<Operand *> getOperands();
  llvm::SmallVector<const Operand *> getOperands() const;
  /// The same, and last the result.
  llvm::SmallVector<Operand *> getAccesses();
  /// The stage that reduces, if there is one.
  const Stage *getReduce() const;
  /// Whether it has a contraction or a reduction.
  bool folds() const { return contraction || getReduce(); }
  /// Whether it only copies elements, and perhaps widens them.
  bool moves() const { return !contraction && stages.empty(); }
  /// Whether it only maps i4 or i8 codes, and what goes with them, to floats.
  bool dequantizes() const;
  /// Whether it reduces along one loop, in which an operand is contiguous.
  bool reducesRows() const;
  /// The ops of its maps, in order, without their terminators.
  llvm::SmallVector<mlir::Operation *> getMapOps() const;
  /// Those of its contraction or its reduction.
  Knobs getKnobs() const;
  /// The iterations of the loops that are not folded.
  int64_t countWritten() const;
  /// Whether a loop has a limit, and whether an access has a shift.
  bool isLimited() const;
  bool isShifted() const { return readShift || writeShift; }
  /// Whether no element keeps the value that it had, or is left zero.
  bool writesAll() const;
  bool resultHasPadding() const { return !destination && !writesAll(); }
  /// Of a Plan with a contraction.
  Role getRole(size_t loop) const;
  Shape getShape() const;

  /// The line that introduces it as one of a module's.
  void printHeading(llvm::raw_ostream &os, size_t number) const;
  void print(llvm::raw_ostream &os) const;
  /// The line that names the ops of a stage.
  static void print(llvm::raw_ostream &os, const Stage &stage);
};

/// Replaces all the knobs of a Plan in the IR. The Plan itself keeps its own.
void setKnobs(const Plan &plan, const Knobs &knobs);

inline bool hasZeroPoint(const Plan::Operand &operand) {
  return llvm::any_of(operand.widenings,
                      [](const Plan::Widening &w) { return w.zeroPoint != 0; });
}

/// One loop of a Plan, or none where a product lacks the dimension.
struct Dimension {
  std::optional<unsigned> loop;
  int64_t extent = 1;
  mlir::Value limit;

  static Dimension of(const Plan &plan, unsigned loop) {
    return {loop, plan.loops[loop].extent, plan.loops[loop].limit};
  }

  int64_t strideIn(const Plan::Operand &operand) const {
    return loop ? operand.strides[*loop] : 0;
  }
};

/// The most iterations of a nest of loops.
int64_t countPoints(llvm::ArrayRef<Dimension> dimensions);

/// The Plans under an op, after `buildFrontPipeline`.
class PlanAnalysis {
public:
  explicit PlanAnalysis(mlir::Operation *root);

  /// One for each nest, in program order. Those of kernels are among them.
  llvm::ArrayRef<Plan> getPlans() const { return plans; }

  struct Refusal {
    mlir::Operation *op = nullptr;
    std::string reason;
  };
  /// The stream ops at which a chain turned out to have no Plan.
  llvm::ArrayRef<Refusal> getRefusals() const { return refusals; }

private:
  std::vector<Plan> plans;
  std::vector<Refusal> refusals;
};

} // namespace logos

#endif // LOGOS_ANALYSIS_PLAN_H
