//===- HostValues.cpp - The arrays that the host holds --------------------===//

#include "HostValues.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

std::optional<int64_t> tensix::countHostBytes(Type type) {
  Type element = getElementTypeOrSelf(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if ((tensor ? !tensor.hasStaticShape() : element != type) ||
      !element.isIntOrFloat() ||
      (element.getIntOrFloatBitWidth() % 8 != 0 && !element.isInteger(1)))
    return std::nullopt;
  uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(
      tensor ? countElements(tensor.getShape()) : 1,
      llvm::divideCeil(element.getIntOrFloatBitWidth(), 8));
  return std::min<uint64_t>(bytes, INT64_MAX);
}

std::optional<std::string> tensix::getHostPattern(Attribute value) {
  if (auto typed = dyn_cast<TypedAttr>(value);
      !typed || !countHostBytes(typed.getType()))
    return std::nullopt;
  if (isa<FloatAttr, IntegerAttr>(value))
    value = DenseElementsAttr::get(
        RankedTensorType::get({}, cast<TypedAttr>(value).getType()), value);
  if (auto truths = dyn_cast<DenseIntElementsAttr>(value);
      truths && truths.getElementType().isInteger(1)) {
    auto values = truths.getValues<bool>();
    return std::string(values.begin(),
                       truths.isSplat() ? values.begin() + 1 : values.end());
  }
  ArrayRef<char> bytes = getStoredBytes(value);
  if (!isa<DenseIntOrFPElementsAttr>(value) &&
      (!isa<DenseResourceElementsAttr>(value) ||
       countHostBytes(cast<TypedAttr>(value).getType()) != bytes.size()))
    return std::nullopt;
  return std::string(bytes.begin(), bytes.end());
}

sim::HostType tensix::getHostType(Type type) {
  return type.isF32()        ? sim::HostType::F32
         : type.isBF16()     ? sim::HostType::BF16
         : type.isF16()      ? sim::HostType::F16
         : type.isInteger(8) ? sim::HostType::I8
                             : sim::HostType::I32;
}

std::optional<std::string> tensix::getHostPattern(Operation *op) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return getHostPattern(constant.getValue());
  if (isa<tensor::EmptyOp>(op))
    return std::string(1, '\0');
  TypedAttr value;
  if (auto splat = dyn_cast<tensor::SplatOp>(op);
      splat && matchPattern(splat.getInput(), m_Constant(&value)))
    return getHostPattern(value);
  // A fill of a constant.
  if (op->getNumResults() == 1 &&
      (value = getUniformConstant(op->getResult(0))))
    return getHostPattern(value);
  return std::nullopt;
}

LogicalResult tensix::requireOneBlock(Operation *function) {
  if (function->getRegion(0).hasOneBlock())
    return success();
  return function->emitOpError(
      "cannot run on Tensix, whose host side is one block of launches");
}

LogicalResult tensix::refuseOnHost(Operation *op) {
  // The op that the user wrote may have gone, so this names none.
  for (Type type :
       llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor && tensor.hasStaticShape() && !countHostBytes(type) &&
        !tensor.getElementType().isIndex())
      return emitError(op->getLoc())
             << "Tensix and its host have no format for "
             << tensor.getElementType();
  return op->emitOpError(
      "cannot run on Tensix: it is no contraction, row reduction, map or "
      "reshape, nor a static slice or padding that is neither empty nor "
      "negative");
}
