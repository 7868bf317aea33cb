//===- ABI.cpp - What back ends, the lowering and callers agree on --------===//

#include "logos/Transforms/ABI.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

std::string logos::abi::getExportedName(const Twine &name) {
  return ("logos_" + name).str();
}

bool logos::abi::crossesBoundary(Type element) {
  if (auto integer = dyn_cast<IntegerType>(element))
    return llvm::is_contained({1U, 4U, 8U, 16U, 32U, 64U}, integer.getWidth());
  return isa<IndexType, Float64Type, Float32Type, Float16Type, BFloat16Type,
             Float8E4M3FNType, Float8E5M2Type>(element);
}

static LogicalResult refuseType(Type type, Location loc, StringRef reason) {
  return emitError(loc) << "a public function cannot take or return " << type
                        << ": " << reason;
}

FailureOr<MemRefType> logos::abi::getBufferType(Type type, Location loc) {
  if (isa<TensorType, BaseMemRefType>(type)) {
    auto shaped = cast<ShapedType>(type);
    if (!shaped.hasStaticShape())
      return refuseType(type, loc, "its shape must be static");
    if (countElements(shaped.getShape()) > kMaxAddressable)
      return refuseType(type, loc, "it has more than 2^56 elements");
  }
  return getDynamicBufferType(type, loc);
}

FailureOr<MemRefType> logos::abi::getDynamicBufferType(Type type,
                                                       Location loc) {
  auto refuse = [&](StringRef reason) { return refuseType(type, loc, reason); };

  SmallVector<int64_t> shape;
  Type element = type;
  if (isa<TensorType, BaseMemRefType>(type)) {
    auto shaped = cast<ShapedType>(type);
    if (!shaped.hasRank())
      return refuse("its rank must be known");
    shape.assign(shaped.getShape().begin(), shaped.getShape().end());
    element = shaped.getElementType();
  }
  if (!crossesBoundary(element))
    return refuse("the element type is not supported");
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.getEncoding())
    return refuse("encodings are not supported");

  if (element.isInteger(4)) {
    element = IntegerType::get(type.getContext(), 8);
    if (!shape.empty() && ShapedType::isStatic(shape.back()))
      shape.back() = llvm::divideCeilSigned(shape.back(), 2);
  }
  auto buffer = MemRefType::get(shape, element);
  if (isa<MemRefType>(type) && type != buffer)
    return refuse("a buffer must be plain, row-major and of whole bytes");
  return buffer;
}

void logos::abi::dropBounds(FunctionOpInterface function) {
  for (unsigned index : llvm::seq(function.getNumArguments()))
    function.removeArgAttr(index, kBoundsAttr);
}

bool logos::abi::hasBounds(Operation *op) {
  auto function = cast<func::FuncOp>(op);
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isDynamic(type)
            ? !function.getArgAttr(index, kBoundsAttr) ||
                  function.getArgAttr(index, kStationaryAttr)
            : isa<MemRefType>(type) && !function.getArgAttr(index, kPackedAttr))
      return false;
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                            function.getResultTypes()))
    if (isDynamic(type) &&
        (!isa<RankedTensorType>(type) ||
         getElementTypeOrSelf(type).isInteger(4) ||
         llvm::is_contained(cast<ShapedType>(type).getShape(), 0)))
      return false;
  return llvm::any_of(function.getArgumentTypes(), isDynamic);
}

std::optional<unsigned> logos::abi::findNextState(Operation *function,
                                                  unsigned argument) {
  auto result = cast<func::FuncOp>(function).getArgAttrOfType<IntegerAttr>(
      argument, kStateAttr);
  return result ? std::optional(result.getValue().getZExtValue())
                : std::nullopt;
}

StringRef logos::abi::getTargetAttr(Operation *op, StringRef name) {
  for (; op; op = op->getParentOp())
    if (auto value =
            dyn_cast_if_present<StringAttr>(op->getDiscardableAttr(name)))
      return value;
  return "";
}

bool logos::abi::isKernel(Operation *op) {
  auto function = dyn_cast_if_present<func::FuncOp>(op);
  return function && function.getNoInline() &&
         function.getName().starts_with("logos.");
}

int64_t logos::abi::getThreads(Operation *op) {
  auto threads = op->getAttrOfType<IntegerAttr>(kThreadsAttr);
  // The zero of i0 has no sign to extend.
  if (!threads || threads.getValue().isZero())
    return 1;
  return std::max<int64_t>(threads.getValue().trySExtValue().value_or(1), 1);
}

bool logos::abi::hasTargetFeature(Operation *op, StringRef feature) {
  return llvm::is_contained(
      llvm::split(getTargetAttr(op, kTargetFeaturesAttr), ','), feature);
}

void logos::abi::copyTargetAttrs(Operation *from, Operation *to) {
  for (StringRef name : {kTargetCpuAttr, kTargetFeaturesAttr})
    if (Attribute value = from->getDiscardableAttr(name))
      to->setDiscardableAttr(name, value);
}
