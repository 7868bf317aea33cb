//===- CTarget.cpp - A target that prints Plans as loops in C -------------===//

#include "Nn.h"

#include "logos/Analysis/Plan.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;
using logos::Plan;

namespace {
class CPrinter {
public:
  explicit CPrinter(raw_ostream &os) : os(os) {}

  /// It has the interface of the CPU's: inputs, then outputs, and a status.
  LogicalResult print(func::FuncOp function) {
    if (!llvm::all_of(function.getName(), llvm::isAlnum))
      return function.emitError("the C target needs an alphanumeric name");
    os << "int logos_" << function.getName() << "(";
    llvm::ListSeparator comma;
    for (Value argument : function.getArguments())
      os << comma << "const float *" << define(argument);
    for (Value result : function.front().getTerminator()->getOperands())
      os << comma << "float *" << define(result);
    os << ") {\n";

    logos::PlanAnalysis analysis(function);
    if (!analysis.getRefusals().empty()) {
      const auto &[op, reason] = analysis.getRefusals().front();
      return op->emitError(reason);
    }
    DenseSet<Value> ready(llvm::from_range, function.getArguments());
    for (const Plan &plan : analysis.getPlans()) {
      for (const Plan::Operand *operand : plan.getOperands())
        if (!ready.contains(operand->value) || !operand->storedType.isF32())
          return plan.anchor->emitError("the C target cannot read an operand");
      if (failed(print(plan)))
        return failure();
      ready.insert(plan.result.value);
    }
    for (Value result : function.front().getTerminator()->getOperands())
      if (isa<BlockArgument>(result) || !ready.contains(result))
        return emitError(result.getLoc(), "no Plan computes this result");
    os << "return 0;\n}\n";
    return success();
  }

private:
  std::string define(Value value) {
    return names[value] = formatv("v{0}", count++);
  }

  /// The element of `operand` at the current turn of each loop.
  std::string access(const Plan::Operand &operand) {
    std::string text = names[operand.value] + "[0";
    for (auto [loop, stride] : llvm::enumerate(operand.strides))
      if (stride != 0)
        text += formatv(" + i{0} * {1}", loop, stride);
    return text + "]";
  }

  void openLoops(const Plan &plan, bool folded) {
    for (auto [index, loop] : llvm::enumerate(plan.loops))
      if (loop.folded == folded)
        os << formatv("for (long i{0} = 0; i{0} < {1}; ++i{0})\n", index,
                      loop.extent);
  }

  LogicalResult print(const Plan &plan) {
    if (!names.contains(plan.result.value))
      os << formatv("static _Thread_local float {0}[{1}];\n",
                    define(plan.result.value),
                    plan.resultType.getNumElements());
    openLoops(plan, /*folded=*/false);
    os << "{\nfloat x = 0;\n";
    openLoops(plan, /*folded=*/true);
    os << "x += " << access(plan.input);
    if (plan.contraction)
      os << " * " << access(plan.contraction->weights);
    os << ";\n";
    for (const Plan::Stage &stage : plan.stages) {
      const auto *map = std::get_if<Plan::Map>(&stage);
      if (!map)
        return plan.anchor->emitError("the C target cannot reduce or cast");
      if (failed(print(*map)))
        return failure();
    }
    os << access(plan.result) << " = x;\n}\n";
    return success();
  }

  LogicalResult print(const Plan::Map &map) {
    names[map.body->getArgument(0)] = "x";
    for (auto [index, operand] : llvm::enumerate(map.operands))
      names[map.body->getArgument(index + 1)] = access(operand);
    for (Operation &op : *map.body) {
      auto operand = [&](int i) { return names.lookup(op.getOperand(i)); };
      std::string text;
      if (isa<logos::YieldOp>(op))
        os << "x = " << operand(0) << ";\n";
      else if (matchPattern(&op, m_PosZeroFloat()))
        text = "0";
      else if (isa<arith::AddFOp>(op))
        text = operand(0) + " + " + operand(1);
      else if (isa<arith::MaximumFOp>(op))
        text = formatv("{0} > {1} || {0} != {0} ? {0} : {1}", operand(0),
                       operand(1));
      else
        return op.emitOpError("is beyond the C target");
      if (!text.empty())
        os << "float " << define(op.getResult(0)) << " = " << text << ";\n";
    }
    return success();
  }

  raw_ostream &os;
  DenseMap<Value, std::string> names;
  int count = 0;
};
} // namespace

LogicalResult nn::printC(ModuleOp module, raw_ostream &os) {
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isExternal() && failed(CPrinter(os).print(function)))
      return failure();
  return success();
}
