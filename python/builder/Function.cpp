//===- Function.cpp - A function of chains, built and checked op by op ----===//

#include "Function.h"

#include "Steps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace logos;
using python::Function;

struct Function::State {
  /// Runs `action`. If it fails, its diagnostics quote the caller's source.
  llvm::Error diagnose(function_ref<LogicalResult()> action) {
    std::string text;
    llvm::raw_string_ostream os(text);
    llvm::SourceMgr sources;
    SourceMgrDiagnosticHandler handler(sources, &context, os);
    if (succeeded(action()))
      return llvm::Error::success();
    return llvm::createStringError(StringRef(text).rtrim());
  }

  SmallVector<Value> lookUp(ArrayRef<unsigned> numbers) const {
    return llvm::map_to_vector(numbers,
                               [&](unsigned number) { return values[number]; });
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  AxesAttr axes;
  /// Its block has no terminator, and its type is not yet that of the block.
  OwningOpRef<func::FuncOp> draft;
  SmallVector<unsigned> stationary;
  SmallVector<Value> values;
};

Function::Function() : state(std::make_unique<State>()) {}
Function::Function(Function &&) noexcept = default;
Function::~Function() = default;

llvm::Expected<Function> Function::create(const std::vector<Axis> &axes,
                                          const Place &place) {
  Function function;
  State &state = *function.state;
  MLIRContext *context = &state.context;
  context->loadDialect<LogosDialect, func::FuncDialect>();
  context->printOpOnDiagnostic(false);
  Location loc = locate(place, context);
  if (llvm::Error error = state.diagnose([&] {
        state.axes =
            AxesAttr::getChecked([&] { return emitError(loc); }, context, axes);
        return success(state.axes != nullptr);
      }))
    return error;
  state.draft =
      func::FuncOp::create(loc, "draft", FunctionType::get(context, {}, {}));
  state.draft->addEntryBlock();
  return function;
}

llvm::Expected<python::Made> Function::add(const Step &step) {
  Value value;
  if (llvm::Error error = state->diagnose([&] {
        auto builder = OpBuilder::atBlockEnd(&state->draft->front());
        value =
            makeStep(builder, state->axes, step, state->lookUp(step.operands));
        Operation *op = value ? value.getDefiningOp() : nullptr;
        if (!op || succeeded(verify(op)))
          return success(value != nullptr);
        op->erase();
        return failure();
      }))
    return error;

  if (step.given.contains("stationary"))
    state->stationary.push_back(cast<BlockArgument>(value).getArgNumber());
  state->values.push_back(value);
  auto mapped = dyn_cast<MappedType>(value.getType());
  return Made{static_cast<unsigned>(state->values.size() - 1),
              llvm::to_string(value.getType()),
              llvm::to_string(mapped ? mapped.getElementType()
                                     : getElementTypeOrSelf(value))};
}

llvm::Expected<std::string>
Function::print(const std::string &name, const std::vector<unsigned> &results,
                const std::vector<std::pair<unsigned, unsigned>> &replaced,
                bool locations, const Place &place) const {
  IRMapping copies;
  OwningOpRef<func::FuncOp> function =
      cast<func::FuncOp>(state->draft.get()->clone(copies));
  function->setType(FunctionType::get(
      &state->context, function->front().getArgumentTypes(), {}));
  SmallVector<Value> returned = state->lookUp(results);
  for (auto [argument, next] : replaced) {
    auto given = dyn_cast<BlockArgument>(state->values[argument]);
    if (!given)
      return llvm::createStringError(
          llvm::formatv("{0}:{1}:{2}: error: only an argument can be state",
                        place.file, place.line, place.column));
    function->setArgAttr(given.getArgNumber(), kStateAttr,
                         Builder(given.getContext())
                             .getI64IntegerAttr(int64_t(returned.size())));
    returned.push_back(state->values[next]);
  }
  for (Value &value : returned)
    value = copies.lookup(value);

  auto b = OpBuilder::atBlockEnd(&function->front());
  func::ReturnOp::create(b, locate(place, b.getContext()), returned);
  function->setName(name);
  function->setFunctionType(b.getFunctionType(
      function->front().getArgumentTypes(), ValueRange(returned).getTypes()));
  for (unsigned index : state->stationary)
    function->setArgAttr(index, kStationaryAttr, b.getUnitAttr());
  if (llvm::Error error = state->diagnose([&] { return verify(*function); }))
    return error;

  std::string text;
  llvm::raw_string_ostream os(text);
  function->print(os, OpPrintingFlags().enableDebugInfo(locations));
  return text;
}
