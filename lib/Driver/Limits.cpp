//===- Limits.cpp - Refuses what is too large, before any long work -------===//

#include "logos/Driver/Limits.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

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
