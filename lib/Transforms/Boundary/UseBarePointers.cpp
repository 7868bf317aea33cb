//===- UseBarePointers.cpp - Static buffers as plain pointers -------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace logos {
#define GEN_PASS_DEF_USEBAREPOINTERSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static bool needsDescriptor(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer)
    return isa<UnrankedMemRefType>(type);
  // An extent of zero makes the strides before it dynamic.
  return !buffer.hasStaticShape() || !buffer.getLayout().isIdentity() ||
         ShapedType::isDynamicShape(buffer.getStridesAndOffset().first);
}

namespace {
struct UseBarePointers : logos::impl::UseBarePointersPassBase<UseBarePointers> {
  void runOnOperation() override {
    // An indirect call passes descriptors.
    DenseSet<StringRef> addressed;
    getOperation()->walk([&](func::ConstantOp address) {
      addressed.insert(address.getValue());
    });
    getOperation()->walk([&](func::FuncOp function) {
      // A returned buffer needs its descriptor to be freed.
      if (!function.isDeclaration() &&
          !addressed.contains(function.getName()) &&
          llvm::none_of(function.getArgumentTypes(), needsDescriptor) &&
          llvm::none_of(function.getResultTypes(),
                        llvm::IsaPred<BaseMemRefType>))
        function->setAttr("llvm.bareptr", UnitAttr::get(&getContext()));
    });
  }
};
} // namespace
