//===- Errors.h - The driver's errors -------------------------------------===//
//
// An error's text is complete and in MLIR's form, so that a front door prints
// or raises it unchanged.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_SUPPORT_ERRORS_H
#define LOGOS_SUPPORT_ERRORS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace logos {

/// Returns "error: " and the formatted message.
template <typename... Ts>
llvm::Error makeError(const char *format, Ts &&...values) {
  return llvm::createStringError(
      "error: " + llvm::formatv(format, std::forward<Ts>(values)...));
}

} // namespace logos

#endif // LOGOS_SUPPORT_ERRORS_H
