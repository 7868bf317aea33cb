add_mlir_dialect(NnOps nn)
