//===- LogosToVector.cpp - A kernel and a call for each Plan --------------===//

#include "Kernels.h"

#include "logos/Conversion/Passes.h"
#include "logos/Target/CPU/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Iterators.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLOGOSTOVECTORPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static Value allocate(KernelBuilder &b, ArrayRef<int64_t> shape, Type element) {
  return memref::AllocOp::create(b, MemRefType::get(shape, toSignless(element)),
                                 b.getI64IntegerAttr(cacheLine));
}

static Value flatten(KernelBuilder &b, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  int64_t size = type.getNumElements();
  if (type.getRank() == 1)
    return buffer;
  return memref::ReinterpretCastOp::create(
      b, MemRefType::get(size, type.getElementType()), buffer, /*offset=*/0,
      ArrayRef(size), /*strides=*/ArrayRef<int64_t>{1});
}

static Value bitcastTensor(KernelBuilder &b, Value tensor, Type element) {
  TensorType type = cast<TensorType>(tensor.getType()).clone(element);
  return type == tensor.getType() ? tensor
                                  : tensor::BitcastOp::create(b, type, tensor);
}

namespace {
/// Generates the kernels of one module, and keeps one of those that are equal.
class Lowering {
public:
  explicit Lowering(ModuleOp module) : module(module), symbols(module) {}

  LogicalResult lower(const Plan &plan) {
    KernelBuilder b(plan.anchor->getLoc(), plan.anchor);
    const TierInfo *tier = findTierFor(plan, module);
    if (!tier)
      return failure();

    Value result = allocate(b, plan.resultType.getShape(),
                            plan.resultType.getElementType());
    Arguments arguments;
    arguments[plan.result.value] = flatten(b, result);
    if (plan.resultHasPadding())
      call(b, "clear", *tier, arguments, {},
           [&](KernelBuilder &body, ValueRange) {
             emitClear(body, body.buffers.at(plan.result.value), *tier);
           });
    if (isTiled(plan)) {
      callContraction(b, plan, *tier, arguments);
    } else {
      for (const Plan::Operand *operand : plan.getOperands())
        addArgument(b, arguments, *operand);
      call(b, "sweep", *tier, arguments, {},
           [&](KernelBuilder &body, ValueRange) {
             emitSweep(body, plan, *tier);
           });
    }

    Value tensor = bufferization::ToTensorOp::create(
        b, memref::getTensorTypeFromMemRefType(result.getType()), result,
        /*restrict=*/true, /*writable=*/true);
    tensors[plan.result.value] = tensor;
    if (isa<TensorType>(plan.result.value.getType()))
      Value(plan.result.value)
          .replaceAllUsesWith(
              bitcastTensor(b, tensor, plan.resultType.getElementType()));
    return success();
  }

private:
  /// The flat buffer of each value of the Plan that a kernel uses.
  using Arguments = llvm::MapVector<Value, Value>;

  void addArgument(KernelBuilder &b, Arguments &arguments,
                   const Plan::Operand &operand) {
    if (arguments.contains(operand.value))
      return;
    Value tensor = tensors.lookup_or(operand.value, operand.value);
    auto type = cast<TensorType>(tensor.getType());
    Type element = toSignless(type.getElementType());
    arguments[operand.value] =
        flatten(b, bufferization::ToBufferOp::create(
                       b, MemRefType::get(type.getShape(), element),
                       bitcastTensor(b, tensor, element), /*read_only=*/true));
  }

  void callContraction(KernelBuilder &b, const Plan &plan, const TierInfo &tier,
                       Arguments arguments) {
    Tiling tiling(plan, tier, Caches::ofHost());
    Arguments columns;
    addArgument(b, columns, tiling.columns);
    Values scratch{allocate(b, tiling.packedSize(), tiling.packedType)};
    call(b, "pack", tier, columns, scratch,
         [&](KernelBuilder &body, ValueRange buffers) {
           body.getBlock()->getParentOp()->setAttr(packsAttrName,
                                                   b.getUnitAttr());
           emitPackColumns(body, plan, tiling, buffers.front());
         });

    addArgument(b, arguments, tiling.rows);
    for (const Plan::Operand *operand : llvm::drop_begin(plan.getOperands(), 2))
      addArgument(b, arguments, *operand);
    bool copies = tiling.rowCopySize() != 0;
    if (copies)
      scratch.push_back(allocate(b, tiling.rowCopySize(), tiling.operandType));
    if (!tiling.storesDirectly)
      scratch.push_back(allocate(b, tiling.partialsSize(), tiling.sumType));
    call(b, "contract", tier, arguments, scratch,
         [&](KernelBuilder &body, ValueRange buffers) {
           emitContraction(body, plan, tiling,
                           {buffers.front(), copies ? buffers[1] : Value(),
                            tiling.storesDirectly ? Value() : buffers.back()});
         });
  }

  /// Calls a kernel on `arguments` and then `scratch`. `emit` builds its body,
  /// and is given the scratch buffers.
  void call(KernelBuilder &b, StringRef kind, const TierInfo &tier,
            const Arguments &arguments, ValueRange scratch,
            function_ref<void(KernelBuilder &, ValueRange)> emit) {
    Values operands(llvm::make_second_range(arguments));
    llvm::append_range(operands, scratch);
    OwningOpRef<func::FuncOp> kernel = func::FuncOp::create(
        b.getLoc(), ("logos." + kind).str(),
        b.getFunctionType(ValueRange(operands).getTypes(), {}));
    kernel->setPrivate();
    kernel->setNoInline(true);
    tier.applyTo(*kernel);

    Block *entry = kernel->addEntryBlock();
    KernelBuilder body(b.getLoc(), entry, entry->end());
    for (auto [argument, buffer] : llvm::zip(arguments, entry->getArguments()))
      body.buffers[argument.first] = buffer;
    emit(body, entry->getArguments().drop_front(arguments.size()));
    func::ReturnOp::create(body);
    func::CallOp::create(b, intern(std::move(kernel)), operands);
  }

  /// The layers of a model mostly repeat, and LLVM's time goes by the function.
  func::FuncOp intern(OwningOpRef<func::FuncOp> kernel) {
    std::string text;
    llvm::raw_string_ostream os(text);
    kernel->print(os, OpPrintingFlags().printGenericOpForm().useLocalScope());
    func::FuncOp &known = kernels[text];
    if (!known) {
      known = kernel.release();
      known.setName((known.getName() + "." + Twine(kernels.size() - 1)).str());
      symbols.insert(known);
    }
    return known;
  }

  ModuleOp module;
  SymbolTable symbols;
  llvm::StringMap<func::FuncOp> kernels;
  /// The tensor that each Plan so far has made.
  DenseMap<Value, Value> tensors;
};

struct ConvertLogosToVector
    : logos::impl::ConvertLogosToVectorPassBase<ConvertLogosToVector> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    const PlanAnalysis &analysis = getAnalysis<PlanAnalysis>();
    for (const auto &[op, reason] : analysis.getRefusals())
      emitRemark(op->getLoc())
          << "'" << op->getName() << "' falls back to plain loops: " << reason;

    Lowering lowering(module);
    for (const Plan &plan : analysis.getPlans())
      if (failed(lowering.lower(plan)))
        return signalPassFailure();

    module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
      if (isa_and_present<LogosDialect>(op->getDialect()) &&
          isOpTriviallyDead(op))
        op->erase();
    });
    module.walk([](ContractOp op) {
      emitRemark(op.getLoc()) << "this contraction runs as plain loops";
    });
  }
};
} // namespace
