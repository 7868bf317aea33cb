//===- Sampler.cpp - A few of a program's outputs, bit for bit ------------===//
//
// The steps are those of the kernels that convert-logos-to-tensix generates,
// and test/Unit/Tensix/SamplerTest.cpp holds the two to the same bits.
//
//===----------------------------------------------------------------------===//

#include "logos/Target/Tensix/Sampler.h"

#include "HostValues.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/BitVector.h"

#include <cstring>
#include <unordered_map>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using sim::Tile;

using PageBytes = std::array<uint8_t, sizeof(Tile)>;

/// An array of the host: an argument, a constant or a Plan's result.
struct Sampler::Source {
  /// Null if `owned` holds the bytes, which then repeat.
  const char *borrowed = nullptr;
  std::string owned;
  /// Of a Plan's result: its Plan, and each element's strip, or -1 for padding.
  Stage *producer = nullptr;
  std::vector<int64_t> strips;

  void read(int64_t position, size_t bytes, uint8_t *to) const {
    size_t at = position * bytes;
    for (size_t i = 0; i < bytes; ++i)
      to[i] = borrowed ? borrowed[at + i] : owned[(at + i) % owned.size()];
  }
};

/// An operand in one format, with the patches of it that have been read.
struct Sampler::Input {
  TiledTensor tensor;
  Source *source = nullptr;
  Source constant;
  Type element;
  /// Set for a side of a product, which is cut to fit Src beside this Dst.
  std::optional<Format> dst;
  bool transposed = false;
  std::unordered_map<int64_t, Tile> patches;
};

/// A Plan. A strip of its result is one row of one tile.
struct Sampler::Stage {
  Plan plan;
  Workload workload;
  Source *result = nullptr;
  llvm::BitVector doneStrips;
  /// Each operand in every form that some knobs have given it, and now.
  std::map<std::tuple<size_t, Format, Format>, Input> forms;
  SmallVector<Input *> inputs;
};

static int64_t getStrip(const sim::TensorType &type, int64_t batch, int64_t row,
                        int64_t columnTile) {
  return (batch * type.rows + row) * countTiles(type.columns) + columnTile;
}

/// The part of a patch that is not padding, as a tensor of its own.
static sim::TensorType clipPatch(const sim::TensorType &type,
                                 const Patch &patch) {
  return {type.format, 1, std::min(patch.rows, type.rows - patch.row),
          std::min<int64_t>(kTileSide,
                            type.columns - patch.columnTile * kTileSide)};
}

static std::vector<int64_t> locatePatch(const TiledTensor &tensor,
                                        const Patch &patch) {
  sim::TensorType type = tensor.type.getLayout(), part = clipPatch(type, patch);
  std::vector<int64_t> positions;
  positions.reserve(part.rows * part.columns);
  for (int64_t row = patch.row; row < patch.row + part.rows; ++row) {
    int64_t first = (patch.batch * type.rows + row) * type.columns +
                    patch.columnTile * kTileSide;
    for (int64_t element = first; element < first + part.columns; ++element) {
      int64_t position = 0, rest = element;
      for (size_t dim = tensor.sizes.size(); dim-- > 0;) {
        position += rest % tensor.sizes[dim] * tensor.strides[dim];
        rest /= tensor.sizes[dim];
      }
      positions.push_back(position);
    }
  }
  return positions;
}

static sim::HostView viewDensely(Type element, size_t count) {
  return {getHostType(element), {static_cast<int64_t>(count)}, {1}};
}

/// What `copy_tile` leaves in Dst.
static void copyToDst(Tile tile, bool direct, Format format, Tile &dst) {
  if (direct) {
    dst = tile;
    return;
  }
  sim::narrowToSrc(tile, toSim(format));
  sim::moveToDst(tile, toSim(format), dst);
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
    Stage &stage =
        *sampler->stages.emplace_back(std::make_unique<Stage>(Stage{plan}));
    if (failed(sampler->plan(stage, {})))
      return nullptr;
    auto result = std::make_unique<Source>(Source{
        .owned = std::string(*countHostBytes(plan.resultType), '\0'),
        .producer = &stage,
        .strips = std::vector<int64_t>(plan.resultType.getNumElements(), -1)});
    sim::TensorType type = stage.workload.result.type.getLayout();
    stage.doneStrips.resize(getStrip(type, type.batch, 0, 0));
    for (const Patch &tile : sampler->listTiles(sampler->stages.size() - 1)) {
      int64_t columns = clipPatch(type, tile).columns;
      for (auto [i, position] :
           llvm::enumerate(locatePatch(stage.workload.result, tile)))
        result->strips[position] =
            getStrip(type, tile.batch, tile.row + i / columns, tile.columnTile);
    }
    stage.result = result.get();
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
    for (auto [index, stage] : llvm::enumerate(sampler->stages))
      if (stage->result == source && stage->plan.resultType.getElementType() ==
                                         getElementTypeOrSelf(value))
        producer = index;
  }
  return sampler;
}

Sampler::Source *Sampler::findSource(Value value) {
  if (auto known = sources.find(value); known != sources.end())
    return known->second.get();
  Operation *op = value.getDefiningOp();
  if (isHostAlias(op) && countHostBytes(value.getType()) ==
                             countHostBytes(op->getOperand(0).getType()))
    return findSource(op->getOperand(0));
  std::optional<std::string> pattern = getHostPattern(op);
  if (!pattern) {
    (void)refuseOnHost(op);
    return nullptr;
  }
  sources[value] = std::make_unique<Source>(Source{.owned = *pattern});
  return sources[value].get();
}

LogicalResult Sampler::plan(Stage &stage, const Knobs &knobs) {
  if (stage.plan.contraction)
    stage.plan.contraction->knobs = knobs;
  FailureOr<Workload> workload = Workload::get(stage.plan, {}, &blockings);
  if (failed(workload))
    return failure();
  stage.workload = std::move(*workload);
  stage.inputs.clear();
  for (auto [index, tensor] : llvm::enumerate(stage.workload.inputs)) {
    auto [form, isNew] = stage.forms.try_emplace(
        {index, tensor.type.getFormat(), stage.workload.dst});
    Input &input = *stage.inputs.emplace_back(&form->second);
    if (!isNew)
      continue;
    input.tensor = tensor;
    if (stage.plan.contraction && index < 2) {
      input.dst = stage.workload.dst;
      input.transposed = index == 1 && stage.workload.transposed;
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
    Stage *producer = input.source->producer;
    input.element = producer && producer->plan.result.value == tensor.value
                        ? producer->plan.resultType.getElementType()
                        : getElementTypeOrSelf(tensor.value);
  }
  return success();
}

void Sampler::setKnobs(size_t index, const Knobs &knobs) {
  Stage &changed = *stages[index];
  if (changed.plan.contraction->knobs.list() == knobs.list())
    return;
  [[maybe_unused]] LogicalResult legal = plan(changed, knobs);
  assert(succeeded(legal));

  llvm::SmallPtrSet<Stage *, 8> stale{&changed};
  for (std::unique_ptr<Stage> &stage : llvm::drop_begin(stages, index + 1)) {
    for (Input &input : llvm::make_second_range(stage->forms)) {
      if (!stale.contains(input.source->producer))
        continue;
      input.patches.clear();
      stale.insert(stage.get());
    }
  }
  for (Stage *stage : stale)
    stage->doneStrips.reset();
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

std::optional<size_t> Sampler::findProducer(size_t result) const {
  return producers[result];
}

std::vector<Patch> Sampler::listTiles(size_t plan) const {
  sim::TensorType type = stages[plan]->workload.result.type.getLayout();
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
  return locatePatch(stages[plan]->workload.result, patch);
}

std::vector<double> Sampler::compute(size_t plan, const Patch &patch) {
  Stage &stage = *stages[plan];
  produce(stage, patch);
  Type element = stage.plan.resultType.getElementType();
  unsigned width = element.getIntOrFloatBitWidth();
  std::vector<double> values;
  for (int64_t position : getPositions(plan, patch)) {
    uint32_t bits = 0;
    std::memcpy(&bits, &stage.result->owned[position * width / 8], width / 8);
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
  for (const std::unique_ptr<Stage> &stage : stages)
    work += stage->workload.result.type.getLayout().getNumPages() *
            stage->workload.product.k * stage->workload.foldedTiles;
  return work;
}

//===----------------------------------------------------------------------===//
// Computing
//===----------------------------------------------------------------------===//

/// Returns the patch in the first rows of a tile.
const Tile &Sampler::load(Input &input, Patch patch) {
  // A dimension that the operand only repeats is at most one tile long.
  sim::TensorType type = input.tensor.type.getLayout();
  patch.batch %= type.batch;
  patch.row %= countTiles(type.rows) * kTileSide;
  patch.columnTile %= countTiles(type.columns);
  sim::TensorType part = clipPatch(type, patch);
  auto [known, isNew] = input.patches.try_emplace(
      getStrip(type, patch.batch, patch.row, patch.columnTile) * kTileSide +
      part.rows - 1);
  Tile &tile = known->second;
  if (!isNew)
    return tile;

  std::vector<int64_t> positions = locatePatch(input.tensor, patch);
  size_t bytes = input.element.getIntOrFloatBitWidth() / 8;
  PageBytes gathered, page;
  for (auto [i, position] : llvm::enumerate(positions)) {
    Stage *producer = input.source->producer;
    if (int64_t strip = producer ? input.source->strips[position] : -1;
        strip >= 0 && !producer->doneStrips[strip]) {
      // The neighbouring rows are likely to be wanted next.
      sim::TensorType made = producer->workload.result.type.getLayout();
      int64_t across = countTiles(made.columns);
      int64_t row = strip / across % made.rows;
      int64_t rows = llvm::PowerOf2Ceil(part.rows);
      produce(*producer, {strip / across / made.rows, row - row % rows, rows,
                          strip % across});
    }
    input.source->read(position, bytes, &gathered[i * bytes]);
  }
  // An integer that Tensix lacks is for a whole run to refuse.
  (void)sim::tilize(gathered.data(),
                    viewDensely(input.element, positions.size()), part,
                    page.data());
  sim::decodePage(page.data(), type.format, tile);
  if (input.dst)
    sim::narrowToSrc(tile, toSim(*input.dst));
  for (int row = 0; input.transposed && row < kTileSide; ++row)
    for (int column = 0; column < row; ++column)
      std::swap(tile[row * kTileSide + column], tile[column * kTileSide + row]);
  return tile;
}

void Sampler::runSteps(Stage &stage, const TileProgram &program,
                       size_t firstInput, const Patch &patch, Tile &carried) {
  if (program.steps.empty())
    return;
  Format dst = stage.workload.dst;
  std::vector<Tile> slots(program.slots, carried);
  for (const TileProgram::Step &step : program.steps) {
    if (step.operand) {
      Input &input = *stage.inputs[firstInput + *step.operand];
      Format format = input.tensor.type.getFormat();
      copyToDst(load(input, patch),
                format == Format::F32 || format == Format::I32Twos, dst,
                slots[step.slots.front()]);
      continue;
    }
    auto inputs = llvm::map_to_vector(
        ArrayRef(step.slots).take_front(countInputs(toSim(step.function))),
        [&](int32_t slot) -> const Tile * { return &slots[slot]; });
    uint32_t scalar = step.scalar ? llvm::bit_cast<uint32_t>(*step.scalar)
                                  : step.integer.value_or(0);
    sim::applySfpu(toSim(step.function), inputs, scalar, toSim(dst),
                   slots[step.slots.back()]);
  }
  carried = slots.front();
}

void Sampler::multiply(Stage &stage, const Patch &patch, uint8_t *page) {
  const Workload &workload = stage.workload;
  const TiledProduct &product = workload.product;
  sim::MatrixUnit unit{.dst = toSim(workload.dst),
                       .lastPhase = static_cast<int>(product.phases - 1),
                       .wormhole = workload.chip->isWormhole()};
  Packer packer = *workload.knobs.packer;
  Tile dst;
  auto reload = [&] {
    sim::decodePage(page, toSim(workload.partial), dst);
    copyToDst(dst,
              workload.partial == workload.dst &&
                  workload.dst != Format::BF16 &&
                  workload.knobs.reload != Reload::Tf32,
              workload.dst, dst);
  };
  auto finish = [&](bool accumulates) {
    runSteps(stage, workload.epilogue, 2, patch, dst);
    sim::pack(dst, unit.dst, toSim(workload.result.type.getFormat()),
              accumulates, page);
  };

  for (int64_t first = 0; first < product.k; first += product.kBlock) {
    int64_t end = std::min(first + product.kBlock, product.k);
    bool finishes = end == product.k && !workload.hasSecondPass;
    bool reloads = first > 0 && (packer == Packer::No ||
                                 (packer == Packer::InLocalMemory && finishes));
    if (reloads)
      reload();
    else
      dst.fill(0);
    for (int64_t k = first; k < end; ++k) {
      auto [down, across] = workload.transposed
                                ? std::pair(patch.columnTile, k)
                                : std::pair(k, patch.columnTile);
      sim::multiply(
          load(*stage.inputs[0], {patch.batch, patch.row, patch.rows, k}),
          load(*stage.inputs[1],
               {patch.batch, down * kTileSide, kTileSide, across}),
          unit, dst, patch.rows);
    }
    if (finishes)
      return finish(first > 0 && !reloads);
    sim::pack(dst, unit.dst, toSim(workload.partial), first > 0 && !reloads,
              page);
  }
  reload();
  finish(/*accumulates=*/false);
}

void Sampler::reduce(Stage &stage, const Patch &patch, Tile &dst) {
  const Workload &workload = stage.workload;
  bool sums = workload.pool == Pool::Sum;
  Tile folded, term{};
  folded.fill(llvm::bit_cast<uint32_t>(workload.getIdentity()));
  for (int64_t column = 0; column < workload.foldedTiles; ++column) {
    runSteps(stage, workload.prologue, 0, {0, patch.row, patch.rows, column},
             term);
    sim::applySfpu(sums ? sim::Sfpu::Add : sim::Sfpu::Max,
                   std::array<const Tile *, 2>{&folded, &term}, 0,
                   sim::Format::F32, folded);
  }
  sim::narrowToSrc(folded, sim::Format::F32);
  size_t scaler = workload.prologue.operands.size();
  sim::reduceRows(sums ? sim::Pool::Sum : sim::Pool::Max, folded,
                  load(*stage.inputs[scaler], {}), sim::Format::F32, dst);
  runSteps(stage, workload.epilogue, scaler + 1, patch, dst);
}

void Sampler::produce(Stage &stage, const Patch &wanted) {
  const Workload &workload = stage.workload;
  sim::TensorType type = workload.result.type.getLayout();
  sim::TensorType part = clipPatch(type, wanted);
  Patch patch{wanted.batch, wanted.row, part.rows, wanted.columnTile};
  bool isDone = true;
  for (int64_t row = patch.row; row < patch.row + patch.rows; ++row) {
    int64_t strip = getStrip(type, patch.batch, row, patch.columnTile);
    isDone &= stage.doneStrips[strip];
    stage.doneStrips.set(strip);
  }
  if (isDone)
    return;

  PageBytes page, gathered;
  if (workload.kind == Workload::Kind::Matmul) {
    multiply(stage, patch, page.data());
  } else if (workload.kind == Workload::Kind::Move) {
    sim::encodePage(load(*stage.inputs[0], patch), type.format, page.data());
  } else {
    Tile dst{};
    if (workload.kind == Workload::Kind::Reduce)
      reduce(stage, patch, dst);
    else
      runSteps(stage, workload.prologue, 0, patch, dst);
    sim::pack(dst, toSim(workload.dst), type.format, false, page.data());
  }

  std::vector<int64_t> positions = locatePatch(workload.result, patch);
  Type element = stage.plan.resultType.getElementType();
  size_t bytes = element.getIntOrFloatBitWidth() / 8;
  sim::untilize(page.data(), part, viewDensely(element, positions.size()),
                gathered.data());
  for (auto [i, position] : llvm::enumerate(positions))
    std::memcpy(&stage.result->owned[position * bytes], &gathered[i * bytes],
                bytes);
}
