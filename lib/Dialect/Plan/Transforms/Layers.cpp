//===- Layers.cpp - The contractions that can be quantised ----------------===//

#include "logos/Dialect/Plan/Transforms/Layers.h"

#include "Quantize.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

static bool multipliesFloats(const Plan &plan) {
  auto kernel = dyn_cast<KernelOp>(plan.anchor->getParentOp());
  return plan.contraction && isa<FloatType>(plan.input.storedType) &&
         !(kernel && kernel.getRows());
}

std::optional<Layer> Layer::match(const Plan &plan) {
  if (!multipliesFloats(plan))
    return std::nullopt;
  Layer layer{plan.contraction->weights, plan.input};
  if (layer.activations.changesRarely())
    std::swap(layer.weights, layer.activations);
  if (layer.activations.changesRarely())
    return std::nullopt;
  layer.changesRarely = layer.weights.changesRarely();
  Matrix matrix(plan, layer.weights);
  bool hasColumns = false;
  for (auto [loop, own, other] : llvm::zip_equal(
           plan.loops, layer.weights.strides, layer.activations.strides))
    hasColumns |= !loop.folded && own != 0 && other == 0;
  std::optional<Convolution> convolution = Convolution::match(plan);
  layer.isSlight =
      !hasColumns || (convolution ? convolution->plan.loops.back().extent
                                  : matrix.depth) < QuantizeOp::kRun;
  for (auto [loop, stride] : llvm::zip_equal(plan.loops, layer.weights.strides))
    if (loop.limit && (loop.folded || stride != 0))
      return std::nullopt;
  if (std::optional<GivenCodes> codes = GivenCodes::find(matrix)) {
    layer.hasCodes = true;
    layer.takesIntegers = codes->suitIntegers();
  }
  layer.isTied =
      layer.changesRarely && !listGathers(layer.weights.value).empty();
  return layer;
}

static Knobs declineQuantization(Knobs knobs, bool weights, bool activations) {
  if (weights && quantizesWeights(knobs))
    knobs.weights = WeightFormat::Own;
  if (activations && quantizesActivations(knobs))
    knobs.activations = ActivationFormat::Own;
  if (quantizesWeights(knobs)) {
    knobs.group = knobs.group.value_or(kUsualGroup);
    return knobs;
  }
  knobs.group.reset();
  // The other formats are another target's.
  if (knobs.weights != WeightFormat::Own)
    knobs.weights.reset();
  return knobs;
}

Knobs Layer::honour(Knobs knobs) const {
  return declineQuantization(
      knobs, hasCodes, hasCodes ? !takesIntegers : !quantizesWeights(knobs));
}

void QuantizationResolver::Demand::note(bool isTaken, const Plan &plan,
                                        const Twine &otherwise) {
  isMet |= isTaken;
  if (!isTaken && !missed) {
    missed = plan.anchor->getLoc();
    reason = otherwise.str();
  }
}

bool QuantizationResolver::hasFixedWeights() {
  if (!foundFixedWeights)
    foundFixedWeights = llvm::any_of(plans, [](const Plan &plan) {
      return plan.contraction && (plan.input.changesRarely() ||
                                  plan.contraction->weights.changesRarely());
    });
  return *foundFixedWeights;
}

LogicalResult QuantizationResolver::complete(const Plan *plan, Knobs &knobs) {
  Knobs asked = std::exchange(knobs, declineQuantization(knobs, true, true));
  std::string spelled = spellQuantization(asked);
  if (!plan || spelled.empty())
    return success();

  Knobs own = plan->getKnobs();
  bool isNamed = (quantizesWeights(own) && quantizesWeights(asked)) ||
                 (quantizesActivations(own) && quantizesActivations(asked));
  std::optional<Layer> layer = Layer::match(*plan);
  if (!layer) {
    std::string reason =
        spelled +
        " needs a product of floats, outside attention, of weights of a "
        "fixed size with something that changes";
    if (isNamed)
      return emitError(plan->anchor->getLoc(), reason);
    if (multipliesFloats(*plan) && !plan->input.changesRarely())
      (quantizesWeights(asked) ? weights : activations)
          .note(false, *plan, reason);
    return success();
  }
  if (!isNamed &&
      (layer->isSlight || (!layer->changesRarely && hasFixedWeights())))
    return success();
  if (!layer->changesRarely && !layer->hasCodes && quantizesWeights(asked))
    emitRemark(plan->anchor->getLoc(),
               "these weights are quantised on every call; make them "
               "constant or stationary to do that once");

  // In four bits, a tied head alone errs as much as half of a decoder's layers.
  if (layer->isTied && quantizesWeights(asked) && own.weights != asked.weights)
    asked.weights = WeightFormat::I8;
  knobs = layer->honour(asked);
  weights.isMet |= quantizesWeights(asked);
  if (quantizesActivations(asked))
    activations.note(
        quantizesActivations(knobs) || asked.weights == WeightFormat::Own,
        *plan,
        layer->hasCodes ? "activations=i8 needs weights that are their codes "
                          "times a scale, "
                          "and perhaps an offset, in groups of 16 or more"
                        : "activations=i8 needs weights=i8 or weights=i4 too");
  return success();
}

LogicalResult QuantizationResolver::finish(ModuleOp module) const {
  // An op that still has its attributes is left to plain loops.
  WalkResult strays = module.getBody()->walk([](Operation *op) -> WalkResult {
    Knobs own;
    for (StringRef name : {"logos.weights", "logos.activations"})
      if (std::optional<NamedAttribute> knob =
              op->getDiscardableAttrDictionary().getNamed(name))
        llvm::cantFail(own.set(*knob));
    std::string spelled = spellQuantization(own);
    if (spelled.empty() || isa<ContractOp>(op))
      return WalkResult::advance();
    return op->emitOpError()
           << "is no product of floats that has a kernel, so it cannot take "
           << spelled;
  });
  if (strays.wasInterrupted())
    return failure();
  for (const Demand *demand : {&weights, &activations})
    if (demand->missed && !demand->isMet)
      return emitError(*demand->missed, demand->reason);
  return success();
}

Knobs QuantizationResolver::completeOutside(const Knobs &chosen,
                                            const Knobs &written) {
  Knobs knobs = declineQuantization({.weights = chosen.weights,
                                     .activations = chosen.activations,
                                     .group = chosen.group},
                                    false, false);
  if (quantizesWeights(written) && !quantizesWeights(knobs))
    knobs.weights = WeightFormat::Own;
  return knobs;
}
