//===- Tiler.cpp - Views a Plan's operands as tiled tensors ---------------===//

#include "Tiler.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

int64_t tensix::getExtent(ArrayRef<LoopPart> parts) {
  int64_t extent = 1;
  for (const LoopPart &part : parts)
    extent *= part.extent;
  return extent;
}

FailureOr<Format> tensix::getOwnFormat(const Plan::Operand &operand,
                                       Location loc) {
  Type type = operand.storedType;
  if (type.isF32() || type.isF16())
    return Format::F32;
  if (type.isBF16())
    return Format::BF16;
  if (!(type.isInteger(8) || type.isInteger(32)) || type.isUnsignedInteger())
    return emitError(loc) << "Tensix has no format for " << type
                          << "; it takes f32, bf16, f16 and signed i8";
  for (const Plan::Widening &widening : operand.widenings)
    if (widening.zeroPoint != 0 || widening.type.isUnsignedInteger())
      return emitError(loc) << "Tensix has no zero points: its int8 is a sign "
                               "and a magnitude of up to 127";
  return type.isInteger(8) ? Format::I8 : Format::I32Twos;
}

/// Adds a faster dimension to a view, merging it with the last if it can.
static void appendDimension(sim::Strided &view, int64_t size, int64_t stride) {
  if (size == 1)
    return;
  if (!view.sizes.empty() && view.strides.back() == size * stride) {
    view.sizes.back() *= size;
    view.strides.back() = stride;
    return;
  }
  view.sizes.push_back(size);
  view.strides.push_back(stride);
}

TiledTensor TiledTensor::ofRows(ArrayRef<int64_t> shape, Format format,
                                MLIRContext *context) {
  int64_t count = llvm::product_of(shape);
  int64_t columns = shape.empty() ? 1 : shape.back();
  if (shape.size() == 1 && count % kTileSide == 0)
    columns = kTileSide;
  return {.view = sim::Strided::of(count),
          .type =
              TilesType::get(context, format, {1, count / columns, columns})};
}

FailureOr<TiledTensor> tensix::tile(const Plan::Operand &operand,
                                    const MatrixLoops &loops, Format format,
                                    bool shortenRepeats, Location loc) {
  TiledTensor tensor{.value = operand.value,
                     .view = {.offset = operand.offset}};
  SmallVector<int64_t> shape;
  for (ArrayRef<LoopPart> parts : loops) {
    auto strideOf = [&](const LoopPart &part) {
      return operand.strides[part.loop] * part.step;
    };
    int64_t extent = getExtent(parts);
    if (shortenRepeats && llvm::none_of(parts, strideOf)) {
      extent = std::min<int64_t>(extent, shape.empty() ? 1 : kTileSide);
      appendDimension(tensor.view, extent, 0);
    } else {
      for (const LoopPart &part : parts)
        appendDimension(tensor.view, part.extent, strideOf(part));
    }
    shape.push_back(extent);
  }
  tensor.type =
      TilesType::getChecked([&] { return emitError(loc); }, loc.getContext(),
                            format, ArrayRef(shape));
  if (!tensor.type)
    return failure();
  return tensor;
}

/// Ones, as wide as the loops, which `tensix.tilize` pads with zeros.
static FailureOr<TiledTensor> tileMask(const MatrixLoops &loops, Location loc) {
  Plan::Operand repeated{.strides = {0}};
  FailureOr<TiledTensor> mask =
      tile(repeated,
           {{{}, {{.extent = kTileSide}}, {{.extent = getExtent(loops[2])}}}},
           Format::BF16,
           /*shortenRepeats=*/false, loc);
  if (succeeded(mask))
    mask->constant = DenseElementsAttr::get(
        RankedTensorType::get(1, Float32Type::get(loc.getContext())), 1.0F);
  return mask;
}

LogicalResult tensix::addOperands(Workload &workload,
                                  const TileProgram &program,
                                  const MatrixLoops &loops,
                                  int64_t otherSlots) {
  Location loc = workload.plan->anchor->getLoc();
  for (const Plan::Operand *operand : program.operands) {
    FailureOr<Format> format = operand ? getOwnFormat(*operand, loc) : Format();
    if (failed(format))
      return failure();
    if (workload.dst == Format::I32 && *format != Format::I32Twos)
      return emitError(loc, "Tensix adds only i32 to an integer contraction");
    if (isInteger(*format) != isInteger(workload.dst))
      return emitError(loc, "Tensix maps and reduces only floats");
    if (workload.dst == Format::BF16)
      format = Format::BF16;
    FailureOr<TiledTensor> tensor =
        operand ? tile(*operand, loops, *format, /*shortenRepeats=*/true, loc)
                : tileMask(loops, loc);
    if (failed(tensor))
      return failure();
    workload.inputs.push_back(*tensor);
  }
  int64_t slots = program.slots + otherSlots;
  workload.fullSync |= slots > getDstTiles(workload.dst, /*fullSync=*/false);
  if (int64_t most = getDstTiles(workload.dst, /*fullSync=*/true); slots > most)
    return emitError(loc) << "this map keeps " << slots
                          << " tiles alive at once, but Tensix's Dst holds "
                          << most;
  return success();
}

static bool isOnlyReturned(Value value) {
  return llvm::all_of(value.getUsers(), [](Operation *user) {
    return getReshapeSource(user) ? isOnlyReturned(user->getResult(0))
                                  : isa<func::ReturnOp>(user);
  });
}

bool tensix::roundsToF16(const Plan &plan) {
  return plan.result.storedType.isF16() && !isOnlyReturned(plan.result.value);
}

FailureOr<TileProgram> tensix::finish(Workload &workload, TileGraph &graph,
                                      const TileGraph::Node *result,
                                      const MatrixLoops &loops,
                                      bool packerRounds) {
  const Plan &plan = *workload.plan;
  Location loc = plan.anchor->getLoc();
  if (!result)
    return failure();
  FailureOr<Format> format = getOwnFormat(plan.result, loc);
  if (failed(format))
    return failure();
  // A sum that the SFPU has not touched is as the matrix unit left it.
  if (*format == Format::I32Twos &&
      result->kind == TileGraph::Node::Kind::Carried)
    format = Format::I32;
  FailureOr<TiledTensor> tensor =
      tile(plan.result, loops, *format, /*shortenRepeats=*/false, loc);
  if (failed(tensor))
    return failure();
  if (isInteger(*format) != isInteger(workload.dst))
    return emitError(loc, "Tensix maps and reduces only floats");
  workload.result = *tensor;
  if (packerRounds && *format == Format::BF16 &&
      result->function == Sfpu::RoundBf16)
    result = result->inputs.front();
  if (roundsToF16(plan))
    result = graph.roundToF16(result);
  return TileGraph::assignSlots(result);
}
