//===- SnapshotBuffers.cpp - Copies tensors whose buffers change ----------===//

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace logos {
#define GEN_PASS_DEF_SNAPSHOTBUFFERSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using bufferization::MaterializeInDestinationOp;
using bufferization::ToTensorOp;

/// Identifies an allocation, a global or a caller's arrays. Null stands for
/// any.
using Origin = const void *;

/// A position after every op of a block.
constexpr int64_t kBeyond = INT64_MAX;

static bool isPublicFunction(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  return function && function.isPublic();
}

static Origin findOrigin(Value buffer) {
  buffer = findViewedBuffer(buffer);
  if (auto global = buffer.getDefiningOp<memref::GetGlobalOp>())
    return global.getNameAttr().getAsOpaquePointer();
  if (isa_and_present<memref::AllocOp, memref::AllocaOp>(
          buffer.getDefiningOp()))
    return buffer.getAsOpaquePointer();
  // A caller may give one array for several arguments.
  Block *block = buffer.getParentBlock();
  return isa<BlockArgument>(buffer) && block->isEntryBlock() &&
                 isPublicFunction(block->getParentOp())
             ? block
             : nullptr;
}

namespace {
/// Where each buffer is first written or freed.
class Changes {
public:
  /// Adds those of `root` and of the ops within, ahead of all so far.
  void prepend(Operation *root, int64_t position) {
    root->walk([&](Operation *op) {
      if (isa<CallOpInterface>(op))
        anyAt = positions[nullptr] = position;
      for (Value operand : op->getOperands())
        if (isa<BaseMemRefType>(operand.getType()) &&
            mightHaveEffect<MemoryEffects::Write, MemoryEffects::Free>(op,
                                                                       operand))
          anyAt = positions[findOrigin(operand)] = position;
    });
  }

  bool includes(Origin origin, int64_t lastPosition) const {
    int64_t first = origin ? std::min(positions.lookup_or(origin, kBeyond),
                                      positions.lookup_or(nullptr, kBeyond))
                           : anyAt;
    return first != kBeyond && first <= lastPosition;
  }

private:
  DenseMap<Origin, int64_t> positions;
  int64_t anyAt = kBeyond;
};
} // namespace

/// Whether what `value` is computed from may be read as late as its users run.
static bool canDefer(Value value) {
  return !isa<IntegerType, IndexType, FloatType, VectorType, BaseMemRefType>(
      value.getType());
}

/// The last position at which an operand of `op` may be read, given those of
/// the later ops.
static int64_t findReach(Operation *op, int64_t position,
                         const DenseMap<Operation *, int64_t> &reaches) {
  if (op->hasTrait<OpTrait::IsTerminator>() &&
      !(isa<func::ReturnOp>(op) && isPublicFunction(op->getParentOp())))
    return kBeyond;
  // Its own write comes after all its reads.
  int64_t reach = position - isa<MaterializeInDestinationOp>(op);
  for (Value result : llvm::make_filter_range(op->getResults(), canDefer))
    for (Operation *user : result.getUsers())
      reach = std::max(
          reach, reaches.lookup_or(op->getBlock()->findAncestorOpInBlock(*user),
                                   kBeyond));
  return reach;
}

static void snapshot(ToTensorOp source) {
  auto type = dyn_cast<RankedTensorType>(source.getType());
  if (!type)
    return;
  OpBuilder b(source->getBlock(), std::next(source->getIterator()));
  auto copy = bufferization::AllocTensorOp::create(b, source.getLoc(), type,
                                                   ValueRange(), source);
  source->replaceUsesWithIf(copy, [&](OpOperand &use) {
    auto write = dyn_cast<MaterializeInDestinationOp>(use.getOwner());
    return use.getOwner() != copy &&
           !(write && &use == &write.getDestMutable());
  });
}

static void snapshotBlock(Block &block, const Changes &anywhere) {
  Changes later;
  DenseMap<Operation *, int64_t> reaches;
  SmallVector<ToTensorOp> endangered;
  auto position = int64_t(block.getOperations().size());
  for (Operation &op : llvm::reverse(block)) {
    int64_t reach = findReach(&op, --position, reaches);
    reaches[&op] = reach;
    if (auto source = dyn_cast<ToTensorOp>(op);
        source && (reach == kBeyond ? anywhere : later)
                      .includes(findOrigin(source.getBuffer()), reach))
      endangered.push_back(source);
    later.prepend(&op, position);
  }
  llvm::for_each(endangered, snapshot);
}

namespace {
struct SnapshotBuffers : logos::impl::SnapshotBuffersPassBase<SnapshotBuffers> {
  void runOnOperation() override {
    SetVector<Block *> blocks;
    getOperation().walk([&](ToTensorOp op) { blocks.insert(op->getBlock()); });
    if (blocks.empty())
      return markAllAnalysesPreserved();
    Changes anywhere;
    anywhere.prepend(getOperation(), 0);
    for (Block *block : blocks)
      snapshotBlock(*block, anywhere);
  }
};
} // namespace
