//===- PackedTables.cpp - Gathers from a contraction's packed columns -----===//

#include "PackedTables.h"

#include "Packing.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

SmallVector<const Plan::Operand *> cpu::listPackedOperands(const Tiling &t) {
  SmallVector<const Plan::Operand *> operands{
      t.dequantization ? &t.dequantization->getCodes() : &t.columns};
  if (t.dequantization)
    operands.append(t.dequantization->getSides());
  if (t.scaled)
    llvm::append_range(operands, llvm::make_pointer_range(t.scaled->sides));
  return operands;
}

std::optional<PackedTable> PackedTable::find(const Plan &plan, const Tiling &t,
                                             size_t operand) {
  const Plan::Operand &source = *listPackedOperands(t)[operand];
  if (!t.columnsAreFixed || t.packing != Packing::Whole ||
      t.kLoops.size() != 1 || !t.getColumnLoops().empty() ||
      source.offset != 0 || !source.value ||
      source.storedType != getElementTypeOrSelf(source.value))
    return std::nullopt;
  // It must be N rows of what the panels hold for a column, in that order.
  int64_t length = t.k, stride = 0;
  bool isInOrder = false;
  if (const std::optional<Dequantization> &d = t.dequantization) {
    int64_t run = operand == 0 ? d->run.extent : 1,
            step = d->runs.strideIn(source);
    length = operand == 0 || step != 0 ? d->runs.extent * run : 1;
    stride = d->n.strideIn(source);
    isInOrder =
        (step == run || length == run) && d->run.strideIn(source) <= 1 &&
        source.storedType.getIntOrFloatBitWidth() >= (operand == 0 ? 4 : 8);
  } else {
    length = operand == 0 ? t.k : t.k / t.scaled->group;
    stride = t.n.strideIn(source);
    isInOrder = t.isContiguousInK(source) &&
                (t.scaled || (isa<FloatType>(t.packedType) &&
                              t.packedType == source.storedType));
  }
  if (!isInOrder || stride != length ||
      cast<ShapedType>(source.value.getType()).getNumElements() !=
          t.n.extent * length)
    return std::nullopt;
  return PackedTable{plan, t, operand, length};
}

Value PackedTable::read(KernelBuilder &b, Value packed,
                        const Offset &position) const {
  const Tiling &t = tiling;
  SmallVector<const Plan::Operand *> operands = listPackedOperands(t);
  Type type = operands[operand]->storedType;
  Offset n = position / length, k = position % length, lane = n % t.panel;
  Panels panel = getPackedPanels(t, packed, Point(plan)).from(n / t.panel, 0);
  int64_t group = t.dot().group, run = t.stepDepth();
  if (!t.scaled && !t.dequantization)
    return b.load(packed,
                  panel.from(0, k / group).at + lane * group + k % group, 1);

  int64_t before = 0;
  for (const Plan::Operand *side : ArrayRef(operands).slice(
           1, (operand == 0 ? operands.size() : operand) - 1))
    before += t.panel * bytesOf(side->storedType);
  if (operand != 0) {
    Offset at = panel.from(0, k * (t.k / length / run)).at + before +
                lane * bytesOf(type);
    return b.bitcast(b.load(packed, at, bytesOf(type)), type);
  }

  Offset place = k % run;
  if (t.scaled && t.records.pairsRuns)
    place = place - k % ScaledProduct::kBlock + k % 8 * 4 +
            k % ScaledProduct::kBlock / 8;
  int64_t share =
      t.scaled ? (t.packsNibbles ? 2 : 1) : t.dequantization->getCodesPerByte();
  Offset step = place / group;
  Value code =
      b.load(packed,
             panel.from(0, k / run).at + before +
                 (step / share * t.panel + lane) * group + place % group,
             1);
  Value shift = arith::IndexCastOp::create(b, b.getI8Type(),
                                           (step % share * 4).materialize(b));
  code = arith::ShRUIOp::create(
      b, code, vector::BroadcastOp::create(b, code.getType(), shift));
  return b.convert(b.add(code, b.splatLike(code, -t.records.bias)),
                   b.getI8Type(), type);
}
