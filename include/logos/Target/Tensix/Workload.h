//===- Workload.h - A Plan as Tensix will run it --------------------------===//
//
// The Plan's loops become the batch, rows and columns of tiled tensors, its
// maps become SFPU steps, and each knob gets its value.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_WORKLOAD_H
#define LOGOS_TARGET_TENSIX_WORKLOAD_H

#include "logos/Target/Tensix/Blocking.h"
#include "logos/Target/Tensix/TileProgram.h"
#include "logos/Transforms/Tolerance.h"

namespace logos::tensix {

/// An operand or a result, with the view that `tensix.tilize` takes of it. A
/// dimension that it only repeats is at most one tile long.
struct TiledTensor {
  /// One of these two is set.
  mlir::Value value;
  mlir::DenseElementsAttr constant;
  llvm::SmallVector<int64_t> sizes, strides;
  int64_t offset = 0;
  TilesType type;
};

/// What is done with one K block.
struct KBlock {
  int64_t tiles = 0;
  /// Whether Dst starts from the partials.
  bool reloads = false;
  /// Whether the packer adds to its pages.
  bool accumulates = false;
  /// Whether it packs to the output, rather than to the partials.
  bool finishes = false;
  /// Whether the partials are popped unread, so that the next block lands on
  /// the same pages.
  bool drains = false;

  bool operator==(const KBlock &) const = default;
};

/// Whether an operand's pages go straight to Dst, and not through Src.
inline bool unpacksToDst(Format format) {
  return format == Format::F32 || format == Format::I32Twos;
}

struct Workload {
  enum class Kind {
    /// Only a change of layout, which the host does.
    Move,
    Map,
    Reduce,
    Matmul,
  };

  /// Reports why, if Tensix cannot run the Plan. `plan` must outlive the
  /// result. A caller that tries many knobs saves time with `blockings`.
  static mlir::FailureOr<Workload> get(const Plan &plan,

                                       BlockingCache *blockings = nullptr);

  Kind kind = Kind::Move;
  const Plan *plan = nullptr;
  const Chip *chip = nullptr;

  /// A product's two sides, or else the operands of `prologue`. Those of
  /// `epilogue` are last.
  llvm::SmallVector<TiledTensor> inputs;
  TiledTensor result;
  /// A map has only a prologue, and a product only an epilogue.
  TileProgram prologue, epilogue;
  Format dst = Format::F32;
  bool fullSync = false;
  /// Of a map or a reduction, only the grid is set.
  Blocking blocking;

  // A reduction.
  Pool pool = Pool::Sum;
  int64_t foldedTiles = 1;

  // A product.
  /// Every Tensix knob is set, except `weights` for integers.
  Knobs knobs;
  TiledProduct product;
  Format partial = Format::F32;
  /// Whether in1 is stored with K along its rows.
  bool transposed = false;
  /// Whether the epilogue runs over the finished partials, rather than on Dst
  /// in the last K block.
  bool hasSecondPass = false;

  llvm::ArrayRef<TiledTensor> getEpilogueInputs() const {
    return llvm::ArrayRef(inputs).take_back(epilogue.operands.size());
  }
  /// What is folded into a reduction's padding.
  float getIdentity() const { return pool == Pool::Sum ? 0 : -INFINITY; }
  /// Its knob, or else the chip's default.
  Fidelity getFidelity() const;
  KBlock getKBlock(int64_t index) const;
  /// Whether partial sums return straight to Dst, and so keep all their bits.
  bool reloadsExactly() const {
    return partial == dst && dst != Format::BF16 &&
           knobs.reload != Reload::Tf32;
  }

  double getModelledSeconds() const;
  Tolerance getTolerance() const;
  void print(llvm::raw_ostream &os) const;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_WORKLOAD_H
