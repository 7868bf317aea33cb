//===- WriteKnobs.cpp - Puts a choice of knobs into a program -------------===//

#include "WriteKnobs.h"

#include "Backend.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Target/Tensix/Settings.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

namespace {
/// Where the knobs of one Plan come from, besides its own ops.
struct KnobSources {
  const Knobs &own, &forced, &fallback;

  template <typename T>
  std::optional<T> pick(std::optional<T> Knobs::*knob,
                        std::optional<T> written) const {
    for (std::optional<T> value : {own.*knob, forced.*knob, written})
      if (value)
        return value;
    return fallback.*knob;
  }
};
} // namespace

static void writeTier(const Plan &plan, const KnobSources &sources) {
  auto op = cast<ContractOp>(plan.contraction->op);
  op.setTier(sources.pick(&Knobs::tier, op.getTier()));
}

static void writeTensixKnobs(const Plan &plan, const KnobSources &sources) {
  Knobs knobs = sources.fallback;
  for (const Knobs &winner :
       {plan.contraction->knobs, sources.forced, sources.own})
    tensix::overlay(knobs, winner);
  tensix::setKnobs(plan, knobs);
}

/// The folds of a Plan run as one, so what one of them says holds for all.
static void writeSharing(const Plan &plan, const KnobSources &sources) {
  auto forEachFold = [&](auto action) {
    for (Operation *fold : plan.folds)
      TypeSwitch<Operation *>(fold).Case<AccumulateOp, VectorReduceOp>(action);
  };
  Knobs fallback = sources.fallback;
  forEachFold([&](auto op) {
    if (op.getSchedule())
      fallback.schedule.reset();
    if (op.getWriters())
      fallback.writers.reset();
  });
  KnobSources agreed{sources.own, sources.forced, fallback};
  forEachFold([&](auto op) {
    op.setSchedule(agreed.pick(&Knobs::schedule, op.getSchedule()));
    op.setWriters(agreed.pick<int64_t>(&Knobs::writers, op.getWriters()));
  });
}

static LogicalResult writeKnobsInto(ModuleOp module,
                                    const CompileOptions &options,
                                    ArrayRef<Knobs> contractions,
                                    Knobs fallback) {
  if (failed(runPipeline(module,
                         [](OpPassManager &pm) { buildFrontPipeline(pm); })))
    return failure();
  Builder b(module);
  if (options.target != Target::Cpu) {
    if (options.arch)
      module->setAttr(LogosDialect::archAttrName,
                      b.getStringAttr(*options.arch));
  } else {
    if (module->hasAttr(cpu::tierAttrName))
      fallback.tier.reset();
    if (options.knobs.tier)
      module->setAttr(cpu::tierAttrName,
                      b.getStringAttr(stringifyTier(*options.knobs.tier)));
  }

  PlanAnalysis analysis(module);
  size_t count = llvm::count_if(analysis.getPlans(), [](const Plan &plan) {
    return plan.contraction.has_value();
  });
  if (!contractions.empty() && contractions.size() != count)
    return emitError(UnknownLoc::get(b.getContext()))
           << "there are knobs for " << contractions.size()
           << " contraction(s), but the program has " << count;
  if (count == 0 && options.target == Target::Cpu && !options.knobs.tier &&
      fallback.tier)
    module->setAttr(cpu::tierAttrName,
                    b.getStringAttr(stringifyTier(*fallback.tier)));

  for (const Plan &plan : analysis.getPlans()) {
    Knobs own;
    if (plan.contraction && !contractions.empty())
      own = contractions.consume_front();
    KnobSources sources{own, options.knobs, fallback};
    if (options.target == Target::Cuda ||
        options.target == Target::CudaEmulated)
      writeSharing(plan, sources);
    else if (plan.contraction && options.target == Target::Tensix)
      writeTensixKnobs(plan, sources);
    else if (plan.contraction)
      writeTier(plan, sources);
  }
  return success();
}

llvm::Expected<Program> logos::writeKnobs(const Program &program,
                                          const CompileOptions &options,
                                          ArrayRef<Knobs> contractions,
                                          const Knobs &fallback) {
  OwningOpRef<ModuleOp> module;
  Description unused;
  if (llvm::Error error = withBackend(
          program, options, unused, [&](const Backend &, const Job &job) {
            module = ModuleOp(job.module).clone();
            return options.target == Target::Reference
                       ? success()
                       : writeKnobsInto(*module, options, contractions,
                                        fallback);
          }))
    return error;
  return program.derive(std::move(module));
}

llvm::Expected<Program> logos::writeKnobs(const Program &program,
                                          CompileOptions options,
                                          const Description &resolved) {
  options.arch = resolved.arch;
  return writeKnobs(program, options,
                    llvm::to_vector_of<Knobs>(resolved.contractions));
}
