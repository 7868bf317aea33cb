//===- CallSite.cpp - The buffers that a kernel is called with ------------===//

#include "CallSite.h"

#include "Kernels.h"

#include "logos/Analysis/Loops.h"
#include "logos/Transforms/Phases.h"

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
  bindLimits(plan, std::identity());
  for (const Plan::Loop &loop : plan.loops)
    if (loop.limit)
      call.operands[loop.limit] = buffers.at(loop.limit);
}

void CallSite::passShifts(const Plan &plan) {
  for (auto [shift, access] : {std::pair(plan.readShift, &plan.input),
                               std::pair(plan.writeShift, &plan.result)}) {
    if (!shift)
      continue;
    Offset &start = offsets[access->value];
    start = start + clampShift(shift, plan, *access, start);
  }
}

void CallSite::addOperand(KernelCall &call, const Plan::Operand &operand) {
  if (auto table = shared.tables.find(operand.value);
      operand.isTable && table != shared.tables.end()) {
    const auto &[plan, tiling, index, length] = table->second;
    // The packed columns go by the name of their contraction.
    if (!call.operands.contains(plan.result.value)) {
      CallSite packer(&*getInsertionPoint(), shared);
      call.operands[plan.result.value] = packer.callPacking(plan, tiling);
    }
    packedTables.push_back(operand.value);
  } else if (operand.value && !call.operands.contains(operand.value)) {
    call.operands[operand.value] =
        flatten(*this, toBuffer(*this, operand.value, /*isReadOnly=*/true));
  }
}

void cpu::markAsPacking(KernelBuilder &body) {
  body.getBlock()->getParentOp()->setAttr(host::kPacksAttr, body.getUnitAttr());
}

Value CallSite::callPacking(const Plan &plan, const Tiling &t) {
  KernelCall pack{"pack", t.multiplier.tier, t.packingSplit};
  pack.detail = llvm::formatv("n={0} k={1}", t.n.extent, t.k);
  for (const Plan::Operand *operand : listPackedOperands(t))
    addOperand(pack, *operand);
  pack.packed = allocate(*this, t.packedSize(), t.packedType);
  call(pack, [&](KernelBuilder &body, Value packed, const Values &) {
    markAsPacking(body);
    emitPackColumns(body, plan, t, packed);
  });
  return pack.packed;
}

void CallSite::addRecordBuffer(KernelCall &call, const Rounding &rounding) {
  plan::QuantizeOp op = rounding.op;
  call.operands[op.getValues()] = shared.records[op][rounding.format] =
      allocate(*this,
               op.getScales().getType().getNumElements() *
                   rounding.format.getSize(),
               getI8Type());
}

std::optional<Rounding> CallSite::addRounding(KernelCall &call, Value tensor) {
  if (!tensor)
    return std::nullopt;
  for (Operation *user : tensor.getUsers()) {
    auto formats = shared.records.find(user);
    if (formats == shared.records.end() || user->getBlock() != getBlock())
      continue;
    Rounding rounding{cast<plan::QuantizeOp>(user),
                      formats->second.begin()->first,
                      !tensor.hasOneUse() || formats->second.size() > 1};
    addRecordBuffer(call, rounding);
    return rounding;
  }
  return std::nullopt;
}

void CallSite::addRecords(KernelCall &call, const Tiling &t,
                          const Machine &machine) {
  plan::QuantizeOp op = t.scaled->rows;
  if (!shared.records[op][t.records])
    CallSite(op, shared).callRounding({op, t.records}, machine);
  call.operands[op.getValues()] = shared.records[op][t.records];
}

void CallSite::callRounding(const Rounding &rounding, const Machine &machine) {
  constexpr double kElementCycles = 0.8;
  plan::QuantizeOp op = rounding.op;
  ArrayRef<int64_t> shape = op.getValues().getType().getShape();
  Plan rows;
  for (auto [extent, limit] : llvm::zip(shape, op.getRowLimits()))
    rows.loops.push_back({.extent = extent, .limit = limit});
  rows.input = Plan::Operand::of(op.getInput(), getDenseStrides(rows.loops));
  auto loops = llvm::map_to_vector(
      llvm::seq<unsigned>(rows.loops.size()),
      [&](unsigned loop) { return Dimension::of(rows, loop); });
  int64_t most = countPoints(loops), length = shape.back();
  Split split = machine.split(most, double(most * length) * kElementCycles,
                              rows.isLimited());
  KernelCall round{"quantize", machine.tier, split};
  round.detail = llvm::formatv("{0}x{1}", most, length);
  addOperand(round, rows.input);
  passLimits(round, rows);
  if (split.threads > 1 && rows.isLimited())
    round.chunks = countParts(count(loops), split.size);
  addRecordBuffer(round, rounding);
  call(round, [&](KernelBuilder &body, Value, const Values &) {
    Offset first = body.share.first * split.size;
    Offset end = min(body.share.second * split.size, body.count(loops));
    rounding.emit(body, body.buffers.at(op.getInput()), max(end - first, 0),
                  length, [&](const Offset &row) {
                    Offset at = body.locate(Point(rows), loops, first + row)
                                    .offsetIn(rows.input) *
                                length;
                    return std::pair(at, at);
                  });
  });
}

Value CallSite::startResult(RankedTensorType type, Value old,
                            const Plan *writer, const TierInfo &tier) {
  // The buffer that an earlier kernel made for it, which nothing else reads.
  if (Value made = shared.results.lookup(old);
      made && old.hasOneUse() && old.getParentBlock() == getBlock())
    return made;

  Type element = toSignless(type.getElementType());
  TypedAttr filler = old ? getUniformConstant(old) : nullptr;
  if (writer && writer->resultHasPadding())
    filler = getZeroAttr(element);
  if (filler && filler.getType() != element)
    filler = nullptr;
  bool needsOld = old && !filler && !old.getDefiningOp<tensor::EmptyOp>();
  // Weights are copied by ops that can be hoisted.
  if (needsOld && !Plan::Operand{.value = old}.changesRarely())
    return toBuffer(*this, old, /*isReadOnly=*/false);

  Value buffer = allocate(*this, type.getShape(), element);
  if (needsOld)
    bufferization::MaterializeInDestinationOp::create(
        *this, Type(), buildBitcast(*this, old, element), buffer,
        /*restrict=*/false, /*writable=*/true);
  if (filler) {
    KernelCall fill{"fill", tier};
    fill.operands[buffer] = flatten(*this, buffer);
    shared.kernels.call(
        *this, fill, [&](KernelBuilder &body, Value, const Values &) {
          // The writer's own offsets may have been passed as numbers.
          std::optional<Plan> whole;
          if (writer)
            whole = Plan::of(cast<plan::NestOp>(writer->anchor));
          emitFill(body, body.buffers.at(buffer), filler, whole, tier);
        });
  }
  return buffer;
}

void CallSite::addResult(KernelCall &call, const Plan &plan, Value tensor) {
  Value buffer = startResult(plan.resultType,
                             plan.writesAll() ? nullptr : plan.destination,
                             &plan, call.tier);
  call.operands[plan.result.value] = flatten(*this, buffer);
  if (tensor)
    shared.results[tensor] = buffer;
}

void CallSite::addWholeResult(KernelCall &call, Value tensor, Value old) {
  Value buffer = startResult(cast<RankedTensorType>(tensor.getType()), old,
                             /*writer=*/nullptr, call.tier);
  call.operands[tensor] = flatten(*this, buffer);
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
        for (Value tensor : packedTables)
          body.tableReaders[tensor] = [&body,
                                       &table = shared.tables.at(tensor)](
                                          const Offset &position) {
            return table.read(body, body.buffers.at(table.plan.result.value),
                              position);
          };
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
