//===- MapsAndReductions.cpp - Maps and row reductions --------------------===//

#include "Kernels.h"

#include "logos/Target/Common/Codegen/Fold.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

namespace {
/// A Plan's fold, one scalar at a time.
class ScalarFold : public Fold {
public:
  ScalarFold(KernelBuilder &b, const Plan &plan)
      : Fold(b, plan), span(Span::folded(plan)) {}

  Value getIdentity() { return arith::ConstantOp::create(b, identity); }

  /// Folds `count` consecutive terms of `output` into `sum`, in order. They are
  /// loaded `lanes` at a time, which changes no bits.
  Value addRun(Value sum, const Point &output, const Offset &first,
               const Offset &count, int64_t lanes) {
    return b.fold(0, count / lanes, {sum}, [&](Offset i, Values carried) {
      Value terms = getTerms(locate(output, span, first + i * lanes, lanes));
      for (int64_t lane = 0; lane < lanes; ++lane)
        carried[0] =
            combine(carried[0], vector::ExtractOp::create(b, terms, lane));
      return carried;
    })[0];
  }

  Span span;
};
} // namespace

Grid cuda::emitMapKernel(ThreadBuilder &b, const Plan &plan) {
  Span kept = Span::kept(plan);
  ScalarFold fold(b, plan);
  if (fold.identity)
    return b.spread(kept.size, [&](Offset index) {
      Point output = Point(plan).at(kept.loops, index);
      Value sum =
          fold.foldTerms({.extent = fold.span.size}, fold.getIdentity(),
                         [&](Offset term, Value carried) {
                           return fold.addRun(carried, output, term, 1, 1);
                         });
      fold.finish(b.toLane(sum), output);
    });

  constexpr int64_t mostLanes = loadBytes / sizeof(float);
  int64_t lanes = std::gcd(kept.inner().extent, mostLanes);
  return b.spread(kept.size / lanes, [&](Offset index) {
    Point point = locate(Point(plan), kept, index * lanes, lanes);
    fold.finish(fold.getTerms(point), point);
  });
}

/// Thread i folds runs i, i + 32W and so on. The writers' lanes then meet in
/// shared memory, and the 32 lanes in a butterfly.
Grid cuda::emitReductionKernel(ThreadBuilder &b, const Plan &plan,
                               Sharing sharing) {
  ScalarFold fold(b, plan);
  Type type = fold.identity.getType();
  Span kept = Span::kept(plan);
  Point output = Point(plan).at(kept.loops, b.workgroup());
  Offset thread = b.thread();
  int64_t threads = sharing.writers * warpSize, stride = threads * reductionRun;
  int64_t lanes = std::gcd(fold.span.inner().extent, reductionRun);

  Value sum = fold.foldTerms(
      {.extent = fold.span.size / stride}, fold.getIdentity(),
      [&](Offset turn, Value carried) {
        Offset first = (turn * threads + thread) * reductionRun;
        return fold.addRun(carried, output, first, reductionRun, lanes);
      });
  if (int64_t tail = fold.span.size % stride) {
    Offset start = thread * reductionRun;
    sum = fold.addRun(sum, output, start + (fold.span.size - tail),
                      min(max(tail - start, 0), reductionRun), lanes);
  }

  Value accumulator;
  if (sharing.writers > 1)
    accumulator = b.drain(
        smem::AccumulatorType::get(
            b.getContext(), 1, warpSize, type, sharing.schedule,
            sharing.writers,
            plan.contraction ? ReduceKind::Add
                             : std::get<Plan::Reduce>(*plan.getReduce()).kind),
        Value(),
        vector::BroadcastOp::create(b, VectorType::get({1, 1, 1}, type), sum),
        AffineMap::get(2, 0,
                       {b.getAffineConstantExpr(0), b.getAffineDimExpr(0)},
                       b.getContext()));
  b.ifBelow(thread, warpSize, threads, [&] {
    if (accumulator)
      sum =
          smem::SourceOp::create(b, type, accumulator, Offset(0).materialize(b),
                                 thread.materialize(b));
    for (int64_t distance = 1; distance < warpSize; distance *= 2)
      sum = fold.combine(sum, b.exchange(sum, distance));
    b.ifBelow(thread, 1, warpSize, [&] { fold.finish(b.toLane(sum), output); });
  });
  return {kept.size, threads};
}
