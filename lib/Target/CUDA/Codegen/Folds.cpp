//===- Folds.cpp - The orders in which threads fold a row -----------------===//

#include "Folds.h"

#include "logos/Target/Common/Codegen/Fold.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// Folds `count` consecutive terms into `sum`, in order. They are loaded
/// `lanes` at a time, which changes no bits.
static Value addRun(ThreadBuilder &b, Fold &fold, Terms terms, Value sum,
                    const Offset &first, const Offset &count, int64_t lanes) {
  return b.fold(0, count / lanes, {sum}, [&](Offset i, Values carried) {
    Value some = terms(first + i * lanes, lanes);
    for (int64_t lane = 0; lane < lanes; ++lane)
      carried[0] =
          fold.combine(carried[0], vector::ExtractOp::create(b, some, lane));
    return carried;
  })[0];
}

Value cuda::foldAlone(ThreadBuilder &b, const Plan &plan, Terms terms) {
  Fold fold(b, plan);
  Span span = Span::folded(plan);
  return fold.foldTerms(b.makeDimension(b.count(span.loops), span.size),
                        arith::ConstantOp::create(b, fold.identity),
                        [&](Offset term, Value sum) {
                          return addRun(b, fold, terms, sum, term, 1, 1);
                        });
}

Value cuda::foldTogether(ThreadBuilder &b, const Plan &plan, int64_t run,
                         Terms terms) {
  Fold fold(b, plan);
  Span span = Span::folded(plan);
  Sharing sharing = getSharing(plan);
  Offset thread = b.thread(), length = b.count(span.loops);
  int64_t stride = sharing.writers * kWarpSize * run;
  Value sum =
      fold.foldTerms(b.makeDimension(countParts(length, stride),
                                     llvm::divideCeilSigned(span.size, stride)),
                     arith::ConstantOp::create(b, fold.identity),
                     [&](Offset turn, Value carried) {
                       Offset first = turn * stride + thread * run;
                       return addRun(b, fold, terms, carried, first,
                                     length.isMultipleOf(stride)
                                         ? run
                                         : min(max(length - first, 0), run),
                                     chooseLanes(span, run));
                     });

  if (sharing.writers > 1) {
    Type type = sum.getType();
    Value accumulator = b.drain(
        smem::AccumulatorType::get(
            b.getContext(), 1, kWarpSize, type, sharing.schedule,
            sharing.writers,
            plan.contraction ? ReduceKind::Add
                             : std::get<Plan::Reduce>(*plan.getReduce()).kind),
        Value(),
        vector::BroadcastOp::create(b, VectorType::get({1, 1, 1}, type), sum),
        b.getRowLayout());
    sum = smem::SourceOp::create(b, type, accumulator, Offset(0).materialize(b),
                                 (thread % kWarpSize).materialize(b));
  }
  for (int64_t distance = 1; distance < kWarpSize; distance *= 2)
    sum = fold.combine(sum, b.exchange(sum, distance));
  return sum;
}
