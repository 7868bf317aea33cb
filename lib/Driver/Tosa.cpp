//===- Tosa.cpp - Lowers the TOSA of a program that is read ---------------===//

#include "Foreign.h"

#include "Child.h"
#include "logos/Driver/Backend.h"
#include "logos/Pipelines/TosaPipeline.h"

using namespace mlir;
using namespace logos;

static Operation *findTosa(ModuleOp module) {
  Operation *found = nullptr;
  module.walk([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "tosa")
      found = op;
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

LogicalResult logos::lowerTosa(ModuleOp module) {
  Operation *first = findTosa(module);
  if (!first)
    return success();
  // Upstream's conversions trust more than TOSA's verifiers check.
  constexpr ChildLimits kLimits{.cpuSeconds = 600, .bytes = uint64_t(64) << 30};
  auto attempt = [&](llvm::raw_ostream &) {
    return succeeded(runPipeline(module, buildTosaPipeline));
  };
  ChildRun::Outcome outcome = runInChild(attempt, kLimits).outcome;
  if (outcome == ChildRun::Crashed || outcome == ChildRun::TimedOut)
    return emitError(first->getLoc(), "MLIR's conversion from TOSA to linalg "
                                      "does not survive this program");
  if (failed(runPipeline(module, buildTosaPipeline)))
    return failure();
  if (Operation *left = findTosa(module))
    return left->emitOpError("is not supported: MLIR has no conversion of it "
                             "to linalg");
  return success();
}
