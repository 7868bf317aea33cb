//===- TensixOps.h - The tensix dialect -----------------------------------===//

#ifndef LOGOS_DIALECT_TENSIX_IR_TENSIXOPS_H
#define LOGOS_DIALECT_TENSIX_IR_TENSIXOPS_H

#include "logos/Dialect/Logos/IR/LogosEnums.h"
#include "logos/Runtime/Tensix/Arithmetic.h"
#include "logos/Runtime/Tensix/View.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "logos/Dialect/Tensix/IR/TensixDialect.h.inc"
#include "logos/Dialect/Tensix/IR/TensixEnums.h.inc"

namespace logos::tensix {

using sim::countTiles;
using sim::kTileSide;

/// The simulator has no MLIR, and so has twins of the dialect's enums.
constexpr sim::Format toSim(Format format) { return sim::Format(format); }
constexpr sim::Sfpu toSim(Sfpu function) { return sim::Sfpu(function); }
static_assert(toSim(Format::U16) == sim::Format::U16 &&
              toSim(Sfpu::Copy) == sim::Sfpu::Copy &&
              toSim(Sfpu::XorInt) == sim::Sfpu::XorInt);

constexpr int64_t getPageBytes(Format format) {
  return sim::getPageBytes(toSim(format));
}

constexpr bool isInteger(Format format) {
  return format == Format::I8 || format == Format::I32 ||
         format == Format::I32Twos;
}

constexpr bool isBlockFloat(Format format) {
  return sim::isBlockFloat(toSim(format));
}

/// The format of the Dst whose words a page holds. Dst does not know how its
/// integers are encoded.
constexpr Format getDstFormatOf(Format page) {
  return page == Format::I32Twos ? Format::I32 : page;
}

/// The tiles in one section of Dst.
constexpr int64_t getDstTiles(Format format, bool fullSync) {
  return (format == Format::BF16 ? 8 : 4) * (fullSync ? 2 : 1);
}

/// Whether `op` is inside a kernel of one of `kinds`.
bool isWithin(mlir::Operation *op, llvm::ArrayRef<KernelKind> kinds);

} // namespace logos::tensix

#define GET_ATTRDEF_CLASSES
#include "logos/Dialect/Tensix/IR/TensixAttrs.h.inc"
#define GET_TYPEDEF_CLASSES
#include "logos/Dialect/Tensix/IR/TensixTypes.h.inc"
#define GET_OP_CLASSES
#include "logos/Dialect/Tensix/IR/TensixOps.h.inc"

#endif // LOGOS_DIALECT_TENSIX_IR_TENSIXOPS_H
