//===- Types.h - The logos dialect's types --------------------------------===//
//
// The context owns types, and the strings that they return. A getter takes only
// a type of its own kind.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_C_TYPES_H
#define LOGOS_C_TYPES_H

#include "logos-c/Support.h"

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-*): this header is C.

/// A value's mappings, such as "M / 32, K". Null stands for "1".
typedef struct LogosFrame {
  const char *chip, *cluster, *slice, *row, *time, *packet, *element;
} LogosFrame;

/// `position` is the op that the stream last passed, such as "collect".
LOGOS_FALLIBLE LogosError *
logosStreamTypeGet(const char *position, MlirType elementType,
                   MlirAttribute axes, LogosFrame frame, MlirType *result);
LOGOS_FALLIBLE LogosError *logosDmTypeGet(MlirType elementType,
                                          MlirAttribute axes, LogosFrame frame,
                                          MlirType *result);
LOGOS_FALLIBLE LogosError *logosTrfTypeGet(MlirType elementType,
                                           MlirAttribute axes, LogosFrame frame,
                                           MlirType *result);
LOGOS_FALLIBLE LogosError *logosVrfTypeGet(MlirType elementType,
                                           MlirAttribute axes, LogosFrame frame,
                                           MlirType *result);

LOGOS_CAPI bool logosTypeIsAStream(MlirType type);
LOGOS_CAPI bool logosTypeIsADm(MlirType type);
LOGOS_CAPI bool logosTypeIsATrf(MlirType type);
LOGOS_CAPI bool logosTypeIsAVrf(MlirType type);

LOGOS_CAPI MlirStringRef logosStreamTypeGetPosition(MlirType type);

/// These take any of the four.
LOGOS_CAPI MlirType logosTypeGetElementType(MlirType type);
LOGOS_CAPI MlirAttribute logosTypeGetAxes(MlirType type);
/// No mapping of the result is null.
LOGOS_CAPI LogosFrame logosTypeGetFrame(MlirType type);

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}
#endif

#endif // LOGOS_C_TYPES_H
