//===- ReferencePipeline.h - Plain loops, the oracle of every target ------===//

#ifndef LOGOS_PIPELINES_REFERENCEPIPELINE_H
#define LOGOS_PIPELINES_REFERENCEPIPELINE_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

/// Rewrites a program as the linalg on tensors that defines its results.
void buildMeaningPipeline(mlir::OpPassManager &pm);

/// `--logos-to-reference`: the meaning, lowered to upstream's plain loops.
void buildReferencePipeline(mlir::OpPassManager &pm);

/// Registers `--logos-to-reference`.
void registerReferencePipeline();

} // namespace logos

#endif // LOGOS_PIPELINES_REFERENCEPIPELINE_H
