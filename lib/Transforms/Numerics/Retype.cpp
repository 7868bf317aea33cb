//===- Retype.cpp - Swaps element types that have the same bits -----------===//

#include "Retype.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

static TypedAttr retypeConstant(TypedAttr value, AttrTypeReplacer &replacer) {
  Type type = replacer.replace(value.getType());
  if (type == value.getType())
    return value;
  if (auto scalar = dyn_cast<FloatAttr>(value))
    return IntegerAttr::get(type, scalar.getValue().bitcastToAPInt());
  if (auto scalar = dyn_cast<IntegerAttr>(value))
    return IntegerAttr::get(type, scalar.getValue());

  auto shaped = cast<ShapedType>(type);
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseResourceElementsAttr::get(shaped, resource.getRawHandle());
  if (auto sparse = dyn_cast<SparseElementsAttr>(value))
    return SparseElementsAttr::get(
        shaped, sparse.getIndices(),
        sparse.getValues().bitcast(shaped.getElementType()));
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
    return dense.bitcast(shaped.getElementType());
  return value;
}

/// Retypes the attributes that hold types or data. Others, such as an `ui32`
/// alignment, keep the type that their op asks for.
static void retypeAttributes(Operation *op, AttrTypeReplacer &replacer) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    constant.setValueAttr(retypeConstant(constant.getValue(), replacer));
  } else if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    function.setType(replacer.replace(function.getFunctionType()));
  } else if (auto global = dyn_cast<memref::GlobalOp>(op)) {
    global.setType(cast<MemRefType>(replacer.replace(global.getType())));
    if (auto value =
            dyn_cast_if_present<TypedAttr>(global.getInitialValueAttr()))
      global.setInitialValueAttr(retypeConstant(value, replacer));
  }
}

void logos::retypeAsIntegers(ModuleOp module,
                             function_ref<IntegerType(Type)> convert) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) -> std::optional<Type> {
    if (IntegerType converted = convert(type))
      return converted;
    return std::nullopt;
  });

  module.walk([&](Operation *op) {
    replacer.replaceElementsIn(op, /*replaceAttrs=*/false,
                               /*replaceLocs=*/false, /*replaceTypes=*/true);
    retypeAttributes(op, replacer);
  });
  eraseIdentityCasts<arith::BitcastOp, tensor::BitcastOp,
                     UnrealizedConversionCastOp>(module);
}
