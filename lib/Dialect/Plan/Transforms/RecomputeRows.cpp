//===- RecomputeRows.cpp - Kernels whose nests pass on only statistics ----===//
//
// A softmax stores its exponentials for the sum, and again for the quotient. A
// target that cannot keep a whole row computes them twice instead, so that only
// the maximum and the sum pass between the nests. The bits are the same.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Analysis/Rows.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

bool plan::passesOnlyStatistics(const RowKernel &kernel) {
  for (const RowPlan &member : kernel.members)
    for (const Plan::Operand *operand : member.getOperands())
      if (const RowPlan *producer = kernel.findProducer(operand->value);
          producer && !producer->folds())
        return false;
  return llvm::any_of(kernel.members, std::mem_fn(&Plan::folds));
}

/// Makes `nest` compute the elements that it reads of the map `writer`.
static LogicalResult recompute(NestOp nest, Plan writer) {
  Plan reader = Plan::of(nest);
  SmallVector<Plan::Operand *> reads = llvm::filter_to_vector(
      reader.getOperands(), [&](const Plan::Operand *operand) {
        return operand->value == writer.result.value;
      });
  std::optional<LoopMap> map = follow(reader, *reads.front(), writer);
  if (!map || llvm::any_of(reads, [&](const Plan::Operand *read) {
        return read->strides != reads.front()->strides;
      }))
    return failure();
  for (Plan::Operand *operand : writer.getOperands())
    *operand = map->apply(*operand);

  NestBuilder b(nest.getLoc());
  Value made;
  auto read = [&](const Plan::Operand &operand) {
    if (operand.value != writer.result.value)
      return b.read(operand);
    // A fold starts another map.
    if (!made || made.getParentBlock() != b.getInsertionBlock())
      made = b.widen(b.emit(writer, [&](const auto &x) { return b.read(x); }));
    return made;
  };
  Plan merged = b.finish(b.emit(reader, read), reader.loops,
                         reader.result.strides, reader.resultType);
  merged.anchor = nest;
  merged.result.offset = reader.result.offset;
  merged.destination = reader.destination;
  replaceNest(OpBuilder(nest), nest, merged);
  return success();
}

static LogicalResult recomputeMaps(KernelOp kernel,
                                   function_ref<bool(const Plan &)> canJoin) {
  auto joins = [&](NestOp nest) { return canJoin(Plan::of(nest)); };
  if (!llvm::all_of(kernel.getOps<NestOp>(), joins))
    return failure();
  // Readers come later, so each map is computed just once in each of them.
  for (NestOp nest : llvm::to_vector(
           llvm::reverse(kernel->getRegion(0).front().getOps<NestOp>()))) {
    Plan writer = Plan::of(nest);
    if (writer.folds())
      continue;
    for (Operation *user : llvm::SmallSetVector<Operation *, 4>(
             llvm::from_range, nest->getUsers()))
      if (auto reader = dyn_cast<NestOp>(user);
          reader && failed(recompute(reader, writer)))
        return failure();
    if (nest->use_empty())
      nest.erase();
  }
  std::optional<RowKernel> rows = RowKernel::match(kernel);
  return success(rows && passesOnlyStatistics(*rows) &&
                 llvm::all_of(kernel.getOps<NestOp>(), joins));
}

void plan::recomputeRows(Operation *root,
                         function_ref<bool(const Plan &)> canJoin) {
  SmallPtrSet<Operation *, 16> kept;
  for (const auto &[nests, rows] : findRowGroups(root)) {
    if (nests.size() == 1)
      continue;
    KernelOp kernel = enclose(nests, rows);
    IRRewriter rewriter(kernel);
    auto copy = cast<KernelOp>(rewriter.clone(*kernel));
    if (failed(recomputeMaps(copy, canJoin))) {
      copy.erase();
      continue;
    }
    rewriter.replaceOp(kernel, copy);
    kept.insert(copy);
  }
  splitKernels(root, [&](KernelOp kernel) { return kept.contains(kernel); });
}
