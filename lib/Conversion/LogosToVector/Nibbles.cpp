//===- Nibbles.cpp - Arguments of i4 that kernels read as bytes -----------===//

#include "Nibbles.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static Value makePlaceholder(OpBuilder &b, Location loc, Type type) {
  return UnrealizedConversionCastOp::create(b, loc, type, ValueRange())
      .getResult(0);
}

bool NibbleArguments::isCalledOnlyByC(func::FuncOp function) {
  auto [known, isNew] = calledOnlyByC.try_emplace(function);
  if (isNew)
    known->second = function.isPublic() &&
                    SymbolTable::symbolKnownUseEmpty(function, module);
  return known->second;
}

Value NibbleArguments::findBytesOf(Value tensor) {
  auto argument = dyn_cast<BlockArgument>(tensor);
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!argument || !type || !type.getElementType().isSignlessInteger(4) ||
      type.getRank() == 0 || type.getShape().back() % 2 != 0)
    return {};
  if (Value known = placeholders.lookup(argument))
    return known;
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock() ||
      !isCalledOnlyByC(function))
    return {};
  auto b = OpBuilder::atBlockBegin(argument.getOwner());
  SmallVector<int64_t> shape(type.getShape());
  shape.back() /= 2;
  return placeholders[argument] = makePlaceholder(
             b, argument.getLoc(), type.clone(shape, b.getI8Type()));
}

static LogicalResult unpackArgument(BlockArgument argument, Value bytes,
                                    NibbleArguments::Lower lower) {
  OpBuilder b(argument.getContext());
  b.setInsertionPointAfterValue(bytes);
  auto type = cast<RankedTensorType>(argument.getType());
  Value copy = makePlaceholder(b, argument.getLoc(), type);
  argument.replaceAllUsesWith(copy);
  Plan plan{.anchor = copy.getDefiningOp(),
            .loops = {{.extent = type.getNumElements()}},
            .input = {argument, type.getElementType(), {1}},
            .result = {copy, type.getElementType(), {1}},
            .resultType = type};
  if (failed(lower(plan)))
    return failure();
  plan.anchor->erase();
  return success();
}

LogicalResult NibbleArguments::retype(Lower lower) {
  for (auto [argument, bytes] : llvm::to_vector(placeholders)) {
    if (!argument.use_empty() && failed(unpackArgument(argument, bytes, lower)))
      return failure();
    argument.setType(bytes.getType());
    bytes.replaceAllUsesWith(argument);
    bytes.getDefiningOp()->erase();
    Block *entry = argument.getOwner();
    auto function = cast<func::FuncOp>(entry->getParentOp());
    function.setType(function.getFunctionType().clone(
        entry->getArgumentTypes(), function.getResultTypes()));
  }
  return success();
}
