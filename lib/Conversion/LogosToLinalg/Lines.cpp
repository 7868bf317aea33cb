//===- Lines.cpp - The meaning of sort, cumulate and scatter --------------===//
//
// Linalg cannot say an order, so these become loops on single elements. The
// guards on those elements' indices are the bounds checks.
//
//===----------------------------------------------------------------------===//

#include "Lines.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

namespace {
class LineLowering {
  using Carried = SmallVector<Value>;
  using Body = function_ref<Carried(Value, Carried)>;
  using IntTest = arith::CmpIPredicate;
  using FloatTest = arith::CmpFPredicate;

public:
  explicit LineLowering(Operation *op)
      : b(op->getLoc(), op), along(getLineDimension(op)),
        sizes(getSizes(op->getOperand(0))), indices(sizes.size()) {}

  Carried lower(SortOp op) {
    Value input = op.getInput(), kept = sizes[along];
    if (int64_t count = op.getValues().getType().getDimSize(along);
        ShapedType::isStatic(count)) {
      kept = number(count);
      require(IntTest::ule, kept, sizes[along], "a line is too short");
    }
    auto precedes = [&](Value first, Value second) {
      Value x = read(input, first), y = read(input, second);
      return op.getDescending() ? isLess(y, x) : isLess(x, y);
    };
    Carried start{makeEmpty(op.getValues()), makeEmpty(op.getPositions())};
    return forLines(start, [&](const Carried &results) {
      Value order = findOrder(sizes[along], precedes);
      return loop(kept, results, [&](Value at, Carried next) -> Carried {
        Value from = tensor::ExtractOp::create(b, order, at);
        return {write(quieten(read(input, from)), next[0], at),
                write(arith::IndexCastOp::create(b, b.getI64Type(), from),
                      next[1], at)};
      });
    });
  }

  Carried lower(CumulateOp op) {
    Type element = op.getType().getElementType();
    Type wide = isa<FloatType>(element) ? b.getF64Type() : element;
    arith::AtomicRMWKind kind =
        toArithKind(op.getLogarithmic() ? ReduceKind::Max : op.getKind(), wide);
    Value identity = arith::getIdentityValue(kind, wide, b, b.getLoc());
    auto step = [&](Value at, Carried next) -> Carried {
      Value term = read(op.getInput(), at);
      if (wide != element)
        term = arith::ExtFOp::create(b, wide, term);
      Value total =
          op.getLogarithmic()
              ? addLogarithms(next[1], term)
              : arith::getReductionOp(kind, b, b.getLoc(), next[1], term);
      Value rounded =
          wide == element ? total : arith::TruncFOp::create(b, element, total);
      return {write(rounded, next[0], at), total};
    };
    return forLines({makeEmpty(op)}, [&](Carried results) -> Carried {
      return {loop(sizes[along], {results[0], identity}, step)[0]};
    });
  }

  Carried lower(ScatterOp op) {
    Carried given = getSizes(op.getUpdates()),
            placed = getSizes(op.getPositions());
    auto isShared = [&](size_t axis) {
      return axis != along && op.getPositions().getType().getDimSize(axis) == 1;
    };
    for (auto [axis, size] : llvm::enumerate(given)) {
      if (axis != along)
        require(IntTest::eq, size, sizes[axis], "extents disagree");
      if (!isShared(axis))
        require(IntTest::eq, size, placed[axis], "extents disagree");
    }
    auto step = [&](Value at, Carried next) -> Carried {
      Value update = read(op.getUpdates(), at);
      Carried shared = locate(at);
      for (auto [axis, index] : llvm::enumerate(shared))
        index = isShared(axis) ? number(0) : index;
      Value to = arith::IndexCastOp::create(
          b, b.getIndexType(),
          tensor::ExtractOp::create(b, op.getPositions(), shared));
      if (std::optional<ReduceKind> kind = op.getKind())
        update = arith::getReductionOp(toArithKind(*kind, update.getType()), b,
                                       b.getLoc(), read(next[0], to), update);
      return {write(update, next[0], to)};
    };
    return forLines({op.getDestination()}, [&](const Carried &results) {
      return loop(given[along], results, step);
    });
  }

private:
  template <typename Op>
  Value apply(Value x, Value y) {
    return Op::create(b, x, y);
  }
  Value number(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  Value compare(IntTest test, Value x, Value y) {
    return arith::CmpIOp::create(b, test, x, y);
  }
  Value compare(FloatTest test, Value x, Value y) {
    return arith::CmpFOp::create(b, test, x, y);
  }
  Value select(Value condition, Value x, Value y) {
    return arith::SelectOp::create(b, condition, x, y);
  }
  void require(IntTest test, Value x, Value y, StringRef message) {
    cf::AssertOp::create(b, compare(test, x, y), message);
  }

  Carried getSizes(Value tensor) {
    return getValueOrCreateConstantIndexOp(
        b, b.getLoc(), tensor::getMixedSizes(b, b.getLoc(), tensor));
  }

  Value makeEmpty(Value result) {
    auto type = cast<RankedTensorType>(result.getType());
    Carried dynamic;
    for (auto [extent, size] : llvm::zip_equal(type.getShape(), sizes))
      if (ShapedType::isDynamic(extent))
        dynamic.push_back(size);
    return tensor::EmptyOp::create(b, type, dynamic);
  }

  /// The indices of an element of the current line.
  Carried locate(Value position) {
    indices[along] = position;
    return indices;
  }
  Value read(Value tensor, Value position) {
    return tensor::ExtractOp::create(b, tensor, locate(position));
  }
  Value write(Value element, Value tensor, Value position) {
    return tensor::InsertOp::create(b, element, tensor, locate(position));
  }

  Carried loop(Value count, const Carried &initial, Body body) {
    Value zero = number(0), one = number(1);
    // The builder that the callback is given is `b`.
    return scf::ForOp::create(
               b, zero, count, one, initial,
               [&](OpBuilder &, Location, Value index, ValueRange carried) {
                 scf::YieldOp::create(b, body(index, carried));
               })
        .getResults();
  }

  Carried forLines(const Carried &initial, function_ref<Carried(Carried)> body,
                   size_t axis = 0) {
    if (axis == sizes.size())
      return body(initial);
    if (axis == along)
      return forLines(initial, body, axis + 1);
    return loop(sizes[axis], initial, [&](Value index, const Carried &next) {
      indices[axis] = index;
      return forLines(next, body, axis + 1);
    });
  }

  Value isLess(Value x, Value y) {
    if (!isa<FloatType>(x.getType()))
      return compare(IntTest::slt, x, y);
    Value isNumber = compare(FloatTest::ORD, x, x);
    return apply<arith::AndIOp>(isNumber, compare(FloatTest::ULT, x, y));
  }

  Value quieten(Value x) {
    auto type = dyn_cast<FloatType>(x.getType());
    if (!type)
      return x;
    Value nan = arith::ConstantFloatOp::create(
        b, type, APFloat::getQNaN(type.getFloatSemantics()));
    return select(compare(FloatTest::UNO, x, x), nan, x);
  }

  Value addLogarithms(Value x, Value y) {
    Value high = apply<arith::MaximumFOp>(x, y),
          gap = apply<arith::SubFOp>(apply<arith::MinimumFOp>(x, y), high);
    Value sum = apply<arith::AddFOp>(
        high, math::Log1pOp::create(b, math::ExpOp::create(b, gap)));
    // Equal infinities have no gap.
    return select(compare(FloatTest::UNO, gap, gap), high, sum);
  }

  /// The positions below `count` in order, by merging runs that double.
  Value findOrder(Value count, function_ref<Value(Value, Value)> precedes) {
    Value zero = number(0), one = number(1);
    auto makeList = [&]() -> Value {
      return tensor::EmptyOp::create(b, ArrayRef(ShapedType::kDynamic),
                                     b.getIndexType(), count);
    };
    Carried order = loop(count, {makeList()}, [&](Value at, Carried list) {
      return Carried{tensor::InsertOp::create(b, at, list[0], at)};
    });
    Value last = apply<arith::SubIOp>(apply<arith::MaxUIOp>(count, one), one);
    Value zeros = math::CountLeadingZerosOp::create(
        b, arith::IndexCastOp::create(b, b.getI64Type(), last));
    Value passes = arith::IndexCastOp::create(b, b.getIndexType(), zeros);
    passes = apply<arith::SubIOp>(number(64), passes);
    return loop(passes, order, [&](Value pass, Carried runs) -> Carried {
      Value width = apply<arith::ShLIOp>(one, pass);
      Value pair = apply<arith::AddIOp>(width, width);
      // It carries how many have been taken from the first run of a pair.
      auto step = [&](Value at, Carried next) -> Carried {
        Value done = apply<arith::RemUIOp>(at, pair);
        Value start = apply<arith::SubIOp>(at, done);
        Value taken = select(compare(IntTest::eq, done, zero), zero, next[1]);
        Value i = apply<arith::AddIOp>(start, taken);
        Value j = apply<arith::SubIOp>(apply<arith::AddIOp>(at, width), taken);
        auto peek = [&](Value index) -> Value {
          return tensor::ExtractOp::create(b, runs[0],
                                           apply<arith::MinUIOp>(index, last));
        };
        Value left = peek(i), right = peek(j);
        Value hasRight = apply<arith::SubIOp>(done, taken);
        hasRight = compare(IntTest::ult, hasRight, width);
        hasRight =
            apply<arith::AndIOp>(hasRight, compare(IntTest::ult, j, count));
        Value wins = precedes(right, left);
        wins = apply<arith::OrIOp>(wins, compare(IntTest::eq, taken, width));
        wins = apply<arith::AndIOp>(wins, hasRight);
        return {
            tensor::InsertOp::create(b, select(wins, right, left), next[0], at),
            select(wins, taken, apply<arith::AddIOp>(taken, one))};
      };
      return {loop(count, {makeList(), zero}, step)[0]};
    })[0];
  }

  ImplicitLocOpBuilder b;
  unsigned along;
  /// The extents of the first operand, and the indices of the current line.
  Carried sizes, indices;
};
} // namespace

void meaning::lowerLineOps(Operation *root) {
  root->walk([](Operation *op) {
    TypeSwitch<Operation *>(op).Case<SortOp, CumulateOp, ScatterOp>(
        [](auto typed) {
          IRRewriter(typed).replaceOp(typed, LineLowering(typed).lower(typed));
        });
  });
}
