//===- Temporaries.h - The JIT's malloc and free --------------------------===//

#ifndef LOGOS_LIB_TARGET_LLVM_TEMPORARIES_H
#define LOGOS_LIB_TARGET_LLVM_TEMPORARIES_H

#include <cstddef>

namespace logos {

/// Stand for malloc and free. Each thread keeps its last large block for its
/// next call, which would otherwise fault in every page again.
void *allocateTemporary(size_t size);
void freeTemporary(void *memory);
/// Gives back the blocks that all threads keep.
void dropSpareTemporaries();

} // namespace logos

#endif // LOGOS_LIB_TARGET_LLVM_TEMPORARIES_H
