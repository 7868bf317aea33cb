//===- Prover.h - Runs a program on symbols -------------------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_PROVER_H
#define LOGOS_LIB_TARGET_TENSIX_PROVER_H

#include "logos/Runtime/Tensix/Program.h"

#include "llvm/ADT/BitVector.h"

namespace logos::tensix {

/// Returns how `program` breaks an invariant, if it does. A fault without an
/// origin is the whole program's. `dirty` has a bit for each input, which is
/// set if its padding may not be zero, and gains one for each output.
std::vector<sim::Fault> prove(const sim::Program &program,
                              llvm::BitVector &dirty);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_PROVER_H
