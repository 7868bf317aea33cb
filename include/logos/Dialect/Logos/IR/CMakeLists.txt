set(LLVM_TARGET_DEFINITIONS LogosEnums.td)
mlir_tablegen(LogosEnums.h.inc -gen-enum-decls)
mlir_tablegen(LogosEnums.cpp.inc -gen-enum-defs)
logos_add_tablegen_target(LogosDialectIncGen)
