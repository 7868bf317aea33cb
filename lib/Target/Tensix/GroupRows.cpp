//===- GroupRows.cpp - Makes a softmax or a norm one program --------------===//

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/Tensix/Passes.h"
#include "logos/Target/Tensix/Workload.h"

namespace logos::tensix {
#define GEN_PASS_DEF_GROUPROWSPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

namespace {
struct GroupRows : tensix::impl::GroupRowsPassBase<GroupRows> {
  void runOnOperation() override {
    plan::recomputeRows(getOperation(), [](const Plan &plan) {
      // The packer rounds a lone cast to bf16.
      bool onlyCasts = plan.result.storedType.isBF16() && isLoneCast(plan);
      return !onlyCasts && runsOnDevice(plan);
    });
  }
};
} // namespace
