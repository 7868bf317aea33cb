//===- TosaPipeline.cpp - From TOSA to linalg -----------------------------===//

#include "logos/Pipelines/TosaPipeline.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

void logos::buildTosaPipeline(OpPassManager &pm) {
  OpPassManager &functions = pm.nest<func::FuncOp>();
  functions.addPass(tosa::createTosaInferShapesPass());
  // Depthwise convolutions go first, since the decomposition of one that has a
  // single tap, integers and padding is not valid.
  functions.addPass(tosa::createTosaToLinalgNamed());
  // A transposed convolution has no conversion of its own.
  functions.addPass(tosa::createTosaOptionalDecompositionsPass());
  functions.addPass(tosa::createTosaInferShapesPass());
  functions.addPass(createTosaToSCFPass());
  functions.addPass(tosa::createTosaToLinalgNamed());
  functions.addPass(tosa::createTosaToLinalg());
  functions.addPass(createTosaToArithPass({.includeApplyRescale = true}));
  functions.addPass(createTosaToTensorPass());
  // The constants that gave shapes are dead by now.
  functions.addPass(createCanonicalizerPass());
}
