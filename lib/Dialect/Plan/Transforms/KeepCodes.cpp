//===- KeepCodes.cpp - Weights that the program makes from codes ----------===//

#include "Quantize.h"

#include "logos/Analysis/Loops.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

static const Plan::Operand &getGivenCodes(const Plan &view) {
  return **llvm::find_if(view.getOperands(), changesWithinRuns);
}

std::optional<GivenCodes> GivenCodes::find(const Matrix &weights) {
  auto nest = weights.operand.value.getDefiningOp<NestOp>();
  if (!nest || weights.depthLoops.size() != 1)
    return std::nullopt;
  Plan source = Plan::of(nest);
  if (!source.dequantizes())
    return std::nullopt;
  // The longest group in which nothing but the codes varies.
  for (int64_t size = weights.depth; size > 1; --size) {
    if (weights.depth % size != 0)
      continue;
    Plan reader{.loops = weights.rowLoops, .input = weights.operand};
    reader.loops.push_back(weights.depthLoops.front());
    reader.result.strides.resize(reader.loops.size());
    if (size != weights.depth)
      cutLoop(reader, reader.loops.size() - 1, size);
    std::optional<LoopMap> map = follow(reader, reader.input, source);
    if (!map || reader.loops.back().extent != size)
      continue;
    GivenCodes given;
    given.view = source;
    given.view.loops = reader.loops;
    given.rows = weights.rows;
    given.depth = weights.depth;
    for (Plan::Operand *operand : given.view.getOperands())
      *operand = map->apply(*operand);
    if (llvm::count_if(given.view.getOperands(), changesWithinRuns) == 1 &&
        getGivenCodes(given.view).holdsCodes())
      return given;
  }
  return std::nullopt;
}

namespace {
/// How a weight follows from its code, if that is by a linear function.
struct LinearForm {
  static std::optional<LinearForm> of(const Plan &view);

  /// Whether the map takes the bits of a signed code as unsigned.
  bool dropsSign = false;
  bool hasOffset = false;
};
} // namespace

std::optional<LinearForm> LinearForm::of(const Plan &view) {
  const Plan::Operand &codes = getGivenCodes(view);
  unsigned bits = codes.storedType.getIntOrFloatBitWidth();
  Block *body = std::get<Plan::Map>(view.stages.front()).body;
  SmallVector<const Plan::Operand *> operands = view.getOperands();
  Value value =
      body->getArgument(llvm::find(operands, &codes) - operands.begin());
  auto [low, high] = codes.getRange();
  if (high - low >= int64_t(1) << bits)
    return std::nullopt;

  LinearForm form{.hasOffset = low + high != -1};
  for (; value.hasOneUse(); value = value.user_begin()->getResult(0)) {
    OpOperand &use = *value.use_begin();
    if (isa<logos::YieldOp>(use.getOwner()))
      return form;
    // Arithmetic in the codes' own width could wrap.
    bool isNarrow = value.getType().isInteger(bits);
    bool isLinear =
        TypeSwitch<Operation *, bool>(use.getOwner())
            .Case([&](arith::TruncIOp op) {
              unsigned width = op.getType().getIntOrFloatBitWidth();
              return width > bits ||
                     (width == bits && isa<BlockArgument>(value) &&
                      !hasZeroPoint(codes));
            })
            .Case<arith::ExtUIOp, arith::UIToFPOp>([&](auto) {
              form.dropsSign = low < 0;
              form.hasOffset = true;
              return isNarrow || (isa<BlockArgument>(value) && low >= 0);
            })
            .Case<arith::ExtSIOp, arith::SIToFPOp>(
                [&](auto) { return !isNarrow || low < 0; })
            .Case<arith::AddIOp, arith::SubIOp, arith::AddFOp, arith::SubFOp>(
                [&](auto) {
                  form.hasOffset = true;
                  return !isNarrow;
                })
            .Case([&](arith::DivFOp) { return use.getOperandNumber() == 0; })
            .Default(llvm::IsaPred<arith::MulFOp, arith::NegFOp, arith::ExtFOp,
                                   arith::TruncFOp>);
    if (!isLinear)
      break;
  }
  return std::nullopt;
}

bool GivenCodes::suitIntegers() const {
  return view.loops.back().extent >= QuantizeOp::kRun && LinearForm::of(view);
}

Codes GivenCodes::build(ImplicitLocOpBuilder &b) const {
  LinearForm form = *LinearForm::of(view);
  const Plan::Operand &given = getGivenCodes(view);
  unsigned bits = given.storedType.getIntOrFloatBitWidth();
  int64_t half = int64_t(1) << (bits - 1),
          middle = given.getRange().first + half;
  Codes codes{Grouping(depth, view.loops.back().extent, /*inBlocks=*/true)};
  const Grouping &grouping = codes.grouping;
  codes.haveShortSums = bits == 4;

  // The kept codes are signed, and 0 is the middle of their range.
  SmallVector<Plan::Loop> loops = view.loops;
  loops.back().extent = grouping.pitch;
  NestBuilder n(b.getLoc());
  Value code = n.apply<arith::SubIOp>(n.read(given),
                                      double(form.dropsSign ? half : middle));
  Type type = b.getIntegerType(bits);
  codes.codes = buildPreparation(
      b, n.finish(n.narrow(code, type), view.loops, getDenseStrides(loops),
                  RankedTensorType::get({rows, grouping.count, grouping.pitch},
                                        type)));

  // The program's own map, run on a few codes, gives the scale and the offset.
  loops.back().extent = 1;
  auto tabulate = [&](int64_t high, std::optional<int64_t> low) {
    NestBuilder m(b.getLoc());
    Value first = m.read(given);
    auto weigh = [&](int64_t kept) {
      int64_t read = form.dropsSign ? llvm::SignExtend64(kept + half, bits)
                                    : kept + middle;
      return m.widen(m.emit(view, [&](const Plan::Operand &operand) {
        return &operand == &given ? m.like(first, double(read))
                                  : m.read(operand);
      }));
    };
    Value value = weigh(high);
    if (low)
      value = m.apply<arith::DivFOp>(m.apply<arith::SubFOp>(value, weigh(*low)),
                                     double(high - *low));
    return buildPreparation(
        b, m.finish(
               value, loops, getDenseStrides(loops),
               RankedTensorType::get({rows, grouping.count}, b.getF32Type())));
  };
  codes.scales =
      form.hasOffset ? tabulate(half - 1, -half) : tabulate(1, std::nullopt);
  if (form.hasOffset)
    codes.offsets = tabulate(0, std::nullopt);
  return codes;
}
