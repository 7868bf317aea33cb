//===- SamplerSteps.cpp - Computes one patch of a Plan's result -----------===//
//
// The steps are those of the kernels that convert-logos-to-tensix generates,
// and test/Unit/Tensix/SamplerTest.cpp holds the two to the same bits.
//
//===----------------------------------------------------------------------===//

#include "HostValues.h"
#include "SamplerState.h"

#include "logos/Transforms/Recursion.h"

#include <cmath>
#include <cstring>

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using sim::Tile;

using PageBytes = std::array<uint8_t, sizeof(Tile)>;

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

void Sampler::runOnHost(Task &task) {
  std::vector<std::vector<uint8_t>> copies;
  SmallVector<void *> arrays;
  for (Value operand : task.hostOp->getOperands()) {
    arrays.push_back(
        copies.emplace_back(*countHostBytes(operand.getType())).data());
    gatherAll(operand, copies.back().data());
  }
  host(task.hostOp, arrays, task.result->owned.data());
  task.doneStrips.set();
}

/// Computes what is missing, for `rows` rows at once, since the neighbours are
/// likely to be wanted next.
void Sampler::gather(Source &from, ArrayRef<int64_t> positions, size_t bytes,
                     int64_t rows, uint8_t *to) {
  for (auto [i, position] : llvm::enumerate(positions)) {
    Source *source = from.find(position);
    Task *producer = source->producer;
    if (int64_t strip = producer ? source->strips[position] : -1;
        strip >= 0 && !producer->doneStrips[strip]) {
      recurse([&] {
        if (producer->hostOp)
          return runOnHost(*producer);
        sim::TensorType made = producer->workload.result.type.getLayout();
        int64_t across = countTiles(made.columns);
        int64_t row = strip / across % made.rows;
        produce(*producer, {strip / across / made.rows, row - row % rows, rows,
                            strip % across});
      });
    }
    source->read(position, bytes, to + i * bytes);
  }
}

void Sampler::gatherAll(Value value, uint8_t *to) {
  Source &source = *findSource(value);
  int64_t bytes = *countHostBytes(getElementTypeOrSelf(value));
  int64_t count = *countHostBytes(value.getType()) / bytes;
  for (int64_t first = 0; first < count; first += sim::kTileSize)
    gather(source,
           llvm::to_vector(
               llvm::seq(first, std::min(count, first + sim::kTileSize))),
           bytes, kTileSide, to + first * bytes);
}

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
  gather(*input.source, positions, bytes, llvm::PowerOf2Ceil(part.rows),
         gathered.data());
  if (input.isPacked)
    part.format = sim::Format::F32;
  // An integer that Tensix lacks is for a whole run to refuse.
  (void)sim::tilize(gathered.data(),
                    viewDensely(input.element, positions.size()), part,
                    page.data());
  sim::decodePage(page.data(), part.format, tile);
  if (input.isPacked) {
    sim::pack(tile, sim::Format::F32, type.format, false, page.data());
    sim::decodePage(page.data(), type.format, tile);
  }
  if (input.dst)
    sim::narrowToSrc(tile, toSim(*input.dst));
  if (input.transposed)
    sim::transposeTile(tile);
  return tile;
}

void Sampler::runSteps(Task &task, const TileProgram &program,
                       size_t firstInput, const Patch &patch, Tile &carried) {
  if (program.steps.empty())
    return;
  Format dst = task.workload.dst;
  std::vector<Tile> slots(program.slots, carried);
  for (const TileProgram::Step &step : program.steps) {
    if (step.operand) {
      Input &input = *task.inputs[firstInput + *step.operand];
      copyToDst(load(input, patch), isWide(input.tensor.type.getFormat()), dst,
                slots[step.slots.back()]);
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

/// The left tile and the right one of step `k` of a product's patch.
static std::array<Patch, 2> locateSides(const Workload &workload,
                                        const Patch &patch, int64_t k) {
  auto [down, across] = workload.transposed ? std::pair(patch.columnTile, k)
                                            : std::pair(k, patch.columnTile);
  return {{{patch.batch, patch.row, patch.rows, k},
           {patch.batch, down * kTileSide, kTileSide, across}}};
}

void Sampler::multiplyIdeally(Task &task, const Patch &patch, Tile &dst) {
  const Workload &workload = task.workload;
  // Integers are exact, and are disturbed by their lowest fidelity.
  bool isExact = isInteger(workload.dst);
  sim::MatrixUnit unit{.dst = sim::Format::I32,
                       .lastPhase = task.ideal == Ideal::Plain ? 3 : 0};
  for (int64_t k = 0; k < workload.product.k; ++k) {
    auto [left, right] = locateSides(workload, patch, k);
    const Tile &a = load(*task.inputs[0], left),
               &b = load(*task.inputs[1], right);
    isExact ? sim::multiply(a, b, unit, dst, patch.rows)
            : sim::multiplyRoughly(a, b, dst, patch.rows);
  }
  if (isExact || task.ideal == Ideal::Plain)
    return;
  sim::TensorType type = workload.result.type.getLayout();
  int64_t columns = clipPatch(type, patch).columns;
  for (int64_t row = 0; row < patch.rows; ++row) {
    MutableArrayRef<uint32_t> words(&dst[row * kTileSide], columns);
    double squares = 0;
    for (uint32_t word : words)
      squares += std::pow(llvm::bit_cast<float>(word), 2);
    auto size = float(std::sqrt(squares / double(columns)));
    uint64_t signs = DenseMapInfo<uint64_t>::getHashValue(
        1 + getStrip(type, patch.batch, patch.row + row, patch.columnTile));
    for (auto [column, word] : llvm::enumerate(words)) {
      float sum = llvm::bit_cast<float>(word),
            noise = signs >> column & 1 ? size : -size;
      word = llvm::bit_cast<uint32_t>(
          sum + (task.ideal == Ideal::Scaled ? sum : noise) / 16);
    }
  }
}

void Sampler::multiply(Task &task, const Patch &patch, uint8_t *page) {
  const Workload &workload = task.workload;
  const TiledProduct &product = workload.product;
  sim::MatrixUnit unit{.dst = toSim(workload.dst),
                       .lastPhase = static_cast<int>(product.phases - 1),
                       .wormhole = workload.chip.isWormhole()};
  Tile dst;
  auto reload = [&] {
    sim::decodePage(page, toSim(workload.partial), dst);
    copyToDst(dst, workload.reloadsExactly(), workload.dst, dst);
  };
  auto finish = [&](bool accumulates) {
    runSteps(task, workload.epilogue, 2, patch, dst);
    sim::pack(dst, unit.dst, toSim(workload.result.type.getFormat()),
              accumulates, page);
  };

  if (task.ideal) {
    dst.fill(0);
    multiplyIdeally(task, patch, dst);
    return finish(/*accumulates=*/false);
  }
  for (int64_t index = 0; index < product.countKBlocks(); ++index) {
    KBlock block = workload.getKBlock(index);
    int64_t first = index * product.kBlock;
    if (block.reloads)
      reload();
    else
      dst.fill(0);
    for (int64_t k = first; k < first + block.tiles; ++k) {
      auto [left, right] = locateSides(workload, patch, k);
      sim::multiply(load(*task.inputs[0], left), load(*task.inputs[1], right),
                    unit, dst, patch.rows);
    }
    if (block.finishes)
      return finish(block.accumulates);
    sim::pack(dst, unit.dst, toSim(workload.partial), block.accumulates, page);
  }
  reload();
  finish(/*accumulates=*/false);
}

void Sampler::reduce(Task &task, const Patch &patch, Tile &dst) {
  const Workload &workload = task.workload;
  bool sums = workload.pool == Pool::Sum;
  Tile folded, term{};
  folded.fill(llvm::bit_cast<uint32_t>(workload.getIdentity()));
  for (int64_t column = 0; column < workload.foldedTiles; ++column) {
    runSteps(task, workload.prologue, 0, {0, patch.row, patch.rows, column},
             term);
    sim::applySfpu(sums ? sim::Sfpu::Add : sim::Sfpu::Max,
                   std::array<const Tile *, 2>{&folded, &term}, 0,
                   sim::Format::F32, folded);
  }
  sim::applySfpu(sums ? sim::Sfpu::RowSum : sim::Sfpu::RowMax,
                 std::array<const Tile *, 1>{&folded}, 0, sim::Format::F32,
                 dst);
  runSteps(task, workload.epilogue, workload.prologue.operands.size(), patch,
           dst);
}

void Sampler::produce(Task &task, const Patch &wanted) {
  const Workload &workload = task.workload;
  sim::TensorType type = workload.result.type.getLayout();
  sim::TensorType part = clipPatch(type, wanted);
  Patch patch{wanted.batch, wanted.row, part.rows, wanted.columnTile};
  bool isDone = true;
  for (int64_t row = patch.row; row < patch.row + patch.rows; ++row) {
    int64_t strip = getStrip(type, patch.batch, row, patch.columnTile);
    isDone &= task.doneStrips[strip];
    task.doneStrips.set(strip);
  }
  if (isDone)
    return;

  PageBytes page, gathered;
  if (workload.kind == Workload::Kind::Matmul) {
    multiply(task, patch, page.data());
  } else if (workload.kind == Workload::Kind::Move) {
    sim::encodePage(load(*task.inputs[0], patch), type.format, page.data());
  } else {
    Tile dst{};
    if (workload.kind == Workload::Kind::Reduce)
      reduce(task, patch, dst);
    else
      runSteps(task, workload.prologue, 0, patch, dst);
    sim::pack(dst, toSim(workload.dst), type.format, false, page.data());
  }

  std::vector<int64_t> positions = locatePatch(workload.result, patch);
  Type element = task.plan.resultType.getElementType();
  size_t bytes = element.getIntOrFloatBitWidth() / 8;
  sim::untilize(page.data(), part, viewDensely(element, positions.size()),
                gathered.data());
  for (auto [i, position] : llvm::enumerate(positions))
    std::memcpy(&task.result->owned[position * bytes], &gathered[i * bytes],
                bytes);
}
