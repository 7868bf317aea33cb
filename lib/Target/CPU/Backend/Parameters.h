//===- Parameters.h - What a header calls a program's arguments -----------===//

#ifndef LOGOS_LIB_TARGET_CPU_BACKEND_PARAMETERS_H
#define LOGOS_LIB_TARGET_CPU_BACKEND_PARAMETERS_H

#include "logos/Driver/Program.h"

namespace logos {

/// For each argument, a name that C and C++ take, and that the header uses for
/// nothing else: as near to its `logos.name` as can be, or else its position.
llvm::SmallVector<std::string> nameParameters(const Program &program);

} // namespace logos

#endif // LOGOS_LIB_TARGET_CPU_BACKEND_PARAMETERS_H
