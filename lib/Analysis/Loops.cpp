//===- Loops.cpp - Cuts, merges and joins the loops of Plans --------------===//

#include "logos/Analysis/Loops.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace logos;

void logos::cutLoop(Plan &plan, size_t loop, int64_t inner) {
  Plan::Loop whole = plan.loops[loop];
  std::string name = StringRef(whole.digits).contains(',')
                         ? "[" + whole.digits + "]"
                         : whole.digits;
  std::string size = std::to_string(inner);
  plan.loops[loop] = {name + " % " + size, inner, whole.folded};
  plan.loops.insert(&plan.loops[loop],
                    {name + " / " + size, whole.extent / inner, whole.folded});
  for (Plan::Operand *operand : plan.getAccesses())
    operand->strides.insert(&operand->strides[loop],
                            operand->strides[loop] * inner);
}

void logos::selectLoops(Plan &plan, ArrayRef<size_t> order) {
  auto select = [&](auto &list) {
    list.assign(llvm::map_to_vector(order, [&](size_t i) { return list[i]; }));
  };
  select(plan.loops);
  for (Plan::Operand *operand : plan.getAccesses())
    select(operand->strides);
}

Plan logos::dropSingleLoops(Plan plan) {
  selectLoops(plan, llvm::filter_to_vector(
                        llvm::seq(plan.loops.size()), [&](size_t loop) {
                          return plan.loops[loop].extent != 1;
                        }));
  return plan;
}

static void mergeLoops(Plan &plan) {
  SmallVector<Plan::Operand *> accesses = plan.getAccesses();
  for (size_t inner = plan.loops.size(); inner-- > 1;) {
    Plan::Loop &slow = plan.loops[inner - 1], &fast = plan.loops[inner];
    if (slow.folded != fast.folded || slow.limit || fast.limit ||
        !llvm::all_of(accesses, [&](const Plan::Operand *operand) {
          return operand->strides[inner - 1] ==
                 operand->strides[inner] * fast.extent;
        }))
      continue;
    slow.digits += ", " + fast.digits;
    slow.extent *= fast.extent;
    plan.loops.erase(&fast);
    for (Plan::Operand *operand : accesses)
      operand->strides.erase(&operand->strides[inner - 1]);
  }
}

void logos::normalizeLoops(Plan &plan, const Plan::Operand &kept) {
  SmallVector<size_t> order;
  for (auto [index, loop] : llvm::enumerate(plan.loops))
    if (loop.extent != 1)
      order.push_back(index);
  std::ranges::stable_sort(order, {}, [&](size_t loop) {
    bool folded = plan.loops[loop].folded;
    return std::pair(folded, -(folded ? plan.input : kept).strides[loop]);
  });
  selectLoops(plan, order);
  mergeLoops(plan);
}

void logos::nameLoops(Plan &plan) {
  llvm::StringMap<unsigned> total, seen;
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    loop.digits = plan.contraction
                      ? "BMNK"[llvm::to_underlying(plan.getRole(index))]
                      : "DR"[loop.folded];
    ++total[loop.digits];
  }
  for (Plan::Loop &loop : plan.loops)
    if (total[loop.digits] > 1)
      loop.digits += std::to_string(seen[loop.digits]++);
}

SmallVector<int64_t> logos::getDenseStrides(ArrayRef<Plan::Loop> loops) {
  SmallVector<int64_t> strides(loops.size());
  int64_t size = 1;
  for (size_t loop = loops.size(); loop-- > 0;)
    if (!loops[loop].folded)
      strides[loop] = std::exchange(size, size * loops[loop].extent);
  return strides;
}

bool logos::coversTensor(const Plan &plan, const Plan::Operand &operand) {
  if (!operand.value || operand.isTable)
    return false;
  SmallVector<std::pair<int64_t, int64_t>> walked;
  for (auto [stride, loop] : llvm::zip_equal(operand.strides, plan.loops))
    if (stride != 0)
      walked.emplace_back(stride, loop.extent);
  llvm::sort(walked);
  int64_t size = 1;
  for (auto [stride, extent] : walked)
    if (std::exchange(size, size * extent) != stride)
      return false;
  auto type = cast<TensorType>(operand.value.getType());
  return size ==
         type.getNumElements() * plan::countPacked(operand.storedType, type);
}

Plan::Operand LoopMap::apply(Plan::Operand operand) const {
  auto locate = [&](ArrayRef<int64_t> indices) {
    int64_t position = 0;
    for (auto [index, stride] : llvm::zip_equal(indices, operand.strides))
      position += index * stride;
    return position;
  };
  operand.offset += locate(first);
  operand.strides.assign(llvm::map_to_vector(steps, locate));
  return operand;
}

/// The iteration of `writer` that writes at `position`.
static SmallVector<int64_t> findIteration(const Plan &writer,
                                          int64_t position) {
  SmallVector<int64_t> indices;
  for (auto [loop, stride] :
       llvm::zip_equal(writer.loops, writer.result.strides))
    indices.push_back(stride == 0 ? 0 : position / stride % loop.extent);
  return indices;
}

/// The position at which the loop of `writer` that a step of `stride` moves
/// starts again.
static int64_t findLoopEnd(const Plan &writer, int64_t stride) {
  int64_t end = 0;
  for (auto [loop, own] : llvm::zip_equal(writer.loops, writer.result.strides))
    if (own <= stride)
      end = std::max(end, own * loop.extent);
  return end;
}

std::optional<LoopMap> logos::follow(Plan &reader, const Plan::Operand &operand,
                                     const Plan &writer) {
  LoopMap map{findIteration(writer, operand.offset)};
  SmallVector<int64_t> last = map.first;
  for (size_t loop = 0; loop < reader.loops.size();) {
    int64_t stride = operand.strides[loop], extent = reader.loops[loop].extent;
    if (int64_t end = findLoopEnd(writer, stride);
        stride != 0 && stride * (extent - 1) >= end) {
      if (reader.loops[loop].limit || end % stride != 0 ||
          extent % (end / stride) != 0)
        return std::nullopt;
      cutLoop(reader, loop, end / stride);
      continue;
    }
    map.steps.push_back(findIteration(writer, stride));
    for (auto [index, step] : llvm::zip_equal(last, map.steps.back()))
      index += step * (extent - 1);
    ++loop;
  }
  // An index that ran past its loop would carry into the next.
  for (auto [index, loop] : llvm::zip_equal(last, writer.loops))
    if (index >= loop.extent)
      return std::nullopt;
  return map;
}

std::optional<Plan> logos::followInRuns(const Plan &source,
                                        const Plan::Operand &side,
                                        ArrayRef<Dimension> lines, int64_t k,
                                        int64_t kStride, int64_t run) {
  Plan reader;
  reader.input.offset = side.offset;
  auto addLoop = [&](int64_t extent, int64_t stride) {
    reader.loops.push_back({.extent = extent});
    reader.input.strides.push_back(extent == 1 ? 0 : stride);
    reader.result.strides.push_back(0);
  };
  for (const Dimension &line : lines)
    addLoop(line.extent, line.strideIn(side));
  addLoop(k / run, kStride * run);
  addLoop(run, kStride);
  Plan view = source;
  view.loops = reader.loops;

  std::optional<LoopMap> map = follow(reader, reader.input, source);
  if (!map || reader.loops.size() != view.loops.size())
    return std::nullopt;
  for (Plan::Operand *access : view.getAccesses())
    *access = map->apply(*access);
  auto changing = llvm::filter_to_vector(view.getOperands(), changesWithinRuns);
  if (changing.size() != 1 || !changing.front()->holdsCodes())
    return std::nullopt;
  return view;
}

bool logos::continueFold(Plan &plan, const Plan::Reduce &next) {
  auto *reduce = plan.stages.empty()
                     ? nullptr
                     : std::get_if<Plan::Reduce>(&plan.stages.back());
  bool continues = reduce ? reduce->combiner == next.combiner
                          : plan.contraction && plan.stages.empty() &&
                                next.kind == ReduceKind::Add;
  if (!continues)
    return false;
  Knobs &knobs = reduce ? reduce->knobs : plan.contraction->knobs;
  Knobs earlierWins = next.knobs, laterWins = knobs;
  earlierWins.overlay(knobs);
  laterWins.overlay(next.knobs);
  if (earlierWins != laterWins)
    return false;
  knobs = laterWins;
  return true;
}
