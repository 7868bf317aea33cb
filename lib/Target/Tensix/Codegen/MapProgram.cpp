//===- MapProgram.cpp - Programs for maps and row reductions --------------===//
//
// The output's tiles are dealt to the cores in turn.
//
//===----------------------------------------------------------------------===//

#include "ProgramBuilder.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

static void forEachOutputTile(ProgramBuilder &b,
                              function_ref<void(const TilePlace &)> body) {
  sim::TensorType type = b.workload.result.type.getLayout();
  int64_t across = countTiles(type.columns);
  b.loop(b.getCore(), type.getNumPages(), b.workload.blocking.countCores(),
         [&](Term page) { body({0, page / across, page % across}); });
}

static void addTileWriter(ProgramBuilder &b, Value output) {
  b.addKernel(KernelKind::Writer, [&] {
    forEachOutputTile(b, [&](const TilePlace &place) {
      WaitFrontOp::create(b, output, 1);
      WriteOp::create(b, output, b.toValue(0), b.getOutput(),
                      b.getPage(b.getOutput(), place));
      WritesFlushedOp::create(b);
      PopFrontOp::create(b, output, 1);
    });
    WriteBarrierOp::create(b);
  });
}

void tensix::buildMap(ProgramBuilder &b) {
  const Workload &workload = b.workload;
  ProgramBuilder::Operands operands = b.addOperands(workload.prologue, 0);
  Value output = b.addBuffer("out", workload.result.type.getFormat(), 2);

  b.addKernel(KernelKind::Reader, [&] {
    forEachOutputTile(
        b, [&](const TilePlace &place) { b.readOperands(operands, place); });
  });
  b.addKernel(KernelKind::Compute, [&] {
    Value first = operands.buffers.empty() ? output : operands.buffers.front();
    StartupOp::create(b, first, first, output);
    forEachOutputTile(b, [&](const TilePlace &) {
      Value dst = AcquireOp::create(b);
      b.runSteps(workload.prologue, operands, dst, 0, 1);
      b.pushDst(dst, 1, output);
    });
  });
  addTileWriter(b, output);
}

/// The SFPU folds a row of tiles into one, and then that tile's rows. The
/// matrix unit would keep 11 bits, and a softmax or a layer norm subtracts the
/// result from terms that have all 24.
void tensix::buildReduction(ProgramBuilder &b) {
  const Workload &workload = b.workload;
  ProgramBuilder::Operands terms = b.addOperands(workload.prologue, 0);
  ProgramBuilder::Operands after =
      b.addOperands(workload.epilogue, workload.prologue.operands.size());
  Value output = b.addBuffer("out", workload.result.type.getFormat(), 2);
  bool sums = workload.pool == Pool::Sum;

  b.addKernel(KernelKind::Reader, [&] {
    forEachOutputTile(b, [&](const TilePlace &place) {
      b.loop(workload.foldedTiles, [&](Term column) {
        b.readOperands(terms, {0, place.row, column});
      });
      b.readOperands(after, place);
    });
  });
  b.addKernel(KernelKind::Compute, [&] {
    Value first = terms.buffers.empty() ? output : terms.buffers.front();
    StartupOp::create(b, first, first, output);
    forEachOutputTile(b, [&](const TilePlace &) {
      Value dst = AcquireOp::create(b);
      b.applySfpu(Sfpu::Fill, dst, 0, workload.getIdentity());
      b.loop(workload.foldedTiles, [&](Term) {
        b.runSteps(workload.prologue, terms, dst, 1, 2);
        b.applySfpu(sums ? Sfpu::Add : Sfpu::Max, dst, {0, 1, 0});
      });
      b.applySfpu(sums ? Sfpu::RowSum : Sfpu::RowMax, dst, 0);
      b.runSteps(workload.epilogue, after, dst, 0, 1);
      b.pushDst(dst, 1, output);
    });
  });
  addTileWriter(b, output);
}
