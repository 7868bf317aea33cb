//===- TosaPipeline.h - From TOSA to linalg -------------------------------===//

#ifndef LOGOS_PIPELINES_TOSAPIPELINE_H
#define LOGOS_PIPELINES_TOSAPIPELINE_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

/// Upstream's conversions, in the order in which they leave no TOSA op that any
/// of them knows. Ops of other dialects stay.
void buildTosaPipeline(mlir::OpPassManager &pm);

} // namespace logos

#endif // LOGOS_PIPELINES_TOSAPIPELINE_H
