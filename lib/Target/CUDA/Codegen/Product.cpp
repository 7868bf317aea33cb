//===- Product.cpp - A box of a product, with K split over warps ----------===//

#include "Fragments.h"
#include "Kernels.h"

#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// The sums of a fragment that one lane holds.
constexpr int64_t kLaneSums = kFragmentRows * kFragmentColumns / kWarpSize;

/// Where mma leaves sum `element` of a lane: a row and a column of a fragment.
template <typename Index, typename Element>
static std::pair<Index, Index> placeSum(const Index &line, const Index &run,
                                        const Element &low,
                                        const Element &high) {
  return {run * 2 + low, line + high * (kFragmentColumns / 2)};
}

static NVVM::MMATypes toMmaType(Type type) {
  if (type.isInteger())
    return isUnsigned(type) ? NVVM::MMATypes::u8 : NVVM::MMATypes::s8;
  return type.isF16() ? NVVM::MMATypes::f16 : NVVM::MMATypes::bf16;
}

namespace {
class ProductKernel {
public:
  ProductKernel(ThreadBuilder &b, const Plan &plan, const Tiling &tiling,
                ValueRange rowBuffers, ValueRange columnBuffers)
      : b(b), plan(plan), t(tiling), rows(b, plan, t, t.rows, rowBuffers),
        columns(b, plan, t, t.columns, columnBuffers),
        perColumn(columnBuffers.size()), height(t.rows.boxFragments()),
        width(t.columns.boxFragments()),
        stepsEach(llvm::divideCeilSigned(t.steps(), t.sharing.writers)) {
    thread = b.thread();
    writer = thread / kWarpSize;
    line = thread % kWarpSize / kLanesPerLine;
    run = thread % kLanesPerLine;
    // Workgroups that read the same columns run together, and share them in L2.
    Offset box = b.workgroup();
    firstRow = box % t.rows.boxes() * t.rows.boxLines;
    box = box / t.rows.boxes();
    firstColumn = box % t.columns.boxes() * t.columns.boxLines;
    matrix = box / t.columns.boxes();
  }

  void emit() {
    b.ifBelow(matrix, b.count(t.batch.loops), t.batch.size, [&] {
      ifExists(firstRow, t.rows,
               [&] { ifExists(firstColumn, t.columns, [&] { emitBox(); }); });
    });
  }

private:
  /// A box that lies past a limit does nothing.
  void ifExists(const Offset &first, const Side &side,
                function_ref<void()> body) {
    b.ifBelow(first, b.count(side.lines.loops), side.lines.size, body);
  }

  void emitBox() {
    Values sums = sumSteps();
    if (!t.usesTensorCores)
      sums = gatherRuns(sums);
    if (t.sharing.writers == 1)
      return finishInRegisters(sums);
    for (int64_t first = 0; first < height; first += t.passFragments)
      finishPass(sums, first);
  }

  /// The writer's step number `index`.
  struct Step {
    Offset index;
    bool ragged = false;
  };

  Step getStep(int64_t index) const {
    return {index, index == stepsEach - 1 &&
                       t.k.size % (t.stepSize() * t.sharing.writers) != 0};
  }

  Fragments::Position locate(const Offset &ofLine, const Step &step) {
    return {matrix, ofLine, run, step.index * t.sharing.writers + writer,
            step.ragged};
  }

  /// The elements of each fragment of columns, from what `prefetch` gave.
  Values unpackColumns(ArrayRef<Value> operands, const Step &step) {
    return llvm::map_to_vector(llvm::seq(width), [&](int64_t c) {
      return columns.unpack(operands.slice(c * perColumn, perColumn),
                            locate(line, step));
    });
  }

  /// The operands that are loaded ahead: the columns, then those of the rows.
  Values prefetch(const Step &step) {
    Values operands;
    for (int64_t c = 0; c < width; ++c)
      operands.append(columns.load(
          locate(firstColumn + line + c * kFragmentColumns, step)));
    for (int64_t r = 0; t.usesTensorCores && r < height; ++r)
      operands.append(
          rows.load(locate(firstRow + line + r * kFragmentRows, step)));
    // LLVM would merge the load before the loop with the one for the next turn,
    // into one that comes just before its use.
    for (Value &operand : operands)
      operand = LLVM::FreezeOp::create(b, operand);
    return operands;
  }

  /// Sums the writer's steps in order. As each is consumed, its registers are
  /// given to the loads of the one `depth` later.
  Values sumSteps() {
    int64_t depth = std::min(t.depth, stepsEach);
    int64_t count = width * (t.usesTensorCores ? height : t.rows.boxLines);
    Values state(count, b.zeros(t.usesTensorCores ? kLaneSums : 2, t.sumType));
    for (int64_t i = 0; i < depth; ++i)
      state.append(prefetch(getStep(i)));
    int64_t perStep = (int64_t(state.size()) - count) / depth;
    // The sums of a writer's finished spans of K then follow the operands.
    int64_t spanSteps = kContractionSpan / t.stepSize();
    bool addsSpans = stepsEach > spanSteps && !t.sumType.isInteger();
    if (addsSpans)
      state.append(count, Value(state.front()));
    auto endSpan = [&](Values now) {
      for (int64_t i = 0; i < count; ++i) {
        Value &total = now[now.size() - count + i];
        total = b.add(total, now[i]);
        now[i] = b.zeros(countLanes(total), t.sumType);
      }
      return now;
    };
    auto advance = [&](Values &now, int64_t slot, const Step &step,
                       std::optional<Step> next) {
      if (addsSpans)
        now = b.ifEqual(
            step.index % spanSteps, 0, [&] { return endSpan(now); },
            [&] { return now; });
      auto operands =
          MutableArrayRef(now).slice(count + slot * perStep, perStep);
      if (t.usesTensorCores)
        multiplyFragments(now, operands, step);
      else
        multiplyScalars(now, operands, step);
      if (next)
        llvm::copy(prefetch(*next), operands.begin());
    };

    int64_t whole = stepsEach - getStep(stepsEach - 1).ragged;
    int64_t turns = std::max<int64_t>(whole / depth - 1, 0);
    state = b.fold(0, turns, state, [&](Offset turn, Values now) {
      for (int64_t slot = 0; slot < depth; ++slot) {
        Offset index = turn * depth + slot;
        advance(now, slot, {index}, Step{index + depth});
      }
      return now;
    });
    if (turns > 1)
      b.keepRolled(state.front());
    for (int64_t i = turns * depth; i < stepsEach; ++i)
      advance(state, i % depth, getStep(i),
              i + depth < stepsEach ? std::optional(getStep(i + depth))
                                    : std::nullopt);
    if (addsSpans)
      return Values(ArrayRef<Value>(endSpan(state)).take_back(count));
    state.truncate(count);
    return state;
  }

  Values getRegisters(Value words, int64_t first, int64_t count) {
    Values registers;
    for (int64_t i = first; i < first + count; ++i) {
      Value word = vector::ExtractOp::create(b, words, i);
      if (t.rows.type.isF16())
        word = b.bitcast(b.toLane(word), t.rows.type);
      registers.push_back(word);
    }
    return registers;
  }

  void multiplyFragments(Values &sums, ArrayRef<Value> operands,
                         const Step &step) {
    Values weights = t.columns.staysNarrow()
                         ? unpackColumns(operands, step)
                         : Values(operands.take_front(width));
    for (Value &words : weights)
      words = b.bitcast(words, b.getI32Type());
    auto resultType = LLVM::LLVMStructType::getLiteral(
        b.getContext(), SmallVector<Type>(kLaneSums, t.sumType));
    std::optional<NVVM::MMAIntOverflow> overflow;
    if (t.sumType.isInteger())
      overflow = NVVM::MMAIntOverflow::wrapped;
    for (int64_t half = 0; half < 2; ++half) {
      for (int64_t i = 0; i < height * width; ++i) {
        Values lhs = getRegisters(weights[i % width], 4 * half, 4);
        Values rhs =
            getRegisters(operands[width * perColumn + i / width], 2 * half, 2);
        Values lanes = vector::ToElementsOp::create(b, sums[i]).getResults();
        Value result = NVVM::MmaOp::create(
            b, resultType, lhs, rhs, lanes,
            {kFragmentColumns, kFragmentRows, t.stepSize() / 2}, std::nullopt,
            overflow,
            std::array{toMmaType(t.columns.type), toMmaType(t.rows.type)},
            std::array{NVVM::MMALayout::row, NVVM::MMALayout::col});
        for (auto [position, lane] : llvm::enumerate(lanes))
          lane = LLVM::ExtractValueOp::create(b, result, int64_t(position));
        sums[i] = vector::FromElementsOp::create(b, sums[i].getType(), lanes);
      }
    }
  }

  Value multiplyAdd(Value lhs, Value rhs, Value sum) {
    if (!t.sumType.isInteger())
      return math::FmaOp::create(b, lhs, rhs, sum);
    Value term = plan.contraction->product == Product::Xor
                     ? Value(arith::XOrIOp::create(b, lhs, rhs))
                     : arith::MulIOp::create(b, lhs, rhs);
    return arith::AddIOp::create(b, sum, term);
  }

  /// A lane has a pair of sums, over its runs of K, for each row and each
  /// fragment of columns.
  void multiplyScalars(Values &sums, ArrayRef<Value> operands,
                       const Step &step) {
    Values pairs = unpackColumns(operands, step);
    for (int64_t row = 0; row < t.rows.boxLines; ++row) {
      Fragments::Position at = locate(firstRow + row, step);
      Value elements = rows.unpack(rows.load(at), at);
      for (int64_t k = 0; k < t.laneRun(); ++k) {
        Value element =
            vector::ShuffleOp::create(b, elements, elements, ArrayRef{k, k});
        for (int64_t c = 0; c < width; ++c) {
          Value &sum = sums[row * width + c];
          sum = multiplyAdd(b.slice(pairs[c], 2 * k, 2), element, sum);
        }
      }
    }
  }

  /// Adds up the four lanes of a line, and deals the rows out as mma would.
  Values gatherRuns(const Values &pairs) {
    arith::AtomicRMWKind add = toArithKind(ReduceKind::Add, t.sumType);
    Value zero = arith::ConstantOp::create(b, b.getZeroAttr(t.sumType));
    SmallVector<Values> fragments(height * width, Values(kLaneSums, zero));
    for (auto [i, pair] : llvm::enumerate(pairs)) {
      int64_t row = i / width;
      Value isMine =
          arith::CmpIOp::create(b, arith::CmpIPredicate::eq, run.materialize(b),
                                Offset(row % kFragmentRows / 2).materialize(b));
      for (int64_t high = 0; high < 2; ++high) {
        Value sum = vector::ExtractOp::create(b, pair, high);
        for (int64_t distance = 1; distance < kLanesPerLine; distance *= 2)
          sum = arith::getReductionOp(add, b, b.getLoc(), sum,
                                      b.exchange(sum, distance));
        Value &slot = fragments[row / kFragmentRows * width + i % width]
                               [2 * high + row % 2];
        slot = arith::SelectOp::create(b, isMine, sum, slot);
      }
    }
    return llvm::map_to_vector(fragments, [&](const Values &lanes) -> Value {
      return vector::FromElementsOp::create(
          b, VectorType::get(kLaneSums, t.sumType), lanes);
    });
  }

  /// Runs the epilogue on the sum of one cell of the box, if it is an output.
  void finishCell(const Offset &row, const Offset &column,
                  function_ref<Value()> getSum) {
    Offset m = firstRow + row;
    Offset n = firstColumn + column;
    auto within = [&](const Offset &index, const Side &side,
                      function_ref<void()> body) {
      b.ifBelow(index, b.count(side.lines.loops), side.reach(), body);
    };
    within(m, t.rows, [&] {
      within(n, t.columns, [&] {
        Point point = b.locate(Point(plan), t.batch.loops, matrix);
        point = b.locate(point, t.rows.lines.loops, m);
        point = b.locate(point, t.columns.lines.loops, n);
        b.write(emitStages(b, plan.stages, b.toLane(getSum()), point),
                plan.result, point);
      });
    });
  }

  void finishInRegisters(const Values &sums) {
    for (int64_t i = 0; i < height * width; ++i) {
      for (int64_t element = 0; element < kLaneSums; ++element) {
        auto place = placeSum(line, run, element % 2, element / 2);
        auto getSum = [&]() -> Value {
          return vector::ExtractOp::create(b, sums[i], element);
        };
        Offset row = place.first + i / width * kFragmentRows;
        b.ifBelow(row, t.rows.boxLines, height * kFragmentRows, [&] {
          finishCell(row, place.second + i % width * kFragmentColumns, getSum);
        });
      }
    }
  }

  /// Sums some fragments of rows over the writers. Adjacent threads then read
  /// back adjacent columns.
  void finishPass(const Values &sums, int64_t first) {
    Values lanes;
    for (Value sum :
         ArrayRef(sums).slice(first * width, t.passFragments * width))
      llvm::append_range(lanes,
                         vector::ToElementsOp::create(b, sum).getResults());
    Value partial = vector::FromElementsOp::create(
        b, VectorType::get({t.passFragments, width, kLaneSums}, t.sumType),
        lanes);
    AffineExpr lane = b.getAffineDimExpr(0), element = b.getAffineDimExpr(1);
    auto [rowOf, columnOf] =
        placeSum(lane.floorDiv(kLanesPerLine), lane % kLanesPerLine,
                 element % 2, element.floorDiv(2));
    smem::AccumulatorType type = t.getAccumulator();
    Value accumulator =
        b.drain(type, firstColumn.materialize(b), partial,
                AffineMap::get(2, 0, {rowOf, columnOf}, b.getContext()));

    int64_t cells = type.getRows() * type.getColumns();
    int64_t threads = t.sharing.writers * kWarpSize;
    int64_t turns = llvm::divideCeilSigned(cells, threads);
    b.forEach(0, turns, [&](Offset turn) {
      Offset cell = turn * threads + thread;
      b.ifBelow(cell, cells, turns * threads, [&] {
        Offset row = cell / type.getColumns();
        Offset column = cell % type.getColumns();
        finishCell(row + first * kFragmentRows, column, [&]() -> Value {
          return smem::SourceOp::create(b, t.sumType, accumulator,
                                        row.materialize(b),
                                        column.materialize(b));
        });
      });
    });
  }

  ThreadBuilder &b;
  const Plan &plan;
  const Tiling &t;
  Fragments rows, columns;
  /// The values that a lane loads for a fragment of columns.
  size_t perColumn;
  /// The box, in fragments.
  int64_t height, width;
  int64_t stepsEach;
  Offset thread, writer, line, run;
  /// The box's matrix, and its first line on each side.
  Offset matrix, firstRow, firstColumn;
};
} // namespace

Grid cuda::emitProductKernel(ThreadBuilder &b, const Plan &plan,
                             const Tiling &tiling, ValueRange rows,
                             ValueRange columns) {
  b.useAllRegisters();
  ProductKernel(b, plan, tiling, rows, columns).emit();
  return {tiling.workgroups(), tiling.sharing.writers * kWarpSize};
}
