//===- Tiling.h - How a Plan is spread over a GPU -------------------------===//
//
// A workgroup owns a box of a product's output, and its warps, the writers,
// share K: writer w takes steps w, w + W, w + 2W and so on. The weights go on
// the 16-wide side of the tensor cores and the rows on the 8-wide, for every M.
//
// A result's bits follow from the step, the writers and the schedule, and none
// of them depends on M. The box and the depth of prefetching do, and change
// only the speed.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CUDA_TILING_H
#define LOGOS_TARGET_CUDA_TILING_H

#include "logos/Analysis/Plan.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"

namespace logos::cuda {

using smem::kWarpSize;

/// The bytes of the widest load.
inline constexpr int64_t kLoadBytes = 16;
/// The output that one fragment holds.
inline constexpr int64_t kFragmentRows = 8, kFragmentColumns = 16;
/// In a fragment, four adjacent lanes share each line's step of K.
inline constexpr int64_t kLanesPerLine = 4;
/// Those of an H100. They steer the speed on any chip, and the default knobs.
inline constexpr int64_t kMultiprocessors = 132;

/// How the warps of a workgroup share a fold.
struct Sharing {
  Schedule schedule = Schedule::Slots;
  int64_t writers = 1;
};

/// Some of a Plan's loops, slowest first, counted through as one.
struct Span {
  /// The loops of `plan` that are `wanted`.
  static Span of(const Plan &plan, llvm::function_ref<bool(unsigned)> wanted);
  static Span kept(const Plan &plan);
  static Span folded(const Plan &plan);

  /// The fastest loop, if any.
  Dimension inner() const { return loops.empty() ? Dimension() : loops.back(); }
  bool isLimited() const {
    return llvm::any_of(loops,
                        [](const Dimension &d) { return bool(d.limit); });
  }

  llvm::SmallVector<Dimension> loops;
  /// With every limit at its bound.
  int64_t size = 1;
};

/// One operand of a product, as lines along K.
struct Side {
  const Plan::Operand *operand = nullptr;
  Span lines;
  /// The lines in a fragment, and in a box.
  int64_t fragmentLines = 1, boxLines = 1;
  /// What the instruction takes. It tells ui8 from i8.
  mlir::Type type;
  /// The element of its copy in fragment order, or null if it is read in place.
  mlir::Type packedType;
  /// The nest that makes its floats, as `followInRuns` gives it, if that runs
  /// in the product's registers. The copy is then of its codes.
  std::optional<Plan> codes;

  /// The operand that the copy is made from.
  const Plan::Operand &getSource() const;
  /// Whether the copy has that operand's elements as they are stored.
  bool staysNarrow() const {
    return packedType == getSource().storedType && packedType != type;
  }
  /// The other operands of `codes`, such as scales. Each has a copy too.
  llvm::SmallVector<const Plan::Operand *> getScales() const;
  /// The elements of K that share those.
  int64_t getRun() const { return codes->loops.back().extent; }

  int64_t fragments() const {
    return llvm::divideCeilSigned(lines.size, fragmentLines);
  }
  int64_t boxFragments() const {
    return llvm::divideCeilSigned(boxLines, fragmentLines);
  }
  int64_t boxes() const { return llvm::divideCeilSigned(lines.size, boxLines); }
  /// The lines that the boxes' fragments cover, with those that do not exist.
  int64_t reach() const {
    return (boxes() - 1) * boxLines + boxFragments() * fragmentLines;
  }
};

/// A contraction as a batch of products of `rows` (M by K) with `columns`.
struct Tiling {
  Tiling(const Plan &plan, Sharing sharing);

  Sharing sharing;
  /// The input and the weights, or the reverse when only the input is
  /// stationary.
  Side rows, columns;
  Span batch, k;
  bool usesTensorCores = false;
  mlir::Type sumType;
  /// The steps whose operands are being loaded while one is summed.
  int64_t depth = 1;
  /// The fragments of rows that pass through shared memory at once.
  int64_t passFragments = 1;

  /// The consecutive elements of a line that a lane holds in a step.
  int64_t laneRun() const {
    return kLoadBytes * 8 / rows.type.getIntOrFloatBitWidth();
  }
  int64_t stepSize() const { return laneRun() * kLanesPerLine; }
  int64_t steps() const { return llvm::divideCeilSigned(k.size, stepSize()); }
  int64_t workgroups() const {
    return batch.size * rows.boxes() * columns.boxes();
  }
  /// Elements in a side's copy: `[matrix][fragment][step]`, padded with zeros.
  /// That layout depends on neither the other side nor the knobs.
  int64_t packedSize(const Side &side) const;
  /// Likewise for one of its scales: `[matrix][fragment][run]`.
  int64_t countScales(const Side &side) const;
  /// The accumulator of one pass.
  smem::AccumulatorType getAccumulator() const;

  void print(llvm::raw_ostream &os) const;

private:
  std::optional<Plan> findCodes(const Plan &plan) const;
  void chooseBox();
};

/// Whether the weights of a product are its input.
bool swapsSides(const Plan &plan);

} // namespace logos::cuda

#endif // LOGOS_TARGET_CUDA_TILING_H
