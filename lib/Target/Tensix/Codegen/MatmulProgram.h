//===- MatmulProgram.h - The program of a contraction ---------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_CODEGEN_MATMULPROGRAM_H
#define LOGOS_LIB_TARGET_TENSIX_CODEGEN_MATMULPROGRAM_H

#include "ProgramBuilder.h"

namespace logos::tensix {

struct MatmulBuffers {
  /// `partials` is null if the sums never leave Dst unfinished.
  mlir::Value in0, in1, output, partials;
  ProgramBuilder::Operands operands;
};

/// Loops over the core's output blocks, giving `body` the first tile of each.
void forEachOutputBlock(ProgramBuilder &b,
                        llvm::function_ref<void(const TilePlace &)> body);

/// Loops over a block's subblocks, giving `body` the first row and column of
/// each. This is the order of the pages of the partials and of the output.
void forEachSubblock(ProgramBuilder &b,
                     llvm::function_ref<void(Term, Term)> body);

void buildMatmulCompute(ProgramBuilder &b, const MatmulBuffers &buffers);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_CODEGEN_MATMULPROGRAM_H
