//===- LogosToGPU.cpp - A kernel and a launch for each Plan ---------------===//

#include "Fragments.h"
#include "Kernels.h"
#include "Launcher.h"

#include "logos/Conversion/LogosToPlan.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Phases.h"
#include "logos/Transforms/Recursion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

namespace logos::cuda {
#define GEN_PASS_DEF_CONVERTLOGOSTOGPUPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// The length of a row of `type` if it is of i4, and so packed at the C
/// boundary; otherwise 0.
static int64_t getNibbleRow(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!getElementTypeOrSelf(type).isInteger(4) ||
      (shaped && shaped.getNumElements() == 0))
    return 0;
  return shaped && shaped.getRank() > 0 ? shaped.getShape().back() : 1;
}

/// Whether a flat buffer can hold a value of `type`.
static bool fitsBuffer(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return (tensor ? tensor.getElementType() : type).isIntOrIndexOrFloat() &&
         (!tensor || (tensor.hasStaticShape() &&
                      countElements(tensor.getShape()) <= kMaxAddressable));
}

/// Whether the result of `op` is the buffer of its first operand.
static bool sharesBuffer(Operation *op) {
  return host::isAlias(op) && fitsBuffer(op->getOperand(0).getType()) &&
         Launcher::getBufferType(op->getOperand(0).getType()) ==
             Launcher::getBufferType(op->getResult(0).getType());
}

/// Whether the result of `op` can be made when something first reads it.
static bool canMaterialize(Operation *op) {
  if (op->getNumResults() != 1 || !fitsBuffer(op->getResult(0).getType()))
    return false;
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return isa<IntegerAttr, FloatAttr, DenseElementsAttr,
               DenseResourceElementsAttr>(constant.getValue());
  return isa<tensor::EmptyOp, tensor::SplatOp>(op) || sharesBuffer(op) ||
         isScalarComputation(op);
}

/// Names an op that a result needs, or that has an effect, and that has
/// no kernel. What only gives a shape or a destination is not needed.
static LogicalResult checkOps(func::FuncOp function) {
  DenseSet<Value> needed;
  Operation *refused = nullptr;
  for (Operation &op : llvm::reverse(function.front())) {
    bool isPlanned = isa<plan::NestOp>(op);
    if (!isPlanned && wouldOpBeTriviallyDead(&op) &&
        llvm::none_of(op.getResults(),
                      [&](Value result) { return needed.contains(result); }))
      continue;
    if (!isPlanned && !isa<func::ReturnOp>(op) && !canMaterialize(&op))
      refused = &op;
    else if (sharesBuffer(&op))
      needed.insert(op.getOperand(0));
    else
      needed.insert_range(op.getOperands());
  }
  if (!refused)
    return success();
  return refused->emitOpError(
      "cannot run on a GPU: only contractions, reductions, maps, fills, dense "
      "constants, reshapes and scalar arithmetic with one result can, on "
      "static "
      "tensors. So can slices and padding that are static, and neither empty "
      "nor negative");
}

/// A kernel has no way to report that it failed.
static LogicalResult checkMaps(const Plan &plan) {
  for (Operation *op : plan.getMapOps())
    if (isa<tensor::ExtractOp>(op) || !isMemoryEffectFree(op))
      return op->emitOpError(
          "cannot run on a GPU, whose kernels can neither gather nor assert");
  return success();
}

namespace {
/// Rewrites one function on tensors as launches on buffers.
class HostLowering {
public:
  HostLowering(Launcher &host, func::FuncOp function)
      : host(host), function(function) {}

  LogicalResult lower(ArrayRef<Plan> plans) {
    if (failed(checkOps(function)) || failed(defineFunction()))
      return failure();
    for (const Plan &plan : plans)
      if (failed(lowerPlan(plan)))
        return failure();
    Operation *exit = function.front().getTerminator();
    host.setLoc(exit->getLoc());
    for (auto [result, target] : llvm::zip_equal(
             exit->getOperands(),
             lowered.getArguments().drop_front(function.getNumArguments())))
      writeResult(result, target);
    for (Value allocation : forwarded.keys())
      allocation.getDefiningOp()->erase();
    func::ReturnOp::create(host);
    return failure(host.hasFailed());
  }

private:
  LogicalResult defineFunction() {
    SmallVector<Type> types;
    for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                              function.getResultTypes())) {
      if (isa<BaseMemRefType>(type))
        return emitError(function.getLoc())
               << "a function for a GPU takes tensors and scalars, not "
               << type;
      FailureOr<MemRefType> buffer =
          abi::getBufferType(type, function.getLoc());
      if (failed(buffer))
        return failure();
      types.push_back(Launcher::getBufferType(*buffer));
    }
    host.setLoc(function.getLoc());
    host.setInsertionPoint(function);
    lowered = func::FuncOp::create(host, function.getName(),
                                   host.getFunctionType(types, {}));
    lowered.setVisibility(function.getVisibility());
    host.setInsertionPointToEnd(lowered.addEntryBlock());
    for (unsigned i = 0; i < types.size(); ++i) {
      if (i >= function.getNumArguments())
        lowered.setArgAttr(i, abi::kResultAttr, host.getUnitAttr());
      else if (function.getArgAttr(i, abi::kStationaryAttr))
        lowered.setArgAttr(i, abi::kStationaryAttr, host.getUnitAttr());
    }
    return success();
  }

  Value getBuffer(Value value) {
    if (Value known = buffers.lookup(value))
      return forwarded.lookup_or(known, known);
    Value buffer =
        isa<BlockArgument>(value)
            ? readArgument(cast<BlockArgument>(value))
            : recurse([&] { return materialize(value.getDefiningOp()); });
    return buffers[value] = buffer;
  }

  Value readArgument(BlockArgument argument) {
    Value buffer = lowered.getArgument(argument.getArgNumber());
    int64_t row = getNibbleRow(argument.getType());
    if (row == 0)
      return buffer;
    return host.derive("split_nibbles", argument.getType(), buffer,
                       [&](ThreadBuilder &b, Value to, ValueRange from) {
                         return emitSplitNibbles(b, to, from.front(), row);
                       });
  }

  Value materialize(Operation *op) {
    if (sharesBuffer(op))
      return getBuffer(op->getOperand(0));
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      if (auto elements = dyn_cast<ElementsAttr>(constant.getValue());
          elements && !isa<SplatElementsAttr>(elements))
        return host.embed(elements);
    Value buffer = host.allocate(op->getResult(0).getType());
    if (isa<tensor::EmptyOp>(op))
      fill(buffer, nullptr);
    else
      fill(buffer,
           isa<tensor::SplatOp>(op) ? op->getOperand(0) : op->getResult(0));
    return buffer;
  }

  /// Writes `value`, a scalar or a splat constant, to all of `buffer`. Null
  /// stands for zero.
  void fill(Value buffer, Value value) {
    Type element = getElementTypeOrSelf(buffer);
    Attribute constant = host.getZeroAttr(element);
    Operation *computation = nullptr;
    SetVector<Value> sources;
    if (value && !matchPattern(value, m_Constant(&constant))) {
      computation = value.getDefiningOp();
      if (computation && !isScalarComputation(computation))
        computation = nullptr;
      sources.insert_range(computation ? ValueRange(computation->getOperands())
                                       : ValueRange(value));
    }
    if (auto splat = dyn_cast<SplatElementsAttr>(constant))
      constant = splat.bitcast(element).getSplatValue<Attribute>();

    Values operands = llvm::map_to_vector(
        sources, [&](Value source) { return getBuffer(source); });
    host.launch(
        "fill", buffer, operands,
        [&](ThreadBuilder &b, Value to, ValueRange from) {
          return emitGenerate(b, to, [&](Offset) -> Value {
            if (sources.empty())
              return arith::ConstantOp::create(b, cast<TypedAttr>(constant));
            IRMapping scalars;
            for (auto [source, place] : llvm::zip_equal(sources, from))
              scalars.map(source, memref::LoadOp::create(
                                      b, place, Offset(0).materialize(b)));
            if (computation)
              b.clone(*computation, scalars);
            return scalars.lookup(value);
          });
        });
  }

  /// Launches a kernel that writes `target`, and finds `operands` in its
  /// builder's buffers. `body` is given the copies.
  void launchOn(StringRef kind, const Plan &plan, Value target,
                ArrayRef<const Plan::Operand *> operands, ValueRange copies,
                function_ref<Grid(ThreadBuilder &, ValueRange)> body) {
    SetVector<Value> values;
    for (const Plan::Operand *operand : operands)
      if (operand->value)
        values.insert(operand->value);
    Values sources = llvm::map_to_vector(
        values, [&](Value value) { return getBuffer(value); });
    llvm::append_range(sources, copies);
    host.launch(kind, target, sources,
                [&](ThreadBuilder &b, Value to, ValueRange from) {
                  for (auto [value, buffer] : llvm::zip(values, from))
                    b.buffers[value] = buffer;
                  b.buffers[plan.result.value] = to;
                  return body(b, from.drop_front(values.size()));
                });
  }

  Value pack(const Plan &plan, const Tiling &tiling, const Side &side) {
    Value source = getBuffer(side.operand->value);
    if (!side.packedType)
      return source;
    return host.derive(
        "pack", RankedTensorType::get(tiling.packedSize(side), side.packedType),
        source, [&](ThreadBuilder &b, Value to, ValueRange from) {
          b.buffers[side.operand->value] = from.front();
          return Fragments(b, plan, tiling, side, to).emitPacking();
        });
  }

  void copy(Value target, Value source) {
    host.launch("copy", target, source,
                [&](ThreadBuilder &b, Value to, ValueRange from) {
                  return emitGenerate(b, to, [&](Offset index) -> Value {
                    return memref::LoadOp::create(b, from.front(),
                                                  index.materialize(b));
                  });
                });
  }

  /// A buffer that holds the elements which `plan` does not write.
  Value startResult(const Plan &plan) {
    Value old = plan.writesAll() ? nullptr : plan.destination;
    if (old && old.hasOneUse() && old.getDefiningOp<plan::NestOp>())
      return getBuffer(old);
    Value buffer = host.allocate(plan.resultType);
    if (plan.resultHasPadding())
      fill(buffer, nullptr);
    else if (auto splat = old ? old.getDefiningOp<tensor::SplatOp>() : nullptr)
      fill(buffer, splat.getInput());
    else if (old && !old.getDefiningOp<tensor::EmptyOp>())
      copy(buffer, getBuffer(old));
    return buffer;
  }

  LogicalResult lowerPlan(const Plan &plan) {
    FailureOr<Sharing> sharing = resolveSharing(plan, plan.getKnobs());
    if (failed(sharing) || failed(checkMaps(plan)))
      return failure();
    host.setLoc(plan.anchor->getLoc());
    Value result = startResult(plan);
    buffers[plan.result.value] = result;

    SmallVector<const Plan::Operand *> operands = plan.getOperands();
    switch (getKernelKind(plan, *sharing)) {
    case KernelKind::Map:
      launchOn(
          "map", plan, result, operands, {},
          [&](ThreadBuilder &b, ValueRange) { return emitMapKernel(b, plan); });
      break;
    case KernelKind::Reduction:
      launchOn("reduction", plan, result, operands, {},
               [&](ThreadBuilder &b, ValueRange) {
                 return emitReductionKernel(b, plan, *sharing);
               });
      break;
    case KernelKind::Product:
      Tiling tiling(plan, *sharing);
      launchOn(
          "product", plan, result, ArrayRef(operands).drop_front(2),
          {pack(plan, tiling, tiling.rows), pack(plan, tiling, tiling.columns)},
          [&](ThreadBuilder &b, ValueRange sides) {
            return emitProductKernel(b, plan, tiling, sides[0], sides[1]);
          });
    }
    return success();
  }

  void writeResult(Value result, Value target) {
    if (cast<MemRefType>(target.getType()).getNumElements() == 0)
      return;
    Value buffer = getBuffer(result);
    if (int64_t row = getNibbleRow(result.getType()))
      return host.launch("join_nibbles", target, buffer,
                         [&](ThreadBuilder &b, Value to, ValueRange from) {
                           return emitJoinNibbles(b, to, from.front(), row);
                         });
    if (buffer.getDefiningOp<memref::AllocOp>()) {
      // Whatever wrote it writes the result instead.
      forwarded[buffer] = target;
      buffer.replaceAllUsesWith(target);
      return;
    }
    copy(target, buffer);
  }

  Launcher &host;
  func::FuncOp function, lowered;
  DenseMap<Value, Value> buffers;
  /// The result that has taken the place of an allocation.
  DenseMap<Value, Value> forwarded;
};

struct ConvertLogosToGPU
    : cuda::impl::ConvertLogosToGPUPassBase<ConvertLogosToGPU> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    convertChainsToNests(module);
    SmallVector<func::FuncOp> functions = llvm::filter_to_vector(
        module.getOps<func::FuncOp>(), [](func::FuncOp function) {
          return !function.isDeclaration() &&
                 function.getOps<gpu::LaunchFuncOp>().empty();
        });
    Launcher host(module);
    for (func::FuncOp function : functions) {
      eraseUnusedOps(function);
      PlanAnalysis analysis(function);
      if (failed(HostLowering(host, function).lower(analysis.getPlans())))
        return signalPassFailure();
    }
    for (func::FuncOp function : functions)
      function.erase();
  }
};
} // namespace
