//===- Fragments.h - A product's operands, as lanes hold them -------------===//
//
// Lane 4g + t holds the t-th run of a step of K, for line g of a fragment of
// rows, or for lines g and g + 8 of a fragment of columns, a 32-bit word of
// each in turn. That is the order of the registers of two mma instructions, up
// to a permutation of K that both sides share.
//
// A packed step holds the first 16 bytes of every lane, then the next 16, so a
// warp's load is of 512 consecutive bytes. Narrow weights keep the order of the
// elements, in fewer bytes, and an i4 shares its byte with the next.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_FRAGMENTS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_FRAGMENTS_H

#include "ThreadBuilder.h"

namespace logos::cuda {

class Fragments {
public:
  /// `buffers` are the side's packed copy and those of its scales, or its
  /// operand if it has no copy.
  Fragments(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
            const Side &side, mlir::ValueRange buffers = {});

  /// The tensors that hold the copies.
  static mlir::RankedTensorType getPackedType(const Tiling &tiling,
                                              const Side &side);
  static mlir::RankedTensorType getPackedType(const Tiling &tiling,
                                              const Side &side,
                                              const Plan::Operand &scale);
  Grid emitPacking(mlir::Value to);
  Grid emitPacking(mlir::Value to, const Plan::Operand &scale);

  struct Position {
    Offset matrix, line, run, step;
    /// K may end in or before this step, and goes on with zeros.
    bool ragged = false;
  };
  /// What the lane for `line` of the side and `run` holds, as a vector of
  /// integers for each buffer. Lines past the side's end hold anything.
  Values load(const Position &at);
  /// What `load` gave, as elements of the side's type.
  mlir::Value unpack(llvm::ArrayRef<mlir::Value> loaded, const Position &at);

private:
  /// The start of a line in the Plan that has the side's source, and that
  /// line's element `k`.
  Point locate(const Offset &matrix, const Offset &line);
  Point locate(const Point &line, const Offset &k);
  Offset clampLine(const Offset &line);
  mlir::Value gatherStored(const Plan::Operand &operand,
                           llvm::ArrayRef<Offset> offsets);
  mlir::Value widenStored(mlir::Value bytes, Plan::Operand operand,
                          mlir::Type type);
  mlir::Value loadWords(const Offset &offset);
  mlir::Value loadWhole(const Position &at);
  mlir::Value loadScales(mlir::Value buffer, const Position &at);
  mlir::Value splitWords(mlir::Value words);
  /// Of the lane's `element`: which of its two lines, and how far along K.
  std::pair<int64_t, int64_t> place(int64_t element) const;

  ThreadBuilder &b;
  const Plan &plan;
  const Tiling &t;
  const Side &side;
  Values buffers;
  /// The bits of a stored element; the elements of a lane, and those of a load.
  int64_t storedBits, laneElements, pieceElements;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_FRAGMENTS_H
