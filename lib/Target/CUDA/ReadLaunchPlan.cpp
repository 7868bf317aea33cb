//===- ReadLaunchPlan.cpp - A host program as a launch plan ---------------===//

#include "logos/Dialect/Logos/IR/Names.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Phases.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;
using Arena = Place::Arena;

/// The runtime has no MLIR, and so has a twin of the enum.
static constexpr Phase toRuntime(host::Phase phase) { return Phase(phase); }
static_assert(toRuntime(host::Phase::Load) == Phase::Load &&
              toRuntime(host::Phase::Run) == Phase::Run);

/// Appends the elements, each in a whole number of bytes.
static void appendElements(std::string &bytes, Attribute value) {
  auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(value);
  if (dense && dense.getElementType().isInteger(1))
    return llvm::append_range(bytes, dense.getValues<bool>());
  for (int64_t i = dense && dense.isSplat() ? dense.size() : 1; i > 0; --i)
    llvm::append_range(bytes, getStoredBytes(value));
}

/// `logos-check-launches` holds them to CUDA's limits.
static LogicalResult readSizes(gpu::LaunchFuncOp op, gpu::KernelDim3 values,
                               std::optional<ArrayRef<int32_t>> known,
                               std::array<uint32_t, 3> &sizes) {
  for (auto [axis, value] :
       llvm::enumerate(std::array{values.x, values.y, values.z})) {
    std::optional<int64_t> size = getConstantIntValue(value);
    if (!size || (known && (*known)[axis] != size))
      return op.emitOpError("needs constant sizes that its kernel expects");
    sizes[axis] = *size;
  }
  return success();
}

namespace {
class PlanReader {
public:
  FailureOr<LaunchPlan> read(func::FuncOp function) {
    if (function.getNumResults() != 0 || !function.getBody().hasOneBlock())
      return function.emitOpError(
          "launches kernels, so it must be one block that returns nothing");
    for (BlockArgument argument : function.getArguments())
      if (failed(readParameter(function, argument)))
        return failure();
    for (Operation &op : function.front().without_terminator())
      if (failed(readOp(&op)))
        return failure();
    if (auto messages = function->getAttrOfType<ArrayAttr>(kFailuresAttr))
      for (Attribute message : messages)
        if (auto text = dyn_cast<StringAttr>(message))
          plan.failures.push_back(
              ("assertion failed at " + text.strref()).str());
    return std::move(plan);
  }

private:
  /// Gives `value` the place that it is marked with. Null after an error.
  const Place *add(Value value) {
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !type.hasStaticShape() || !type.getLayout().isIdentity() ||
        !type.getElementType().isIntOrIndexOrFloat()) {
      emitError(value.getLoc()) << "a kernel's buffer must be a static, "
                                << "row-major memref, not " << value.getType();
      return nullptr;
    }
    uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(
        countElements(type.getShape()),
        DataLayout().getTypeSize(type.getElementType()));
    if (constexpr uint64_t kMost = uint64_t(1) << 48; bytes > kMost) {
      emitError(value.getLoc()) << type << " is too large for any GPU";
      return nullptr;
    }
    Place &place = places[value] = {.bytes = bytes};
    host::Memory memory = host::getMemory(value);
    if (!memory.offset) {
      if (isa<BlockArgument>(value))
        return &place;
      emitError(value.getLoc(), "this must first pass logos-reuse-buffers");
      return nullptr;
    }
    Phase phase = toRuntime(host::getPhase(value));
    place.offset = *memory.offset;
    place.arena = !memory.isKept         ? Arena::Workspace
                  : phase == Phase::Load ? Arena::Constants
                                         : Arena::Packed;
    uint64_t &size = !memory.isKept         ? plan.at(phase).workspaceBytes
                     : phase == Phase::Load ? plan.constantBytes
                                            : plan.packedBytes;
    size = std::max(size, place.offset + bytes);
    return &place;
  }

  LogicalResult readParameter(func::FuncOp function, BlockArgument argument) {
    auto isMarked = [&](StringRef name) {
      return bool(function.getArgAttr(argument.getArgNumber(), name));
    };
    if (isMarked(kStatusAttr) && function->hasAttr(kFailuresAttr) &&
        argument == function.getArguments().back()) {
      places[argument] = {.arena = Arena::Status, .bytes = sizeof(int32_t)};
      return success();
    }
    const Place *place = add(argument);
    if (!place)
      return failure();
    plan.parameters.push_back(
        {.bytes = place->bytes,
         .isResult = isMarked(abi::kResultAttr),
         .isStationary = host::getPhase(argument) == host::Phase::Prepare,
         .isExtents = isMarked(kExtentsAttr)});
    if (place->arena == Arena::Packed)
      plan.parameters.back().packedAt = place->offset;
    return success();
  }

  LogicalResult readOp(Operation *op) {
    if (isa<arith::ConstantOp>(op))
      return success();
    if (auto allocation = dyn_cast<memref::AllocOp>(op))
      return success(add(allocation));
    if (auto constant = dyn_cast<memref::GetGlobalOp>(op))
      return readConstant(constant);
    if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
      return readLaunch(launch);
    return op->emitOpError("cannot run among the launches of kernels");
  }

  LogicalResult readConstant(memref::GetGlobalOp op) {
    const Place *place = add(op);
    if (!place)
      return failure();
    // The constants come first in their arena, and in order.
    size_t start = std::max<size_t>(place->offset, plan.constants.size());
    plan.constants.resize(start);
    auto global =
        symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, op.getNameAttr());
    appendElements(plan.constants, global.getConstantInitValue());
    if (!global.getConstantInitValue() ||
        plan.constants.size() != start + place->bytes)
      return emitError(op.getLoc()) << "this is not a constant with "
                                    << place->bytes << " bytes of data";
    return success();
  }

  LogicalResult readLaunch(gpu::LaunchFuncOp op) {
    auto kernel =
        symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(op, op.getKernel());
    if (!kernel || (kernels && kernels != kernel->getParentOp()))
      return op.emitOpError("must launch a gpu.func of the one gpu.module");
    kernels = kernel->getParentOp();
    if (op.hasClusterSize())
      return op.emitOpError("cannot have clusters");
    if (Value size = op.getDynamicSharedMemorySize())
      if (int64_t bytes = getConstantIntValue(size).value_or(0))
        return op.emitOpError("asks for ")
               << bytes
               << " bytes of dynamic shared memory, but Logos launches kernels "
                  "with none; a kernel may declare up to "
               << smem::kMaxSharedBytes << " bytes";
    StringRef name = kernel.getName();
    if (!isIdentifier(name))
      return kernel.emitOpError("must be named by a C identifier");

    Launch launch{.kernel = name.str()};
    host::Phase phase = host::getPhase(op);
    if (failed(readSizes(op, op.getGridSizeOperandValues(),
                         kernel.getKnownGridSize(), launch.grid)) ||
        failed(readSizes(op, op.getBlockSizeOperandValues(),
                         kernel.getKnownBlockSize(), launch.block)))
      return failure();
    for (auto [number, value] : llvm::enumerate(op.getKernelOperands())) {
      auto found = places.find(value);
      if (found == places.end())
        return op.emitOpError("can pass only buffers, not ") << value.getType();
      Place &place = launch.arguments.emplace_back(found->second);
      if (place.arena == Arena::Status) {
        plan.at(toRuntime(phase)).canFail = true;
        continue;
      }
      // Only a later phase reads the copy that is kept of an argument.
      auto argument = dyn_cast<BlockArgument>(value);
      if (argument && host::getPhase(argument) == phase)
        place = {.parameter = argument.getArgNumber(), .bytes = place.bytes};
      if (kernel.getArgAttr(number, LLVM::LLVMDialect::getReadonlyAttrName()))
        continue;
      if (value.getDefiningOp<memref::GetGlobalOp>())
        return op.emitOpError("may write a constant");
      if (argument && place.arena != Arena::Parameter)
        return op.emitOpError("may write a stationary argument");
      if (argument)
        plan.parameters[place.parameter].isWritten = true;
    }
    plan.at(toRuntime(phase)).launches.push_back(std::move(launch));
    return success();
  }

  LaunchPlan plan;
  SymbolTableCollection symbols;
  Operation *kernels = nullptr;
  DenseMap<Value, Place> places;
};
} // namespace

FailureOr<LaunchPlan> cuda::readLaunchPlan(func::FuncOp function) {
  return PlanReader().read(function);
}
