//===- Tiling.cpp - How a Plan is spread over a GPU -----------------------===//

#include "logos/Target/CUDA/Tiling.h"

#include "logos/Analysis/Loops.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;
using llvm::divideCeilSigned;

constexpr int64_t kRegistersPerWorkgroup = 65536, kRegistersPerThread = 255;

Span Span::of(const Plan &plan, function_ref<bool(unsigned)> wanted) {
  Span span;
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    if (!wanted(index))
      continue;
    span.loops.push_back(Dimension::of(plan, index));
    span.size *= loop.extent;
  }
  return span;
}

Span Span::kept(const Plan &plan) {
  return of(plan, [&](unsigned i) { return !plan.loops[i].folded; });
}

Span Span::folded(const Plan &plan) {
  return of(plan, [&](unsigned i) { return plan.loops[i].folded; });
}

bool cuda::swapsSides(const Plan &plan) {
  return plan.input.changesRarely() &&
         !plan.contraction->weights.changesRarely();
}

const Plan::Operand &Side::getSource() const {
  return codes ? **llvm::find_if(codes->getOperands(), changesWithinRuns)
               : *operand;
}

SmallVector<const Plan::Operand *> Side::getScales() const {
  if (!codes)
    return {};
  return llvm::filter_to_vector(codes->getOperands(),
                                std::not_fn(changesWithinRuns));
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static bool holds(Type type, const Plan::Operand &operand) {
  if (isa<FloatType>(type))
    return type == operand.storedType ||
           isExactWidening(operand.storedType, type);
  auto [low, high] = operand.getRange();
  auto [min, max] = Plan::Operand{.storedType = type}.getRange();
  return min <= low && high <= max;
}

/// Gives both sides a type that tensor cores take, if that loses nothing.
static bool chooseTensorTypes(Side &rows, Side &columns, Builder b) {
  if (isa<FloatType>(rows.operand->storedType)) {
    for (Type type : {Type(b.getF16Type()), Type(b.getBF16Type())})
      if (holds(type, *rows.operand) && holds(type, *columns.operand))
        rows.type = columns.type = type;
  } else {
    for (Side *side : {&rows, &columns})
      for (Type type : {b.getIntegerType(8, false), b.getI8Type()})
        if (holds(type, *side->operand))
          side->type = type;
  }
  return rows.type && columns.type;
}

/// Whether every lane's run of a line is one aligned load of the right type.
static bool isReadable(const Side &side, const Tiling &t) {
  const Plan::Operand &operand = *side.operand;
  if (operand.packedBits || operand.storedType != side.type ||
      hasZeroPoint(operand) || t.k.loops.size() != 1 || t.k.isLimited() ||
      t.k.size % t.laneRun() != 0 || operand.offset % t.laneRun() != 0 ||
      t.k.inner().strideIn(operand) != 1)
    return false;
  return llvm::all_of(ArrayRef(operand.strides).drop_back(),
                      [&](int64_t step) { return step % t.laneRun() == 0; });
}

/// A copy is as narrow as is cheap to widen again. A lane's rows would not fill
/// a word of codes.
static Type choosePackedType(const Side &side, Builder b) {
  Type stored = side.getSource().storedType;
  unsigned bits = stored.getIntOrFloatBitWidth();
  if (side.fragmentLines == kFragmentColumns && (bits == 4 || bits == 8) &&
      bits < side.type.getIntOrFloatBitWidth())
    return stored;
  if (side.type.getIntOrFloatBitWidth() == 32)
    for (Type type :
         {Type(b.getBF16Type()), Type(b.getF16Type()), Type(b.getI16Type())})
      if (type.isInteger() == side.type.isInteger() &&
          holds(type, *side.operand))
        return type;
  return side.type;
}

//===----------------------------------------------------------------------===//
// Tiles
//===----------------------------------------------------------------------===//

Tiling::Tiling(const Plan &plan, Sharing sharing)
    : sharing(sharing), k(Span::folded(plan)),
      sumType(getAccumulatorType(plan.input.getType())) {
  rows = {.operand = &plan.input, .fragmentLines = kFragmentRows};
  columns = {.operand = &plan.contraction->weights,
             .fragmentLines = kFragmentColumns};
  auto spanOf = [&](Plan::Role role) {
    return Span::of(plan, [&](unsigned i) { return plan.getRole(i) == role; });
  };
  batch = spanOf(Plan::Role::Batch);
  rows.lines = spanOf(Plan::Role::M);
  columns.lines = spanOf(Plan::Role::N);
  if (swapsSides(plan)) {
    std::swap(rows.operand, columns.operand);
    std::swap(rows.lines, columns.lines);
  }

  Builder b(sumType.getContext());
  usesTensorCores = plan.contraction->product == Product::Mul &&
                    chooseTensorTypes(rows, columns, b);
  if (!usesTensorCores)
    rows.type = columns.type = sumType;
  columns.codes = findCodes(plan);
  // Packing pays once for weights that stay. Others are copied only if they
  // must be.
  for (Side *side : {&rows, &columns})
    if (side->codes || !isReadable(*side, *this) ||
        (side == &columns && side->operand->changesRarely()))
      side->packedType = choosePackedType(*side, b);
  chooseBox();
}

std::optional<Plan> Tiling::findCodes(const Plan &plan) const {
  constexpr int64_t kLongestRun = 65536;
  constexpr size_t kMostOperands = 4;
  auto nest = columns.operand->value.getDefiningOp<plan::NestOp>();
  auto kernel = dyn_cast<plan::KernelOp>(plan.anchor->getParentOp());
  if (!nest || !kernel || nest->getParentOp() != kernel ||
      k.loops.size() != 1 || k.isLimited())
    return std::nullopt;
  Plan source = Plan::of(nest);
  if (!source.dequantizes() || source.getOperands().size() > kMostOperands)
    return std::nullopt;
  SmallVector<Dimension> lines = batch.loops;
  lines.append(columns.lines.loops);
  auto tryRun = [&](int64_t run) {
    return followInRuns(source, *columns.operand, lines, k.size,
                        k.inner().strideIn(*columns.operand), run);
  };
  // What a lane holds of a step must lie within one run.
  std::optional<Plan> view = tryRun(k.size);
  for (int64_t run = std::min(k.size, kLongestRun) / laneRun() * laneRun();
       run > 0 && !view; run -= laneRun())
    if (k.size % run == 0)
      view = tryRun(run);
  return view;
}

/// Takes the box with which the busiest multiprocessor loads the fewest bytes,
/// among those whose sums and operands fit in registers.
void Tiling::chooseBox() {
  int64_t spare = columns.codes ? 72 : 48;
  int64_t registers =
      std::min(kRegistersPerThread,
               kRegistersPerWorkgroup /
                   (kWarpSize * int64_t(llvm::alignTo(sharing.writers, 4)))) -
      spare;
  // A lone writer's epilogue, and scalar sums, are much code for each fragment.
  int64_t mostFragments = sharing.writers > 1 && usesTensorCores ? 16 : 4;
  // Without tensor cores a lane holds each row, and has sums of its own for it.
  int64_t least = kFragmentRows / (usesTensorCores ? 1 : 4);
  // Rows with a limit are mostly far fewer than its bound.
  int64_t most = rows.lines.isLimited() ? 2 * least : INT64_MAX;
  int64_t leastCost = INT64_MAX, bestRows = least, bestColumns = 1;
  for (int64_t height : {2, 4, 8, 16, 24, 32, 40, 48, 56, 64}) {
    for (int64_t c = 1; c <= std::min<int64_t>(columns.fragments(), 4); ++c) {
      rows.boxLines = std::min(height, rows.lines.size);
      columns.boxLines = c * kFragmentColumns;
      int64_t r = rows.boxFragments();
      int64_t sums = c * (usesTensorCores ? 4 * r : 2 * rows.boxLines);
      int64_t operands = 8 * c + 4 * (usesTensorCores ? r : rows.boxLines);
      int64_t fit = (registers - sums) / operands;
      int64_t cost = divideCeilSigned(workgroups(), kMultiprocessors) *
                     (rows.boxLines + columns.boxLines);
      if (height < least || height > most || r * c > mostFragments || fit < 2 ||
          getAccumulator().getStorageBytes() > smem::kMaxSharedBytes ||
          cost >= leastCost)
        continue;
      leastCost = cost;
      bestRows = height;
      bestColumns = c;
      depth = std::min<int64_t>(fit, usesTensorCores && c == 1 ? 8 : 4);
    }
  }
  rows.boxLines = std::min(bestRows, rows.lines.size);
  columns.boxLines = bestColumns * kFragmentColumns;
  for (passFragments = rows.boxFragments();
       rows.boxFragments() % passFragments != 0 ||
       getAccumulator().getStorageBytes() > smem::kMaxSharedBytes;)
    --passFragments;
}

int64_t Tiling::packedSize(const Side &side) const {
  return batch.size * side.fragments() * steps() * side.fragmentLines *
         stepSize();
}

int64_t Tiling::countScales(const Side &side) const {
  return batch.size * side.fragments() * (k.size / side.getRun()) *
         side.fragmentLines;
}

smem::AccumulatorType Tiling::getAccumulator() const {
  return smem::AccumulatorType::get(
      sumType.getContext(),
      std::min(passFragments * kFragmentRows, rows.boxLines), columns.boxLines,
      sumType, sharing.schedule, sharing.writers, ReduceKind::Add);
}

void Tiling::print(raw_ostream &os) const {
  os << "  box      " << rows.boxLines << " x " << columns.boxLines << ", "
     << workgroups() << " workgroups\n"
     << "  step     " << stepSize() << " of K by "
     << (usesTensorCores ? "mma" : "fma") << " on " << columns.type << ", "
     << depth << " in flight\n";
  for (const Side *side : {&rows, &columns}) {
    os << (side == &rows ? "  rows     " : "  columns  ");
    if (Type packed = side->packedType)
      os << "packed as " << packed << ", "
         << packedSize(*side) * packed.getIntOrFloatBitWidth() / 8
         << " bytes\n";
    else
      os << "read in place\n";
    for (const Plan::Operand *scale : side->getScales())
      os << "           with one " << scale->storedType << " for each "
         << side->getRun() << " of K\n";
  }
  if (sharing.writers > 1)
    os << "  shared   " << getAccumulator().getStorageBytes() << " bytes\n";
}
