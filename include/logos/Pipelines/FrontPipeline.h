//===- FrontPipeline.h - What every target's pipeline begins with ---------===//

#ifndef LOGOS_PIPELINES_FRONTPIPELINE_H
#define LOGOS_PIPELINES_FRONTPIPELINE_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

/// Checks the program's own chains, and converts what it can of the rest to
/// the logos dialect. With `remarks`, says why each other op was left alone.
/// `forCpu` makes row groups too, and refuses what plain loops cannot guard.
void buildFrontPipeline(mlir::OpPassManager &pm, bool remarks = false,
                        bool forCpu = false);

} // namespace logos

#endif // LOGOS_PIPELINES_FRONTPIPELINE_H
