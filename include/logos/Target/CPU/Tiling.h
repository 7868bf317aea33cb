//===- Tiling.h - Tiles and blocks for a contraction ----------------------===//
//
// A contraction runs as
//
//   for each outer index, block of rows and block of columns:   one chunk
//     for each block of K:
//       copy the block of rows, widened, unless it can be read in place
//       pack the block of columns, if it is packed a block at a time
//       for each strip of columns:
//         widen the strip, if enough tiles will share that
//         for each tile of rows:
//           sum the block of K in registers
//           after the last block of K, run the epilogue
//
// A convolution's rows are the positions of its window. They are read where
// they lie in the image, one segment of K after another.
//
// Where M has a limit, the blocks are chosen for a usual number of rows, and a
// call cuts its own rows into tiles and blocks that are no larger.
//
// Each output has one accumulator and takes K in ascending order, so no choice
// made here changes a result's bits. A float sum starts a new one at each
// multiple of `kContractionSpan`, where a block of K then always starts too.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_TILING_H
#define LOGOS_TARGET_CPU_TILING_H

#include "logos/Target/CPU/Dequantization.h"
#include "logos/Target/CPU/Machine.h"
#include "logos/Target/CPU/Multiplier.h"
#include "logos/Target/CPU/ScaledProduct.h"
#include "logos/Transforms/Summation.h"

namespace logos::cpu {

/// Where tiles read their columns.
enum class Packing : uint8_t { Whole, ByBlock, None };

/// What the cost model chooses.
struct Blocking {
  Packing packing = Packing::Whole;
  /// Whether each strip is widened once, and not by every tile as it loads.
  bool widensStrips = false;
  /// Tiles, strips and elements of K in a block.
  int64_t blockTiles = 1, blockStrips = 1, blockK = 1;
};

/// Columns are packed as `[outer][N / panel][K / group][panel][group]`, padded
/// with zeros. Where the rows are shifted, each panel begins with the i32 at
/// which each of its sums starts. That layout never depends on M.
struct Tiling : Factors, Blocking {
  /// `columnsAreFixed` says that packing them is not part of a call.
  Tiling(const Plan &plan, const Factors &factors, const Machine &machine,
         bool columnsAreFixed,
         std::optional<Dequantization> dequantization = std::nullopt,
         std::optional<ScaledProduct> scaled = std::nullopt);

  /// The tiling for calls of one row, if M has a limit and they are worth code
  /// of their own. It reads the same packed columns.
  std::optional<Tiling> forOneRow(const Plan &plan,
                                  const Machine &machine) const;

  /// It keeps the columns, and shifts the rows.
  Multiplier multiplier;
  const Dot &dot() const { return multiplier.dot; }
  int64_t lanes() const { return multiplier.tier.lanes; }

  /// Whether tiles sum outer products in the tier's matrix registers. The rows
  /// are then always copied, and the sums always pass through the scratch.
  bool usesOuterProducts = false;
  /// The rows of one such product, and the most products in a tile.
  static constexpr int64_t kOuterRows = 16, kOuterProducts = 4;
  /// The rows that an instruction takes together.
  int64_t bundle() const {
    return usesOuterProducts ? kOuterRows : dot().height();
  }

  /// The loops that count the rows. If M is short or has a limit, these are all
  /// that only the rows walk, so that a small image or a batch of short
  /// sequences fills its tiles. `m` then counts them all, or has a limit and a
  /// usual extent.
  llvm::SmallVector<Dimension, 1> rowLoops;
  /// Whether the rows are read in place, and are not evenly apart.
  bool listsRowStarts = false;
  /// The elements of K that a tile reads without a jump: all, unless the rows
  /// are read in place and in segments. `segmentLoops` then count those.
  int64_t segment = 1;
  llvm::SmallVector<Dimension, 2> segmentLoops;

  bool columnsAreFixed = false;
  /// Set if the columns are packed as codes, in the layout that it gives.
  std::optional<Dequantization> dequantization;
  /// Set if both sides are codes. The rows are then read as `records`.
  std::optional<ScaledProduct> scaled;
  RecordFormat records;
  mlir::Type packedType;
  /// Memory is read fastest at several distant places at once. So neighbouring
  /// panels are dealt out among this many equal parts of the packed columns.
  int64_t streams = 1;
  /// Whether a packed byte holds two elements, each with 8 added: of the bytes
  /// of a vector, the low halves are its first half and the high its second.
  bool packsNibbles = false;

  /// M is cut into tiles of `tileRows`, then some that are shorter by a
  /// bundle. The last may reach past M by less than that.
  int64_t tileRows = 1, tallTiles = 1, tileCount = 1;
  /// Columns in a panel, and in a strip: few rows take several panels at once.
  int64_t panel = 1, strip = 1;
  /// Whether the rows are operands as they lie.
  bool readsRowsInPlace = false;
  /// Whether the sums, once whole, can go from registers to the result.
  bool resultIsPlain = false;
  /// Whether the epilogue is so short that it can be repeated for each
  /// register.
  bool hasShortEpilogue = false;
  /// Whether each tile asks for its share of the next strip or block, and for
  /// its part of the result.
  bool prefetchesColumns = false, prefetchesResult = false;
  /// Whether it asks for later rows instead, where there are so few columns
  /// that the rows are the stream.
  bool prefetchesRows = false;
  /// The contraction's chunks, and the panels in each of the packing's.
  Work work;
  Split packingSplit;

  /// Whether the columns change on every call, and are operands as they lie.
  bool canReadColumnsInPlace() const;
  /// Whether widening the columns takes several steps, and registers.
  bool isCostlyToWiden() const;
  /// Whether a tile of this size has its sums and operands in registers, with
  /// room to widen the columns there if `widens`.
  bool fits(int64_t height, int64_t width, bool widens) const;

  int64_t stripCount() const { return divideUp(n.extent, strip); }
  int64_t rowBlocks() const { return divideUp(tileCount, blockTiles); }
  int64_t columnBlocks() const { return divideUp(stripCount(), blockStrips); }
  int64_t kBlocks() const { return divideUp(k, blockK); }
  int64_t blockRows() const { return blockTiles * tileRows; }
  /// Whether the epilogue follows each tile, whose lines of the result are then
  /// still near. Quantised rows are better rounded many at a time.
  bool finishesTiles() const { return !scaled; }
  bool splitsK() const { return blockK < k; }
  /// Whether the sums of finished spans of K wait in a second half of the
  /// partial sums.
  bool addsSpans() const {
    return k > kContractionSpan &&
           llvm::isa<mlir::FloatType>(multiplier.sumType);
  }

  /// In elements of `packedType`: what precedes a panel's first group, one
  /// group of a panel, a panel of `depth`, and the panels of one outer index.
  int64_t headerSize() const;
  int64_t stepSize() const;
  int64_t panelSize(int64_t depth) const;
  int64_t matrixSize() const;
  /// Elements of K in a group as it is packed: a run, if that is of codes.
  int64_t stepDepth() const {
    return dequantization ? dequantization->run.extent
           : scaled       ? scaled->getRun()
                          : dot().group;
  }
  /// The elements of `rows` that hold `depth` of K.
  int64_t rowLength(int64_t depth) const {
    return scaled ? depth / ScaledProduct::kBlock * records.getSize() : depth;
  }
  /// Elements between rows of the copied block.
  int64_t rowPitch() const;

  /// The sizes of the buffers in elements, 0 for one that is not needed. Each
  /// thread has its own of the last three.
  int64_t packedSize() const;
  int64_t rowCopySize() const;
  int64_t columnCopySize() const;
  int64_t partialsSize() const;
  mlir::Type getColumnCopyType() const {
    return widensStrips ? multiplier.operandType : packedType;
  }
  mlir::Type getPartialsType() const {
    return scaled ? mlir::Float32Type::get(packedType.getContext())
                  : multiplier.sumType;
  }
  int64_t getScratchBytes() const;

  void print(llvm::raw_ostream &os) const;
};

/// Gives `tiling` the blocking and the threads of least modelled time.
void chooseBlocking(Tiling &tiling, const Machine &machine);

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_TILING_H
