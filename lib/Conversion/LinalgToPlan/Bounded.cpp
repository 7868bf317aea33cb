//===- Bounded.cpp - Ops with `?` extents, as nests with limits -----------===//

#include "Convert.h"

#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using arith::CmpIPredicate;

static bool hasDynamicTensor(Operation *root) {
  auto isDynamic = [](Type type) {
    return isa<TensorType>(type) && !isPlainTensor(type);
  };
  return root
      ->walk([&](Operation *op) {
        return WalkResult(
            failure(llvm::any_of(op->getOperandTypes(), isDynamic) ||
                    llvm::any_of(op->getResultTypes(), isDynamic)));
      })
      .wasInterrupted();
}

namespace {
/// An op that it does not convert stays, and takes the dense forms.
class BoundedConverter {
public:
  explicit BoundedConverter(func::FuncOp function)
      : function(function), b(function.getLoc(), function.getContext()),
        ops(llvm::make_pointer_range(function.front())), layouts(function),
        extents(layouts.extents) {}

  LogicalResult run() {
    for (Operation *op : ops) {
      b.setInsertionPoint(op);
      b.setLoc(op->getLoc());
      op->walk([&](Operation *inner) {
        bool takesOwn = llvm::any_of(inner->getOperands(), [&](Value operand) {
          return operand.getParentBlock() != &function.front();
        });
        if (Value same = takesOwn ? nullptr : resolveExtent(layouts, inner))
          inner->replaceAllUsesWith(ValueRange(same));
      });
      if (auto assertion = dyn_cast<cf::AssertOp>(op))
        extents.hoist(assertion);
      else if (failed(visit(op)))
        return failure();
    }
    if (failed(describeResults()))
      return failure();
    // They would keep the dense forms alive.
    eraseUnusedOps(function, llvm::IsaPred<tensor::DimOp>);
    layouts.finish();
    // A fill is a splat where it is read, so only one that is not read remains.
    for (auto fill : llvm::to_vector(function.getOps<linalg::FillOp>()))
      convertFill(fill);
    layouts.finish();
    return success();
  }

private:
  LogicalResult visit(Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      return hasDynamicTensor(op) ? convert(structured) : success();
    if (isLineOp(op) && hasDynamicTensor(op)) {
      convertLineOp(op, &layouts);
      return success();
    }
    linalg::LinalgOp nested;
    op->walk([&](linalg::LinalgOp inner) {
      nested = hasDynamicTensor(inner) ? inner : nested;
    });
    if (nested)
      return nested->emitOpError("has a '?' extent within a loop or a branch, "
                                 "where no bound is followed");
    bool isSlice = isa<tensor::ExtractSliceOp, tensor::InsertSliceOp>(op);
    if (!isa_and_present<tensor::TensorDialect>(op->getDialect()) ||
        !(hasDynamicTensor(op) || (isSlice && op->getNumOperands() > 1)) ||
        !llvm::all_of(op->getOperands(), [&](Value operand) {
          return !isa<TensorType>(operand.getType()) || layouts.find(operand);
        }))
      return success();
    TypeSwitch<Operation *>(op)
        .Case<tensor::CastOp, tensor::BitcastOp, tensor::CollapseShapeOp,
              tensor::ExpandShapeOp, tensor::ExtractSliceOp,
              tensor::InsertSliceOp, tensor::ConcatOp, tensor::PadOp>(
            [&](auto known) { convert(known); });
    return success();
  }

  LogicalResult describeResults() {
    SmallVector<Value> sizes;
    for (OpOperand &result :
         function.front().getTerminator()->getOpOperands()) {
      auto type = dyn_cast<ShapedType>(result.get().getType());
      if (!type || type.hasStaticShape())
        continue;
      std::optional<Layout> layout = layouts.find(result.get());
      if (!layout)
        return emitError(result.get().getLoc())
               << "result " << result.getOperandNumber() << " is " << type
               << ", whose extents have no bound that follows from the "
                  "arguments'";
      for (auto [axis, extent] : llvm::zip_equal(*layout, type.getShape()))
        if (ShapedType::isDynamic(extent))
          sizes.push_back(layouts.getSize(axis));
    }
    return sizes.empty() ? success()
                         : extents.defineFunction(
                               function.getName() + abi::kExtentsSuffix, sizes);
  }

  //===--------------------------------------------------------------------===//
  // Linalg
  //===--------------------------------------------------------------------===//

  /// The digits of each loop: those that cost the least to give all operands.
  std::optional<Layout> chooseAxes(linalg::LinalgOp op) {
    Layout axes(op.getNumLoops());
    SmallVector<std::pair<bool, int64_t>> costs(axes.size(), {true, INT64_MAX});
    for (OpOperand &operand : op->getOpOperands()) {
      if (!isa<TensorType>(operand.get().getType()))
        continue;
      std::optional<Layout> layout = layouts.find(operand.get());
      if (!layout)
        return std::nullopt;
      for (auto [index, axis] : llvm::zip_equal(
               op.getMatchingIndexingMap(&operand).getResults(), *layout)) {
        auto loop = dyn_cast<AffineDimExpr>(index);
        bool isStatic = axis.size() == 1 && !axis[0].limit;
        std::pair cost(!isStatic && Layouts::isUniform(operand.get()),
                       isStatic ? 0 : getBound(axis));
        if (loop && cost < costs[loop.getPosition()]) {
          costs[loop.getPosition()] = cost;
          axes[loop.getPosition()] = axis;
        }
      }
    }
    op->walk([&](linalg::IndexOp index) { mend(axes[index.getDim()]); });
    for (AffineMap map : op.getIndexingMapsArray())
      for (AffineExpr index : map.getResults())
        for (auto [loop, axis] : llvm::enumerate(axes))
          if (!isa<AffineDimExpr>(index) && index.isFunctionOfDim(loop))
            mend(axis);
    return axes;
  }

  /// Makes element i of `axis` lie at position i.
  void mend(PaddedAxis &axis) {
    if (!isUnbroken(axis))
      axis = {{getBound(axis), layouts.getSize(axis)}};
  }

  /// Mends `axis`, and asserts that `index` stays within its part in use.
  void requireWindows(AffineExpr index, const Layout &axes, PaddedAxis &axis) {
    if (index == 0 && getBound(axis) == 1)
      return;
    mend(axis);
    LinearIndex sum = *LinearIndex::of(index, axes.size());
    Value last = extents.getConstant(sum.first), one = extents.getConstant(1);
    Value least = one;
    for (auto [step, loop] : llvm::zip_equal(sum.steps, axes)) {
      Value size = layouts.getSize(loop);
      least = extents.apply<arith::MinSIOp>(least, size);
      last = extents.apply<arith::AddIOp>(
          last,
          extents.apply<arith::MulIOp>(extents.apply<arith::SubIOp>(size, one),
                                       extents.getConstant(step)));
    }
    auto isLess = [&](Value low, Value high) {
      return extents.apply<arith::CmpIOp>(CmpIPredicate::slt, low, high);
    };
    extents.require(
        b.getLoc(),
        extents.apply<arith::OrIOp>(isLess(last, layouts.getSize(axis)),
                                    isLess(least, one)),
        "a window runs out of bounds");
  }

  /// Makes the gathers of `body` read padded tables, and check what is in use.
  void padTables(Block &body) {
    for (auto extract : body.getOps<tensor::ExtractOp>()) {
      Value table = extract.getTensor();
      std::optional<Layout> layout = table.getParentBlock() == &function.front()
                                         ? layouts.find(table)
                                         : std::nullopt;
      if (!layout || isPlainTensor(table.getType()))
        continue;
      ImplicitLocOpBuilder inside(extract.getLoc(), extract);
      for (auto [axis, index] :
           llvm::zip_equal(*layout, extract.getIndices())) {
        mend(axis);
        cf::AssertOp::create(inside,
                             arith::CmpIOp::create(inside, CmpIPredicate::ult,
                                                   index,
                                                   layouts.getSize(axis)),
                             "out-of-bounds access");
      }
      extract.getTensorMutable().set(layouts.getPadded(b, table, *layout));
    }
  }

  LogicalResult convert(linalg::LinalgOp op) {
    if (!op.hasPureTensorSemantics() || Layouts::isUniform(op->getResult(0)) ||
        !llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
          return llvm::all_of(map.getResults(), [&](AffineExpr index) {
            return LinearIndex::of(index, map.getNumDims()).has_value();
          });
        }))
      return success();
    std::optional<Layout> axes = chooseAxes(op);
    if (!axes)
      return op->emitOpError(
          "has a '?' extent with no bound that follows from the arguments', "
          "or with one that is too large");

    auto getLayout = [&](OpOperand &operand) {
      Layout layout = *layouts.find(operand.get());
      for (auto [index, axis] : llvm::zip_equal(
               op.getMatchingIndexingMap(&operand).getResults(), layout))
        if (auto loop = dyn_cast<AffineDimExpr>(index))
          axis = (*axes)[loop.getPosition()];
        else
          requireWindows(index, *axes, axis);
      return layout;
    };
    auto copy = cast<linalg::LinalgOp>(op->clone());
    for (OpOperand &operand : op->getOpOperands())
      if (isa<TensorType>(operand.get().getType()))
        copy->setOperand(
            operand.getOperandNumber(),
            layouts.getPadded(b, operand.get(), getLayout(operand)));
    padTables(*copy.getBlock());
    b.insert(copy);
    // The matcher goes by the results that are in use.
    SmallVector<Operation *> users;
    for (auto [result, own, init] : llvm::zip_equal(
             op->getResults(), copy->getResults(), copy.getDpsInits())) {
      own.setType(init.getType());
      if (!result.use_empty())
        users.push_back(
            UnrealizedConversionCastOp::create(b, TypeRange(), own));
    }

    layouts.renewLimits(*axes);
    if (std::optional<Computation> computation =
            llvm::expectedToOptional(match(copy))) {
      OpOperand &init = op->getOpOperand(computation->init->getOperandNumber());
      layouts.define(op.getTiedOpResult(&init),
                     convertComputation(*computation, *axes), getLayout(init));
    }
    for (Operation *user : users)
      user->erase();
    copy->erase();
    return success();
  }

  //===--------------------------------------------------------------------===//
  // Reshapes
  //===--------------------------------------------------------------------===//

  /// Defines `result` as the elements of `source`, which lie as `from` says.
  void reshape(Value source, const Layout &from, Value result,
               const Layout &to) {
    auto type = cast<TensorType>(result.getType());
    Value padded =
        buildReshape(b, layouts.getPadded(b, source, from),
                     getPaddedType(to, type.getElementType()).getShape());
    layouts.define(result, buildBitcast(b, padded, type.getElementType()), to);
  }

  void convertCast(Value source, Value result) {
    auto type = dyn_cast<RankedTensorType>(result.getType());
    Layout layout = *layouts.find(source);
    if (!type || llvm::is_contained(type.getShape(), 0))
      return;
    for (auto [axis, extent] : llvm::zip_equal(layout, type.getShape()))
      if (ShapedType::isStatic(extent))
        axis = {{extent}};
    reshape(source, layout, result, layout);
  }
  void convert(tensor::CastOp op) {
    convertCast(op.getSource(), op.getResult());
  }
  void convert(tensor::BitcastOp op) {
    convertCast(op.getSource(), op.getResult());
  }

  void convert(tensor::CollapseShapeOp op) {
    Layout from = *layouts.find(op.getSrc()), to;
    for (const ReassociationIndices &group : op.getReassociationIndices()) {
      to.emplace_back();
      for (int64_t index : group)
        for (AxisDigit digit : from[index])
          appendDigit(to.back(), digit);
    }
    if (!to.empty())
      reshape(op.getSrc(), from, op.getResult(), to);
  }

  /// Takes from the front of `rest` the digits that have `size` elements.
  std::optional<PaddedAxis> takeDigits(PaddedAxis &rest, Value size) {
    PaddedAxis taken{{}};
    if (std::optional<int64_t> count = getConstantIntValue(size)) {
      if (*count == 1)
        return taken;
      if (rest.empty() || rest[0].limit || *count < 1 ||
          rest[0].extent % *count != 0)
        return std::nullopt;
      if ((rest[0].extent /= *count) == 1)
        rest.erase(rest.begin());
      return PaddedAxis{{*count}};
    }
    while (!rest.empty() && layouts.getSize(taken) != size) {
      // It may end within a static digit, as the batch times the heads does.
      int64_t part =
          rest[0].limit ? 0 : extents.findFactor(size, layouts.getSize(taken));
      if (part > 1 && part < rest[0].extent && rest[0].extent % part == 0) {
        appendDigit(taken, {part});
        rest[0].extent /= part;
        break;
      }
      appendDigit(taken, rest.front());
      rest.erase(rest.begin());
    }
    return layouts.getSize(taken) == size ? std::optional(taken) : std::nullopt;
  }

  void convert(tensor::ExpandShapeOp op) {
    Layout from = *layouts.find(op.getSrc()), to;
    SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
    for (auto [group, axis] :
         llvm::zip_equal(op.getReassociationIndices(), from)) {
      PaddedAxis rest = axis;
      for (int64_t index : group) {
        Value size = extents.find(sizes[index]);
        std::optional<PaddedAxis> taken =
            size ? takeDigits(rest, size) : std::nullopt;
        if (!taken)
          return;
        to.push_back(*taken);
      }
      if (getBound(rest) != 1)
        return;
    }
    if (!to.empty())
      reshape(op.getSrc(), from, op.getResult(), to);
  }

  //===--------------------------------------------------------------------===//
  // Slices
  //===--------------------------------------------------------------------===//

  /// The window of a tensor of `layout`, whose cut axes this mends. Asserts
  /// that it lies within the part that is in use.
  std::optional<Window> findWindow(Layout &layout, Type element,
                                   ArrayRef<OpFoldResult> offsets,
                                   ArrayRef<OpFoldResult> sizes,
                                   ArrayRef<int64_t> steps) {
    if (!isReadable(element) || element.isIndex() || element.isInteger(4))
      return std::nullopt;
    Window window = Window::whole(layout);
    Value zero = extents.getConstant(0), shift = zero;
    SmallVector<int64_t> pitches =
        computeSuffixProduct(getPaddedType(layout, element).getShape());
    for (auto [index, axis, step] : llvm::enumerate(layout, steps)) {
      Value offset = extents.find(offsets[index]),
            size = extents.find(sizes[index]);
      if (offset == zero && step == 1 && size == layouts.getSize(axis))
        continue;
      std::optional<PaddedAxis> own =
          size ? layouts.findAxis(size) : std::nullopt;
      int64_t first = offset ? getConstantIntValue(offset).value_or(0) : -1;
      if (!own || step < 1 || first < 0 || first >= getBound(axis))
        return std::nullopt;
      AxisDigit &digit = own->front();
      int64_t room = (getBound(axis) - first - 1) / step + 1;
      if (room < (digit.limit ? 2 : digit.extent))
        return std::nullopt;
      digit.extent = std::min(digit.extent, room);
      mend(axis);
      requireWithin(offset, size, step, layouts.getSize(axis));
      window.sizes[index] = *own;
      window.offsets[index] = first;
      window.steps[index] = step;
      if (!getConstantIntValue(offset))
        shift = extents.apply<arith::AddIOp>(
            shift, extents.apply<arith::MulIOp>(
                       offset, extents.getConstant(pitches[index])));
    }
    window.shift = shift == zero ? nullptr : shift;
    return window;
  }

  void requireWithin(Value offset, Value size, int64_t step, Value extent) {
    Value zero = extents.getConstant(0);
    auto isAtMost = [&](Value low, Value high) {
      return extents.apply<arith::CmpIOp>(CmpIPredicate::ule, low, high);
    };
    Value steps = extents.apply<arith::SubIOp>(size, extents.getConstant(1));
    Value last = extents.apply<arith::AddIOp>(
        offset, extents.apply<arith::MulIOp>(steps, extents.getConstant(step)));
    // With the first two, the last cannot have wrapped around.
    Value fits = extents.apply<arith::AndIOp>(
        extents.apply<arith::AndIOp>(isAtMost(offset, extent),
                                     isAtMost(size, extent)),
        extents.apply<arith::CmpIOp>(CmpIPredicate::ult, last, extent));
    extents.require(b.getLoc(),
                    extents.apply<arith::OrIOp>(fits, isAtMost(size, zero)),
                    "a slice runs out of bounds");
  }

  static Layout dropAxes(const Layout &layout,
                         const llvm::SmallBitVector &dropped) {
    Layout kept;
    for (auto [index, axis] : llvm::enumerate(layout))
      if (!dropped[index])
        kept.push_back(axis);
    return kept;
  }

  void convert(tensor::ExtractSliceOp op) {
    Layout layout = *layouts.find(op.getSource());
    Type element = op.getType().getElementType();
    std::optional<Window> window =
        findWindow(layout, element, op.getMixedOffsets(), op.getMixedSizes(),
                   op.getStaticStrides());
    if (!window)
      return;
    Layout part = dropAxes(window->sizes, op.getDroppedDims());
    Value source = layouts.getPadded(b, op.getSource(), layout);
    layouts.define(
        op, buildCopy(b, source, *window, getPaddedType(part, element)), part);
  }

  void convert(tensor::InsertSliceOp op) {
    Layout layout = *layouts.find(op.getDest());
    std::optional<Window> window =
        findWindow(layout, op.getType().getElementType(), op.getMixedOffsets(),
                   op.getMixedSizes(), op.getStaticStrides());
    if (!window)
      return;
    Value part = layouts.getPadded(
        b, op.getSource(), dropAxes(window->sizes, op.getDroppedDims()));
    layouts.define(op,
                   buildInsertion(b, part, *window,
                                  layouts.getPadded(b, op.getDest(), layout)),
                   layout);
  }

  void convert(tensor::ConcatOp op) {
    Layout layout = *layouts.find(op.getInputs().front());
    Type element = op.getType().getElementType();
    Value zero = extents.getConstant(0);
    SmallVector<Value> starts{zero};
    for (Value part : op.getInputs())
      starts.push_back(extents.apply<arith::AddIOp>(
          starts.back(), layouts.getSize((*layouts.find(part))[op.getDim()])));
    layout[op.getDim()] = *layouts.findAxis(starts.back());
    // A static result has a static layout.
    for (auto [axis, extent] : llvm::zip_equal(layout, op.getType().getShape()))
      if (ShapedType::isStatic(extent) && axis != PaddedAxis{{extent}})
        return;

    Value whole = tensor::EmptyOp::create(b, getPaddedType(layout, element),
                                          ValueRange());
    for (auto [index, part] : llvm::enumerate(op.getInputs())) {
      SmallVector<OpFoldResult> offsets(layout.size(), zero);
      auto sizes = llvm::map_to_vector(
          layout, [&](const PaddedAxis &axis) -> OpFoldResult {
            return layouts.getSize(axis);
          });
      offsets[op.getDim()] = starts[index];
      sizes[op.getDim()] = layouts.getSize((*layouts.find(part))[op.getDim()]);
      std::optional<Window> window =
          findWindow(layout, element, offsets, sizes,
                     SmallVector<int64_t>(layout.size(), 1));
      if (!window)
        return;
      whole = buildInsertion(b, layouts.getPadded(b, part, window->sizes),
                             *window, whole);
    }
    layouts.define(op, whole, layout);
  }

  /// The part of a tensor of `layout` that is in use, all equal to `scalar`.
  static Value repeat(ImplicitLocOpBuilder &b, Value scalar,
                      const Layout &layout) {
    RankedTensorType type = getPaddedType(layout, scalar.getType());
    Window repeated = Window::whole(layout);
    llvm::fill(repeated.steps, 0);
    Value one = b.createOrFold<tensor::SplatOp>(
        scalar, type.clone(SmallVector<int64_t>(type.getRank(), 1)));
    return buildCopy(b, one, repeated, type);
  }

  void convertFill(linalg::FillOp op) {
    if (!op.hasPureTensorSemantics() || op->use_empty() ||
        !hasDynamicTensor(op))
      return;
    Value result = op.getResult(0), scalar = op.value();
    std::optional<Layout> layout = layouts.find(result);
    if (!layout || scalar.getType() != getElementTypeOrSelf(result) ||
        !isReadable(getPaddedType(*layout, scalar.getType())))
      return;
    ImplicitLocOpBuilder here(op.getLoc(), op);
    layouts.define(result, repeat(here, scalar, *layout), *layout);
  }

  void convert(tensor::PadOp op) {
    Value filler = op.getConstantPaddingValue();
    TypedAttr constant = filler ? getUniformConstant(filler) : nullptr;
    std::optional<Layout> layout = layouts.find(op.getResult());
    if (!constant || !layout || !isMemoryEffectFree(op))
      return;
    Type element = op.getType().getElementType();
    auto sizes =
        llvm::map_to_vector(*layouts.find(op.getSource()),
                            [&](const PaddedAxis &axis) -> OpFoldResult {
                              return layouts.getSize(axis);
                            });
    std::optional<Window> window =
        findWindow(*layout, element, op.getMixedLowPad(), sizes,
                   SmallVector<int64_t>(sizes.size(), 1));
    if (!window)
      return;
    Value part = layouts.getPadded(b, op.getSource(), window->sizes);

    // Made early, so that what computes the part can write straight into it.
    ImplicitLocOpBuilder early = b;
    if (auto nest = stripReshapes(part).getDefiningOp<plan::NestOp>())
      early.setInsertionPoint(nest);
    Value background =
        repeat(early, arith::ConstantOp::create(early, constant), *layout);
    layouts.define(op, buildInsertion(b, part, *window, background), *layout);
  }

  func::FuncOp function;
  ImplicitLocOpBuilder b;
  /// The program's own.
  SmallVector<Operation *> ops;
  Layouts layouts;
  Extents &extents;
};
} // namespace

LogicalResult from_linalg::convertBoundedOps(func::FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return function.emitOpError("has bounds, so it must be one block");
  return BoundedConverter(function).run();
}
