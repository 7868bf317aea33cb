//===- ProgramBuilder.h - Builds the kernels of one program ---------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_CODEGEN_PROGRAMBUILDER_H
#define LOGOS_LIB_TARGET_TENSIX_CODEGEN_PROGRAMBUILDER_H

#include "Term.h"
#include "logos/Target/Tensix/Launch.h"

namespace logos::tensix {

/// The place of a tile in a tensor.
struct TilePlace {
  Term batch, row, column;
};

class ProgramBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Gives the empty program its arguments, and declares its views.
  ProgramBuilder(ProgramOp program, const Launch &launch);

  /// The tensor or the view that a mover reads for one of the launch's inputs.
  mlir::Value getTensor(const Input &input) const;
  mlir::Value getInput(size_t index) const {
    return getTensor(launch.parts.front().inputs[index]);
  }
  /// Null for a part that only later ones read.
  mlir::Value getOutput(size_t part = 0) const { return outputs[part]; }

  /// Declares a buffer after the others in L1.
  CbOp addBuffer(const llvm::Twine &name, Format format, int64_t pages,
                 bool unpackToDst = false);
  /// The same, unless a buffer has that name already.
  CbOp shareBuffer(const llvm::Twine &name, Format format, int64_t pages,
                   bool unpackToDst = false);
  /// One whose `tiles` of `format` are to be copied to Dst with all their bits.
  CbOp shareTiles(const llvm::Twine &name, Format format, int64_t tiles);
  void addKernel(KernelKind kind, llvm::function_ref<void()> body);

  mlir::Value toValue(Term index) { return index.materialize(*this); }
  void loop(Term begin, Term end, int64_t step,
            llvm::function_ref<void(Term)> body);
  void loop(Term count, llvm::function_ref<void(Term)> body) {
    loop(0, count, 1, body);
  }
  void ifLess(Term x, int64_t limit, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise = nullptr);

  /// The core's place, and its number in row-major order.
  Term getX();
  Term getY();
  Term getCore() { return getY() * program.getGridX() + getX(); }

  /// Deals the tiles of `type` to the cores, and loops over this core's.
  void dealTiles(const sim::TensorType &type,
                 llvm::function_ref<void(const TilePlace &)> body);

  /// The page of a tile. A tensor repeats along a dimension of one tile.
  mlir::Value getPage(mlir::Value tensor, const TilePlace &place);

  /// An operand of a tile program, which arrives a tile at a time.
  struct Operand {
    /// Without a tensor it is a statistic, whose tile stays for a whole row.
    mlir::Value tensor, buffer;
    /// If set, the reader takes each tile there, and splits it into `buffer`.
    mlir::Value words;
  };
  using Operands = llvm::SmallVector<Operand>;
  /// `statistics` has the buffer of each part that later ones read.
  Operands addOperands(llvm::ArrayRef<Input> inputs, size_t first, size_t count,
                       llvm::ArrayRef<mlir::Value> statistics = {});
  void readTile(mlir::Value tensor, const TilePlace &place, mlir::Value buffer);
  /// Stores the front page of `buffer`, which the caller waits for and pops.
  void writeTile(mlir::Value buffer, mlir::Value tensor,
                 const TilePlace &place);
  /// Copies the front page of `from` to the back of `to`, and pushes it.
  void moveTile(mlir::Value from, mlir::Value to, bool spreads);
  void readOperands(const Operands &operands, const TilePlace &place);

  /// Switches the unpacker to copying from `buffer`.
  void initCopy(mlir::Value buffer);
  /// Runs the steps with their slot 0 at `first`, and the others from `rest`
  /// on.
  void runSteps(const TileProgram &tiles, const Operands &operands,
                mlir::Value dst, int32_t first, int32_t rest);
  void applySfpu(Sfpu function, mlir::Value dst, llvm::ArrayRef<int32_t> slots,
                 std::optional<float> scalar = {},
                 std::optional<int32_t> integer = {});
  /// Ends math's turn with Dst, and packs its first tiles to reserved pages.
  void packDst(mlir::Value dst, int64_t tiles, mlir::Value buffer);
  /// The same, with the reserve and the push.
  void pushDst(mlir::Value dst, int64_t tiles, mlir::Value buffer);

  const Launch &launch;
  /// That of the launch's first part.
  const Workload &workload;

private:
  mlir::Value addView(const Input &input, mlir::ValueRange pieces);

  ProgramOp program;
  llvm::SmallVector<std::pair<const Input *, mlir::Value>> tensors;
  llvm::SmallVector<mlir::Value> outputs;
  int64_t l1Bytes = 0;
  /// Of the kernel that is being built.
  CoreOp core;
};

/// The pages that a tile takes in `buffer`: two if it comes in halves.
int64_t countTilePages(mlir::Value buffer);

/// These fill in a program for each kind of launch.
void buildMatmul(ProgramBuilder &b);
void buildMap(ProgramBuilder &b);
void buildCopy(ProgramBuilder &b);
void buildRows(ProgramBuilder &b);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_CODEGEN_PROGRAMBUILDER_H
