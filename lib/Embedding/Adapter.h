//===- Adapter.h - Strided arrays for a dense entry point -----------------===//

#ifndef LOGOS_LIB_EMBEDDING_ADAPTER_H
#define LOGOS_LIB_EMBEDDING_ADAPTER_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace logos::embedding {

/// How the host passes one input or output of a kernel.
struct Parameter {
  enum class Kind : uint8_t {
    Scalar,
    /// A static, row-major array, as its address.
    Dense,
    /// Any array, as its base address, its offset, its sizes and its strides.
    Strided,
  };
  Kind kind;
  /// A shaped type, or the LLVM type of a scalar.
  mlir::Type type;
  bool isOutput = false;
  /// For an output: it may share memory with an input.
  bool mayOverlap = false;
};

/// Defines a function that calls `entry`, and returns its status. Addresses and
/// numbers are i64. It copies the arrays that turn out not to be dense. Its
/// loops are left in the scf dialect.
mlir::LLVM::LLVMFuncOp defineAdapter(mlir::LLVM::LLVMFuncOp entry,
                                     llvm::ArrayRef<Parameter> parameters);

} // namespace logos::embedding

#endif // LOGOS_LIB_EMBEDDING_ADAPTER_H
