//===- HostProgram.cpp - What the host does around the launches -----------===//

#include "logos/Target/Tensix/HostProgram.h"

#include "HostValues.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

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
        return refuseOnHost(&op);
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
    if (isHostAlias(any))
      return addAlias(any);
    if (std::optional<std::string> pattern = getHostPattern(any))
      return addArray(any->getResult(0), {.pattern = std::move(*pattern)});
    return TypeSwitch<Operation *, bool>(any)
        // Only an op that is refused, or an alias, can use an index.
        .Case([&](arith::ConstantOp op) { return op.getType().isIndex(); })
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
          return llvm::all_of(op.getOperandTypes(), [](Type type) {
            return countHostBytes(type).has_value();
          });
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
