//===- MeasureError.cpp - Errors against results in float64 ---------------===//

#include "logos/Tuning/MeasureError.h"

#include "logos/Driver/Backend.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Pipelines/MeaningPipeline.h"
#include "logos/Support/Errors.h"
#include "logos/Transforms/RoundingNoise.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/AttrTypeSubElements.h"

#include <cmath>

using namespace mlir;
using namespace logos;

/// Makes every float an f64. The entry's arguments, constants and bitcasts keep
/// their types, behind casts.
static void promoteFloats(ModuleOp module, func::FuncOp entry) {
  OpBuilder b(module);
  AttrTypeReplacer promoter;
  promoter.addReplacement([&](FloatType) -> Type { return b.getF64Type(); });
  auto keepsTypes =
      llvm::IsaPred<arith::ConstantOp, arith::BitcastOp, tensor::BitcastOp>;

  DenseSet<Value> narrow(llvm::from_range, entry.getArguments());
  module.walk([&](Operation *op) {
    if (!keepsTypes(op))
      return;
    narrow.insert(op->getResult(0));
    b.setInsertionPoint(op);
    for (OpOperand &operand : op->getOpOperands()) {
      Type type = operand.get().getType();
      if (promoter.replace(type) == type)
        continue;
      operand.set(
          arith::TruncFOp::create(b, op->getLoc(), type, operand.get()));
      narrow.insert(operand.get());
    }
  });

  SmallVector<Value> values;
  module.walk([&](Block *block) {
    llvm::append_range(values, block->getArguments());
    for (Operation &op : *block)
      llvm::append_range(values, op.getResults());
  });
  for (Value value : values) {
    Type wide = promoter.replace(value.getType());
    if (!narrow.contains(value)) {
      value.setType(wide);
    } else if (wide != value.getType() && !value.use_empty() &&
               !value.getDefiningOp<arith::TruncFOp>()) {
      b.setInsertionPointAfterValue(value);
      auto cast = arith::ExtFOp::create(b, value.getLoc(), wide, value);
      value.replaceAllUsesExcept(cast, cast);
    }
  }

  for (auto function : module.getOps<func::FuncOp>()) {
    auto type =
        cast<FunctionType>(promoter.replace(function.getFunctionType()));
    function.setType(function == entry ? type.clone(entry.getArgumentTypes(),
                                                    type.getResults())
                                       : type);
  }
  eraseIdentityCasts<arith::ExtFOp, arith::TruncFOp>(module);
}

static llvm::Expected<Program> promoteProgram(const Program &program) {
  OwningOpRef<ModuleOp> module = program.clone();
  if (llvm::any_of(getBackends(), [&](const auto &backend) {
        return backend->isLowered(*module);
      }))
    return makeError("a lowered program has neither knobs to vary nor a "
                     "float64 result to compare with; give its source");
  if (llvm::Error error = program.diagnose([&] {
        if (failed(runPipeline(*module, [](OpPassManager &pm) {
              buildMeaningPipeline(pm);
              buildInliningPipeline(pm);
            })))
          return failure();
        module->walk(walkAlongRows);
        promoteFloats(*module,
                      module->lookupSymbol<func::FuncOp>(program.getEntry()));
        return success();
      }))
    return error;
  return program.derive(std::move(module));
}

llvm::Expected<std::vector<Array>>
logos::computeInFloat64(const Program &program, ArrayRef<void *> arguments) {
  for (auto [index, type] : llvm::enumerate(program.getSignature().arguments))
    if (type.writable)
      return makeError("argument {0} is {1}, but an error against float64 is "
                       "measured only for a program that writes no argument",
                       index, type.isState ? "state" : "a memref");
  llvm::Expected<Program> promoted = promoteProgram(program);
  if (!promoted)
    return promoted.takeError();
  llvm::Expected<Kernel> kernel =
      Kernel::compile(*promoted, {.target = getOracle()});
  if (!kernel)
    return kernel.takeError();
  auto results = allocateArrays(promoted->getSignature().results);
  if (!results)
    return results;
  if (llvm::Error error = kernel->run(arguments, getPointers(*results)))
    return error;
  return results;
}

double logos::getSquaredError(double actual, double exact) {
  if (actual == exact || (std::isnan(actual) && std::isnan(exact)))
    return 0;
  double difference = actual - exact;
  return std::isnan(difference) ? INFINITY : difference * difference;
}

double logos::getSquaredNorm(double exact) {
  return std::isfinite(exact) ? exact * exact : 0;
}

double logos::getErrorRatio(double squaredError, double squaredNorm) {
  if (squaredError == 0)
    return 0;
  return std::isinf(squaredError) ? INFINITY
                                  : std::sqrt(squaredError / squaredNorm);
}

/// Over the elements that are finite, of arrays with that relative error.
static double correlate(const Array &actual, const Array &exact, double error) {
  if (error == 0 || std::isinf(error))
    return error == 0 ? 1 : -1;
  // Welford's updates, which lose nothing to a large mean.
  double count = 0, meanX = 0, meanY = 0, xx = 0, yy = 0, xy = 0;
  for (uint64_t i : llvm::seq(exact.type.getNumElements())) {
    double x = actual.getValue(i), y = exact.getValue(i);
    if (!std::isfinite(y))
      continue;
    double dx = x - meanX, dy = y - meanY;
    meanX += dx / ++count;
    meanY += dy / count;
    xx += dx * (x - meanX);
    yy += dy * (y - meanY);
    xy += dx * (y - meanY);
  }
  // Equal elements have no correlation, so they get the one of their error.
  double pcc = yy == 0   ? 1 - error * error / 2
               : xx == 0 ? 0
                         : xy / std::sqrt(xx) / std::sqrt(yy);
  return std::isnan(pcc) ? -1 : std::clamp(pcc, -1.0, 1.0);
}

Accuracy logos::measureAccuracy(ArrayRef<Array> actual, ArrayRef<Array> exact) {
  Accuracy worst;
  for (auto [result, truth] : llvm::zip(actual, exact)) {
    double squares = 0, norm = 0;
    for (uint64_t i = 0, count = truth.type.getNumElements(); i < count; ++i) {
      double value = truth.getValue(i);
      squares += getSquaredError(result.getValue(i), value);
      norm += getSquaredNorm(value);
    }
    double error = getErrorRatio(squares, norm);
    worst = {std::max(worst.error, error),
             std::min(worst.pcc, correlate(result, truth, error))};
  }
  return worst;
}
