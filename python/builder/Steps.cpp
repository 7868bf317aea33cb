//===- Steps.cpp - Makes the op that a Step asks for ----------------------===//
//
// The dialect's own builders infer each result. A mapping that the caller gave
// then replaces the inferred one, so that the verifier words any mistake.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

#include "StepReader.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using python::Step;

/// The live digits of `mapping` that `other` lacks, in their order.
static Mapping subtract(const Mapping &mapping, const DigitSet &other) {
  SmallVector<Digit> digits;
  Mapping opened = mapping.hasWindow() ? Mapping::of(mapping.runs()) : mapping;
  for (const Digit &digit : opened.digits()) {
    if (digit.isPadding())
      continue;
    DigitSet whole(digit), rest = whole.subtract(other);
    if (rest == whole)
      digits.push_back(digit);
    else
      for (const Run &run : rest.runs())
        digits.push_back({run, Count(run.count())});
  }
  return Mapping(digits);
}

/// Deletes the digits of the axes in `folded`, or turns them into padding.
static Mapping foldAxes(const Mapping &mapping, const DigitSet &folded,
                        bool leavePadding = false) {
  SmallVector<Mapping, 0> parts;
  for (const Digit &digit : mapping.digits()) {
    if (digit.isPadding() || folded.intersect(DigitSet(digit)).empty())
      parts.emplace_back(ArrayRef(digit));
    else if (leavePadding)
      parts.push_back(Mapping().resize(digit.extent));
  }
  return Mapping::join(parts);
}

namespace {
/// If a clause cannot be read, the op is made anyway, and erased.
class StepMaker : python::StepReader {
public:
  StepMaker(OpBuilder &builder, AxesAttr axes, const Step &step,
            ValueRange operands)
      : StepReader(builder, axes, step), operands(operands) {}

  Value make() {
    if (step.op == "argument")
      return makeArgument();
    if (step.op == "index")
      return arith::IndexCastOp::create(
          b, b.getIndexType(),
          b.getInsertionBlock()->addArgument(b.getI64Type(), b.getLoc()));
    if (step.op == "zeros")
      return makeZeros();
    input = operands.front();
    if (skipsSum())
      return {};
    Value result = makeOp();
    if (auto type = dyn_cast<MappedType>(result.getType()))
      result.setType(withFrame(type, applyGiven(type.getFrame())));
    if (!hasFailed)
      return result;
    result.getDefiningOp()->erase();
    return {};
  }

private:
  /// The digits of "over". Without it, the result's mappings must say what is
  /// folded.
  DigitSet getFolded(bool foldsAll = false) {
    if (!find("over") && !find("time") && !find("packet") && !find("slice"))
      fail("{0} needs the axes to fold, as over=, or the result's mappings",
           step.op);
    Mapping over = getMapping("over").value_or(Mapping());
    DigitSet folded = DigitSet::of(over),
             beyond = DigitSet::of({in().chip, in().cluster});
    for (const Run &run : over.runs())
      if (DigitSet whole(Run{run.axis, 1, run.axis.size});
          !folded.contains(whole.subtract(beyond)))
        fail("over takes whole axes; for '{0}', give the result's mappings",
             run.str());
    if (DigitSet missed = folded.intersect(beyond); foldsAll && !missed.empty())
      fail("{0} cannot fold '{1}', which is in the chip or the cluster; give "
           "over='{2}', and fold chips with chip_reduce",
           step.op, missed.str(), folded.subtract(beyond).str());
    return folded;
  }

  Type withFrame(MappedType type, const Frame &frame) {
    Type element = type.getElementType();
    return TypeSwitch<Type, Type>(type)
        .Case([&](StreamType stream) {
          return b.getType<StreamType>(stream.getPosition(), element, axes,
                                       frame);
        })
        .Case<DmType, TrfType, VrfType>([&](auto stored) {
          return b.getType<decltype(stored)>(element, axes, frame);
        });
  }

  const Frame &in() const { return frameOf(input); }
  Type inputElement() const { return typeOf(input).getElementType(); }

  /// Only the ops that sum can infer a type from a stream that has rows.
  bool skipsSum() {
    auto stream = dyn_cast<StreamType>(input.getType());
    if (!stream || stream.getFrame().row.size() == 1 || step.op == "contract" ||
        step.op == "accumulate")
      return false;
    fail("{0} cannot follow {1}: align is followed by contract, and that by "
         "accumulate",
         step.op, stringifyEnum(stream.getPosition()));
    return true;
  }

  Value makeArgument() {
    Type type = getTensorType(b.getF32Type());
    return hasFailed ? Value()
                     : b.getInsertionBlock()->addArgument(type, b.getLoc());
  }

  Value makeZeros() {
    RankedTensorType type = getTensorType(b.getF32Type());
    if (type.getElementType().isUnsignedInteger())
      type = type.clone(b.getI8Type());
    return hasFailed ? Value()
                     : arith::ConstantOp::create(b, b.getZeroAttr(type));
  }

  template <typename Op>
  Value makePlain() {
    return Op::create(b, input);
  }

  Value makeOp() {
    return (
        this->*llvm::StringSwitch<Value (StepMaker::*)()>(step.op)
                   .Case("to_dm", &StepMaker::makeToDm)
                   .Case("from_dm", &StepMaker::makeFromDm)
                   .Case("fetch", &StepMaker::makeFetch)
                   .Case("switch", &StepMaker::makeSwitch)
                   .Case("collect", &StepMaker::makePlain<CollectOp>)
                   .Case("to_trf", &StepMaker::makeToTrf)
                   .Case("to_vrf", &StepMaker::makeToVrf)
                   .Case("align", &StepMaker::makeAlign)
                   .Case("contract", &StepMaker::makeContract)
                   .Case("accumulate", &StepMaker::makeAccumulate)
                   .Case("vector_init", &StepMaker::makePlain<VectorInitOp>)
                   .Case("vector_map", &StepMaker::makeMap)
                   .Case("vector_reduce", &StepMaker::makeReduce)
                   .Case("vector_final", &StepMaker::makePlain<VectorFinalOp>)
                   .Case("cast", &StepMaker::makeCast)
                   .Case("transpose", &StepMaker::makeTranspose)
                   .Case("tile", &StepMaker::makeTile)
                   .Case("commit_view", &StepMaker::makeCommitView)
                   .Case("dma_gather", &StepMaker::makeGather)
                   .Case("dma_scatter", &StepMaker::makeScatter)
                   .Case("chip_reduce", &StepMaker::makeChipReduce)
                   .Case("chip_gather", &StepMaker::makeChipGather)
                   .Case("chip_scatter", &StepMaker::makeChipScatter)
                   .Case("commit", &StepMaker::makeCommit))();
  }

  Value makeToDm() {
    Mapping layout = getMapping("layout").value_or(Mapping());
    Frame frame = applyGiven({});
    frame.element = subtract(
        layout, DigitSet::of({frame.chip, frame.cluster, frame.slice}));
    Type element = getDtype(cast<TensorType>(input.getType()).getElementType());
    return ToDmOp::create(b, b.getType<DmType>(element, axes, frame), input,
                          layout.str());
  }

  Value makeFromDm() {
    return FromDmOp::create(b, getTensorType(inputElement()), input,
                            getMapping("layout").value_or(Mapping()).str());
  }

  Value makeFetch() {
    // Whichever of the two is left out takes the rest of the element.
    Frame given = applyGiven({});
    Mapping rest =
        subtract(in().element, DigitSet::of({given.time, given.packet}));
    return FetchOp::create(b, input, find("packet") ? rest : Mapping(), rest,
                           getDtype(inputElement()),
                           getInteger("zero_point", INT32_MIN).value_or(0));
  }

  Value makeSwitch() {
    std::optional<SwitchConfig> config = getKeyword<SwitchConfig>("config");
    std::optional<int64_t> s1 = getInteger("s1"), s0 = getInteger("s0"),
                           t0 = getInteger("t0");
    bool isRouted = config && config != SwitchConfig::Custom && s1 && s0;
    auto op =
        isRouted ? SwitchOp::create(b, input, *config, *s1, *s0, t0.value_or(1))
                 : SwitchOp::create(b, input, SwitchConfig::Transpose, 1, 1);
    op.setConfig(config);
    op.setS1(s1);
    op.setS0(s0);
    op.setT0(t0);
    op.setRing(getInteger("ring"));
    return op;
  }

  Value makeToTrf() {
    Count rows = getMapping("row").value_or(Mapping()).size();
    bool divides = rows <= INT64_MAX && in().time.isDivisibleBy(rows);
    auto op = ToTrfOp::create(b, input, divides ? int64_t(rows) : 1);
    op.setAddress(getKeyword<TrfAddress>("address"));
    return op;
  }

  Value makeToVrf() {
    auto op = ToVrfOp::create(b, input);
    op.setAddress(getInteger("address", 0));
    return op;
  }

  /// Whether the upper flit holds the next of `steps`, rather than padding.
  bool joinsFlits(const Mapping &steps) {
    if (std::optional<Mapping> time = getMapping("time"))
      return time->size() != steps.size();
    if (std::optional<Mapping> packet = getMapping("packet"))
      return packet->isDivisibleBy(Count(2)) &&
             (*packet / (packet->size() / 2)).strip().size() == 2;
    // By default, only where that continues the lanes' axis.
    ArrayRef<Digit> slow = steps.digits(), fast = in().packet.digits();
    return !slow.empty() && !fast.empty() && slow.back().extent % 2 == 0 &&
           slow.back().axis == fast.front().axis;
  }

  Value makeAlign() {
    Value weights = operands[1];
    Mapping repeat = subtract(frameOf(weights).element,
                              DigitSet::of({in().time, in().packet}));
    return AlignOp::create(b, input, weights,
                           joinsFlits(Mapping::join({in().time, repeat})),
                           repeat);
  }

  Value makeContract() {
    auto op = ContractOp::create(b, input, /*summedLanes=*/1);
    op.getResult().setType(cast<StreamType>(
        withFrame(op.getType(), in().stream(in().time, {}, in().row))));
    setKnobs(op);
    op.setProduct(getKeyword<Product>("product"));
    return op;
  }

  Value makeAccumulate() {
    auto op = AccumulateOp::create(b, input,
                                   getKeyword<AccumulateKind>("kind").value_or(
                                       AccumulateKind::Interleaved),
                                   foldAxes(in().time, getFolded()));
    setKnobs(op);
    return op;
  }

  Value makeScalar(OpBuilder &builder, const python::ScalarStep &scalar,
                   ArrayRef<Value> values) {
    OperationState state(python::locate(scalar.place, b.getContext()),
                         scalar.op);
    Type type = *findType(scalar.type);
    state.addTypes(type);
    for (unsigned number : scalar.operands)
      state.addOperands(values[number]);
    if (const auto *real = std::get_if<double>(&scalar.literal))
      state.addAttribute("value", b.getFloatAttr(type, *real));
    if (const auto *integer = std::get_if<int64_t>(&scalar.literal)) {
      if (scalar.operands.empty())
        state.addAttribute("value", b.getIntegerAttr(type, *integer));
      else
        state.addAttribute("predicate", b.getI64IntegerAttr(*integer));
    }
    return builder.create(state)->getResult(0);
  }

  Value makeMap() {
    return VectorMapOp::create(
        b, input, operands.drop_front(),
        [&](OpBuilder &builder, ValueRange arguments) {
          SmallVector<Value> values(arguments);
          for (const auto &scalar : ArrayRef(step.region).drop_back())
            values.push_back(makeScalar(builder, scalar, values));
          return values[step.region.back().operands.front()];
        });
  }

  Value makeReduce() {
    DigitSet folded = getFolded(/*foldsAll=*/true);
    auto op = VectorReduceOp::create(
        b, input, getKeyword<ReduceKind>("kind").value_or(ReduceKind::Add),
        foldAxes(in().time, folded),
        !folded.intersect(DigitSet::of(in().packet)).empty());
    Frame frame = op.getType().getFrame();
    frame.slice = foldAxes(frame.slice, folded, /*leavePadding=*/true);
    op.getResult().setType(cast<StreamType>(withFrame(op.getType(), frame)));
    setKnobs(op);
    return op;
  }

  Value makeCast() {
    return CastOp::create(b, input, getDtype(inputElement()));
  }

  Value makeTranspose() {
    return TransposeOp::create(b, input,
                               getMapping("lanes").value_or(Mapping()));
  }

  Value makeCommit() {
    return CommitOp::create(b, input,
                            Mapping::join({in().time, in().packet.strip()}));
  }

  StringRef getAlong() { return *find("along"); }
  DmType getStored(const Frame &frame) {
    return b.getType<DmType>(inputElement(), axes, frame);
  }

  /// The operand's element, where `replace` gives what stands for each digit of
  /// "along".
  Frame
  replaceAlong(function_ref<Mapping(size_t number, const Run &digit)> replace) {
    Mapping element = in().element;
    SmallVector<Run> along = getMapping("along").value_or(Mapping()).runs();
    for (auto [number, digit] : llvm::enumerate(along)) {
      SmallVector<Mapping, 0> parts;
      for (const Run &run : element.rejoin().runs()) {
        std::optional<Run> common = overlap(run, digit);
        if (!common) {
          parts.push_back(Mapping::of(run));
          continue;
        }
        if (common->end < run.end)
          parts.push_back(Mapping::of(Run{run.axis, common->end, run.end}));
        if (common->step == digit.step)
          parts.push_back(replace(number, digit));
        if (run.step < common->step)
          parts.push_back(Mapping::of(Run{run.axis, run.step, common->step}));
      }
      element = Mapping::join(parts);
    }
    return in().stored(element);
  }

  Value makeTile() {
    Frame frame = replaceAlong([&](size_t number, const Run &digit) {
      int64_t length =
          step.shape && number < step.shape->size() ? (*step.shape)[number] : 1;
      if (length > digit.count())
        fail("a tile of {0} does not fit in the {1} coordinates of '{2}'",
             length, digit.count(), digit.str());
      return Mapping::of(digit).resize(length);
    });
    if (step.shape && step.shape->size() != step.starts.size())
      fail("a tile needs a length for each start");
    return TileOp::create(b, getStored(frame), input, operands.drop_front(),
                          getAlong(), listStarts());
  }

  SmallVector<int64_t> listStarts() const {
    return llvm::map_to_vector(step.starts, [](std::optional<int64_t> start) {
      return start.value_or(ShapedType::kDynamic);
    });
  }

  Value makeCommitView() {
    return CommitViewOp::create(b, operands[1].getType(), input, operands[1],
                                operands.drop_front(2), getAlong(),
                                listStarts());
  }

  Value makeGather() {
    DigitSet rest =
        DigitSet::of(in().element)
            .subtract(DigitSet::of(getMapping("along").value_or(Mapping())));
    Frame frame = replaceAlong([&](size_t, const Run &) {
      return subtract(frameOf(operands[1]).element, rest);
    });
    return DmaGatherOp::create(b, getStored(frame), input, operands[1],
                               getAlong());
  }

  Value makeScatter() {
    return DmaScatterOp::create(b, operands[1].getType(), input, operands[1],
                                operands[2], getAlong());
  }

  /// The frame on the given chips, or else on padding. With `gathers`, the
  /// digits that leave the chip lead the element.
  DmType getOnChips(bool gathers) {
    Frame frame = in();
    frame.chip =
        getMapping("chip").value_or(Mapping().resize(in().chip.size()));
    Mapping held =
        gathers ? Mapping::join({Mapping::of(in().chip.runs()), in().element})
                : in().element;
    frame.element = subtract(held, DigitSet::of(frame.chip));
    return getStored(frame);
  }

  Value makeChipReduce() {
    return ChipReduceOp::create(
        b, getOnChips(/*gathers=*/false), input,
        getKeyword<ReduceKind>("kind").value_or(ReduceKind::Add));
  }
  Value makeChipGather() {
    return ChipGatherOp::create(b, getOnChips(/*gathers=*/true), input);
  }
  Value makeChipScatter() {
    return ChipScatterOp::create(b, getOnChips(/*gathers=*/false), input);
  }

  ValueRange operands;
  Value input;
};
} // namespace

Value python::makeStep(OpBuilder &builder, AxesAttr axes, const Step &step,
                       ValueRange operands) {
  return StepMaker(builder, axes, step, operands).make();
}
