//===- MatmulProgram.cpp - A contraction's buffers and data movement ------===//
//
// The reader feeds in0 and the epilogue's operands. The writer feeds in1, over
// the other NoC, and stores the output.
//
// Every block is whole, so that each buffer has one step. A tile past the edge
// of M or N is read from the last row or column, and is never stored.
//
//===----------------------------------------------------------------------===//

#include "MatmulProgram.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using Layout = Blocking::Layout;

void tensix::forEachOutputBlock(ProgramBuilder &b,
                                function_ref<void(const TilePlace &)> body) {
  const Blocking &blocking = b.workload.blocking;
  const TiledProduct &product = b.workload.product;
  bool dealt = blocking.layout == Layout::Dealt;
  bool twoD = blocking.layout == Layout::TwoD;
  Term onM = twoD ? b.getY() : 0;
  Term onN = twoD ? b.getX() : dealt ? 0 : b.getCore();
  int64_t down = blocking.countStepsOnM(product);
  int64_t across = blocking.countStepsOnN(product);
  b.loop(dealt ? b.getCore() : 0, product.batch * down * across,
         dealt ? blocking.countCores() : 1, [&](Term step) {
           Term row = step / across % down * blocking.countCoresOnM() + onM;
           Term column = step % across * blocking.countCoresOnN() + onN;
           body({step / (down * across), row * blocking.rows,
                 column * blocking.columns});
         });
}

void tensix::forEachSubblock(ProgramBuilder &b,
                             function_ref<void(Term, Term)> body) {
  const Blocking &blocking = b.workload.blocking;
  b.loop(0, blocking.rows, blocking.subRows, [&](Term row) {
    b.loop(0, blocking.columns, blocking.subColumns,
           [&](Term column) { body(row, column); });
  });
}

namespace {
/// The rectangles of cores that share an input. In each, the first core reads
/// the blocks and multicasts them.
struct Sharing {
  int64_t width = 1, height = 1;
  /// On the sender, the receivers that have room. On a receiver, whether the
  /// block has come.
  Value ready, valid;

  int64_t countReceivers() const { return width * height - 1; }
};

class MatmulMover {
public:
  explicit MatmulMover(ProgramBuilder &b)
      : b(b), blocking(b.workload.blocking), product(b.workload.product),
        raggedM(product.m % (blocking.rows * blocking.countCoresOnM()) != 0),
        raggedN(product.n % (blocking.columns * blocking.countCoresOnN()) !=
                0) {}

  void build() {
    addBuffers();
    bool dealt = blocking.layout == Layout::Dealt;
    Sharing in0 = share("in0", dealt ? 1 : blocking.gridX,
                        blocking.layout == Layout::OneD ? blocking.gridY : 1);
    Sharing in1 = share("in1", 1, blocking.countCoresOnM());
    b.addKernel(KernelKind::Reader, [&] { buildReader(in0); });
    b.addKernel(KernelKind::Compute, [&] { buildMatmulCompute(b, buffers); });
    b.addKernel(KernelKind::Writer, [&] { buildWriter(in1); });
  }

private:
  void addBuffers() {
    const Workload &workload = b.workload;
    int64_t depth = blocking.depth * product.kBlock;
    int64_t pages = blocking.rows * blocking.columns;
    buffers.in0 = b.addBuffer("in0", workload.inputs[0].type.getFormat(),
                              depth * blocking.rows);
    buffers.in1 = b.addBuffer("in1", workload.inputs[1].type.getFormat(),
                              depth * blocking.columns);
    buffers.operands = b.addOperands(b.launch.parts.front().inputs, 2,
                                     workload.epilogue.operands.size());
    CbOp output = b.addBuffer("out", workload.result.type.getFormat(), pages);
    buffers.output = output;
    if (product.keepsPartials)
      buffers.partials = b.addBuffer("partials", workload.partial, pages,
                                     workload.reloadsExactly());
    else if (product.countKBlocks() > 1 && !product.holdsSums)
      buffers.partials =
          CbOp::create(b, output.getType(), "partials", output.getAddress());
  }

  Sharing share(StringRef name, int64_t width, int64_t height) {
    Sharing sharing{width, height};
    if (sharing.countReceivers() > 0) {
      sharing.ready = SemaphoreOp::create(b, (name + "_ready").str(), 0);
      sharing.valid = SemaphoreOp::create(b, (name + "_valid").str(), 1);
    }
    return sharing;
  }

  Term clampRow(Term row) const {
    return raggedM ? minimum(row, product.m - 1) : row;
  }
  Term clampColumn(Term column) const {
    return raggedN ? minimum(column, product.n - 1) : column;
  }

  /// Pushes each K block of an input that is `side` tiles wide. `read` is given
  /// a tile's place across the block, in the block's K, and in all of K.
  void feed(Value buffer, int64_t side, const Sharing &sharing,
            function_ref<void(Term, Term, Term)> read) {
    int64_t pages = side * product.kBlock;
    Term x = sharing.width > 1 ? b.getX() : 0;
    Term y = sharing.height > 1 ? b.getY() : 0;
    b.loop(
        0, product.countKBlocks() * product.kBlock, product.kBlock,
        [&](Term first) {
          auto send = [&] {
            Term end = first + product.kBlock;
            if (product.k % product.kBlock != 0)
              end = minimum(end, product.k);
            b.loop(side, [&](Term across) {
              b.loop(first, end, 1,
                     [&](Term k) { read(across, k % product.kBlock, k); });
            });
            ReadBarrierOp::create(b);
            if (!sharing.ready)
              return;
            SemaphoreWaitOp::create(b, sharing.ready, sharing.countReceivers());
            SemaphoreSetOp::create(b, sharing.ready, 0);
            MulticastOp::create(b, buffer, pages, sharing.width,
                                sharing.height);
            WritesFlushedOp::create(b);
            SemaphoreMulticastOp::create(b, sharing.valid, sharing.width,
                                         sharing.height);
          };
          auto receive = [&] {
            SemaphoreSetOp::create(b, sharing.valid, 0);
            SemaphoreIncOp::create(
                b, sharing.ready, b.toValue(sharing.width > 1 ? 0 : b.getX()),
                b.toValue(sharing.height > 1 ? 0 : b.getY()));
            SemaphoreWaitOp::create(b, sharing.valid, 1);
          };
          ReserveBackOp::create(b, buffer, pages);
          b.ifLess(x + y, 1, send, receive);
          PushBackOp::create(b, buffer, pages);
        });
  }

  /// Gives `body` each tile of a subblock: its page, and its place in the
  /// output.
  void forEachTile(const TilePlace &block, Term top, Term left,
                   function_ref<void(Term, const TilePlace &)> body) {
    b.loop(blocking.subRows, [&](Term row) {
      b.loop(blocking.subColumns, [&](Term column) {
        body(
            row * blocking.subColumns + column,
            {block.batch, block.row + top + row, block.column + left + column});
      });
    });
  }

  void readPage(Value buffer, Term index, Value tensor,
                const TilePlace &place) {
    ReadOp::create(b, buffer, b.toValue(index), tensor,
                   b.getPage(tensor, place));
  }

  void buildReader(const Sharing &sharing) {
    forEachOutputBlock(b, [&](const TilePlace &block) {
      feed(buffers.in0, blocking.rows, sharing,
           [&](Term row, Term step, Term k) {
             readPage(buffers.in0, row * product.kBlock + step, b.getInput(0),
                      {block.batch, clampRow(block.row + row), k});
           });
      if (!b.workload.hasSecondPass)
        return;
      forEachSubblock(b, [&](Term top, Term left) {
        forEachTile(block, top, left, [&](Term, const TilePlace &tile) {
          b.readOperands(buffers.operands, {tile.batch, clampRow(tile.row),
                                            clampColumn(tile.column)});
        });
      });
    });
    if (sharing.ready)
      WriteBarrierOp::create(b);
  }

  void store(Term page, const TilePlace &tile) {
    b.ifLess(raggedM ? tile.row : 0, product.m, [&] {
      b.ifLess(raggedN ? tile.column : 0, product.n, [&] {
        WriteOp::create(b, buffers.output, b.toValue(page), b.getOutput(),
                        b.getPage(b.getOutput(), tile));
      });
    });
  }

  void buildWriter(const Sharing &sharing) {
    int64_t pages = blocking.subRows * blocking.subColumns;
    forEachOutputBlock(b, [&](const TilePlace &block) {
      feed(buffers.in1, blocking.columns, sharing,
           [&](Term column, Term step, Term k) {
             TilePlace place{block.batch, k,
                             clampColumn(block.column + column)};
             if (b.workload.transposed)
               std::swap(place.row, place.column);
             readPage(buffers.in1, step * blocking.columns + column,
                      b.getInput(1), place);
           });
      forEachSubblock(b, [&](Term top, Term left) {
        WaitFrontOp::create(b, buffers.output, pages);
        forEachTile(block, top, left, [&](Term page, const TilePlace &tile) {
          store(page, tile);
        });
        WritesFlushedOp::create(b);
        PopFrontOp::create(b, buffers.output, pages);
      });
    });
    WriteBarrierOp::create(b);
  }

  ProgramBuilder &b;
  const Blocking &blocking;
  const TiledProduct &product;
  /// Whether some blocks reach past the edge.
  bool raggedM, raggedN;
  MatmulBuffers buffers;
};
} // namespace

void tensix::buildMatmul(ProgramBuilder &b) { MatmulMover(b).build(); }
