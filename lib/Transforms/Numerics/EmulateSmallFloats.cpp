//===- EmulateSmallFloats.cpp - f16, bf16 and f8 on any target ------------===//
//
// LLVM calls compiler-rt for these types, at times even to move one, so none
// is left in the IR but where an instruction takes it directly.
//
//===----------------------------------------------------------------------===//

#include "FloatCasts.h"
#include "Retype.h"
#include "RoundingModes.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <cmath>

namespace logos {
#define GEN_PASS_DEF_EMULATESMALLFLOATSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static bool holdsSmallFloat(Type type) {
  return isSmallFloat(getElementTypeOrSelf(type));
}

static bool touchesSmallFloat(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), holdsSmallFloat) ||
         llvm::any_of(op->getResultTypes(), holdsSmallFloat);
}

/// Whether `op` reads floats as numbers, where others only move their bits.
static bool isArithmetic(Operation *op) {
  if (isa<arith::ConstantOp, arith::SelectOp, arith::BitcastOp>(op))
    return false;
  return isa_and_present<arith::ArithDialect, math::MathDialect>(
             op->getDialect()) ||
         isa<vector::FMAOp, vector::ReductionOp, vector::MultiDimReductionOp,
             vector::OuterProductOp, vector::ContractionOp, vector::ScanOp>(op);
}

/// Whether `op` gives small floats a meaning that integers would lose, with no
/// body that can be rewritten.
static bool hidesArithmetic(Operation *op) {
  auto mentionsSmallFloat = [](Type whole) {
    return whole
        .walk([](Type part) { return WalkResult(failure(isSmallFloat(part))); })
        .wasInterrupted();
  };
  return (isa<linalg::ContractionOpInterface, linalg::ConvolutionOpInterface>(
              op) ||
          llvm::is_contained({"logos", "plan", "smem", "tensix"},
                             op->getName().getDialectNamespace())) &&
         (llvm::any_of(op->getOperandTypes(), mentionsSmallFloat) ||
          llvm::any_of(op->getResultTypes(), mentionsSmallFloat));
}

/// Returns a type in which `op` can compute so that rounding its result again
/// gives what one rounding would.
static FloatType getComputeType(Operation *op) {
  Builder b(op->getContext());
  constexpr unsigned kF32Precision = 24;
  bool wideInteger =
      isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
      getElementTypeOrSelf(op->getOperand(0)).getIntOrFloatBitWidth() >
          kF32Precision;
  if (wideInteger || isa<math::FmaOp, vector::FMAOp>(op))
    return b.getF64Type();
  return b.getF32Type();
}

/// Returns an integer that f64 holds exactly, and that rounds to a small float
/// as the i64 `value` does: the low bits of a large one merge into one.
static Value dropLowBits(LaneBuilder &b, Value value, bool isSigned) {
  using namespace arith;
  constexpr int64_t kLowBits = 0x7ff;
  Value sticky = b.apply<AddIOp>(b.apply<AndIOp>(value, kLowBits), kLowBits);
  Value merged = b.apply<AndIOp>(b.apply<OrIOp>(value, sticky), ~kLowBits);
  Value size = isSigned ? Value(math::AbsIOp::create(b, value)) : value;
  return b.select(b.compare(CmpIPredicate::ugt, size, 1 << 30), merged, value);
}

/// Returns the factor that takes the subnormals of `value`'s type to f32's.
static double getSubnormalScale(Value value) {
  auto type = cast<FloatType>(getElementTypeOrSelf(value));
  return std::exp2(APFloat::semanticsMinExponent(APFloat::IEEEsingle()) -
                   APFloat::semanticsMinExponent(type.getFloatSemantics()));
}

namespace {
class Emulator {
public:
  LogicalResult rewrite(Operation *op);

  /// Turns every small float into an integer, then casts it back around the
  /// ops that the hardware runs on the real type.
  void retype(ModuleOp module);

private:
  struct NativeOp {
    Operation *op;
    SmallVector<Type> operandTypes, resultTypes;
  };

  void keepNative(Operation *op) {
    nativeOps.push_back({op, llvm::to_vector(op->getOperandTypes()),
                         llvm::to_vector(op->getResultTypes())});
  }

  Value convert(LaneBuilder &b, Value value, FloatType target);

  SmallVector<NativeOp> nativeOps;
};
} // namespace

/// Casts between any two float types, with one rounding.
Value Emulator::convert(LaneBuilder &b, Value value, FloatType target) {
  Operation *scope = b.getBlock()->getParentOp();
  bool convertsHalves = abi::hasTargetFeature(scope, "+f16c") ||
                        abi::hasTargetFeature(scope, "+neon");
  auto isNative = [&](Type narrow, Type wide) {
    return narrow.isF16() && wide.isF32() && convertsHalves;
  };
  auto native = [&](Value result) {
    keepNative(result.getDefiningOp());
    return result;
  };

  auto extendHalf = [&](Value half) {
    return native(b.convert<arith::ExtFOp>(half, b.getF32Type()));
  };
  if (Type source = getElementTypeOrSelf(value); isSmallFloat(source))
    value = !convertsHalves || source.isBF16() ? buildExtendToF32(b, value)
            : source.isF16() ? extendHalf(value)
                             : buildExtendThroughF16(b, value, extendHalf);
  if (!isSmallFloat(target))
    return b.convert<arith::ExtFOp>(value, target);
  if (isNative(target, getElementTypeOrSelf(value)))
    return native(b.convert<arith::TruncFOp>(value, target));
  return buildRoundToSmall(b, value, target);
}

LogicalResult Emulator::rewrite(Operation *op) {
  if (hidesArithmetic(op))
    return op->emitOpError("must be lowered to loops before this pass");
  if (auto atomic = dyn_cast<memref::AtomicRMWOp>(op);
      atomic && touchesSmallFloat(op) &&
      atomic.getKind() != arith::AtomicRMWKind::assign)
    return op->emitOpError("is not supported on ") << atomic.getType();
  if ((isa<LLVM::CallIntrinsicOp>(op) ||
       op->getName().getDialectNamespace() == "nvvm") &&
      touchesSmallFloat(op))
    keepNative(op);
  if (!isArithmetic(op))
    return success();
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (auto type = dyn_cast<FloatType>(getElementTypeOrSelf(value));
        type && !isSmallFloat(type) && !type.isF32() && !type.isF64())
      return op->emitOpError("computes in ")
             << type << ", which is not supported";
  if (!touchesSmallFloat(op))
    return success();

  LaneBuilder b(op);
  SmallVector<Value> results;
  if (isa<arith::ExtFOp, arith::TruncFOp>(op)) {
    results.push_back(op->getOperand(0));
  } else {
    FloatType compute = getComputeType(op);
    Operation *wide = op->clone();
    for (OpOperand &operand : wide->getOpOperands())
      if (holdsSmallFloat(operand.get().getType()))
        operand.set(convert(b, operand.get(), compute));
    if (isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
        getElementTypeOrSelf(op->getOperand(0)).isInteger(64))
      wide->setOperand(
          0, dropLowBits(b, op->getOperand(0), isa<arith::SIToFPOp>(op)));
    if (isa<math::IsNormalOp>(op))
      wide->setOperand(
          0, b.apply<arith::MulFOp>(wide->getOperand(0),
                                    getSubnormalScale(op->getOperand(0))));
    for (Value result : wide->getResults())
      if (holdsSmallFloat(result.getType()))
        result.setType(withElement(result.getType(), compute));
    llvm::append_range(results, b.insert(wide)->getResults());
  }
  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
    if (result.getType() != type)
      result = convert(b, result, cast<FloatType>(getElementTypeOrSelf(type)));
  op->replaceAllUsesWith(results);
  op->erase();
  return success();
}

void Emulator::retype(ModuleOp module) {
  retypeAsIntegers(module, [](Type type) -> IntegerType {
    if (!isSmallFloat(type))
      return {};
    return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth());
  });

  for (auto &[op, operandTypes, resultTypes] : nativeOps) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    for (auto [operand, type] :
         llvm::zip_equal(op->getOpOperands(), operandTypes))
      if (holdsSmallFloat(type))
        operand.set(arith::BitcastOp::create(b, type, operand.get()));
    b.setInsertionPointAfter(op);
    for (auto [result, type] : llvm::zip_equal(op->getResults(), resultTypes)) {
      if (!holdsSmallFloat(type))
        continue;
      auto bits = arith::BitcastOp::create(b, result.getType(), result);
      result.replaceAllUsesExcept(bits, bits);
      result.setType(type);
    }
  }
}

namespace {
struct EmulateSmallFloats
    : logos::impl::EmulateSmallFloatsPassBase<EmulateSmallFloats> {
  void runOnOperation() override {
    getOperation().walk(expandRoundingMode);
    Emulator emulator;
    WalkResult result = getOperation().walk(
        [&](Operation *op) -> WalkResult { return emulator.rewrite(op); });
    if (result.wasInterrupted())
      return signalPassFailure();
    emulator.retype(getOperation());
  }
};
} // namespace
