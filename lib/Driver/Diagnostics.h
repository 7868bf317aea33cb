//===- Diagnostics.h - Prints a context's diagnostics ---------------------===//

#ifndef LOGOS_LIB_DRIVER_DIAGNOSTICS_H
#define LOGOS_LIB_DRIVER_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"

namespace logos {

/// Prints to `os` for as long as it lives, and quotes `sources`.
class QuotingHandler {
public:
  QuotingHandler(llvm::SourceMgr &sources, mlir::MLIRContext *context,
                 llvm::raw_ostream &os)
      : located(sources, context, os),
        unlocated(context, [&os](mlir::Diagnostic &diagnostic) {
          if (!llvm::isa<mlir::UnknownLoc>(diagnostic.getLocation()) ||
              diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error)
            return mlir::failure();
          os << "error: " << diagnostic << "\n";
          return mlir::success();
        }) {}

private:
  mlir::SourceMgrDiagnosticHandler located;
  /// The one above would print "<unknown>:0:".
  mlir::ScopedDiagnosticHandler unlocated;
};

} // namespace logos

#endif // LOGOS_LIB_DRIVER_DIAGNOSTICS_H
