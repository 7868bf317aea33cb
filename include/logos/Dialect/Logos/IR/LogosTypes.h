//===- LogosTypes.h - The dialect, its attributes and its types -----------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSTYPES_H
#define LOGOS_DIALECT_LOGOS_IR_LOGOSTYPES_H

#include "logos/Dialect/Logos/IR/LogosEnums.h"
#include "logos/Mapping/Frame.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/Value.h"

#include "logos/Dialect/Logos/IR/LogosDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "logos/Dialect/Logos/IR/LogosAttrs.h.inc"

#include "logos/Dialect/Logos/IR/LogosTypeInterfaces.h.inc"

#define GET_TYPEDEF_CLASSES
#include "logos/Dialect/Logos/IR/LogosTypes.h.inc"

namespace logos {

/// The type and the frame of a stream or a stored value.
inline MappedType typeOf(mlir::Value value) {
  return llvm::cast<MappedType>(value.getType());
}
inline const Frame &frameOf(mlir::Value value) {
  return typeOf(value).getFrame();
}

/// Whether the dialect's types can hold elements of `type`.
bool isElementType(mlir::Type type);

/// Whether widening reads `type` as unsigned: i1 and ui8.
inline bool isUnsigned(mlir::Type type) {
  return type.isInteger(1) || type.isUnsignedInteger();
}

/// Whether every value of the element type `from` is one of `to`, within the
/// integers or within the floats.
bool isExactWidening(mlir::Type from, mlir::Type to);

/// The type in which elements of `type` are summed and mapped: i32 or f32.
mlir::Type getAccumulatorType(mlir::Type type);

/// The number of elements in a flit of 32 bytes.
inline int64_t getFlitLanes(mlir::Type type) {
  return 256 / type.getIntOrFloatBitWidth();
}

/// The lanes of the accumulator's output and of the vector engine.
inline constexpr int64_t kVectorLanes = 8;

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSTYPES_H
