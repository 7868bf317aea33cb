//===- BoundErrors.cpp - Computes the range of valid results --------------===//
//
// The original ops stay, and compute the reference's values. Beside each one
// whose result may differ between targets, new ops compute the two bounds.
//
//===----------------------------------------------------------------------===//

#include "Intervals.h"
#include "Sums.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SmallBitVector.h"

namespace logos {
#define GEN_PASS_DEF_BOUNDERRORSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
class Bounder {
public:
  explicit Bounder(const Tolerance &tolerance) : tolerance(tolerance) {}

  /// Emits the bounds of `op`'s results at `b`, which is past `op`.
  LogicalResult visit(LaneBuilder &b, Operation *op);

  Interval get(Value value) const {
    return inexact.lookup_or(value, Interval::exactly(value));
  }

private:
  /// How a linalg op's operand reaches the generic that bounds the op.
  struct Port {
    OpOperand *operand;
    /// The position of its first block argument, and how many it has.
    unsigned first = 0, count = 1;
    /// The op that adds to it, if it is the accumulator of a float sum.
    Operation *sum = nullptr;
    Spread spread = Spread::Small;
  };

  bool mayDiffer(Operation *op) const;
  bool repeatsErrors(linalg::LinalgOp op) const;
  LogicalResult visitScalar(LaneBuilder &b, Operation *op);
  LogicalResult visitMovement(LaneBuilder &b, Operation *op);
  LogicalResult visitLinalg(LaneBuilder &b, linalg::LinalgOp op);
  LogicalResult buildBody(LaneBuilder &b, linalg::LinalgOp op,
                          MutableArrayRef<Port> ports, ValueRange arguments);
  void finishSum(LaneBuilder &b, linalg::LinalgOp op, const Port &port,
                 ValueRange statistics);

  /// Whether `op` folds floats, other than by a sum, with inexact terms.
  bool cutsTerms(linalg::LinalgOp op) const {
    return tolerance.extremum > 0 && op.getNumReductionLoops() > 0 &&
           op.getNumDpsInits() > 0 && !matchSum(op, *op.getDpsInitOperand(0)) &&
           isa<FloatType>(op.getRegionOutputArgs().front().getType());
  }

  Tolerance tolerance;
  DenseMap<Value, Interval> inexact;
};
} // namespace

static LogicalResult unsupported(Operation *op) {
  return op->emitOpError("has no error bound");
}

/// Whether `op` is the step of a product, which targets may reassociate.
static bool isProductStep(Operation *op) {
  auto parent = dyn_cast_if_present<linalg::LinalgOp>(op->getParentOp());
  if (!parent || !isa<arith::MulFOp>(op) || parent.getNumReductionLoops() == 0)
    return false;
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    return llvm::is_contained(parent.getRegionOutputArgs(), operand);
  });
}

bool Bounder::mayDiffer(Operation *root) const {
  auto differs = [&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      for (OpOperand &init : structured.getDpsInitsMutable())
        if (matchSum(structured, init) || cutsTerms(structured))
          return true;
    return isa<CallOpInterface>(op) || isApproximate(op) || isProductStep(op) ||
           (tolerance.narrowing > 0 && roundsToBf16(op)) ||
           llvm::any_of(op->getOperands(),
                        [&](Value v) { return inexact.contains(v); });
  };
  return root
      ->walk([&](Operation *op) {
        return differs(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether no inexact input changes along some loop that `op` folds, or along
/// any loop if it folds none. Errors that are the same there do not cancel.
bool Bounder::repeatsErrors(linalg::LinalgOp op) const {
  SmallVector<AffineMap> maps;
  for (OpOperand *input : op.getDpsInputOperands())
    if (!get(input->get()).isExact())
      maps.push_back(op.getMatchingIndexingMap(input));
  if (maps.empty())
    return false;
  llvm::SmallBitVector unused = getUnusedDimsBitVector(maps);
  return llvm::any_of(unused.set_bits(), [&](unsigned loop) {
    return op.getStaticLoopRanges()[loop] > 1 &&
           (op.getNumReductionLoops() == 0 ||
            linalg::isReductionIterator(op.getIteratorTypesArray()[loop]));
  });
}

LogicalResult Bounder::visitScalar(LaneBuilder &b, Operation *op) {
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value v) { return get(v); });
  Value result = op->getResult(0);
  inexact[result] = buildCorners(b, op, result, operands, tolerance);
  return success();
}

/// Whether `op` only selects and moves the floats that it sees.
static bool onlyMoves(Operation *root) {
  return !root->walk([](Operation *op) {
                bool moves =
                    isa_and_present<tensor::TensorDialect, scf::SCFDialect>(
                        op->getDialect()) ||
                    isa<arith::SelectOp, arith::ConstantOp, linalg::PackOp,
                        linalg::UnPackOp>(op);
                bool onIndices =
                    llvm::all_of(op->getOperandTypes(), [](Type type) {
                      return type.isIndex() || type.isInteger(1);
                    });
                return moves || (onIndices && isPure(op))
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted();
}

/// Moves the two bounds as `op` moves the values.
LogicalResult Bounder::visitMovement(LaneBuilder &b, Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  IRMapping lows, highs;
  Spread spread = isa<tensor::SplatOp>(op) ? Spread::Repeated : Spread::Small;
  for (Value value : used) {
    Interval interval = get(value);
    // An uncertain position or condition could select anything.
    if (!interval.isExact() &&
        (value.getType().isIndex() || value.getType().isInteger(1)))
      return unsupported(op);
    lows.map(value, interval.low);
    highs.map(value, interval.high);
    spread = std::max(spread, interval.spread);
  }
  Operation *low = b.clone(*op, lows);
  Operation *high = b.clone(*op, highs);
  for (OpResult result : op->getResults()) {
    unsigned index = result.getResultNumber();
    inexact[result] = {result, low->getResult(index), high->getResult(index),
                       spread};
  }
  return success();
}

LogicalResult Bounder::buildBody(LaneBuilder &b, linalg::LinalgOp op,
                                 MutableArrayRef<Port> ports,
                                 ValueRange arguments) {
  IRMapping values;
  bool repeats = repeatsErrors(op);
  for (const Port &port : ports) {
    BlockArgument original = op.getMatchingBlockArgument(port.operand);
    ValueRange own = arguments.slice(port.first, port.count);
    // Adding to zero leaves just the term.
    values.map(original, port.sum ? b.splat(original, 0.0) : own[0]);
    if (!port.sum && port.count > 1)
      inexact[own[0]] = {own[0], own[1], own[2],
                         repeats ? Spread::Repeated
                                 : get(port.operand->get()).spread};
  }

  for (Operation &original : op.getBlock()->without_terminator()) {
    Operation *copy = b.clone(original, values);
    if (Value held = cutsTerms(op) ? op.getRegionOutputArgs().front() : Value();
        held && llvm::is_contained(original.getOperands(), held))
      for (Value term : copy->getOperands())
        if (term != values.lookup(held) && term.getType() == held.getType())
          inexact[term] = widenByFraction(b, get(term), tolerance.extremum);
    if (failed(visit(b, copy)))
      return failure();
    if (isProductStep(&original))
      inexact[copy->getResult(0)] = widenByUlps(b, get(copy->getResult(0)), 1);
  }

  SmallVector<Value> yielded;
  for (Port &port : ports.take_back(op.getNumDpsInits())) {
    Interval result = get(
        values.lookupOrDefault(op.getMatchingYieldValue(port.operand)->get()));
    port.spread = result.spread;
    if (port.sum)
      yielded.append(
          addTerm(b, arguments.slice(port.first, port.count), result));
    else
      yielded.append({result.value, result.low, result.high});
  }
  linalg::YieldOp::create(b, yielded);
  return success();
}

static Value createEmptyLike(LaneBuilder &b, Value tensor, Type element) {
  return tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), tensor), element);
}

void Bounder::finishSum(LaneBuilder &b, linalg::LinalgOp op, const Port &port,
                        ValueRange statistics) {
  double count = 1;
  for (auto [extent, iterator] :
       llvm::zip_equal(op.getStaticLoopRanges(), op.getIteratorTypesArray()))
    if (iterator == utils::IteratorType::reduction)
      count *= extent;

  Value sum = op.getTiedOpResult(port.operand);
  Interval init = get(port.operand->get());
  SmallVector<Value> inputs{sum, init.value, init.low, init.high};
  llvm::append_range(inputs, statistics);
  SmallVector<Value> outputs(
      2, createEmptyLike(b, sum, getElementTypeOrSelf(sum)));
  unsigned rank = op.getRank(port.operand);
  auto bounds = linalg::GenericOp::create(
      b, ValueRange(outputs).getTypes(), inputs, outputs,
      SmallVector<AffineMap>(inputs.size() + 2, b.getMultiDimIdentityMap(rank)),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange args) {
        Interval result = boundSum(b, args[0], {args[1], args[2], args[3]},
                                   args.slice(4, statistics.size()), count,
                                   port.spread, tolerance);
        linalg::YieldOp::create(b, ValueRange{result.low, result.high});
      });
  inexact[sum] = {sum, bounds.getResult(0), bounds.getResult(1), init.spread};
}

/// Builds a generic over the same loops, in which an inexact operand comes as
/// its value and bounds, and the accumulator of a sum as its statistics.
LogicalResult Bounder::visitLinalg(LaneBuilder &b, linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() || op.hasDynamicShape())
    return unsupported(op);
  SmallVector<Port> ports;
  SmallVector<Value> inputs, outputs;
  SmallVector<AffineMap> maps;
  for (OpOperand &operand : op->getOpOperands()) {
    bool isInit = op.isDpsInit(&operand);
    Interval interval = get(operand.get());
    Operation *sum = isInit ? matchSum(op, operand) : nullptr;
    SmallVector<Value> parts{interval.value};
    if (sum) {
      Value zero = arith::ConstantOp::create(b, b.getF64FloatAttr(0));
      Value empty = createEmptyLike(b, operand.get(), b.getF64Type());
      parts.assign(countSumStatistics(tolerance),
                   linalg::FillOp::create(b, zero, empty).getResult(0));
    } else if (isInit || !interval.isExact()) {
      parts.append({interval.low, interval.high});
    }
    ports.push_back(
        {&operand, unsigned(maps.size()), unsigned(parts.size()), sum});
    (isInit ? outputs : inputs).append(parts);
    maps.append(parts.size(), op.getMatchingIndexingMap(&operand));
  }

  LogicalResult built = success();
  auto bounds = linalg::GenericOp::create(
      b, ValueRange(outputs).getTypes(), inputs, outputs, maps,
      op.getIteratorTypesArray(), [&](OpBuilder &, Location, ValueRange args) {
        built = buildBody(b, op, ports, args);
      });
  if (failed(built))
    return failure();

  for (const Port &port : ArrayRef(ports).take_back(op.getNumDpsInits())) {
    ValueRange own =
        bounds.getResults().slice(port.first - inputs.size(), port.count);
    Value result = op.getTiedOpResult(port.operand);
    if (port.sum)
      finishSum(b, op, port, own);
    else
      inexact[result] = {result, own[1], own[2], port.spread};
  }
  return success();
}

LogicalResult Bounder::visit(LaneBuilder &b, Operation *op) {
  if (isa<tensor::DimOp, cf::AssertOp>(op) || !mayDiffer(op))
    return success();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return visitLinalg(b, structured);
  if (isa_and_present<arith::ArithDialect, math::MathDialect>(
          op->getDialect()) &&
      op->getNumResults() == 1 &&
      op->getResult(0).getType().isIntOrIndexOrFloat())
    return visitScalar(b, op);
  if (onlyMoves(op))
    return visitMovement(b, op);
  return unsupported(op);
}

static LogicalResult boundResults(func::FuncOp function,
                                  const Tolerance &tolerance) {
  if (!function.getBody().hasOneBlock() ||
      llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<BaseMemRefType>))
    return unsupported(function);

  Bounder bounder(tolerance);
  Operation *terminator = function.front().getTerminator();
  for (Operation &op :
       llvm::make_early_inc_range(function.front().without_terminator())) {
    LaneBuilder b(&op);
    b.setInsertionPointAfter(&op);
    if (failed(bounder.visit(b, &op)))
      return failure();
  }

  SmallVector<Value> bounds;
  for (Value result : terminator->getOperands())
    bounds.append({bounder.get(result).low, bounder.get(result).high});
  terminator->setOperands(bounds);
  function.removeResAttrsAttr();
  function.setType(FunctionType::get(function.getContext(),
                                     function.getArgumentTypes(),
                                     terminator->getOperandTypes()));
  return success();
}

namespace {
struct BoundErrors : logos::impl::BoundErrorsPassBase<BoundErrors> {
  using Base::Base;

  void runOnOperation() override {
    if (getOperation().isPublic() &&
        failed(boundResults(getOperation(), {.drift = drift,
                                             .noise = noise,
                                             .extremum = extremum,
                                             .narrowing = narrowing})))
      signalPassFailure();
  }
};
} // namespace
