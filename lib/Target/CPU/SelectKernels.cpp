//===- SelectKernels.cpp - Splits the kernels that the CPU cannot run -----===//

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Method.h"
#include "logos/Target/CPU/Passes.h"

namespace logos::cpu {
#define GEN_PASS_DEF_SELECTKERNELSPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;

namespace {
struct SelectKernels : cpu::impl::SelectKernelsPassBase<SelectKernels> {
  void runOnOperation() override {
    plan::splitKernels(getOperation(), [](plan::KernelOp kernel) {
      return kernel.getRows()
                 ? RowKernel::match(kernel) || cpu::matchAttention(kernel)
                 : cpu::keepsCodes(kernel);
    });
  }
};
} // namespace
