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
        LLVM::CallIntrinsicOp::create(b, sum.getType(),
                                      b.getStringAttr(t.dot.intrinsic),
                                      ValueRange{row, column})
            .getResult(0));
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

Values cpu::emitTile(KernelBuilder &b, const Tiling &t, const Tile &tile,
                     const Values &sums) {
  int64_t group = t.dot.group(), lanes = t.tier.lanes;
  return b.fold(0, tile.groups, sums, [&](Offset step, Values next) {
    if (tile.prefetchStep != 0)
      memref::PrefetchOp::create(
          b, tile.packed,
          (tile.prefetchAt + step * tile.prefetchStep).materialize(b),
          /*isWrite=*/false, /*localityHint=*/2, /*isDataCache=*/true);

    Values columns;
    Offset packedAt = tile.packedAt + step * (t.panel * group);
    for (int64_t n = 0; n < tile.width; n += lanes) {
      Offset offset =
          packedAt + n / t.panel * t.panelSize() + n % t.panel * group;
      columns.push_back(b.convert(b.load(tile.packed, offset, lanes * group),
                                  t.packedType, t.operandType));
    }
    Offset rowsAt = tile.rowsAt + step * group;
    Value *sum = next.begin();
    for (int64_t m = 0; m < tile.height; ++m) {
      Value row = broadcastGroup(b, t, tile.rows, rowsAt + m * tile.rowStride);
      for (Value column : columns) {
        *sum = emitDot(b, t, *sum, row, column);
        ++sum;
      }
    }
    return next;
  });
}
