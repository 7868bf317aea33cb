//===- Strip.cpp - Rows as the lanes of a vector --------------------------===//

#include "Attention.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

Value Strip::broadcast(Value vector) const {
  return b.createOrFold<vector::BroadcastOp>(
      VectorType::get(width, getElementTypeOrSelf(vector)), vector);
}

Value Strip::gather(Type type, function_ref<Value(Offset)> read) const {
  // A vector of indices is not loaded whole.
  Type stored = type.isIndex() ? b.getI64Type() : type;
  auto convert = [&](Value vector, Type to) -> Value {
    auto wanted = VectorType::get(countLanes(vector), to);
    return wanted == vector.getType()
               ? vector
               : arith::IndexCastOp::create(b, wanted, vector);
  };
  Value lanes = b.allocateOnStack(width, stored);
  b.forEach(0, width, [&](Offset lane) {
    b.store(convert(read(lane), stored), lanes, lane);
  });
  return convert(b.load(lanes, 0, width), type);
}

void Strip::transpose(Value from, const Offset &fromAt, int64_t fromPitch,
                      Value to, const Offset &toAt, int64_t toPitch,
                      const Offset &rows, const Offset &columns) const {
  int64_t side = std::min<int64_t>(tier.lanes, 8);
  b.forEach(0, countParts(rows, side), [&](Offset down) {
    b.forEach(0, countParts(columns, side), [&](Offset across) {
      Offset source = fromAt + (down * fromPitch + across) * side;
      Offset target = toAt + (across * toPitch + down) * side;
      Values lines;
      for (int64_t i = 0; i < side; ++i)
        lines.push_back(b.load(from, source + i * fromPitch, side));
      b.transpose(lines);
      for (int64_t i = 0; i < side; ++i)
        b.store(lines[i], to, target + i * toPitch);
    });
  });
}

/// Visits the columns in parts of at most `kTurnedColumns`, each with its size.
static void forParts(KernelBuilder &b, const Dimension &columns,
                     function_ref<void(Offset, Offset)> body) {
  if (!columns.limit)
    return b.forChunks(columns.extent, kTurnedColumns,
                       [&](Offset start, int64_t size) { body(start, size); });
  Offset extent = b.count(columns);
  b.forEach(0, countParts(extent, kTurnedColumns), [&](Offset part) {
    body(part * kTurnedColumns,
         min(extent - part * kTurnedColumns, kTurnedColumns));
  });
}

void Strip::turnIn(const Plan &plan, ArrayRef<Dimension> loops,
                   const Dimension &columns, const Plan::Operand &operand,
                   Type type, Value to) const {
  Value rows = b.allocateOnStack(width * kTurnedColumns, type);
  Value starts = b.allocateOnStack(width, b.getIndexType());
  b.forEach(0, width, [&](Offset lane) {
    memref::StoreOp::create(
        b, locate(plan, loops, lane).offsetIn(operand).materialize(b), starts,
        lane.materialize(b));
  });
  // Its first loop counts elements, and its second columns.
  Plan flat{.loops = {{}, {}}, .input = operand};
  flat.input.offset = 0;
  flat.input.strides = {1, columns.strideIn(operand)};
  forParts(b, columns, [&](Offset start, Offset size) {
    b.forEach(0, width, [&](Offset lane) {
      Point row = Point(flat).at(
          {.loop = 0},
          Offset(b, memref::LoadOp::create(b, starts, lane.materialize(b))));
      b.forChunks(size, tier.lanes, [&](Offset at, int64_t lanes) {
        b.store(
            b.read(flat.input, row.along({.loop = 1}, start + at, lanes), type),
            rows, lane * kTurnedColumns + at);
      });
    });
    transpose(rows, 0, kTurnedColumns, to, start * width, width, width, size);
  });
}

void Strip::turnOut(
    Value from, const Plan &plan, ArrayRef<Dimension> loops,
    const Dimension &columns,
    function_ref<void(const Offset &, const Point &, Value)> write) const {
  Value rows =
      b.allocateOnStack(width * kTurnedColumns, getElementTypeOrSelf(from));
  forParts(b, columns, [&](Offset start, Offset size) {
    transpose(from, start * width, width, rows, 0, kTurnedColumns, size, width);
    b.forEach(0, count, [&](Offset lane) {
      Point row = locate(plan, loops, lane);
      b.forChunks(size, 2 * tier.lanes, [&](Offset at, int64_t lanes) {
        write(lane, row.along(columns, start + at, lanes),
              b.load(rows, lane * kTurnedColumns + at, lanes));
      });
    });
  });
}
