//===- ThreadBuilder.cpp - Code that one GPU thread runs ------------------===//

#include "ThreadBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

Value ThreadBuilder::take(Value buffer, bool writes) {
  using LLVM::LLVMDialect;
  unsigned number = llvm::find(taken, buffer) - taken.begin();
  // With these, LLVM merges adjacent loads and reads through the constant path.
  if (taken.insert(buffer))
    (void)kernel.insertArgument(
        number, buffer.getType(),
        getDictionaryAttr(
            {getNamedAttr(LLVMDialect::getAlignAttrName(),
                          getI64IntegerAttr(kLoadBytes)),
             getNamedAttr(LLVMDialect::getNoAliasAttrName(), getUnitAttr()),
             getNamedAttr(LLVMDialect::getReadonlyAttrName(), getUnitAttr())}),
        getLoc());
  if (writes)
    kernel.removeArgAttr(number, LLVMDialect::getReadonlyAttrName());
  return kernel.getArgument(number);
}

Offset ThreadBuilder::thread() {
  return {*this, gpu::ThreadIdOp::create(*this, gpu::Dimension::x)};
}

Offset ThreadBuilder::workgroup() {
  return {*this, gpu::BlockIdOp::create(*this, gpu::Dimension::x)};
}

Grid ThreadBuilder::spread(const Offset &count, int64_t bound,
                           function_ref<void(Offset)> body) {
  constexpr int64_t kMostThreads = 256;
  Grid grid;
  grid.threads =
      llvm::alignTo(std::clamp<int64_t>(bound, 1, kMostThreads), kWarpSize);
  grid.workgroups = llvm::divideCeilSigned(bound, grid.threads);
  Offset first = workgroup() * grid.threads;
  Offset index = first + thread();
  ifBelow(index, count, grid.workgroups * grid.threads, [&] { body(index); });
  return grid;
}

Value ThreadBuilder::isBelow(const Offset &index, const Offset &bound) {
  Value lhs = index.materialize(*this);
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, lhs,
                               bound.materialize(*this));
}

Value ThreadBuilder::both(Value lhs, Value rhs) {
  return lhs ? arith::AndIOp::create(*this, lhs, rhs) : rhs;
}

void ThreadBuilder::ifBelow(const Offset &index, const Offset &bound,
                            int64_t reach, function_ref<void()> body) {
  if (bound.getConstant() >= reach)
    return body();
  when(isBelow(index, bound), body);
}

Value ThreadBuilder::choose(Value condition, function_ref<Value()> then,
                            function_ref<Value()> otherwise) {
  auto branch = [&](function_ref<Value()> body) {
    return [this, body](OpBuilder &, Location) {
      scf::YieldOp::create(*this, body());
    };
  };
  return scf::IfOp::create(*this, condition, branch(then), branch(otherwise))
      .getResult(0);
}

Point ThreadBuilder::along(const Point &start, const Span &span,
                           const Offset &index, int64_t length) {
  Point first = locate(start, span.loops, index);
  first.laneDimension = span.inner();
  first.lanes = length;
  return first;
}

Dimension ThreadBuilder::makeDimension(const Offset &count, int64_t bound) {
  if (count.getConstant())
    return {.extent = bound};
  Value limit = count.materialize(*this);
  buffers[limit] = limit;
  return {.extent = bound, .limit = limit};
}

void ThreadBuilder::keepRolled(Value result) {
  auto never = LLVM::LoopUnrollAttr::get(getContext(), getBoolAttr(true), {},
                                         {}, {}, {}, {}, {});
  if (auto loop = result.getDefiningOp<scf::ForOp>())
    loop->setAttr("loop_annotation",
                  LLVM::LoopAnnotationAttr::get(getContext(), {}, {}, {}, never,
                                                {}, {}, {}, {}, {}, {}, {}, {},
                                                {}, {}, {}));
}

void ThreadBuilder::useAllRegisters() {
  kernel->setAttr(NVVM::NVVMDialect::getMinctasmAttrName(),
                  getI32IntegerAttr(1));
}

Value ThreadBuilder::toLane(Value scalar) {
  return vector::BroadcastOp::create(
      *this, VectorType::get(1, scalar.getType()), scalar);
}

Value ThreadBuilder::exchange(Value scalar, int64_t distance) {
  return gpu::ShuffleOp::create(*this, scalar, distance, kWarpSize,
                                gpu::ShuffleMode::XOR)
      .getShuffleResult();
}

Value ThreadBuilder::fetch(Value scalar, const Offset &lane) {
  Value from =
      arith::IndexCastOp::create(*this, getI32Type(), lane.materialize(*this));
  return gpu::ShuffleOp::create(
             *this, scalar, from,
             arith::ConstantIntOp::create(*this, kWarpSize, 32),
             gpu::ShuffleMode::IDX)
      .getShuffleResult();
}

AffineMap ThreadBuilder::getRowLayout() {
  return AffineMap::get(2, 0, {getAffineConstantExpr(0), getAffineDimExpr(0)},
                        getContext());
}

Value ThreadBuilder::drain(smem::AccumulatorType type, Value column,
                           Value partial, AffineMap layout) {
  Value accumulator = smem::OpenOp::create(*this, type, column);
  smem::DrainOp::create(*this, partial, accumulator,
                        llvm::to_vector(llvm::seq(type.getWriters())), layout);
  return accumulator;
}

Offset cuda::clampIndex(const Offset &index, const Offset &bound,
                        int64_t reach) {
  return bound.getConstant() >= reach ? index : min(index, bound - 1);
}

int64_t cuda::chooseLanes(const Span &span, int64_t most) {
  return span.inner().limit ? 1 : std::gcd(span.inner().extent, most);
}
