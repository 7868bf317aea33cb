//===- FlattenModules.cpp - One module, from modules within modules -------===//

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace logos {
#define GEN_PASS_DEF_FLATTENMODULESPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// A module's attributes hold for all its code, so they can move outwards only
/// where they change no other's.
static LogicalResult mergeAttributes(ModuleOp inner, ModuleOp outer) {
  bool isAlone = llvm::hasSingleElement(*outer.getBody());
  for (NamedAttribute attribute : inner->getDiscardableAttrs()) {
    if (!isAlone && attribute.getName().strref().starts_with("logos.") &&
        outer->getDiscardableAttr(attribute.getName()) != attribute.getValue())
      return emitError(inner.getLoc())
             << "a nested module that has neighbours cannot have its own "
             << attribute.getName() << "; put it on the outermost module";
    outer->setDiscardableAttr(attribute.getName(), attribute.getValue());
  }
  return success();
}

/// Of two symbols with one name, a private one takes another.
static LogicalResult resolveNames(ModuleOp inner, ModuleOp outer) {
  SymbolTable inside(inner), outside(outer);
  for (auto symbol : inner.getOps<SymbolOpInterface>()) {
    auto other = outside.lookup<SymbolOpInterface>(symbol.getNameAttr());
    if (!other)
      continue;
    if (symbol.isDeclaration() && other.isDeclaration() &&
        symbol->getAttrDictionary() == other->getAttrDictionary()) {
      outside.erase(other);
      continue;
    }
    auto canRename = [](SymbolOpInterface op) {
      return !op.isPublic() && !op.isDeclaration();
    };
    if (canRename(symbol)
            ? failed(inside.renameToUnique(symbol, {&outside}))
            : !canRename(other) ||
                  failed(outside.renameToUnique(other, {&inside})))
      return emitError(symbol.getLoc())
             << "the name " << symbol.getNameAttr()
             << " is also taken in a module around this one, or beside it";
  }
  return success();
}

static LogicalResult flatten(ModuleOp outer) {
  auto nested = llvm::to_vector(outer.getOps<ModuleOp>());
  for (ModuleOp inner : nested)
    inner.removeSymNameAttr();
  for (ModuleOp inner : nested) {
    if (failed(mergeAttributes(inner, outer)) ||
        failed(resolveNames(inner, outer)))
      return failure();
    outer.getBody()->getOperations().splice(inner->getIterator(),
                                            inner.getBody()->getOperations());
    inner.erase();
  }
  return success();
}

/// Stored IR may hold a row kernel's linalg in a region that is marked so. The
/// fuser groups those ops again.
static void openRowGroup(scf::ExecuteRegionOp op) {
  if (op->hasAttr(kRowsAttr) && op.getRegion().hasOneBlock() &&
      isa<scf::YieldOp>(op.getRegion().front().getTerminator()))
    logos::replaceByBlock(op, &op.getRegion().front());
}

namespace {
struct FlattenModules : logos::impl::FlattenModulesPassBase<FlattenModules> {
  void runOnOperation() override {
    getOperation().walk(openRowGroup);
    auto visit = [](ModuleOp module) -> WalkResult { return flatten(module); };
    if (getOperation().walk(visit).wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
