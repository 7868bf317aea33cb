//===- RoundingNoise.cpp - Makes a program err as a target may, and more --===//
//
// docs/checking.md explains the constants.
//
//===----------------------------------------------------------------------===//

#include "logos/Transforms/RoundingNoise.h"

#include "NoiseBuilder.h"
#include "Sums.h"
#include "ValueFlow.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;

/// The most noise, in units of u: of an approximate function, which errs by at
/// most 7 ulp, or 14 u; and of one rounding that a target may do otherwise.
constexpr double kFunctionNoise = 32, kRoundingNoise = 8;
/// Of a rounding to a small float, and to a whole number, whose direction is as
/// good as random.
constexpr double kNarrowingNoise = 4, kWholeNoise = 1.5;
/// In units of f32's u: just enough to move a tie.
constexpr double kTieNoise = 4;

/// The element type of `op`'s result, if it is arithmetic on floats of at most
/// 64 bits.
static FloatType getComputedFloat(Operation *op) {
  if (!isa_and_present<arith::ArithDialect, math::MathDialect>(
          op->getDialect()) ||
      op->getNumResults() == 0 || isa<TensorType>(op->getResult(0).getType()))
    return nullptr;
  auto type = dyn_cast<FloatType>(getElementTypeOrSelf(op->getResult(0)));
  return type && type.getWidth() <= 64 ? type : nullptr;
}

static bool roundsToWhole(Operation *op) {
  return isa<math::CeilOp, math::FloorOp, math::RoundOp, math::RoundEvenOp,
             math::TruncOp>(op);
}

static bool isBasicArithmetic(Operation *op) {
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
             math::FmaOp, math::SqrtOp>(op);
}

static bool isApproximateFunction(Operation *op) {
  return isa<math::MathDialect>(op->getDialect()) && !roundsToWhole(op) &&
         !isBasicArithmetic(op) &&
         !isa<math::AbsFOp, math::ClampFOp, math::CopySignOp>(op);
}

/// Whether `op` adds a term to the accumulator of a linalg op.
static bool isSumStep(Operation *op) {
  auto fold = dyn_cast<linalg::LinalgOp>(op->getParentOp());
  return fold && llvm::any_of(fold.getDpsInitsMutable(), [&](OpOperand &init) {
           return matchSum(fold, init) == op;
         });
}

/// Whether it multiplies one, which targets may reassociate too.
static bool isProductStep(Operation *op) {
  auto fold = dyn_cast<linalg::LinalgOp>(op->getParentOp());
  return fold && fold.getNumReductionLoops() > 0 && isa<arith::MulFOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return llvm::is_contained(fold.getRegionOutputArgs(), operand);
         });
}

static bool allowsFastMath(Operation *op) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags =
      flagged ? flagged.getFastMathFlagsAttr() : nullptr;
  using enum arith::FastMathFlags;
  return flags &&
         bitEnumContainsAny(flags.getValue(), reassoc | contract | arcp | afn);
}

/// Whether `op` rounds to far fewer bits than f32 has.
static bool roundsCoarsely(Operation *op) {
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
    return true;
  FloatType type = getComputedFloat(op);
  return type && (roundsToWhole(op) ||
                  (type.getWidth() < 32 &&
                   (isa<arith::TruncFOp>(op) || isBasicArithmetic(op) ||
                    isApproximateFunction(op))));
}

/// Returns `real` moved by up to `units` of its type's u. It keeps its sign,
/// and stays finite. A zero moves only where `zeroMoves`, if that is given.
static Value shake(NoiseBuilder &b, Value real, Value key, double units,
                   Value zeroMoves = nullptr) {
  Value wide = b.widen(real), size = b.absolute(wide);
  Value radius = b.apply<arith::AddFOp>(
      b.apply<arith::MulFOp>(size, units * getUnitRoundoff(real)),
      units / 2 * getLeastPositive(real));
  Value shift = b.apply<arith::MulFOp>(radius, b.draw(key));
  Value moved = b.resize(
      b.apply<math::CopySignOp>(
          b.apply<arith::MaximumFOp>(b.apply<arith::AddFOp>(size, shift), 0.0),
          wide),
      getElementTypeOrSelf(real));
  Value moves = b.compare(arith::CmpFPredicate::OGT, size, 0.0);
  if (zeroMoves)
    moves = b.apply<arith::OrIOp>(moves, zeroMoves);
  return b.select(b.apply<arith::AndIOp>(moves, b.isFinite(moved)), moved,
                  real);
}

/// Gives the users of `result` what `build` makes of it.
static void replaceUses(Value result, function_ref<Value()> build) {
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(result.getUses()));
  Value replacement = build();
  for (OpOperand *use : uses)
    use->set(replacement);
}

/// Adds noise to what `op` computes. A small float is computed in f32, where
/// the error arises, and is then rounded.
static void shakeComputation(NoiseBuilder &b, Operation *op, double units) {
  FloatType type = getComputedFloat(op);
  Operation *computed = op;
  if (type.getWidth() < 32 && !isa<arith::TruncFOp>(op)) {
    computed = op->clone();
    for (OpOperand &operand : computed->getOpOperands())
      if (getElementTypeOrSelf(operand.get()) == type)
        operand.set(b.resize(operand.get(), b.getF32Type()));
    for (Value result : computed->getResults())
      result.setType(withElement(result.getType(), b.getF32Type()));
    b.insert(computed);
  }
  for (auto [result, own] :
       llvm::zip_equal(op->getResults(), computed->getResults())) {
    Value real = isa<arith::TruncFOp>(op) ? op->getOperand(0) : own;
    replaceUses(result, [&] {
      // Whether an exponential underflows is within its error. That of a masked
      // score is zero on every target.
      Value nearUnderflow;
      if (isa<math::ExpOp, math::Exp2Op>(op))
        nearUnderflow = b.compare(arith::CmpFPredicate::OGT,
                                  b.widen(op->getOperand(0)), -200.0);
      return b.resize(shake(b, real, real, units, nearUnderflow), type);
    });
  }
}

/// Makes a coarse rounding land some steps away.
static void shakeRounding(NoiseBuilder &b, Operation *op) {
  Value result = op->getResult(0), input = op->getOperand(0);
  if (!roundsToWhole(op))
    return replaceUses(result, [&] {
      return shake(b, result, isa<arith::TruncFOp>(op) ? input : result,
                   kNarrowingNoise);
    });
  b.setInsertionPoint(op);
  Value wide = b.widen(input);
  Value moved = b.apply<arith::AddFOp>(
      wide, b.apply<arith::MulFOp>(b.draw(wide), kWholeNoise));
  op->setOperand(0, b.select(b.isWhole(wide), input,
                             b.resize(moved, getElementTypeOrSelf(input))));
}

static void takeTurn(NoiseBuilder &b, Operation *branch) {
  b.setInsertionPoint(branch);
  Value left = memref::LoadOp::create(b, b.turns);
  cf::AssertOp::create(b, b.compare(arith::CmpIPredicate::sgt, left, 0),
                       "noise keeps a loop from ending");
  memref::StoreOp::create(b, b.apply<arith::SubIOp>(left, 1), b.turns);
}

static void addControls(ModuleOp module) {
  Builder b(module);
  Type types[] = {b.getI64Type(), b.getF64Type(), b.getI1Type(),
                  MemRefType::get({}, b.getI64Type())};
  SymbolTable symbols(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    for (Type type : types)
      (void)function.insertArgument(function.getNumArguments(), type, {},
                                    function.getLoc());
    function.walk([&](func::CallOp call) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (!callee || callee.isExternal())
        return;
      call.removeArgAttrsAttr();
      call.getOperandsMutable().append(
          function.getArguments().take_back(std::size(types)));
    });
  }
}

/// A named op's body is implied by its name, so only a generic can be edited.
static void exposeBodies(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    IRRewriter rewriter(op);
    if (!isa<linalg::GenericOp, linalg::MapOp>(*op) &&
        !op.getBlock()->without_terminator().empty())
      (void)linalg::generalizeNamedOp(rewriter, op);
  });
}

namespace {
/// The ops that noise concerns, of each kind.
struct NoiseSites {
  NoiseSites(ModuleOp module, const Tolerance &tolerance);

  /// With the units of u by which each is moved.
  SmallVector<std::pair<Operation *, double>> computations;
  SmallVector<Operation *> narrowFoldSteps, roundings, branches;
  SetVector<linalg::LinalgOp> sums;
  /// The results of all those that make a value inexact, and the accumulators
  /// of every fold, on integers too.
  SmallVector<Value> sources, folds;
};
} // namespace

NoiseSites::NoiseSites(ModuleOp module, const Tolerance &tolerance) {
  module.walk([&](Operation *op) {
    if (!isa_and_present<func::FuncOp>(
            op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()))
      return;
    if (isa<scf::ConditionOp, cf::CondBranchOp>(op))
      branches.push_back(op);
    if (roundsCoarsely(op))
      roundings.push_back(op);
    if (auto fold = dyn_cast<linalg::LinalgOp>(op);
        fold && fold.getNumReductionLoops() > 0)
      llvm::append_range(folds, fold.getRegionOutputArgs());

    FloatType type = getComputedFloat(op);
    if (!type)
      return;
    auto parent = dyn_cast<linalg::LinalgOp>(op->getParentOp());
    bool isBasic = isBasicArithmetic(op);
    bool isFoldStep = isSumStep(op) || isProductStep(op);
    // A sum on tensors gets its noise once, and any other fold at each step.
    if (isSumStep(op) && parent.hasPureTensorSemantics())
      sums.insert(parent);
    else if (isApproximateFunction(op))
      computations.push_back({op, kFunctionNoise});
    else if (isFoldStep && type.getWidth() < 32)
      narrowFoldSteps.push_back(op);
    else if (isFoldStep || (isBasic && allowsFastMath(op)))
      computations.push_back({op, kRoundingNoise});
    else if (tolerance.freesTies && type.isBF16() &&
             (isBasic || isa<arith::TruncFOp>(op)))
      computations.push_back({op, kTieNoise});
    else
      return;
    llvm::append_range(sources, op->getResults());
  });
}

/// The first coarse rounding of an inexact value goes the other way only next
/// to a boundary, and noise finds those. Each that does then moves a whole row
/// of the next sum, until the roundings go at random, with noise or without. So
/// those between later sums need noise of their own.
static SmallVector<Operation *> findRandomRoundings(const NoiseSites &sites,
                                                    const ValueFlow &flow) {
  DenseSet<Value> afterRounding = flow.findDependents(
      llvm::map_to_vector(sites.roundings, [](Operation *op) -> Value {
        return op->getResult(0);
      }));
  SmallVector<Value> mixed;
  for (Value accumulator : sites.folds)
    if (afterRounding.contains(accumulator))
      mixed.push_back(accumulator);
  DenseSet<Value> afterMixing = flow.findDependents(mixed);
  DenseSet<Value> beforeFold = flow.findSources(sites.folds);
  return llvm::filter_to_vector(sites.roundings, [&](Operation *op) {
    return getComputedFloat(op) && afterMixing.contains(op->getResult(0)) &&
           beforeFold.contains(op->getResult(0));
  });
}

NoiseReport logos::addRoundingNoise(ModuleOp module,
                                    const Tolerance &tolerance) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                    affine::AffineDialect, math::MathDialect,
                    memref::MemRefDialect, tensor::TensorDialect,
                    vector::VectorDialect>();
  exposeBodies(module);
  NoiseSites sites(module, tolerance);
  ValueFlow flow(module);
  DenseSet<Value> inexact = flow.findDependents(sites.sources);
  llvm::erase_if(sites.roundings, [&](Operation *op) {
    return !inexact.contains(op->getResult(0));
  });
  llvm::erase_if(sites.branches, [&](Operation *op) {
    return !inexact.contains(op->getOperand(0));
  });
  NoiseReport report{.isInexact = !sites.sources.empty(),
                     .isCoarse =
                         !sites.roundings.empty() || tolerance.noise > 0,
                     .countsTurns = !sites.branches.empty()};
  SetVector<Operation *> random(llvm::from_range,
                                findRandomRoundings(sites, flow));
  random.insert_range(sites.narrowFoldSteps);

  addControls(module);
  uint64_t site = 0;
  for (Operation *op : random) {
    NoiseBuilder b(op, site++);
    shakeRounding(b, op);
  }
  for (auto [op, units] : sites.computations) {
    NoiseBuilder b(op, site++);
    shakeComputation(b, op, units);
  }
  for (Operation *branch : sites.branches) {
    NoiseBuilder b(branch, site++);
    takeTurn(b, branch);
  }
  for (linalg::LinalgOp sum : sites.sums)
    report.dropsSubnormals |= addNoiseToSums(sum, site++, tolerance);
  return report;
}
