//===- Report.cpp - What the CPU target is about to run -------------------===//

#include "logos/Target/CPU/Report.h"

#include "logos/Analysis/Dependence.h"
#include "logos/Target/CPU/Schedule.h"

#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The shape of a contraction that has no Plan, from the digits that its sides
/// depend on.
static ContractionInfo
describeUnplanned(ContractOp op, const Dependences &dependences, Tier tier) {
  auto count = [](const DigitSet &digits) {
    Count product(1);
    for (const Run &run : digits.runs())
      product *= run.count();
    return int64_t(std::min(product, Count(INT64_MAX)));
  };
  Operation *sum = isFusedContract(op) ? *op->user_begin() : op;
  auto align = op.getInput().getDefiningOp<AlignOp>();
  Value input = align ? align.getInput() : op.getInput();
  Value weights = align ? Value(align.getWeights()) : input;
  DigitSet kept = dependences.of(sum->getResult(0));
  DigitSet rows = kept.intersect(dependences.of(input));
  DigitSet columns = kept.intersect(dependences.of(weights));
  int64_t batch = count(rows.intersect(columns));
  return {batch,
          count(rows) / batch,
          count(columns) / batch,
          count(dependences.foldedBy(sum)),
          llvm::to_string(typeOf(input).getElementType()),
          llvm::to_string(typeOf(weights).getElementType()),
          llvm::to_string(op.getType().getElementType()),
          tier};
}

static void printThreads(raw_ostream &os, Work work, const Machine &machine) {
  if (work.threads > 1)
    os << "  threads  " << work.threads << ", sharing " << work.chunks
       << " chunks\n";
  else if (machine.threads > 1)
    os << "  threads  1: too little work to share\n";
}

static void printMethod(raw_ostream &os, const ScheduledPlan &step) {
  if (!step.method) {
    os << "  fused    into the contraction that reads it\n";
    return;
  }
  os << "  tier     " << stringifyEnum(step.machine.tier.tier) << "\n";
  if (const auto *tiling = std::get_if<Tiling>(&*step.method))
    tiling->print(os);
  if (const auto *scanning = std::get_if<Scanning>(&*step.method))
    scanning->print(os);
  printThreads(os, getWork(*step.method), step.machine);
}

static void printRowGroups(raw_ostream &os, ModuleOp module) {
  size_t number = 0;
  module.walk([&](scf::ExecuteRegionOp op) {
    std::optional<RowGroup> group = RowGroup::match(op);
    std::optional<Machine> machine = group ? Machine::of(module) : std::nullopt;
    if (!machine)
      return;
    os << "rows " << number++;
    if (auto place = op.getLoc()->findInstanceOf<FileLineColLoc>())
      os << ", line " << place.getLine();
    os << "\n";
    group->print(os);
    os << "  tier     " << stringifyEnum(machine->tier.tier) << "\n";
    printThreads(os, splitRows(*group, *machine), *machine);
  });
}

Report cpu::describe(ModuleOp module) {
  Report report;
  llvm::raw_string_ostream os(report.explanation);
  DenseMap<Operation *, ContractionInfo> planned;
  PlanAnalysis analysis(module);
  auto schedule = schedulePlans(analysis.getPlans(), module);
  if (!schedule)
    return report;
  for (auto [number, step] : llvm::enumerate(*schedule)) {
    const Plan &plan = step.plan;
    plan.printHeading(os, number);
    plan.print(os);
    printMethod(os, step);
    if (!plan.contraction)
      continue;
    auto [batch, m, n, k] = plan.getShape();
    planned[plan.contraction->op] = {
        batch,
        m,
        n,
        k,
        llvm::to_string(plan.input.storedType),
        llvm::to_string(plan.contraction->weights.storedType),
        llvm::to_string(plan.result.storedType),
        step.machine.tier.tier};
  }
  printRowGroups(os, module);
  FailureOr<Dependences> dependences = failure();
  module.walk([&](ContractOp op) {
    if (auto found = planned.find(op); found != planned.end())
      return report.contractions.push_back(found->second);
    if (failed(dependences))
      dependences = Dependences::compute(module);
    if (succeeded(dependences))
      report.contractions.push_back(
          describeUnplanned(op, *dependences, getModuleTier(module)));
  });
  return report;
}

/// Casts, comparisons and index arithmetic say little about a kernel.
static std::string listFloatOps(ArrayRef<Operation *> ops) {
  SetVector<StringRef> names;
  for (Operation *op : ops)
    if (op->getNumResults() == 1 && op->getNumOperands() != 0 &&
        isa<FloatType>(op->getResult(0).getType()) && !isa<CastOpInterface>(op))
      names.insert(op->getName().stripDialect());
  return names.empty() ? "" : ": " + llvm::join(names, " ");
}

std::string cpu::summarize(const Plan &plan) {
  SmallVector<Operation *> ops;
  for (const Plan::Stage &stage : plan.stages)
    if (const auto *map = std::get_if<Plan::Map>(&stage))
      llvm::append_range(ops, llvm::make_pointer_range(*map->body));
  std::string shape;
  llvm::raw_string_ostream os(shape);
  if (plan.contraction) {
    auto [batch, m, n, k] = plan.getShape();
    if (batch != 1)
      os << "batch=" << batch << " ";
    os << "m=" << m << " n=" << n << " k=" << k;
  } else {
    llvm::interleave(
        plan.loops, os, [&](const Plan::Loop &loop) { os << loop.extent; },
        "x");
  }
  return shape + listFloatOps(ops);
}

std::string cpu::summarize(const RowGroup &group) {
  SmallVector<Operation *> ops;
  for (const RowOp &member : group.members) {
    ops.append(member.body);
    if (member.combiner)
      ops.push_back(member.combiner);
  }
  return llvm::formatv("{0}x{1}{2}", group.shape.rows, group.shape.columns,
                       listFloatOps(ops));
}
