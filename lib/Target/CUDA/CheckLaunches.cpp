//===- CheckLaunches.cpp - Holds each launch to CUDA's limits -------------===//
//
// The figures are those of the CUDA C++ Programming Guide, for compute
// capabilities 8.0 and 9.0.
//
//===----------------------------------------------------------------------===//

#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace logos::cuda {
#define GEN_PASS_DEF_CHECKLAUNCHESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;

using Extents = std::array<int64_t, 3>;

constexpr Extents kLargestGrid = {INT32_MAX, 65535, 65535};
constexpr Extents kLargestBlock = {1024, 1024, 64};
constexpr int64_t kMostBlockThreads = 1024;
/// They may take 4096 bytes, and a buffer is a pointer.
constexpr size_t kMostKernelArguments = 512;
constexpr unsigned kSharedAddressSpace = 3;

/// Static and dynamic together, once a kernel has asked for more than 48 KiB.
static uint64_t getMostSharedBytes(StringRef arch) {
  return (arch == "sm_80" ? 163 : 227) * uint64_t(1024);
}

/// Returns the product of the sizes that are constants.
static FailureOr<int64_t> checkExtents(Operation *op, StringRef name,
                                       gpu::KernelDim3 sizes, Extents largest) {
  int64_t product = 1;
  for (auto [axis, value, most] : llvm::zip_equal(
           StringRef("xyz"), std::array{sizes.x, sizes.y, sizes.z}, largest)) {
    int64_t size = getConstantIntValue(value).value_or(1);
    if (size < 1 || size > most)
      return op->emitOpError("has a ")
             << name << " of " << size << " along " << Twine(axis)
             << ", but CUDA allows 1 to " << most;
    product *= size;
  }
  return product;
}

static bool isInSharedMemory(MemRefType type) {
  auto number = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace());
  return number ? number.getValue() == kSharedAddressSpace
                : gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type);
}

namespace {
/// Lays out the variables that a kernel has in shared memory.
class SharedMemory {
public:
  SharedMemory(Operation *kernel, ValueRange attributions,
               SymbolTableCollection &symbols) {
    for (Value buffer : attributions)
      add(cast<MemRefType>(buffer.getType()), std::nullopt);
    SetVector<Operation *> reached;
    reached.insert(kernel);
    for (size_t next = 0; next < reached.size(); ++next) {
      addIfShared(reached[next]);
      reached[next]->walk([&](Operation *user) {
        user->getAttrDictionary().walk([&](SymbolRefAttr name) {
          if (Operation *used = symbols.lookupNearestSymbolFrom(user, name))
            reached.insert(used);
        });
      });
    }
  }

  uint64_t bytes = 0;

private:
  void add(uint64_t count, Type element, std::optional<uint64_t> alignment) {
    // Past any limit, and far from overflowing.
    constexpr uint64_t kHuge = uint64_t(1) << 62;
    DataLayout layout;
    if (!isa<IntegerType, IndexType, FloatType, VectorType, ComplexType,
             DataLayoutTypeInterface>(element))
      return;
    uint64_t size =
        llvm::SaturatingMultiply<uint64_t>(count, layout.getTypeSize(element));
    uint64_t step = std::max<uint64_t>(
        alignment.value_or(layout.getTypeABIAlignment(element)), 1);
    bytes =
        std::min(llvm::SaturatingAdd(llvm::alignTo(bytes, step), size), kHuge);
  }

  void add(MemRefType type, std::optional<uint64_t> alignment) {
    add(countElements(type.getShape()), type.getElementType(), alignment);
  }

  void addIfShared(Operation *symbol) {
    if (auto global = dyn_cast<memref::GlobalOp>(symbol);
        global && isInSharedMemory(global.getType()))
      add(global.getType(), global.getAlignment());
    if (auto global = dyn_cast<LLVM::GlobalOp>(symbol);
        global && global.getAddrSpace() == kSharedAddressSpace)
      add(1, global.getGlobalType(), global.getAlignment());
  }
};

struct CheckLaunches : cuda::impl::CheckLaunchesPassBase<CheckLaunches> {
  template <typename LaunchOp>
  LogicalResult check(LaunchOp op, uint64_t staticBytes) {
    if (failed(checkExtents(op, "grid", op.getGridSizeOperandValues(),
                            kLargestGrid)))
      return failure();
    FailureOr<int64_t> threads = checkExtents(
        op, "block", op.getBlockSizeOperandValues(), kLargestBlock);
    if (failed(threads))
      return failure();
    if (*threads > kMostBlockThreads)
      return op.emitOpError("has ")
             << *threads << " threads in a block, but CUDA allows "
             << kMostBlockThreads;

    if (staticBytes > smem::kMaxSharedBytes)
      return op.emitOpError("needs ")
             << staticBytes
             << " bytes of static shared memory, but CUDA allows "
             << smem::kMaxSharedBytes;
    Value dynamic = op.getDynamicSharedMemorySize();
    uint64_t bytes =
        staticBytes +
        uint32_t(dynamic ? getConstantIntValue(dynamic).value_or(0) : 0);
    StringRef arch = cuda::getArch(getOperation());
    if (bytes > getMostSharedBytes(arch))
      return op.emitOpError("needs ")
             << bytes << " bytes of static and dynamic shared memory, but "
             << arch << " allows " << getMostSharedBytes(arch);
    return success();
  }

  void runOnOperation() override {
    SymbolTableCollection symbols;
    DenseMap<Operation *, uint64_t> staticBytes;
    auto checkOp = [&](Operation *op) -> LogicalResult {
      if (auto launch = dyn_cast<gpu::LaunchOp>(op))
        return check(
            launch,
            SharedMemory(op, launch.getWorkgroupAttributions(), symbols).bytes);
      auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
      if (!launch)
        return success();
      if (size_t count = launch.getNumKernelOperands();
          count > kMostKernelArguments)
        return op->emitOpError("passes ")
               << count << " arguments, but CUDA has room for "
               << kMostKernelArguments << " pointers";
      auto kernel = symbols.lookupNearestSymbolFrom<gpu::GPUFuncOp>(
          op, launch.getKernel());
      auto [known, isNew] = staticBytes.try_emplace(kernel);
      if (isNew && kernel)
        known->second =
            SharedMemory(kernel, kernel.getWorkgroupAttributions(), symbols)
                .bytes;
      return check(launch, known->second);
    };
    if (getOperation()
            .walk([&](Operation *op) { return WalkResult(checkOp(op)); })
            .wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
