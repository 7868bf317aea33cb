//===- OutlineLoops.cpp - A function for each distinct linalg op ----------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Definitions.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace logos {
#define GEN_PASS_DEF_OUTLINELOOPSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Loops over views that differ only in where they start can then be one.
static void hideOffsets(Operation *op) {
  OpBuilder b(op);
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    auto layout =
        type ? dyn_cast<StridedLayoutAttr>(type.getLayout()) : nullptr;
    if (!layout || ShapedType::isDynamic(layout.getOffset()))
      continue;
    MemRefType general =
        MemRefType::Builder(type).setLayout(b.getAttr<StridedLayoutAttr>(
            ShapedType::kDynamic, layout.getStrides()));
    operand.set(
        memref::CastOp::create(b, op->getLoc(), general, operand.get()));
  }
}

/// Builds a detached function that runs `op`, and lists the values it takes.
static OwningOpRef<func::FuncOp> outline(Operation *op,
                                         SmallVectorImpl<Value> &arguments) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  auto isConstant = [](Value value) {
    return matchPattern(value, m_Constant());
  };
  llvm::copy_if(used, std::back_inserter(arguments), std::not_fn(isConstant));

  OpBuilder b(op->getContext());
  auto function = func::FuncOp::create(
      op->getLoc(), "",
      b.getFunctionType(ValueRange(arguments).getTypes(), {}));
  function.setPrivate();
  abi::copyTargetAttrs(op->getParentOfType<func::FuncOp>(), function);

  b.setInsertionPointToStart(function.addEntryBlock());
  IRMapping mapping;
  mapping.map(arguments, function.getArguments());
  for (Value constant : llvm::make_filter_range(used, isConstant))
    b.clone(*constant.getDefiningOp(), mapping);
  b.clone(*op, mapping);
  func::ReturnOp::create(b, op->getLoc());
  return function;
}

namespace {
struct OutlineLoops : logos::impl::OutlineLoopsPassBase<OutlineLoops> {
  void runOnOperation() override {
    SmallVector<Operation *> ops;
    for (auto function : getOperation().getOps<func::FuncOp>())
      for (auto op : function.getOps<linalg::LinalgOp>())
        if (op->getNumResults() == 0)
          ops.push_back(op);

    SymbolTable symbols(getOperation());
    DefinitionSet outlined;
    for (auto [index, op] : llvm::enumerate(ops)) {
      hideOffsets(op);
      SmallVector<Value> arguments;
      OwningOpRef<func::FuncOp> fresh = outline(op, arguments);
      func::FuncOp callee = outlined.intern(*fresh);
      if (callee == *fresh) {
        callee.setName(
            (op->getName().getStringRef() + "." + Twine(index)).str());
        symbols.insert(fresh.release());
      }
      IRRewriter(op).replaceOpWithNewOp<func::CallOp>(op, callee, arguments);
    }
  }
};
} // namespace
