//===- SharePackings.cpp - One packing for all the blocks of a library ----===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

namespace logos {
#define GEN_PASS_DEF_SHAREPACKINGSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Where `function` names the globals that it packs weights into.
static SmallVector<Value> findPackedGlobals(func::FuncOp function) {
  SmallVector<Value> globals;
  if (function->hasAttr(abi::kInitializerAttr))
    for (auto global : function.getOps<memref::GetGlobalOp>())
      if (global.getName().starts_with(abi::kWeightsPrefix))
        globals.push_back(global);
  return globals;
}

static StringAttr getGlobalName(Value global) {
  return global.getDefiningOp<memref::GetGlobalOp>().getNameAttr().getAttr();
}

/// Compares as upstream does, except that a constant equals its like wherever
/// the two stand, and that the globals which they fill may differ.
static bool packsAlike(func::FuncOp x, func::FuncOp y) {
  SmallVector<Value> xGlobals = findPackedGlobals(x),
                     yGlobals = findPackedGlobals(y);
  if (x.getFunctionType() != y.getFunctionType() ||
      xGlobals.size() != yGlobals.size())
    return false;
  auto isStep = [](Operation &op) {
    return !op.hasTrait<OpTrait::ConstantLike>() &&
           !isa<memref::GetGlobalOp>(op);
  };
  IRMapping pairs;
  pairs.map(x.getArguments(), y.getArguments());
  pairs.map(xGlobals, yGlobals);
  auto match = [&](Value a, Value b) {
    Operation *p = a.getDefiningOp(), *q = b.getDefiningOp();
    if (!p || !q || isStep(*p) || pairs.contains(a))
      return success(pairs.lookupOrNull(a) == b);
    return success(p->getName() == q->getName() && a.getType() == b.getType() &&
                   p->getAttrDictionary() == q->getAttrDictionary());
  };
  return llvm::equal(llvm::make_filter_range(x.front(), isStep),
                     llvm::make_filter_range(y.front(), isStep),
                     [&](Operation &a, Operation &b) {
                       return OperationEquivalence::isEquivalentTo(
                           &a, &b, match,
                           [&](Value p, Value q) { pairs.map(p, q); },
                           OperationEquivalence::IgnoreLocations);
                     });
}

static void shareConstants(ModuleOp module, SymbolTable &symbols) {
  SmallVector<func::FuncOp> kept;
  DenseMap<StringAttr, StringAttr> merged;
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    SmallVector<Value> globals = findPackedGlobals(function);
    if (globals.empty())
      continue;
    auto *same = llvm::find_if(
        kept, [&](func::FuncOp other) { return packsAlike(function, other); });
    if (same == kept.end()) {
      kept.push_back(function);
      continue;
    }
    for (auto [global, twin] :
         llvm::zip_equal(globals, findPackedGlobals(*same))) {
      merged[getGlobalName(global)] = getGlobalName(twin);
      symbols.erase(symbols.lookup(getGlobalName(global)));
    }
    symbols.erase(function);
  }
  module.walk([&](memref::GetGlobalOp read) {
    if (StringAttr name = merged.lookup(read.getNameAttr().getAttr()))
      read.setName(name);
  });
}

namespace {
struct SharePackings : logos::impl::SharePackingsPassBase<SharePackings> {
  void runOnOperation() override {
    SmallVector<func::FuncOp> blocks;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (function->hasAttr(abi::kBlockAttr))
        blocks.push_back(function);
    if (blocks.empty())
      return markAllAnalysesPreserved();

    SymbolTable symbols(getOperation());
    func::FuncOp last;
    for (func::FuncOp block : blocks) {
      auto prepare = symbols.lookup<func::FuncOp>(
          (block.getName() + abi::kPrepareSuffix).str());
      if (prepare && last && packsAlike(prepare, last))
        symbols.erase(prepare);
      else
        last = prepare;
    }
    shareConstants(getOperation(), symbols);
  }
};
} // namespace
