//===- Fragments.h - A product's operands, as lanes hold them -------------===//
//
// Lane 4g + t holds the t-th run of a step of K, for line g of a fragment of
// rows, or for lines g and g + 8 of a fragment of columns, a 32-bit word of
// each in turn. That is the order of the registers of two mma instructions, up
// to a permutation of K that both sides share.
//
// A packed step holds the first 16 bytes of every lane, then the next 16, so a
// warp's load is of 512 consecutive bytes.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CUDA_CODEGEN_FRAGMENTS_H
#define LOGOS_LIB_TARGET_CUDA_CODEGEN_FRAGMENTS_H

#include "ThreadBuilder.h"

namespace logos::cuda {

class Fragments {
public:
  /// `buffer` is the side's packed copy, or its operand if it has none.
  Fragments(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
            const Side &side, mlir::Value buffer);

  /// Fills the packed copy.
  Grid emitPacking();

  struct Position {
    Offset matrix, line, run, step;
  };
  /// What the lane for `line` of the side and `run` holds, as a vector of i32.
  /// Lines past the side's end hold anything. K may end in or before a `ragged`
  /// step, and goes on with zeros.
  mlir::Value load(const Position &at, bool ragged);
  /// What `load` gave, as elements of the side's type.
  mlir::Value unpack(mlir::Value words);

private:
  mlir::Value loadWords(const Offset &offset);
  mlir::Value loadWhole(const Position &at);

  ThreadBuilder &b;
  const Plan &plan;
  const Tiling &t;
  const Side &side;
  mlir::Value buffer;
  /// The type in `buffer`; the elements of a lane, and those of one load.
  mlir::Type storedType;
  int64_t laneElements, pieceElements;
};

} // namespace logos::cuda

#endif // LOGOS_LIB_TARGET_CUDA_CODEGEN_FRAGMENTS_H
