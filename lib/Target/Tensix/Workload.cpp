//===- Workload.cpp - A Plan as Tensix will run it ------------------------===//

#include "Tiler.h"
#include "logos/Target/Tensix/CycleModel.h"

#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// The fastest loop is the columns. It is cut where the result's rows end,
/// which fills tiles and matches what a product makes or takes.
static MatrixLoops groupMapLoops(const Workload &workload) {
  const Plan &plan = *workload.plan;
  MatrixLoops loops;
  if (workload.arrangement.loops || plan.loops.empty())
    return workload.arrangement.loops.value_or(loops);
  for (auto [index, loop] : llvm::enumerate(plan.loops))
    loops[1].push_back({static_cast<unsigned>(index), loop.extent});
  LoopPart last = loops[1].pop_back_val();
  ArrayRef<int64_t> shape = plan.resultType.getShape();
  int64_t width =
      shape.size() > 1 && shape.back() > 1 ? shape.back() : kTileSide;
  if (last.extent > width && last.extent % width == 0 &&
      (plan.loops.size() == 1 || (shape.size() > 1 && width >= kTileSide))) {
    loops[1].push_back({last.loop, last.extent / width, width});
    last.extent = width;
  }
  loops[2] = {last};
  return loops;
}

static LogicalResult planMove(Workload &workload) {
  const Plan &plan = *workload.plan;
  Location loc = plan.anchor->getLoc();
  FailureOr<Format> format = getOwnFormat(plan.input, loc);
  if (succeeded(format) && !isInteger(*format))
    format = getOwnFormat(plan.result, loc);
  if (failed(format))
    return failure();
  if (isInteger(*format) && !plan.input.widenings.empty())
    return emitError(loc, "Tensix maps and reduces only floats");
  MatrixLoops loops = groupMapLoops(workload);
  FailureOr<TiledTensor> input = tile(plan.input, loops, *format, false, loc);
  if (failed(input))
    return failure();
  workload.inputs = {*input};
  workload.result = *tile(plan.result, loops, *format, false, loc);
  return success();
}

static LogicalResult planMap(Workload &workload) {
  const Plan &plan = *workload.plan;
  MatrixLoops loops = groupMapLoops(workload);
  TileGraph graph(workload.dst, workload.unpack);
  FailureOr<TileProgram> program =
      finish(workload, graph,
             graph.applyStages(plan.stages, graph.read(&plan.input),
                               plan.anchor->getLoc()),
             loops, /*packerRounds=*/isLoneCast(plan));
  if (failed(program) || failed(addOperands(workload, *program, loops, 0)))
    return failure();
  workload.kind = Workload::Kind::Map;
  workload.prologue = *program;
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
  loops = workload.arrangement.loops.value_or(loops);
  int64_t width = getExtent(loops[2]);
  workload.foldedTiles = countTiles(width);

  TileGraph graph(workload.dst, workload.unpack);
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
      finish(workload, graph,
             graph.applyStages(stages.drop_front(split + 1),
                               orient(graph.carry()), loc),
             loops, /*packerRounds=*/true);
  if (failed(epilogue) || failed(addOperands(workload, *epilogue, loops, 0)))
    return failure();
  workload.epilogue = *epilogue;
  return success();
}

/// Takes the knobs that every kind of program has from the contraction, or else
/// from the module.
static Workload startWorkload(const Plan &plan) {
  Workload workload{.plan = &plan, .chip = getChip(plan.anchor)};
  Knobs knobs = Knobs::of(plan.anchor->getParentOfType<ModuleOp>());
  if (plan.contraction)
    knobs.overlay(plan.contraction->knobs);
  if (knobs.grid) {
    workload.chip.gridX = getColumns(*knobs.grid);
    workload.chip.gridY = getRows(*knobs.grid);
  }
  workload.unpack = knobs.unpack.value_or(
      workload.chip.isWormhole() ? Unpack::Halves : Unpack::Direct);
  return workload;
}

Workload Workload::rewrite(const Plan &plan, TilesType type, Format format) {
  Workload workload = startWorkload(plan);
  workload.inputs = {{.type = type}};
  workload.result.type = type;
  if (format == type.getFormat())
    return workload;
  Builder b(type.getContext());
  Plan::Operand words{.storedType = isWide(type.getFormat())
                                        ? Type(b.getF32Type())
                                        : b.getBF16Type()};
  TileGraph graph(workload.dst, workload.unpack);
  workload.prologue = TileGraph::assignSlots(graph.read(&words));
  workload.prologue.operands = {nullptr};
  workload.kind = Kind::Map;
  workload.converts = true;
  workload.write(format);
  return workload;
}

bool Workload::canWrite(Format format) const {
  if (result.type.getFormat() != Format::F32 || converts ||
      (isBlockFloat(format) && dst != Format::F32))
    return false;
  return kind == Kind::Map ||
         (kind == Kind::Matmul && (knobs.packer != Packer::IntoTheOutput ||
                                   product.countKBlocks() == 1));
}

void Workload::write(Format format) {
  result.type = result.type.withFormat(format);
  product.outputBytes = getPageBytes(format);
  // The packer's ties would go away from zero, and the host's go to even.
  if (format == Format::BF16 && dst == Format::F32)
    (kind == Kind::Map ? prologue : epilogue)
        .steps.push_back({.function = Sfpu::RoundBf16, .slots = {0}});
}

FailureOr<Workload> Workload::get(const Plan &plan, BlockingCache *blockings,
                                  const Arrangement &arrangement) {
  for (Operation *op : plan.getMapOps())
    if (!isScalarComputation(op))
      return op->emitOpError(
          "cannot run on Tensix: the SFPU has no such function");
  Workload workload = startWorkload(plan);
  workload.arrangement = arrangement;
  // A kernel's program has no views of its own results, so it copies them.
  bool isView =
      plan.stages.empty() && !isa<plan::KernelOp>(plan.anchor->getParentOp());
  if (failed(plan.contraction   ? planMatmul(workload, blockings)
             : plan.getReduce() ? planReduction(workload)
             : isView           ? planMove(workload)
                                : planMap(workload)))
    return failure();
  return workload;
}

Fidelity Workload::getFidelity() const {
  return knobs.fidelity.value_or(chip.isWormhole() && dst != Format::I32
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

int64_t Workload::countSplitCycles(const TiledTensor &tensor) const {
  return unpack == Unpack::Halves && kind != Kind::Move &&
                 isWide(tensor.type.getFormat())
             ? CycleModel::kSplitCycles
             : 0;
}

double Workload::getProductSeconds() const {
  return CycleModel().countCycles(product, blocking, chip) /
         chip.cyclesPerSecond;
}

bool tensix::runsOnDevice(Plan plan) {
  ScopedDiagnosticHandler quiet(plan.anchor->getContext(), [](Diagnostic &) {});
  if (plan.contraction)
    plan.contraction->knobs = {};
  return succeeded(Workload::get(plan));
}
