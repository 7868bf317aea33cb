//===- Sampler.cpp - A few of a program's outputs, bit for bit ------------===//

#include "HostValues.h"
#include "SamplerState.h"

#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Transforms/Phases.h"
#include "logos/Transforms/Recursion.h"

#include "mlir/IR/TypeUtilities.h"

#include <cstring>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// An operand is kept in formats other than its current one if it is small, or
/// has at most its task's share of the second number of patches.
constexpr size_t kFewPatches = 512, kSharedIdlePatches = 16384;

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

static std::vector<Patch> listPatches(const sim::TensorType &type) {
  std::vector<Patch> tiles;
  for (int64_t batch = 0; batch < type.batch; ++batch)
    for (int64_t row = 0; row < type.rows; row += kTileSide)
      for (int64_t column = 0; column < countTiles(type.columns); ++column)
        tiles.push_back({batch, row,
                         std::min<int64_t>(kTileSide, type.rows - row),
                         column});
  return tiles;
}

std::vector<int64_t> tensix::locatePatch(const TiledTensor &tensor,
                                         const Patch &patch) {
  sim::TensorType type = tensor.type.getLayout(), part = clipPatch(type, patch);
  std::vector<int64_t> positions;
  positions.reserve(part.rows * part.columns);
  const sim::Strided &view = tensor.view;
  int64_t size = view.sizes.empty() ? 1 : view.sizes.back();
  int64_t stride = view.sizes.empty() ? 0 : view.strides.back();
  for (int64_t row = patch.row; row < patch.row + part.rows; ++row) {
    int64_t first = (patch.batch * type.rows + row) * type.columns +
                    patch.columnTile * kTileSide;
    for (int64_t done = 0; done < part.columns;) {
      int64_t position = view.locate(first + done);
      int64_t count =
          std::min(part.columns - done, size - (first + done) % size);
      for (int64_t i = 0; i < count; ++i)
        positions.push_back(position + i * stride);
      done += count;
    }
  }
  return positions;
}

//===----------------------------------------------------------------------===//
// Setting up
//===----------------------------------------------------------------------===//

Sampler::Sampler(const Agenda &agenda, BlockingCache &blockings, Host host)
    : agenda(agenda), blockings(blockings), host(std::move(host)) {}
Sampler::~Sampler() = default;

LogicalResult Sampler::addPlan(Task &task) {
  const Plan &own = task.plan;
  if (failed(plan(task, {})))
    return failure();
  auto result = std::make_unique<Source>(Source{
      .owned = std::string(*countHostBytes(own.resultType), '\0'),
      .producer = &task,
      .strips = std::vector<int64_t>(own.resultType.getNumElements(), -1)});
  sim::TensorType type = task.workload.result.type.getLayout();
  task.doneStrips.resize(getStrip(type, type.batch, 0, 0));
  for (const Patch &tile : listPatches(type)) {
    int64_t columns = clipPatch(type, tile).columns;
    for (auto [i, position] :
         llvm::enumerate(locatePatch(task.workload.result, tile)))
      result->strips[position] =
          getStrip(type, tile.batch, tile.row + i / columns, tile.columnTile);
  }
  if (own.destination && !own.writesAll()) {
    result->destination = findSource(own.destination);
    if (!result->destination)
      return failure();
  }
  task.result = result.get();
  sources[own.result.value] = std::move(result);
  return success();
}

LogicalResult Sampler::addHostWork(Task &task, Operation *op) {
  task.hostOp = op;
  for (Value operand : op->getOperands())
    task.hostOperands.push_back(findSource(operand));
  if (llvm::is_contained(task.hostOperands, nullptr))
    return failure();
  auto type = cast<ShapedType>(op->getResult(0).getType());
  if (!countHostBytes(type))
    return refuseOnHost(op);
  task.doneStrips.resize(1);
  task.result =
      new Source{.owned = std::string(*countHostBytes(type), '\0'),
                 .producer = &task,
                 .strips = std::vector<int64_t>(type.getNumElements())};
  sources[op->getResult(0)].reset(task.result);
  return success();
}

std::unique_ptr<Sampler> Sampler::create(func::FuncOp function,
                                         ArrayRef<Plan> plans,
                                         const Agenda &agenda,
                                         ArrayRef<void *> arguments,
                                         BlockingCache &blockings, Host host) {
  std::unique_ptr<Sampler> sampler(
      new Sampler(agenda, blockings, std::move(host)));
  for (auto [value, bytes] :
       llvm::zip_equal(function.getArguments(), arguments))
    sampler->sources[value] = std::make_unique<Source>(
        Source{.borrowed = static_cast<const char *>(bytes)});

  auto &tasks = sampler->tasks;
  DenseMap<Operation *, Task *> ofNests;
  for (const Plan &plan : plans)
    ofNests[plan.anchor] =
        tasks.emplace_back(std::make_unique<Task>(Task{plan})).get();
  WalkResult walk = function.walk([&](Operation *op) -> WalkResult {
    Task *task = ofNests.lookup(op);
    bool isOnHost = op->hasAttr(plan::kOnHostAttr);
    if (!task && !isOnHost)
      return success();
    if (!task)
      task = tasks.emplace_back(std::make_unique<Task>()).get();
    sampler->order.push_back(task);
    return isOnHost ? sampler->addHostWork(*task, op) : sampler->addPlan(*task);
  });
  if (walk.wasInterrupted())
    return nullptr;

  sampler->returned = function.front().getTerminator()->getOperands();
  for (Value value : sampler->returned) {
    Source *source = sampler->findSource(value);
    if (!source)
      return nullptr;
    std::optional<size_t> &producer = sampler->producers.emplace_back();
    for (auto [index, task] : llvm::enumerate(tasks))
      if (task->result == source && !source->destination && !task->hostOp &&
          task->plan.resultType.getElementType() == getElementTypeOrSelf(value))
        producer = index;
  }
  return sampler;
}

Sampler::Source *Sampler::findSource(Value value) {
  if (auto known = sources.find(value); known != sources.end())
    return known->second.get();
  Operation *op = value.getDefiningOp();
  if (isa<plan::KernelOp>(op))
    return findSource(plan::lookIntoKernel(value));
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
    auto [form, isNew] =
        task.forms.try_emplace({index, tensor.type.getFormat(),
                                task.workload.dst, task.ideal.has_value()});
    Input &input = *task.inputs.emplace_back(&form->second);
    if (!isNew)
      continue;
    input.tensor = tensor;
    if (task.plan.contraction && index < 2) {
      if (!task.ideal || isInteger(task.workload.dst))
        input.dst = task.workload.dst;
      input.isPacked =
          isBlockFloat(tensor.type.getFormat()) &&
          agenda.surroundings.at(task.plan.anchor).sources[index].isOnDevice();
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
  size_t mostIdle = std::max(kFewPatches, kSharedIdlePatches / tasks.size());
  for (Input &form : llvm::make_second_range(task.forms))
    if (form.patches.size() > mostIdle &&
        !llvm::is_contained(task.inputs, &form))
      form.patches = {};
  return success();
}

void Sampler::setKnobs(size_t index, const Knobs &knobs) {
  Task &changed = *tasks[index];
  if (!std::exchange(changed.ideal, std::nullopt) &&
      changed.plan.contraction->knobs.list() == knobs.list())
    return;
  [[maybe_unused]] LogicalResult legal = plan(changed, knobs);
  assert(succeeded(legal));
  invalidate(changed);
}

void Sampler::idealize(size_t index, Ideal ideal) {
  Task &changed = *tasks[index];
  if (std::exchange(changed.ideal, ideal) == ideal)
    return;
  (void)plan(changed, {});
  invalidate(changed);
}

void Sampler::invalidate(Task &changed) {
  llvm::SmallPtrSet<Task *, 8> stale{&changed};
  auto isStale = [&](const Source *source) {
    while (source && !stale.contains(source->producer))
      source = source->destination;
    return source != nullptr;
  };
  for (Task *task :
       llvm::make_range(llvm::find(order, &changed) + 1, order.end())) {
    bool isChanged = llvm::any_of(task->hostOperands, isStale);
    for (Input &input : llvm::make_second_range(task->forms)) {
      if (input.patches.empty() || !isStale(input.source))
        continue;
      input.patches.clear();
      isChanged = true;
    }
    if (isChanged)
      stale.insert(task);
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
  return listPatches(tasks[plan]->workload.result.type.getLayout());
}

void Sampler::run(ArrayRef<void *> results) {
  for (auto [value, bytes] : llvm::zip_equal(returned, results))
    gatherAll(value, static_cast<uint8_t *>(bytes));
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
    if (!task->hostOp)
      work += task->workload.result.type.getLayout().getNumPages() *
              task->workload.product.k * task->workload.foldedTiles;
  return work;
}
