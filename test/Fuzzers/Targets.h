//===- Targets.h - One function for each parser ---------------------------===//
//
// Each takes any bytes. What its parser accepts, it checks against the parser's
// laws, and it aborts if one is broken.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TEST_FUZZERS_TARGETS_H
#define LOGOS_TEST_FUZZERS_TARGETS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

#include <random>

namespace logos::fuzz {

void checkMappings(llvm::StringRef input);
void checkNpy(llvm::StringRef input);
void checkLedger(llvm::StringRef input);
void checkText(llvm::StringRef input);
void checkBytecode(llvm::StringRef input);

/// Changes a few words or numbers of `text`, so that it often still parses.
std::string mutateTokens(llvm::StringRef text, std::minstd_rand &random);

inline void require(bool holds, const llvm::Twine &law) {
  if (!holds)
    llvm::report_fatal_error("broken law: " + law);
}

} // namespace logos::fuzz

#endif // LOGOS_TEST_FUZZERS_TARGETS_H
