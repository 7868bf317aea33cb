//===- Temporaries.h - The JIT's malloc and free --------------------------===//

#ifndef LOGOS_LIB_TARGET_LLVM_TEMPORARIES_H
#define LOGOS_LIB_TARGET_LLVM_TEMPORARIES_H

#include <cstddef>

namespace logos {

/// Stand for malloc and free. Each thread keeps its last large block for its
/// next call, which would otherwise fault in every page again.
///
/// A program with bounds may touch little of a block. Its blocks are
/// `IsSparse`, and have no huge pages, of which each would be cleared for a few
/// rows.
template <bool IsSparse>
void *allocateTemporary(size_t size);
template <bool IsSparse>
void freeTemporary(void *memory);
/// Gives back the blocks that all threads keep.
void dropSpareTemporaries();

} // namespace logos

#endif // LOGOS_LIB_TARGET_LLVM_TEMPORARIES_H
