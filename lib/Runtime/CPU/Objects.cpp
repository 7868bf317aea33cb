//===- Objects.cpp - The CPU runtime, compiled for each architecture ------===//

#include "logos/Runtime/Objects.h"

/// Defines the function `NAME`, which returns the bytes of `FILE`.
#define LOGOS_EMBED(NAME, FILE)                                                \
  asm(".pushsection .rodata\n" #NAME "Begin: .incbin \"" FILE "\"\n" #NAME     \
      "End: .popsection");                                                     \
  extern "C" [[gnu::visibility("hidden")]] const char NAME##Begin[],           \
      NAME##End[];                                                             \
  static std::string_view NAME() { return {NAME##Begin, NAME##End}; }

LOGOS_EMBED(x86Blocks, "Blocks-x86_64.o")
LOGOS_EMBED(x86Chips, "Chips-x86_64.o")
LOGOS_EMBED(x86Dispatch, "Dispatch-x86_64.o")
LOGOS_EMBED(x86Features, "Features-x86_64.o")
LOGOS_EMBED(x86Threads, "Threads-x86_64.o")
LOGOS_EMBED(x86Weights, "Weights-x86_64.o")
LOGOS_EMBED(armBlocks, "Blocks-aarch64.o")
LOGOS_EMBED(armChips, "Chips-aarch64.o")
LOGOS_EMBED(armDispatch, "Dispatch-aarch64.o")
LOGOS_EMBED(armFeatures, "Features-aarch64.o")
LOGOS_EMBED(armThreads, "Threads-aarch64.o")
LOGOS_EMBED(armWeights, "Weights-aarch64.o")

logos::RuntimeObjects logos::getRuntimeObjects(bool aarch64) {
  if (aarch64)
    return {armBlocks(),   armChips(),   armDispatch(),
            armFeatures(), armThreads(), armWeights()};
  return {x86Blocks(),   x86Chips(),   x86Dispatch(),
          x86Features(), x86Threads(), x86Weights()};
}
