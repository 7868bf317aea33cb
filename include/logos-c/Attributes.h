//===- Attributes.h - The logos dialect's attributes ----------------------===//
//
// The context owns attributes, and the strings that they return. Constructors
// load the dialect. A getter takes only an attribute of its own kind.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_C_ATTRIBUTES_H
#define LOGOS_C_ATTRIBUTES_H

#include "logos-c/Support.h"

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-*): this header is C.

typedef struct LogosAxis {
  const char *name;
  int64_t size;
} LogosAxis;

/// `#logos.axes<M = 64, K = 128>`.
LOGOS_FALLIBLE LogosError *logosAxesAttrGet(MlirContext context, intptr_t count,
                                            const LogosAxis *axes,
                                            MlirAttribute *result);
LOGOS_CAPI bool logosAttributeIsAAxes(MlirAttribute attribute);
LOGOS_CAPI intptr_t logosAxesAttrGetNumAxes(MlirAttribute attribute);
/// Has a null name if there is no such axis.
LOGOS_CAPI LogosAxis logosAxesAttrGetAxis(MlirAttribute attribute,
                                          intptr_t position);

/// The value of a clause: `#logos.fidelity<HiFi2>` for the mnemonic "fidelity"
/// and the keyword "HiFi2". The other mnemonics are accumulate_kind, packer,
/// product, reduce_kind, reload, schedule, sum_format, switch_config, tier,
/// trf_address and weights. The keyword ignores case, `_` and `-`.
LOGOS_FALLIBLE LogosError *logosKeywordAttrGet(MlirContext context,
                                               const char *mnemonic,
                                               const char *keyword,
                                               MlirAttribute *result);
LOGOS_CAPI bool logosAttributeIsAKeyword(MlirAttribute attribute);
/// The keyword, as the IR spells it.
LOGOS_CAPI MlirStringRef logosKeywordAttrGetValue(MlirAttribute attribute);

/// How many passes the multiplier makes at a fidelity: 1 for "LoFi", up to 4
/// for "HiFi4".
LOGOS_FALLIBLE LogosError *logosFidelityGetPasses(const char *keyword,
                                                  int64_t *result);

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}
#endif

#endif // LOGOS_C_ATTRIBUTES_H
