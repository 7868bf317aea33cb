//===- HostScript.h - The host's work, as a launcher's Python -------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_HOSTSCRIPT_H
#define LOGOS_LIB_TARGET_TENSIX_HOSTSCRIPT_H

#include "mlir/IR/Operation.h"
#include "llvm/Support/FormatVariadic.h"

namespace logos::tensix {

template <typename Range>
std::string toList(const Range &numbers) {
  return llvm::formatv("[{0:$[, ]}]",
                       llvm::make_range(numbers.begin(), numbers.end()));
}

/// NumPy's name for an element type. What NumPy lacks is taken as its bits.
std::string getDtype(mlir::Type element);

/// The text of host_work.py, which defines `Work`.
llvm::StringRef getHostWorkPrelude();

/// The `Work` for an op of `listHostWork`. Reports what NumPy cannot do.
mlir::FailureOr<std::string> writeHostWork(mlir::Operation *op);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_HOSTSCRIPT_H
