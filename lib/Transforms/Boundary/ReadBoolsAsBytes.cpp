//===- ReadBoolsAsBytes.cpp - Any byte but zero is true -------------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace logos {
#define GEN_PASS_DEF_READBOOLSASBYTESPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
struct ReadBoolsAsBytes
    : logos::impl::ReadBoolsAsBytesPassBase<ReadBoolsAsBytes> {
  void runOnOperation() override {
    getOperation()->walk([](LLVM::LoadOp load) {
      if (!load.getType().isInteger(1))
        return;
      ImplicitLocOpBuilder b(load.getLoc(), load->getNextNode());
      load.getResult().setType(b.getI8Type());
      auto isTrue =
          LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ne, load,
                               LLVM::ConstantOp::create(b, b.getI8Type(), 0));
      load.getResult().replaceAllUsesExcept(isTrue, isTrue);
    });
    // LLVM leaves the other bits of a stored i1 unspecified.
    getOperation()->walk([](LLVM::StoreOp store) {
      if (!store.getValue().getType().isInteger(1))
        return;
      ImplicitLocOpBuilder b(store.getLoc(), store);
      store.getValueMutable().assign(
          LLVM::ZExtOp::create(b, b.getI8Type(), store.getValue()));
    });
  }
};
} // namespace
