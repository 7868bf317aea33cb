//===- CallSite.cpp - The buffers that a kernel is called with ------------===//

#include "CallSite.h"

#include "Kernels.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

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

/// `logos-insert-copies` gives a buffer that is written a copy, if it needs
/// one.
static Value toBuffer(KernelBuilder &b, Value tensor, bool isReadOnly) {
  auto type = cast<TensorType>(tensor.getType());
  Type element = toSignless(type.getElementType());
  return bufferization::ToBufferOp::create(
      b, MemRefType::get(type.getShape(), element),
      buildBitcast(b, tensor, element), isReadOnly);
}

/// The part of a kernel's `buffer` from `offset` on.
static Value skipElements(KernelBuilder &b, Value buffer, Value offset) {
  auto type = cast<MemRefType>(buffer.getType());
  return memref::ReinterpretCastOp::create(
      b, buffer, OpFoldResult(offset),
      ArrayRef<OpFoldResult>(b.getIndexAttr(type.getNumElements())),
      ArrayRef<OpFoldResult>(b.getIndexAttr(1)));
}

void CallSite::passOffsets(ArrayRef<Plan::Operand *> accesses) {
  DenseMap<Value, int64_t> starts;
  for (const Plan::Operand *access : accesses) {
    if (!access->value)
      continue;
    // The offset of a buffer is in whole bytes.
    bool isPacked =
        plan::countPacked(access->storedType, access->value.getType()) != 1;
    int64_t &least = starts.try_emplace(access->value, INT64_MAX).first->second;
    least = std::min(least, isPacked ? 0 : access->offset);
  }
  for (Plan::Operand *access : accesses)
    access->offset -= starts.lookup(access->value);
  for (auto [tensor, start] : starts)
    offsets[tensor] = start;
}

void CallSite::passLimits(KernelCall &call, const Plan &plan) {
  for (const Plan::Loop &loop : plan.loops) {
    if (!loop.limit)
      continue;
    // One limit may stand on loops of several extents.
    Offset limit(*this, buffers.lookup_or(loop.limit, loop.limit));
    call.operands[loop.limit] = buffers[loop.limit] =
        min(max(limit, 0), loop.extent).materialize(*this);
  }
}

void CallSite::passShifts(const Plan &plan) {
  for (auto [shift, access] : {std::pair(plan.readShift, &plan.input),
                               std::pair(plan.writeShift, &plan.result)}) {
    if (!shift)
      continue;
    Offset &start = offsets[access->value];
    Offset room =
        cast<ShapedType>(access->value.getType()).getNumElements() - 1 - start;
    for (auto [index, stride] : llvm::enumerate(access->strides))
      room = room - (count(Dimension::of(plan, index)) - 1) * stride;
    start = start + min(max(Offset(*this, shift), 0), room);
  }
}

void CallSite::addOperand(KernelCall &call, const Plan::Operand &operand) {
  if (operand.value && !call.operands.contains(operand.value))
    call.operands[operand.value] =
        flatten(*this, toBuffer(*this, operand.value, /*isReadOnly=*/true));
}

Value CallSite::startResult(const Plan &plan, const TierInfo &tier) {
  Value old = plan.writesAll() ? nullptr : plan.destination;
  // The buffer that an earlier kernel made for it, which nothing else reads.
  if (Value made = shared.results.lookup(old);
      made && old.hasOneUse() && old.getParentBlock() == getBlock())
    return made;

  Type element = toSignless(plan.resultType.getElementType());
  TypedAttr filler = old                       ? getUniformConstant(old)
                     : plan.resultHasPadding() ? getZeroAttr(element)
                                               : nullptr;
  if (filler && filler.getType() != element)
    filler = nullptr;
  bool needsOld = old && !filler && !old.getDefiningOp<tensor::EmptyOp>();
  // Weights are copied by ops that can be hoisted.
  if (needsOld && !Plan::Operand{.value = old}.changesRarely())
    return toBuffer(*this, old, /*isReadOnly=*/false);

  Value buffer = allocate(*this, plan.resultType.getShape(), element);
  if (needsOld)
    bufferization::MaterializeInDestinationOp::create(
        *this, Type(), buildBitcast(*this, old, element), buffer,
        /*restrict=*/false, /*writable=*/true);
  if (filler) {
    KernelCall fill{"fill", tier};
    fill.operands[buffer] = flatten(*this, buffer);
    shared.kernels.call(*this, fill,
                        [&](KernelBuilder &body, Value, const Values &) {
                          emitFill(body, body.buffers.at(buffer), filler, tier);
                        });
  }
  return buffer;
}

void CallSite::addResult(KernelCall &call, const Plan &plan, Value tensor) {
  Value buffer = startResult(plan, call.tier);
  call.operands[plan.result.value] = flatten(*this, buffer);
  if (tensor)
    shared.results[tensor] = buffer;
}

void CallSite::addPackedResult(KernelCall &call, Value tensor) {
  auto type = cast<TensorType>(tensor.getType());
  call.packed = allocate(*this, type.getNumElements(), type.getElementType());
  shared.results[tensor] = memref::ReinterpretCastOp::create(
      *this, MemRefType::get(type.getShape(), type.getElementType()),
      call.packed, /*offset=*/0, type.getShape(),
      computeSuffixProduct(type.getShape()));
}

void CallSite::call(KernelCall call, KernelTable::Body emit) {
  SmallVector<std::pair<Value, Value>> shifts;
  for (Value tensor : llvm::to_vector(call.operands.keys())) {
    if (Offset offset = offsets.lookup(tensor); offset.getConstant() != 0) {
      Value number = offset.materialize(*this);
      call.operands[number] = number;
      shifts.emplace_back(tensor, number);
    }
  }
  shared.kernels.call(
      *this, call,
      [&](KernelBuilder &body, Value packed, const Values &scratch) {
        for (auto [tensor, number] : shifts)
          body.buffers[tensor] = skipElements(body, body.buffers.at(tensor),
                                              body.buffers.at(number));
        emit(body, packed, scratch);
      });
}

void cpu::replaceByBuffers(Operation *op, const ResultBuffers &results) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  for (Value result : op->getResults()) {
    if (result.use_empty())
      continue;
    Value buffer = results.at(result);
    Value tensor = bufferization::ToTensorOp::create(
        b, memref::getTensorTypeFromMemRefType(buffer.getType()), buffer,
        /*restrict=*/true, /*writable=*/true);
    result.replaceAllUsesWith(
        buildBitcast(b, tensor, getElementTypeOrSelf(result)));
  }
  op->erase();
}
