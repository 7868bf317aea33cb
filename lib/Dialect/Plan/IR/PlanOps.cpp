//===- PlanOps.cpp - The constraints of nests and kernels -----------------===//
//
// Back ends emit no check for what is verified here, such as an access's
// bounds.
//
//===----------------------------------------------------------------------===//

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "logos/Dialect/Logos/IR/Knobs.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

static InFlightDiagnostic breakRule(Operation *op, StringRef constraint) {
  return op->emitOpError() << "breaks " << constraint << ": ";
}

SmallVector<std::pair<AccessAttr, Value>> NestOp::getAccesses() {
  SmallVector<std::pair<AccessAttr, Value>> accesses;
  auto tensor = getInputs().begin();
  for (auto access : getReads().getAsRange<AccessAttr>())
    accesses.emplace_back(access, access.hasTensor() ? *tensor++ : Value());
  return accesses;
}

SmallVector<Value> NestOp::getLoopLimits() {
  auto limit = getLimits().begin();
  return llvm::map_to_vector(getLimited(), [&](bool isLimited) {
    return isLimited ? *limit++ : Value();
  });
}

static bool foldsAnything(NestOp op) {
  return op.getProduct() || op.getCombiner();
}

static LogicalResult verifyLoops(NestOp op) {
  ArrayRef<int64_t> extents = op.getExtents();
  ArrayRef<bool> folded = op.getFolded();
  if (op.getLoopNames().size() != extents.size() ||
      folded.size() != extents.size() ||
      op.getLimited().size() != extents.size() ||
      size_t(llvm::count(op.getLimited(), true)) != op.getLimits().size())
    return breakRule(op, "nest_c1") << "its lists of loops differ in length";
  Count points(1);
  for (int64_t extent : extents) {
    if (extent < 2)
      return breakRule(op, "nest_c1") << "a loop has the extent " << extent;
    points *= extent;
  }
  if (points > INT64_MAX)
    return breakRule(op, "nest_c1")
           << "it has " << toString(points) << " points";
  if (!llvm::is_sorted(folded))
    return breakRule(op, "nest_c1") << "a folded loop is not last";
  if (llvm::is_contained(folded, true) && !foldsAnything(op))
    return breakRule(op, "nest_c1") << "it has a folded loop, but no fold";
  return success();
}

static Type getStoredType(AccessAttr access, Value tensor) {
  return access.getStoredType() ? access.getStoredType()
                                : getElementTypeOrSelf(tensor);
}

/// The type of what the access gives.
static Type getAccessedType(AccessAttr access, Value tensor) {
  if (access.getIsTable())
    return tensor.getType();
  return access.getWidenings().empty() ? getStoredType(access, tensor)
                                       : access.getWidenings().back();
}

static LogicalResult verifyAccessTypes(NestOp op, AccessAttr access,
                                       Value tensor) {
  Type type = getStoredType(access, tensor);
  if (tensor) {
    auto whole = cast<RankedTensorType>(tensor.getType());
    Type element = whole.getElementType();
    bool readsBytes = element.isSignlessInteger(8) && type.isInteger() &&
                      type.getIntOrFloatBitWidth() <= 8;
    if (whole.getEncoding() || !isStorable(type) ||
        (type != element && !readsBytes))
      return breakRule(op, "nest_c3")
             << "cannot take " << whole << " as " << type;
  }
  for (auto [wider, zeroPoint] :
       llvm::zip_equal(access.getWidenings(), access.getZeroPoints())) {
    if (!isElementType(type) || !isElementType(wider) ||
        !isExactWidening(type, wider))
      return breakRule(op, "nest_c3")
             << "cannot widen " << type << " to " << wider;
    if (zeroPoint != 0 &&
        (!wider.isSignlessInteger() || type == wider ||
         !llvm::isIntN(wider.getIntOrFloatBitWidth(), zeroPoint)))
      return breakRule(op, "nest_c3")
             << "cannot subtract " << zeroPoint << " in " << wider;
    type = wider;
  }
  return success();
}

static LogicalResult verifyAccess(NestOp op, AccessAttr access, Value tensor) {
  if (failed(verifyAccessTypes(op, access, tensor)))
    return failure();
  Count size(tensor
                 ? countPacked(getStoredType(access, tensor), tensor.getType())
                 : INT64_MAX);
  if (tensor)
    for (int64_t extent : cast<ShapedType>(tensor.getType()).getShape())
      size *= extent;
  if (size == 0 || size > INT64_MAX)
    return breakRule(op, "nest_c2")
           << "a tensor has " << toString(size) << " elements";
  if (access.getIsTable())
    return success();

  if (access.getStrides().size() != op.getExtents().size())
    return breakRule(op, "nest_c2")
           << "an access has " << access.getStrides().size() << " strides for "
           << op.getExtents().size() << " loops";
  if (access.getOffset() < 0 ||
      llvm::any_of(access.getStrides(), [](int64_t s) { return s < 0; }))
    return breakRule(op, "nest_c2") << "an access goes backwards";
  Count last(access.getOffset());
  for (auto [stride, extent] :
       llvm::zip_equal(access.getStrides(), op.getExtents()))
    last += Count(stride) * (extent - 1);
  if (last >= size)
    return breakRule(op, "nest_c2")
           << "an access reaches position " << toString(last) << " of "
           << toString(size);
  return success();
}

static bool walksFoldedLoop(NestOp op, AccessAttr access) {
  return llvm::any_of(
      llvm::zip(access.getStrides(), op.getFolded()),
      [](auto loop) { return std::get<0>(loop) != 0 && std::get<1>(loop); });
}

static LogicalResult verifyWrite(NestOp op) {
  AccessAttr write = op.getWrite();
  Type stored = getStoredType(write, op.getResult());
  if (write.getIsTable() || !write.hasTensor() ||
      !write.getWidenings().empty() ||
      (isStorable(stored) && isStorable(op.getType().getElementType()) &&
       countPacked(stored, op.getType()) != 1))
    return breakRule(op, "nest_c3") << "it writes whole elements, as they are";
  if (failed(verifyAccess(op, write, op.getResult())))
    return failure();
  if (walksFoldedLoop(op, write))
    return breakRule(op, "nest_c4") << "it writes along a folded loop";

  SmallVector<std::pair<int64_t, int64_t>> kept;
  for (auto [stride, extent, folded] :
       llvm::zip_equal(write.getStrides(), op.getExtents(), op.getFolded()))
    if (!folded)
      kept.emplace_back(stride, extent);
  llvm::sort(kept);
  int64_t reach = 0;
  for (auto [stride, extent] : kept) {
    if (stride <= reach)
      return breakRule(op, "nest_c4") << "it may write an element twice";
    reach += stride * (extent - 1);
  }
  if (op.getDestination() && op.getDestination().getType() != op.getType())
    return breakRule(op, "nest_c9") << "its destination has another type";
  return success();
}

static bool isWorkingType(Type type) {
  return isStorable(type) && type == getWorkingType(type);
}

static bool isIdentityOf(arith::AtomicRMWKind kind, TypedAttr value,
                         Location loc) {
  using enum arith::AtomicRMWKind;
  bool takesFloats = llvm::is_contained(
      {addf, mulf, maximumf, minimumf, maxnumf, minnumf}, kind);
  if (kind == assign || !isWorkingType(value.getType()) ||
      takesFloats != isa<FloatAttr>(value))
    return false;
  if (kind == addf)
    return cast<FloatAttr>(value).getValue().isZero();
  OpBuilder b(loc.getContext());
  return value == arith::getIdentityValueAttr(kind, value.getType(), b, loc);
}

namespace {
/// Follows the element's type through the clauses of a nest.
class ElementVerifier {
public:
  explicit ElementVerifier(NestOp op)
      : op(op), accesses(op.getAccesses()), remaining(accesses) {}

  LogicalResult verify() {
    if (remaining.empty() || remaining.front().first.getIsTable())
      return breakRule(op, "nest_c7") << "it has no first element to read";
    type = take();
    if (failed(visitMap(op.getBefore(), /*isAfterFold=*/false)) ||
        (op.getProduct() && failed(visitContraction())) ||
        (op.getCombiner() && failed(visitReduction())) ||
        failed(visitMap(op.getAfter(), /*isAfterFold=*/true)))
      return failure();
    if (!remaining.empty())
      return breakRule(op, "nest_c7")
             << "nothing takes its last " << remaining.size() << " operand(s)";
    Type stored = getStoredType(op.getWrite(), op.getResult());
    if (type != stored && type != getWorkingType(stored))
      return breakRule(op, "nest_c9")
             << "cannot narrow " << type << " to " << stored;
    return success();
  }

private:
  Type take() {
    auto [access, tensor] = remaining.consume_front();
    return getAccessedType(access, tensor);
  }

  LogicalResult visitMap(Region &region, bool isAfterFold) {
    if (region.empty())
      return success();
    Block &body = region.front();
    SmallVector<Type> given{type};
    while (given.size() < body.getNumArguments() && !remaining.empty()) {
      if (isAfterFold && walksFoldedLoop(op, remaining.front().first))
        return breakRule(op, "nest_c4")
               << "it reads along a loop after its fold";
      given.push_back(take());
    }
    if (!llvm::equal(given, body.getArgumentTypes()))
      return breakRule(op, "nest_c7")
             << "a map is given " << given << ", but takes "
             << body.getArgumentTypes();
    for (Operation &inner : body.without_terminator())
      if (!mayBeInMap(&inner))
        return breakRule(op, "nest_c8") << "a map holds " << inner.getName();
    auto yield = dyn_cast<logos::YieldOp>(body.getTerminator());
    if (!yield)
      return breakRule(op, "nest_c8") << "a map must end in logos.yield";
    type = yield.getValue().getType();
    llvm::erase_if(given, llvm::IsaPred<IndexType, TensorType>);
    for (Type each : llvm::concat<const Type>(given, ArrayRef(type)))
      if (!isWorkingType(each))
        return breakRule(op, "nest_c7") << "a map cannot take or give " << each;
    return success();
  }

  LogicalResult visitContraction() {
    if (remaining.empty())
      return breakRule(op, "nest_c7") << "it has no second side to contract";
    Type other = take();
    if (!isElementType(type) || !isElementType(other) ||
        getWorkingType(type) != getWorkingType(other) ||
        (op.getProduct() == Product::Xor &&
         !(type.isInteger(1) && other.isInteger(1))))
      return breakRule(op, "nest_c5")
             << "cannot contract " << type << " with " << other;
    type = getWorkingType(type);
    return success();
  }

  LogicalResult visitReduction() {
    TypedAttr identity = op.getIdentityAttr();
    if (!identity || !isIdentityOf(*op.getCombiner(), identity, op.getLoc()))
      return breakRule(op, "nest_c6")
             << "it does not start from an identity of "
             << stringifyEnum(*op.getCombiner());
    if (identity.getType() != type)
      return breakRule(op, "nest_c7") << "it reduces " << identity.getType()
                                      << ", but is given " << type;
    return success();
  }

  NestOp op;
  SmallVector<std::pair<AccessAttr, Value>> accesses;
  ArrayRef<std::pair<AccessAttr, Value>> remaining;
  Type type;
};
} // namespace

static LogicalResult verifyClauses(NestOp op) {
  if (op.getProduct() && (op.getCombiner() || !op.getBefore().empty()))
    return breakRule(op, "nest_c5") << "a contraction has no map or reduce";
  if (!foldsAnything(op) && (op.getKnobs() || !op.getAfter().empty()))
    return breakRule(op, "nest_c5") << "then and knobs need a fold";
  if (op.getKnobs())
    if (llvm::Error error = Knobs::fromDictionary(*op.getKnobs()).takeError())
      return breakRule(op, "nest_c5") << llvm::toString(std::move(error));
  return success();
}

static LogicalResult verifyShifts(NestOp op) {
  auto takesBytes = [](auto read) {
    auto [access, tensor] = read;
    return tensor &&
           countPacked(getStoredType(access, tensor), tensor.getType()) == 1 &&
           !getElementTypeOrSelf(tensor).isInteger(4);
  };
  if ((op.getReadShift() || op.getWriteShift()) &&
      (foldsAnything(op) || !op.getBefore().empty() ||
       !llvm::all_of(op.getAccesses(), takesBytes)))
    return breakRule(op, "nest_c2") << "only a copy of whole bytes is shifted";
  return success();
}

LogicalResult NestOp::verifyRegions() {
  size_t tensors = llvm::count_if(getReads().getAsRange<AccessAttr>(),
                                  std::mem_fn(&AccessAttr::hasTensor));
  if (tensors != getInputs().size())
    return breakRule(*this, "nest_c2")
           << "it has " << getInputs().size() << " tensors for " << tensors
           << " accesses";
  if (failed(verifyLoops(*this)) || failed(verifyClauses(*this)) ||
      failed(verifyWrite(*this)))
    return failure();
  for (auto [access, tensor] : getAccesses())
    if (failed(verifyAccess(*this, access, tensor)))
      return failure();
  return failure(failed(verifyShifts(*this)) ||
                 failed(ElementVerifier(*this).verify()));
}

SmallVector<Value> QuantizeOp::getRowLimits() {
  auto limit = getLimits().begin();
  return llvm::map_to_vector(getRows(), [&](int64_t rows) {
    return ShapedType::isDynamic(rows) ? *limit++ : Value();
  });
}

LogicalResult QuantizeOp::verify() {
  ShapedType values = getValues().getType();
  SmallVector<int64_t> blocks(values.getShape());
  if (blocks.empty() || blocks.back() % kBlock != 0 ||
      values.getNumElements() == 0 ||
      values.getNumElements() != getInput().getType().getNumElements())
    return breakRule(*this, "quantize_c1")
           << "cannot cut " << getInput().getType() << " into the blocks of "
           << values;
  blocks.back() /= kBlock;
  for (ShapedType type : {getScales().getType(), getTotals().getType()})
    if (type.getShape() != ArrayRef(blocks))
      return breakRule(*this, "quantize_c1")
             << type << " does not have one element for each block";
  auto fits = [](int64_t rows, int64_t extent) {
    return rows == extent || ShapedType::isDynamic(rows);
  };
  if (!std::ranges::equal(getRows(), ArrayRef(blocks).drop_back(), fits) ||
      size_t(llvm::count_if(getRows(), ShapedType::isDynamic)) !=
          getLimits().size())
    return breakRule(*this, "quantize_c2")
           << "its rows are not those of " << values;
  return success();
}

Value KernelOp::findResult(Value inner) {
  for (OpOperand &yielded : getBody()->getTerminator()->getOpOperands())
    if (yielded.get() == inner)
      return getResult(yielded.getOperandNumber());
  return nullptr;
}

Value plan::lookIntoKernel(Value tensor) {
  auto kernel = tensor.getDefiningOp<KernelOp>();
  return kernel ? kernel.getBody()->getTerminator()->getOperand(
                      cast<OpResult>(tensor).getResultNumber())
                : tensor;
}

LogicalResult KernelOp::verifyRegions() {
  auto ops = getBody()->without_terminator();
  if (ops.empty() || !llvm::all_of(ops, llvm::IsaPred<NestOp>))
    return breakRule(*this, "kernel_c1")
           << "it must hold nests, and only nests";
  OperandRange yielded = getBody()->getTerminator()->getOperands();
  DenseSet<Value> seen;
  if (yielded.getTypes() != getResultTypes() ||
      llvm::any_of(yielded, [&](Value value) {
        return value.getParentBlock() != getBody() ||
               !seen.insert(value).second;
      }))
    return breakRule(*this, "kernel_c2")
           << "each of its results must be that of another of its nests";
  for (NestOp nest : getOps<NestOp>()) {
    int64_t written = 1;
    for (auto [extent, folded] :
         llvm::zip_equal(nest.getExtents(), nest.getFolded()))
      written *= folded ? 1 : extent;
    if (written % getRows().value_or(1) != 0)
      return breakRule(*this, "kernel_c3")
             << "a nest writes " << written << " elements in " << *getRows()
             << " rows";
  }
  return success();
}
