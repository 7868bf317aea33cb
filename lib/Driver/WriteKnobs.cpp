//===- WriteKnobs.cpp - Puts a choice of knobs into a program -------------===//

#include "WriteKnobs.h"

#include "Backend.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Target/CPU/Tier.h"
#include "logos/Target/Tensix/Chip.h"
#include "logos/Target/Tensix/Settings.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

namespace {
/// Where the knobs of one chain come from, besides its own ops.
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

static LogicalResult checkCount(ModuleOp module, ArrayRef<Knobs> contractions,
                                size_t count) {
  if (contractions.empty() || contractions.size() == count)
    return success();
  return emitError(UnknownLoc::get(module.getContext()))
         << "there are knobs for " << contractions.size()
         << " contraction(s), but the program has " << count;
}

/// A CPU also runs, and records, the contractions that have no Plan.
static LogicalResult writeTiers(ModuleOp module, const Knobs &forced,
                                ArrayRef<Knobs> contractions, Knobs fallback) {
  SmallVector<ContractOp> ops;
  module.walk([&](ContractOp op) { ops.push_back(op); });
  if (failed(checkCount(module, contractions, ops.size())))
    return failure();
  if (module->hasAttr(cpu::tierAttrName))
    fallback.tier.reset();
  if (std::optional<Tier> tier =
          forced.tier || !ops.empty() ? forced.tier : fallback.tier)
    module->setAttr(cpu::tierAttrName,
                    StringAttr::get(module.getContext(), stringifyTier(*tier)));
  for (ContractOp op : ops) {
    Knobs own = contractions.empty() ? Knobs() : contractions.consume_front();
    KnobSources sources{own, forced, fallback};
    op.setTier(sources.pick(&Knobs::tier, op.getTier()));
  }
  return success();
}

static LogicalResult writeKnobsInto(ModuleOp module,
                                    const CompileOptions &options,
                                    ArrayRef<Knobs> contractions,
                                    const Knobs &fallback) {
  // As the target's own front does, or its kernels and their bits would differ.
  if (failed(runPipeline(module, [&](OpPassManager &pm) {
        buildFrontPipeline(pm, /*remarks=*/false,
                           /*forCpu=*/options.target == Target::Cpu);
      })))
    return failure();
  if (options.target == Target::Cpu)
    return writeTiers(module, options.knobs, contractions, fallback);
  if (options.arch && options.target != Target::Tensix)
    module->setAttr(LogosDialect::archAttrName,
                    StringAttr::get(module.getContext(), *options.arch));
  else if (options.arch && failed(tensix::setChip(module, *options.arch)))
    return failure();

  PlanAnalysis analysis(module);
  size_t count = llvm::count_if(analysis.getPlans(), [](const Plan &plan) {
    return plan.contraction.has_value();
  });
  if (failed(checkCount(module, contractions, count)))
    return failure();
  for (const Plan &plan : analysis.getPlans()) {
    Knobs own;
    if (plan.contraction && !contractions.empty())
      own = contractions.consume_front();
    KnobSources sources{own, options.knobs, fallback};
    if (options.target != Target::Tensix)
      writeSharing(plan, sources);
    else if (plan.contraction)
      writeTensixKnobs(plan, sources);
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
