//===- Exchange.cpp - The call for an exchange between chips --------------===//

#include "Exchange.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The `plan` of `logosExchange`.
static SmallVector<int64_t> listParts(plan::ExchangeOp op) {
  int64_t bytes = op.getElementBytes(), rows = int64_t(op.getRows()), end = 0;
  SmallVector<int64_t> numbers{int64_t(op.getSends().size())};
  for (auto [start, sent, received] :
       llvm::zip_equal(op.getStarts(), op.getSends(), op.getReceives()))
    numbers.append({start * bytes, sent / rows * bytes,
                    std::exchange(end, end + received) * bytes,
                    received / rows * bytes});
  return numbers;
}

void cpu::lowerExchange(CallSite &site, plan::ExchangeOp op,
                        const Machine &machine) {
  KernelCall call{"exchange", machine.tier};
  call.detail = llvm::formatv("{0} elements", op.getType().getNumElements());
  Plan rows{
      .loops = {{.extent = int64_t(op.getRows()), .limit = op.getLimit()}}};
  site.addWholeResult(call, op);
  site.addOperand(call, {.value = op.getInput()});
  site.passLimits(call, rows);
  site.call(call, [&](KernelBuilder &body, Value, const Values &) {
    body.getBlock()->getParentOp()->setAttr(host::kExchangesAttr,
                                            body.getUnitAttr());
    SmallVector<int64_t> numbers = listParts(op);
    Value parts =
        body.allocateOnStack(int64_t(numbers.size()), body.getI64Type());
    body.store(arith::ConstantOp::create(body, body.getI64VectorAttr(numbers)),
               parts, 0);
    Values operands;
    for (Value buffer :
         {body.buffers.at(op.getInput()), body.buffers.at(op), parts})
      operands.push_back(
          memref::ExtractAlignedPointerAsIndexOp::create(body, buffer));
    operands.push_back(body.count(Dimension::of(rows, 0)).materialize(body));
    func::FuncOp runtime = site.getKernels().declare(
        abi::kExchangeFunction,
        body.getFunctionType(ValueRange(operands).getTypes(),
                             body.getI1Type()));
    cf::AssertOp::create(
        body, func::CallOp::create(body, runtime, operands).getResult(0),
        "an exchange between the chips failed");
  });
}
