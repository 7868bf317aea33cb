//===- TransformOps.cpp - The CPU in the transform dialect ----------------===//

#include "logos/Embedding/Kernels.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Target/CPU/Passes.h"

// With assertions, this header calls a function that MLIR has only if it was
// built with them too.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define NDEBUG
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#pragma pop_macro("NDEBUG")
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "logos/Target/CPU/TransformOps.h.inc"
#define GET_OP_CLASSES
#include "logos/Target/CPU/TransformOps.cpp.inc"

using namespace mlir;
using namespace logos;

static FailureOr<CpuPipelineOptions> readKnobs(transform::CompileKernelsOp op) {
  CpuPipelineOptions options;
  for (NamedAttribute entry : op.getKnobsAttr() ? op.getKnobsAttr().getValue()
                                                : ArrayRef<NamedAttribute>()) {
    auto number = dyn_cast<IntegerAttr>(entry.getValue());
    int64_t count = number ? number.getValue().trySExtValue().value_or(-1) : -1;
    if (entry.getName() == "threads") {
      options.threads = count;
      if (count < 1)
        return op.emitOpError("needs a positive integer for threads");
      continue;
    }
    const KnobInfo *knob = findKnob(entry.getName());
    if (!knob || !knob->isOwnedBy(cpu::kKnobOwner))
      return op.emitOpError("has ")
             << entry.getName() << ", which is not a knob of the CPU";
    auto text = dyn_cast<StringAttr>(entry.getValue());
    if (llvm::Error error = knob->parse(
            text ? text.str() : std::to_string(count), options.knobs.forced))
      return op.emitOpError("has an invalid ")
             << knob->name << ": " << llvm::toString(std::move(error));
  }
  return options;
}

LogicalResult transform::CompileKernelsOp::verify() { return readKnobs(*this); }

DiagnosedSilenceableFailure
transform::CompileKernelsOp::apply(TransformRewriter &rewriter,
                                   TransformResults &results,
                                   TransformState &state) {
  FailureOr<SmallVector<func::CallOp>> calls =
      callKernels(rewriter, llvm::to_vector(state.getPayloadOps(getTarget())),
                  getCpuKernelCompiler(*readKnobs(*this)));
  if (failed(calls))
    return DiagnosedSilenceableFailure::definiteFailure();
  results.set(cast<OpResult>(getCalls()), *calls);
  return DiagnosedSilenceableFailure::success();
}

namespace {
struct CpuTransformOps : transform::TransformDialectExtension<CpuTransformOps> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CpuTransformOps)

  void init() { registerTransformOps<transform::CompileKernelsOp>(); }
};
} // namespace

void logos::registerCpuTransformOps(DialectRegistry &registry) {
  registry.addExtensions<CpuTransformOps>();
  // The interpreter runs as a pass, which may not load dialects.
  registry.addExtension(
      +[](MLIRContext *context, transform::TransformDialect *) {
        DialectRegistry needed;
        getCpuKernelCompiler().getDependentDialects(needed);
        context->appendDialectRegistry(needed);
        for (StringRef name : needed.getDialectNames())
          context->getOrLoadDialect(name);
      });
}
