//===- SplitIntoBlocks.cpp - A static function for each size of block -----===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Blocks.h"
#include "logos/Transforms/Shapes.h"

#include <cmath>

using namespace mlir;
using namespace logos;

/// In multiply-adds: a block that is worth threads, and the cost of a call.
constexpr double kBlockWork = 1 << 22, kCallWork = 1 << 10;
/// In rows of M: a block over which reading or packing its weights is hidden,
/// one that is bound by reading them, and what reading them costs.
constexpr int64_t kManyRows = 128, kFewRows = 8, kWeightsCost = 4;
/// Each size costs compile time and code, and the loops' sizes multiply.
constexpr int kMostBlocks = 7;
constexpr size_t kMostFunctions = 4096;

/// Powers of two: each while that saves a pass over the weights, then fewer.
static void chooseSizes(BlockLoop &loop, int most) {
  double work = std::max(loop.work, 1.0);
  int top = std::max(0, int(std::ceil(std::log2(kBlockWork / work))));
  int dense = 0;
  loop.overhead = int64_t(kCallWork / work);
  if (loop.reuse > 0) {
    top = std::max<int>(
        top, llvm::Log2_64_Ceil(llvm::divideCeil(kManyRows, loop.reuse)));
    if (most == kMostBlocks && loop.reuse <= kFewRows)
      dense = llvm::Log2_64(kFewRows / loop.reuse);
    loop.overhead += kWeightsCost / loop.reuse;
  }
  for (int exponent = 0; exponent <= dense; ++exponent)
    loop.sizes.push_back(int64_t(1) << exponent);
  int steps = std::min((top - dense + 1) / 2, most - dense - 1);
  for (int step = 1; step <= steps; ++step)
    loop.sizes.push_back(int64_t(1) << (dense + (top - dense) * step / steps));
}

static void chooseSizes(BlockNest &nest, unsigned arguments) {
  // With several loops, a block of each one's largest size must stay small.
  constexpr double kLeastSharedWork = kBlockWork / kManyRows;
  size_t count = nest.loops.size();
  for (auto [index, loop] : llvm::enumerate(nest.loops)) {
    if (count > 1)
      loop.work = std::max(loop.work, kLeastSharedWork);
    chooseSizes(loop, count == 1 ? kMostBlocks : index + 2 < count ? 1 : 3);
    if (llvm::any_of(ArrayRef(nest.layouts).drop_front(arguments),
                     [&](ArrayRef<int64_t> layout) {
                       return !llvm::is_contained(layout, ~int64_t(index));
                     }))
      loop.sizes.insert(loop.sizes.begin(), 0);
  }
}

FailureOr<BlockNest> logos::splitIntoBlocks(func::FuncOp function) {
  FailureOr<BlockNest> nest = findBlockNest(function);
  if (failed(nest))
    return failure();
  chooseSizes(*nest, function.getNumArguments());

  size_t count = 1;
  for (const BlockLoop &loop : nest->loops) {
    count *= loop.sizes.size();
    if (count > kMostFunctions)
      return refuseExtent(function, loop.argument, loop.dimension)
             << nest->loops.size() << " extents are independent, and their "
             << "sizes would make more than " << kMostFunctions << " blocks";
  }

  OpBuilder b(function);
  for (size_t number = 0; number < count; ++number) {
    SmallVector<int64_t> sizes(nest->loops.size());
    size_t rest = number;
    for (auto [loop, size] :
         llvm::reverse(llvm::zip_equal(nest->loops, sizes))) {
      size = loop.sizes[rest % loop.sizes.size()];
      rest /= loop.sizes.size();
    }
    auto block = cast<func::FuncOp>(b.clone(*function));
    block.setName((function.getName() + ".block" + Twine(number)).str());
    block->setAttr(abi::kBlockAttr, b.getUnitAttr());
    nest->functions.push_back(block.getName().str());
    if (failed(specializeShapes(
            block, llvm::map_to_vector(nest->loopOfExtent, [&](int64_t loop) {
              return loop < 0 ? 0 : sizes[loop];
            }))))
      return failure();
  }
  function.erase();
  return nest;
}
