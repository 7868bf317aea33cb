//===- ProgramBuilder.h - Builds the kernels of one program ---------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_CODEGEN_PROGRAMBUILDER_H
#define LOGOS_LIB_TARGET_TENSIX_CODEGEN_PROGRAMBUILDER_H

#include "logos/Target/Tensix/Workload.h"

#include "mlir/IR/Builders.h"

namespace logos::tensix {

/// An index: a number, or a value of a kernel. Its arithmetic folds what it
/// can, and emits the rest.
class Term {
public:
  Term(int64_t number) : number(number) {}
  Term(mlir::ImplicitLocOpBuilder &b, mlir::Value value)
      : b(&b), value(value) {}

  friend Term operator+(Term x, Term y);
  friend Term operator*(Term x, Term y);
  friend Term operator/(Term x, Term y);
  friend Term operator%(Term x, Term y);
  friend Term minimum(Term x, Term y);

  bool is(int64_t other) const { return !value && number == other; }
  bool isNumber() const { return !value; }
  int64_t getNumber() const { return number; }
  mlir::Value materialize(mlir::ImplicitLocOpBuilder &builder) const;

private:
  template <typename Op>
  static Term emit(Term x, Term y);

  int64_t number = 0;
  mlir::ImplicitLocOpBuilder *b = nullptr;
  mlir::Value value;
};

/// The place of a tile in a tensor.
struct TilePlace {
  Term batch, row, column;
};

class ProgramBuilder : public mlir::ImplicitLocOpBuilder {
public:
  ProgramBuilder(ProgramOp program, const Workload &workload);

  mlir::Value getInput(size_t index) {
    return program.getBody()->getArgument(index);
  }
  mlir::Value getOutput() { return program.getBody()->getArguments().back(); }

  /// Declares a buffer after the others in L1.
  CbOp addBuffer(const llvm::Twine &name, Format format, int64_t pages,
                 bool unpackToDst = false);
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
  Term getCore() { return getY() * workload.blocking.gridX + getX(); }

  /// The page of a tile. A tensor repeats along a dimension of one tile.
  mlir::Value getPage(mlir::Value tensor, const TilePlace &place);

  /// A tile program's operands, each of which arrives a tile at a time.
  struct Operands {
    llvm::SmallVector<mlir::Value> tensors, buffers;
  };
  Operands addOperands(const TileProgram &tiles, size_t firstInput);
  void readTile(mlir::Value tensor, const TilePlace &place, mlir::Value buffer);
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

  const Workload &workload;

private:
  ProgramOp program;
  int64_t l1Bytes = 0;
  /// Of the kernel that is being built.
  CoreOp core;
};

/// These fill in a program for each kind of workload.
void buildMatmul(ProgramBuilder &b);
void buildMap(ProgramBuilder &b);
void buildReduction(ProgramBuilder &b);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_CODEGEN_PROGRAMBUILDER_H
