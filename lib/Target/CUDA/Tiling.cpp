//===- Tiling.cpp - How a Plan is spread over a GPU -----------------------===//

#include "logos/Target/CUDA/Tiling.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;
using llvm::divideCeilSigned;

/// Those of an H100. They steer the speed on any chip, and the default writers.
constexpr int64_t multiprocessors = 132, warpsToFill = 2048;
constexpr int64_t registersPerWorkgroup = 65536, registersPerThread = 255;

Span Span::of(const Plan &plan, function_ref<bool(unsigned)> wanted) {
  Span span;
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    if (!wanted(index))
      continue;
    span.loops.push_back({index, loop.extent});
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

//===----------------------------------------------------------------------===//
// Kinds and knobs
//===----------------------------------------------------------------------===//

static bool swapsSides(const Plan &plan) {
  return plan.input.changesRarely() &&
         !plan.contraction->weights.changesRarely();
}

static int64_t countColumns(const Plan &plan) {
  Plan::Shape shape = plan.getShape();
  return swapsSides(plan) ? shape.m : shape.n;
}

/// Only sums may be reassociated, so a product of floats keeps its order.
static bool multipliesFloats(const Plan &plan) {
  const Plan::Stage *reduce = plan.getReduce();
  return reduce &&
         std::get<Plan::Reduce>(*reduce).combiner == arith::AtomicRMWKind::mulf;
}

/// Whether shared memory has no accumulator for the fold. A sum from -0.0 can
/// take that of one from +0.0, which starts from its first partial.
static bool lacksAccumulator(const Plan &plan) {
  const Plan::Stage *stage = plan.getReduce();
  if (!stage)
    return false;
  const auto &reduce = std::get<Plan::Reduce>(*stage);
  return !Plan::Reduce::get(reduce.combiner, reduce.identity.getType())
              .isOfChain();
}

static bool suitsOneThread(const Plan &plan) {
  return Span::folded(plan).size <= reductionRun || multipliesFloats(plan) ||
         lacksAccumulator(plan);
}

KernelKind cuda::getKernelKind(const Plan &plan, Sharing sharing) {
  if (plan.contraction && countColumns(plan) > 1)
    return KernelKind::Product;
  return sharing.writers == 1 && suitsOneThread(plan) ? KernelKind::Map
                                                      : KernelKind::Reduction;
}

/// Enough warps to fill the device, as long as each has a few steps to take.
static int64_t chooseWriters(const Plan &plan) {
  constexpr int64_t leastSteps = 4, mostWriters = 16;
  int64_t k = Span::folded(plan).size;
  int64_t steps = k / (reductionRun * warpSize), wanted = mostWriters / 2;
  KernelKind kind = getKernelKind(plan, {});
  if (kind == KernelKind::Map)
    return 1;
  if (kind == KernelKind::Product) {
    Tiling tiling(plan, {});
    steps = tiling.steps();
    // The most leave few registers for a tall box, and are for narrow outputs.
    int64_t fragments = tiling.columns.fragments();
    wanted =
        fragments < multiprocessors / 2
            ? mostWriters
            : std::min<int64_t>(wanted, llvm::PowerOf2Ceil(divideCeilSigned(
                                            warpsToFill, fragments)));
  }
  int64_t allowed = llvm::bit_floor(uint64_t(steps / leastSteps));
  return std::clamp<int64_t>(allowed, 1, wanted);
}

FailureOr<Sharing> cuda::resolveSharing(const Plan &plan, const Knobs &knobs) {
  if (!plan.folds())
    return Sharing{};
  if (knobs.writers > smem::maxWarps)
    return emitError(plan.anchor->getLoc())
           << "cannot have " << *knobs.writers << " writers: each is a warp, "
           << "and a workgroup has 1 to " << smem::maxWarps;
  // Warps have nowhere to meet then, whatever the rest of the program asks for.
  int64_t writers = lacksAccumulator(plan) ? 1
                    : knobs.writers        ? *knobs.writers
                                           : chooseWriters(plan);
  return Sharing{knobs.schedule.value_or(Schedule::Slots), writers};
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
      hasZeroPoint(operand) || t.k.loops.size() != 1 ||
      t.k.size % t.laneRun() != 0 || operand.offset % t.laneRun() != 0 ||
      t.k.inner().strideIn(operand) != 1)
    return false;
  return llvm::all_of(ArrayRef(operand.strides).drop_back(),
                      [&](int64_t step) { return step % t.laneRun() == 0; });
}

/// A copy is as narrow as is cheap to widen again.
static Type choosePackedType(const Side &side, Builder b) {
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
  rows = {.operand = &plan.input, .fragmentLines = fragmentRows};
  columns = {.operand = &plan.contraction->weights,
             .fragmentLines = fragmentColumns};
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
  // Packing pays once for weights that stay. Others are copied only if they
  // must be.
  for (Side *side : {&rows, &columns})
    if (!isReadable(*side, *this) ||
        (side == &columns && side->operand->changesRarely()))
      side->packedType = choosePackedType(*side, b);
  chooseBox();
}

/// Takes the box with which the busiest multiprocessor loads the fewest bytes,
/// among those whose sums and operands fit in registers.
void Tiling::chooseBox() {
  constexpr int64_t spare = 48;
  int64_t registers =
      std::min(registersPerThread,
               registersPerWorkgroup /
                   (warpSize * int64_t(llvm::alignTo(sharing.writers, 4)))) -
      spare;
  // A lone writer's epilogue, and scalar sums, are much code for each fragment.
  int64_t mostFragments = sharing.writers > 1 && usesTensorCores ? 16 : 4;
  // Without tensor cores a lane holds each row, and has sums of its own for it.
  int64_t least = fragmentRows / (usesTensorCores ? 1 : 4);
  int64_t leastCost = INT64_MAX, bestRows = least, bestColumns = 1;
  for (int64_t height : {2, 4, 8, 16, 24, 32, 40, 48, 56, 64}) {
    for (int64_t c = 1; c <= std::min<int64_t>(columns.fragments(), 4); ++c) {
      rows.boxLines = std::min(height, rows.lines.size);
      columns.boxLines = c * fragmentColumns;
      int64_t r = rows.boxFragments();
      int64_t sums = c * (usesTensorCores ? 4 * r : 2 * rows.boxLines);
      int64_t operands = 8 * c + 4 * (usesTensorCores ? r : rows.boxLines);
      int64_t fit = (registers - sums) / operands;
      int64_t cost = divideCeilSigned(workgroups(), multiprocessors) *
                     (rows.boxLines + columns.boxLines);
      if (height < least || r * c > mostFragments || fit < 2 ||
          getAccumulator().getStorageBytes() > smem::maxSharedBytes ||
          cost >= leastCost)
        continue;
      leastCost = cost;
      bestRows = height;
      bestColumns = c;
      depth = std::min<int64_t>(fit, usesTensorCores && c == 1 ? 8 : 4);
    }
  }
  rows.boxLines = std::min(bestRows, rows.lines.size);
  columns.boxLines = bestColumns * fragmentColumns;
  for (passFragments = rows.boxFragments();
       rows.boxFragments() % passFragments != 0 ||
       getAccumulator().getStorageBytes() > smem::maxSharedBytes;)
    --passFragments;
}

int64_t Tiling::packedSize(const Side &side) const {
  return batch.size * side.fragments() * steps() * side.fragmentLines *
         stepSize();
}

smem::AccumulatorType Tiling::getAccumulator() const {
  return smem::AccumulatorType::get(
      sumType.getContext(),
      std::min(passFragments * fragmentRows, rows.boxLines), columns.boxLines,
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
  }
  if (sharing.writers > 1)
    os << "  shared   " << getAccumulator().getStorageBytes() << " bytes\n";
}
