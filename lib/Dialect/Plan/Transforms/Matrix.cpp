//===- Matrix.cpp - A side of a contraction, as rows of groups ------------===//

#include "Quantize.h"

#include "logos/Analysis/Loops.h"
#include "logos/Transforms/Utils.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::plan;

Grouping::Grouping(int64_t depth, int64_t group, bool inBlocks)
    : depth(depth), size(group == 0 ? depth : std::min(group, depth)),
      count(llvm::divideCeilSigned(depth, size)), pitch(size) {
  constexpr int64_t kLeastPart = 8;
  if (inBlocks || size > kLongGroup)
    pitch = int64_t(
        llvm::alignTo(size, inBlocks ? QuantizeOp::kBlock : kLeastPart));
}

std::optional<Convolution> Convolution::match(const Plan &plan) {
  const Plan::Operand &image = plan.input;
  size_t folded = llvm::count_if(plan.loops, std::mem_fn(&Plan::Loop::folded));
  if (folded == 0 || image.strides.back() != 1 || image.offset != 0 ||
      image.changesRarely() ||
      llvm::is_contained(
          ArrayRef(plan.contraction->weights.strides).take_back(folded), 0))
    return std::nullopt;
  int64_t size = cast<ShapedType>(image.value.getType()).getNumElements();
  int64_t depth = plan.loops.back().extent, reads = depth;
  int64_t channels = std::gcd(depth, size);
  for (auto [loop, stride] :
       llvm::zip(plan.loops, ArrayRef(image.strides).drop_back())) {
    channels = std::gcd(channels, stride);
    reads *= stride == 0 ? 1 : loop.extent;
  }
  if (reads <= size)
    return std::nullopt;

  Convolution convolution{plan, folded - 1};
  if (channels != depth) {
    cutLoop(convolution.plan, plan.loops.size() - 1, channels);
    ++convolution.taps;
  }
  for (Plan::Loop &loop : llvm::drop_end(convolution.plan.loops))
    loop.folded = false;
  return convolution;
}

Matrix Matrix::ofPixels(const Convolution &convolution) {
  const Plan &plan = convolution.plan;
  Matrix pixels;
  pixels.operand = plan.input;
  pixels.taps = convolution.taps;
  pixels.depth = plan.loops.back().extent;
  pixels.rows = cast<ShapedType>(plan.input.value.getType()).getNumElements() /
                pixels.depth;
  for (int64_t stride : llvm::drop_end(plan.input.strides))
    pixels.rowSteps.push_back(stride / pixels.depth);
  pixels.depthLoops = {{.extent = pixels.depth}};
  pixels.rowLoops = {{.extent = pixels.rows}};
  // Only the images of a batch that are in use.
  if (const Plan::Loop &batch = plan.loops.front();
      batch.limit && batch.extent * pixels.rowSteps.front() == pixels.rows &&
      pixels.rowSteps.front() > 1)
    pixels.rowLoops = {{.extent = batch.extent, .limit = batch.limit},
                       {.extent = pixels.rowSteps.front()}};
  pixels.operand.strides = getDenseStrides(llvm::to_vector(
      llvm::concat<const Plan::Loop>(pixels.rowLoops, pixels.depthLoops)));
  return pixels;
}

Matrix::Matrix(const Plan &plan, const Plan::Operand &side, size_t taps)
    : operand(side), taps(taps) {
  operand.strides.clear();
  auto append = [&](SmallVector<Plan::Loop> &loops, size_t index) {
    Plan::Loop loop{.extent = plan.loops[index].extent,
                    .limit = plan.loops[index].limit};
    int64_t stride = side.strides[index];
    if (!loops.empty() && !loop.limit && !loops.back().limit &&
        operand.strides.back() == stride * loop.extent) {
      loop.extent *= loops.pop_back_val().extent;
      operand.strides.pop_back();
    }
    loops.push_back(loop);
    operand.strides.push_back(stride);
  };

  auto kept = llvm::to_vector(llvm::seq<size_t>(llvm::count_if(
      plan.loops, [](const Plan::Loop &loop) { return !loop.folded; })));
  rowSteps.resize(kept.size());
  llvm::erase_if(kept, [&](size_t loop) { return side.strides[loop] == 0; });
  std::ranges::stable_sort(llvm::drop_end(kept, taps), std::greater(),
                           [&](size_t loop) { return side.strides[loop]; });
  for (size_t loop : kept)
    append(rowLoops, loop);
  for (size_t loop : llvm::reverse(kept))
    rowSteps[loop] = std::exchange(rows, rows * plan.loops[loop].extent);
  for (size_t loop : llvm::seq(rowSteps.size(), plan.loops.size())) {
    append(depthLoops, loop);
    depth *= plan.loops[loop].extent;
  }
  if (depthLoops.empty()) {
    depthLoops.emplace_back();
    operand.strides.push_back(1);
  }
}

Matrix::Matrix(Value table)
    : rows(cast<ShapedType>(table.getType()).getDimSize(0)),
      depth(cast<ShapedType>(table.getType()).getDimSize(1)) {
  rowLoops = {{.extent = rows}};
  depthLoops = {{.extent = depth}};
  operand = Plan::Operand::of(table, {depth, 1});
}

std::vector<int64_t> Matrix::getKey() const {
  auto address = [](Value value) {
    return int64_t(reinterpret_cast<intptr_t>(value.getAsOpaquePointer()));
  };
  std::vector<int64_t> key{address(stripReshapes(operand.value)),
                           operand.offset, depth};
  for (auto [loop, stride] :
       llvm::zip_equal(llvm::concat<const Plan::Loop>(rowLoops, depthLoops),
                       operand.strides))
    key.insert(key.end(), {loop.extent, address(loop.limit), stride});
  return key;
}

bool Matrix::hasRowsOf(const Matrix &other) const {
  return other.depth == depth && other.operand.offset % depth == 0 &&
         other.operand.strides.size() <= 2 &&
         ArrayRef(other.operand.strides) ==
             ArrayRef(operand.strides).take_back(other.rowLoops.size() + 1);
}

Value plan::buildPreparation(ImplicitLocOpBuilder &b, const Plan &plan) {
  NestOp nest = plan.build(b, b.getLoc());
  nest->setDiscardableAttr(kPreparesAttr, b.getUnitAttr());
  return nest;
}

Value plan::buildCopy(ImplicitLocOpBuilder &b, const Plan::Operand &source,
                      ArrayRef<Plan::Loop> loops, ArrayRef<int64_t> strides,
                      RankedTensorType type, int64_t offset, Value into) {
  NestBuilder nest(b.getLoc());
  Plan plan = nest.finish(nest.narrow(nest.read(source), type.getElementType()),
                          loops, strides, type);
  plan.result.offset = offset;
  plan.destination = into;
  return buildPreparation(b, plan);
}

Value Matrix::layOut(ImplicitLocOpBuilder &b, const Grouping &grouping,
                     Type type) const {
  auto loops =
      llvm::to_vector(llvm::concat<const Plan::Loop>(rowLoops, depthLoops));
  Plan whole{.loops = loops};
  Plan::Operand source = operand;
  auto copy = [&](ArrayRef<int64_t> strides, int64_t length, int64_t offset,
                  Value into) {
    return buildCopy(b, source, loops, strides,
                     RankedTensorType::get({rows, length}, type), offset, into);
  };

  SmallVector<int64_t> dense = getDenseStrides(loops);
  bool isDense = operand.strides == dense && operand.offset == 0 &&
                 coversTensor(whole, operand) && operand.storedType == type;
  if (!grouping.pads())
    return isDense ? operand.value : copy(dense, depth, 0, nullptr);
  if (depthLoops.size() > 1) {
    source = Plan::Operand::of(copy(dense, depth, 0, nullptr), dense);
    source.strides.truncate(rowLoops.size() + 1);
    source.strides.back() = 1;
  }

  // The whole groups, and then a last one that is short.
  int64_t length = grouping.getPaddedDepth(), step = source.strides.back();
  int64_t groups = depth / grouping.size;
  SmallVector<int64_t> strides = getDenseStrides(rowLoops);
  for (int64_t &stride : strides)
    stride *= length;
  strides.append({grouping.pitch, 1});
  source.strides.insert(source.strides.end() - 1, step * grouping.size);
  loops = rowLoops;
  loops.append({{.extent = groups}, {.extent = grouping.size}});
  Value padded = copy(strides, length, 0, nullptr);
  if (groups == grouping.count)
    return padded;
  loops.end()[-2].extent = 1;
  loops.back().extent = depth % grouping.size;
  source.offset += groups * grouping.size * step;
  return copy(strides, length, groups * grouping.pitch, padded);
}
