//===- Lowering.cpp - Dispatch, and the boundary with foreign ops ---------===//

#include "Lowering.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

static bool isPair(Type type) {
  auto stream = dyn_cast<StreamType>(type);
  return stream && stream.getPosition() == Position::Align;
}

RankedTensorType Lowering::getBoundaryType(MappedType type) {
  SmallVector<int64_t> shape = getShape(type.getFrame().digits());
  Type element = toSignless(type.getElementType());
  if (isPair(type)) {
    shape.insert(shape.begin(), 2);
    // The type does not say whether the weights are signed; i16 holds either.
    if (element.isInteger(8))
      element = IntegerType::get(type.getContext(), 16);
  }
  return RankedTensorType::get(shape, element);
}

bool Lowering::isFused(Operation *op) {
  return isa<AlignOp>(op) || isFusedContract(op);
}

Value Lowering::importValue(Value value) {
  return UnrealizedConversionCastOp::create(
             builder, getBoundaryType(typeOf(value)), value)
      .getResult(0);
}

DigitTensor Lowering::lookup(Value value) {
  Value tensor = tensors.lookup(value);
  return {tensor ? tensor : importValue(value), dependences.of(value)};
}

void Lowering::exportValue(Value value) {
  if (llvm::all_of(value.getUsers(), isChainOp))
    return;
  Value tensor = isPair(value.getType())
                     ? packPair(value)
                     : reindex(lookup(value), frameOf(value).digits());
  value.replaceUsesWithIf(
      UnrealizedConversionCastOp::create(builder, value.getType(), tensor)
          .getResult(0),
      [](OpOperand &use) { return !isChainOp(use.getOwner()); });
}

void Lowering::lower(Operation *op) {
  builder.setInsertionPoint(op);
  builder.setLoc(op->getLoc());
  Value input = op->getOperand(0), result = op->getResult(0);
  if (auto fromDm = dyn_cast<FromDmOp>(op))
    return result.replaceAllUsesWith(lowerFromDm(fromDm));

  if (!isFused(op)) {
    Value tensor =
        TypeSwitch<Operation *, Value>(op)
            .Case([&](ToDmOp toDm) { return lowerToDm(toDm); })
            .Case([&](FetchOp fetch) { return lowerFetch(fetch); })
            .Case([&](CastOp cast) { return lowerCast(cast); })
            .Case([&](VectorMapOp map) { return lowerMap(map); })
            .Case([&](ContractOp contract) {
              return lowerContraction(contract, op);
            })
            .Case([&](AccumulateOp) {
              auto contract = input.getDefiningOp<ContractOp>();
              return contract ? lowerContraction(contract, op)
                              : lowerReduction(op, ReduceKind::Add);
            })
            .Case([&](VectorReduceOp reduce) {
              return lowerReduction(op, *reduce.getKind());
            })
            .Case([&](ChipReduceOp reduce) {
              return lowerReduction(op, reduce.getKind());
            })
            .Case<TileOp, CommitViewOp>([&](auto) { return lowerRanges(op); })
            .Case<DmaGatherOp, DmaScatterOp>(
                [&](auto) { return lowerIndexed(op); })
            // The rest move elements, and at most leave some behind.
            .Default([&](Operation *) {
              return reindex(lookup(input), dependences.of(result));
            });
    tensors[result] = tensor;
  }
  exportValue(result);
}
