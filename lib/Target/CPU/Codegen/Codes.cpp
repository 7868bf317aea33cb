//===- Codes.cpp - Packs quantised weights, and widens them ---------------===//

#include "Codes.h"

#include "Dot.h"
#include "Packing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// How far ahead of a run to ask for a panel's bytes.
static constexpr int64_t kCodePrefetchDistance = 1024;

/// Packs one run of the columns at `start`.
static void packRun(KernelBuilder &b, const Tiling &t, const Point &start,
                    Value buffer, Offset at) {
  const Dequantization &d = *t.dequantization;
  auto readBytes = [&](Plan::Operand operand, const Point &point) {
    operand.widenings.clear();
    Type type = Dequantization::getPackedType(operand);
    return b.bitcast(b.pad(b.read(operand, point, type), t.panel,
                           b.getZeroAttr(toSignless(type))),
                     b.getI8Type());
  };
  for (const Plan::Operand *side : d.getSides()) {
    b.store(readBytes(*side, start), buffer, at);
    at = at + t.panel * bytesOf(side->storedType);
  }
  int64_t share = d.getCodesPerByte();
  b.forEach(0, d.run.extent / share, [&](Offset step) {
    Value bytes = readBytes(d.getCodes(), start.at(d.run, step * share));
    if (share == 2) {
      Value high = readBytes(d.getCodes(), start.at(d.run, step * 2 + 1));
      high = arith::ShLIOp::create(b, high, b.splatLike(high, 4));
      bytes =
          b.add(arith::AndIOp::create(b, bytes, b.splatLike(bytes, 15)), high);
    }
    b.store(bytes, buffer, at + step * t.panel);
  });
}

void cpu::emitPackCodes(KernelBuilder &b, const Tiling &t, const Offset &matrix,
                        const Offset &first, const Offset &end,
                        const Panels &to) {
  const Dequantization &d = *t.dequantization;
  SmallVector<Dimension> matrices;
  for (unsigned loop = 0; loop < *d.n.loop; ++loop)
    matrices.push_back({loop, d.plan.loops[loop].extent});
  Point origin = Point(d.plan).at(matrices, matrix);
  forPanels(b, t, first, end, [&](const Offset &panel, int64_t width) {
    b.forEach(0, d.runs.extent, [&](Offset run) {
      packRun(b, t, origin.at(d.runs, run).along(d.n, panel * t.panel, width),
              to.buffer, to.from(panel, run).at);
    });
  });
}

namespace {
/// One vector of columns, within one run.
class RunReader {
public:
  RunReader(KernelBuilder &b, const Tiling &t, const Panels &run, int64_t n)
      : b(b), t(t), d(*t.dequantization), buffer(run.buffer) {
    at = run.from(n / t.panel, 0).at;
    if (n % t.panel == 0)
      b.prefetch(buffer, at + kCodePrefetchDistance, t.stepSize(),
                 /*nearest=*/true);
    for (const Plan::Operand *side : d.getSides()) {
      int64_t size = bytesOf(side->storedType);
      Plan::Operand packed = *side;
      packed.storedType = Dequantization::getPackedType(*side);
      Value bytes = b.load(buffer, at + n % t.panel * size, t.lanes() * size);
      operands[side] = b.widen(b.bitcast(bytes, toSignless(packed.storedType)),
                               packed, side->getType());
      at = at + t.panel * size;
    }
    at = at + n % t.panel;
  }

  /// The weights for each element of K that shares the bytes of `step`.
  Values read(const Offset &step) {
    Plan::Operand codes = d.getCodes();
    Value words =
        b.convert(b.load(buffer, at + step * t.panel, t.lanes()),
                  Dequantization::getPackedType(codes), b.getI32Type());
    codes.storedType = b.getI32Type();
    Values weights{words};
    if (d.getCodesPerByte() == 2) {
      // LLVM would otherwise take the bytes apart, and widen each half.
      words = emitFence(b, words);
      Value top = arith::ShLIOp::create(b, words, b.splatLike(words, 28));
      weights = {arith::ShRSIOp::create(b, top, b.splatLike(words, 28)),
                 arith::ShRSIOp::create(b, words, b.splatLike(words, 4))};
    }
    for (Value &lanes : weights) {
      operands[&d.getCodes()] = b.widen(lanes, codes, d.getCodes().getType());
      lanes = emitStages(
          b, d.plan.stages, operands.at(&d.plan.input),
          [&](const Plan::Operand &operand) { return operands.at(&operand); });
      lanes = b.convert(lanes, d.plan.result.storedType, b.getF32Type());
    }
    return weights;
  }

private:
  KernelBuilder &b;
  const Tiling &t;
  const Dequantization &d;
  Value buffer;
  /// Of the first codes.
  Offset at;
  DenseMap<const Plan::Operand *, Value> operands;
};
} // namespace

Values cpu::foldWeights(KernelBuilder &b, const Tiling &t, const Panels &codes,
                        const Offset &depth, int64_t vectors,
                        const Values &initial, WeightVisitor visit) {
  int64_t length = t.dequantization->run.extent;
  int64_t share = t.dequantization->getCodesPerByte();
  return b.fold(0, depth / length, initial, [&](Offset run, const Values &in) {
    SmallVector<RunReader, 0> readers;
    for (int64_t i = 0; i < vectors; ++i)
      readers.emplace_back(b, t, codes.from(0, run), i * t.lanes());
    return b.fold(0, length / share, in, [&](Offset step, Values carried) {
      Offset k = run * length + step * share;
      for (auto [vector, reader] : llvm::enumerate(readers))
        for (auto [i, weights] : llvm::enumerate(reader.read(step)))
          visit(k + int64_t(i), int64_t(vector), weights, carried);
      return carried;
    });
  });
}

Values cpu::emitTileOfCodes(KernelBuilder &b, const Tiling &t, const Tile &tile,
                            const Values &sums) {
  int64_t vectors = divideUp(tile.width, t.lanes());
  return foldWeights(
      b, t, tile.columns, tile.groups, vectors, sums,
      [&](const Offset &k, int64_t vector, Value weights, Values &carried) {
        for (int64_t m = 0; m < tile.height; ++m) {
          Value row = b.load(tile.rows, tile.rowsAt + k + tile.getRowStart(m),
                             t.lanes(), /*stride=*/0);
          Value &sum = carried[m * vectors + vector];
          sum = emitDot(b, t.multiplier, sum, {{weights, row}});
        }
      });
}
