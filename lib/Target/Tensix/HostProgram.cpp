//===- HostProgram.cpp - What the host does around the launches -----------===//

#include "logos/Target/Tensix/HostProgram.h"

#include "HostValues.h"
#include "logos/Analysis/Plan.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// The Plan of an op that copies elements as they are.
static std::optional<Plan> matchCopy(Operation *op) {
  auto nest = dyn_cast<plan::NestOp>(op);
  if (!nest)
    return std::nullopt;
  Plan plan = Plan::of(nest);
  return plan.moves() && plan.input.value && !plan.input.packedBits &&
                 plan.input.widenings.empty()
             ? std::optional(plan)
             : std::nullopt;
}

SmallVector<Operation *> tensix::listHostWork(func::FuncOp function) {
  SmallVector<Operation *> work;
  for (Operation &op : function.front())
    if (op.hasAttr(plan::kOnHostAttr) && !matchCopy(&op))
      work.push_back(&op);
  return work;
}

OwningOpRef<ModuleOp> tensix::outlineHostWork(Operation *op, StringRef name) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(op->getLoc());
  auto b = ImplicitLocOpBuilder::atBlockEnd(op->getLoc(), module->getBody());
  auto function = func::FuncOp::create(
      b, name, b.getFunctionType(op->getOperandTypes(), op->getResultTypes()));
  b.setInsertionPointToEnd(function.addEntryBlock());
  Operation *copy = b.clone(*op);
  copy->setOperands(function.getArguments());
  copy->setDiscardableAttrs(b.getDictionaryAttr({}));
  func::ReturnOp::create(b, copy->getResults());
  return module;
}

namespace {
class HostReader {
public:
  LogicalResult read(func::FuncOp function) {
    if (failed(requireOneBlock(function)))
      return failure();
    for (BlockArgument argument : function.getArguments())
      if (!addArray(argument, {.argument = argument.getArgNumber()}))
        return emitError(argument.getLoc())
               << "Tensix cannot take an argument of " << argument.getType();
    for (Operation &op : function.front())
      if (!visit(&op))
        return refuseOnHost(&op);
    return success();
  }

  HostProgram program;

private:
  bool addArray(Value value, HostProgram::Array array) {
    std::optional<int64_t> bytes = countHostBytes(value.getType());
    if (!bytes)
      return false;
    array.bytes = *bytes;
    array.phase = host::getPhase(value);
    array.isKept = host::getMemory(value).isKept;
    positions[value] = program.arrays.size();
    program.arrays.push_back(std::move(array));
    return true;
  }

  bool addZeros(Value value) {
    return addArray(value, {.pattern = std::string(1, '\0')});
  }

  unsigned addTensor(TypedValue<TilesType> value) {
    host::Phase phase = host::getPhase(value);
    host::Memory memory = host::getMemory(value);
    HostProgram::Part &part = program.at(phase);
    uint64_t &size = memory.isKept ? part.keptBytes : part.workspaceBytes;
    sim::TensorType type = value.getType().getLayout();
    uint64_t offset = memory.offset.value_or(size);
    size = std::max(size, offset + type.getBytes());
    program.tensors.push_back({{phase, memory.isKept}, type, offset});
    return positions[value] = program.tensors.size() - 1;
  }

  void addStep(Operation *op, HostProgram::Step step) {
    program.at(host::getPhase(op)).steps.push_back(std::move(step));
  }

  /// Makes the result an array that holds the destination's elements.
  void addDestination(Value result, Value destination, bool isInPlace) {
    unsigned old = positions.lookup(destination);
    if (isInPlace) {
      positions[result] = old;
      program.arrays[old].isKept = host::getMemory(result).isKept;
      return;
    }
    addArray(result, {});
    addStep(result.getDefiningOp(),
            HostProgram::Copy{old, positions.lookup(result),
                              program.arrays[old].bytes});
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
             op.getStrides().vec(), int64_t(op.getOffset())}};
  }

  void addLaunch(LaunchOp op) {
    HostProgram::Launch launch;
    launch.program = llvm::find(program.programs, op.getProgram()) -
                     program.programs.begin();
    if (launch.program == program.programs.size())
      program.programs.push_back(op.getProgram().str());
    for (Value input : op.getInputs())
      launch.tensors.push_back(positions.lookup(input));
    for (Value output : op.getOutputs())
      launch.tensors.push_back(addTensor(cast<TypedValue<TilesType>>(output)));
    launch.outputs = op.getNumResults();
    addStep(op, launch);
  }

  void addCopy(const Plan &plan) {
    Value result = plan.result.value, old = plan.destination;
    if (!old || plan.writesAll()) {
      addZeros(result);
    } else {
      Operation *maker = old.getDefiningOp();
      addDestination(
          result, old,
          old.hasOneUse() &&
              isa_and_present<plan::NestOp, UntilizeOp, UntilizeIntoOp>(
                  maker) &&
              host::getPhase(maker) == host::getPhase(result));
    }
    auto view = [&](const Plan::Operand &operand) {
      sim::Strided strided{
          .strides = {operand.strides.begin(), operand.strides.end()},
          .offset = operand.offset};
      for (const Plan::Loop &loop : plan.loops)
        strided.sizes.push_back(loop.extent);
      return strided;
    };
    addStep(plan.anchor,
            HostProgram::Copy{positions.lookup(plan.input.value),
                              positions.lookup(result),
                              *countHostBytes(plan.resultType.getElementType()),
                              view(plan.input), view(plan.result)});
  }

  bool addWork(Operation *op) {
    auto isArray = [](Type type) { return countHostBytes(type).has_value(); };
    if (!isa<plan::NestOp, plan::UpdateOp>(op) ||
        !llvm::all_of(op->getOperandTypes(), isArray) ||
        !llvm::all_of(op->getResultTypes(), isArray))
      return false;
    if (std::optional<Plan> plan = matchCopy(op)) {
      addCopy(*plan);
      return true;
    }
    addArray(op->getResult(0), {});
    HostProgram::Compute step{.work = works++,
                              .output = positions.lookup(op->getResult(0))};
    for (Value operand : op->getOperands())
      step.inputs.push_back(positions.lookup(operand));
    addStep(op, step);
    return true;
  }

  bool visit(Operation *any) {
    if (host::isAlias(any))
      return addAlias(any);
    if (any->hasAttr(plan::kOnHostAttr))
      return addWork(any);
    if (std::optional<std::string> pattern = getHostPattern(any))
      return addArray(any->getResult(0), {.pattern = std::move(*pattern)});
    return TypeSwitch<Operation *, bool>(any)
        // Only an op that is refused, or an alias, can use an index.
        .Case([&](arith::ConstantOp op) {
          return getElementTypeOrSelf(op.getType()).isIndex();
        })
        .Case([&](TilizeOp op) {
          addTensor(op.getResult());
          addStep(op, HostProgram::Tilize{describe(op, op.getInput(), op)});
          return true;
        })
        .Case([&](UntilizeOp op) {
          addZeros(op);
          addStep(op, HostProgram::Untilize{describe(op, op, op.getInput())});
          return true;
        })
        .Case([&](UntilizeIntoOp op) {
          addDestination(op, op.getDest(), host::getMemory(op).isInPlace);
          addStep(op, HostProgram::Untilize{describe(op, op, op.getInput())});
          return true;
        })
        .Case([&](LaunchOp op) {
          addLaunch(op);
          return true;
        })
        .Case([&](func::ReturnOp op) {
          for (Value result : op.getOperands())
            program.results.push_back(positions.lookup(result));
          return llvm::all_of(op.getOperandTypes(), [](Type type) {
            return countHostBytes(type).has_value();
          });
        })
        .Default(false);
  }

  DenseMap<Value, unsigned> positions;
  unsigned works = 0;
};
} // namespace

FailureOr<HostProgram> HostProgram::get(func::FuncOp function) {
  HostReader reader;
  if (failed(reader.read(function)))
    return failure();
  return std::move(reader.program);
}

std::vector<unsigned> HostProgram::getStationary() const {
  std::vector<unsigned> stationary;
  for (const Array &array : arrays)
    if (array.argument && array.phase == host::Phase::Prepare)
      stationary.push_back(*array.argument);
  return stationary;
}

host::Summary HostProgram::summarize() const {
  host::Summary summary{.constantBytes = at(host::Phase::Load).keptBytes,
                        .packedBytes = at(host::Phase::Prepare).keptBytes,
                        .workspaceBytes = at(host::Phase::Run).workspaceBytes};
  auto getName = llvm::makeVisitor(
      [](const Tilize &) -> StringRef { return "tilize"; },
      [](const Untilize &) -> StringRef { return "untilize"; },
      [](const Copy &) -> StringRef { return "copy"; },
      [](const Compute &) -> StringRef { return "host"; },
      [&](const Launch &step) -> StringRef { return programs[step.program]; });
  for (auto [names, part] : llvm::zip_equal(summary.steps, parts))
    for (const Step &step : part.steps)
      names.push_back(std::visit(getName, step));
  return summary;
}
