//===- Update.cpp - Running folds and scatters ----------------------------===//
//
// One thread makes all the updates of an element, in the order of its line.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "Lines.h"

#include "logos/Target/Common/Codegen/Updates.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class Updater : Updating {
public:
  Updater(KernelBuilder &b, const Updating &updating)
      : Updating(updating), b(b), element(plan.input.storedType) {}

  Offset countUnits() {
    return b.count(others) * countParts(b.count(columns), block) * ranges;
  }

  /// A scatter may update the first `room` elements of each line.
  void emit(const Offset &room) {
    Offset blocks = countParts(b.count(columns), block);
    forUnits(b, split, countUnits(), [&](Offset unit) {
      Point outer = b.locate(Point(plan), others, unit / ranges / blocks);
      first = unit / ranges % blocks * block;
      count = columns.limit || columns.extent % block != 0
                  ? min(b.count(columns) - first, block)
                  : block;
      if (op.getDestination())
        return scatter(outer, room, unit % ranges);
      forColumns(outer, [&](const Point &lines) {
        emitCumulate(b, op, *this, lines);
      });
    });
  }

private:
  void forColumns(const Point &point, function_ref<void(const Point &)> body) {
    b.forChunks(count, width, [&](Offset at, int64_t lanes) {
      body(point.along(columns, first + at, lanes));
    });
  }

  Offset readPosition(const Point &point, const Offset &room) {
    Value position = arith::IndexCastOp::create(
        b, b.getIndexType(),
        memref::LoadOp::create(b, b.buffers.at(positions.value),
                               point.offsetIn(positions).materialize(b)));
    cf::AssertOp::create(b,
                         arith::CmpIOp::create(b, arith::CmpIPredicate::ult,
                                               position, room.materialize(b)),
                         "out-of-bounds access");
    return {b, position};
  }

  void scatter(const Point &outer, const Offset &room, const Offset &range) {
    auto update = [&](const Point &from, const Offset &position) {
      Point to = from.at(along, position);
      Value lanes = b.read(plan.input, from, element);
      if (op.getKind())
        lanes = emitUpdate(b, op, b.read(plan.result, to, element), lanes);
      b.write(lanes, plan.result, to);
    };
    Offset rangeSize = countParts(room, ranges);
    b.forEach(0, b.count(along), [&](Offset index) {
      Point row = outer.at(along, index);
      if (columns.strideIn(positions) != 0)
        return forColumns(row, [&](const Point &from) {
          update(from, readPosition(from, room));
        });
      Offset position = readPosition(row, room);
      b.ifEqual(ranges == 1 ? 0 : position / rangeSize, range, [&] {
        forColumns(row, [&](const Point &from) { update(from, position); });
        return Values();
      });
    });
  }

  KernelBuilder &b;
  Type element;
  /// The columns of the current unit.
  Offset first, count;
};
} // namespace

void cpu::lowerUpdate(CallSite &site, const Updating &updating,
                      const Machine &machine) {
  plan::UpdateOp op = updating.op;
  KernelCall call{op.getDestination() ? "scatter" : "cumulate", machine.tier,
                  updating.split};
  call.detail = llvm::formatv(
      "{0}x{1}", countPoints(updating.others) * updating.columns.extent,
      updating.along.extent);
  site.addOperand(call, updating.plan.input);
  site.passLimits(call, updating.plan);
  if (op.getPositions())
    site.addOperand(call, updating.positions);
  site.addWholeResult(call, op, op.getDestination());
  int64_t extent = op.getType().getDimSize(op.getDimension());
  Value room;
  if (op.getRoom()) {
    room = min(max(Offset(site, op.getRoom()), 0), extent).materialize(site);
    call.operands[room] = room;
  }
  if (updating.split.threads > 1 && updating.plan.isLimited())
    call.chunks =
        countParts(Updater(site, updating).countUnits(), updating.split.size);
  site.call(call, [&](KernelBuilder &body, Value, const Values &) {
    Updater(body, updating)
        .emit(room ? Offset(body, body.buffers.at(room)) : extent);
  });
}
