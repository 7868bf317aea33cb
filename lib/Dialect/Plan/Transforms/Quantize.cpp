//===- Quantize.cpp - Rewrites layers as their knobs ask ------------------===//

#include "Quantize.h"

#include "Fuse.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/Layers.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos::plan {
#define GEN_PASS_DEF_QUANTIZEPASS
#include "logos/Dialect/Plan/Transforms/Passes.h.inc"
} // namespace logos::plan

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// `tensor`, which has `length` elements for each row of `side`, as the loops
/// that the contraction keeps walk it, and then by `further` strides.
static Plan::Operand walkRows(Value tensor, const Matrix &side, int64_t length,
                              ArrayRef<int64_t> further) {
  Plan::Operand operand = Plan::Operand::of(tensor, side.rowSteps);
  for (int64_t &stride : operand.strides)
    stride *= length;
  llvm::append_range(operand.strides, further);
  return operand;
}

/// It also folds the last `taps` loops that `plan` keeps.
static NestOp buildContraction(ImplicitLocOpBuilder &b, Plan plan,
                               size_t taps = 0) {
  for (Plan::Loop &loop : MutableArrayRef(plan.loops).take_back(taps + 1))
    loop.folded = true;
  pairSides(plan);
  return dropSingleLoops(plan).build(b, b.getLoc());
}

static void dropQuantization(Knobs &knobs) {
  knobs.weights.reset();
  knobs.activations.reset();
  knobs.group.reset();
}

/// `plan` with other sides, which it sums along one loop of `depth`.
static Plan replaceSides(Plan plan, int64_t depth, const Plan::Operand &first,
                         const Plan::Operand &second) {
  llvm::erase_if(plan.loops,
                 [](const Plan::Loop &loop) { return loop.folded; });
  for (Plan::Operand *operand : plan.getAccesses()) {
    operand->strides.truncate(plan.loops.size());
    operand->strides.push_back(0);
  }
  plan.loops.push_back({"K", depth, /*folded=*/true});
  plan.input = first;
  plan.contraction->weights = second;
  dropQuantization(plan.contraction->knobs);
  return plan;
}

/// The nests that multiply the activations as they are, the contraction last.
static SmallVector<NestOp> multiplyFloats(ImplicitLocOpBuilder &b,
                                          const Plan &plan,
                                          const Matrix &activations,
                                          const Matrix &weights,
                                          const Codes &codes) {
  const Grouping &grouping = codes.grouping;
  int64_t depth = grouping.getPaddedDepth();
  Plan::Operand rows =
      plan.input.changesRarely() ? plan.contraction->weights : plan.input;
  if (grouping.pads() || activations.depthLoops.size() > 1) {
    rows = walkRows(activations.layOut(b, grouping, b.getF32Type()),
                    activations, depth, 1);
  } else {
    rows.strides.resize(activations.rowSteps.size());
    rows.strides.push_back(activations.operand.strides.back());
  }

  // A kernel wants a scale for each part of a long group, unless that is all of
  // K.
  int64_t part = grouping.count == 1
                     ? depth
                     : std::min(grouping.pitch, Grouping::kLongGroup);
  while (grouping.pitch % part != 0)
    --part;
  int64_t groups = weights.rows * grouping.count, parts = grouping.pitch / part;
  Value scales = codes.scales;
  if (parts > 1)
    scales = buildCopy(
        b, Plan::Operand::of(scales, {1, 0}),
        {{.extent = groups}, {.extent = parts}}, {parts, 1},
        RankedTensorType::get(groups * parts, getElementTypeOrSelf(scales)));
  NestBuilder n(b.getLoc());
  Value code = n.read(Plan::Operand::of(codes.codes, {part, 1}));
  Value weight =
      n.apply<arith::MulFOp>(arith::SIToFPOp::create(n, b.getF32Type(), code),
                             n.read(Plan::Operand::of(scales, {1, 0})));
  NestOp floats =
      n.finish(weight, {{.extent = groups * parts}, {.extent = part}},
               {part, 1},
               RankedTensorType::get({weights.rows, depth}, b.getF32Type()))
          .build(b, b.getLoc());
  floats->setDiscardableAttr(kPreparesAttr, b.getUnitAttr());
  return {floats,
          buildContraction(b,
                           replaceSides(plan, depth, rows,
                                        walkRows(floats, weights, depth, 1)),
                           weights.taps)};
}

/// The same for activations that `rounded` has made integers.
static SmallVector<NestOp>
multiplyIntegers(ImplicitLocOpBuilder &b, const Plan &plan,
                 const Matrix &activations, QuantizeOp rounded,
                 const Matrix &weights, const Codes &codes) {
  constexpr int64_t kBlock = QuantizeOp::kBlock;
  const Grouping &grouping = codes.grouping;
  int64_t depth = grouping.getPaddedDepth(), blocks = depth / kBlock;
  int64_t groupBlocks = grouping.pitch / kBlock;
  Plan products = replaceSides(
      plan, kBlock,
      walkRows(rounded.getValues(), activations, depth,
               {grouping.pitch, kBlock, 1}),
      walkRows(codes.codes, weights, depth, {grouping.pitch, kBlock, 1}));
  products.loops.insert(products.loops.end() - 1,
                        {{"Group", grouping.count}, {"Block", groupBlocks}});

  Region body;
  Plan::Map map{&body.emplaceBlock()};
  NestBuilder n(b.getLoc());
  n.setInsertionPointToEnd(map.body);
  auto read = [&](Plan::Operand operand) {
    widenTo(operand, b.getF32Type());
    map.operands.push_back(std::move(operand));
    return Value(map.body->addArgument(b.getF32Type(), b.getLoc()));
  };
  Value sum = arith::SIToFPOp::create(
      n, b.getF32Type(), map.body->addArgument(b.getI32Type(), b.getLoc()));
  Value term = n.apply<arith::MulFOp>(
      sum, read(walkRows(codes.scales, weights, grouping.count, {1, 0, 0})));
  if (codes.offsets) {
    Value offset =
        read(walkRows(codes.offsets, weights, grouping.count, {1, 0, 0}));
    term = math::FmaOp::create(n,
                               read(walkRows(rounded.getTotals(), activations,
                                             blocks, {groupBlocks, 1, 0})),
                               offset, term);
  }
  logos::YieldOp::create(n, term);
  products.stages = {map};
  products.destination = nullptr;
  products.result = {.storedType = b.getF32Type(),
                     .strides = getDenseStrides(products.loops)};
  products.resultType =
      RankedTensorType::get(products.countWritten(), b.getF32Type());
  NestOp terms = buildContraction(b, products);
  if (codes.haveShortSums)
    terms->setDiscardableAttr(kShortSumsAttr, b.getUnitAttr());

  Plan::Operand byBlock =
      Plan::Operand::of(terms, ArrayRef(products.result.strides).drop_back(3));
  byBlock.strides.push_back(1);
  return {terms,
          buildContraction(b,
                           replaceSides(plan, blocks, byBlock,
                                        walkRows(rounded.getScales(),
                                                 activations, blocks, 1)),
                           weights.taps)};
}

namespace {
/// Layers that share weights or activations share their integers too.
class LayerRewriter {
  using Key = std::pair<std::vector<int64_t>, std::array<int64_t, 3>>;

public:
  void rewrite(NestOp nest) {
    Plan plan = Plan::of(nest);
    std::optional<Layer> layer = Layer::match(plan);
    if (!layer)
      return;
    Knobs knobs = layer->honour(plan.getKnobs());
    std::optional<Convolution> convolution =
        layer->hasCodes ? std::nullopt : Convolution::match(plan);
    if (convolution)
      plan = convolution->plan;
    Matrix weights =
        convolution ? Matrix(plan, plan.contraction->weights, convolution->taps)
                    : Matrix(plan, layer->weights);
    Matrix activations = convolution ? Matrix::ofPixels(*convolution)
                                     : Matrix(plan, layer->activations);
    std::optional<Codes> codes;
    if (!spellQuantization(knobs).empty())
      codes = getCodes(weights, knobs);
    auto type = cast<ShapedType>(layer->weights.value.getType());
    if (layer->isTied && !layer->hasCodes && type.getRank() == 2)
      if (Matrix table(layer->weights.value); table.hasRowsOf(weights))
        tied.try_emplace(layer->weights.value,
                         codes ? std::optional(getCodes(table, knobs))
                               : std::nullopt);
    if (!codes)
      return;

    ImplicitLocOpBuilder b(nest.getLoc(), nest);
    SmallVector<NestOp> nests =
        quantizesActivations(knobs)
            ? multiplyIntegers(b, plan, activations,
                               getRounded(b, activations, codes->grouping),
                               weights, *codes)
            : multiplyFloats(b, plan, activations, weights, *codes);
    nest.replaceAllUsesWith(nests.back().getResult());
    nest.erase();
    enclose(nests, std::nullopt);
  }

  DenseMap<Value, std::optional<Codes>> tied;

private:
  const Codes &getCodes(const Matrix &weights, const Knobs &knobs) {
    bool forIntegers = quantizesActivations(knobs);
    unsigned bits = !quantizesWeights(knobs)            ? 0
                    : knobs.weights == WeightFormat::I4 ? 4
                                                        : 8;
    Key key{weights.getKey(), {bits, knobs.group.value_or(0), forIntegers}};
    if (auto known = allCodes.find(key); known != allCodes.end())
      return known->second;
    Value tensor = weights.operand.value;
    ImplicitLocOpBuilder b(tensor.getLoc(), tensor.getContext());
    b.setInsertionPointAfterValue(tensor);
    return allCodes
        .try_emplace(key, bits == 0
                              ? GivenCodes::find(weights)->build(b)
                              : chooseCodes(b, weights,
                                            Grouping(weights.depth,
                                                     *knobs.group, forIntegers),
                                            bits, forIntegers))
        .first->second;
  }

  QuantizeOp getRounded(ImplicitLocOpBuilder &b, const Matrix &activations,
                        const Grouping &grouping) {
    int64_t depth = grouping.getPaddedDepth();
    QuantizeOp &op = allRounded[{activations.getKey(),
                                 {depth, grouping.pads() ? grouping.size : 0}}];
    if (op && op->getBlock() == b.getBlock())
      return op;
    SmallVector<int64_t> shape, rows;
    SmallVector<Value> limits;
    for (const Plan::Loop &loop : activations.rowLoops) {
      shape.push_back(loop.extent);
      rows.push_back(loop.limit ? ShapedType::kDynamic : loop.extent);
      if (loop.limit)
        limits.push_back(loop.limit);
    }
    shape.push_back(depth);
    auto values = RankedTensorType::get(shape, b.getI16Type());
    shape.back() /= QuantizeOp::kBlock;
    auto scales = RankedTensorType::get(shape, b.getF32Type());
    op = QuantizeOp::create(b, values, scales, scales,
                            activations.layOut(b, grouping, b.getF32Type()),
                            limits, rows);
    return op;
  }

  std::map<Key, Codes> allCodes;
  std::map<Key, QuantizeOp> allRounded;
};

struct Quantize : plan::impl::QuantizePassBase<Quantize> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!asksToQuantize(module))
      return markAllAnalysesPreserved();
    splitKernels(module, [](KernelOp kernel) {
      return llvm::none_of(kernel.getOps<NestOp>(), [](NestOp nest) {
        return !spellQuantization(Plan::of(nest).getKnobs()).empty();
      });
    });
    mergeLayers(module);
    LayerRewriter rewriter;
    for (NestOp nest : listLoneNests(module))
      rewriter.rewrite(nest);
    quantizeTables(module, rewriter.tied);
    eraseUnusedNests(module);
    Knobs outside = Knobs::of(module);
    dropQuantization(outside);
    outside.writeTo(module);
  }
};
} // namespace

bool plan::asksToQuantize(ModuleOp module) {
  Knobs outside = Knobs::of(module);
  return quantizesWeights(outside) ||
         module
             .walk([](NestOp nest) {
               return WalkResult(success(
                   !nest.getProduct() ||
                   spellQuantization(Plan::of(nest).getKnobs()).empty()));
             })
             .wasInterrupted();
}
