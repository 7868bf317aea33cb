//===- Peak.cpp - What one core's AVX2 units can do -----------------------===//
//
// The loops are assembly, so that no compiler can fold or spill them. Twelve
// accumulators cover the latency of every pipe.
//
//===----------------------------------------------------------------------===//

#include "Peak.h"

#include "logos/Driver/Timing.h"

constexpr int kTrips = 10000;
constexpr int kAccumulators = 12;

// Runs STEP on each accumulator, kTrips times. STEP names its own as \i.
// clang-format off
#define LOGOS_PEAK_LOOP(STEP)                                                  \
  int trips = kTrips;                                                          \
  asm volatile("vzeroall\n"                                                    \
               ".p2align 6\n"                                                  \
               "1:\n"                                                          \
               ".irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" STEP "\n.endr\n"           \
               "dec %0\n"                                                      \
               "jnz 1b\n"                                                      \
               "vzeroupper"                                                    \
               : "+r"(trips)                                                   \
               :                                                               \
               : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", \
                 "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",   \
                 "xmm14", "xmm15")
// clang-format on

static void runFma() {
  LOGOS_PEAK_LOOP("vfmadd231ps %%ymm14, %%ymm15, %%ymm\\i");
}

static void runMadd() {
  LOGOS_PEAK_LOOP("vpmaddwd %%ymm14, %%ymm15, %%ymm13\n"
                  "vpaddd %%ymm13, %%ymm\\i, %%ymm\\i");
}

static double measure(void (*loop)(), int lanes, double seconds) {
  return 2e-9 * lanes * kAccumulators * kTrips /
         logos::timeFastest(loop, seconds);
}

double logos::bench::measureFmaPeak(double seconds) {
  return measure(runFma, /*lanes=*/8, seconds);
}

double logos::bench::measureMaddPeak(double seconds) {
  return measure(runMadd, /*lanes=*/16, seconds);
}
