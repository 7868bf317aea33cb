//===- Programs.h - The reader, compute and writer kernels of a Plan ------===//

#ifndef LOGOS_TARGET_TENSIX_CODEGEN_PROGRAMS_H
#define LOGOS_TARGET_TENSIX_CODEGEN_PROGRAMS_H

#include "logos/Target/Tensix/Workload.h"

namespace logos::tensix {

/// The program of a workload that does more than to move. It is in no module.
ProgramOp buildProgram(const Workload &workload);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_CODEGEN_PROGRAMS_H
