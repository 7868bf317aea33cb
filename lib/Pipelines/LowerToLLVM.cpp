//===- LowerToLLVM.cpp - The tail that host pipelines share ---------------===//
//
// The canonicalizer is absent on purpose. Before bufferization it would hide
// a kernel's reads from the copy planner, and it merges casts that round twice.
//
//===----------------------------------------------------------------------===//

#include "logos/Pipelines/LowerToLLVM.h"

#include "logos/Transforms/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace logos;

void logos::buildInliningPipeline(OpPassManager &pm) {
  pm.addPass(
      createInlinerPass({}, /*defaultPipelineBuilder=*/[](OpPassManager &) {}));
  pm.addPass(createSymbolDCEPass());
}

static void addBufferization(OpPassManager &pm) {
  pm.addPass(createMakeSignlessPass());
  pm.addPass(createDefineEntryPointsPass());
  buildInliningPipeline(pm);
  pm.addPass(createLimitRecursionPass());
  pm.addNestedPass<func::FuncOp>(createExpandControlFlowPass());
  pm.addPass(createExpandTensorOpsPass());
  pm.addPass(createPrepareBufferizationPass());
  pm.addPass(createMapElementwisePass());
  pm.addPass(createBufferizePass());
  pm.addPass(createCompensateSumsPass());
  pm.addNestedPass<func::FuncOp>(createForwardResultsPass());
  pm.addPass(createFreeBuffersPass());
}

static void addLoops(OpPassManager &pm, const LowerToLLVMOptions &options) {
  // The direct lowering of a complex quotient or modulus overflows early.
  pm.addPass(createConvertComplexToStandardPass());
  if (options.approximateMath)
    pm.addPass(createExpandPowersPass());
  pm.addPass(createConvertMathToFuncs());
  pm.addNestedPass<func::FuncOp>(createGuardTrapsPass());
  pm.addPass(createExpandCopiesPass());
  pm.addPass(createOutlineLoopsPass());
  pm.addPass(createConvertLinalgToLoopsPass());
  pm.addPass(createConvertVectorToSCFPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createEmulateSmallFloatsPass());
  if (options.approximateMath)
    pm.addPass(createInlineMathPass({.onlyVectors = true}));
  pm.addPass(createLowerMathPass({.approximate = options.approximateMath}));
  pm.addPass(createCSEPass());
}

static void addLLVM(OpPassManager &pm) {
  pm.addPass(createNumberAssertionsPass());
  pm.addPass(createUseBarePointersPass());
  pm.addPass(createConvertVectorToLLVMPass({.force32BitVectorIndices = false}));
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertToLLVMPass());
  // Folding the metadata of a view makes constants that it does not see.
  pm.addPass(createArithToLLVMConversionPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  pm.addPass(createReadBoolsAsBytesPass());
  pm.addPass(createReturnStatusPass());
  pm.addPass(createShareKernelsPass());
  pm.addPass(createFinalizeModulePass());
}

void logos::buildLowerToLLVMPipeline(OpPassManager &pm,
                                     const LowerToLLVMOptions &options) {
  addBufferization(pm);
  if (options.reuseBuffers)
    pm.addNestedPass<func::FuncOp>(createReuseBuffersPass());
  addLoops(pm, options);
  addLLVM(pm);
}
