//===- MeaningPipeline.h - What a program computes ------------------------===//

#ifndef LOGOS_PIPELINES_MEANINGPIPELINE_H
#define LOGOS_PIPELINES_MEANINGPIPELINE_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

/// Rewrites a program as the linalg on tensors that defines its results.
void buildMeaningPipeline(mlir::OpPassManager &pm);

} // namespace logos

#endif // LOGOS_PIPELINES_MEANINGPIPELINE_H
