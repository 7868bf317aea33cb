//===- Memory.h - The memory of code that runs in this process ------------===//

#ifndef LOGOS_LIB_DRIVER_MEMORY_H
#define LOGOS_LIB_DRIVER_MEMORY_H

#include "logos/Driver/Array.h"

namespace logos {

/// Read-only memory. All that holds the same bytes at one time is one buffer,
/// so kernels for several shapes of a model keep one copy of its weights.
using Weights = std::shared_ptr<const Buffer>;

Weights shareWeights(Buffer filled);
llvm::Expected<Weights> shareCopy(llvm::StringRef bytes);

/// For weights that are to be packed, whose gaps must compare equal too.
llvm::Expected<Buffer> allocateZeros(uint64_t size);

/// Stand for malloc and free. Each thread keeps its last large block for its
/// next call, which would otherwise fault in every page again.
void *allocateTemporary(size_t size);
void freeTemporary(void *memory);
/// Gives back the block that this thread keeps.
void dropSpareTemporary();

} // namespace logos

#endif // LOGOS_LIB_DRIVER_MEMORY_H
