//===- Assembler.h - From tensix IR to what the simulator runs ------------===//

#ifndef LOGOS_TARGET_TENSIX_ASSEMBLER_H
#define LOGOS_TARGET_TENSIX_ASSEMBLER_H

#include "logos/Dialect/Tensix/IR/TensixOps.h"
#include "logos/Runtime/Tensix/Program.h"

namespace logos::tensix {

/// Translates op for op. The origin of each instruction is its `Operation`.
sim::Program assemble(ProgramOp program);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_ASSEMBLER_H
