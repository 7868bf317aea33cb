//===- Lines.cpp - How sorts and updates run ------------------------------===//

#include "logos/Target/CPU/Lines.h"

#include "logos/Target/CPU/Method.h"
#include "logos/Transforms/Utils.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// Cycles for each element: of passing it by, of sorting it, of a step that
/// waits for the last, and of a step in logarithms.
static constexpr double kSelectCycles = 1, kSortCycles = 30, kStepCycles = 4,
                        kLogarithmCycles = 80;

Sorting::Sorting(plan::SortOp op, const Machine &machine)
    : Lines(op), op(op), kept(plan.resultType.getDimSize(op.getDimension())) {
  int64_t length = along.extent, lines = countPoints(others);
  bool isNarrow =
      plan.input.storedType.getIntOrFloatBitWidth() <= 32 && length < INT32_MAX;
  entryType = IntegerType::get(op.getContext(), isNarrow ? 64 : 128);
  selects = kept <= length / (length < kLeastForDigits ? 4 : 32);

  double cycles =
      double(lines * length) * (selects ? kSelectCycles : kSortCycles);
  int64_t threads = machine.getThreadsFor(cycles);
  if (lines < 2 * threads && lines % threads != 0) {
    // Pairs of parts are merged, and each heap must stay far below its part.
    int64_t most = length / (selects ? 32 * kept : 4 * kLeastForDigits);
    parts = int64_t(llvm::bit_floor(
        uint64_t(std::clamp<int64_t>(most, 1, 2 * threads - 1))));
  }
  split = machine.split(lines * parts, cycles, plan.isLimited());
  if (selects && !plan.isLimited())
    findSource();
}

void Sorting::findSource() {
  Value scores = op.getInput();
  while (scores.hasOneUse() && getReshapeSource(scores.getDefiningOp()))
    scores = scores.getDefiningOp()->getOperand(0);
  auto nest = scores.getDefiningOp<plan::NestOp>();
  if (!nest || !scores.hasOneUse() || !nest.getProduct() ||
      nest->getBlock() != op->getBlock())
    return;
  Plan product = Plan::of(nest);
  std::optional<Machine> machine =
      Machine::of(product, op->getParentOfType<ModuleOp>());
  if (!machine || !product.writesAll())
    return;
  Method method = chooseMethod(product, *machine);
  const auto *scan = std::get_if<Scanning>(&method);
  if (!scan || scan->n.extent != along.extent ||
      scan->n.strideIn(product.result) != along.strideIn(plan.input))
    return;
  int64_t chunks = scan->split.chunks / countPoints(scan->outer);
  if (chunks * kept > along.extent / 2)
    return;
  parts = chunks;
  split = scan->split;
  source.emplace(Source{std::move(product), *scan});
}

static void printLines(raw_ostream &os, const Lines &lines) {
  os << "  lines    " << countPoints(lines.others) << " of "
     << lines.along.extent << " " << lines.plan.input.storedType;
}

void Sorting::print(raw_ostream &os) const {
  printLines(os, *this);
  os << ", keeping " << kept << "\n  method   "
     << (selects                                  ? "a heap"
         : along.extent / parts < kLeastForDigits ? "merging"
                                                  : "by digits");
  if (parts > 1)
    os << ", in " << parts << " parts of each line";
  os << "\n";
  if (source)
    os << "  fused    into the scan, whose scores are not stored\n";
}

Updating::Updating(plan::UpdateOp op, const Machine &machine)
    : Lines(op), op(op) {
  bool scatters = bool(op.getDestination());
  bool isLast = along.loop == plan.loops.size() - 1;
  if (!others.empty() && !(scatters && isLast))
    columns = others.pop_back_val();
  bool takesRows = scatters && columns.loop && columns.strideIn(positions) == 0;
  // A few lines at once hide the wait of each step for the one before.
  width = scatters && !takesRows ? 1 : isLast ? 4 : 2 * machine.tier.lanes;
  if (op.getLogarithmic())
    width = 1;
  block = width = std::min(width, columns.extent);

  int64_t outer = countPoints(others);
  double cycles = double(outer * along.extent) *
                  double(divideUp(columns.extent, width)) *
                  (op.getLogarithmic() ? kLogarithmCycles : kStepCycles);
  if (scatters) {
    int64_t threads = machine.getThreadsFor(cycles);
    int64_t wanted = outer < 2 * threads && outer % threads != 0 ? threads : 1;
    int64_t line = kCacheLine / bytesOf(plan.input.storedType);
    // Every range reads all the positions, which pays only for long rows.
    bool sharesRows = takesRows && columns.extent >= line &&
                      columns.extent < 16 * line * wanted;
    ranges = sharesRows ? wanted : 1;
    block = std::min(columns.extent,
                     roundUp(divideUp(columns.extent, wanted / ranges), line));
  }
  split = machine.split(outer * divideUp(columns.extent, block) * ranges,
                        cycles, plan.isLimited());
}

void Updating::print(raw_ostream &os) const {
  Lines all = *this;
  all.others.push_back(columns);
  printLines(os, all);
  os << ", " << width << " at a time\n";
}
