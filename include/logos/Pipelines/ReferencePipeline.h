//===- ReferencePipeline.h - Plain loops, the oracle of every target ------===//

#ifndef LOGOS_PIPELINES_REFERENCEPIPELINE_H
#define LOGOS_PIPELINES_REFERENCEPIPELINE_H

#include "logos/Pipelines/MeaningPipeline.h"

namespace logos {

/// `--logos-to-reference`: the meaning, lowered to upstream's plain loops.
void buildReferencePipeline(mlir::OpPassManager &pm);

/// Registers `--logos-to-reference`.
void registerReferencePipeline();

} // namespace logos

#endif // LOGOS_PIPELINES_REFERENCEPIPELINE_H
