//===- MakeSignless.cpp - Drops the signedness of integer types -----------===//

#include "Retype.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

namespace logos {
#define GEN_PASS_DEF_MAKESIGNLESSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
struct MakeSignless : logos::impl::MakeSignlessPassBase<MakeSignless> {
  void runOnOperation() override {
    retypeAsIntegers(getOperation(), [](Type type) -> IntegerType {
      if (!type.isSignedInteger() && !type.isUnsignedInteger())
        return {};
      return cast<IntegerType>(toSignless(type));
    });
  }
};
} // namespace
