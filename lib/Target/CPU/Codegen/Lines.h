//===- Lines.h - The calls for sorts and updates --------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_LINES_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_LINES_H

#include "CallSite.h"

#include "logos/Target/CPU/Lines.h"

namespace logos::cpu {

/// These include the scan that is the sort's source, if it has one.
void lowerSort(CallSite &site, Sorting sorting, const Machine &machine);

void lowerUpdate(CallSite &site, const Updating &updating,
                 const Machine &machine);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_LINES_H
