//===- PlanToLinalg.cpp - The meaning of nests ----------------------------===//
//
// Tensors are flattened, and strides become indexing maps. Those cannot bound
// the loops, so each op also takes an empty tensor with their extents.
//
//===----------------------------------------------------------------------===//

#include "Lines.h"

#include "logos/Analysis/Loops.h"
#include "logos/Conversion/Passes.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTPLANTOLINALGPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
class NestLowering {
  using Reader = function_ref<Value(const Plan::Operand &)>;

public:
  explicit NestLowering(plan::NestOp nest)
      : plan(Plan::of(nest)), b(nest.getLoc(), nest),
        keptCount(llvm::count(nest.getFolded(), false)) {}

  Value lower() {
    Type stored = toSignless(plan.resultType.getElementType());
    Value result = plan.destination ? flatten(plan.destination)
                                    : fill(plan.resultType.getNumElements(),
                                           b.getZeroAttr(stored));
    if (plan.isShifted()) {
      result = copyShifted(result);
    } else {
      Value part = write(cutToReach(result, plan.result));
      result = b.createOrFold<tensor::InsertSliceOp>(
          part, result, ArrayRef<OpFoldResult>(b.getIndexAttr(0)),
          tensor::getMixedSizes(b, b.getLoc(), part),
          ArrayRef<OpFoldResult>(b.getIndexAttr(1)));
    }
    return buildBitcast(b, buildReshape(b, result, plan.resultType.getShape()),
                        plan.resultType.getElementType());
  }

private:
  Value flatten(Value tensor) {
    auto type = cast<ShapedType>(tensor.getType());
    return buildReshape(
        b, buildBitcast(b, tensor, toSignless(type.getElementType())),
        type.getNumElements());
  }

  Value fill(ArrayRef<int64_t> shape, TypedAttr value) {
    Value scalar = arith::ConstantOp::create(b, value);
    Value empty = tensor::EmptyOp::create(b, shape, value.getType());
    return linalg::FillOp::create(b, scalar, empty).getResult(0);
  }

  Value number(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }

  SmallVector<int64_t> getExtents(size_t first, size_t end) const {
    return llvm::map_to_vector(llvm::seq(first, end), [&](size_t loop) {
      return plan.loops[loop].extent;
    });
  }

  AffineMap getMap(const Plan::Operand &operand, size_t loops) {
    AffineExpr position = b.getAffineConstantExpr(operand.offset);
    for (size_t loop : llvm::seq(loops))
      position = position + b.getAffineDimExpr(loop) * operand.strides[loop];
    return AffineMap::get(loops, 0, position);
  }

  /// The start of `flat`, up to the last element that `operand` visits. Linalg
  /// takes no more where a map is one loop.
  Value cutToReach(Value flat, const Plan::Operand &operand) {
    int64_t reach = operand.offset + 1;
    for (auto [loop, stride] : llvm::zip_equal(plan.loops, operand.strides))
      reach += (loop.extent - 1) * stride;
    return b.createOrFold<tensor::ExtractSliceOp>(
        flat, ArrayRef<OpFoldResult>(b.getIndexAttr(0)),
        ArrayRef<OpFoldResult>(b.getIndexAttr(reach)),
        ArrayRef<OpFoldResult>(b.getIndexAttr(1)));
  }

  Value locate(const Plan::Operand &operand, ValueRange indices) {
    Value position = number(operand.offset);
    for (auto [index, stride] : llvm::zip(indices, operand.strides))
      position = arith::AddIOp::create(
          b, position, arith::MulIOp::create(b, index, number(stride)));
    return position;
  }

  static int64_t countShare(const Plan::Operand &operand) {
    return plan::countPacked(operand.storedType, operand.value.getType());
  }

  /// An element of an operand that has several in each of its `bytes`.
  Value unpack(const Plan::Operand &operand, Value bytes, Value position) {
    Value share = number(countShare(operand));
    Value byte = tensor::ExtractOp::create(
        b, bytes, Value(arith::DivUIOp::create(b, position, share)));
    Value shift = arith::MulIOp::create(
        b, arith::RemUIOp::create(b, position, share),
        number(operand.storedType.getIntOrFloatBitWidth()));
    return arith::TruncIOp::create(
        b, operand.storedType,
        arith::ShRUIOp::create(
            b, byte, arith::IndexCastOp::create(b, b.getI8Type(), shift)));
  }

  Value convert(Value element, Type from, Type to) {
    return convertScalarToDtype(b, b.getLoc(), element, toSignless(to),
                                isUnsigned(from));
  }

  Value widen(Value element, const Plan::Operand &operand) {
    Type type = operand.storedType;
    for (auto [wider, zeroPoint] : operand.widenings) {
      element = convert(element, std::exchange(type, wider), wider);
      if (zeroPoint != 0)
        element = arith::SubIOp::create(
            b, element, arith::ConstantIntOp::create(b, wider, zeroPoint));
    }
    return element;
  }

  Value runStages(ArrayRef<Plan::Stage> stages, Value element, Reader read) {
    for (const Plan::Stage &stage : stages) {
      const auto *map = std::get_if<Plan::Map>(&stage);
      if (!map) {
        element =
            buildCast(b, element, toSignless(std::get<Plan::Cast>(stage).type));
        continue;
      }
      IRMapping values;
      values.map(map->body->getArgument(0), element);
      values.map(map->body->getArguments().drop_front(),
                 llvm::map_to_vector(map->operands, read));
      for (Operation &op : map->body->without_terminator())
        b.clone(op, values);
      element = values.lookup(map->body->getTerminator()->getOperand(0));
    }
    return element;
  }

  /// What `compute` gives where the loops are within their limits.
  Value guard(ValueRange indices, Value otherwise,
              function_ref<Value()> compute) {
    Value runs;
    for (auto [index, loop] : llvm::zip(indices, plan.loops)) {
      if (!loop.limit)
        continue;
      Value below = arith::CmpIOp::create(b, arith::CmpIPredicate::slt, index,
                                          loop.limit);
      runs = runs ? arith::AndIOp::create(b, runs, below) : below;
    }
    if (!runs)
      return compute();
    return scf::IfOp::create(
               b, runs,
               [&](OpBuilder &, Location) {
                 scf::YieldOp::create(b, compute());
               },
               [&](OpBuilder &, Location) {
                 scf::YieldOp::create(b, otherwise);
               })
        .getResult(0);
  }

  /// A linalg.generic on the first `loops`, which can read `operands`. Its
  /// first input is `bounds`, which the loops from `firstBound` on walk.
  Value buildGeneric(
      size_t loops, Value bounds, size_t firstBound,
      ArrayRef<const Plan::Operand *> operands, Value init, AffineMap initMap,
      function_ref<Value(ValueRange arguments, ValueRange indices, Reader)>
          body) {
    SmallVector<Value> inputs{bounds};
    SmallVector<AffineMap> maps{AffineMap::getMinorIdentityMap(
        loops, loops - firstBound, b.getContext())};
    DenseMap<const Plan::Operand *, size_t> places;
    DenseMap<const Plan::Operand *, Value> bytes;
    for (const Plan::Operand *operand : operands) {
      if (!operand->value || operand->isTable)
        continue;
      if (countShare(*operand) != 1) {
        bytes[operand] = flatten(operand->value);
        continue;
      }
      places[operand] = inputs.size();
      inputs.push_back(cutToReach(flatten(operand->value), *operand));
      maps.push_back(getMap(*operand, loops));
    }
    maps.push_back(initMap);
    SmallVector<utils::IteratorType> kinds(keptCount,
                                           utils::IteratorType::parallel);
    kinds.resize(loops, utils::IteratorType::reduction);

    auto build = [&](OpBuilder &, Location, ValueRange arguments) {
      auto indices =
          llvm::map_to_vector(llvm::seq(loops), [&](size_t loop) -> Value {
            return linalg::IndexOp::create(b, loop);
          });
      auto read = [&](const Plan::Operand &operand) {
        if (!operand.value)
          return locate(operand, indices);
        if (operand.isTable)
          return operand.value;
        Value packed = bytes.lookup(&operand);
        return widen(packed ? unpack(operand, packed, locate(operand, indices))
                            : arguments[places.at(&operand)],
                     operand);
      };
      linalg::YieldOp::create(b, body(arguments, indices, read));
    };
    return linalg::GenericOp::create(b, init.getType(), inputs, init, maps,
                                     kinds, build)
        .getResult(0);
  }

  Value multiply(Reader read) {
    auto take = [&](const Plan::Operand &side) {
      return convert(read(side), side.getType(),
                     plan::getWorkingType(side.getType()));
    };
    Value lhs = take(plan.input), rhs = take(plan.contraction->weights);
    if (plan.contraction->product == Product::Xor)
      return arith::XOrIOp::create(b, lhs, rhs);
    if (isa<FloatType>(lhs.getType()))
      return arith::MulFOp::create(b, lhs, rhs);
    return arith::MulIOp::create(b, lhs, rhs);
  }

  /// Folds what the stages `before` give, into a tensor of the loops that are
  /// kept.
  Value fold(ArrayRef<Plan::Stage> before,
             ArrayRef<const Plan::Operand *> operands) {
    Type type = plan::getWorkingType(plan.input.getType());
    Plan::Reduce reduce =
        plan.contraction
            ? Plan::Reduce::get(toArithKind(ReduceKind::Add, type), type)
            : std::get<Plan::Reduce>(*plan.getReduce());
    size_t loops = plan.loops.size();
    return buildGeneric(
        loops,
        tensor::EmptyOp::create(b, getExtents(keptCount, loops), b.getI8Type()),
        keptCount, operands, fill(getExtents(0, keptCount), reduce.identity),
        b.getMultiDimIdentityMap(loops).getSliceMap(0, keptCount),
        [&](ValueRange arguments, ValueRange indices, Reader read) {
          Value term = guard(
              indices, arith::ConstantOp::create(b, reduce.identity), [&] {
                return plan.contraction
                           ? multiply(read)
                           : runStages(before, read(plan.input), read);
              });
          return arith::getReductionOp(reduce.combiner, b, b.getLoc(),
                                       arguments.back(), term);
        });
  }

  Value write(Value result) {
    ArrayRef<Plan::Stage> stages = plan.stages;
    SmallVector<const Plan::Operand *> all = plan.getOperands();
    ArrayRef<const Plan::Operand *> operands = all;
    Value folded;
    if (plan.folds()) {
      size_t before = plan.contraction ? 0 : plan.getReduce() - stages.data();
      size_t taken = plan.contraction ? 2 : 1;
      if (before != 0)
        taken += std::get<Plan::Map>(stages.front()).operands.size();
      folded = fold(stages.take_front(before), operands.take_front(taken));
      stages = stages.drop_front(plan.contraction ? 0 : before + 1);
      operands = operands.drop_front(taken);
    }
    return buildGeneric(
        keptCount,
        folded ? folded
               : tensor::EmptyOp::create(b, getExtents(0, keptCount),
                                         b.getI8Type()),
        0, operands, result, getMap(plan.result, keptCount),
        [&](ValueRange arguments, ValueRange indices, Reader read) {
          return guard(indices, arguments.back(), [&] {
            return runStages(
                stages, folded ? arguments.front() : read(plan.input), read);
          });
        });
  }

  Value copyShifted(Value result) {
    Value source = flatten(plan.input.value), zero = number(0), one = number(1);
    auto clamp = [&](Value value, Value most) -> Value {
      return arith::MinSIOp::create(b, arith::MaxSIOp::create(b, value, zero),
                                    most);
    };
    SmallVector<Value> counts, last;
    for (const Plan::Loop &loop : plan.loops) {
      Value extent = number(loop.extent);
      counts.push_back(loop.limit ? clamp(loop.limit, extent) : extent);
      last.push_back(arith::SubIOp::create(b, counts.back(), one));
    }
    auto locateShifted = [&](const Plan::Operand &operand, Value shift,
                             ValueRange indices) -> Value {
      int64_t size = cast<ShapedType>(operand.value.getType()).getNumElements();
      Value room =
          arith::SubIOp::create(b, number(size - 1), locate(operand, last));
      return arith::AddIOp::create(b, locate(operand, indices),
                                   clamp(shift ? shift : zero, room));
    };
    return scf::buildLoopNest(
               b, b.getLoc(), SmallVector<Value>(counts.size(), zero), counts,
               SmallVector<Value>(counts.size(), one), result,
               [&](OpBuilder &, Location, ValueRange indices,
                   ValueRange carried) -> scf::ValueVector {
                 Value element = tensor::ExtractOp::create(
                     b, source,
                     locateShifted(plan.input, plan.readShift, indices));
                 element = runStages(plan.stages, widen(element, plan.input),
                                     nullptr);
                 return {tensor::InsertOp::create(
                     b, element, carried.front(),
                     locateShifted(plan.result, plan.writeShift, indices))};
               })
        .results.front();
  }

  const Plan plan;
  /// The builders that upstream hands to callbacks are this one.
  ImplicitLocOpBuilder b;
  size_t keptCount;
};

struct ConvertPlanToLinalg
    : logos::impl::ConvertPlanToLinalgPassBase<ConvertPlanToLinalg> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(plan::expandIntoNests);
    plan::splitKernels(module);
    raiseLineOps(module);
    module.walk([](plan::NestOp nest) {
      nest.replaceAllUsesWith(NestLowering(nest).lower());
      nest.erase();
    });
  }
};
} // namespace
