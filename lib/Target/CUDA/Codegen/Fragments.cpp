//===- Fragments.cpp - A product's operands, as lanes hold them -----------===//

#include "Fragments.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

constexpr int64_t kLinesPerWarp = kWarpSize / kLanesPerLine, kWordBits = 32;

/// A type of whole bytes for what is stored as `type`.
static Type toBytes(Type type) {
  return type.getIntOrFloatBitWidth() < 8
             ? IntegerType::get(type.getContext(), 8)
             : toSignless(type);
}

static Type getStoredType(const Side &side) {
  return side.packedType ? side.packedType : side.type;
}

Fragments::Fragments(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
                     const Side &side, ValueRange buffers)
    : b(b), plan(plan), t(tiling), side(side), buffers(buffers),
      storedBits(getStoredType(side).getIntOrFloatBitWidth()),
      laneElements(t.laneRun() * side.fragmentLines / kLinesPerWarp),
      pieceElements(std::min(laneElements, kLoadBytes * 8 / storedBits)) {}

RankedTensorType Fragments::getPackedType(const Tiling &t, const Side &side) {
  return RankedTensorType::get(t.packedSize(side) /
                                   (side.packedType.isInteger(4) ? 2 : 1),
                               toBytes(side.packedType));
}

RankedTensorType Fragments::getPackedType(const Tiling &t, const Side &side,
                                          const Plan::Operand &scale) {
  return RankedTensorType::get(t.countScales(side), toBytes(scale.storedType));
}

std::pair<int64_t, int64_t> Fragments::place(int64_t element) const {
  int64_t halves = side.fragmentLines / kLinesPerWarp;
  int64_t perWord = kWordBits / side.type.getIntOrFloatBitWidth();
  int64_t word = element / perWord;
  return {word % halves, word / halves * perWord + element % perWord};
}

Point Fragments::locate(const Offset &matrix, const Offset &line) {
  Point start = b.locate(b.locate(Point(plan), t.batch.loops, matrix),
                         side.lines.loops, line);
  if (!side.codes)
    return start;
  Point inCodes(*side.codes);
  for (auto [index, loop] : llvm::enumerate(
           llvm::concat<const Dimension>(t.batch.loops, side.lines.loops)))
    inCodes.indices[index] = start.indices[*loop.loop];
  return inCodes;
}

Point Fragments::locate(const Point &line, const Offset &k) {
  if (!side.codes)
    return b.locate(line, t.k.loops, k);
  Point moved = line;
  moved.indices.end()[-2] = k / side.getRun();
  moved.indices.back() = k % side.getRun();
  return moved;
}

Offset Fragments::clampLine(const Offset &line) {
  return clampIndex(line, b.count(side.lines.loops), side.reach());
}

//===----------------------------------------------------------------------===//
// Packing
//===----------------------------------------------------------------------===//

Value Fragments::gatherStored(const Plan::Operand &operand,
                              ArrayRef<Offset> offsets) {
  Plan::Operand stored = operand;
  stored.widenings.clear();
  return b.gather(stored, offsets, toBytes(operand.storedType));
}

Grid Fragments::emitPacking(Value to) {
  int64_t pieces = laneElements / pieceElements;
  int64_t lineReach = side.fragments() * side.fragmentLines;
  int64_t kReach = t.steps() * t.stepSize();
  Offset lines = b.count(side.lines.loops), depth = b.count(t.k.loops);
  const Plan::Operand &source = side.getSource();
  Type type = toBytes(side.packedType);
  return b.spread(t.packedSize(side) / pieceElements, [&](Offset index) {
    Offset rest = index;
    auto digit = [&](int64_t base) {
      Offset value = rest % base;
      rest = rest / base;
      return value;
    };
    Offset firstK = digit(kLanesPerLine) * t.laneRun();
    Offset firstLine = digit(kLinesPerWarp);
    firstK = firstK + digit(pieces) * (t.laneRun() / pieces);
    firstK = firstK + digit(t.steps()) * t.stepSize();
    firstLine = firstLine + digit(side.fragments()) * side.fragmentLines;

    auto zeros = [&] { return b.zeros(pieceElements, type); };
    auto gather = [&]() -> Value {
      SmallVector<Offset> offsets;
      Values inside;
      for (int64_t i = 0; i < pieceElements; ++i) {
        Offset line = firstLine + place(i).first * kLinesPerWarp;
        Offset k = firstK + place(i).second;
        Point start = locate(rest, clampIndex(line, lines, lineReach));
        offsets.push_back(
            locate(start, clampIndex(k, depth, kReach)).offsetIn(source));
        Value hasLine = b.isBelow(line, lines);
        inside.push_back(b.both(hasLine, b.isBelow(k, depth)));
      }
      Value mask = vector::FromElementsOp::create(
          b, VectorType::get(pieceElements, b.getI1Type()), inside);
      Value piece = side.staysNarrow()
                        ? gatherStored(source, offsets)
                        : b.gather(source, offsets, side.packedType);
      return arith::SelectOp::create(b, mask, piece, zeros());
    };
    Value piece;
    if (t.batch.isLimited() || side.lines.isLimited() || t.k.isLimited()) {
      Value exists = b.isBelow(rest, b.count(t.batch.loops));
      exists = b.both(exists, b.isBelow(firstLine, lines));
      piece = b.choose(b.both(exists, b.isBelow(firstK, depth)), gather, zeros);
    } else {
      piece = gather();
    }
    if (storedBits == 4) {
      auto half = [&](int64_t odd) {
        return b.shuffle(piece, piece, pieceElements / 2,
                         [&](int64_t lane) { return 2 * lane + odd; });
      };
      Value low = half(0), high = half(1);
      low = arith::AndIOp::create(b, low, b.splatLike(low, 15));
      piece = arith::OrIOp::create(
          b, low, arith::ShLIOp::create(b, high, b.splatLike(high, 4)));
    }
    b.store(piece, to, index * countLanes(piece));
  });
}

/// The scales of lines g and g + 8 are neighbours.
Grid Fragments::emitPacking(Value to, const Plan::Operand &scale) {
  int64_t runs = t.k.size / side.getRun();
  return b.spread(t.countScales(side), [&](Offset index) {
    Offset rest = index / kFragmentColumns, fragment = rest / runs;
    Offset line = index % 2 * kLinesPerWarp;
    line = line + index / 2 % kLinesPerWarp;
    line = line + fragment % side.fragments() * kFragmentColumns;
    Point start = locate(fragment / side.fragments(), max(clampLine(line), 0));
    Offset at = locate(start, rest % runs * side.getRun()).offsetIn(scale);
    b.store(gatherStored(scale, at), to, index);
  });
}

//===----------------------------------------------------------------------===//
// Loading
//===----------------------------------------------------------------------===//

/// Loads `count` elements of `buffer` at once, as integers of `bits`.
static Value loadAligned(ThreadBuilder &b, Value buffer, const Offset &offset,
                         int64_t count, int64_t bits) {
  Type type = getElementTypeOrSelf(buffer);
  llvm::Align alignment(count * type.getIntOrFloatBitWidth() / 8);
  return b.bitcast(vector::LoadOp::create(b, VectorType::get(count, type),
                                          buffer, offset.materialize(b),
                                          /*nontemporal=*/false, alignment),
                   b.getIntegerType(bits));
}

Value Fragments::loadWords(const Offset &offset) {
  int64_t perElement = storedBits == 4 ? 2 : 1;
  return loadAligned(b, buffers.front(), offset / perElement,
                     pieceElements / perElement, kWordBits);
}

Value Fragments::loadWhole(const Position &at) {
  Values pieces;
  if (side.packedType) {
    Offset line = clampLine(at.line), fragment = line / side.fragmentLines;
    fragment = at.matrix * side.fragments() + fragment;
    Offset lane = line % kLinesPerWarp * kLanesPerLine + at.run;
    Offset first = fragment * (t.steps() * kWarpSize * laneElements);
    first = first + lane * pieceElements;
    first = first + at.step * (kWarpSize * laneElements);
    for (int64_t done = 0; done < laneElements; done += pieceElements)
      pieces.push_back(loadWords(first + done * kWarpSize));
    if (pieces.size() == 1)
      return pieces.front();
    return vector::ShuffleOp::create(b, pieces[0], pieces[1],
                                     llvm::to_vector(llvm::seq<int64_t>(8)));
  }

  for (int64_t half = 0; half < side.fragmentLines; half += kLinesPerWarp) {
    Offset first =
        locate(at.matrix, clampLine(at.line + half)).offsetIn(*side.operand);
    first = first + at.run * t.laneRun();
    pieces.push_back(loadWords(first + at.step * t.stepSize()));
  }
  if (pieces.size() == 1)
    return pieces.front();
  return vector::InterleaveOp::create(b, pieces[0], pieces[1]);
}

Value Fragments::loadScales(Value buffer, const Position &at) {
  int64_t runs = t.k.size / side.getRun();
  Offset line = clampLine(at.line), fragment = line / kFragmentColumns;
  fragment = at.matrix * side.fragments() + fragment;
  Offset k = at.step * t.stepSize();
  Offset run = runs == 1 ? 0 : (k + at.run * t.laneRun()) / side.getRun();
  Offset first = (fragment * runs + (at.ragged ? min(run, runs - 1) : run)) *
                 kFragmentColumns;
  return loadAligned(b, buffer, first + line % kLinesPerWarp * 2, 2,
                     getElementTypeOrSelf(buffer).getIntOrFloatBitWidth());
}

Values Fragments::load(const Position &at) {
  Values loaded;
  if (at.ragged) {
    Offset k = at.step * t.stepSize();
    loaded.push_back(b.choose(
        b.isBelow(k + at.run * t.laneRun(), t.k.size),
        [&] { return loadWhole(at); },
        [&] {
          return b.zeros(laneElements * storedBits / kWordBits, b.getI32Type());
        }));
  } else {
    loaded.push_back(loadWhole(at));
  }
  for (Value buffer : llvm::drop_begin(buffers))
    loaded.push_back(loadScales(buffer, at));
  return loaded;
}

/// Gives each element a lane, and an i4 a whole byte.
Value Fragments::splitWords(Value words) {
  Type type = getStoredType(side);
  if (storedBits != 4)
    return b.bitcast(words, toSignless(type));
  Value copies = b.shuffle(words, words, laneElements,
                           [](int64_t lane) { return lane / 8; });
  auto above =
      llvm::map_to_vector(llvm::seq<int32_t>(laneElements),
                          [](int32_t lane) { return 28 - lane % 8 * 4; });
  Value top = arith::ShLIOp::create(
      b, copies, arith::ConstantOp::create(b, b.getI32VectorAttr(above)));
  Value down = b.splatLike(top, 28);
  return b.convert(isUnsigned(type)
                       ? Value(arith::ShRUIOp::create(b, top, down))
                       : arith::ShRSIOp::create(b, top, down),
                   b.getI32Type(), b.getI8Type());
}

Value Fragments::widenStored(Value bytes, Plan::Operand operand, Type type) {
  if (operand.storedType.getIntOrFloatBitWidth() < 8)
    operand.storedType = isUnsigned(operand.storedType)
                             ? b.getIntegerType(8, /*isSigned=*/false)
                             : b.getI8Type();
  return b.widen(bytes, operand, type);
}

Value Fragments::unpack(ArrayRef<Value> loaded, const Position &at) {
  Value elements = splitWords(loaded.front());
  if (!side.staysNarrow())
    return b.convert(elements, toSignless(getStoredType(side)), side.type);
  if (!side.codes) {
    elements = widenStored(elements, *side.operand, side.type);
  } else {
    SmallVector<const Plan::Operand *> scales = side.getScales();
    auto read = [&](const Plan::Operand &operand) {
      Value stored = elements;
      if (const auto *scale = llvm::find(scales, &operand);
          scale != scales.end()) {
        Value pair = loaded[1 + (scale - scales.begin())];
        stored = b.bitcast(b.shuffle(pair, pair, laneElements,
                                     [&](int64_t i) { return place(i).first; }),
                           toBytes(operand.storedType));
      }
      return widenStored(stored, operand, operand.getType());
    };
    Value floats =
        emitStages(b, side.codes->stages, read(side.codes->input), read);
    elements = b.widen(floats, *side.operand, side.type);
  }
  if (!at.ragged)
    return elements;
  // A code of zero need not stand for zero.
  Offset first = at.step * t.stepSize();
  first = first + at.run * t.laneRun();
  Values inside = llvm::map_to_vector(llvm::seq(laneElements), [&](int64_t i) {
    return b.isBelow(first + place(i).second, t.k.size);
  });
  Value mask = vector::FromElementsOp::create(
      b, VectorType::get(laneElements, b.getI1Type()), inside);
  return arith::SelectOp::create(b, mask, elements,
                                 b.zeros(laneElements, side.type));
}
