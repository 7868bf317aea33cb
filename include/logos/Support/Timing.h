//===- Timing.h - Wall-clock measurements ---------------------------------===//

#ifndef LOGOS_SUPPORT_TIMING_H
#define LOGOS_SUPPORT_TIMING_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>

namespace logos {

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

/// Calls `body` for about `budget` seconds, and returns the time of one call in
/// the fastest batch. Batches grow until the clock's own cost is lost in them.
/// `decide` has the last word on each choice that the clock makes.
inline double
timeFastest(llvm::function_ref<void()> body, double budget,
            llvm::function_ref<bool(bool)> decide = std::identity()) {
  constexpr double kShortestBatch = 200e-6;
  double fastest = std::numeric_limits<double>::infinity();
  int64_t calls = 1;
  Stopwatch total;
  do {
    Stopwatch batch;
    for (int64_t i = 0; i < calls; ++i)
      body();
    double elapsed = batch.seconds();
    fastest = std::min(fastest, elapsed / calls);
    if (decide(elapsed < kShortestBatch))
      calls *= 2;
  } while (decide(total.seconds() < budget));
  return fastest;
}

} // namespace logos

#endif // LOGOS_SUPPORT_TIMING_H
