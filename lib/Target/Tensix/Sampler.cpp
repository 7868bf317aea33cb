//===- Sampler.cpp - A few of a program's outputs, bit for bit ------------===//

#include "HostValues.h"
#include "SamplerState.h"

#include "logos/Transforms/Phases.h"
#include "logos/Transforms/Recursion.h"

#include "mlir/IR/TypeUtilities.h"

#include <cstring>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

int64_t tensix::getStrip(const sim::TensorType &type, int64_t batch,
                         int64_t row, int64_t columnTile) {
  return (batch * type.rows + row) * countTiles(type.columns) + columnTile;
}

sim::TensorType tensix::clipPatch(const sim::TensorType &type,
                                  const Patch &patch) {
  return {type.format, 1, std::min(patch.rows, type.rows - patch.row),
          std::min<int64_t>(kTileSide,
                            type.columns - patch.columnTile * kTileSide)};
}

std::vector<int64_t> tensix::locatePatch(const TiledTensor &tensor,
                                         const Patch &patch) {
  sim::TensorType type = tensor.type.getLayout(), part = clipPatch(type, patch);
  std::vector<int64_t> positions;
  positions.reserve(part.rows * part.columns);
  for (int64_t row = patch.row; row < patch.row + part.rows; ++row) {
    int64_t first = (patch.batch * type.rows + row) * type.columns +
                    patch.columnTile * kTileSide;
    for (int64_t element = first; element < first + part.columns; ++element) {
      int64_t position = tensor.offset, rest = element;
      for (size_t dim = tensor.sizes.size(); dim-- > 0;) {
        position += rest % tensor.sizes[dim] * tensor.strides[dim];
        rest /= tensor.sizes[dim];
      }
      positions.push_back(position);
    }
  }
  return positions;
}

//===----------------------------------------------------------------------===//
// Setting up
//===----------------------------------------------------------------------===//

Sampler::Sampler(BlockingCache &blockings) : blockings(blockings) {}
Sampler::~Sampler() = default;

std::unique_ptr<Sampler> Sampler::create(func::FuncOp function,
                                         ArrayRef<Plan> plans,
                                         ArrayRef<void *> arguments,
                                         BlockingCache &blockings) {
  std::unique_ptr<Sampler> sampler(new Sampler(blockings));
  for (auto [value, bytes] :
       llvm::zip_equal(function.getArguments(), arguments))
    sampler->sources[value] = std::make_unique<Source>(
        Source{.borrowed = static_cast<const char *>(bytes)});

  for (const Plan &plan : plans) {
    if (plan.anchor->getBlock() != &function.front()) {
      (void)refuseOnHost(plan.anchor->getParentOp());
      return nullptr;
    }
    Task &task =
        *sampler->tasks.emplace_back(std::make_unique<Task>(Task{plan}));
    if (failed(sampler->plan(task, {})))
      return nullptr;
    auto result = std::make_unique<Source>(Source{
        .owned = std::string(*countHostBytes(plan.resultType), '\0'),
        .producer = &task,
        .strips = std::vector<int64_t>(plan.resultType.getNumElements(), -1)});
    sim::TensorType type = task.workload.result.type.getLayout();
    task.doneStrips.resize(getStrip(type, type.batch, 0, 0));
    for (const Patch &tile : sampler->listTiles(sampler->tasks.size() - 1)) {
      int64_t columns = clipPatch(type, tile).columns;
      for (auto [i, position] :
           llvm::enumerate(locatePatch(task.workload.result, tile)))
        result->strips[position] =
            getStrip(type, tile.batch, tile.row + i / columns, tile.columnTile);
    }
    if (plan.destination && !plan.writesAll()) {
      result->destination = sampler->findSource(plan.destination);
      if (!result->destination)
        return nullptr;
    }
    task.result = result.get();
    sampler->sources[plan.result.value] = std::move(result);
  }

  Operation *last = function.front().getTerminator();
  if (!isa<func::ReturnOp>(last)) {
    (void)refuseOnHost(last);
    return nullptr;
  }
  for (Value value : last->getOperands()) {
    Source *source = sampler->findSource(value);
    if (!source)
      return nullptr;
    std::optional<size_t> &producer = sampler->producers.emplace_back();
    for (auto [index, task] : llvm::enumerate(sampler->tasks))
      if (task->result == source && !source->destination &&
          task->plan.resultType.getElementType() == getElementTypeOrSelf(value))
        producer = index;
  }
  return sampler;
}

Sampler::Source *Sampler::findSource(Value value) {
  if (auto known = sources.find(value); known != sources.end())
    return known->second.get();
  Operation *op = value.getDefiningOp();
  if (host::isAlias(op) && countHostBytes(value.getType()) ==
                               countHostBytes(op->getOperand(0).getType()))
    return recurse([&] { return findSource(op->getOperand(0)); });
  std::optional<std::string> pattern = getHostPattern(op);
  if (!pattern) {
    (void)refuseOnHost(op);
    return nullptr;
  }
  sources[value] = std::make_unique<Source>(Source{.owned = *pattern});
  return sources[value].get();
}

LogicalResult Sampler::plan(Task &task, const Knobs &knobs) {
  if (task.plan.contraction)
    task.plan.contraction->knobs = knobs;
  FailureOr<Workload> workload = Workload::get(task.plan, &blockings);
  if (failed(workload))
    return failure();
  task.workload = std::move(*workload);
  task.inputs.clear();
  for (auto [index, tensor] : llvm::enumerate(task.workload.inputs)) {
    auto [form, isNew] = task.forms.try_emplace(
        {index, tensor.type.getFormat(), task.workload.dst});
    Input &input = *task.inputs.emplace_back(&form->second);
    if (!isNew)
      continue;
    input.tensor = tensor;
    if (task.plan.contraction && index < 2) {
      input.dst = task.workload.dst;
      input.transposed = index == 1 && task.workload.transposed;
    }
    if (tensor.constant) {
      input.constant.owned = *getHostPattern(tensor.constant);
      input.source = &input.constant;
      input.element = tensor.constant.getElementType();
      continue;
    }
    input.source = findSource(tensor.value);
    if (!input.source)
      return failure();
    input.element = getElementTypeOrSelf(tensor.value);
  }
  return success();
}

void Sampler::setKnobs(size_t index, const Knobs &knobs) {
  Task &changed = *tasks[index];
  if (changed.plan.contraction->knobs.list() == knobs.list())
    return;
  [[maybe_unused]] LogicalResult legal = plan(changed, knobs);
  assert(succeeded(legal));

  llvm::SmallPtrSet<Task *, 8> stale{&changed};
  auto isStale = [&](const Source *source) {
    while (source && !stale.contains(source->producer))
      source = source->destination;
    return source != nullptr;
  };
  for (std::unique_ptr<Task> &task : llvm::drop_begin(tasks, index + 1)) {
    for (Input &input : llvm::make_second_range(task->forms)) {
      if (!isStale(input.source))
        continue;
      input.patches.clear();
      stale.insert(task.get());
    }
  }
  for (Task *task : stale)
    task->doneStrips.reset();
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

std::optional<size_t> Sampler::findProducer(size_t result) const {
  return producers[result];
}

std::vector<Patch> Sampler::listTiles(size_t plan) const {
  sim::TensorType type = tasks[plan]->workload.result.type.getLayout();
  std::vector<Patch> tiles;
  for (int64_t batch = 0; batch < type.batch; ++batch)
    for (int64_t row = 0; row < type.rows; row += kTileSide)
      for (int64_t column = 0; column < countTiles(type.columns); ++column)
        tiles.push_back({batch, row,
                         std::min<int64_t>(kTileSide, type.rows - row),
                         column});
  return tiles;
}

std::vector<int64_t> Sampler::getPositions(size_t plan,
                                           const Patch &patch) const {
  return locatePatch(tasks[plan]->workload.result, patch);
}

std::vector<double> Sampler::compute(size_t plan, const Patch &patch) {
  Task &task = *tasks[plan];
  produce(task, patch);
  Type element = task.plan.resultType.getElementType();
  unsigned width = element.getIntOrFloatBitWidth();
  std::vector<double> values;
  for (int64_t position : getPositions(plan, patch)) {
    uint32_t bits = 0;
    std::memcpy(&bits, &task.result->owned[position * width / 8], width / 8);
    if (element.isInteger())
      values.push_back(llvm::SignExtend64(bits, width));
    else if (element.isF16())
      values.push_back(llvm::bit_cast<_Float16>(uint16_t(bits)));
    else
      values.push_back(llvm::bit_cast<float>(bits << (32 - width)));
  }
  return values;
}

int64_t Sampler::countWork() const {
  int64_t work = 0;
  for (const std::unique_ptr<Task> &task : tasks)
    work += task->workload.result.type.getLayout().getNumPages() *
            task->workload.product.k * task->workload.foldedTiles;
  return work;
}
