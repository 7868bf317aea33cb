//===- KernelBuilder.h - Loops, offsets and lanes -------------------------===//
//
// A kernel is a function over flat buffers. The tail of a static extent is a
// shorter vector, and that of a limit runs one lane at a time. So nothing is
// read past a buffer's end, or written past a limit.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_COMMON_CODEGEN_KERNELBUILDER_H
#define LOGOS_TARGET_COMMON_CODEGEN_KERNELBUILDER_H

#include "logos/Target/Common/Codegen/Offset.h"
#include "logos/Transforms/Utils.h"

#include "mlir/IR/Builders.h"

namespace logos {

using Values = llvm::SmallVector<mlir::Value>;

class KernelBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// The kernel's argument for each value that the Plan reads or writes, and
  /// for each limit.
  llvm::DenseMap<mlir::Value, mlir::Value> buffers;
  /// For a table that has no buffer of its own: gives the element at a
  /// row-major position, as a vector of one lane.
  llvm::DenseMap<mlir::Value, std::function<mlir::Value(const Offset &)>>
      tableReaders;
  /// If set, it is asked first for the lanes of each operand that is read, in
  /// their stored type. It gives null for one that has a buffer.
  std::function<mlir::Value(const Plan::Operand &, const Point &)> compute;
  /// The first and end chunks of the kernel's work that one call of it runs.
  std::pair<Offset, Offset> share;

  /// Binds each limit of `plan`, cut to its loop's extent, so that `count` can
  /// be used. `read` gives its value in the code that is being built.
  void bindLimits(const Plan &plan,
                  llvm::function_ref<mlir::Value(mlir::Value)> read);
  /// `shift`, cut so that `access` stays inside its tensor if it starts at
  /// `start` and is moved by that much.
  Offset clampShift(mlir::Value shift, const Plan &plan,
                    const Plan::Operand &access, const Offset &start);

  /// The iterations that run, of one loop and of several.
  Offset count(const Dimension &dimension);
  Offset count(llvm::ArrayRef<Dimension> dimensions);
  /// `start`, moved to the `index`th of those. The last dimension is fastest.
  Point locate(const Point &start, llvm::ArrayRef<Dimension> dimensions,
               Offset index);

  /// A loop that carries values. One of a single iteration is not built.
  Values fold(const Offset &begin, const Offset &end, const Values &initial,
              llvm::function_ref<Values(Offset, const Values &)> body);
  void forEach(const Offset &begin, const Offset &end,
               llvm::function_ref<void(Offset)> body);
  void forShare(llvm::function_ref<void(Offset)> body) {
    forEach(share.first, share.second, body);
  }
  /// Visits every point of `dimensions`, the last fastest.
  Values
  foldNest(llvm::ArrayRef<Dimension> dimensions, const Point &start,
           const Values &initial,
           llvm::function_ref<Values(const Point &, const Values &)> body);
  void forNest(llvm::ArrayRef<Dimension> dimensions, const Point &start,
               llvm::function_ref<void(const Point &)> body);
  /// Visits `[0, extent)` in chunks of `width`, and then the tail.
  void forChunks(const Offset &extent, int64_t width,
                 llvm::function_ref<void(Offset, int64_t)> body);
  Values
  foldChunks(const Offset &extent, int64_t width, const Values &initial,
             llvm::function_ref<Values(Offset, int64_t, const Values &)> body);
  /// Like `foldChunks`, but each `leaf` elements are folded apart, from
  /// `start`. `merge` joins those in a tree of the radix `kCascadeRadix`, whose
  /// shape depends only on position. `width` divides `leaf`.
  Values
  cascade(const Dimension &dimension, int64_t width, int64_t leaf,
          const Values &start,
          llvm::function_ref<Values(Offset, int64_t, const Values &)> body,
          llvm::function_ref<Values(const Values &, const Values &)> merge);
  /// Builds `equal` to run where `a == b`, and `otherwise`, if any, elsewhere.
  Values ifEqual(const Offset &a, const Offset &b,
                 llvm::function_ref<Values()> equal,
                 llvm::function_ref<Values()> otherwise = nullptr);
  void when(mlir::Value condition, llvm::function_ref<void()> body);
  /// A loop that ends once `test` gives false.
  Values repeat(const Values &initial,
                llvm::function_ref<mlir::Value(const Values &)> test,
                llvm::function_ref<Values(const Values &)> body);

  mlir::Value zeros(int64_t lanes, mlir::Type element);
  mlir::Value splat(int64_t lanes, mlir::TypedAttr value);
  /// The low bits of `value` in each lane of a vector of integers.
  mlir::Value splatLike(mlir::Value vector, int64_t value);
  /// Of integers or of floats.
  mlir::Value add(mlir::Value lhs, mlir::Value rhs);
  /// A copy of an elementwise op on scalars, with one result.
  mlir::Value applyToLanes(mlir::Operation *op, mlir::ValueRange vectors);
  /// Takes each of `lanes` from its `source` among those of `lhs`, then `rhs`.
  mlir::Value shuffle(mlir::Value lhs, mlir::Value rhs, int64_t lanes,
                      llvm::function_ref<int64_t(int64_t)> source);
  /// Cuts both into blocks of `size` lanes, and swaps the odd ones of `lhs`
  /// with the even ones of `rhs`. That is one step of a transposition.
  void swapBlocks(mlir::Value &lhs, mlir::Value &rhs, int64_t size);
  /// All its steps, on as many vectors as each has lanes.
  void transpose(Values &square);
  mlir::Value bitcast(mlir::Value vector, mlir::Type element);
  /// `vector`, then as much of `filler` as makes `lanes`.
  mlir::Value pad(mlir::Value vector, int64_t lanes, mlir::TypedAttr filler);
  mlir::Value slice(mlir::Value vector, int64_t first, int64_t lanes);
  /// Changes the element type from `from`, which tells ui8 from i8.
  mlir::Value convert(mlir::Value vector, mlir::Type from, mlir::Type to);

  mlir::Value load(mlir::Value buffer, const Offset &offset, int64_t lanes,
                   int64_t stride = 1);
  mlir::Value loadEach(mlir::Value buffer, llvm::ArrayRef<Offset> offsets);
  void store(mlir::Value vector, mlir::Value buffer, const Offset &offset,
             int64_t stride = 1);
  /// Asks for the lines of `count` elements to be in L2, or in L1 if `nearest`.
  /// They may lie outside the buffer.
  void prefetch(mlir::Value buffer, const Offset &offset, int64_t count,
                bool nearest = false);
  /// A buffer at the start of the block in which this builder began.
  mlir::Value allocateOnStack(int64_t size, mlir::Type element);

  /// Whether the buffer of an i4 operand has two elements in each byte.
  bool holdsNibbles(const Plan::Operand &operand) const;
  /// The elements of `operand` at `point`, as `type`. That must hold every
  /// value that the operand has after its widenings.
  mlir::Value read(const Plan::Operand &operand, const Point &point,
                   mlir::Type type);
  /// The same for lanes that lie anywhere.
  mlir::Value gather(const Plan::Operand &operand,
                     llvm::ArrayRef<Offset> offsets, mlir::Type type);
  void write(mlir::Value vector, const Plan::Operand &result,
             const Point &point);

  /// How much an integer grows from each lane to the next, if that is known.
  using Step = std::optional<int64_t>;
  /// The elements of `table` at `indices`, which are checked. Indices that grow
  /// evenly are one strided load.
  mlir::Value lookUp(mlir::Location loc, mlir::Value table,
                     llvm::ArrayRef<mlir::Value> indices,
                     llvm::ArrayRef<Step> steps, int64_t lanes);
  /// Fails the call unless `condition` holds in every lane.
  void require(mlir::Location loc, mlir::Value condition,
               llvm::StringRef message);

  /// Turns lanes as `operand` stores them into `type`.
  mlir::Value widen(mlir::Value stored, const Plan::Operand &operand,
                    mlir::Type type);

private:
  /// `read`, for an operand that is an index.
  mlir::Value readIndices(const Plan::Operand &operand, const Point &point);
  /// Widens nibbles, each in the low half of a byte.
  mlir::Value widenNibbles(mlir::Value bytes, Plan::Operand operand,
                           mlir::Type type);

  mlir::Block *firstBlock = getBlock();
};

/// The number of lanes in `vector`.
inline int64_t countLanes(mlir::Value vector) {
  return llvm::cast<mlir::VectorType>(vector.getType()).getNumElements();
}

/// Narrows lanes of its working type as `cast` does.
mlir::Value emitCast(KernelBuilder &b, const Plan::Cast &cast,
                     mlir::Value lanes);

/// Applies maps and casts to the lanes at `point`.
mlir::Value emitStages(KernelBuilder &b, llvm::ArrayRef<Plan::Stage> stages,
                       mlir::Value lanes, const Point &point);
/// The same, where `read` gives the lanes of each operand of a map.
mlir::Value
emitStages(KernelBuilder &b, llvm::ArrayRef<Plan::Stage> stages,
           mlir::Value lanes,
           llvm::function_ref<mlir::Value(const Plan::Operand &)> read);

} // namespace logos

#endif // LOGOS_TARGET_COMMON_CODEGEN_KERNELBUILDER_H
