//===- Attention.cpp - Attention as one kernel ----------------------------===//
//
// A workgroup runs one query of one head. The keys are cut into blocks of 32 by
// their position, and of W writers, writer w takes blocks w, w + W and so on. A
// lane has one key of a block for its score and the folds of the softmax. For
// the sum of the values a lane has some features instead, and takes the keys of
// the block in order.
//
// So the order of every sum depends only on the positions of the keys, and a
// key that is masked or absent adds an exact zero.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "RowValues.h"

#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// Replaces a select of one lane by a branch, and moves into its two sides the
/// ops after `before` that only they need.
static Operation *makeLazy(ThreadBuilder &b, arith::SelectOp select,
                           Operation *before) {
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPoint(select);
  Value chosen = b.choose(
      vector::ExtractOp::create(b, select.getCondition(), int64_t(0)),
      [&] { return select.getTrueValue(); },
      [&] { return select.getFalseValue(); });
  IRRewriter(b).replaceOp(select, chosen);
  Operation *branch = chosen.getDefiningOp();
  for (Operation *op = branch->getPrevNode(); op != before;) {
    Operation *moved = std::exchange(op, op->getPrevNode());
    for (Region &side : branch->getRegions())
      if (!moved->use_empty() && moved->getBlock() == branch->getBlock() &&
          llvm::all_of(moved->getUsers(), [&](Operation *user) {
            return side.front().findAncestorOpInBlock(*user);
          }))
        moved->moveBefore(&side.front().front());
  }
  return branch;
}

namespace {
class AttentionRow {
public:
  AttentionRow(ThreadBuilder &b, const Attention &attention, const Offset &row)
      : b(b), scores(attention.scores), output(attention.output),
        middle(attention.middle), values(b, middle, row),
        query(b.locate(Point(scores), getRowLoops(scores), row)),
        result(b.locate(Point(output), getRowLoops(output), row)),
        sharing(getSharing(output)), threads(sharing.writers * kWarpSize),
        thread(b.thread()), lane(thread % kWarpSize),
        keys(b.count(getAcross(scores))) {}

  void emit() {
    keepScores();
    values.summarize(/*run=*/1);
    int64_t features = getAcross(output).extent;
    Value accumulator;
    if (sharing.writers > 1)
      accumulator = smem::OpenOp::create(
          b,
          smem::AccumulatorType::get(b.getContext(), 1, features,
                                     b.getF32Type(), sharing.schedule,
                                     sharing.writers, ReduceKind::Add),
          Value());
    for (int64_t start = 0; start < features; start += kAttentionWindow) {
      int64_t size = std::min(kAttentionWindow, features - start);
      Value sums = sumValues(start, llvm::divideCeilSigned(size, kWarpSize));
      if (accumulator)
        drain(sums, accumulator, start, size);
      for (int64_t i = 0; !accumulator && i < countLanes(sums); ++i)
        b.ifBelow(lane + i * kWarpSize, size, (i + 1) * kWarpSize, [&] {
          finish(lane + (start + i * kWarpSize), b.slice(sums, i, 1));
        });
    }
    if (accumulator)
      forOwn(features, [&](const Offset &feature) {
        finish(feature, b.toLane(smem::SourceOp::create(
                            b, b.getF32Type(), accumulator,
                            Offset(0).materialize(b), feature.materialize(b))));
      });
  }

private:
  /// Visits those of `[0, count)` that fall to this thread.
  void forOwn(const Offset &count, function_ref<void(const Offset &)> body) {
    b.forEach(0, countParts(count - thread, threads),
              [&](Offset turn) { body(turn * threads + thread); });
  }

  Value sumScore(const Offset &key) {
    // Unrolled further, the loop would keep the whole query in registers.
    constexpr int64_t kMostLanes = 16;
    int64_t lanes = std::gcd(getFolded(scores).extent, kMostLanes);
    Type f32 = b.getF32Type();
    Point start = query.at(getAcross(scores), key);
    Value score = b.fold(
        0, getFolded(scores).extent / lanes, {b.zeros(1, f32)},
        [&](Offset chunk, Values sum) {
          Point at = start.along(getFolded(scores), chunk * lanes, lanes);
          Value lhs = b.read(scores.input, at, f32);
          Value rhs = b.read(scores.contraction->weights, at, f32);
          for (int64_t i = 0; i < lanes; ++i) {
            Value factor = b.slice(lhs, i, 1);
            sum[0] = math::FmaOp::create(b, factor, b.slice(rhs, i, 1), sum[0]);
          }
          return sum;
        })[0];
    b.keepRolled(score);
    return score;
  }

  /// The last of the maps that come before the softmax.
  const RowPlan &getMasked() const {
    return *std::prev(
        llvm::find_if_not(llvm::drop_begin(middle.members), RowValues::isWide));
  }

  /// The result of that member. A key that a map selects away is not read.
  Value getScore(const Offset &key) {
    Operation *before = arith::ConstantIndexOp::create(b, 0);
    values.moveTo(key, 1);
    Value score = values.evaluate(getMasked());
    // The values on the way to it may end up inside a branch.
    values.moveTo(key, 1);
    // Something must use the score while its ops move.
    auto user = UnrealizedConversionCastOp::create(b, TypeRange(), score);
    for (Operation *op = user; op != before; op = op->getPrevNode())
      if (auto select = dyn_cast<arith::SelectOp>(op))
        op = makeLazy(b, select, before);
    score = user.getOperand(0);
    user.erase();
    return score;
  }

  /// Only the thread of a key ever reads its score, so no barrier is needed.
  void keepScores() {
    values.readFirst = [this](const Offset &key) {
      const RowPlan &maps = middle.members.front();
      return emitStages(b, maps.stages, sumScore(key), values.locate(maps));
    };
    int64_t room = std::min(kKeptScores, getAcross(scores).extent);
    Value kept = b.kernel.addWorkgroupAttribution(
        MemRefType::get(
            room, toSignless(getMasked().result.storedType), AffineMap(),
            b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup)),
        b.getLoc());
    forOwn(min(keys, room),
           [&](const Offset &key) { b.store(getScore(key), kept, key); });
    values.kept = &getMasked();
    values.readKept = [this, room, kept](const Offset &key) {
      auto load = [&] { return b.load(kept, key, 1); };
      if (room == getAcross(scores).extent)
        return load();
      return b.choose(b.isBelow(key, room), load,
                      [&] { return getScore(key); });
    };
  }

  /// The writer's part of the sums of `count` features in each lane, 32 apart.
  Value sumValues(int64_t start, int64_t count) {
    // The values of so many keys are loaded before any is needed.
    constexpr int64_t kKeysAtOnce = 4;
    Type f32 = b.getF32Type();
    auto counts = [&](Value weight) -> Value {
      return arith::CmpFOp::create(
          b, arith::CmpFPredicate::UNE, weight,
          arith::ConstantOp::create(b, b.getF32FloatAttr(0)));
    };
    auto addKey = [&](Value sums, Value weight, const Offset &key) -> Value {
      Point row = result.at(getFolded(output), min(key, keys - 1));
      const Plan::Operand &table = output.contraction->weights;
      auto offsets = llvm::map_to_vector(llvm::seq(count), [&](int64_t i) {
        return row
            .at(getAcross(output), clampIndex(lane + (start + i * kWarpSize),
                                              getAcross(output).extent,
                                              start + (i + 1) * kWarpSize))
            .offsetIn(table);
      });
      Value more = math::FmaOp::create(
          b, vector::BroadcastOp::create(b, sums.getType(), weight),
          b.gather(table, offsets, f32), sums);
      // A masked key adds nothing, even if its value is not finite.
      return arith::SelectOp::create(b, counts(weight), more, sums);
    };
    auto addKeys = [&](Value sums, Value weight, const Offset &block,
                       const Offset &firstLane) {
      Values weights;
      Value any = arith::ConstantIntOp::create(b, 0, 1);
      for (int64_t i = 0; i < kKeysAtOnce; ++i) {
        weights.push_back(b.fetch(weight, firstLane + i));
        any = arith::OrIOp::create(b, any, counts(weights.back()));
      }
      auto addAll = [&] {
        Value more = sums;
        for (int64_t i = 0; i < kKeysAtOnce; ++i)
          more = addKey(more, weights[i], block + firstLane + i);
        return more;
      };
      return b.choose(any, addAll, [&] { return sums; });
    };
    auto addBlock = [&](Offset turn, int64_t, const Values &before) {
      Offset block = turn * threads + thread / kWarpSize * kWarpSize;
      Value weight =
          vector::ExtractOp::create(b, getWeight(block + lane), int64_t(0));
      Offset length = min(max(keys - block, 0), kWarpSize);
      Values after = b.fold(
          0, countParts(length, kKeysAtOnce), before,
          [&](Offset chunk, const Values &sums) -> Values {
            return {addKeys(sums[0], weight, block, chunk * kKeysAtOnce)};
          });
      b.keepRolled(after[0]);
      return after;
    };
    return b.cascade(b.makeDimension(countParts(keys, threads),
                                     llvm::divideCeilSigned(
                                         getAcross(scores).extent, threads)),
                     1, kContractionSpan / kWarpSize, {b.zeros(count, f32)},
                     addBlock,
                     [&](const Values &sum, const Values &part) -> Values {
                       return {b.add(sum[0], part[0])};
                     })[0];
  }

  /// It is zero past the last key.
  Value getWeight(const Offset &key) {
    return b.choose(
        b.isBelow(key, keys),
        [&] {
          values.moveTo(key, 1);
          return b.read(output.input, result, b.getF32Type());
        },
        [&] { return b.zeros(1, b.getF32Type()); });
  }

  void drain(Value sums, Value accumulator, int64_t start, int64_t size) {
    Value partial = vector::FromElementsOp::create(
        b, VectorType::get({1, countLanes(sums), 1}, b.getF32Type()),
        vector::ToElementsOp::create(b, sums).getResults());
    smem::DrainAtOp::create(b, partial, accumulator,
                            llvm::to_vector(llvm::seq(sharing.writers)),
                            b.getRowLayout(), {0, start}, {1, size});
  }

  void finish(const Offset &feature, Value sum) {
    Point point = result.at(getAcross(output), feature);
    b.write(emitStages(b, output.stages, sum, point), output.result, point);
  }

  ThreadBuilder &b;
  const Plan &scores, &output;
  const RowKernel &middle;
  RowValues values;
  Point query, result;
  Sharing sharing;
  int64_t threads;
  Offset thread, lane, keys;
};
} // namespace

Grid cuda::emitAttentionKernel(ThreadBuilder &b, const Attention &attention) {
  int64_t rows = attention.middle.shape.rows;
  b.useAllRegisters();
  Offset row = b.workgroup();
  b.ifBelow(row, b.count(getRowLoops(attention.scores)), rows,
            [&] { AttentionRow(b, attention, row).emit(); });
  return {rows, getSharing(attention.output).writers * kWarpSize};
}
