//===- Kernels.h - The bodies of the generated functions ------------------===//
//
// Each runs the chunks of its work that the builder's `share` names.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_KERNELS_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_KERNELS_H

#include "Records.h"

#include "logos/Target/CPU/Method.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cpu {

/// Visits the units of work in the builder's share, of `count` in all.
inline void forUnits(KernelBuilder &b, const Split &split, const Offset &count,
                     llvm::function_ref<void(Offset)> visit) {
  b.forEach(b.share.first * split.size, min(b.share.second * split.size, count),
            visit);
}

void emitTraversal(KernelBuilder &b, const Plan &plan,
                   const Traversal &traversal);

/// Writes `value` to `buffer`, at least wherever `writer` does not write.
void emitFill(KernelBuilder &b, mlir::Value buffer, mlir::TypedAttr value,
              const std::optional<Plan> &writer, const TierInfo &tier);

/// Takes the scores of a scan in place of its result. A part is the stored rows
/// of one chunk.
struct ScoreReader {
  std::function<void(const Point &query, const Offset &part)> begin;
  std::function<void(mlir::Value scores, const Point &, const Offset &part)>
      take;
};

/// `queries` is scratch.
void emitScan(KernelBuilder &b, const Plan &plan, const Scanning &scanning,
              mlir::Value queries, const ScoreReader *reader = nullptr);

/// Writes all of the tiling's columns to `packed`.
void emitPackColumns(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                     mlir::Value packed);

class KernelTable;

/// The buffers of a contraction, beside the Plan's own. One that the tiling
/// does not need is null.
struct Workspace {
  mlir::Value packed, rowCopy, columnCopy, partials;
  /// What the epilogue ends in, if anything.
  std::optional<Rounding> rounding;
  /// Takes the functions that the contraction calls.
  KernelTable &kernels;
};

/// How one call cuts a contraction. Without limits, that is as the tiling says.
struct Cuts {
  Cuts(KernelBuilder &b, const Tiling &tiling);

  Offset rows, columns, depth;
  /// M is `tallTiles` of `tileRows`, and then tiles that are one step shorter.
  Offset tileCount, tileRows, tallTiles, blockTiles;
  Offset rowBlocks, columnBlocks, kBlocks, chunks;
};

void emitContraction(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                     const Workspace &workspace);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_KERNELS_H
