//===- Programs.h - The reader, compute and writer kernels of a launch ----===//

#ifndef LOGOS_TARGET_TENSIX_CODEGEN_PROGRAMS_H
#define LOGOS_TARGET_TENSIX_CODEGEN_PROGRAMS_H

#include "logos/Target/Tensix/Launch.h"

namespace logos::tensix {

/// The program is in no module.
ProgramOp buildProgram(const Launch &launch);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_CODEGEN_PROGRAMS_H
