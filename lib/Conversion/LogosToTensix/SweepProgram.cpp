//===- SweepProgram.cpp - Programs for maps and row reductions ------------===//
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

/// The SFPU folds a row of tiles into one, in f32. Only that tile goes through
/// Src, to have its own rows folded.
void tensix::buildReduction(ProgramBuilder &b) {
  const Workload &workload = b.workload;
  size_t scalerInput = workload.prologue.operands.size();
  ProgramBuilder::Operands terms = b.addOperands(workload.prologue, 0);
  ProgramBuilder::Operands after =
      b.addOperands(workload.epilogue, scalerInput + 1);
  Value scaler = b.addBuffer("scaler", Format::BF16, 1);
  Value folded = b.addBuffer("folded", Format::F32, 1);
  Value output = b.addBuffer("out", workload.result.type.getFormat(), 2);
  bool sums = workload.pool == Pool::Sum;

  b.addKernel(KernelKind::Reader, [&] {
    b.readTile(b.getInput(scalerInput), {0, 0, 0}, scaler);
    forEachOutputTile(b, [&](const TilePlace &place) {
      b.loop(workload.foldedTiles, [&](Term column) {
        b.readOperands(terms, {0, place.row, column});
      });
      b.readOperands(after, place);
    });
  });
  b.addKernel(KernelKind::Compute, [&] {
    StartupOp::create(b, folded, scaler, folded);
    WaitFrontOp::create(b, scaler, 1);
    forEachOutputTile(b, [&](const TilePlace &) {
      Value dst = AcquireOp::create(b);
      b.applySfpu(Sfpu::Fill, dst, 0, workload.getIdentity());
      b.loop(workload.foldedTiles, [&](Term) {
        b.runSteps(workload.prologue, terms, dst, 1, 2);
        b.applySfpu(sums ? Sfpu::Add : Sfpu::Max, dst, {0, 1, 0});
      });
      PackFormatOp::create(b, folded);
      b.pushDst(dst, 1, folded);

      UnpackFormatOp::create(b, sums ? scaler : folded, sums ? folded : scaler);
      PackFormatOp::create(b, output);
      ReduceInitOp::create(b, workload.pool, folded, scaler, output);
      WaitFrontOp::create(b, folded, 1);
      dst = AcquireOp::create(b);
      ReduceOp::create(b, workload.pool, folded, scaler, dst, 0);
      ReduceUninitOp::create(b, folded);
      PopFrontOp::create(b, folded, 1);
      b.runSteps(workload.epilogue, after, dst, 0, 1);
      b.pushDst(dst, 1, output);
    });
    PopFrontOp::create(b, scaler, 1);
  });
  addTileWriter(b, output);
}
