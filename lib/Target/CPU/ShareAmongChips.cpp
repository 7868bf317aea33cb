//===- ShareAmongChips.cpp - One chip's share of a program ----------------===//

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Method.h"
#include "logos/Target/CPU/Passes.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos::cpu {
#define GEN_PASS_DEF_SHAREAMONGCHIPSPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static constexpr StringLiteral kRankAttr = "logos.rank";

int64_t cpu::countChips(ModuleOp module) {
  return Knobs::of(module).chips.value_or(1);
}

void cpu::setRank(ModuleOp module, int64_t rank) {
  module->setAttr(kRankAttr, Builder(module).getI64IntegerAttr(rank));
}

int64_t cpu::getRank(ModuleOp module) {
  auto rank = module->getAttrOfType<IntegerAttr>(kRankAttr);
  return rank ? int64_t(rank.getValue().getLimitedValue(INT64_MAX)) : 0;
}

/// All that decides how a fold of floats rounds: the kind of kernel, the type
/// that it multiplies, and the folded loop that its lanes run along, counted
/// from the last.
static std::tuple<size_t, Type, size_t>
describeRounding(const Plan &plan, const Machine &machine) {
  Method method = chooseMethod(plan, machine);
  if (const auto *tiling = std::get_if<Tiling>(&method))
    return {method.index(), tiling->multiplier.operandType, 0};
  const auto *traversal = std::get_if<Traversal>(&method);
  std::optional<unsigned> lanes =
      traversal ? traversal->lanes.loop : std::nullopt;
  return {method.index(), nullptr,
          lanes && plan.loops[*lanes].folded ? plan.loops.size() - *lanes : 0};
}

namespace {
struct ShareAmongChips : cpu::impl::ShareAmongChipsPassBase<ShareAmongChips> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    int64_t chips = countChips(module), rank = getRank(module);
    if (chips == 1)
      return markAllAnalysesPreserved();
    if (chips > kMostChips || rank >= chips) {
      emitError(module.getLoc())
          << "there is no rank " << rank << " of " << chips
          << " chips; the most are " << kMostChips;
      return signalPassFailure();
    }
    if (!Machine::of(module))
      return signalPassFailure();
    plan::shareAmongChips(
        module, chips, rank, [&](const Plan &whole, const Plan &share) {
          if (whole.contraction && whole.input.getType().isInteger())
            return true;
          Machine machine = *Machine::of(whole, module);
          return describeRounding(whole, machine) ==
                 describeRounding(share, machine);
        });
  }
};
} // namespace
