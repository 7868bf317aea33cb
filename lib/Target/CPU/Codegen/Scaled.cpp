//===- Scaled.cpp - Packs and multiplies the codes of a scaled product ----===//

#include "Scaled.h"

#include "Dot.h"
#include "Packing.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static constexpr int64_t kScaledBlock = ScaledProduct::kBlock;
/// How far ahead of a block to ask for a panel's bytes.
static constexpr int64_t kScaledPrefetch = 512;

/// The low or the high nibbles of `bytes`.
static Value takeNibbles(KernelBuilder &b, Value bytes, bool high) {
  if (high)
    return arith::ShRUIOp::create(b, bytes, b.splatLike(bytes, 4));
  return arith::AndIOp::create(b, bytes, b.splatLike(bytes, 15));
}

//===----------------------------------------------------------------------===//
// Packing
//===----------------------------------------------------------------------===//

/// The bytes of one block of one column, step by step.
static Value packBlock(KernelBuilder &b, const Tiling &t, const Point &block) {
  Value codes = b.read(t.columns, block, b.getI8Type());
  codes = b.add(codes, b.splatLike(codes, t.records.bias));
  int64_t group = t.dot().group, share = t.packsNibbles ? 2 : 1;
  auto take = [&](int64_t step) {
    return b.shuffle(codes, codes, kScaledBlock / share, [&](int64_t byte) {
      return t.records.findElement((byte / group * share + step) * group +
                                   byte % group);
    });
  };
  if (!t.packsNibbles)
    return take(0);
  Value high = take(1);
  return b.add(take(0), arith::ShLIOp::create(b, high, b.splatLike(high, 4)));
}

void cpu::emitPackScaled(KernelBuilder &b, const Tiling &t, const Point &outer,
                         const Offset &first, const Offset &end,
                         const Panels &to) {
  // The codes and the sides go on evenly from one tap to the next.
  const Dimension &depth = t.kLoops.back();
  int64_t run = t.stepDepth(), group = t.dot().group;
  int64_t blockBytes = t.panel * kScaledBlock / (t.packsNibbles ? 2 : 1);
  Type word = b.getIntegerType(8 * group);
  Value words = b.allocateOnStack(blockBytes / group, word);
  forPanels(b, t, first, end, [&](const Offset &panel, int64_t width) {
    if (width != t.panel)
      b.store(b.zeros(blockBytes / group, word), words, 0);
    b.forEach(0, t.k / run, [&](Offset index) {
      Offset at = to.from(panel, index).at;
      Point corner = outer.at(depth, index / (t.scaled->group / run))
                         .along(t.n, panel * t.panel, width);
      for (const Plan::Operand &side : t.scaled->sides) {
        Value lanes = b.pad(b.read(side, corner, side.storedType), t.panel,
                            b.getZeroAttr(side.storedType));
        b.store(b.bitcast(lanes, b.getI8Type()), to.buffer, at);
        at = at + t.panel * bytesOf(side.storedType);
      }
      b.forEach(0, run / kScaledBlock, [&](Offset block) {
        b.forEach(0, width, [&](Offset n) {
          Point point = outer.at(t.n, panel * t.panel + n)
                            .along(depth, index * run + block * kScaledBlock,
                                   kScaledBlock);
          b.store(b.bitcast(packBlock(b, t, point), word), words, n, t.panel);
        });
        b.store(b.bitcast(b.load(words, 0, blockBytes / group), b.getI8Type()),
                to.buffer, at + block * blockBytes);
      });
    });
  });
}

Panels cpu::emitWidenScaled(KernelBuilder &b, const Tiling &t,
                            const Panels &nibbles, int64_t width,
                            const Offset &runs, Value buffer) {
  int64_t sides = t.panel * t.scaled->getSideBytes(),
          step = t.panel * t.dot().group;
  int64_t runBytes = sides + t.panel * t.stepDepth(),
          panels = divideUp(width, t.panel);
  // In the order in which a tile reads them.
  Panels bytes{buffer, t.packedType, 0, panels * runBytes, runBytes};
  b.forEach(0, runs, [&](Offset run) {
    b.forEach(0, panels, [&](Offset panel) {
      Offset from = nibbles.beside(panel, run).at,
             to = bytes.beside(panel, run).at;
      b.prefetch(nibbles.buffer, from + kScaledPrefetch, t.stepSize(),
                 /*nearest=*/true);
      b.store(b.load(nibbles.buffer, from, sides), buffer, to);
      b.forEach(0, t.stepDepth() / kScaledBlock, [&](Offset block) {
        for (int64_t i = 0; i < kScaledBlock * t.panel / 2; i += step) {
          Offset pair = block * (kScaledBlock * t.panel / 2) + i;
          Value both = b.load(nibbles.buffer, from + sides + pair, step);
          for (int64_t half : {0, 1})
            b.store(takeNibbles(b, both, half == 1), buffer,
                    to + sides + pair * 2 + half * step);
        }
      });
    });
  });
  return bytes;
}

//===----------------------------------------------------------------------===//
// Tiles
//===----------------------------------------------------------------------===//

namespace {
/// One block of a tile's rows, times some of its panels. Sums are listed row by
/// row.
class BlockProduct {
public:
  BlockProduct(KernelBuilder &b, const Tiling &t, const Tile &tile,
               const Offset &block, const Offset &firstPanel, int64_t panels)
      : b(b), t(t), tile(tile), format(t.records),
        panelVectors(t.panel / t.lanes()), vectors(panels * panelVectors),
        steps(kScaledBlock / t.dot().group),
        share(tile.columns.holdsNibbles ? 2 : 1),
        record(block * format.getSize()) {
    int64_t runBlocks = t.stepDepth() / kScaledBlock;
    columns = tile.columns.beside(firstPanel, block / runBlocks);
    codesAt = block % runBlocks * (t.panel * kScaledBlock / share) +
              t.panel * t.scaled->getSideBytes();
  }

  void addTo(Value partials, const Offset &at) {
    Values sums = format.pairsRuns ? sumPairedRuns() : sumEachRun();
    for (int64_t first = 0; first < vectors; first += panelVectors) {
      Values scales = loadSide(0, first), offsets = loadSide(1, first);
      for (int64_t m = 0; m < tile.height; ++m) {
        Value rowScale = loadWord(m, format.locateScale(), b.getF32Type());
        for (int64_t n = 0; n < panelVectors; ++n) {
          Value sum = arith::SIToFPOp::create(b, rowScale.getType(),
                                              sums[m * vectors + first + n]);
          Value term = arith::MulFOp::create(b, sum, scales[n]);
          if (!offsets.empty())
            term = emitFused(b, t.multiplier.tier,
                             loadWord(m, format.locateTotal(), b.getF32Type()),
                             offsets[n], term);
          Offset place = at + m * t.strip + (first + n) * t.lanes();
          b.store(emitFused(b, t.multiplier.tier, term, rowScale,
                            b.load(partials, place, t.lanes())),
                  partials, place);
        }
      }
    }
  }

private:
  Value loadRow(int64_t m, const Offset &byte, int64_t count) {
    return b.load(tile.rows, tile.rowsAt + tile.getRowStart(m) + record + byte,
                  count);
  }

  /// Part `index` of `bytes`, which has `size` of them, in every lane.
  Value repeat(Value bytes, int64_t index, int64_t size, Type element) {
    Value parts = b.bitcast(bytes, b.getIntegerType(8 * size));
    return b.bitcast(
        b.shuffle(parts, parts, t.lanes(), [&](int64_t) { return index; }),
        element);
  }

  Value loadWord(int64_t m, const Offset &byte, Type element) {
    // NEON has no vector of four bytes. The word before is in the record too.
    int64_t before = t.dot().byLane ? 1 : 0;
    return repeat(loadRow(m, byte - 4 * before, 4 + 4 * before), before, 4,
                  element);
  }

  Value loadRowCodes(int64_t m, const Offset &first, int64_t step) {
    int64_t group = t.dot().group,
            together = t.dot().byLane ? t.dot().unroll : 1;
    return repeat(loadRow(m, (first + step / together * together) * group,
                          together * group),
                  step % together, group, b.getI8Type());
  }

  /// The `size` bytes from `at` on in the run of the panel that has vector `n`.
  Value loadColumns(int64_t n, const Offset &at, int64_t size) {
    return b.load(columns.buffer,
                  columns.beside(n / panelVectors, 0).at + at +
                      n % panelVectors * size,
                  size);
  }

  Offset locateStep(const Offset &step) const {
    return codesAt + step / share * (t.panel * t.dot().group);
  }

  /// Those of the panel that begins with vector `first`, if there is such a
  /// side.
  Values loadSide(size_t index, int64_t first) {
    ArrayRef<Plan::Operand> sides = t.scaled->sides;
    Values lanes;
    for (int64_t n = 0; index < sides.size() && n < panelVectors; ++n) {
      Type type = sides[index].storedType;
      Value bytes = loadColumns(first + n,
                                int64_t(index) * t.panel *
                                    bytesOf(sides.front().storedType),
                                t.lanes() * bytesOf(type));
      lanes.push_back(b.convert(b.bitcast(bytes, type), type, b.getF32Type()));
    }
    return lanes;
  }

  /// A tile of few rows waits for memory, unless its codes are asked for early.
  void prefetch(int64_t n, const Offset &at, int64_t size) {
    if (!t.widensStrips && tile.height < t.dot().rows)
      b.prefetch(columns.buffer,
                 columns.beside(n / panelVectors, 0).at + at + kScaledPrefetch,
                 size,
                 /*nearest=*/true);
  }

  Values start(const Offset &run, Type element) {
    Values sums;
    for (int64_t m = 0; m < tile.height; ++m)
      sums.append(
          vectors,
          format.bias == 0
              ? b.zeros(t.lanes(), element)
              : loadWord(m, run * 4 + RecordFormat::locateStart(), element));
    return sums;
  }

  /// Takes `count` steps from `first` on. `add` gets a row, its sum and the
  /// operands.
  Values runSteps(const Offset &first, int64_t count, Values sums,
                  function_ref<Value(int64_t, Value, DotOperands)> add) {
    int64_t size = t.panel * t.dot().group;
    // Panels take turns line by line, which keeps all their streams going.
    for (int64_t step = 0; step < count; step += share) {
      for (int64_t panel = 0; panel < vectors; panel += panelVectors) {
        // One more line makes up for the sides.
        if (step / share * size % kCacheLine == 0)
          prefetch(panel, locateStep(first + step),
                   step + share == count ? size + 1 : size);
        auto bytes = llvm::map_to_vector(
            llvm::seq(panel, panel + panelVectors), [&](int64_t n) {
              return loadColumns(n, locateStep(first + step),
                                 t.multiplier.getWidth());
            });
        for (int64_t half = 0; half < share; ++half) {
          auto weights = llvm::map_to_vector(bytes, [&](Value both) {
            return share == 1 ? both : takeNibbles(b, both, half == 1);
          });
          for (int64_t m = 0; m < tile.height; ++m) {
            Value row = loadRowCodes(m, first, step + half);
            for (int64_t n = 0; n < panelVectors; ++n) {
              Value &sum = sums[m * vectors + panel + n];
              sum = add(m, sum, {weights[n], row});
            }
          }
        }
      }
    }
    return sums;
  }

  /// Adds the halves of each lane, each times its run's multiplier.
  Value weighHalves(int64_t m, Value halves) {
    return emitPairSum(b, t.multiplier.tier, halves,
                       loadWord(m, format.locateMultiplier(), b.getI16Type()));
  }

  Values sumPairedRuns() {
    Type type = format.hasShortSums ? b.getI16Type() : b.getI32Type();
    Values sums = runSteps(
        0, steps, start(0, type), [&](int64_t m, Value sum, DotOperands pair) {
          Value halves = emitProducts(b, t.multiplier, pair);
          return emitFence(b, b.add(sum, format.hasShortSums
                                             ? halves
                                             : weighHalves(m, halves)));
        });
    for (size_t i = 0; format.hasShortSums && i < sums.size(); ++i)
      sums[i] = weighHalves(int64_t(i) / vectors, sums[i]);
    return sums;
  }

  /// As a loop, so that LLVM does not schedule both runs together and spill.
  Values sumEachRun() {
    // x86 multiplies i16 much faster, and a multiplier's high half is 0.
    Multiplier halves = t.multiplier;
    halves.dot = halves.tier.int16;
    bool takesHalves = format.hasShortSums &&
                       halves.dot.instruction == DotInstruction::Accumulate;
    Type word = b.getI32Type(), half = b.getI16Type();
    return b.fold(
        0, 2, Values(tile.height * vectors, b.zeros(t.lanes(), word)),
        [&](Offset run, Values totals) {
          Values sums = runSteps(run * (steps / 2), steps / 2, start(run, word),
                                 [&](int64_t, Value sum, DotOperands pair) {
                                   return emitDot(b, t.multiplier, sum, pair);
                                 });
          for (auto [i, sum, total] : llvm::enumerate(sums, totals)) {
            Value multiplier =
                loadWord(int64_t(i) / vectors,
                         run * 4 + format.locateMultiplier(), word);
            total =
                takesHalves
                    ? emitDot(
                          b, halves, total,
                          {{b.bitcast(sum, half), b.bitcast(multiplier, half)}})
                    : b.add(total, arith::MulIOp::create(b, sum, multiplier));
          }
          return totals;
        });
  }

  KernelBuilder &b;
  const Tiling &t;
  const Tile &tile;
  const RecordFormat &format;
  /// `share` is how many steps share a byte.
  int64_t panelVectors, vectors, steps, share;
  Offset record;
  /// The block's packed run in the first panel, and where its codes are in
  /// that.
  Panels columns;
  Offset codesAt;
};
} // namespace

void cpu::emitScaledTile(KernelBuilder &b, const Tiling &t, const Tile &tile,
                         Value partials, const Offset &at) {
  int64_t panels = divideUp(tile.width, t.panel);
  // Few rows leave registers for several panels, but nibbles need some.
  int64_t together = std::max<int64_t>(
      (t.scaled->getTileRows(t.dot()) - tile.columns.holdsNibbles) /
          tile.height,
      1);
  while (panels % together != 0)
    --together;
  b.forEach(0, tile.groups / (kScaledBlock / t.dot().group), [&](Offset block) {
    b.forEach(0, panels / together, [&](Offset part) {
      BlockProduct(b, t, tile, block, part * together, together)
          .addTo(partials, at + part * (together * t.panel));
    });
  });
}
