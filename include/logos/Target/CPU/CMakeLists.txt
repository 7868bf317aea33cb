logos_add_passes(LogosCPU)

set(LLVM_TARGET_DEFINITIONS TransformOps.td)
mlir_tablegen(TransformOps.h.inc -gen-op-decls)
mlir_tablegen(TransformOps.cpp.inc -gen-op-defs)
logos_add_tablegen_target(LogosCPUTransformOpsIncGen)
