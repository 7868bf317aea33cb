//===- RowsProgram.cpp - Programs that reduce rows, and then map them -----===//
//
// A core takes 32 rows through every part in turn. The SFPU folds a row of
// tiles into one, and then that tile's rows. The matrix unit would keep 11
// bits, and a softmax or a layer norm subtracts the result from terms that have
// all 24.
//
// The result is the first column of a tile. For the later parts, the writer
// spreads it across a tile, which stays in L1 until the rows are done.
//
//===----------------------------------------------------------------------===//

#include "ProgramBuilder.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

namespace {
class RowsBuilder {
public:
  explicit RowsBuilder(ProgramBuilder &b) : b(b) {
    for (auto [index, part] : llvm::enumerate(b.launch.parts)) {
      const Workload &workload = part.workload;
      size_t before = workload.prologue.operands.size();
      Format format = workload.result.type.getFormat();
      parts.push_back(
          {workload, b.addOperands(part.inputs, 0, before, statistics),
           b.addOperands(part.inputs, before, part.inputs.size() - before,
                         statistics),
           b.launch.parts.size() == 1
               ? b.addBuffer("out", format, 2)
               : b.shareBuffer("out_" + stringifyEnum(format), format, 2)});
      statistics.push_back(
          b.launch.isStatistic(index)
              ? b.shareTiles("statistic" + Twine(index), format, 1)
              : Value());
    }
  }

  void build() {
    b.addKernel(KernelKind::Reader,
                [&] { forEachRow([&](const TilePlace &row) { read(row); }); });
    b.addKernel(KernelKind::Compute, [&] {
      const Part &first = parts.front();
      Value input =
          first.terms.empty() ? first.output : first.terms.front().buffer;
      // Each turn starts as the one before has ended.
      packed = parts.back().output;
      StartupOp::create(b, input, input, packed);
      forEachRow([&](const TilePlace &) { compute(); });
    });
    b.addKernel(KernelKind::Writer, [&] {
      forEachRow([&](const TilePlace &row) { write(row); });
      WriteBarrierOp::create(b);
    });
  }

private:
  struct Part {
    const Workload &workload;
    ProgramBuilder::Operands terms, after;
    Value output;

    bool folds() const { return workload.kind == Workload::Kind::Reduce; }
    int64_t countOutputs() const {
      return countTiles(workload.result.type.getLayout().columns);
    }
  };

  void forEachRow(function_ref<void(const TilePlace &)> body) {
    sim::TensorType rows = b.workload.result.type.getLayout();
    rows.columns = 1;
    b.dealTiles(rows, body);
  }

  void read(const TilePlace &row) {
    for (const Part &part : parts) {
      b.loop(part.folds() ? part.workload.foldedTiles : part.countOutputs(),
             [&](Term column) {
               b.readOperands(part.terms, {row.batch, row.row, column});
             });
      b.readOperands(part.after, row);
    }
  }

  void reduce(const Part &part, Value dst) {
    const Workload &workload = part.workload;
    bool sums = workload.pool == Pool::Sum;
    b.applySfpu(Sfpu::Fill, dst, 0, workload.getIdentity());
    b.loop(workload.foldedTiles, [&](Term) {
      b.runSteps(workload.prologue, part.terms, dst, 1, 2);
      b.applySfpu(sums ? Sfpu::Add : Sfpu::Max, dst, {0, 1, 0});
    });
    b.applySfpu(sums ? Sfpu::RowSum : Sfpu::RowMax, dst, 0);
    b.runSteps(workload.epilogue, part.after, dst, 0, 1);
  }

  void compute() {
    for (auto [part, statistic] : llvm::zip_equal(parts, statistics)) {
      if (std::exchange(packed, part.output) != part.output)
        PackFormatOp::create(b, part.output);
      b.loop(part.countOutputs(), [&](Term) {
        Value dst = AcquireOp::create(b);
        if (part.folds())
          reduce(part, dst);
        else
          b.runSteps(part.workload.prologue, part.terms, dst, 0, 1);
        b.pushDst(dst, 1, part.output);
      });
      if (statistic)
        WaitFrontOp::create(b, statistic, countTilePages(statistic));
    }
    for (Value statistic : statistics)
      if (statistic)
        PopFrontOp::create(b, statistic, countTilePages(statistic));
  }

  void write(const TilePlace &row) {
    for (auto [index, part, statistic] : llvm::enumerate(parts, statistics)) {
      b.loop(part.countOutputs(), [&](Term column) {
        WaitFrontOp::create(b, part.output, 1);
        if (Value tensor = b.getOutput(index))
          b.writeTile(part.output, tensor, {row.batch, row.row, column});
        if (statistic)
          b.moveTile(part.output, statistic, /*spreads=*/true);
        PopFrontOp::create(b, part.output, 1);
      });
    }
  }

  ProgramBuilder &b;
  SmallVector<Part> parts;
  /// For each part, the buffer in which later ones find its result, or null.
  SmallVector<Value> statistics;
  /// The buffer whose format the packer has.
  Value packed;
};
} // namespace

void tensix::buildRows(ProgramBuilder &b) { RowsBuilder(b).build(); }
