//===- Options.h - What a LogosOptions holds ------------------------------===//

#ifndef LOGOS_LIB_CAPI_OPTIONS_H
#define LOGOS_LIB_CAPI_OPTIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>

struct LogosOptions {
  llvm::StringMap<std::string> settings;
  std::string entry;
  llvm::SmallVector<unsigned> stationary;
  llvm::SmallVector<int64_t> extents;
};

#endif // LOGOS_LIB_CAPI_OPTIONS_H
