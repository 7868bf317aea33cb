//===- ChipCode.h - A chip's code, called with the others -----------------===//

#ifndef LOGOS_LIB_TARGET_CPU_BACKEND_CHIPCODE_H
#define LOGOS_LIB_TARGET_CPU_BACKEND_CHIPCODE_H

#include "logos/Driver/Backend.h"

namespace logos {

/// Equal for the ranks of one program, whatever their tiers and the paths of
/// their files.
uint64_t fingerprintProgram(const Job &job, const Description &description);

/// If the program has several chips, makes each call of `code` one of all the
/// ranks.
std::unique_ptr<Artifact> callWithRanks(std::unique_ptr<Artifact> code,
                                        const Job &job,
                                        const Description &description);

} // namespace logos

#endif // LOGOS_LIB_TARGET_CPU_BACKEND_CHIPCODE_H
