//===- SelectKernels.cpp - Splits the kernels that the CPU cannot run -----===//

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Method.h"
#include "logos/Target/CPU/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace logos::cpu {
#define GEN_PASS_DEF_SELECTKERNELSPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;

/// Only scaled products read the records into which the CPU rounds rows.
static bool isReadAsRecords(plan::QuantizeOp op) {
  return llvm::all_of(op->getUses(), [&](OpOperand &use) {
    auto kernel = dyn_cast<plan::KernelOp>(use.getOwner()->getParentOp());
    std::optional<cpu::ScaledProduct> product =
        kernel ? cpu::ScaledProduct::match(kernel) : std::nullopt;
    return product && product->rows == op;
  });
}

static bool scalesRecords(plan::KernelOp kernel) {
  std::optional<cpu::ScaledProduct> product = cpu::ScaledProduct::match(kernel);
  return product && isReadAsRecords(product->rows);
}

namespace {
struct SelectKernels : cpu::impl::SelectKernelsPassBase<SelectKernels> {
  void runOnOperation() override {
    plan::splitKernels(getOperation(), [](plan::KernelOp kernel) {
      return kernel.getRows()
                 ? RowKernel::match(kernel) || cpu::matchAttention(kernel)
                 : cpu::keepsCodes(kernel) || scalesRecords(kernel);
    });
    getOperation().walk([](plan::QuantizeOp op) {
      if (!isReadAsRecords(op))
        plan::expandIntoNests(op);
    });
    if (failed(plan::checkPaddedSizes(getOperation())))
      signalPassFailure();
  }
};
} // namespace
