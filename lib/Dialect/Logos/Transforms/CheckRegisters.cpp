//===- CheckRegisters.cpp - Refuses to overwrite a live operand -----------===//

#include "Registers.h"

#include "logos/Dialect/Logos/Transforms/Passes.h"

namespace logos {
#define GEN_PASS_DEF_CHECKREGISTERSPASS
#include "logos/Dialect/Logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace logos;

namespace {
struct CheckRegisters : impl::CheckRegistersPassBase<CheckRegisters> {
  void runOnOperation() override {
    if (mlir::failed(registers::Loads(getOperation()).checkOverwrites()))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
