//===- Rows.cpp - Linalg ops that can run together, a row at a time -------===//

#include "logos/Analysis/Rows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace logos;

static bool isPlainTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && !tensor.getEncoding();
}

Value logos::getReshapeSource(Operation *op) {
  if (!isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                       tensor::ReshapeOp, tensor::CastOp>(op))
    return nullptr;
  Value source = op->getOperand(0);
  return isPlainTensor(source.getType()) &&
                 isPlainTensor(op->getResult(0).getType())
             ? source
             : nullptr;
}

Value logos::stripReshapes(Value value) {
  while (Value source = getReshapeSource(value.getDefiningOp()))
    value = source;
  return value;
}

//===----------------------------------------------------------------------===//
// One op
//===----------------------------------------------------------------------===//

/// Whether the product of `extents` is neither zero nor too large.
static bool isCountable(ArrayRef<int64_t> extents) {
  Count product(1);
  for (int64_t extent : extents)
    product *= extent;
  return product > 0 && product <= maxAxisSize;
}

static bool isLaneType(Type type) {
  return type.isIndex() || type.isF64() ||
         (type.isSignlessInteger() && type.getIntOrFloatBitWidth() <= 64) ||
         (isa<FloatType>(type) && isElementType(type));
}

/// Whether a kernel can hold `type` in a buffer, or take it as a number.
static bool isKernelOperand(Type type) {
  if (!isPlainTensor(type))
    return isLaneType(type);
  auto tensor = cast<TensorType>(type);
  Type element = tensor.getElementType();
  return isCountable(tensor.getShape()) && isLaneType(element) &&
         !element.isIndex() &&
         llvm::isPowerOf2_32(element.getIntOrFloatBitWidth());
}

static bool runsOnLanes(Operation *op) {
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return isKernelOperand(extract.getTensor().getType()) &&
           extract.getTensor().getParentBlock() != op->getBlock();
  return isa<linalg::IndexOp, cf::AssertOp>(op) ||
         (isa_and_present<arith::ArithDialect, math::MathDialect>(
              op->getDialect()) &&
          op->getNumResults() == 1 && isLaneType(op->getResult(0).getType()) &&
          llvm::all_of(op->getOperandTypes(), isLaneType));
}

static bool matchLoops(RowOp &row) {
  linalg::LinalgOp op = row.op;
  for (OpOperand &operand : op->getOpOperands())
    if (!op.getMatchingIndexingMap(&operand).isProjectedPermutation(
            /*allowZeroInResults=*/true))
      return false;
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  if (!isCountable(extents))
    return false;

  AffineMap output = op.getMatchingIndexingMap(row.init);
  for (auto [index, extent] :
       llvm::zip_equal(output.getResults(), op.getShape(row.init))) {
    if (auto loop = dyn_cast<AffineDimExpr>(index))
      row.loops.push_back(loop.getPosition());
    else if (extent != 1)
      return false;
  }
  for (auto [loop, type] : llvm::enumerate(op.getIteratorTypesArray())) {
    bool folds = !output.isFunctionOfDim(loop);
    if (extents[loop] != 1 && folds != (type == utils::IteratorType::reduction))
      return false;
    if (folds)
      row.loops.push_back(loop);
  }
  llvm::erase_if(row.loops, [&](unsigned loop) { return extents[loop] == 1; });
  for (unsigned loop : row.loops)
    row.extents.push_back(extents[loop]);
  return true;
}

/// Takes `term` as the accumulator combined with a new term, in any order.
static bool matchCombiner(RowOp &row) {
  Value accumulator = row.op.getMatchingBlockArgument(row.init);
  Operation *combiner = row.term.getDefiningOp();
  // A float product may not be reassociated, and a chain widens a narrow sum.
  if (!combiner || combiner->getBlock() != row.op.getBlock() ||
      isa<arith::MulFOp>(combiner) || !arith::getNeutralElement(combiner) ||
      (isa<arith::AddFOp>(combiner) &&
       row.term.getType().getIntOrFloatBitWidth() < 32) ||
      !llvm::is_contained(combiner->getOperands(), accumulator))
    return false;
  row.combiner = combiner;
  row.term = combiner->getOperand(combiner->getOperand(0) == accumulator);
  return true;
}

static bool matchBody(RowOp &row) {
  DenseSet<Value> needed{row.term};
  for (Operation &inner :
       llvm::reverse(row.op.getBlock()->without_terminator())) {
    if (isMemoryEffectFree(&inner) &&
        llvm::none_of(inner.getResults(),
                      [&](Value result) { return needed.contains(result); }))
      continue;
    if (!runsOnLanes(&inner))
      return false;
    row.body.push_back(&inner);
    needed.insert_range(inner.getOperands());
  }
  std::ranges::reverse(row.body);
  for (OpOperand *operand : row.op.getOpOperandsMatchingBBargs()) {
    if (!needed.contains(row.op.getMatchingBlockArgument(operand)))
      continue;
    if (row.op.isDpsInit(operand) && (row.combiner || operand != row.init))
      return false;
    row.reads.push_back(operand);
  }
  if (row.combiner)
    row.reads.push_back(row.init);
  return true;
}

std::optional<RowOp> RowOp::match(Operation *candidate) {
  auto op = dyn_cast<linalg::LinalgOp>(candidate);
  if (!op || op->getNumResults() == 0 || isa<linalg::FillOp>(op) ||
      !llvm::all_of(op->getOperandTypes(), isKernelOperand))
    return std::nullopt;
  SmallVector<OpResult> used = llvm::filter_to_vector(
      op->getResults(), [](OpResult result) { return !result.use_empty(); });
  if (used.size() > 1)
    return std::nullopt;
  RowOp row{op, op.getDpsInitOperand(
                    used.empty() ? 0 : used.front().getResultNumber())};
  row.term = op.getMatchingYieldValue(row.init)->get();
  if (!matchLoops(row))
    return std::nullopt;

  int64_t size = cast<TensorType>(row.getResult().getType()).getNumElements();
  RowShape shape = row.getShape();
  if (size == shape.rows * shape.columns) {
    // A narrow sum is taken in f32 even if it has one term, so it is no map.
    auto real = dyn_cast<FloatType>(row.term.getType());
    bool mayWiden =
        op.getNumReductionLoops() != 0 && real && real.getWidth() < 32;
    return !mayWiden && matchBody(row) ? std::optional(row) : std::nullopt;
  }
  if (size != shape.rows || !row.readsOwnRow(row.init, shape, /*wide=*/false) ||
      !matchCombiner(row) || !matchBody(row) ||
      llvm::none_of(row.reads, [&](OpOperand *operand) {
        return row.readsOwnRow(operand, shape, /*wide=*/true);
      }))
    return std::nullopt;
  return row;
}

Value RowOp::getResult() const {
  return linalg::LinalgOp(op).getTiedOpResult(init);
}

RowShape RowOp::getShape() const {
  if (extents.empty())
    return {};
  return {llvm::product_of(ArrayRef(extents).drop_back()), extents.back()};
}

bool RowOp::fits(RowShape shape) const {
  return isWide(shape) ||
         (!combiner && llvm::product_of(extents) == shape.rows);
}

SmallVector<int64_t> RowOp::getStrides(OpOperand *operand) const {
  linalg::LinalgOp owner = op;
  AffineMap map = owner.getMatchingIndexingMap(operand);
  SmallVector<int64_t> steps = computeSuffixProduct(owner.getShape(operand));
  return llvm::map_to_vector(loops, [&](unsigned loop) -> int64_t {
    std::optional<unsigned> axis =
        map.getResultPosition(getAffineDimExpr(loop, map.getContext()));
    return axis ? steps[*axis] : 0;
  });
}

bool RowOp::readsOwnRow(OpOperand *operand, RowShape shape, bool wide) const {
  auto type = dyn_cast<TensorType>(operand->get().getType());
  if (!type || (wide && !isWide(shape)) ||
      type.getNumElements() != shape.rows * (wide ? shape.columns : 1))
    return false;
  bool repeats = isWide(shape) && !wide;
  SmallVector<int64_t> own =
      computeSuffixProduct(ArrayRef(extents).drop_back(repeats));
  own.append(repeats, 0);
  return getStrides(operand) == own;
}

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

bool logos::canFollow(const RowOp &reader, const RowOp &producer, Value tensor,
                      RowShape shape) {
  bool wide = producer.isWide(shape) && !producer.combiner;
  return reader.fits(shape) &&
         llvm::none_of(reader.body,
                       [&](Operation *inner) {
                         return llvm::is_contained(inner->getOperands(),
                                                   tensor);
                       }) &&
         llvm::all_of(reader.reads, [&](OpOperand *operand) {
           return operand->get() != tensor ||
                  reader.readsOwnRow(operand, shape, wide);
         });
}

const RowOp *RowGroup::findProducer(Value tensor) const {
  Value source = stripReshapes(tensor);
  const auto *found = llvm::find_if(
      members, [&](const RowOp &row) { return row.getResult() == source; });
  return found == members.end() ? nullptr : found;
}

std::optional<RowGroup> RowGroup::match(Operation *candidate) {
  auto op = dyn_cast<scf::ExecuteRegionOp>(candidate);
  auto sizes =
      op ? op->getAttrOfType<DenseI64ArrayAttr>(LogosDialect::rowsAttrName)
         : nullptr;
  if (!sizes || !op.getRegion().hasOneBlock())
    return std::nullopt;
  RowGroup group{op, {sizes[0], sizes[1]}};
  Block &block = op.getRegion().front();
  for (Operation &inner : block.without_terminator()) {
    if (getReshapeSource(&inner))
      continue;
    std::optional<RowOp> row = RowOp::match(&inner);
    if (!row || !row->fits(group.shape))
      return std::nullopt;
    WalkResult strays = inner.walk([&](Operation *user) {
      for (Value tensor : user->getOperands())
        if (const RowOp *producer = group.findProducer(tensor);
            producer && !canFollow(*row, *producer, tensor, group.shape))
          return WalkResult::interrupt();
      return WalkResult::advance();
    });
    if (strays.wasInterrupted())
      return std::nullopt;
    group.members.push_back(std::move(*row));
  }
  if (group.members.empty() ||
      !llvm::all_of(block.getTerminator()->getOperands(),
                    [&](Value result) { return group.findProducer(result); }))
    return std::nullopt;
  return group;
}

void RowGroup::print(raw_ostream &os) const {
  os << "  shape    " << shape.rows << " rows of " << shape.columns << "\n";
  bool inMap = false;
  for (const RowOp &row : members) {
    for (Operation *inner : row.body) {
      if (isa<arith::ConstantOp, arith::IndexCastOp, linalg::IndexOp>(inner))
        continue;
      os << (std::exchange(inMap, true) ? " " : "  map      ")
         << inner->getName().stripDialect();
    }
    if (row.combiner)
      os << (std::exchange(inMap, false) ? "\n" : "") << "  reduce   "
         << row.combiner->getName().stripDialect() << " of "
         << row.term.getType() << "\n";
  }
  os << (inMap ? "\n" : "");
}
