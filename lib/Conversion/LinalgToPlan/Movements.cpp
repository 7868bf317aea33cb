//===- Movements.cpp - Slices, inserts, concatenation and padding ---------===//
//
// Each is a copy between a whole tensor and a window of another. The fuser then
// turns most copies into an offset of their reader or of their writer.
//
//===----------------------------------------------------------------------===//

#include "Convert.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using plan::NestOp;

Window Window::whole(const Layout &sizes) {
  return {sizes, SmallVector<int64_t>(sizes.size(), 0),
          SmallVector<int64_t>(sizes.size(), 1)};
}

/// How the loops over the digits of `window` walk it, in a tensor of `shape`.
static Plan::Operand walkWindow(const Window &window, ArrayRef<int64_t> shape,
                                Type element) {
  Plan::Operand operand{.storedType = element};
  for (auto [axis, offset, step, pitch] :
       llvm::zip_equal(window.sizes, window.offsets, window.steps,
                       computeSuffixProduct(shape))) {
    operand.offset += pitch * offset;
    int64_t stride = getBound(axis) == 1 ? 0 : pitch * step * getBound(axis);
    for (const AxisDigit &digit : axis)
      operand.strides.push_back(stride /= digit.extent);
  }
  return operand;
}

/// The nest is sealed, since no chain can say it.
static NestOp buildMove(ImplicitLocOpBuilder &b, Plan move,
                        const Layout &sizes) {
  for (const PaddedAxis &axis : sizes)
    for (auto [extent, limit] : axis)
      move.loops.push_back({.extent = extent, .limit = limit});
  if (move.writesAll())
    move.destination = nullptr;
  normalizeLoops(move);
  nameLoops(move);
  NestOp nest = move.build(b, b.getLoc());
  nest.setSealed(true);
  return nest;
}

NestOp from_linalg::buildCopy(ImplicitLocOpBuilder &b, Value source,
                              const Window &window, RankedTensorType type) {
  Type element = type.getElementType();
  RankedTensorType spread = size_t(type.getRank()) == window.sizes.size()
                                ? type
                                : getPaddedType(window.sizes, element);
  Plan move{.input = walkWindow(
                window, cast<TensorType>(source.getType()).getShape(), element),
            .result = walkWindow(Window::whole(window.sizes), spread.getShape(),
                                 element),
            .resultType = type,
            .readShift = window.shift};
  move.input.value = source;
  // Nothing reads the rest, so it need not be zero.
  if (getPaddedType(window.sizes, element) != spread)
    move.destination = tensor::EmptyOp::create(b, type, ValueRange());
  return buildMove(b, move, window.sizes);
}

NestOp from_linalg::buildInsertion(ImplicitLocOpBuilder &b, Value part,
                                   const Window &window, Value destination) {
  auto type = cast<RankedTensorType>(destination.getType());
  Type element = type.getElementType();
  Plan move{.input = walkWindow(Window::whole(window.sizes),
                                getPaddedType(window.sizes, element).getShape(),
                                element),
            .result = walkWindow(window, type.getShape(), element),
            .resultType = type,
            .destination = destination,
            .writeShift = window.shift};
  move.input.value = part;
  return buildMove(b, move, window.sizes);
}

/// A number that is not static is negative. What is out of bounds stays, for
/// its guard.
static std::optional<Window> findWindow(ArrayRef<int64_t> offsets,
                                        ArrayRef<int64_t> sizes,
                                        ArrayRef<int64_t> steps,
                                        ShapedType type) {
  for (auto [offset, size, step, extent] :
       llvm::zip_equal(offsets, sizes, steps, type.getShape()))
    if (offset < 0 || size < 1 || step < 1 ||
        Count(step) * (size - 1) + offset >= extent)
      return std::nullopt;
  return Window{getStaticLayout(sizes), llvm::to_vector(offsets),
                llvm::to_vector(steps)};
}

static std::optional<Window> findWindow(OffsetSizeAndStrideOpInterface slice,
                                        ShapedType type) {
  return findWindow(slice.getStaticOffsets(), slice.getStaticSizes(),
                    slice.getStaticStrides(), type);
}

static NestOp convertSlice(tensor::ExtractSliceOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  std::optional<Window> window = findWindow(op, op.getSourceType());
  return window ? buildCopy(b, op.getSource(), *window, op.getType()) : nullptr;
}

static NestOp convertInsert(tensor::InsertSliceOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  std::optional<Window> window = findWindow(op, op.getType());
  if (!window)
    return nullptr;
  NestOp nest = buildInsertion(b, op.getSource(), *window, op.getDest());
  // Zeros, rather than whatever the memory held.
  if (op.getDest().getDefiningOp<tensor::EmptyOp>())
    nest.getDestinationMutable().clear();
  return nest;
}

static NestOp convertConcat(tensor::ConcatOp op) {
  if (!llvm::all_of(op->getOperandTypes(), isPlainTensor))
    return nullptr;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value whole = tensor::EmptyOp::create(b, op.getType(), ValueRange());
  int64_t offset = 0;
  for (Value part : op.getInputs()) {
    ArrayRef<int64_t> shape = cast<TensorType>(part.getType()).getShape();
    Window window = Window::whole(getStaticLayout(shape));
    window.offsets[op.getDim()] =
        std::exchange(offset, offset + shape[op.getDim()]);
    if (shape[op.getDim()] != 0)
      whole = buildInsertion(b, part, window, whole);
  }
  return whole.getDefiningOp<NestOp>();
}

static NestOp convertPad(tensor::PadOp op) {
  Value filler = op.getConstantPaddingValue();
  std::optional<Window> window =
      findWindow(op.getStaticLow(), op.getSourceType().getShape(),
                 SmallVector<int64_t>(op.getType().getRank(), 1), op.getType());
  if (!filler || !isMemoryEffectFree(op) || !window ||
      llvm::any_of(op.getStaticHigh(), [](int64_t high) { return high < 0; }))
    return nullptr;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  if (TypedAttr constant = getUniformConstant(filler))
    filler = arith::ConstantOp::create(b, constant);
  else if (filler.getParentBlock() == op.getBody())
    return nullptr;
  return buildInsertion(b, op.getSource(), *window,
                        tensor::SplatOp::create(b, filler, op.getType()));
}

NestOp from_linalg::convertMovement(Operation *op) {
  if (!isa<tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::ConcatOp,
           tensor::PadOp>(op) ||
      !isReadable(op->getResult(0).getType()))
    return nullptr;
  if (auto concat = dyn_cast<tensor::ConcatOp>(op))
    return convertConcat(concat);
  if (!isReadable(op->getOperand(0).getType()))
    return nullptr;
  return TypeSwitch<Operation *, NestOp>(op)
      .Case(convertSlice)
      .Case(convertInsert)
      .Case(convertPad);
}
