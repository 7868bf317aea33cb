//===- Quantize.h - The parts of logos-quantize ---------------------------===//

#ifndef LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_QUANTIZE_H
#define LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_QUANTIZE_H

#include "logos/Dialect/Plan/Transforms/NestBuilder.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"

namespace logos::plan {

/// How K is cut into groups. Each is stored in `pitch` elements, which end in
/// zeros where the group is shorter.
struct Grouping {
  /// A kernel takes a longer group in equal parts.
  static constexpr int64_t kLongGroup = 256;

  /// `group` is the knob. With `inBlocks`, a group takes whole blocks.
  Grouping(int64_t depth, int64_t group, bool inBlocks);

  int64_t getPaddedDepth() const { return count * pitch; }
  bool pads() const { return getPaddedDepth() != depth; }

  int64_t depth, size, count, pitch;
};

/// A contraction whose input is read in overlapping windows. Each tap is then
/// quantised as a layer of its own, so that a pixel is rounded only once.
struct Convolution {
  static std::optional<Convolution> match(const Plan &plan);

  /// It folds the channels alone, and keeps the loops over taps.
  Plan plan;
  size_t taps = 0;
};

/// One side of a contraction, as rows along K.
struct Matrix {
  /// The last `taps` loops that `plan` keeps count the rows fastest.
  Matrix(const Plan &plan, const Plan::Operand &side, size_t taps = 0);
  /// The pixels of the image of `convolution`, each once.
  static Matrix ofPixels(const Convolution &convolution);
  /// The rows of a tensor of rank 2.
  explicit Matrix(mlir::Value table);

  /// A tensor of `type` that has the rows one after another, each as `grouping`
  /// says. That is the side's own if it is so already.
  mlir::Value layOut(mlir::ImplicitLocOpBuilder &b, const Grouping &grouping,
                     mlir::Type type) const;
  /// Equal for two that have the same elements in the same order.
  std::vector<int64_t> getKey() const;

  /// Whether `other`, of the same tensor, is some consecutive rows of this one.
  bool hasRowsOf(const Matrix &other) const;

  /// The loops that count the rows, as they lie in memory, and those of K.
  llvm::SmallVector<Plan::Loop> rowLoops, depthLoops;
  /// Its strides are those of all these loops.
  Plan::Operand operand;
  int64_t rows = 1, depth = 1;
  /// The rows from one iteration to the next, for each loop of the contraction
  /// that is not folded.
  llvm::SmallVector<int64_t> rowSteps;
  size_t taps = 0;

private:
  Matrix() = default;
};

/// Weights as `codes * scales + offsets`.
struct Codes {
  Grouping grouping;
  /// i8 or i4, of shape `[rows, count, pitch]`.
  mlir::Value codes;
  /// Floats of shape `[rows, count]`. There may be no offsets.
  mlir::Value scales, offsets;
  /// Whether they meet the promise of `kShortSumsAttr`.
  bool haveShortSums = false;
};

/// Builds the nests that round `weights` to integers of `bits`, with the scales
/// that err least. `forIntegers` makes sure that their sums are short.
Codes chooseCodes(mlir::ImplicitLocOpBuilder &b, const Matrix &weights,
                  const Grouping &grouping, unsigned bits, bool forIntegers);

/// Weights that the program itself makes from codes.
class GivenCodes {
public:
  static std::optional<GivenCodes> find(const Matrix &weights);

  /// Whether they are a linear function of the codes, in groups that are worth
  /// it.
  bool suitIntegers() const;
  /// Builds the nests that say them so. They must suit integers.
  Codes build(mlir::ImplicitLocOpBuilder &b) const;

private:
  /// The nest that makes them. Its last loop is within a group.
  Plan view;
  int64_t rows = 1, depth = 1;
};

/// Gives the gathers of `module` codes in place of tables. `tied` has each
/// table that is a layer's weights, with its codes if it has any.
void quantizeTables(
    mlir::ModuleOp module,
    const llvm::DenseMap<mlir::Value, std::optional<Codes>> &tied);

/// Makes one contraction of layers that are to be quantised, and share their
/// input.
void mergeLayers(mlir::Operation *root);

/// Builds a preparation that copies `source` to `strides` from `offset` on, in
/// a tensor of `type` that otherwise holds `into`, or zeros.
mlir::Value buildCopy(mlir::ImplicitLocOpBuilder &b,
                      const Plan::Operand &source,
                      llvm::ArrayRef<Plan::Loop> loops,
                      llvm::ArrayRef<int64_t> strides,
                      mlir::RankedTensorType type, int64_t offset = 0,
                      mlir::Value into = nullptr);

/// Builds the nest of `plan`, and marks it with `kPreparesAttr`.
mlir::Value buildPreparation(mlir::ImplicitLocOpBuilder &b, const Plan &plan);

} // namespace logos::plan

#endif // LOGOS_LIB_DIALECT_PLAN_TRANSFORMS_QUANTIZE_H
