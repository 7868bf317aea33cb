//===- ResolveKnobs.cpp - Writes the knobs that will run into the IR ------===//

#include "logos/Target/Common/ResolveKnobs.h"
#include "logos/Target/Tensix/Passes.h"
#include "logos/Target/Tensix/Workload.h"

#include "mlir/IR/BuiltinOps.h"

namespace logos::tensix {
#define GEN_PASS_DEF_RESOLVEKNOBSPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

static void warnOfDirectUnpacking(Location loc, StringRef setting) {
  emitWarning(loc)
      << setting << " unpacks 32-bit words straight to Dst, in a way "
      << "that Tenstorrent's simulator calls undefined on Wormhole";
}

/// For the knobs that every kind of program has.
static LogicalResult checkCores(Location loc, const Chip &chip,
                                const Knobs &knobs) {
  if (knobs.grid && (getColumns(*knobs.grid) > chip.mostX ||
                     getRows(*knobs.grid) > chip.mostY))
    return emitError(loc) << "grid=" << stringifyEnum(*knobs.grid)
                          << " does not fit " << chip.name
                          << ", which has at most " << chip.mostX << "x"
                          << chip.mostY << " cores";
  return success();
}

static void warnOfHazards(const Workload &workload) {
  Location loc = workload.plan->contraction->op->getLoc();
  Fidelity fidelity = *workload.knobs.fidelity;
  if (workload.dst == Format::I32 && fidelity != Fidelity::HiFi4)
    emitWarning(loc)
        << "integers are inexact at " << stringifyEnum(fidelity)
        << ", which leaves out their low bits; only HiFi4 is exact";
  if (workload.dst == Format::F32 && fidelity == Fidelity::HiFi4 &&
      workload.chip.isWormhole())
    emitWarning(loc, "on Wormhole, HiFi4 with an f32 Dst puts about one output "
                     "in 10^7 off by a power of two; lower fidelities make "
                     "this much rarer, but only Blackhole rules it out");

  if (workload.chip.isWormhole() && workload.product.keepsPartials &&
      workload.reloadsExactly() && workload.unpack == Unpack::Halves)
    warnOfDirectUnpacking(loc, "reload=Exact after L1 accumulation");
  if (workload.knobs.reload == Reload::Tf32 &&
      !workload.plan->contraction->knobs.reload)
    emitWarning(loc,
                "with unpack=Halves, sums that the packer has added return "
                "to Dst cut to 11 bits; packer=No keeps them all");

  // The roundings that lean one way, and so add up along K.
  constexpr int64_t kManyTiles = 16, kManyRoundings = 32;
  const TiledProduct &product = workload.product;
  bool spills = workload.knobs.packer == Packer::No;
  if (int64_t tiles = spills ? product.k : product.kBlock;
      workload.dst == Format::BF16 && tiles > kManyTiles)
    emitWarning(loc) << "a bf16 Dst carries " << tiles * kTileSide
                     << " terms here, and such sums drift by several percent; "
                        "use dst=f32, or L1 accumulation and a shorter k_block";
  if (workload.partial == Format::BF16 &&
      product.countKBlocks() > kManyRoundings)
    emitWarning(loc)
        << "a bf16 page is rounded " << product.countKBlocks()
        << " times here, and such sums drift by a percent or more; "
           "use f32 partials or a longer k_block";
  if (spills && workload.dst == Format::F32 &&
      workload.partial == Format::F32 &&
      workload.knobs.reload == Reload::Tf32 && product.countKBlocks() > 2)
    emitWarning(loc) << "reload=Tf32 cuts the sum to 11 bits, toward zero, "
                     << product.countKBlocks() - 1 << " times";
}

static LogicalResult completeWorkload(const Plan *plan, Location loc,
                                      Knobs &knobs) {
  if (failed(refuseQuantization(loc, "Tensix", knobs)))
    return failure();
  // A contraction without a Plan that was not refused is of no use.
  if (!plan)
    return success();
  if (failed(checkCores(loc, getChip(plan->anchor), knobs)))
    return failure();
  Plan chosen = *plan;
  chosen.contraction->knobs = knobs;
  FailureOr<Workload> workload = Workload::get(chosen);
  if (failed(workload))
    return failure();
  warnOfHazards(*workload);
  knobs = workload->knobs;
  return success();
}

LogicalResult tensix::resolveCores(ModuleOp module,
                                   const KnobRequest &request) {
  Knobs written = Knobs::of(module), chosen = request.choose(written);
  written.grid = chosen.grid;
  written.unpack = chosen.unpack;
  written.writeTo(module);
  return checkCores(UnknownLoc::get(module.getContext()), getChip(module),
                    written);
}

namespace {
struct ResolveKnobs
    : ResolvingPass<tensix::impl::ResolveKnobsPassBase<ResolveKnobs>,
                    tensix::kKnobOwner> {
  using ResolvingPass::ResolvingPass;

  /// A program that is already lowered has its knobs built in.
  LogicalResult checkLowered(const Knobs &forced) {
    for (auto program : getOperation().getOps<ProgramOp>()) {
      Knobs unmet = forced;
      if (unmet.fidelity == program.getFidelity())
        unmet.fidelity.reset();
      if (!unmet.list().empty())
        return program.emitOpError()
               << "is already lowered, so its " << unmet.list().front().first
               << " cannot be set";
    }
    return success();
  }

  LogicalResult resolve(ModuleOp module, const KnobRequest &request) override {
    if (failed(setChip(module,
                       arch.empty() ? getChip(module).name.str() : arch)) ||
        failed(checkLowered(request.forced)))
      return failure();
    if (failed(resolveCores(module, request)))
      return failure();
    if (getChip(module).isWormhole() &&
        Knobs::of(module).unpack == Unpack::Direct)
      warnOfDirectUnpacking(UnknownLoc::get(&getContext()), "unpack=Direct");
    return resolveKnobs(module, getAnalysis<PlanAnalysis>().getPlans(),
                        kKnobOwner, request, completeWorkload);
  }
};
} // namespace

std::unique_ptr<Pass>
tensix::createResolveKnobsPass(ResolveKnobsPassOptions options,
                               KnobRequest request) {
  return std::make_unique<ResolveKnobs>(std::move(options), std::move(request));
}
