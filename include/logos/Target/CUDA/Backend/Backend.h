//===- Backend.h - GPUs and their emulator, for the driver ----------------===//

#ifndef LOGOS_TARGET_CUDA_BACKEND_BACKEND_H
#define LOGOS_TARGET_CUDA_BACKEND_BACKEND_H

#include "logos/Driver/Backend.h"

namespace logos {

std::unique_ptr<Backend> createCudaBackend();
std::unique_ptr<Backend> createEmulatedCudaBackend();

} // namespace logos

#endif // LOGOS_TARGET_CUDA_BACKEND_BACKEND_H
