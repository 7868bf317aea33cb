//===- Factors.cpp - A contraction as a batch of matrix products ----------===//

#include "logos/Target/CPU/Factors.h"

#include "logos/Target/CPU/Machine.h"
#include "logos/Transforms/Summation.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// M and N are the longest loops that only one side walks; the rest are outer.
static void assignLoops(Factors &f, const Plan &plan) {
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    Dimension dimension = Dimension::of(plan, index);
    Plan::Role role = plan.getRole(index);
    if (role == Plan::Role::K) {
      f.kLoops.push_back(dimension);
      continue;
    }
    Dimension *side = role == Plan::Role::M   ? &f.m
                      : role == Plan::Role::N ? &f.n
                                              : nullptr;
    if (side && loop.extent >= side->extent)
      std::swap(*side, dimension);
    if (dimension.loop)
      f.outer.push_back(dimension);
  }
}

/// A Hamming distance over whole bytes need not take them apart.
static void countBytesOfBits(Factors &f) {
  if (f.kLoops.empty() || f.hasLimitedK() || f.kLoops.back().extent % 8 != 0)
    return;
  Dimension &bits = f.kLoops.back();
  for (const Plan::Operand *operand : {&f.rows, &f.columns})
    if (!operand->packedBits || operand->offset % 8 != 0 ||
        bits.strideIn(*operand) != 1 ||
        llvm::count_if(operand->strides,
                       [](int64_t stride) { return stride % 8 != 0; }) != 1)
      return;
  bits.extent /= 8;
  for (Plan::Operand *operand : {&f.rows, &f.columns}) {
    operand->packedBits = false;
    operand->offset /= 8;
    operand->storedType = IntegerType::get(operand->value.getContext(), 8);
    for (int64_t &stride : operand->strides)
      stride = divideUp(stride, 8);
  }
}

Factors::Factors(const Plan &plan)
    : rows(plan.input), columns(plan.contraction->weights),
      product(plan.contraction->product) {
  assignLoops(*this, plan);
  if (product == Product::Xor)
    countBytesOfBits(*this);
  k = countPoints(kLoops);
}

Factors Factors::transpose() const {
  Factors transposed = *this;
  std::swap(transposed.rows, transposed.columns);
  std::swap(transposed.m, transposed.n);
  return transposed;
}

bool Factors::isContiguousInK(const Plan::Operand &operand) const {
  return kLoops.size() == 1 && kLoops.front().strideIn(operand) == 1 &&
         !operand.packedBits;
}

/// The iterations of the last of `loops` that walk `operand` in steps of
/// `step`.
static int64_t countEvenSteps(ArrayRef<Dimension> loops,
                              const Plan::Operand &operand, int64_t step) {
  int64_t count = 1;
  for (const Dimension &loop : llvm::reverse(loops)) {
    if (loop.strideIn(operand) != step * count)
      break;
    count *= loop.extent;
  }
  return count;
}

int64_t Factors::measureSegment(const Plan::Operand &operand) const {
  return operand.packedBits ? 1 : countEvenSteps(kLoops, operand, 1);
}

bool Factors::walksKEvenly(const Plan::Operand &operand) const {
  return !kLoops.empty() &&
         countEvenSteps(kLoops, operand, kLoops.back().strideIn(operand)) == k;
}

std::optional<Factors> Factors::findDepthwise() const {
  const auto *channels = llvm::find_if(outer, [&](const Dimension &loop) {
    return loop.strideIn(rows) == 1 && loop.strideIn(columns) != 0 &&
           !loop.limit;
  });
  if (n.loop || channels == outer.end() || kLoops.empty() || hasLimitedK() ||
      k > kContractionSpan)
    return std::nullopt;
  Factors depthwise = *this;
  depthwise.n = *channels;
  depthwise.outer.erase(depthwise.outer.begin() + (channels - outer.begin()));
  depthwise.isDepthwise = depthwise.widensBfloats = true;
  return depthwise;
}

SmallVector<Dimension> Factors::getColumnLoops() const {
  return llvm::filter_to_vector(outer, [&](const Dimension &dimension) {
    return dimension.strideIn(columns) != 0;
  });
}

static bool hasLimit(const Dimension &dimension) {
  return bool(dimension.limit);
}

bool Factors::hasLimitedK() const { return llvm::any_of(kLoops, hasLimit); }

bool Factors::hasLimitedColumns() const {
  return n.limit || hasLimitedK() || llvm::any_of(getColumnLoops(), hasLimit);
}
