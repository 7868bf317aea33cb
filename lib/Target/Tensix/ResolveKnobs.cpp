//===- ResolveKnobs.cpp - Writes the knobs that will run into the IR ------===//

#include "logos/Target/Tensix/Passes.h"
#include "logos/Target/Tensix/Settings.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Process.h"

namespace logos::tensix {
#define GEN_PASS_DEF_RESOLVEKNOBSPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// Sets `knob` from `text`, unless that is empty.
template <typename Enum>
static LogicalResult parseKnob(std::optional<Enum> &knob, StringRef name,
                               StringRef text, Location loc) {
  if (text.empty())
    return success();
  knob = symbolizeLoosely<Enum>(text);
  if (knob)
    return success();
  return emitError(loc) << "invalid " << name << " '" << text
                        << "': expected one of " << listKeywords<Enum>();
}

static void warnOfHazards(const Workload &workload) {
  Location loc = workload.plan->contraction->op->getLoc();
  Fidelity fidelity = *workload.knobs.fidelity;
  if (workload.dst == Format::I32 && fidelity != Fidelity::HiFi4)
    emitWarning(loc)
        << "integers are inexact at " << stringifyEnum(fidelity)
        << ", which leaves out their low bits; only HiFi4 is exact";
  if (workload.dst == Format::F32 && fidelity == Fidelity::HiFi4 &&
      workload.chip->isWormhole())
    emitWarning(loc, "on Wormhole, HiFi4 with an f32 Dst puts about one output "
                     "in 10^7 off by a power of two; lower fidelities make "
                     "this much rarer, but only Blackhole rules it out");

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

namespace {
struct ResolveKnobs : tensix::impl::ResolveKnobsPassBase<ResolveKnobs> {
  using Base::Base;

  LogicalResult parseOptions(Knobs &knobs) {
    Location loc = UnknownLoc::get(&getContext());
    if (kBlock < 0 || kBlock % kTileSide != 0)
      return emitError(loc) << "invalid k-block '" << kBlock.getValue()
                            << "': expected a positive multiple of 32";
    if (kBlock > 0)
      knobs.kBlock = kBlock;
    constexpr StringLiteral kVariable = "LOGOS_TT_FIDELITY";
    return failure(
        failed(
            fidelity.empty()
                ? parseKnob(knobs.fidelity, kVariable,
                            llvm::sys::Process::GetEnv(kVariable).value_or(""),
                            loc)
                : parseKnob(knobs.fidelity, "fidelity", fidelity, loc)) ||
        failed(parseKnob(knobs.packer, "packer", packer, loc)) ||
        failed(parseKnob(knobs.dst, "dst", dst, loc)) ||
        failed(parseKnob(knobs.partial, "partial", partial, loc)) ||
        failed(parseKnob(knobs.reload, "reload", reload, loc)) ||
        failed(parseKnob(knobs.weights, "weights", weights, loc)));
  }

  LogicalResult resolveChip() {
    ModuleOp module = getOperation();
    return setChip(module, arch.empty() ? getChip(module).name.str() : arch);
  }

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

  void runOnOperation() override {
    Knobs forced;
    if (failed(parseOptions(forced)) || failed(resolveChip()) ||
        failed(checkLowered(forced)))
      return signalPassFailure();
    FailureOr<std::vector<Plan>> plans = getPlans(getOperation());
    if (failed(plans))
      return signalPassFailure();
    for (Plan &plan : *plans) {
      if (!plan.contraction)
        continue;
      overlay(plan.contraction->knobs, forced);
      FailureOr<Workload> workload = Workload::get(plan);
      if (failed(workload))
        return signalPassFailure();
      warnOfHazards(*workload);
      setKnobs(plan, workload->knobs);
    }
  }
};
} // namespace
