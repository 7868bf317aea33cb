//===- Contractions.cpp - A module's contractions, in program order -------===//

#include "logos/Analysis/Contractions.h"

#include "logos/Analysis/Dependence.h"
#include "logos/Analysis/Plan.h"

#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;

static Contraction describePlanned(const Plan &plan) {
  auto [batch, m, n, k] = plan.getShape();
  return {plan.getKnobs(),
          batch,
          m,
          n,
          k,
          llvm::to_string(plan.input.storedType),
          llvm::to_string(plan.contraction->weights.storedType),
          llvm::to_string(plan.result.storedType)};
}

/// The accumulate that ends the sum of a contract, or else the contract itself.
static Operation *findEndOfSum(Operation *contract) {
  return isFusedContract(contract) && !contract->use_empty()
             ? *contract->user_begin()
             : contract;
}

/// The shape follows from the digits that the two sides depend on.
static Contraction describeUnplanned(ContractOp op,
                                     const Dependences &dependences) {
  auto count = [](const DigitSet &digits) {
    Count product(1);
    for (const Run &run : digits.runs())
      product *= run.count();
    return int64_t(std::min(product, Count(INT64_MAX)));
  };
  Operation *sum = findEndOfSum(op);
  Knobs knobs = Knobs::of(op);
  knobs.readFrom(sum);
  auto align = op.getInput().getDefiningOp<AlignOp>();
  Value input = align ? align.getInput() : op.getInput();
  Value weights = align ? Value(align.getWeights()) : input;
  DigitSet kept = dependences.of(sum->getResult(0));
  DigitSet rows = kept.intersect(dependences.of(input));
  DigitSet columns = kept.intersect(dependences.of(weights));
  int64_t batch = count(rows.intersect(columns));
  return {knobs,
          batch,
          count(rows) / batch,
          count(columns) / batch,
          count(dependences.foldedBy(sum)),
          llvm::to_string(typeOf(input).getElementType()),
          llvm::to_string(typeOf(weights).getElementType()),
          llvm::to_string(op.getType().getElementType())};
}

Knobs ContractionSite::getWrittenKnobs() const {
  Knobs knobs = Knobs::of(op->getParentOfType<ModuleOp>());
  knobs.overlay(contraction);
  return knobs;
}

void ContractionSite::setKnobs(const Knobs &knobs) const {
  if (plan)
    return logos::setKnobs(*plan, knobs);
  knobs.writeTo(op);
  knobs.writeTo(findEndOfSum(op));
}

std::vector<ContractionSite> logos::listContractions(Operation *root,
                                                     ArrayRef<Plan> plans) {
  DenseMap<Operation *, const Plan *> planned;
  for (const Plan &plan : plans)
    if (plan.contraction)
      planned[plan.contraction->op] = &plan;

  std::vector<ContractionSite> sites;
  std::optional<FailureOr<Dependences>> dependences;
  root->walk([&](Operation *op) {
    if (const Plan *plan = planned.lookup(op)) {
      auto count = op->getAttrOfType<IntegerAttr>(kOvertakenAttr);
      size_t later = count ? count.getValue().getLimitedValue(sites.size()) : 0;
      sites.insert(sites.end() - ptrdiff_t(later),
                   {describePlanned(*plan), plan, op});
      return;
    }
    auto contract = dyn_cast<ContractOp>(op);
    if (!contract)
      return;
    if (!dependences)
      dependences = Dependences::compute(root);
    if (succeeded(*dependences))
      sites.push_back(
          {describeUnplanned(contract, **dependences), nullptr, op});
  });
  return sites;
}
