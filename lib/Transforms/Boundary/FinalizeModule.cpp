//===- FinalizeModule.cpp - Linkage, targets and constructors -------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace logos {
#define GEN_PASS_DEF_FINALIZEMODULEPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static LogicalResult checkOnlyLLVM(ModuleOp module) {
  Operation *culprit = nullptr;
  module.getBodyRegion().walk([&](Operation *op) {
    // A cast is only the trace of some other op that stayed behind.
    if (!isa_and_present<LLVM::LLVMDialect>(op->getDialect()) &&
        (!culprit || isa<UnrealizedConversionCastOp>(culprit)))
      culprit = op;
  });
  if (culprit)
    return culprit->emitOpError("has no lowering to LLVM");
  return success();
}

static void finalize(LLVM::LLVMFuncOp function) {
  if (!function->hasAttr(abi::kEntryAttr))
    function.setLinkage(LLVM::Linkage::Internal);
  function.setNoUnwind(true);
  if (StringRef cpu = abi::getTargetAttr(function, abi::kTargetCpuAttr);
      !cpu.empty())
    function.setTargetCpu(cpu);
  if (StringRef features =
          abi::getTargetAttr(function, abi::kTargetFeaturesAttr);
      !features.empty())
    function.setTargetFeaturesAttr(
        LLVM::TargetFeaturesAttr::get(function.getContext(), features));
}

static void addConstructors(ModuleOp module, ArrayRef<Attribute> initializers) {
  constexpr int32_t kDefaultPriority = 65535;
  auto b = OpBuilder::atBlockEnd(module.getBody());
  size_t count = initializers.size();
  LLVM::GlobalCtorsOp::create(
      b, module.getLoc(), b.getArrayAttr(initializers),
      b.getI32ArrayAttr(SmallVector<int32_t>(count, kDefaultPriority)),
      b.getArrayAttr(
          SmallVector<Attribute>(count, LLVM::ZeroAttr::get(b.getContext()))));
}

/// Drops Logos's attributes, which a stock mlir-translate may not parse.
static void dropAttributes(Operation *op) {
  for (NamedAttribute attr : op->getDiscardableAttrDictionary())
    if (attr.getName().strref().starts_with("logos.") &&
        attr.getName() != abi::kAssertionsAttr)
      op->removeDiscardableAttr(attr.getName());
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op))
    for (unsigned i = 0; i < function.getNumArguments(); ++i)
      for (StringRef name : {abi::kResultAttr, kPackedAttr, kStationaryAttr})
        function.removeArgAttr(i, name);
}

namespace {
struct FinalizeModule : logos::impl::FinalizeModulePassBase<FinalizeModule> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(checkOnlyLLVM(module)))
      return signalPassFailure();

    SmallVector<Attribute> initializers;
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (function.isExternal())
        continue;
      finalize(function);
      if (function->hasAttr(abi::kInitializerAttr))
        initializers.push_back(FlatSymbolRefAttr::get(function));
    }
    if (!initializers.empty())
      addConstructors(module, initializers);
    module.walk(dropAttributes);
  }
};
} // namespace
