//===- Features.c - What this CPU can run ---------------------------------===//
//
// Libraries and the compiler both ask here. LLVM's own detection misses the
// dot-product and matrix instructions of Arm under Linux.
//
//===----------------------------------------------------------------------===//

#include "Linux.h"

#include "logos/Runtime/CPU.h"

/// A feature is a bit in one of the words that `readWord` returns.
typedef struct {
  const char *name;
  unsigned word, bit;
} Feature;

#ifdef __x86_64__
#include <cpuid.h>

enum { Basic, Extended, Leaf7B, Leaf7C, Leaf7Sub1 };

static const Feature kFeatures[] = {
    {"fma", Basic, 12},         {"movbe", Basic, 22},
    {"f16c", Basic, 29},        {"lzcnt", Extended, 5},
    {"bmi", Leaf7B, 3},         {"avx2", Leaf7B, 5},
    {"bmi2", Leaf7B, 8},        {"avx512f", Leaf7B, 16},
    {"avx512dq", Leaf7B, 17},   {"avx512cd", Leaf7B, 28},
    {"avx512bw", Leaf7B, 30},   {"avx512vl", Leaf7B, 31},
    {"avx512vnni", Leaf7C, 11}, {"avx512vpopcntdq", Leaf7C, 14},
    {"avxvnni", Leaf7Sub1, 4},  {"avx512bf16", Leaf7Sub1, 5},
};

/// The registers that the system saves for each thread, as in XCR0.
static unsigned getSavedState(void) {
  unsigned a = 0, b, c = 0, d;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || !(c & bit_OSXSAVE))
    return 0;
  __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  return a;
}

static uint64_t readWord(unsigned word) {
  enum { kYmm = 0x06, kZmm = 0xe6 };
  unsigned saved = getSavedState(), a = 0, b = 0, c = 0, d;
  if ((saved & kYmm) != kYmm)
    return 0;
  unsigned leaf = word == Basic ? 1 : word == Extended ? 0x80000001 : 7;
  __get_cpuid_count(leaf, word == Leaf7Sub1, &a, &b, &c, &d);
  if ((saved & kZmm) != kZmm)
    b &= ~bit_AVX512F;
  return word == Leaf7B ? b : word == Leaf7Sub1 ? a : c;
}
#else
enum { Hwcap = 16, Hwcap2 = 26 };

static const Feature kFeatures[] = {{"neon", Hwcap, 1},
                                    {"dotprod", Hwcap, 20},
                                    {"i8mm", Hwcap2, 13},
                                    {"bf16", Hwcap2, 14},
                                    {"sme2", Hwcap2, 37}};

static uint64_t readWord(unsigned word) { return getauxval(word); }
#endif

static int areEqual(const char *a, const char *b) {
  for (; *a && *a == *b; ++a)
    ++b;
  return *a == *b;
}

int logosHasFeature(const char *name) {
  for (size_t i = 0; i < sizeof(kFeatures) / sizeof(kFeatures[0]); ++i)
    if (areEqual(name, kFeatures[i].name))
      return (int)(readWord(kFeatures[i].word) >> kFeatures[i].bit & 1);
  return 0;
}
