// Multiplies ones while it has a matrix of its own in SME's registers, which
// the callee must save before it uses them.

#include "f.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { kCount = 16 * 16, kLength = 32, kMark = 7 };

int main(void) {
  static float a[kCount], c[kCount];
  static _Alignas(16) char own[kLength], saved[kLength * kLength];
  for (int i = 0; i < kCount; ++i)
    a[i] = 1;
  memset(own, kMark, sizeof(own));
  _Alignas(16) struct {
    char *buffer;
    uint64_t rows;
  } block = {saved, kLength}, *pending = NULL;

  int hasSme = strcmp(logos_f_tier(), "Sme2") == 0;
#ifdef __aarch64__
  if (hasSme)
    __asm__ volatile(".arch armv9-a+sme; smstart za; mov w12, 3;"
                     "ldr za[w12, 0], [%0]; msr tpidr2_el0, %1"
                     :
                     : "r"(own), "r"(&block)
                     : "x12", "memory");
#endif
  if (logos_f(a, a, c) != 0)
    return 1;
#ifdef __aarch64__
  if (hasSme)
    __asm__ volatile(".arch armv9-a+sme; mrs %0, tpidr2_el0"
                     : "=r"(pending)
                     :
                     : "memory");
#endif
  int isKept = !hasSme || (pending != &block && saved[3L * kLength] == kMark);
  printf("%s %g %s\n", logos_f_tier(), c[kCount - 1], isKept ? "kept" : "lost");
  return 0;
}
