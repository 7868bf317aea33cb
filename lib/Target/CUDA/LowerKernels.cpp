//===- LowerKernels.cpp - Kernels in NVVM, without libdevice --------------===//

#include "logos/Dialect/Logos/IR/Names.h"
#include "logos/Target/CUDA/Passes.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace logos::cuda {
#define GEN_PASS_DEF_LOWERKERNELSPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;

/// Refuses what LLVM would need a library for.
static WalkResult checkHasInstruction(Operation *op) {
  if (!isa<LLVM::SIToFPOp, LLVM::UIToFPOp, LLVM::FPToSIOp, LLVM::FPToUIOp>(op))
    return WalkResult::advance();
  for (Value value : {op->getOperand(0), Value(op->getResult(0))})
    if (Type type = getElementTypeOrSelf(value);
        type.getIntOrFloatBitWidth() > 64)
      return emitError(op->getLoc(),
                       "GPU kernels cannot cast floats to or from ")
             << type;
  return WalkResult::advance();
}

/// LLVM renames a symbol that is not exported, and aborts on any other that PTX
/// cannot spell.
template <typename SymbolOp>
static WalkResult checkName(SymbolOp symbol) {
  std::string name = symbol.getSymName().str();
  std::ranges::replace(name, '$', '_');
  if (isIdentifier(name) || name.starts_with("llvm.") ||
      symbol.getLinkage() == LLVM::Linkage::Private ||
      symbol.getLinkage() == LLVM::Linkage::Internal)
    return WalkResult::advance();
  return emitError(symbol.getLoc()) << symbol.getSymNameAttr()
                                    << " cannot be a name in PTX, which allows "
                                       "letters, digits, '_' and '$'";
}

namespace {
struct LowerKernels : cuda::impl::LowerKernelsPassBase<LowerKernels> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registerConvertToLLVMDependentDialectLoading(registry);
  }

  void runOnOperation() override {
    gpu::GPUModuleOp kernels = getOperation();
    MLIRContext *context = &getContext();
    // Folding takes apart the grids of fragments, which LLVM has no type for.
    (void)applyPatternsGreedily(kernels, FrozenRewritePatternSet());

    LowerToLLVMOptions options(context);
    options.useBarePtrCallConv = true;
    LLVMTypeConverter converter(context, options);
    configureGpuToNVVMTypeConverter(converter);
    LLVMConversionTarget target(*context);
    target.addLegalDialect<NVVM::NVVMDialect>();
    target.addLegalOp<gpu::GPUModuleOp>();
    RewritePatternSet patterns(context);
    populateGpuToNVVMConversionPatterns(converter, patterns);
    populateConversionTargetFromOperation(kernels, target, converter, patterns);
    if (failed(applyFullConversion(kernels, target, std::move(patterns))) ||
        kernels.walk(checkHasInstruction).wasInterrupted() ||
        kernels.walk(checkName<LLVM::LLVMFuncOp>).wasInterrupted() ||
        kernels.walk(checkName<LLVM::GlobalOp>).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
