//===- FreeBuffers.cpp - Frees each buffer after its last use -------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace logos {
#define GEN_PASS_DEF_FREEBUFFERSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

namespace {
/// What becomes of an allocation, over all its views.
struct Lifetime {
  /// The last op in the allocation's block that uses it.
  Operation *lastUser = nullptr;
  /// Whether it may be reached in a way that SSA uses do not show.
  bool escapes = false;
};

/// Drops the buffers that a `bufferization.dealloc` is known not to own.
struct FoldDeallocations : PassWrapper<FoldDeallocations, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldDeallocations)

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    bufferization::populateDeallocOpCanonicalizationPatterns(patterns,
                                                             &getContext());
    auto config = GreedyRewriteConfig().setRegionSimplificationLevel(
        GreedySimplifyRegionLevel::Normal);
    if (failed(
            applyPatternsGreedily(getOperation(), std::move(patterns), config)))
      signalPassFailure();
  }
};
} // namespace

static Lifetime getLifetime(memref::AllocOp alloc) {
  Lifetime lifetime{.lastUser = alloc};
  SetVector<Value> aliases;
  aliases.insert(alloc);
  for (size_t i = 0; i < aliases.size(); ++i) {
    for (Operation *user : aliases[i].getUsers()) {
      Operation *ancestor = alloc->getBlock()->findAncestorOpInBlock(*user);
      if (!ancestor || user->hasTrait<OpTrait::IsTerminator>() ||
          isa<RegionBranchOpInterface, memref::ExtractAlignedPointerAsIndexOp>(
              user)) {
        lifetime.escapes = true;
        continue;
      }
      if (lifetime.lastUser->isBeforeInBlock(ancestor))
        lifetime.lastUser = ancestor;
      for (Value result : user->getResults())
        if (isa<BaseMemRefType>(result.getType()))
          aliases.insert(result);
    }
  }
  return lifetime;
}

/// Upstream's deallocation, which is quadratic in a block's buffers and frees
/// at its end. Its canonicalizers are left out: they merge casts that round
/// twice, and rebuild an allocation without the mark that it is freed already.
/// So is its simplification, which in MLIR 22 goes on asking an alias analysis
/// about views that it has folded away. Aliases are compared at run time.
static OpPassManager getOwnershipPipeline() {
  OpPassManager pm(ModuleOp::getOperationName());
  pm.addPass(bufferization::createOwnershipBasedBufferDeallocationPass());
  pm.addPass(std::make_unique<FoldDeallocations>());
  pm.addPass(bufferization::createLowerDeallocationsPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  return pm;
}

namespace {
struct FreeBuffers : logos::impl::FreeBuffersPassBase<FreeBuffers> {
  void getDependentDialects(DialectRegistry &registry) const override {
    getOwnershipPipeline().getDependentDialects(registry);
  }

  void runOnOperation() override {
    OpPassManager expansion(ModuleOp::getOperationName());
    expansion.addPass(memref::createExpandReallocPass());
    if (failed(runPipeline(expansion, getOperation())))
      return signalPassFailure();

    // The program's own might free a buffer twice, too early, or not its own.
    getOperation().walk([](memref::DeallocOp op) { op.erase(); });

    // Insertions invalidate a block's order, so all the queries come first.
    SmallVector<std::pair<memref::AllocOp, Lifetime>> lifetimes;
    getOperation().walk([&](memref::AllocOp alloc) {
      lifetimes.emplace_back(alloc, getLifetime(alloc));
    });

    OpBuilder b(&getContext());
    SmallVector<Operation *> settled;
    for (auto [alloc, lifetime] : lifetimes) {
      if (!lifetime.escapes) {
        settled.push_back(alloc);
        b.setInsertionPointAfter(lifetime.lastUser);
        memref::DeallocOp::create(b, alloc.getLoc(), alloc);
      }
    }
    if (settled.size() != lifetimes.size())
      freeByOwnership(std::move(settled));
  }

  /// Frees all allocations but those that are `settled`.
  void freeByOwnership(SmallVector<Operation *> settled) {
    ModuleOp module = getOperation();
    module.walk([&](memref::DeallocOp op) { settled.push_back(op); });
    for (Operation *op : settled)
      op->setAttr(bufferization::BufferizationDialect::kManualDeallocation,
                  UnitAttr::get(&getContext()));

    // Upstream refuses ops of unknown effects, such as a kernel's intrinsics. A
    // function with no allocation and no result is as good as a declaration.
    llvm::MapVector<func::FuncOp, std::unique_ptr<Region>> hidden;
    for (auto function : module.getOps<func::FuncOp>()) {
      auto isAlloc = [](memref::AllocOp) { return WalkResult::interrupt(); };
      if (function.isPrivate() && function.getNumResults() == 0 &&
          !function.walk(isAlloc).wasInterrupted())
        (hidden[function] = std::make_unique<Region>())
            ->takeBody(function.getBody());
    }
    OpPassManager pm = getOwnershipPipeline();
    if (failed(runPipeline(pm, module)))
      signalPassFailure();
    // It asserts that it does not own each buffer that is marked.
    module.walk([](cf::AssertOp assertion) {
      if (matchPattern(assertion.getArg(), m_One()))
        assertion.erase();
    });
    for (auto &[function, body] : hidden)
      function.getBody().takeBody(*body);
  }
};
} // namespace
