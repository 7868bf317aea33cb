//===- MatmulCompute.cpp - The packer sequences of a contraction ----------===//

#include "MatmulProgram.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

namespace {
class MatmulComputer {
public:
  MatmulComputer(ProgramBuilder &b, const MatmulBuffers &buffers)
      : b(b), buffers(buffers), workload(b.workload),
        blocking(workload.blocking),
        subblock(blocking.subRows * blocking.subColumns),
        firstTarget(buffers.partials ? buffers.partials : buffers.output) {}

  void build() {
    StartupOp::create(b, buffers.in1, buffers.in0, firstTarget);
    packFormat = getFormat(firstTarget);
    forEachOutputBlock(b, [&](const TilePlace &) {
      if (workload.product.holdsSums)
        return sumInDst();
      // The writer may still be reading the last block from the shared pages.
      if (buffers.partials && !workload.product.keepsPartials)
        ReserveBackOp::create(b, buffers.output,
                              blocking.rows * blocking.columns);
      sumKBlocks();
      if (workload.hasSecondPass)
        runSecondPass();
      setPacker(firstTarget, /*accumulate=*/false);
    });
  }

private:
  static Format getFormat(Value buffer) {
    return cast<CbType>(buffer.getType()).getFormat();
  }

  void setPacker(Value target, bool accumulate) {
    if (accumulates && !accumulate)
      L1AccOp::create(b, false);
    if (packFormat != getFormat(target))
      PackFormatOp::create(b, target);
    if (!accumulates && accumulate)
      L1AccOp::create(b, true);
    packFormat = getFormat(target);
    accumulates = accumulate;
  }

  void initMatmul() {
    UnpackFormatOp::create(b, buffers.in1, buffers.in0);
    MatmulInitOp::create(b, buffers.in0, buffers.in1, blocking.subRows,
                         blocking.subColumns, workload.product.kBlock,
                         workload.transposed);
  }

  void waitForBlocks() {
    WaitFrontOp::create(b, buffers.in0,
                        blocking.rows * workload.product.kBlock);
    WaitFrontOp::create(b, buffers.in1,
                        blocking.columns * workload.product.kBlock);
  }

  void popBlocks() {
    PopFrontOp::create(b, buffers.in0, blocking.rows * workload.product.kBlock);
    PopFrontOp::create(b, buffers.in1,
                       blocking.columns * workload.product.kBlock);
  }

  /// Adds the first `tiles` of a K block to the subblock at that place.
  void multiply(Value dst, Term row, Term column, int64_t tiles) {
    int64_t kBlock = workload.product.kBlock;
    b.loop(tiles, [&](Term k) {
      Value left = b.toValue(row * kBlock + k);
      Value right = b.toValue(k * blocking.columns + column);
      MatmulOp::create(b, buffers.in0, left, buffers.in1, right, dst, 0,
                       blocking.subRows, blocking.subColumns, kBlock,
                       workload.transposed);
    });
  }

  void finish(Value dst) {
    for (int32_t slot = 0; slot < subblock; ++slot)
      b.runSteps(workload.epilogue, buffers.operands, dst, slot, subblock);
  }

  /// For a block that is one subblock, and stays in Dst through all of K.
  void sumInDst() {
    const TiledProduct &product = workload.product;
    Value dst = AcquireOp::create(b);
    initMatmul();
    auto add = [&](int64_t tiles) {
      waitForBlocks();
      multiply(dst, 0, 0, tiles);
      popBlocks();
    };
    b.loop(product.k / product.kBlock, [&](Term) { add(product.kBlock); });
    if (int64_t rest = product.k % product.kBlock)
      add(rest);
    finish(dst);
    b.pushDst(dst, subblock, buffers.output);
  }

  /// A run of K blocks that are alike is one loop.
  void sumKBlocks() {
    int64_t count = workload.product.countKBlocks();
    for (int64_t first = 0, end = 0; first < count; first = end) {
      KBlock block = workload.getKBlock(first);
      while (end < count && workload.getKBlock(end) == block)
        ++end;
      setPacker(getTarget(block), block.accumulates);
      if (first == 0 && !interruptsMatmul(block))
        initMatmul();
      b.loop(end - first, [&](Term) { sumKBlock(block); });
    }
  }

  Value getTarget(const KBlock &block) const {
    return block.finishes ? buffers.output : buffers.partials;
  }

  bool interruptsMatmul(const KBlock &block) const {
    return block.reloads ||
           (block.finishes && !workload.epilogue.steps.empty());
  }

  void sumKBlock(const KBlock &block) {
    waitForBlocks();
    forEachSubblock(b, [&](Term row, Term column) {
      Value dst = AcquireOp::create(b);
      if (block.reloads)
        reload(dst);
      if (interruptsMatmul(block))
        initMatmul();
      multiply(dst, row, column, block.tiles);
      if (block.finishes)
        finish(dst);
      b.pushDst(dst, subblock, getTarget(block));
    });
    popBlocks();
    if (block.drains)
      forEachSubblock(b, [&](Term, Term) {
        WaitFrontOp::create(b, buffers.partials, subblock);
        PopFrontOp::create(b, buffers.partials, subblock);
      });
  }

  void reload(Value dst) {
    b.initCopy(buffers.partials);
    WaitFrontOp::create(b, buffers.partials, subblock);
    for (int64_t slot = 0; slot < subblock; ++slot)
      CopyOp::create(b, buffers.partials, b.toValue(slot), dst, slot);
    PopFrontOp::create(b, buffers.partials, subblock);
  }

  void runSecondPass() {
    setPacker(buffers.output, /*accumulate=*/false);
    forEachSubblock(b, [&](Term, Term) {
      WaitFrontOp::create(b, buffers.partials, subblock);
      ReserveBackOp::create(b, buffers.output, subblock);
      b.loop(subblock, [&](Term page) {
        Value dst = AcquireOp::create(b);
        b.initCopy(buffers.partials);
        CopyOp::create(b, buffers.partials, b.toValue(page), dst, 0);
        b.runSteps(workload.epilogue, buffers.operands, dst, 0, 1);
        b.packDst(dst, 1, buffers.output);
      });
      PopFrontOp::create(b, buffers.partials, subblock);
      PushBackOp::create(b, buffers.output, subblock);
    });
  }

  ProgramBuilder &b;
  const MatmulBuffers &buffers;
  const Workload &workload;
  const Blocking &blocking;
  /// The tiles in a subblock.
  int64_t subblock;
  /// Each output block starts and ends with the packer set for this buffer.
  Value firstTarget;
  Format packFormat = Format::F32;
  bool accumulates = false;
};
} // namespace

void tensix::buildMatmulCompute(ProgramBuilder &b,
                                const MatmulBuffers &buffers) {
  MatmulComputer(b, buffers).build();
}
