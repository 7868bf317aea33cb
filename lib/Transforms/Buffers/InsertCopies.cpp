//===- InsertCopies.cpp - Copies that let every op work in place ----------===//
//
// An op may take a buffer from its owner if nothing needs that buffer later.
// One walk backwards knows what is needed later, so the pass is linear.
//
// Upstream's One-Shot analysis is not used. It is cubic in a chain of inserts,
// lets two results of a loop share a buffer, and takes any destination that a
// linalg body ignores to be overwritten whole.
//
//===----------------------------------------------------------------------===//

#include "Ownership.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Analysis/Liveness.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Transforms/RegionUtils.h"

namespace logos {
#define GEN_PASS_DEF_INSERTCOPIESPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
class CopyPlanner {
  using Use = Ownership::Use;

public:
  explicit CopyPlanner(Operation *root) : ownership(root) { visit(root); }

  /// The operands that need a buffer of their own.
  SmallVector<OpOperand *> copiedUses;
  /// The slices that outlive a write to their source.
  SetVector<Value> copiedSlices;

private:
  void markNeeded(Value value) {
    SmallVector<Value> pending{value};
    while (!pending.empty()) {
      Value next = pending.pop_back_val();
      if (!isa<TensorType, BaseMemRefType>(next.getType()) ||
          !needed.insert(next))
        continue;
      auto slice = next.getDefiningOp<tensor::ExtractSliceOp>();
      if (slice && ownership.isOwner(slice.getSource()))
        neededSlices[slice.getSource()].push_back(next);
      else
        pending.append(ownership.getLenders(next));
    }
  }

  /// Runs `step` for each of `paths`, of which none follows another.
  template <typename Paths, typename Step>
  void visitApart(Paths &&paths, Step step) {
    size_t shared = needed.size();
    SmallVector<Value> added;
    for (auto &path : paths) {
      step(path);
      while (needed.size() > shared)
        added.push_back(needed.pop_back_val());
    }
    needed.insert_range(added);
  }

  void visitRegion(Region &region) {
    std::optional<Liveness> liveness;
    if (!region.empty() && !region.hasOneBlock())
      liveness.emplace(region.getParentOp());
    visitApart(region, [&](Block &block) {
      if (liveness)
        for (Value value : liveness->getLiveOut(&block))
          markNeeded(value);
      for (Operation &op : llvm::reverse(block))
        visit(&op);
    });
  }

  void visit(Operation *op) {
    // Any other region may run again, and then needs all that it reads.
    if (!choosesRegion(op) && !op->hasTrait<OpTrait::IsIsolatedFromAbove>())
      visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
        if (ownership.classify(*use) != Use::Ignores)
          markNeeded(use->get());
      });
    visitApart(op->getRegions(), [&](Region &region) { visitRegion(region); });
    visitOperands(op);

    // Its source might be a view of the tensor that it writes.
    if (auto insertion = dyn_cast<tensor::ParallelInsertSliceOp>(op);
        insertion && !ownership.isOwner(insertion.getSource()))
      copiedUses.push_back(&insertion.getSourceMutable());
  }

  void visitOperands(Operation *op) {
    SmallVector<OpOperand *> takers, readers;
    DenseSet<Value> taken;
    for (OpOperand &use : op->getOpOperands()) {
      Use kind = ownership.classify(use);
      if (kind != Use::Ignores)
        (kind == Use::Takes ? takers : readers).push_back(&use);
      if (kind == Use::Takes)
        taken.insert(use.get());
    }
    for (OpOperand *reader : readers)
      if (!taken.contains(reader->get()) || !ownership.isOwner(reader->get()))
        markNeeded(reader->get());

    for (OpOperand *taker : takers) {
      Value value = taker->get();
      auto clashes = [&](OpOperand *reader) {
        return reader->get() == value &&
               !ownership.readsInStep(*reader, *taker);
      };
      if (!ownership.isOwner(value) || needed.contains(value) ||
          llvm::any_of(readers, clashes))
        copiedUses.push_back(taker);
      else
        copiedSlices.insert_range(std::exchange(neededSlices[value], {}));
      if (ownership.isOwner(value))
        markNeeded(value);
    }
    // A view is copied before the op runs, so it is in no other taker's way.
    for (OpOperand *taker : takers)
      markNeeded(taker->get());
  }

  Ownership ownership;
  /// The values whose buffers are read after the op that is being visited.
  SetVector<Value> needed;
  /// For an owner that is not among those, the slices of it that are.
  DenseMap<Value, SmallVector<Value>> neededSlices;
};
} // namespace

/// Whether a write to `tensor` is meant to reach a memref that the program has.
static bool standsForProgramsBuffer(Value tensor) {
  while (auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>())
    tensor = slice.getSource();
  auto source = tensor.getDefiningOp<bufferization::ToTensorOp>();
  if (!source || !source.getWritable())
    return false;
  auto callsKernel = [](Operation *user) {
    auto call = dyn_cast<func::CallOp>(user);
    return call && abi::isKernel(cast<CallOpInterface>(user).resolveCallable());
  };
  return llvm::none_of(source.getBuffer().getUsers(), [&](Operation *user) {
    return callsKernel(user) || (isa<ViewLikeOpInterface>(user) &&
                                 llvm::any_of(user->getUsers(), callsKernel));
  });
}

static LogicalResult copyOperand(OpOperand &use) {
  Operation *op = use.getOwner();
  auto type = dyn_cast<RankedTensorType>(use.get().getType());
  if (!type)
    return op->emitOpError("needs a copy of a tensor whose rank is unknown");
  if (isa<bufferization::MaterializeInDestinationOp>(op) &&
      standsForProgramsBuffer(use.get()))
    return op->emitOpError("cannot write in place, since its destination is "
                           "a slice, or is read again");
  ImplicitLocOpBuilder b(op->getLoc(), isa<tensor::ParallelInsertSliceOp>(op)
                                           ? op->getParentOp()
                                           : op);
  if (Ownership::needsContents(use))
    use.set(
        bufferization::AllocTensorOp::create(b, type, ValueRange(), use.get()));
  else
    use.set(bufferization::AllocTensorOp::create(
        b, type, tensor::createDynamicDimValues(b, b.getLoc(), use.get())));
  return success();
}

namespace {
struct InsertCopies : logos::impl::InsertCopiesPassBase<InsertCopies> {
  void runOnOperation() override {
    CopyPlanner planner(getOperation());
    for (OpOperand *use : planner.copiedUses)
      if (failed(copyOperand(*use)))
        return signalPassFailure();
    OpBuilder b(&getContext());
    for (Value slice : planner.copiedSlices) {
      b.setInsertionPointAfterValue(slice);
      auto copy = bufferization::AllocTensorOp::create(
          b, slice.getLoc(), cast<RankedTensorType>(slice.getType()),
          ValueRange(), slice);
      slice.replaceAllUsesExcept(copy, copy);
    }
  }
};
} // namespace
