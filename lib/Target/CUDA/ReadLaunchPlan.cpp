//===- ReadLaunchPlan.cpp - Stages the launches, and places the buffers ---===//

#include "logos/Dialect/Logos/IR/Names.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Transforms/ABI.h"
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

/// Takes `bytes` at the end of an arena, aligned as the driver would.
static uint64_t extendArena(uint64_t &arenaBytes, uint64_t bytes) {
  constexpr uint64_t alignment = 256;
  uint64_t offset = llvm::alignTo(arenaBytes, alignment);
  arenaBytes = offset + bytes;
  return offset;
}

/// Appends the elements, each in a whole number of bytes.
static void appendElements(std::string &bytes, Attribute value) {
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(value)) {
    if (const AsmResourceBlob *blob = resource.getRawHandle().getBlob())
      llvm::append_range(bytes, blob->getData());
  } else if (auto dense =
                 dyn_cast_if_present<DenseIntOrFPElementsAttr>(value)) {
    if (dense.getElementType().isInteger(1))
      llvm::append_range(bytes, dense.getValues<bool>());
    else
      for (int64_t i = dense.isSplat() ? dense.size() : 1; i > 0; --i)
        llvm::append_range(bytes, dense.getRawData());
  }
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
struct Buffer {
  Place place;
  /// When its contents are final, and when they are last needed.
  Stage made = Stage::Load, needed = Stage::Load;
  /// The first and the last launch that take it.
  size_t first = SIZE_MAX, last = 0;
  bool hasBeenRead = false;
};

struct StagedLaunch {
  Launch launch;
  SmallVector<Value> buffers, written;
  Stage stage = Stage::Load;
};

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
    assignStages();
    assignPlaces();
    for (StagedLaunch &staged : launches) {
      for (Value value : staged.buffers)
        staged.launch.arguments.push_back(getPlace(value, staged.stage));
      plan.at(staged.stage).launches.push_back(std::move(staged.launch));
    }
    return std::move(plan);
  }

private:
  Buffer *add(Value value, Arena arena) {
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
    if (constexpr uint64_t most = uint64_t(1) << 48; bytes > most) {
      emitError(value.getLoc()) << type << " is too large for any GPU";
      return nullptr;
    }
    return &(buffers[value] = {{.arena = arena, .bytes = bytes}});
  }

  LogicalResult readParameter(func::FuncOp function, BlockArgument argument) {
    Buffer *buffer = add(argument, Arena::Parameter);
    if (!buffer)
      return failure();
    unsigned number = buffer->place.parameter = argument.getArgNumber();
    bool isStationary = bool(function.getArgAttr(number, abi::kStationaryAttr));
    buffer->made = isStationary ? Stage::Prepare : Stage::Run;
    plan.parameters.push_back(
        {.bytes = buffer->place.bytes,
         .isResult = bool(function.getArgAttr(number, abi::kResultAttr)),
         .isStationary = isStationary});
    return success();
  }

  LogicalResult readOp(Operation *op) {
    if (isa<arith::ConstantOp>(op))
      return success();
    if (auto allocation = dyn_cast<memref::AllocOp>(op))
      return success(add(allocation, Arena::Workspace));
    if (auto constant = dyn_cast<memref::GetGlobalOp>(op))
      return readConstant(constant);
    if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
      return readLaunch(launch);
    return op->emitOpError("cannot run among the launches of kernels");
  }

  LogicalResult readConstant(memref::GetGlobalOp op) {
    Buffer *buffer = add(op, Arena::Constants);
    if (!buffer)
      return failure();
    buffer->place.offset = extendArena(plan.constantBytes, buffer->place.bytes);
    plan.constants.resize(buffer->place.offset);
    auto global =
        symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, op.getNameAttr());
    appendElements(plan.constants, global.getConstantInitValue());
    if (plan.constants.size() != plan.constantBytes)
      return emitError(op.getLoc()) << "this is not a constant with "
                                    << buffer->place.bytes << " bytes of data";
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
               << smem::maxSharedBytes << " bytes";
    StringRef name = kernel.getName();
    if (!isIdentifier(name))
      return kernel.emitOpError("must be named by a C identifier");

    StagedLaunch staged{{.kernel = name.str()}};
    if (failed(readSizes(op, op.getGridSizeOperandValues(),
                         kernel.getKnownGridSize(), staged.launch.grid)) ||
        failed(readSizes(op, op.getBlockSizeOperandValues(),
                         kernel.getKnownBlockSize(), staged.launch.block)))
      return failure();
    for (auto [number, value] : llvm::enumerate(op.getKernelOperands())) {
      auto *found = buffers.find(value);
      if (found == buffers.end())
        return op.emitOpError("can pass only buffers, not ") << value.getType();
      Buffer &buffer = found->second;
      staged.buffers.push_back(value);
      buffer.first = std::min(buffer.first, launches.size());
      buffer.last = launches.size();
      if (kernel.getArgAttr(number, LLVM::LLVMDialect::getReadonlyAttrName())) {
        buffer.hasBeenRead = true;
        continue;
      }
      if (buffer.place.arena == Arena::Constants)
        return op.emitOpError("may write a constant");
      staged.written.push_back(value);
      if (buffer.place.arena == Arena::Parameter)
        plan.parameters[buffer.place.parameter].isWritten = true;
      // A buffer that is used again holds different things at different times.
      if (buffer.hasBeenRead)
        buffer.made = Stage::Run;
    }
    launches.push_back(std::move(staged));
    return success();
  }

  /// A launch waits for all that it takes, and a buffer for all that write it.
  void assignStages() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (StagedLaunch &staged : launches) {
        for (Value value : staged.buffers)
          staged.stage = std::max(staged.stage, buffers[value].made);
        for (Value value : staged.written)
          changed |=
              std::exchange(buffers[value].made, staged.stage) != staged.stage;
        for (Value value : staged.buffers)
          buffers[value].needed = std::max(buffers[value].needed, staged.stage);
      }
    }
  }

  void assignPlaces() {
    SmallVector<const Buffer *> temporaries;
    for (Buffer &buffer : llvm::make_second_range(buffers)) {
      Place &place = buffer.place;
      bool outlivesStage = buffer.needed > buffer.made;
      if (place.arena == Arena::Parameter && outlivesStage) {
        plan.parameters[place.parameter].packedAt =
            extendArena(plan.packedBytes, place.bytes);
      } else if (place.arena == Arena::Workspace && outlivesStage) {
        bool isConstant = buffer.made == Stage::Load;
        place.arena = isConstant ? Arena::Constants : Arena::Packed;
        place.offset = extendArena(
            isConstant ? plan.constantBytes : plan.packedBytes, place.bytes);
      } else if (place.arena == Arena::Workspace) {
        placeTemporary(buffer, temporaries);
      }
    }
  }

  /// Takes the first gap among those that are alive with it. `placed` ascends.
  void placeTemporary(Buffer &buffer, SmallVectorImpl<const Buffer *> &placed) {
    uint64_t end = 0, &offset = buffer.place.offset;
    for (const Buffer *other : placed) {
      if (other->made != buffer.made || other->last < buffer.first ||
          buffer.last < other->first)
        continue;
      if (offset + buffer.place.bytes <= other->place.offset)
        break;
      end = std::max(end, other->place.offset + other->place.bytes);
      offset = extendArena(end, 0);
    }
    placed.insert(llvm::partition_point(placed,
                                        [&](const Buffer *other) {
                                          return other->place.offset < offset;
                                        }),
                  &buffer);
    uint64_t &bytes = plan.at(buffer.made).workspaceBytes;
    bytes = std::max(bytes, offset + buffer.place.bytes);
  }

  Place getPlace(Value value, Stage stage) {
    const Buffer &buffer = buffers[value];
    if (buffer.place.arena != Arena::Parameter || stage == buffer.made)
      return buffer.place;
    return {.arena = Arena::Packed,
            .offset = *plan.parameters[buffer.place.parameter].packedAt,
            .bytes = buffer.place.bytes};
  }

  LaunchPlan plan;
  SymbolTableCollection symbols;
  Operation *kernels = nullptr;
  llvm::MapVector<Value, Buffer> buffers;
  std::vector<StagedLaunch> launches;
};
} // namespace

FailureOr<LaunchPlan> cuda::readLaunchPlan(func::FuncOp function) {
  return PlanReader().read(function);
}
