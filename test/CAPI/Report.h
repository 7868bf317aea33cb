#ifndef LOGOS_TEST_CAPI_REPORT_H
#define LOGOS_TEST_CAPI_REPORT_H

#include "logos-c/Support.h"

#include <stdio.h>

/// Prints and frees an error, if there is one.
static inline void report(LogosError *error) {
  if (error)
    puts(logosErrorGetMessage(error));
  logosErrorDestroy(error);
}

#endif // LOGOS_TEST_CAPI_REPORT_H
