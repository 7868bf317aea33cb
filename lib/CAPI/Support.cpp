//===- Support.cpp - Errors and ownership in the C API --------------------===//

#include "Errors.h"
#include "logos/Version.h"

#include "mlir/IR/Diagnostics.h"

using namespace mlir;
using namespace logos;

struct LogosError {
  std::string message;
};

const char *logosErrorGetMessage(const LogosError *error) {
  return error->message.c_str();
}

void logosErrorDestroy(LogosError *error) { delete error; }

const char *logosGetVersion() { return LOGOS_VERSION; }

LogosError *capi::toC(llvm::Error error) {
  return error ? new LogosError{llvm::toString(std::move(error))} : nullptr;
}

static void printDiagnostic(Diagnostic &diagnostic, StringRef severity,
                            raw_ostream &os) {
  if (auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
    os << place.getFilename().getValue() << ":" << place.getLine() << ":"
       << place.getColumn() << ": ";
  os << severity << ": " << diagnostic << "\n";
}

LogosError *capi::catchErrors(MLIRContext *context,
                              function_ref<LogicalResult()> action) {
  std::string text;
  llvm::raw_string_ostream os(text);
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    printDiagnostic(diagnostic, "error", os);
    for (Diagnostic &note : diagnostic.getNotes())
      printDiagnostic(note, "note", os);
    return success();
  });
  if (succeeded(action()))
    return nullptr;
  return new LogosError{StringRef(text).rtrim().str()};
}
