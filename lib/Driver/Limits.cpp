//===- Limits.cpp - Refuses what is too large, before any long work -------===//

#include "logos/Driver/Limits.h"

#include "logos/Support/Errors.h"

#include "mlir/IR/TypeUtilities.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

using namespace mlir;
using namespace logos;

/// More than any machine holds, yet far from overflowing a size that is padded
/// or widened.
constexpr unsigned kTensorBytesLog2 = 44;

static LogicalResult checkSize(Value value) {
  if (getElementTypeOrSelf(value).isInteger(0))
    return emitError(value.getLoc())
           << value.getType() << " has integers of no bits, which LLVM lacks";
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasRank())
    return success();
  // MLIR's reader of bytecode does not verify a builtin type.
  if (llvm::any_of(type.getShape(), [](int64_t extent) {
        return extent < 0 && ShapedType::isStatic(extent);
      }))
    return emitError(value.getLoc()) << type << " has a negative extent";
  Type element = type.getElementType();
  double bytes = element.isIntOrFloat()
                     ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
                     : sizeof(int64_t);
  // The strides of an empty tensor are still computed.
  for (int64_t extent : type.getShape())
    bytes *= double(std::max<int64_t>(extent, 1));
  if (bytes <= double(uint64_t(1) << kTensorBytesLog2))
    return success();
  return emitError(value.getLoc())
         << type << " spans " << llvm::formatv("{0:f0}", bytes).str()
         << " bytes, but the limit is 2^" << kTensorBytesLog2;
}

LogicalResult logos::checkTensorSizes(ModuleOp module) {
  auto fit = [](ValueRange values) {
    return llvm::all_of(
        values, [](Value value) { return succeeded(checkSize(value)); });
  };
  WalkResult walk = module.walk<WalkOrder::PreOrder>([&](Block *block) {
    return WalkResult(success(fit(block->getArguments()) &&
                              llvm::all_of(*block, [&](Operation &op) {
                                return fit(op.getResults());
                              })));
  });
  return failure(walk.wasInterrupted());
}

/// The most memory that this process could ever hold.
static uint64_t getMemoryLimit() {
  struct sysinfo machine = {};
  uint64_t bytes = UINT64_MAX;
  if (sysinfo(&machine) == 0)
    bytes = (machine.totalram + machine.totalswap) * machine.mem_unit;
  for (int resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit = {}; getrlimit(resource, &limit) == 0)
      bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  return bytes;
}

llvm::Error logos::checkMemory(const Program &program, bool withReference) {
  auto countBytes = [](ArrayRef<ArrayType> types) {
    uint64_t bytes = 0;
    for (const ArrayType &type : types)
      bytes = llvm::SaturatingAdd(bytes, type.getByteSize());
    return bytes;
  };
  uint64_t arguments = countBytes(program.getSignature().arguments);
  uint64_t results = countBytes(program.getSignature().results);
  uint64_t limit = getMemoryLimit();
  if (llvm::SaturatingAdd(arguments, results, withReference ? results : 0) <
      limit)
    return llvm::Error::success();
  return makeError("'{0}' needs {1} bytes for its arguments and {2} for its "
                   "results{3}, but this process can have at most {4}",
                   program.getEntry(), arguments, results,
                   withReference ? ", and as many again to check them" : "",
                   limit);
}
