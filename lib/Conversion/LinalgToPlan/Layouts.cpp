//===- Layouts.cpp - Where a tensor with `?` lies in a static one ---------===//

#include "Layouts.h"

#include "Convert.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;

/// A call asks for the address space of its temporaries at their bounds.
static constexpr int64_t kMaxPaddedElements = int64_t(1) << 32;

void from_linalg::appendDigit(PaddedAxis &axis, AxisDigit digit) {
  if (axis == PaddedAxis{{}})
    axis.clear();
  if (!axis.empty() && !digit.limit &&
      (!axis.back().limit || digit.extent == 1))
    axis.back().extent *= digit.extent;
  else
    axis.push_back(digit);
}

int64_t from_linalg::getBound(const PaddedAxis &axis) {
  return int64_t(countElements(
      llvm::map_to_vector(axis, std::mem_fn(&AxisDigit::extent))));
}

bool from_linalg::isUnbroken(const PaddedAxis &axis) {
  return llvm::none_of(llvm::drop_begin(axis),
                       [](AxisDigit digit) { return bool(digit.limit); });
}

RankedTensorType from_linalg::getPaddedType(const Layout &layout,
                                            Type element) {
  return RankedTensorType::get(llvm::map_to_vector(layout, getBound), element);
}

Layout from_linalg::getStaticLayout(ArrayRef<int64_t> shape) {
  return llvm::map_to_vector<4>(
      shape, [](int64_t extent) { return PaddedAxis{{extent}}; });
}

std::optional<PaddedAxis> Layouts::findAxis(OpFoldResult size) {
  Value known = extents.find(size);
  if (!known)
    return std::nullopt;
  if (std::optional<int64_t> number = getConstantIntValue(known))
    return *number < 1 ? std::nullopt : std::optional(PaddedAxis{{*number}});
  extents.require(known.getLoc(),
                  extents.apply<arith::CmpIOp>(arith::CmpIPredicate::sge, known,
                                               extents.getConstant(0)),
                  "an extent is negative");
  // A nest has no loop of one iteration.
  return PaddedAxis{
      {std::max<int64_t>(extents.getRange(known).second, 2), known}};
}

void Layouts::renewLimits(Layout &layout) {
  for (PaddedAxis &axis : layout)
    for (AxisDigit &digit : axis)
      digit.limit = digit.limit ? extents.find(digit.limit) : nullptr;
}

Value Layouts::getSize(const PaddedAxis &axis) {
  Value size = extents.getConstant(1);
  for (auto [extent, limit] : axis)
    size = extents.apply<arith::MulIOp>(
        size, limit ? extents.find(limit) : extents.getConstant(extent));
  return size;
}

bool Layouts::isUniform(Value tensor) {
  return tensor.getDefiningOp<tensor::EmptyOp>() ||
         lookThroughFill(tensor) != tensor;
}

std::optional<Layout> Layouts::infer(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  SmallVector<OpFoldResult> sizes =
      getAsIndexOpFoldResult(type.getContext(), type.getShape());
  Operation *op = tensor.getDefiningOp();
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    for (auto [dimension, size] : llvm::enumerate(sizes))
      if (type.isDynamicDim(dimension))
        size = extents.getExtent(argument, dimension);
  } else if (auto writer = dyn_cast<DestinationStyleOpInterface>(op)) {
    return find(writer.getTiedOpOperand(cast<OpResult>(tensor))->get());
  } else if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    // The extents of what a loop carries can change, but not by an insert.
    BlockArgument carried =
        loop.getTiedLoopRegionIterArg(cast<OpResult>(tensor));
    Value next =
        carried ? loop.getTiedLoopYieldedValue(carried)->get() : nullptr;
    while (auto insert =
               next ? next.getDefiningOp<tensor::InsertOp>() : nullptr)
      next = insert.getDest();
    return next && next == carried ? find(loop.getTiedLoopInit(carried)->get())
                                   : std::nullopt;
  } else {
    OpBuilder b(op);
    ReifiedRankedShapedTypeDims shapes;
    Operation *before = op->getPrevNode();
    if (failed(reifyResultShapes(b, op, shapes)))
      return std::nullopt;
    sizes = shapes[cast<OpResult>(tensor).getResultNumber()];
    // What that has built asks for the extents of the operands.
    for (Operation *made = before->getNextNode(); made != op;
         made = made->getNextNode()) {
      Value same = resolveExtent(*this, made);
      if (same) {
        made->replaceAllUsesWith(ValueRange(same));
        llvm::replace(sizes, OpFoldResult(made->getResult(0)),
                      OpFoldResult(same));
      }
    }
  }
  Layout layout;
  for (auto [size, extent] : llvm::zip_equal(sizes, type.getShape())) {
    std::optional<PaddedAxis> axis =
        ShapedType::isStatic(extent) ? PaddedAxis{{extent}} : findAxis(size);
    if (!axis)
      return std::nullopt;
    layout.push_back(*axis);
  }
  return layout;
}

Value from_linalg::resolveExtent(Layouts &layouts, Operation *op) {
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    OpBuilder b(op);
    return affine::expandAffineMap(b, op->getLoc(), apply.getMap(),
                                   apply.getOperands())
        ->front();
  }
  auto dim = dyn_cast<tensor::DimOp>(op);
  std::optional<int64_t> index = dim ? dim.getConstantIndex() : std::nullopt;
  std::optional<Layout> layout =
      index ? layouts.find(dim.getSource()) : std::nullopt;
  return layout && uint64_t(*index) < layout->size()
             ? layouts.getSize((*layout)[*index])
             : nullptr;
}

std::optional<Layout> Layouts::find(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || type.getEncoding() || llvm::is_contained(type.getShape(), 0))
    return std::nullopt;
  if (type.hasStaticShape())
    return getStaticLayout(type.getShape());
  if (!forms.contains(tensor)) {
    std::optional<Layout> layout = infer(tensor);
    forms[tensor].layout = layout;
  }
  std::optional<Layout> layout = forms[tensor].layout;
  if (!layout || countElements(llvm::map_to_vector(*layout, getBound)) >
                     kMaxPaddedElements)
    return std::nullopt;
  renewLimits(*layout);
  return layout;
}

namespace {
/// A layout with an axis for each digit, and the part of that which is in use.
struct DigitView {
  DigitView(Builder &b, const Layout &layout) {
    for (const PaddedAxis &axis : layout) {
      groups.emplace_back();
      for (auto [extent, limit] : axis) {
        groups.back().push_back(int64_t(bounds.size()));
        bounds.push_back(extent);
        shape.push_back(limit ? ShapedType::kDynamic : extent);
        sizes.push_back(limit ? OpFoldResult(limit) : b.getIndexAttr(extent));
      }
    }
    offsets.assign(sizes.size(), b.getIndexAttr(0));
    steps.assign(sizes.size(), b.getIndexAttr(1));
  }

  SmallVector<ReassociationIndices> groups;
  SmallVector<int64_t> bounds, shape;
  SmallVector<OpFoldResult> offsets, sizes, steps;
};
} // namespace

static Value castTo(ImplicitLocOpBuilder &b, Value tensor, Type type) {
  return tensor.getType() == type ? tensor
                                  : tensor::CastOp::create(b, type, tensor);
}

Value Layouts::pad(ImplicitLocOpBuilder &b, Value dense, const Layout &layout) {
  Type element = getElementTypeOrSelf(dense);
  DigitView view(b, layout);
  auto type = RankedTensorType::get(view.shape, element);
  auto joined = tensor::CollapseShapeOp::inferCollapsedType(type, view.groups);
  dense = castTo(b, dense, joined);
  if (joined != type)
    dense =
        tensor::ExpandShapeOp::create(b, type, dense, view.groups, view.sizes);
  if (!type.hasStaticShape())
    dense = tensor::InsertSliceOp::create(
        b, dense, tensor::EmptyOp::create(b, view.bounds, element),
        view.offsets, view.sizes, view.steps);
  return buildReshape(b, dense, getPaddedType(layout, element).getShape());
}

Value Layouts::unpad(ImplicitLocOpBuilder &b, Value padded,
                     const Layout &layout, Type type) {
  DigitView view(b, layout);
  Value dense = buildReshape(b, padded, view.bounds);
  if (view.shape != view.bounds)
    dense = tensor::ExtractSliceOp::create(b, dense, view.offsets, view.sizes,
                                           view.steps);
  if (view.shape.size() != layout.size())
    dense = tensor::CollapseShapeOp::create(b, dense, view.groups);
  return castTo(b, dense, type);
}

/// Whether only the bounds differ, so that a copy of what is in use leads from
/// one to the other.
static bool differsInBounds(const Layout &own, const Layout &wanted) {
  return llvm::all_of_zip(
      own, wanted, [](const PaddedAxis &a, const PaddedAxis &b) {
        return a == b ||
               (isUnbroken(a) && isUnbroken(b) && getBound(b) <= getBound(a)) ||
               (a.size() == 1 && b.size() == 1 && a[0].limit && b[0].limit);
      });
}

Value Layouts::getPadded(ImplicitLocOpBuilder &b, Value tensor,
                         const Layout &given) {
  for (auto [own, axis] : llvm::zip_equal(*find(tensor), given))
    if (own != axis)
      extents.requireEqual(b.getLoc(), getSize(own), getSize(axis));
  // The assertions may have shown some limits to be one.
  Layout own = *find(tensor), wanted = given;
  renewLimits(wanted);

  Type element = getElementTypeOrSelf(tensor);
  RankedTensorType type = getPaddedType(wanted, element);
  Value padded =
      isPlainTensor(tensor.getType()) ? tensor : forms[tensor].padded;
  if (padded && own == wanted)
    return padded;
  if (tensor.getDefiningOp<tensor::EmptyOp>())
    return tensor::EmptyOp::create(b, type, ValueRange());
  if (isUniform(tensor))
    return tensor::SplatOp::create(b, lookThroughFill(tensor), type);
  if (!padded && own == wanted)
    return forms[tensor].padded = pad(b, tensor, wanted);
  if (!padded || !differsInBounds(own, wanted) || !isReadable(type)) {
    Type unknown =
        type.clone(SmallVector<int64_t>(type.getRank(), ShapedType::kDynamic));
    return pad(b, castTo(b, tensor, unknown), wanted);
  }
  Layout common = wanted;
  for (auto [axis, source] : llvm::zip_equal(common, own))
    if (getBound(axis) > getBound(source))
      axis = source;
  return buildCopy(b, padded, Window::whole(common), type);
}

void Layouts::define(Value tensor, Value padded, const Layout &layout) {
  forms[tensor] = {layout, padded};
  defined.push_back(tensor);
  if (isPlainTensor(tensor.getType()) && padded.getType() == tensor.getType())
    tensor.replaceAllUsesWith(padded);
}

void Layouts::finish() {
  while (!defined.empty()) {
    Value tensor = defined.pop_back_val();
    Operation *op = tensor.getDefiningOp();
    ImplicitLocOpBuilder b(op->getLoc(), op);
    const auto &[layout, padded] = forms.at(tensor);
    for (Operation *user :
         SetVector<Operation *>(llvm::from_range, tensor.getUsers()))
      if (isOpTriviallyDead(user))
        user->erase();
    if (!tensor.use_empty())
      tensor.replaceAllUsesWith(unpad(b, padded, *layout, tensor.getType()));
    if (defined.empty() || defined.back().getDefiningOp() != op)
      op->erase();
  }
}
