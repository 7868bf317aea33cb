//===- Tile.cpp - The innermost loop of a contraction ---------------------===//

#include "Kernels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static Value callIntrinsic(KernelBuilder &b, Type type, StringRef name,
                           ValueRange operands) {
  return LLVM::CallIntrinsicOp::create(b, type, b.getStringAttr(name), operands)
      .getResult(0);
}

/// `sum`, at no cost. Without this LLVM reassociates the integer sums of an
/// unrolled loop, and spills to do so. Its fence takes only floats.
static Value fence(KernelBuilder &b, Value sum) {
  Value floats = b.bitcast(sum, b.getF32Type());
  return b.bitcast(
      callIntrinsic(b, floats.getType(), "llvm.arithmetic.fence", floats),
      getElementTypeOrSelf(sum));
}

/// `sum` plus, in each lane, the products of that lane's group of operands.
static Value emitDot(KernelBuilder &b, const Tiling &t, Value sum, Value row,
                     Value column) {
  switch (t.dot.instruction) {
  case DotInstruction::Fma:
    return vector::FMAOp::create(b, row, column, sum);
  case DotInstruction::MulAdd:
    if (isa<FloatType>(t.sumType))
      return arith::AddFOp::create(b, sum,
                                   arith::MulFOp::create(b, row, column));
    return arith::AddIOp::create(b, sum, arith::MulIOp::create(b, row, column));
  case DotInstruction::GroupSum:
    return arith::AddIOp::create(
        b, sum,
        callIntrinsic(b, sum.getType(), t.dot.intrinsic, {row, column}));
  case DotInstruction::XorPopcount:
    return arith::AddIOp::create(
        b, sum,
        math::CtPopOp::create(
            b, b.bitcast(arith::XOrIOp::create(b, row, column), t.sumType)));
  }
  llvm_unreachable("every case returns");
}

/// One group of a row, in every lane.
static Value broadcastGroup(KernelBuilder &b, const Tiling &t, Value rows,
                            const Offset &offset) {
  if (t.dot.group() == 1)
    return b.load(rows, offset, t.tier.lanes, /*stride=*/0);
  Value word = b.bitcast(b.load(rows, offset, t.dot.group()), t.sumType);
  return b.bitcast(vector::BroadcastOp::create(
                       b, VectorType::get(t.tier.lanes, t.sumType), word),
                   t.operandType);
}

/// Adds one group of K to `sums`, at these places in the rows and the columns.
static void emitStep(KernelBuilder &b, const Tiling &t, const Tile &tile,
                     const Offset &rowsAt, const Offset &packedAt,
                     Values &sums) {
  int64_t group = t.dot.group(), lanes = t.tier.lanes;
  int64_t vectors = llvm::divideCeilSigned(tile.width, lanes);
  auto loadColumn = [&](int64_t vector) {
    int64_t n = vector * lanes;
    Offset offset =
        packedAt + n / t.panel * t.panelSize() + n % t.panel * group;
    return b.convert(b.load(tile.packed, offset, lanes * group), t.packedType,
                     t.operandType);
  };

  // The shorter side stays in registers, and the longer passes through one.
  Values rows(tile.height), columns(vectors);
  bool holdsRows = tile.height < vectors;
  for (int64_t i = 0; i < tile.height * vectors; ++i) {
    int64_t m = holdsRows ? i % tile.height : i / vectors;
    int64_t n = holdsRows ? i / tile.height : i % vectors;
    if (!columns[n])
      columns[n] = loadColumn(n);
    if (!rows[m])
      rows[m] = broadcastGroup(b, t, tile.rows, rowsAt + m * tile.rowStride);
    Value &sum = sums[m * vectors + n];
    sum = emitDot(b, t, sum, rows[m], columns[n]);
  }
}

/// Adds the groups from `begin * unroll` to `end * unroll`.
static Values emitSteps(KernelBuilder &b, const Tiling &t, const Tile &tile,
                        const Offset &begin, const Offset &end, int64_t unroll,
                        const Values &initial) {
  int64_t group = t.dot.group();
  int64_t line = cacheLine * 8 / t.packedType.getIntOrFloatBitWidth();
  return b.fold(begin, end, initial, [&](Offset index, Values sums) {
    int64_t share = tile.prefetchStep * unroll;
    for (int64_t i = 0; i < share; i += line)
      memref::PrefetchOp::create(
          b, tile.packed, (tile.prefetchAt + index * share + i).materialize(b),
          /*isWrite=*/false, /*localityHint=*/2, /*isDataCache=*/true);
    Offset rowsAt = tile.rowsAt + index * (unroll * group);
    Offset packedAt = tile.packedAt + index * (unroll * group * t.panel);
    for (int64_t i = 0; i < unroll; ++i) {
      if (i != 0)
        for (Value &sum : sums)
          sum = fence(b, sum);
      emitStep(b, t, tile, rowsAt + i * group, packedAt + i * group * t.panel,
               sums);
    }
    return sums;
  });
}

Values cpu::emitTile(KernelBuilder &b, const Tiling &t, const Tile &tile,
                     const Values &sums) {
  // Code costs compile time: the edge tiles do too little of the work to be
  // unrolled, and a second loop for the last groups halves what is affordable.
  bool isWhole = tile.height == t.tileRows && tile.width == t.strip;
  int64_t groups = llvm::divideCeilSigned(t.k, t.dot.group());
  int64_t unroll = isWhole && t.tileCount > 1 ? t.dot.unroll : 1;
  if (groups % unroll != 0)
    unroll /= 2;
  Offset rounds = tile.groups / unroll;
  Values most = emitSteps(b, t, tile, 0, rounds, unroll, sums);
  if (groups % unroll == 0)
    return most;
  return emitSteps(b, t, tile, rounds * unroll, tile.groups, 1, most);
}
