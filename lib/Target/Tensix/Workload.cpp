//===- Workload.cpp - A Plan as Tensix will run it ------------------------===//

#include "Tiler.h"
#include "logos/Target/Tensix/CycleModel.h"

#include "llvm/Support/Format.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// The fastest loop is the columns. A lone one is cut where the result's rows
/// end, which fills tiles and matches what a product makes or takes.
static MatrixLoops groupMapLoops(const Plan &plan) {
  MatrixLoops loops;
  for (auto [index, loop] : llvm::enumerate(plan.loops))
    loops[index + 1 == plan.loops.size() ? 2 : 1].push_back(
        {static_cast<unsigned>(index), loop.extent});
  if (plan.loops.size() != 1)
    return loops;
  int64_t extent = plan.loops.front().extent;
  ArrayRef<int64_t> shape = plan.resultType.getShape();
  int64_t width =
      shape.size() > 1 && shape.back() > 1 ? shape.back() : kTileSide;
  if (extent % width == 0)
    loops = {{{}, {{0, extent / width, width}}, {{0, width}}}};
  return loops;
}

static LogicalResult planMove(Workload &workload) {
  const Plan &plan = *workload.plan;
  Location loc = plan.anchor->getLoc();
  FailureOr<Format> format = getOwnFormat(plan.input, loc);
  if (failed(format))
    return failure();
  if (isInteger(*format) && !plan.input.widenings.empty())
    return emitError(loc, "Tensix maps and reduces only floats");
  MatrixLoops loops = groupMapLoops(plan);
  FailureOr<TiledTensor> input = tile(plan.input, loops, *format, false, loc);
  if (failed(input))
    return failure();
  workload.inputs = {*input};
  workload.result = *tile(plan.result, loops, *format, false, loc);
  return success();
}

static LogicalResult planMap(Workload &workload) {
  const Plan &plan = *workload.plan;
  MatrixLoops loops = groupMapLoops(plan);
  TileGraph graph(workload.dst);
  bool onlyCasts = plan.stages.size() == 1 &&
                   std::holds_alternative<Plan::Cast>(plan.stages[0]);
  FailureOr<TileProgram> program =
      finish(workload,
             graph.applyStages(plan.stages, graph.read(&plan.input),
                               plan.anchor->getLoc()),
             loops, /*packerRounds=*/onlyCasts);
  if (failed(program) || failed(addOperands(workload, *program, loops, 0)))
    return failure();
  workload.kind = Workload::Kind::Map;
  workload.prologue = *program;
  workload.blocking = coverCores(workload.result.type.getLayout().getNumPages(),
                                 *workload.chip);
  return success();
}

static LogicalResult planReduction(Workload &workload) {
  const Plan &plan = *workload.plan;
  Location loc = plan.anchor->getLoc();
  ReduceKind kind = std::get<Plan::Reduce>(*plan.getReduce()).kind;
  if (kind == ReduceKind::Mul)
    return emitError(loc, "Tensix reduces by a sum, a maximum or a minimum, "
                          "not by a product");
  workload.kind = Workload::Kind::Reduce;
  workload.pool = kind == ReduceKind::Add ? Pool::Sum : Pool::Max;
  MatrixLoops loops;
  for (auto [index, loop] : llvm::enumerate(plan.loops))
    loops[loop.folded ? 2 : 1].push_back(
        {static_cast<unsigned>(index), loop.extent});
  int64_t width = getExtent(loops[2]);
  workload.foldedTiles = countTiles(width);

  TileGraph graph(workload.dst);
  // The least is the negation of the greatest negation.
  auto orient = [&](const TileGraph::Node *node) {
    return kind == ReduceKind::Min ? graph.apply(Sfpu::Neg, node) : node;
  };
  ArrayRef<Plan::Stage> stages = plan.stages;
  size_t split = plan.getReduce() - stages.data();
  const TileGraph::Node *term = orient(graph.applyStages(
      stages.take_front(split), graph.read(&plan.input), loc));
  if (width % kTileSide != 0)
    term = graph.apply(Sfpu::Where, {graph.read(nullptr), term,
                                     graph.fill(workload.getIdentity())});
  if (!term)
    return failure();
  workload.prologue = TileGraph::assignSlots(term);
  if (failed(addOperands(workload, workload.prologue, loops, /*otherSlots=*/1)))
    return failure();

  loops[2].clear();
  FailureOr<TileProgram> epilogue =
      finish(workload,
             graph.applyStages(stages.drop_front(split + 1),
                               orient(graph.carry()), loc),
             loops, /*packerRounds=*/true);
  if (failed(epilogue) || failed(addOperands(workload, *epilogue, loops, 0)))
    return failure();
  workload.epilogue = *epilogue;
  workload.blocking = coverCores(workload.result.type.getLayout().getNumPages(),
                                 *workload.chip);
  return success();
}

FailureOr<Workload> Workload::get(const Plan &plan, BlockingCache *blockings) {
  for (Operation *op : plan.getMapOps())
    if (!isScalarComputation(op))
      return op->emitOpError(
          "cannot run on Tensix: the SFPU has no such function");
  Workload workload{.plan = &plan, .chip = &getChip(plan.anchor)};
  if (failed(plan.contraction      ? planMatmul(workload, blockings)
             : plan.getReduce()    ? planReduction(workload)
             : plan.stages.empty() ? planMove(workload)
                                   : planMap(workload)))
    return failure();
  return workload;
}

Fidelity Workload::getFidelity() const {
  return knobs.fidelity.value_or(chip->isWormhole() && dst != Format::I32
                                     ? Fidelity::HiFi3
                                     : Fidelity::HiFi4);
}

KBlock Workload::getKBlock(int64_t index) const {
  int64_t after = product.countKBlocks() - 1 - index;
  KBlock block{.tiles =
                   std::min(product.kBlock, product.k - index * product.kBlock),
               .finishes = after == 0 && !hasSecondPass};
  switch (*knobs.packer) {
  case Packer::No:
    block.reloads = index > 0;
    break;
  case Packer::InLocalMemory:
    block.reloads = index > 0 && block.finishes;
    block.drains = after > (hasSecondPass ? 0 : 1);
    break;
  case Packer::IntoTheOutput:
    block.drains = after > 0;
    break;
  }
  block.accumulates = index > 0 && !block.reloads;
  return block;
}

double Workload::getModelledSeconds() const {
  if (kind == Kind::Move)
    return 0;
  if (kind == Kind::Matmul)
    return CycleModel().countCycles(product, blocking, *chip) /
           chip->cyclesPerSecond;
  int64_t bytes = getPageBytes(result.type.getFormat());
  for (auto [index, input] : llvm::enumerate(inputs))
    bytes += getPageBytes(input.type.getFormat()) *
             (index < prologue.operands.size() ? foldedTiles : 1);
  int64_t steps = foldedTiles * (prologue.steps.size() + 1) +
                  epilogue.steps.size() + (kind == Kind::Reduce);
  int64_t cores = blocking.countCores();
  int64_t turns = countParts(result.type.getLayout().getNumPages(), cores);
  return CycleModel().countMapCycles(turns * steps, turns * bytes, cores,
                                     *chip) /
         chip->cyclesPerSecond;
}

void Workload::print(raw_ostream &os) const {
  plan->print(os);
  if (kind == Kind::Move) {
    os << "  layout   changed by the host\n";
    return;
  }
  constexpr const char *kLayouts[] = {"2-D multicast", "1-D multicast",
                                      "no multicast"};
  os << "  grid     " << blocking.gridX << "x" << blocking.gridY << " cores of "
     << chip->name << ", " << kLayouts[llvm::to_underlying(blocking.layout)]
     << "\n";
  if (kind == Kind::Matmul) {
    os << "  knobs   ";
    printKnobs(os, knobs);
    os << "\n  tiles    block " << blocking.rows << "x" << blocking.columns
       << ", subblock " << blocking.subRows << "x" << blocking.subColumns
       << ", " << product.countKBlocks() << " K block(s) of " << product.kBlock
       << (transposed ? ", in1 transposed" : "") << "\n  L1       "
       << blocking.countL1Bytes(product) << " of " << chip->l1Bytes
       << " bytes\n";
  }
  if (size_t steps = prologue.steps.size() + epilogue.steps.size())
    os << "  SFPU     " << steps << " step(s)"
       << (hasSecondPass ? ", in a second pass" : "") << "\n";
  double seconds = getModelledSeconds();
  os << llvm::format("  time     %.0f cycles, %.1f us (modelled)\n",
                     seconds * chip->cyclesPerSecond, seconds * 1e6);
}
