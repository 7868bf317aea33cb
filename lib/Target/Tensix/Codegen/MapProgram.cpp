//===- MapProgram.cpp - Programs for maps and copies ----------------------===//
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
  b.dealTiles(b.workload.result.type.getLayout(), body);
}

static void addTileWriter(ProgramBuilder &b, Value output) {
  b.addKernel(KernelKind::Writer, [&] {
    forEachOutputTile(b, [&](const TilePlace &place) {
      WaitFrontOp::create(b, output, 1);
      b.writeTile(output, b.getOutput(), place);
      PopFrontOp::create(b, output, 1);
    });
    WriteBarrierOp::create(b);
  });
}

void tensix::buildMap(ProgramBuilder &b) {
  const Workload &workload = b.workload;
  ProgramBuilder::Operands operands =
      b.addOperands(b.launch.parts.front().inputs, 0, workload.inputs.size());
  Value output = b.addBuffer("out", workload.result.type.getFormat(), 2);

  b.addKernel(KernelKind::Reader, [&] {
    forEachOutputTile(
        b, [&](const TilePlace &place) { b.readOperands(operands, place); });
  });
  b.addKernel(KernelKind::Compute, [&] {
    Value first = operands.empty() ? output : operands.front().buffer;
    StartupOp::create(b, first, first, output);
    forEachOutputTile(b, [&](const TilePlace &) {
      Value dst = AcquireOp::create(b);
      b.runSteps(workload.prologue, operands, dst, 0, 1);
      b.pushDst(dst, 1, output);
    });
  });
  addTileWriter(b, output);
}

void tensix::buildCopy(ProgramBuilder &b) {
  Value pages = b.addBuffer("pages", b.workload.result.type.getFormat(), 2);
  b.addKernel(KernelKind::Reader, [&] {
    forEachOutputTile(b, [&](const TilePlace &place) {
      b.readTile(b.getInput(0), place, pages);
    });
  });
  b.addKernel(KernelKind::Compute, [] {});
  addTileWriter(b, pages);
}
