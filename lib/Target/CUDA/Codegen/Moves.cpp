//===- Moves.cpp - Kernels that stand for no Plan -------------------------===//

#include "Kernels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

Grid cuda::emitGenerate(ThreadBuilder &b, Value to,
                        function_ref<Value(Offset)> element) {
  return b.spread(cast<MemRefType>(to.getType()).getNumElements(),
                  [&](Offset index) {
                    Value value = element(index);
                    memref::StoreOp::create(b, value, to, index.materialize(b));
                  });
}

Grid cuda::emitSliceKernel(ThreadBuilder &b, const Slice &slice, Value whole,
                           Value part, bool inserts) {
  auto getRoom = [](Value buffer) {
    return cast<MemRefType>(buffer.getType()).getNumElements();
  };
  Offset count = 1;
  for (const Offset &size : slice.sizes)
    count = count * size;
  return b.spread(
      min(max(count, 0), getRoom(part)), getRoom(part), [&](Offset index) {
        Offset rest = index, position = 0, pitch = 1;
        for (size_t axis = slice.sizes.size(); axis-- > 0;) {
          Offset digit = axis == 0 ? rest : rest % slice.sizes[axis];
          position = position +
                     (slice.offsets[axis] + digit * slice.steps[axis]) * pitch;
          pitch = pitch * slice.extents[axis];
          rest = rest / slice.sizes[axis];
        }
        // Weights are prepared before any call has checked the slice.
        b.when(b.isBelow(position, getRoom(whole)), [&] {
          if (inserts)
            b.store(b.load(part, index, 1), whole, position);
          else
            b.store(b.load(whole, position, 1), part, index);
        });
      });
}

Grid cuda::emitSplitNibbles(ThreadBuilder &b, Value to, Value from,
                            int64_t rowLength) {
  return emitGenerate(b, to, [&](Offset index) -> Value {
    Offset column = index % rowLength;
    Offset row = index / rowLength * llvm::divideCeilSigned(rowLength, 2);
    Value byte =
        memref::LoadOp::create(b, from, (row + column / 2).materialize(b));
    Value shift = arith::IndexCastOp::create(b, b.getI8Type(),
                                             (column % 2 * 4).materialize(b));
    return arith::TruncIOp::create(b, b.getI4Type(),
                                   arith::ShRUIOp::create(b, byte, shift));
  });
}

Grid cuda::emitJoinNibbles(ThreadBuilder &b, Value to, Value from,
                           int64_t rowLength) {
  int64_t rowBytes = llvm::divideCeilSigned(rowLength, 2);
  return emitGenerate(b, to, [&](Offset index) -> Value {
    Offset row = index / rowBytes * rowLength, column = index % rowBytes * 2;
    auto read = [&](const Offset &at) -> Value {
      return arith::ExtUIOp::create(
          b, b.getI8Type(),
          memref::LoadOp::create(b, from, (row + at).materialize(b)));
    };
    Value low = read(column);
    Value high = read(clampIndex(column + 1, rowLength, 2 * rowBytes));
    high =
        arith::ShLIOp::create(b, high, arith::ConstantIntOp::create(b, 4, 8));
    Value both = arith::OrIOp::create(b, low, high);
    return arith::SelectOp::create(b, b.isBelow(column + 1, rowLength), both,
                                   low);
  });
}
