//===- Bytecode.h - The dialect's version in bytecode ---------------------===//

#ifndef LOGOS_LIB_DIALECT_LOGOS_IR_BYTECODE_H
#define LOGOS_LIB_DIALECT_LOGOS_IR_BYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace logos {

/// Types and attributes are stored as their text, so only the version is here.
struct LogosBytecode : mlir::BytecodeDialectInterface {
  explicit LogosBytecode(mlir::Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const final;
  std::unique_ptr<mlir::DialectVersion>
  readVersion(mlir::DialectBytecodeReader &reader) const final;
  mlir::LogicalResult
  upgradeFromVersion(mlir::Operation *root,
                     const mlir::DialectVersion &version) const final;
};

} // namespace logos

#endif // LOGOS_LIB_DIALECT_LOGOS_IR_BYTECODE_H
