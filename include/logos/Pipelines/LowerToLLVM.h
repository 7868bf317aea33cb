//===- LowerToLLVM.h - The tail that host pipelines share -----------------===//

#ifndef LOGOS_PIPELINES_LOWERTOLLVM_H
#define LOGOS_PIPELINES_LOWERTOLLVM_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

/// Inlines every call that allows it, and simplifies nothing.
void buildInliningPipeline(mlir::OpPassManager &pm);

struct LowerToLLVMOptions {
  /// Whether `math` ops on f32 vectors become inline code, not libm calls.
  bool approximateMath = false;
  /// Whether temporaries share one allocation.
  bool reuseBuffers = false;
};

/// Lowers a module of upstream dialects, on tensors or buffers, to the LLVM
/// dialect. Each public function `F` becomes
/// `int logos_F(inputs..., outputs...)`; docs/libraries.md has the details.
void buildLowerToLLVMPipeline(mlir::OpPassManager &pm,
                              const LowerToLLVMOptions &options = {});

} // namespace logos

#endif // LOGOS_PIPELINES_LOWERTOLLVM_H
