//===- Bytecode.h - The version of the dialect's bytecode -----------------===//

#ifndef LOGOS_LIB_DIALECT_TENSIX_IR_BYTECODE_H
#define LOGOS_LIB_DIALECT_TENSIX_IR_BYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace logos::tensix {

struct TensixBytecode : mlir::BytecodeDialectInterface {
  explicit TensixBytecode(mlir::Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const override;
  std::unique_ptr<mlir::DialectVersion>
  readVersion(mlir::DialectBytecodeReader &reader) const override;
};

} // namespace logos::tensix

#endif // LOGOS_LIB_DIALECT_TENSIX_IR_BYTECODE_H
