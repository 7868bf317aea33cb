//===- Launch.cpp - One program, and the tensors that it takes ------------===//

#include "logos/Target/Tensix/Launch.h"

#include "logos/Target/Tensix/CycleModel.h"

#include "llvm/Support/Format.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

Launch Launch::of(const Workload &workload) {
  Part part{workload};
  for (const TiledTensor &input : workload.inputs)
    part.inputs.push_back(Input::of(part.inputs.size(), input.type));
  part.output = part.inputs.size();
  return {{part}};
}

bool Launch::isByRows() const {
  return llvm::any_of(parts, [](const Part &part) {
    return part.workload.kind == Workload::Kind::Reduce;
  });
}

bool Launch::isStatistic(unsigned index) const {
  return llvm::any_of(parts, [&](const Part &part) {
    return llvm::any_of(part.inputs, [&](const Input &input) {
      return input.statistic == index;
    });
  });
}

SmallVector<const Input *> Launch::listInputs() const {
  SmallVector<const Input *> inputs;
  for (const Part &part : parts)
    for (const Input &input : part.inputs)
      if (!input.statistic &&
          (parts.size() == 1 ||
           !llvm::is_contained(llvm::make_pointee_range(inputs), input)))
        inputs.push_back(&input);
  return inputs;
}

/// What is dealt to the cores: tiles, or else rows of them.
static int64_t countTurns(const Launch &launch) {
  sim::TensorType type = launch.parts.front().workload.result.type.getLayout();
  return launch.isByRows() ? type.batch * countTiles(type.rows)
                           : type.getNumPages();
}

Blocking Launch::getGrid() const {
  const Workload &first = parts.front().workload;
  return first.kind == Workload::Kind::Matmul
             ? first.blocking
             : coverCores(countTurns(*this), first.chip);
}

double Launch::getModelledSeconds() const {
  const Workload &first = parts.front().workload;
  if (first.kind == Workload::Kind::Matmul)
    return first.getProductSeconds();
  CycleModel::Effort turn;
  for (auto [index, part] : llvm::enumerate(parts)) {
    const Workload &workload = part.workload;
    sim::TensorType result = workload.result.type.getLayout();
    bool folds = workload.kind == Workload::Kind::Reduce;
    int64_t written = isByRows() ? countTiles(result.columns) : 1;
    int64_t terms = folds ? workload.foldedTiles : written;
    turn.steps += terms * (workload.prologue.countSteps() + 1) +
                  workload.epilogue.countSteps() + folds;
    if (part.output)
      turn.bytes += written * sim::getPageBytes(result.format);
    if (isStatistic(index))
      turn.moverCycles += CycleModel::kSpreadCycles +
                          workload.countSplitCycles(workload.result);
    for (auto [number, tensor, input] :
         llvm::enumerate(workload.inputs, part.inputs)) {
      int64_t tiles = number < workload.prologue.operands.size() ? terms : 1;
      if (input.statistic)
        continue;
      turn.bytes += tiles * getPageBytes(tensor.type.getFormat());
      turn.moverCycles +=
          tiles * (input.cycles + workload.countSplitCycles(tensor));
    }
  }
  int64_t cores = getGrid().countCores();
  return CycleModel().countMapCycles(turn, countParts(countTurns(*this), cores),
                                     cores, first.chip) /
         first.chip.cyclesPerSecond;
}

void Launch::print(raw_ostream &os) const {
  constexpr const char *kLayouts[] = {"2-D multicast", "1-D multicast",
                                      "no multicast"};
  constexpr const char *kFits[] = {"by elements", "by pages",
                                   "by spreading pages"};
  const Workload &first = parts.front().workload;
  Blocking grid = getGrid();
  os << "  grid     " << grid.gridX << "x" << grid.gridY << " cores of "
     << first.chip.name << ", " << kLayouts[llvm::to_underlying(grid.layout)];
  if (parts.size() > 1)
    os << "; one program with the " << parts.size() - 1 << " plan(s) before";
  os << "\n";
  if (first.kind == Workload::Kind::Matmul) {
    os << "  knobs   ";
    printKnobs(os, first.knobs);
    os << "\n  tiles    block " << grid.rows << "x" << grid.columns
       << ", subblock " << grid.subRows << "x" << grid.subColumns << ", "
       << first.product.countKBlocks() << " K block(s) of "
       << first.product.kBlock << (first.transposed ? ", in1 transposed" : "")
       << (first.product.holdsSums ? ", sums held in Dst" : "")
       << "\n  L1       " << grid.countL1Bytes(first.product) << " of "
       << first.chip.l1Bytes << " bytes\n";
  }
  for (const Input *input : listInputs())
    if (input->fit)
      os << "  view     " << input->type << " of " << input->pieces.size()
         << " tensor(s), " << kFits[*input->fit] << "\n";
  size_t steps = 0;
  for (const Part &part : parts)
    steps += part.workload.prologue.steps.size() +
             part.workload.epilogue.steps.size();
  if (steps != 0)
    os << "  SFPU     " << steps << " step(s)"
       << (first.hasSecondPass && !first.product.holdsSums
               ? ", in a second pass"
               : "")
       << "\n";
  double seconds = getModelledSeconds();
  os << llvm::format("  time     %.0f cycles, %.1f us (modelled)\n",
                     seconds * first.chip.cyclesPerSecond, seconds * 1e6);
}
