//===- LogosToVector.cpp - A kernel and a call for each Plan --------------===//

#include "Calls.h"
#include "Kernels.h"
#include "Nibbles.h"
#include "RowKernel.h"

#include "logos/Conversion/Passes.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Report.h"
#include "logos/Target/CPU/Schedule.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLOGOSTOVECTORPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static Value flatten(KernelBuilder &b, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  int64_t size = type.getNumElements();
  if (type.getRank() == 1)
    return buffer;
  return memref::ReinterpretCastOp::create(
      b, MemRefType::get(size, type.getElementType()), buffer, /*offset=*/0,
      ArrayRef(size), /*strides=*/ArrayRef<int64_t>{1});
}

static Value toFlatBuffer(KernelBuilder &b, Value tensor) {
  auto type = cast<TensorType>(tensor.getType());
  Type element = toSignless(type.getElementType());
  return flatten(b, bufferization::ToBufferOp::create(
                        b, MemRefType::get(type.getShape(), element),
                        buildBitcast(b, tensor, element), /*read_only=*/true));
}

static Value toTensor(KernelBuilder &b, Value buffer) {
  return bufferization::ToTensorOp::create(
      b, memref::getTensorTypeFromMemRefType(buffer.getType()), buffer,
      /*restrict=*/true, /*writable=*/true);
}

namespace {
/// Generates the kernels of one module.
class Lowering {
public:
  explicit Lowering(ModuleOp module)
      : module(module), kernels(module), nibbles(module) {}

  void lower(const Plan &plan, const Machine &machine, const Method &method) {
    KernelBuilder b(plan.anchor->getLoc(), plan.anchor);
    Value result = allocate(b, plan.resultType.getShape(),
                            plan.resultType.getElementType());
    KernelCall call{"clear", machine.tier};
    call.operands[plan.result.value] = flatten(b, result);
    if (plan.resultHasPadding())
      kernels.call(b, call, [&](KernelBuilder &body, Value, const Values &) {
        emitClear(body, body.buffers.at(plan.result.value), call.tier);
      });
    call.work = getWork(method);
    call.detail = summarize(plan);
    if (plan.contraction) {
      auto [batch, m, n, k] = plan.getShape();
      call.operations = 2.0 * double(batch * m) * double(n * k);
    }
    std::visit([&](const auto &how) { callKernel(b, plan, how, call); },
               method);

    Value tensor = toTensor(b, result);
    tensors[plan.result.value] = tensor;
    if (isa<TensorType>(plan.result.value.getType()))
      Value(plan.result.value)
          .replaceAllUsesWith(
              buildBitcast(b, tensor, plan.resultType.getElementType()));
  }

  LogicalResult lower(const RowGroup &group) {
    scf::ExecuteRegionOp op = group.op;
    KernelBuilder b(op.getLoc(), op);
    std::optional<Machine> machine = Machine::of(module);
    if (!machine)
      return failure();

    RowGraph graph(group);
    Split split = splitRows(group, *machine);
    KernelCall call{"rows", machine->tier, split};
    Values results;
    for (Value result : op.getResults()) {
      auto type = cast<TensorType>(result.getType());
      results.push_back(allocate(b, type.getShape(), type.getElementType()));
      call.operands[result] = flatten(b, results.back());
    }
    for (Value argument : graph.arguments)
      call.operands[argument] = isa<TensorType>(argument.getType())
                                    ? toFlatBuffer(b, argument)
                                    : argument;
    call.scratch = graph.scratch;
    call.detail = summarize(group);
    kernels.call(b, call,
                 [&](KernelBuilder &body, Value, const Values &scratch) {
                   emitRows(body, graph, call.tier, split, scratch);
                 });
    op.replaceAllUsesWith(llvm::map_to_vector(
        results, [&](Value buffer) { return toTensor(b, buffer); }));
    op.erase();
    return success();
  }

  LogicalResult retypeNibbles() {
    return nibbles.retype([&](const Plan &copy) -> LogicalResult {
      std::optional<Machine> machine = Machine::of(module);
      if (!machine)
        return failure();
      lower(copy, *machine, chooseMethod(copy, *machine));
      return success();
    });
  }

private:
  void addOperand(KernelBuilder &b, KernelCall &call,
                  const Plan::Operand &operand) {
    if (call.operands.contains(operand.value))
      return;
    Value tensor = nibbles.findBytesOf(operand.value);
    if (!tensor)
      tensor = tensors.lookup_or(operand.value, operand.value);
    call.operands[operand.value] = toFlatBuffer(b, tensor);
  }

  void callKernel(KernelBuilder &b, const Plan &plan, const Sweeping &sweeping,
                  KernelCall call) {
    call.kind = "sweep";
    for (const Plan::Operand *operand : plan.getOperands())
      addOperand(b, call, *operand);
    kernels.call(b, call, [&](KernelBuilder &body, Value, const Values &) {
      emitSweep(body, plan, sweeping);
    });
  }

  void callKernel(KernelBuilder &b, const Plan &plan, const Scanning &scanning,
                  KernelCall call) {
    call.kind = "scan";
    for (const Plan::Operand *operand : plan.getOperands())
      addOperand(b, call, *operand);
    call.scratch = {{scanning.queriesSize(), scanning.multiplier.operandType}};
    kernels.call(b, call,
                 [&](KernelBuilder &body, Value, const Values &scratch) {
                   emitScan(body, plan, scanning, scratch.front());
                 });
  }

  Value callPacking(KernelBuilder &b, const Plan &plan, const Tiling &t) {
    KernelCall call{"pack", t.multiplier.tier, t.packingSplit};
    call.detail = llvm::formatv("n={0} k={1}", t.n.extent, t.k);
    if (t.dequantization)
      for (const Plan::Operand *operand : t.dequantization->plan.getOperands())
        addOperand(b, call, *operand);
    else
      addOperand(b, call, t.columns);
    call.packed = allocate(b, t.packedSize(), t.packedType);
    kernels.call(b, call,
                 [&](KernelBuilder &body, Value packed, const Values &) {
                   body.getBlock()->getParentOp()->setAttr(packsAttrName,
                                                           b.getUnitAttr());
                   emitPackColumns(body, plan, t, packed);
                 });
    return call.packed;
  }

  void callKernel(KernelBuilder &b, const Plan &plan, const Tiling &t,
                  KernelCall call) {
    call.kind = "contract";
    if (t.packing == Packing::Whole)
      call.packed = callPacking(b, plan, t);
    else
      addOperand(b, call, t.columns);
    addOperand(b, call, t.rows);
    SmallVector<const Plan::Operand *> operands = plan.getOperands();
    for (const Plan::Operand *operand : llvm::drop_begin(operands, 2))
      addOperand(b, call, *operand);
    call.scratch = {{t.rowCopySize(), t.multiplier.operandType},
                    {t.columnCopySize(), t.getColumnCopyType()},
                    {t.partialsSize(), t.multiplier.sumType}};
    kernels.call(
        b, call, [&](KernelBuilder &body, Value packed, const Values &scratch) {
          emitContraction(body, plan, t,
                          {packed, scratch[0], scratch[1], scratch[2]});
        });
  }

  ModuleOp module;
  KernelTable kernels;
  /// The tensor that each Plan so far has made.
  DenseMap<Value, Value> tensors;
  NibbleArguments nibbles;
};

struct ConvertLogosToVector
    : logos::impl::ConvertLogosToVectorPassBase<ConvertLogosToVector> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    const PlanAnalysis &analysis = getAnalysis<PlanAnalysis>();
    for (const auto &[op, reason] : analysis.getRefusals())
      emitRemark(op->getLoc())
          << "'" << op->getName() << "' falls back to plain loops: " << reason;

    auto schedule = schedulePlans(analysis.getPlans(), module);
    if (!schedule)
      return signalPassFailure();
    Lowering lowering(module);
    for (const auto &[plan, machine, method] : *schedule)
      if (method)
        lowering.lower(plan, machine, *method);

    eraseUnusedOps(module, isChainOp);
    WalkResult rows = module.walk([&](scf::ExecuteRegionOp op) -> WalkResult {
      std::optional<RowGroup> group = RowGroup::match(op);
      return group ? lowering.lower(*group) : success();
    });
    if (rows.wasInterrupted() || failed(lowering.retypeNibbles()))
      return signalPassFailure();
    module.walk([](ContractOp op) {
      emitRemark(op.getLoc()) << "this contraction runs as plain loops";
    });
  }
};
} // namespace
