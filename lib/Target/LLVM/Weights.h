//===- Weights.h - One copy of equal weights ------------------------------===//

#ifndef LOGOS_LIB_TARGET_LLVM_WEIGHTS_H
#define LOGOS_LIB_TARGET_LLVM_WEIGHTS_H

#include "logos/Support/Array.h"

namespace logos {

/// Read-only memory. All that holds the same bytes at one time is one buffer,
/// so kernels for several shapes of a model keep one copy of its weights.
using Weights = std::shared_ptr<const Buffer>;

Weights shareWeights(Buffer filled);
llvm::Expected<Weights> shareCopy(llvm::StringRef bytes);

/// For weights that are to be packed, whose gaps must compare equal too.
llvm::Expected<Buffer> allocateZeros(uint64_t size);

} // namespace logos

#endif // LOGOS_LIB_TARGET_LLVM_WEIGHTS_H
