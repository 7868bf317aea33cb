//===- Match.cpp - What a linalg op computes ------------------------------===//

#include "Match.h"

#include "Windows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using linalg::LinalgOp;

template <typename... Args>
static llvm::Error because(const char *format, Args &&...args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...));
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

bool from_linalg::isReadable(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (!isPlainTensor(type))
    return type == element && (type.isIndex() || plan::isStorable(type)) &&
           !type.isUnsignedInteger();
  uint64_t count = countElements(cast<TensorType>(type).getShape());
  return plan::isStorable(element) && !element.isUnsignedInteger() &&
         count != 0 && count <= kMaxAddressable;
}

Value Computation::getResult() const {
  return LinalgOp(op).getTiedOpResult(init);
}

Slice::Slice(LinalgOp op, ValueRange values, ArrayRef<Operation *> assertions) {
  SetVector<Value> needed(llvm::from_range, values);
  for (Operation &inner : llvm::reverse(op.getBlock()->without_terminator())) {
    if (!llvm::is_contained(assertions, &inner) &&
        llvm::none_of(inner.getResults(),
                      [&](Value result) { return needed.contains(result); }))
      continue;
    ops.push_back(&inner);
    needed.insert_range(inner.getOperands());
  }
  std::ranges::reverse(ops);
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
    if (needed.contains(op.getMatchingBlockArgument(operand)))
      operands.push_back(operand);
  for (Value source : needed)
    if (source.getParentBlock() != op.getBlock())
      captures.push_back(source);
}

Narrowed from_linalg::stripExtensions(Value value, Type type) {
  while (Operation *op = value.getDefiningOp()) {
    if (!isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(op))
      break;
    Type source = op->getOperand(0).getType();
    bool zeroExtends = isa<arith::ExtUIOp>(op);
    if (zeroExtends && source.isInteger(8))
      source = IntegerType::get(op->getContext(), 8, IntegerType::Unsigned);
    if (!isElementType(source) || !isElementType(type) ||
        isUnsigned(source) != zeroExtends || !isExactWidening(source, type))
      break;
    value = op->getOperand(0);
    type = source;
  }
  return {value, type};
}

/// The operand whose element `value` is, if it is an argument of `op`'s body.
static OpOperand *operandOf(LinalgOp op, Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != op.getBlock())
    return nullptr;
  return op.getMatchingOpOperand(argument);
}

static OpOperand *tensorInputOf(LinalgOp op, Value value) {
  OpOperand *operand = operandOf(op, value);
  return operand && op.isDpsInput(operand) && !op.isScalar(operand) ? operand
                                                                    : nullptr;
}

/// Whether `operand` is indexed by each loop that is longer than 1 and
/// `wanted`.
static bool coversLoops(LinalgOp op, OpOperand *operand,
                        function_ref<bool(unsigned)> wanted) {
  AffineMap map = op.getMatchingIndexingMap(operand);
  for (auto [loop, extent] : llvm::enumerate(op.getStaticLoopRanges()))
    if (extent != 1 && wanted(loop) && !map.isFunctionOfDim(loop))
      return false;
  return true;
}

static bool coversAllLoops(LinalgOp op, OpOperand *operand) {
  return coversLoops(op, operand, [](unsigned) { return true; });
}

OpOperand *from_linalg::getMovedInput(const Computation &computation) {
  Value term = computation.term;
  if (computation.kind != Computation::Kind::Map ||
      !computation.assertions.empty())
    return nullptr;
  return tensorInputOf(computation.op,
                       stripExtensions(term, term.getType()).value);
}

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

static Value stripCasts(Value value) {
  while (isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp,
                         arith::TruncFOp, arith::TruncIOp, arith::SIToFPOp,
                         arith::UIToFPOp, arith::FPToSIOp, arith::FPToUIOp>(
      value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

static std::optional<int64_t> getZeroPoint(LinalgOp op, Value value) {
  auto [source, type] = stripExtensions(value, value.getType());
  if (OpOperand *operand = operandOf(op, source))
    source = operand->get();
  auto constant = dyn_cast_if_present<IntegerAttr>(getUniformConstant(source));
  if (!constant)
    return std::nullopt;
  return isUnsigned(type) ? int64_t(constant.getValue().getZExtValue())
                          : constant.getValue().getSExtValue();
}

/// The largest input of narrow integers from which the float `value` is made.
static OpOperand *findCodes(LinalgOp op, Value value) {
  OpOperand *codes = nullptr;
  int64_t most = 0;
  for (OpOperand *operand : Slice(op, value).operands) {
    auto type = dyn_cast<TensorType>(operand->get().getType());
    if (type && isa<FloatType>(value.getType()) &&
        (type.getElementType().isInteger(4) ||
         type.getElementType().isInteger(8)) &&
        type.getNumElements() > most) {
      codes = operand;
      most = type.getNumElements();
    }
  }
  return codes;
}

/// Matches an input that is cast, and perhaps less a zero point or dequantised.
static std::optional<Factor> matchFactor(LinalgOp op, Value value) {
  Value shifted = value;
  std::optional<int64_t> zeroPoint = 0;
  if (auto subtraction = value.getDefiningOp<arith::SubIOp>()) {
    shifted = subtraction.getLhs();
    zeroPoint = getZeroPoint(op, subtraction.getRhs());
  }
  auto [source, storedType] = stripExtensions(shifted, shifted.getType());
  OpOperand *input = tensorInputOf(op, source);
  if (input && zeroPoint && (*zeroPoint == 0 || !storedType.isInteger(32)))
    return Factor{input, storedType, *zeroPoint};

  source = stripCasts(value);
  if (auto subtraction = source.getDefiningOp<arith::SubIOp>())
    source = stripCasts(subtraction.getLhs());
  input = tensorInputOf(op, source);
  if (!input)
    input = findCodes(op, value);
  if (!input)
    return std::nullopt;
  // A zero point that varies along other loops belongs to neither side.
  for (OpOperand *other : Slice(op, value).operands)
    if (!coversLoops(op, input, [&](unsigned loop) {
          return op.getMatchingIndexingMap(other).isFunctionOfDim(loop);
        }))
      return std::nullopt;
  return Factor{input, value.getType(), 0, value};
}

/// Matches the number of bits that differ between two bytes, or two bits.
static std::optional<std::array<Factor, 2>> matchHamming(LinalgOp op,
                                                         Value term) {
  // A count of at most 8 is the same under either extension.
  Value bits = term;
  while (
      isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(bits.getDefiningOp()) &&
      bits.getDefiningOp()->getOperand(0).getType().getIntOrFloatBitWidth() >=
          8)
    bits = bits.getDefiningOp()->getOperand(0);
  auto count = bits.getDefiningOp<math::CtPopOp>();
  auto stripZeros = [](Value value) {
    while (auto extension = value.getDefiningOp<arith::ExtUIOp>())
      value = extension.getIn();
    return value;
  };
  auto difference = stripZeros(count ? count.getOperand() : term)
                        .getDefiningOp<arith::XOrIOp>();
  if (!difference)
    return std::nullopt;

  std::array<Factor, 2> factors;
  Type expected = IntegerType::get(op.getContext(), count ? 8 : 1);
  for (auto [factor, side] :
       llvm::zip_equal(factors, difference->getOperands())) {
    Value source = stripZeros(side);
    factor = {tensorInputOf(op, source), IntegerType::get(op.getContext(), 1)};
    if (!factor.input || source.getType() != expected)
      return std::nullopt;
  }
  return factors;
}

/// Fills in the factors, if `product` multiplies two different inputs.
static bool matchProduct(Computation &c, Operation *product) {
  if (auto factors = product ? std::nullopt : matchHamming(c.op, c.term)) {
    c.factors = *factors;
    c.product = Product::Xor;
  } else if (product) {
    for (auto [factor, side] : llvm::zip(c.factors, product->getOperands()))
      factor = matchFactor(c.op, side).value_or(Factor());
  }
  auto &[lhs, rhs] = c.factors;
  if (!lhs.input || !rhs.input || lhs.input == rhs.input)
    return false;
  OpOperand *image = findImage(c.op);
  auto rank = [&](const Factor &factor) {
    return std::pair(factor.input != image, factor.input->getOperandNumber());
  };
  if (rank(lhs) > rank(rhs))
    std::swap(lhs, rhs);
  return true;
}

//===----------------------------------------------------------------------===//
// Whole ops
//===----------------------------------------------------------------------===//

/// Whether each index of `operand` is a loop of its own, or the only index.
static bool walksOnce(LinalgOp op, OpOperand &operand) {
  AffineMap map = op.getMatchingIndexingMap(&operand);
  for (auto [index, extent] :
       llvm::zip(map.getResults(), op.getShape(&operand)))
    if (isa<AffineConstantExpr>(index) && extent != 1)
      return false;
  return map.isProjectedPermutation(/*allowZeroInResults=*/true);
}

/// Whether strides can say how `operand` is read.
static bool walksEvenly(LinalgOp op, OpOperand &operand) {
  if (walksOnce(op, operand))
    return true;
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  for (auto [index, extent] :
       llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                 op.getShape(&operand))) {
    std::optional<LinearIndex> sum = LinearIndex::of(index, ranges.size());
    if (!sum)
      return false;
    Count last(sum->first);
    for (auto [step, range] : llvm::zip_equal(sum->steps, ranges))
      last = last + Count(step) * std::max<int64_t>(range - 1, 0);
    if (last >= extent)
      return false;
  }
  return true;
}

static llvm::Error checkShapes(LinalgOp op, OpOperand *init) {
  if (!op.hasPureTensorSemantics())
    return because("it works on buffers, not tensors");
  if (op.hasDynamicShape())
    return because("it has a dynamic shape");
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    if (llvm::is_contained(op.getShape(&operand), 0))
      return because("operand {0} is empty", operand.getOperandNumber());
    if (op.isDpsInit(&operand) ? !walksOnce(op, operand)
                               : !walksEvenly(op, operand))
      return because("operand {0} is indexed by {1}, not by {2}",
                     operand.getOperandNumber(), map,
                     op.isDpsInit(&operand)
                         ? "distinct loops"
                         : "sums of loops that stay within it");
  }
  Count iterations(1);
  AffineMap output = op.getMatchingIndexingMap(init);
  SmallVector<utils::IteratorType> iterators = op.getIteratorTypesArray();
  for (auto [loop, extent] : llvm::enumerate(op.getStaticLoopRanges())) {
    iterations *= extent;
    if (extent != 1 && (iterators[loop] == utils::IteratorType::parallel) !=
                           output.isFunctionOfDim(loop))
      return because("loop {0} is {1}, which its result's map contradicts",
                     loop, stringifyEnum(iterators[loop]));
  }
  if (iterations > kMaxAxisSize)
    return because("it takes {0} steps, too many to count",
                   toString(iterations));
  return llvm::Error::success();
}

/// What `slice` takes from outside the body, but for constant numbers.
static SmallVector<Value> getSources(const Slice &slice) {
  SmallVector<Value> sources = slice.captures;
  for (OpOperand *operand : slice.operands)
    sources.push_back(operand->get());
  llvm::erase_if(sources, [](Value source) {
    return !isa<TensorType>(source.getType()) && getUniformConstant(source);
  });
  return sources;
}

/// Checks that a nest can compute `yielded`, and read what it is computed from.
static llvm::Error checkBody(Computation &c, Value yielded) {
  for (Operation &inner : c.op.getBlock()->without_terminator()) {
    if (isa<cf::AssertOp>(inner))
      c.assertions.push_back(&inner);
    else if (!isMemoryEffectFree(&inner))
      return because("its body has side effects");
  }
  Slice slice(c.op, yielded, c.assertions);
  for (Operation *inner : slice.ops)
    if (!plan::mayBeInMap(inner) && !isa<linalg::IndexOp>(inner))
      return because(
          "its body has {0}, which is no arith or math op on scalars",
          inner->getName());
  for (OpOperand *operand : slice.operands)
    if (c.op.isDpsInit(operand) && operand != c.init)
      return because("its results depend on one another");
  SmallVector<Value> sources = getSources(slice);
  sources.push_back(c.init->get());
  for (Value source : sources)
    if (!isReadable(source.getType()))
      return because("a kernel cannot take {0}", source.getType());
  return llvm::Error::success();
}

/// Why the op's term cannot be a contraction's, whatever it multiplies, or "".
static std::string objectToContraction(const Computation &c, Value yielded) {
  Slice slice(c.op, yielded, c.assertions);
  for (Operation *inner : slice.ops)
    if (!isScalarComputation(inner))
      return llvm::formatv("a contraction's body cannot have {0}",
                           inner->getName());
  for (Value source : getSources(slice))
    if (!isElementType(getElementTypeOrSelf(source)))
      return llvm::formatv("a contraction cannot take {0}", source.getType());
  return "";
}

static std::optional<arith::AtomicRMWKind> getCombiner(Operation *op) {
  using enum arith::AtomicRMWKind;
  auto as = [](arith::AtomicRMWKind kind) {
    return [=](auto) { return kind; };
  };
  // A float product is not among what may be reassociated.
  return TypeSwitch<Operation *, std::optional<arith::AtomicRMWKind>>(op)
      .Case<arith::AddFOp, math::FmaOp>(as(addf))
      .Case<arith::AddIOp>(as(addi))
      .Case<arith::MulIOp>(as(muli))
      .Case<arith::MaximumFOp>(as(maximumf))
      .Case<arith::MinimumFOp>(as(minimumf))
      .Case<arith::MaxNumFOp>(as(maxnumf))
      .Case<arith::MinNumFOp>(as(minnumf))
      .Case<arith::MaxSIOp>(as(maxs))
      .Case<arith::MinSIOp>(as(mins))
      .Case<arith::MaxUIOp>(as(maxu))
      .Case<arith::MinUIOp>(as(minu))
      .Case<arith::AndIOp>(as(andi))
      .Case<arith::OrIOp>(as(ori))
      .Case<arith::XOrIOp>(as(xori))
      .Default(std::nullopt);
}

/// Whether `c` sums floats that are narrower than f32, in which it is taken.
static bool isNarrowSum(const Computation &c) {
  return c.kind == Computation::Kind::Reduce &&
         c.combiner == arith::AtomicRMWKind::addf &&
         c.term.getType().getIntOrFloatBitWidth() < 32;
}

/// Matches `yielded` as the accumulator combined with a term that is free of
/// it.
static llvm::Error matchFold(Computation &c, Value yielded) {
  Value accumulator = c.op.getMatchingBlockArgument(c.init);
  Operation *combiner = yielded.getDefiningOp();
  if (!combiner || !llvm::is_contained(combiner->getOperands(), accumulator))
    return because("it does not end by combining a term with its accumulator");
  std::optional<arith::AtomicRMWKind> kind = getCombiner(combiner);
  if (!kind)
    return because("it folds by {0}, which no reduction does",
                   combiner->getName());
  c.combiner = *kind;
  bool sums = isa<arith::AddFOp, arith::AddIOp, math::FmaOp>(combiner);

  bool fused = isa<math::FmaOp>(combiner);
  OperandRange operands = combiner->getOperands();
  ValueRange terms = fused || operands.back() == accumulator
                         ? operands.drop_back()
                         : operands.drop_front();
  if (llvm::is_contained(Slice(c.op, terms, c.assertions).operands, c.init))
    return because("it reads its accumulator for more than to fold into it");
  c.term = terms.front();

  Operation *product = fused ? combiner : c.term.getDefiningOp();
  if (!fused && !isa_and_present<arith::MulFOp, arith::MulIOp>(product))
    product = nullptr;
  std::string objection = objectToContraction(c, yielded);
  if (sums && objection.empty() && matchProduct(c, product)) {
    c.kind = Computation::Kind::Contract;
    return llvm::Error::success();
  }
  c.kind = Computation::Kind::Reduce;
  auto hasEveryTerm = [&](OpOperand *input) {
    return coversAllLoops(c.op, input) && !getUniformConstant(input->get());
  };
  if (!fused && (llvm::any_of(Slice(c.op, c.term).operands, hasEveryTerm) ||
                 (isNarrowSum(c) && coversAllLoops(c.op, c.init))))
    return llvm::Error::success();
  if (!objection.empty())
    return because("{0}", objection);
  if (!sums)
    return because("it folds by {0}, and a contraction sums",
                   combiner->getName());
  if (product || !c.term.getDefiningOp())
    return because("its term is not the product of two inputs, cast at most");
  return because("it sums the result of {0}, not a product",
                 c.term.getDefiningOp()->getName());
}

llvm::Expected<Computation> from_linalg::match(LinalgOp op) {
  Computation c{.op = op,
                .init =
                    op.getNumDpsInits() ? op.getDpsInitOperand(0) : nullptr};
  SmallVector<OpResult> used = llvm::filter_to_vector(
      op->getResults(), [](OpResult result) { return !result.use_empty(); });
  if (!c.init || used.size() > 1)
    return because("{0} of its results are used, and a nest has one",
                   used.size());
  if (!used.empty())
    c.init = op.getDpsInitOperand(used.front().getResultNumber());
  if (llvm::Error error = checkShapes(op, c.init))
    return error;
  Value yielded = op.getMatchingYieldValue(c.init)->get();
  if (llvm::Error error = checkBody(c, yielded))
    return error;

  Computation fold = c;
  llvm::Error error = matchFold(fold, yielded);
  // With nothing to fold it is a map, unless it says that it folds one element.
  if (!coversAllLoops(op, c.init) ||
      (op.getNumReductionLoops() != 0 && (!error || isNarrowSum(fold))))
    return error ? llvm::Expected<Computation>(std::move(error)) : fold;
  llvm::consumeError(std::move(error));
  c.term = yielded;
  return c;
}
