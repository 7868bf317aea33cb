//===- Tiler.h - Views a Plan's operands as tiled tensors -----------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_TILER_H
#define LOGOS_LIB_TARGET_TENSIX_TILER_H

#include "logos/Target/Tensix/Workload.h"

namespace logos::tensix {

int64_t getExtent(llvm::ArrayRef<LoopPart> parts);

/// The format that holds every value of a type. Reports it if there is none.
mlir::FailureOr<Format> getOwnFormat(const Plan::Operand &operand,
                                     mlir::Location loc);

/// With `shortenRepeats`, what the operand only repeats is cut to one tile.
mlir::FailureOr<TiledTensor> tile(const Plan::Operand &operand,
                                  const MatrixLoops &loops, Format format,
                                  bool shortenRepeats, mlir::Location loc);

/// Adds the operands of `program` to the inputs, and makes room for its slots
/// beside `otherSlots`.
mlir::LogicalResult addOperands(Workload &workload, const TileProgram &program,
                                const MatrixLoops &loops, int64_t otherSlots);

/// Gives `result` its steps and slots, and sets the workload's result.
/// `packerRounds` leaves a last cast to bf16 to the packer.
mlir::FailureOr<TileProgram> finish(Workload &workload, TileGraph &graph,
                                    const TileGraph::Node *result,
                                    const MatrixLoops &loops,
                                    bool packerRounds);

/// Fills in a workload whose Plan has a contraction.
mlir::LogicalResult planMatmul(Workload &workload, BlockingCache *blockings);

/// Whether the SFPU must round a result to f16, for which it has f32 pages. The
/// host rounds one that is only returned.
bool roundsToF16(const Plan &plan);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_TILER_H
