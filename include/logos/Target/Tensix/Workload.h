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
  /// All of a tensor of this shape, as one matrix of its rows.
  static TiledTensor ofRows(llvm::ArrayRef<int64_t> shape, Format format,
                            mlir::MLIRContext *context);

  /// One of these two is set.
  mlir::Value value;
  mlir::DenseElementsAttr constant;
  sim::Strided view;
  TilesType type;
};

/// A loop of a Plan, or a part of one.
struct LoopPart {
  unsigned loop = 0;
  int64_t extent = 1, step = 1;
};

/// The loops that make up the batch, the rows and the columns.
using MatrixLoops = std::array<llvm::SmallVector<LoopPart>, 3>;

/// How a workload suits the tensors that are on the device. No bit of its
/// result depends on this.
struct Arrangement {
  /// Of a map or a reduction.
  std::optional<MatrixLoops> loops;
  /// Of a product: whether in1 has K along its rows, what views add to a tile
  /// of in0, of in1 and of the epilogue, and the L1 that they take.
  std::optional<bool> transposed;
  std::array<int64_t, 3> readCycles = {};
  int64_t scratchBytes = 0;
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

/// Whether Src would cut an operand's words.
inline bool isWide(Format format) {
  return format == Format::F32 || format == Format::I32Twos;
}

/// Whether a map is one cast, whose rounding to bf16 is then the packer's.
inline bool isLoneCast(const Plan &plan) {
  return plan.stages.size() == 1 &&
         std::holds_alternative<Plan::Cast>(plan.stages[0]);
}

struct Workload {
  enum class Kind {
    /// Only a change of layout.
    Move,
    Map,
    Reduce,
    Matmul,
  };

  /// Reports why, if Tensix cannot run the Plan. `plan` must outlive the
  /// result. A caller that tries many knobs saves time with `blockings`.
  static mlir::FailureOr<Workload> get(const Plan &plan,
                                       BlockingCache *blockings = nullptr,
                                       const Arrangement &arrangement = {});
  /// One that copies a tensor for `plan`, or converts it to another format.
  static Workload rewrite(const Plan &plan, TilesType type, Format format);

  Kind kind = Kind::Move;
  const Plan *plan = nullptr;
  /// With the cores that the `grid` knob allows.
  Chip chip;
  Unpack unpack = Unpack::Direct;
  Arrangement arrangement;
  /// Whether it is a map that `rewrite` made.
  bool converts = false;

  /// A product's two sides, or else the operands of `prologue`. Those of
  /// `epilogue` are last.
  llvm::SmallVector<TiledTensor> inputs;
  TiledTensor result;
  /// A map has only a prologue, and a product only an epilogue.
  TileProgram prologue, epilogue;
  Format dst = Format::F32;
  bool fullSync = false;

  // A reduction.
  Pool pool = Pool::Sum;
  int64_t foldedTiles = 1;

  // A product.
  /// Every knob that governs its bits is set, unless that means a side's own
  /// type.
  Knobs knobs;
  Blocking blocking;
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

  /// Whether its last step can write the result in a narrower format, with the
  /// bits of a conversion.
  bool canWrite(Format format) const;
  void write(Format format);

  /// What a mover takes to split a tile of `tensor`, if it has to.
  int64_t countSplitCycles(const TiledTensor &tensor) const;
  double getProductSeconds() const;
  Tolerance getTolerance() const;
};

/// Whether Tensix can run `plan`, with some knobs and on either chip.
bool runsOnDevice(Plan plan);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_WORKLOAD_H
