//===- Fragments.cpp - A product's operands, as lanes hold them -----------===//

#include "Fragments.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

constexpr int64_t linesPerWarp = warpSize / lanesPerLine, wordBits = 32;

Fragments::Fragments(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
                     const Side &side, Value buffer)
    : b(b), plan(plan), t(tiling), side(side), buffer(buffer),
      storedType(toSignless(side.packedType ? side.packedType : side.type)),
      laneElements(t.laneRun() * side.fragmentLines / linesPerWarp),
      pieceElements(std::min(
          laneElements, loadBytes * 8 / storedType.getIntOrFloatBitWidth())) {}

Grid Fragments::emitPacking() {
  int64_t pieces = laneElements / pieceElements;
  int64_t halves = side.fragmentLines / linesPerWarp;
  int64_t perWord = wordBits / side.type.getIntOrFloatBitWidth();
  int64_t lineReach = side.fragments() * side.fragmentLines;
  int64_t kReach = t.steps() * t.stepSize();
  return b.spread(t.packedSize(side) / pieceElements, [&](Offset index) {
    Offset rest = index;
    auto digit = [&](int64_t base) {
      Offset value = rest % base;
      rest = rest / base;
      return value;
    };
    Offset firstK = digit(lanesPerLine) * t.laneRun();
    Offset firstLine = digit(linesPerWarp);
    firstK = firstK + digit(pieces) * (t.laneRun() / pieces);
    firstK = firstK + digit(t.steps()) * t.stepSize();
    firstLine = firstLine + digit(side.fragments()) * side.fragmentLines;
    Point matrix = Point(plan).at(t.batch.loops, rest);

    SmallVector<Offset> offsets;
    Values inside;
    for (int64_t i = 0; i < pieceElements; ++i) {
      int64_t word = i / perWord;
      Offset line = firstLine + word % halves * linesPerWarp;
      Offset k = firstK + (word / halves * perWord + i % perWord);
      Point start = matrix.at(side.lines.loops,
                              clampIndex(line, side.lines.size, lineReach));
      offsets.push_back(start.at(t.k.loops, clampIndex(k, t.k.size, kReach))
                            .offsetIn(*side.operand));
      Value hasLine = b.isBelow(line, side.lines.size);
      inside.push_back(
          arith::AndIOp::create(b, hasLine, b.isBelow(k, t.k.size)));
    }
    Value mask = vector::FromElementsOp::create(
        b, VectorType::get(pieceElements, b.getI1Type()), inside);
    Value piece = b.gather(*side.operand, offsets, side.packedType);
    piece = arith::SelectOp::create(b, mask, piece,
                                    b.zeros(pieceElements, storedType));
    b.store(piece, buffer, index * pieceElements);
  });
}

Value Fragments::loadWords(const Offset &offset) {
  llvm::Align alignment(pieceElements * storedType.getIntOrFloatBitWidth() / 8);
  return b.bitcast(vector::LoadOp::create(
                       b, VectorType::get(pieceElements, storedType), buffer,
                       offset.materialize(b), /*nontemporal=*/false, alignment),
                   b.getI32Type());
}

Value Fragments::loadWhole(const Position &at) {
  auto getLine = [&](int64_t half) {
    return clampIndex(at.line + half, side.lines.size, side.reach());
  };
  Values pieces;
  if (side.packedType) {
    Offset line = getLine(0), fragment = line / side.fragmentLines;
    fragment = at.matrix * side.fragments() + fragment;
    Offset lane = line % linesPerWarp * lanesPerLine + at.run;
    Offset first = fragment * (t.steps() * warpSize * laneElements);
    first = first + lane * pieceElements;
    first = first + at.step * (warpSize * laneElements);
    for (int64_t done = 0; done < laneElements; done += pieceElements)
      pieces.push_back(loadWords(first + done * warpSize));
    if (pieces.size() == 1)
      return pieces.front();
    return vector::ShuffleOp::create(b, pieces[0], pieces[1],
                                     llvm::to_vector(llvm::seq<int64_t>(8)));
  }

  Point matrix = Point(plan).at(t.batch.loops, at.matrix);
  for (int64_t half = 0; half < side.fragmentLines; half += linesPerWarp) {
    Offset first =
        matrix.at(side.lines.loops, getLine(half)).offsetIn(*side.operand);
    first = first + at.run * t.laneRun();
    pieces.push_back(loadWords(first + at.step * t.stepSize()));
  }
  if (pieces.size() == 1)
    return pieces.front();
  return vector::InterleaveOp::create(b, pieces[0], pieces[1]);
}

Value Fragments::load(const Position &at, bool ragged) {
  if (!ragged)
    return loadWhole(at);
  Offset k = at.step * t.stepSize();
  int64_t words = laneElements * storedType.getIntOrFloatBitWidth() / wordBits;
  return scf::IfOp::create(
             b, b.isBelow(k + at.run * t.laneRun(), t.k.size),
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(b, loadWhole(at));
             },
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(b, b.zeros(words, b.getI32Type()));
             })
      .getResult(0);
}

Value Fragments::unpack(Value words) {
  return b.convert(b.bitcast(words, storedType), storedType, side.type);
}
