//===- TileGraph.cpp - From scalar ops to SFPU functions ------------------===//

#include "logos/Target/Tensix/TileProgram.h"
#include "logos/Transforms/Recursion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numbers>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using Node = TileGraph::Node;
using Predicate = arith::CmpFPredicate;

static bool isFill(const Node *node) {
  return node && node->kind == Node::Kind::Function &&
         node->function == Sfpu::Fill;
}

const Node *TileGraph::carry() {
  return &nodes.emplace_back(Node{.kind = Node::Kind::Carried});
}

const Node *TileGraph::read(const Plan::Operand *operand) {
  bool isBf16 = operand && operand->storedType.isBF16();
  return &nodes.emplace_back(
      Node{.kind = Node::Kind::Operand,
           .operand = operand,
           .isBf16 = isBf16,
           .isF16 = operand && operand->storedType.isF16(),
           .comesInHalves = operand && !isBf16 && dst != Format::BF16 &&
                            unpack == Unpack::Halves});
}

const Node *TileGraph::fill(float scalar) {
  return apply(Sfpu::Fill, {}, scalar);
}

const Node *TileGraph::apply(Sfpu function, ArrayRef<const Node *> inputs,
                             float scalar) {
  if (llvm::is_contained(inputs, nullptr))
    return nullptr;
  bool selects = llvm::is_contained(
      {Sfpu::Abs, Sfpu::Neg, Sfpu::Relu, Sfpu::Max, Sfpu::Min}, function);
  bool isBf16 =
      function == Sfpu::RoundBf16 ||
      (function == Sfpu::Fill && llvm::bit_cast<uint32_t>(scalar) << 16 == 0) ||
      (selects && llvm::all_of(inputs, [](auto *x) { return x->isBf16; }));
  Node &node = nodes.emplace_back(Node{.function = function,
                                       .inputs = {inputs.begin(), inputs.end()},
                                       .scalar = scalar,
                                       .isBf16 = isBf16});
  // The SFPU would cut a constant to a bf16 Dst, rather than round it.
  for (const Node *&input : node.inputs)
    if (dst == Format::BF16 && isFill(input) && !input->isBf16)
      input = fill(llvm::bit_cast<float>(
          sim::roundToBf16(llvm::bit_cast<uint32_t>(input->scalar))));
  return &node;
}

const Node *TileGraph::applyInteger(Sfpu function,
                                    ArrayRef<const Node *> inputs,
                                    int32_t integer) {
  return &nodes.emplace_back(Node{.function = function,
                                  .inputs = {inputs.begin(), inputs.end()},
                                  .integer = integer});
}

/// TT-Metalium's `add_int_tile` has no switch for a sign and a magnitude, and
/// its integer negation differs between the chips. These bit operations do not.
const Node *TileGraph::toTwosComplement(const Node *sum) {
  const Node *magnitude = applyInteger(Sfpu::MaskInt, sum, INT32_MAX);
  const Node *sign = applyInteger(Sfpu::ShiftInt, sum, 31);
  return apply(Sfpu::SubInt, {apply(Sfpu::XorInt, {magnitude, sign}), sign});
}

const Node *TileGraph::roundToBf16(const Node *input) {
  return !input || input->isBf16 || dst == Format::BF16
             ? input
             : apply(Sfpu::RoundBf16, input);
}

/// A function of two tiles, in a form that takes one slot where there is one.
const Node *TileGraph::combine(Sfpu function, const Node *x, const Node *y) {
  if (isFill(x) &&
      llvm::is_contained({Sfpu::Add, Sfpu::Mul, Sfpu::Max}, function))
    std::swap(x, y);
  if (isFill(y)) {
    if (function == Sfpu::Add || function == Sfpu::Sub)
      return apply(Sfpu::AddScalar, x,
                   function == Sfpu::Add ? y->scalar : -y->scalar);
    if (function == Sfpu::Mul)
      return apply(Sfpu::MulScalar, x, y->scalar);
    if (function == Sfpu::Max && y->scalar == 0)
      return apply(Sfpu::Relu, x);
  }
  return apply(function, {x, y});
}

const Node *TileGraph::applyTo(Sfpu function, ValueRange operands) {
  SmallVector<const Node *> inputs;
  for (Value operand : operands)
    if (!inputs.emplace_back(translate(operand)))
      return nullptr;
  return inputs.size() == 2 ? combine(function, inputs[0], inputs[1])
                            : apply(function, inputs);
}

static const Node *refuse(Operation *op) {
  InFlightDiagnostic error = op->emitOpError("cannot run on Tensix: ");
  error << "the SFPU has no such function";
  if (!op->getResult(0).getType().isF32())
    error << " for " << op->getResult(0).getType();
  return nullptr;
}

const Node *TileGraph::compare(Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  Predicate predicate = cast<arith::CmpFOp>(op).getPredicate();
  if (predicate == Predicate::UNE || (predicate == Predicate::UNO && x == y))
    return applyTo(Sfpu::Ne, {x, y});
  // Each is one of three tests. An unordered one negates the opposite test.
  struct Test {
    Predicate ordered, negation;
    Sfpu function;
    bool swaps;
  };
  constexpr Test kTests[] = {{Predicate::OEQ, Predicate::UNE, Sfpu::Eq, false},
                             {Predicate::OLT, Predicate::UGE, Sfpu::Lt, false},
                             {Predicate::OGT, Predicate::ULE, Sfpu::Lt, true},
                             {Predicate::OLE, Predicate::UGT, Sfpu::Le, false},
                             {Predicate::OGE, Predicate::ULT, Sfpu::Le, true}};
  const Test *test = llvm::find_if(kTests, [&](const Test &t) {
    return t.ordered == predicate || t.negation == predicate;
  });
  if (test == std::end(kTests))
    return refuse(op);
  if (test->swaps)
    std::swap(x, y);
  const Node *holds = applyTo(test->function, {x, y});
  bool negates = predicate == test->negation;
  return negates ? apply(Sfpu::AddScalar, apply(Sfpu::Neg, holds), 1) : holds;
}

/// `convert-linalg-to-plan` reduces by maxnumf on integers that are ordered as
/// the floats are. Returns what `value` flips to or from that order.
static Value matchOrderFlip(Value value) {
  Value bits, shifted;
  APInt sign, one;
  using matchers::m_Any;
  bool flips = matchPattern(
      value, m_Op<arith::XOrIOp>(m_Any(&bits),
                                 m_Op<arith::ShRUIOp>(
                                     m_Op<arith::ShRSIOp>(m_Any(&shifted),
                                                          m_ConstantInt(&sign)),
                                     m_ConstantInt(&one))));
  return flips && bits == shifted && sign == 31 && one == 1 ? bits : nullptr;
}

static bool isSameScalar(Value x, Value y) {
  Attribute first, second;
  return x == y || (matchPattern(x, m_Constant(&first)) &&
                    matchPattern(y, m_Constant(&second)) && first == second);
}

const Node *TileGraph::select(Operation *op) {
  Value yes = op->getOperand(1), no = op->getOperand(2);
  auto test = op->getOperand(0).getDefiningOp<arith::CmpFOp>();
  if (!test)
    return applyTo(Sfpu::Where, op->getOperands());
  bool greater = llvm::is_contained(
      {Predicate::OGT, Predicate::OGE, Predicate::UGT, Predicate::UGE},
      test.getPredicate());
  bool less = llvm::is_contained(
      {Predicate::OLT, Predicate::OLE, Predicate::ULT, Predicate::ULE},
      test.getPredicate());
  auto compares = [&](Value x, Value y) {
    return isSameScalar(test.getLhs(), x) && isSameScalar(test.getRhs(), y);
  };
  if ((greater || less) && (compares(yes, no) || compares(no, yes)))
    return applyTo(greater == compares(yes, no) ? Sfpu::Max : Sfpu::Min,
                   {yes, no});
  return applyTo(Sfpu::Where, op->getOperands());
}

/// Small whole powers are products, which is faster and exact in sign.
const Node *TileGraph::raise(Operation *op) {
  APFloat real(0.0);
  APInt whole;
  double exponent = 0;
  if (matchPattern(op->getOperand(1), m_ConstantFloat(&real)))
    exponent = real.convertToDouble();
  else if (matchPattern(op->getOperand(1), m_ConstantInt(&whole)))
    exponent = whole.signedRoundToDouble();
  else if (isa<math::FPowIOp>(op))
    return refuse(op);
  bool isProduct = exponent == 2 || exponent == 3;
  if (!isProduct && isa<math::PowFOp>(op))
    return applyTo(Sfpu::Pow, op->getOperands());
  const Node *base = translate(op->getOperand(0));
  if (!isProduct)
    return apply(Sfpu::Pow, {base, fill(static_cast<float>(exponent))});
  const Node *square = apply(Sfpu::Mul, {base, base});
  return exponent == 2 ? square : apply(Sfpu::Mul, {square, base});
}

const Node *TileGraph::translateOp(Operation *op) {
  auto as = [&](Sfpu function) {
    return [=, this](auto) { return applyTo(function, op->getOperands()); };
  };
  auto operand = [&] { return translate(op->getOperand(0)); };
  auto rounded = [&](llvm::RoundingMode mode) {
    return [=, this](auto) { return roundToWhole(operand(), mode); };
  };
  auto scaledLog = [&](float factor) {
    return [=, this](auto) {
      return apply(Sfpu::MulScalar, apply(Sfpu::Log, operand()), factor);
    };
  };
  using enum llvm::RoundingMode;
  return TypeSwitch<Operation *, const Node *>(op)
      .Case<arith::AddFOp>(as(Sfpu::Add))
      .Case<arith::SubFOp>(as(Sfpu::Sub))
      .Case<arith::MulFOp, arith::AndIOp>(as(Sfpu::Mul))
      .Case<arith::DivFOp>(as(Sfpu::Div))
      .Case<arith::NegFOp>(as(Sfpu::Neg))
      .Case<arith::MaximumFOp, arith::MaxNumFOp, arith::OrIOp>(as(Sfpu::Max))
      .Case<arith::XOrIOp>(as(Sfpu::Ne))
      .Case<arith::MinimumFOp, arith::MinNumFOp>(as(Sfpu::Min))
      .Case<math::AbsFOp>(as(Sfpu::Abs))
      .Case<math::ExpOp>(as(Sfpu::Exp))
      .Case<math::Exp2Op>(as(Sfpu::Exp2))
      .Case<math::LogOp>(as(Sfpu::Log))
      .Case<math::SqrtOp>(as(Sfpu::Sqrt))
      .Case<math::RsqrtOp>(as(Sfpu::Rsqrt))
      .Case<math::TanhOp>(as(Sfpu::Tanh))
      .Case<math::ErfOp>(as(Sfpu::Erf))
      .Case<math::SinOp>(as(Sfpu::Sin))
      .Case<math::CosOp>(as(Sfpu::Cos))
      .Case<math::FloorOp>(rounded(TowardNegative))
      .Case<math::CeilOp>(rounded(TowardPositive))
      .Case<math::TruncOp>(rounded(TowardZero))
      .Case<math::RoundOp>(rounded(NearestTiesToAway))
      .Case<math::RoundEvenOp>(rounded(NearestTiesToEven))
      .Case<math::Log2Op>(scaledLog(std::numbers::log2e_v<float>))
      .Case<math::Log10Op>(scaledLog(std::numbers::log10e_v<float>))
      .Case([&](math::ExpM1Op) { return expm1(operand()); })
      .Case([&](math::Log1pOp) { return log1p(operand()); })
      .Case<math::PowFOp, math::FPowIOp>([&](auto) { return raise(op); })
      .Case([&](math::FmaOp fma) -> const Node * {
        const Node *product = applyTo(Sfpu::Mul, {fma.getA(), fma.getB()});
        return product ? combine(Sfpu::Add, product, translate(fma.getC()))
                       : nullptr;
      })
      .Case([&](arith::CmpFOp) { return compare(op); })
      .Case([&](arith::SelectOp) { return select(op); })
      .Case([&](arith::ExtFOp) { return operand(); })
      .Case([&](arith::TruncFOp narrow) {
        return narrow.getRoundingmode() ? refuse(op)
                                        : translate(narrow.getIn());
      })
      .Case([&](arith::UIToFPOp convert) {
        return convert.getIn().getType().isInteger(1)
                   ? translate(convert.getIn())
                   : refuse(op);
      })
      .Case([&](arith::BitcastOp bitcast) {
        Value key = matchOrderFlip(bitcast.getIn());
        return key ? translate(key) : refuse(op);
      })
      .Default(refuse);
}

/// The float whose place in the order is `key`, where NaN has the last place.
static Value matchOrderKey(Value key) {
  auto select = key.getDefiningOp<arith::SelectOp>();
  Value bits = select ? matchOrderFlip(select.getFalseValue()) : nullptr;
  auto bitcast = bits ? bits.getDefiningOp<arith::BitcastOp>() : nullptr;
  auto isNan =
      bitcast ? select.getCondition().getDefiningOp<arith::CmpFOp>() : nullptr;
  bool matches = isNan && isNan.getPredicate() == Predicate::UNO &&
                 isNan.getLhs() == bitcast.getIn() &&
                 isNan.getRhs() == bitcast.getIn();
  return matches ? bitcast.getIn() : nullptr;
}

/// The `x` of a signed `max(x, 0)`, which may be written as a selection.
static Value matchIntegerRelu(Operation *op) {
  auto besideZero = [](Value x, Value y) {
    return matchPattern(y, m_Zero())   ? x
           : matchPattern(x, m_Zero()) ? y
                                       : Value();
  };
  if (auto maximum = dyn_cast<arith::MaxSIOp>(op))
    return besideZero(maximum.getLhs(), maximum.getRhs());
  auto select = dyn_cast<arith::SelectOp>(op);
  auto test =
      select ? select.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
  if (!test)
    return nullptr;
  Value greater = test.getLhs(), less = test.getRhs();
  using enum arith::CmpIPredicate;
  if (!llvm::is_contained({sgt, sge, slt, sle}, test.getPredicate()))
    return nullptr;
  if (llvm::is_contained({slt, sle}, test.getPredicate()))
    std::swap(greater, less);
  return isSameScalar(select.getTrueValue(), greater) &&
                 isSameScalar(select.getFalseValue(), less)
             ? besideZero(greater, less)
             : nullptr;
}

const Node *TileGraph::translateInteger(Value value) {
  Operation *op = value.getDefiningOp();
  if (value.getType().isInteger(32)) {
    if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
      return applyInteger(Sfpu::FillInt, {},
                          static_cast<int32_t>(constant.getSExtValue()));
    auto remember = [&](const Node *node) { return known[value] = node; };
    if (isa<arith::AddIOp>(op))
      return remember(applyTo(Sfpu::AddInt, op->getOperands()));
    if (isa<arith::SubIOp>(op))
      return remember(applyTo(Sfpu::SubInt, op->getOperands()));
    if (Value input = matchIntegerRelu(op))
      return remember(applyTo(Sfpu::ReluInt, input));
  }
  op->emitOpError("cannot run on Tensix, where an integer contraction may be "
                  "followed only by addi, subi and a ReLU, in i32");
  return nullptr;
}

const Node *TileGraph::translate(Value value) {
  if (const Node *node = known.lookup(value))
    return node;
  if (dst == Format::I32)
    return recurse([&] { return translateInteger(value); });
  // A constant is filled afresh for each use, and so holds no slot in between.
  if (APFloat constant(0.0); matchPattern(value, m_ConstantFloat(&constant)))
    return fill(static_cast<float>(constant.convertToDouble()));
  if (APInt truth; value.getType().isInteger(1) &&
                   matchPattern(value, m_ConstantInt(&truth)))
    return fill(truth.getBoolValue());
  if (Value real = matchOrderKey(value))
    return recurse([&] { return translate(real); });
  Type type = value.getType();
  if (!type.isF32() && !type.isBF16() && !type.isF16() && !type.isInteger(1))
    return refuse(value.getDefiningOp());
  const Node *node =
      recurse([&] { return translateOp(value.getDefiningOp()); });
  return known[value] = type.isBF16()  ? roundToBf16(node)
                        : type.isF16() ? roundToF16(node)
                                       : node;
}

const Node *TileGraph::applyStages(ArrayRef<Plan::Stage> stages,
                                   const Node *input, Location loc) {
  for (const Plan::Stage &stage : stages) {
    if (!input)
      break;
    if (const auto *map = std::get_if<Plan::Map>(&stage)) {
      known[map->body->getArgument(0)] = input;
      for (auto [index, operand] : llvm::enumerate(map->operands))
        known[map->body->getArgument(index + 1)] = read(&operand);
      input = translate(map->body->getTerminator()->getOperand(0));
    } else if (Type type = std::get<Plan::Cast>(stage).type; type.isBF16()) {
      input = roundToBf16(input);
    } else if (type.isF16()) {
      input = &stage == &stages.back() ? input : roundToF16(input);
    } else {
      emitError(loc) << "this cast cannot run on Tensix, which has no " << type
                     << " results";
      return nullptr;
    }
  }
  return input;
}
