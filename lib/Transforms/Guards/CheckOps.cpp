//===- CheckOps.cpp - Refuses what cannot be guarded ----------------------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

namespace logos {
#define GEN_PASS_DEF_CHECKOPSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Each op of these is guarded, cannot trap, or is named below.
constexpr StringLiteral kGuardedDialects[] = {
    "affine", "arith", "bufferization", "cf",    "complex",
    "func",   "index", "linalg",        "logos", "math",
    "memref", "scf",   "tensor",        "ub",    "vector"};
constexpr StringLiteral kUnguardedOps[] = {"affine.dma_start",
                                           "affine.dma_wait",
                                           "bufferization.dealloc",
                                           "bufferization.dealloc_tensor",
                                           "memref.distinct_objects",
                                           "memref.dma_start",
                                           "memref.dma_wait",
                                           "tensor.gather",
                                           "tensor.scatter",
                                           "ub.unreachable",
                                           "vector.mask",
                                           "vector.print",
                                           "vector.type_cast",
                                           "vector.vscale"};

/// Front ends drop and restore the signedness of integers with these casts.
static bool changesOnlySignedness(UnrealizedConversionCastOp op) {
  auto strip = [](Type type) -> Type {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? shaped.clone(toSignless(shaped.getElementType()))
                  : toSignless(type);
  };
  return llvm::equal(llvm::map_range(op->getOperandTypes(), strip),
                     llvm::map_range(op->getResultTypes(), strip));
}

static LogicalResult checkKind(Operation *op) {
  if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
    return changesOnlySignedness(cast)
               ? success()
               : op->emitOpError("may change only the signedness of integers");
  StringRef dialect = op->getName().getDialectNamespace();
  if (!llvm::is_contained(kGuardedDialects, dialect))
    return op->emitOpError("is not supported: Logos cannot check the '")
           << dialect << "' dialect, so convert it to linalg first";
  if (llvm::is_contained(kUnguardedOps, op->getName().getStringRef()))
    return op->emitOpError("is not supported: Logos cannot check it");
  for (Type type : op->getResultTypes()) {
    if (auto lanes = dyn_cast<VectorType>(type); lanes && lanes.isScalable())
      return op->emitOpError("is not supported on the scalable ") << type;
    if (auto shaped = dyn_cast<ShapedType>(type);
        shaped && isa<BaseMemRefType, TensorType>(shaped.getElementType()))
      return op->emitOpError("is not supported on ")
             << type << ": the buffers in it could not be followed";
  }
  return success();
}

/// The values within a function that may be the buffer of `use`, or a view of
/// it.
static SmallVector<Value> findHeirs(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<ViewLikeOpInterface, arith::SelectOp, memref::TransposeOp>(op))
    return {op->getResult(0)};
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    if (auto argument =
            branch.getSuccessorBlockArgument(use.getOperandNumber()))
      return {*argument};
  auto regions = dyn_cast<RegionBranchOpInterface>(
      op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op);
  if (!regions)
    return {};
  RegionBranchSuccessorMapping heirs;
  regions.getSuccessorOperandInputMapping(heirs);
  return llvm::to_vector(heirs.lookup(&use));
}

/// Writing to a constant is a signal, and an argument's bytes are the caller's.
/// Such a buffer is followed through views, branches and calls.
static LogicalResult checkWrites(ModuleOp module) {
  SymbolTable symbols(module);
  SetVector<Value> readOnly;
  DenseMap<StringRef, SmallVector<func::CallOp>> calls;
  module.walk([&](Operation *op) {
    auto global = dyn_cast<memref::GetGlobalOp>(op);
    auto stored =
        global ? symbols.lookup<memref::GlobalOp>(global.getName()) : nullptr;
    auto exposed = dyn_cast<bufferization::ToBufferOp>(op);
    if ((stored && stored.getConstant()) || (exposed && exposed.getReadOnly()))
      readOnly.insert(op->getResult(0));
    if (auto call = dyn_cast<func::CallOp>(op))
      calls[call.getCallee()].push_back(call);
  });
  for (size_t i = 0; i < readOnly.size(); ++i) {
    for (OpOperand &use : readOnly[i].getUses()) {
      Operation *op = use.getOwner();
      if (writesBuffer(op, use.get()))
        return op->emitOpError("writes to a buffer that is read-only");
      readOnly.insert_range(findHeirs(use));
      auto call = dyn_cast<func::CallOp>(op);
      auto callee =
          call ? symbols.lookup<func::FuncOp>(call.getCallee()) : nullptr;
      if (callee && !callee.isDeclaration())
        readOnly.insert(callee.getArgument(use.getOperandNumber()));
      if (auto exit = dyn_cast<func::ReturnOp>(op))
        for (func::CallOp caller : calls[exit.getParentOp().getName()])
          readOnly.insert(caller.getResult(use.getOperandNumber()));
    }
  }
  return success();
}

namespace {
struct CheckOps : logos::impl::CheckOpsPassBase<CheckOps> {
  using Base::Base;

  void runOnOperation() override {
    auto check = [&](Operation *op) -> WalkResult {
      // Its verifier has checked every access of a nest.
      if (op->getName().getDialectNamespace() == "plan")
        return allowPlans
                   ? WalkResult::skip()
                   : op->emitOpError("has no meaning to check against: "
                                     "use the program that it came from");
      if (abi::isKernel(op))
        return op->emitOpError("has a name that is needed for generated code");
      // Front ends leave globals of their own dialects that nothing uses.
      if (auto symbol = dyn_cast<SymbolOpInterface>(op);
          symbol && symbol.isPrivate() && !isa<func::FuncOp>(op))
        return WalkResult::skip();
      auto structured = dyn_cast<linalg::LinalgOp>(op);
      return success(succeeded(checkKind(op)) &&
                     (!structured || succeeded(checkLoopExtents(structured))));
    };
    if (getOperation()
            .getBodyRegion()
            .walk<WalkOrder::PreOrder>(check)
            .wasInterrupted() ||
        failed(checkWrites(getOperation())))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
