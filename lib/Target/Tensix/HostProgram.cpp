//===- HostProgram.cpp - What the host does around the launches -----------===//

#include "logos/Target/Tensix/HostProgram.h"

#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// The size of a scalar or a static tensor of whole bytes.
static std::optional<int64_t> countHostBytes(Type type) {
  Type element = getElementTypeOrSelf(type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if ((tensor ? !tensor.hasStaticShape() : element != type) ||
      !element.isIntOrFloat() || element.getIntOrFloatBitWidth() % 8 != 0)
    return std::nullopt;
  uint64_t bytes = element.getIntOrFloatBitWidth() / 8;
  for (uint64_t extent : tensor ? tensor.getShape() : ArrayRef<int64_t>())
    bytes = llvm::SaturatingMultiply(bytes, extent);
  return std::min<uint64_t>(bytes, INT64_MAX);
}

/// The bytes that repeat to make a constant.
static std::optional<std::string> getPattern(Attribute value) {
  if (isa<FloatAttr, IntegerAttr>(value))
    value = DenseElementsAttr::get(
        RankedTensorType::get({}, cast<TypedAttr>(value).getType()), value);
  ArrayRef<char> bytes;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
    bytes = dense.getRawData();
  else if (auto resource = dyn_cast<DenseResourceElementsAttr>(value);
           resource &&
           countHostBytes(resource.getType()) == resource.getData().size())
    bytes = resource.getData();
  else
    return std::nullopt;
  return std::string(bytes.begin(), bytes.end());
}

static sim::HostType getHostType(Type type) {
  return type.isF32()        ? sim::HostType::F32
         : type.isBF16()     ? sim::HostType::BF16
         : type.isF16()      ? sim::HostType::F16
         : type.isInteger(8) ? sim::HostType::I8
                             : sim::HostType::I32;
}

namespace {
class HostReader {
public:
  LogicalResult read(func::FuncOp function) {
    if (!function.getBody().hasOneBlock())
      return function.emitOpError("cannot run on Tensix, whose host side is "
                                  "one block of launches");
    for (BlockArgument argument : function.getArguments())
      if (!addArray(argument, {.argument = argument.getArgNumber()}))
        return emitError(argument.getLoc())
               << "Tensix cannot take an argument of " << argument.getType();
    for (Operation &op : function.front())
      if (!visit(&op))
        return op.emitOpError("cannot run on Tensix: it is no contraction, "
                              "row reduction, map or reshape");
    return success();
  }

  HostProgram host;

private:
  bool addArray(Value value, HostProgram::Array array) {
    std::optional<int64_t> bytes = countHostBytes(value.getType());
    if (!bytes)
      return false;
    array.bytes = *bytes;
    positions[value] = host.arrays.size();
    host.arrays.push_back(std::move(array));
    return true;
  }

  bool addConstant(Value value, Attribute constant) {
    std::optional<std::string> pattern = getPattern(constant);
    return pattern && addArray(value, {.pattern = std::move(*pattern)});
  }

  bool addZeros(Value value) {
    return addArray(value, {.pattern = std::string(1, '\0')});
  }

  unsigned addTensor(TypedValue<TilesType> value) {
    host.tensors.push_back(value.getType().getLayout());
    return positions[value] = host.tensors.size() - 1;
  }

  /// Makes the result another name for the first operand's bytes.
  bool addAlias(Operation *op) {
    positions[op->getResult(0)] = positions.lookup(op->getOperand(0));
    return countHostBytes(op->getResult(0).getType()) ==
           countHostBytes(op->getOperand(0).getType());
  }

  template <typename Op>
  HostProgram::Transfer describe(Op op, Value array, Value tensor) {
    return {positions.lookup(array),
            positions.lookup(tensor),
            {getHostType(getElementTypeOrSelf(array)), op.getSizes().vec(),
             op.getStrides().vec()}};
  }

  void addLaunch(LaunchOp op) {
    HostProgram::Launch launch;
    launch.program =
        llvm::find(host.programs, op.getProgram()) - host.programs.begin();
    if (launch.program == host.programs.size())
      host.programs.push_back(op.getProgram().str());
    for (Value input : op.getInputs())
      launch.tensors.push_back(positions.lookup(input));
    launch.tensors.push_back(addTensor(op.getResult()));
    host.steps.emplace_back(launch);
  }

  bool visit(Operation *any) {
    return TypeSwitch<Operation *, bool>(any)
        .Case([&](arith::ConstantOp op) {
          // Only an op that is refused, or an alias, can use an index.
          return op.getType().isIndex() || addConstant(op, op.getValue());
        })
        .Case([&](tensor::EmptyOp op) { return addZeros(op); })
        .Case<linalg::FillOp, tensor::SplatOp>([&](Operation *op) {
          TypedAttr value;
          return op->getNumResults() == 1 &&
                 matchPattern(op->getOperand(0), m_Constant(&value)) &&
                 value.getType() == getElementTypeOrSelf(op->getResult(0)) &&
                 addConstant(op->getResult(0), value);
        })
        .Case<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::CastOp,
              tensor::BitcastOp, tensor::ExtractOp>(
            [&](Operation *op) { return addAlias(op); })
        .Case([&](tensor::FromElementsOp op) {
          return op.getElements().size() == 1 && addAlias(op);
        })
        .Case([&](TilizeOp op) {
          addTensor(op.getResult());
          host.steps.emplace_back(
              HostProgram::Tilize{describe(op, op.getInput(), op)});
          return true;
        })
        .Case([&](UntilizeOp op) {
          addZeros(op);
          host.steps.emplace_back(
              HostProgram::Untilize{describe(op, op, op.getInput())});
          return true;
        })
        .Case([&](LaunchOp op) {
          addLaunch(op);
          return true;
        })
        .Case([&](func::ReturnOp op) {
          for (Value result : op.getOperands())
            host.results.push_back(positions.lookup(result));
          return !llvm::any_of(op.getOperandTypes(), llvm::IsaPred<TilesType>);
        })
        .Default(false);
  }

  DenseMap<Value, unsigned> positions;
};
} // namespace

FailureOr<HostProgram> HostProgram::get(func::FuncOp function) {
  HostReader reader;
  if (failed(reader.read(function)))
    return failure();
  return std::move(reader.host);
}
