//===- TileProgram.h - A Plan's maps, as steps on tiles in Dst ------------===//

#ifndef LOGOS_TARGET_TENSIX_TILEPROGRAM_H
#define LOGOS_TARGET_TENSIX_TILEPROGRAM_H

#include "logos/Analysis/Plan.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include <deque>

namespace logos::tensix {

/// Leaves its result in slot 0, which is also where a carried tile starts.
struct TileProgram {
  struct Step {
    /// If set, the step copies that operand's next tile to its last slot. If
    /// the tile comes in halves, another slot is spare.
    std::optional<unsigned> operand;
    Sfpu function = Sfpu::Copy;
    /// As for `tensix.sfpu`.
    llvm::SmallVector<int32_t, 4> slots;
    std::optional<float> scalar;
    std::optional<int32_t> integer;
  };

  std::vector<Step> steps;
  /// In the order of their steps. Null stands for ones, padded with zeros.
  llvm::SmallVector<const Plan::Operand *> operands;
  int32_t slots = 1;

  /// The calls that it takes.
  int64_t countSteps() const;
};

/// Builds a graph of SFPU functions, and then gives its nodes slots.
class TileGraph {
public:
  struct Node {
    enum class Kind { Carried, Operand, Function };
    Kind kind = Kind::Function;
    const Plan::Operand *operand = nullptr;
    Sfpu function = Sfpu::Fill;
    llvm::SmallVector<const Node *, 3> inputs;
    float scalar = 0;
    int32_t integer = 0;
    /// Whether rounding it to that type would change nothing.
    bool isBf16 = false, isF16 = false;
    bool comesInHalves = false;
  };

  /// The factor with which a rounding to f16 starts.
  static constexpr float kF16Splitter = 0x1p13F + 1;

  TileGraph(Format dst, Unpack unpack) : dst(dst), unpack(unpack) {}

  /// The sum, or whatever else is already in Dst.
  const Node *carry();
  const Node *read(const Plan::Operand *operand);
  const Node *fill(float scalar);
  const Node *apply(Sfpu function, llvm::ArrayRef<const Node *> inputs,
                    float scalar = 0);
  /// The SFPU's form of a sum of integers, which the matrix unit leaves as a
  /// sign and a magnitude.
  const Node *toTwosComplement(const Node *sum);
  const Node *roundToF16(const Node *x);
  /// Returns null, after an error, if the SFPU cannot do one of the stages. A
  /// last cast to f16 is left to the caller.
  const Node *applyStages(llvm::ArrayRef<Plan::Stage> stages, const Node *input,
                          mlir::Location loc);

  static TileProgram assignSlots(const Node *result);

private:
  const Node *roundToBf16(const Node *input);
  const Node *translate(mlir::Value value);
  const Node *translateInteger(mlir::Value value);
  const Node *applyInteger(Sfpu function, llvm::ArrayRef<const Node *> inputs,
                           int32_t integer);
  const Node *translateOp(mlir::Operation *op);
  const Node *applyTo(Sfpu function, mlir::ValueRange operands);
  const Node *combine(Sfpu function, const Node *x, const Node *y);
  const Node *compare(mlir::Operation *op);
  const Node *select(mlir::Operation *op);
  const Node *raise(mlir::Operation *op);
  const Node *isBelow(const Node *x, float size);
  const Node *evaluate(llvm::ArrayRef<float> coefficients, const Node *x);
  const Node *roundToWhole(const Node *x, llvm::RoundingMode mode);
  const Node *expm1(const Node *x);
  const Node *log1p(const Node *x);

  Format dst;
  Unpack unpack;
  std::deque<Node> nodes;
  llvm::DenseMap<mlir::Value, const Node *> known;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_TILEPROGRAM_H
