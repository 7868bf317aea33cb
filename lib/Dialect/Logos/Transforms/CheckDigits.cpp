//===- CheckDigits.cpp - Refuses programs without meaning -----------------===//

#include "logos/Analysis/Dependence.h"
#include "logos/Dialect/Logos/Transforms/Passes.h"

namespace logos {
#define GEN_PASS_DEF_CHECKDIGITSPASS
#include "logos/Dialect/Logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace logos;

namespace {
struct CheckDigits : impl::CheckDigitsPassBase<CheckDigits> {
  void runOnOperation() override {
    if (mlir::failed(Dependences::compute(getOperation())))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
