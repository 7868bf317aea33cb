//===- Emulation.h - NVVM bitcode, compiled for the emulator --------------===//

#ifndef LOGOS_TARGET_CUDA_BACKEND_EMULATION_H
#define LOGOS_TARGET_CUDA_BACKEND_EMULATION_H

#include "logos/Runtime/CUDA/Emulator.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace logos {

/// Compiles the bitcode from which PTX would be generated for the host instead,
/// with a call of the emulator at each intrinsic, load, store and division.
llvm::Expected<cuda::emulator::Code> loadForEmulation(llvm::StringRef bitcode);

} // namespace logos

#endif // LOGOS_TARGET_CUDA_BACKEND_EMULATION_H
