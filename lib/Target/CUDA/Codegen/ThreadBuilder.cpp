//===- ThreadBuilder.cpp - Code that one GPU thread runs ------------------===//

#include "ThreadBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

Offset ThreadBuilder::thread() {
  return {*this, gpu::ThreadIdOp::create(*this, gpu::Dimension::x)};
}

Offset ThreadBuilder::workgroup() {
  return {*this, gpu::BlockIdOp::create(*this, gpu::Dimension::x)};
}

Grid ThreadBuilder::spread(int64_t count, function_ref<void(Offset)> body) {
  constexpr int64_t mostThreads = 256;
  Grid grid;
  grid.threads = llvm::alignTo(std::min(count, mostThreads), warpSize);
  grid.workgroups = llvm::divideCeilSigned(count, grid.threads);
  Offset first = workgroup() * grid.threads;
  Offset index = first + thread();
  ifBelow(index, count, grid.workgroups * grid.threads, [&] { body(index); });
  return grid;
}

Value ThreadBuilder::isBelow(const Offset &index, int64_t bound) {
  Value lhs = index.materialize(*this);
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, lhs,
                               Offset(bound).materialize(*this));
}

void ThreadBuilder::ifBelow(const Offset &index, int64_t bound, int64_t reach,
                            function_ref<void()> body) {
  InsertionGuard guard(*this);
  if (reach > bound)
    setInsertionPointToStart(
        scf::IfOp::create(*this, isBelow(index, bound)).thenBlock());
  body();
}

Value ThreadBuilder::toLane(Value scalar) {
  return vector::BroadcastOp::create(
      *this, VectorType::get(1, scalar.getType()), scalar);
}

Value ThreadBuilder::exchange(Value scalar, int64_t distance) {
  return gpu::ShuffleOp::create(*this, scalar, distance, warpSize,
                                gpu::ShuffleMode::XOR)
      .getShuffleResult();
}

Value ThreadBuilder::drain(smem::AccumulatorType type, Value column,
                           Value partial, AffineMap layout) {
  Value accumulator = smem::OpenOp::create(*this, type, column);
  smem::DrainOp::create(*this, partial, accumulator,
                        llvm::to_vector(llvm::seq(type.getWriters())), layout);
  return accumulator;
}

Offset cuda::clampIndex(const Offset &index, int64_t bound, int64_t reach) {
  return reach > bound ? min(index, bound - 1) : index;
}

Point cuda::locate(const Point &point, const Span &span, const Offset &index,
                   int64_t lanes) {
  Point first = point.at(span.loops, index);
  first.laneDimension = span.inner();
  first.lanes = lanes;
  return first;
}
