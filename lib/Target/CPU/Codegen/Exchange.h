//===- Exchange.h - The call for an exchange between chips ----------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_EXCHANGE_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_EXCHANGE_H

#include "CallSite.h"

namespace logos::cpu {

void lowerExchange(CallSite &site, plan::ExchangeOp op, const Machine &machine);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_EXCHANGE_H
