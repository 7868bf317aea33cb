//===- HostCode.h - The artifact of a target that runs on the host --------===//

#ifndef LOGOS_TARGET_LLVM_HOSTCODE_H
#define LOGOS_TARGET_LLVM_HOSTCODE_H

#include "logos/Driver/Backend.h"

namespace logos {

/// Compiles the job's module, which is in the LLVM dialect and has the host's C
/// interface. Returns null after an error.
std::unique_ptr<Artifact> compileHostCode(const Job &job);

/// Reads such an artifact from its image.
std::unique_ptr<Artifact> readHostCode(ImageReader &reader);

} // namespace logos

#endif // LOGOS_TARGET_LLVM_HOSTCODE_H
