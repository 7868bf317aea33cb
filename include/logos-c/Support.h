//===- Support.h - Errors and ownership in the C API ----------------------===//
//
// A function that can fail returns a `LogosError *`, which is null on success.
// The caller owns it. The function's out-parameter is written only on success.
//
// No function keeps a pointer that it was given. A pointer that one returns is
// borrowed from the object that was asked, unless it says that the caller owns
// it. Strings end in a null byte, and every `Destroy` accepts null.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_C_SUPPORT_H
#define LOGOS_C_SUPPORT_H

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-*): this header is C.

#define LOGOS_CAPI __attribute__((visibility("default")))
#define LOGOS_FALLIBLE LOGOS_CAPI __attribute__((warn_unused_result))

typedef struct LogosError LogosError;

/// The diagnostics, as the tools print them: "FILE:LINE:COLUMN: error: ...".
LOGOS_CAPI const char *logosErrorGetMessage(const LogosError *error);
LOGOS_CAPI void logosErrorDestroy(LogosError *error);

/// Logos's version, such as "0.1.0". It is never freed.
LOGOS_CAPI const char *logosGetVersion(void);

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}
#endif

#endif // LOGOS_C_SUPPORT_H
