//===- Report.cpp - What the CPU target is about to run -------------------===//

#include "logos/Target/CPU/Report.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Lines.h"
#include "logos/Target/CPU/Method.h"
#include "logos/Target/CPU/Passes.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static void printTitle(raw_ostream &os, StringRef kind, size_t number,
                       Location loc) {
  os << kind << " " << number;
  if (auto place = loc->findInstanceOf<FileLineColLoc>())
    os << ", line " << place.getLine();
}

static void printThreads(raw_ostream &os, Work work, const Machine &machine) {
  if (work.threads > 1)
    os << "  threads  " << work.threads << ", sharing " << work.chunks
       << " chunks\n";
  else if (machine.threads > 1)
    os << "  threads  1: too little work to share\n";
}

static void printMethod(raw_ostream &os, const Plan &plan, const Method &method,
                        const Machine &machine) {
  os << "  tier     " << stringifyEnum(machine.tier.tier) << "\n";
  if (plan.contraction)
    os << "  order    " << stringifyEnum(chooseOrder(plan, machine.tier))
       << "\n";
  if (const auto *tiling = std::get_if<Tiling>(&method))
    tiling->print(os);
  if (const auto *scanning = std::get_if<Scanning>(&method))
    scanning->print(os);
  printThreads(os, getWork(method), machine);
}

static void printRowKernel(raw_ostream &os, const RowKernel &kernel,
                           size_t number, const Machine &machine) {
  printTitle(os, "rows", number, kernel.op->getLoc());
  os << "\n  shape    " << kernel.shape.rows << " rows of "
     << kernel.shape.columns << "\n";
  for (const RowPlan &member : kernel.members)
    for (const Plan::Stage &stage : member.stages)
      Plan::print(os, stage);
  for (const RowPlan &member : kernel.members)
    for (const Plan::Operand *operand : member.getOperands())
      if (Operation *source =
              operand->isTable ? operand->value.getDefiningOp() : nullptr;
          source && source->hasAttr(plan::kPreparesAttr) &&
          operand->holdsCodes())
        os << "  table    quantised\n";
  os << "  tier     " << stringifyEnum(machine.tier.tier) << "\n";
  printThreads(os, splitRows(kernel, machine), machine);
}

static void printAttention(raw_ostream &os, const Attention &attention,
                           size_t number, const Machine &machine) {
  attention.scores.printHeading(os, number);
  attention.scores.print(os);
  os << "  fused    into attention, and then row by row:\n";
  for (const RowPlan &member : llvm::drop_begin(attention.middle.members))
    for (const Plan::Stage &stage : member.stages)
      Plan::print(os, stage);
  attention.output.printHeading(os, number + 1);
  attention.output.print(os);
  Strips strips(attention, machine);
  os << "  tier     " << stringifyEnum(machine.tier.tier) << "\n  order    "
     << stringifyEnum(Order::Ascending) << "\n  strips   of " << strips.width
     << " among " << attention.groupRows << " rows that share keys\n";
  printThreads(os, strips.work, machine);
}

/// `How` is the way in which each `Op` of the module runs.
template <typename Op, typename How>
static void printLineKernels(raw_ostream &os, ModuleOp module) {
  size_t number = 0;
  module.walk([&](Op op) {
    std::optional<Machine> machine = Machine::of(module);
    if (!machine)
      return;
    printTitle(os, op->getName().stripDialect(), number++, op->getLoc());
    os << "\n";
    How how(op, *machine);
    how.print(os);
    printThreads(os, how.split, *machine);
  });
}

/// A chip's own part does not travel.
static void printExchanges(raw_ostream &os, ModuleOp module) {
  int64_t rank = getRank(module), count = 0;
  // At the bounds, and with one row in use.
  std::array<int64_t, 2> sent{}, received{};
  module.walk([&](plan::ExchangeOp op) {
    auto measure = [&](ArrayRef<int64_t> sizes,
                       std::array<int64_t, 2> &totals) {
      int64_t bytes = (llvm::sum_of(sizes) -
                       (size_t(rank) < sizes.size() ? sizes[rank] : 0)) *
                      op.getElementBytes();
      totals[0] += bytes;
      totals[1] += bytes / int64_t(op.getRows());
      return bytes / int64_t(op.getRows());
    };
    printTitle(os, "exchange", count++, op->getLoc());
    os << "\n  bytes    " << measure(op.getSends(), sent) << " sent, "
       << measure(op.getReceives(), received) << " received";
    if (op.getLimit())
      os << ", for each of up to " << op.getRows() << " rows";
    os << "\n";
  });
  os << "chips " << countChips(module) << ", rank " << rank << ": " << count
     << " exchange(s), " << sent[0] << " bytes sent, " << received[0]
     << " received";
  if (sent[0] != sent[1] || received[0] != received[1])
    os << "; with one row, " << sent[1] << " sent, " << received[1]
       << " received";
  os << "\n";
}

std::string cpu::explain(ModuleOp module, ArrayRef<Plan> plans) {
  std::string text;
  llvm::raw_string_ostream os(text);
  size_t planCount = 0, rowKernelCount = 0;
  for (const Plan &plan : plans) {
    std::optional<Machine> machine = Machine::of(plan, module);
    if (!machine)
      break;
    auto kernel = dyn_cast<plan::KernelOp>(plan.anchor->getParentOp());
    // It is a step of packing, and its reader's lines tell of that.
    if (plan.anchor->hasAttr(plan::kNarrowsAttr) ||
        plan.anchor->hasAttr(plan::kPreparesAttr))
      continue;
    if (kernel && !kernel.getRows() && plan.anchor != getLastNest(kernel)) {
      if (plan.contraction)
        continue;
      plan.printHeading(os, planCount++);
      plan.print(os);
      os << "  fused    into the contraction that reads it\n";
    } else if (!kernel || !kernel.getRows()) {
      auto [whole, method] =
          chooseMethod(kernel ? kernel : plan.anchor, *machine);
      whole.printHeading(os, planCount++);
      whole.print(os);
      printMethod(os, whole, method, *machine);
    } else if (!plan.anchor->getPrevNode()) {
      if (std::optional<RowKernel> rows = RowKernel::match(kernel))
        printRowKernel(os, *rows, rowKernelCount++, *machine);
      else if (std::optional<Attention> attention = matchAttention(kernel))
        printAttention(os, *attention, std::exchange(planCount, planCount + 2),
                       *machine);
    }
  }
  printLineKernels<plan::SortOp, Sorting>(os, module);
  printLineKernels<plan::UpdateOp, Updating>(os, module);
  if (countChips(module) > 1)
    printExchanges(os, module);
  return text;
}

/// Casts, comparisons and index arithmetic say little about a kernel.
static std::string listFloatOps(ArrayRef<Plan> plans) {
  SetVector<StringRef> names;
  for (const Plan &plan : plans) {
    for (const Plan::Stage &stage : plan.stages) {
      const auto *reduce = std::get_if<Plan::Reduce>(&stage);
      if (reduce && isa<FloatAttr>(reduce->identity))
        names.insert(stringifyEnum(reduce->combiner));
      if (const auto *map = std::get_if<Plan::Map>(&stage))
        for (Operation &op : *map->body)
          if (op.getNumResults() == 1 && op.getNumOperands() != 0 &&
              isa<FloatType>(op.getResult(0).getType()) &&
              !isa<CastOpInterface>(op))
            names.insert(op.getName().stripDialect());
    }
  }
  return names.empty() ? "" : ": " + llvm::join(names, " ");
}

std::string cpu::summarize(const Plan &plan) {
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
  return shape + listFloatOps(plan);
}

std::string cpu::summarize(const RowKernel &kernel) {
  return llvm::formatv(
      "{0}x{1}{2}", kernel.shape.rows, kernel.shape.columns,
      listFloatOps(llvm::to_vector_of<Plan, 0>(kernel.members)));
}
