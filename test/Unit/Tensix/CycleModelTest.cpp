//===- CycleModelTest.cpp - Fits the cycle model, and prints its errors ---===//
//
// The timings are from Tenstorrent's report on matrix multiplication
// (tt-metal, tech_reports/GEMM_FLOPS).
//
//===----------------------------------------------------------------------===//

#include "logos/Target/Tensix/CycleModel.h"

#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <cmath>
#include <map>

using namespace logos::tensix;

namespace {
struct Timing {
  const char *name;
  int64_t m, k, n, pageBytes, phases;
  /// Whether in0 and the output are in L1.
  bool resident;
  double microseconds;
  /// Whether the time includes a dispatch from the host.
  bool untraced = false;
  bool blackhole = false;
};
} // namespace

using Fit = CycleModel;

constexpr int64_t kBf16 = 2048, kBfp8 = 1088, kBfp4 = 576;

constexpr Timing kTimings[] = {
    {"bf16 HiFi2", 512, 1024, 2048, kBf16, 2, true, 52.8},
    {"bf16 HiFi4", 512, 1024, 2048, kBf16, 4, true, 55.1},
    {"bfp8 LoFi", 512, 1024, 2048, kBfp8, 1, true, 32.3},
    {"bfp8 HiFi2", 512, 1024, 2048, kBfp8, 2, true, 34.6},
    {"bf16 HiFi2", 1024, 1024, 1024, kBf16, 2, true, 36.8},
    {"bf16 HiFi4", 1024, 1024, 1024, kBf16, 4, true, 46.3},
    {"bfp8 LoFi", 1024, 1024, 1024, kBfp8, 1, true, 23.4},
    {"bfp8 HiFi2", 1024, 1024, 1024, kBfp8, 2, true, 27.5},
    {"bf16 HiFi2", 2048, 2048, 2048, kBf16, 2, true, 218},
    {"bf16 HiFi4", 2048, 2048, 2048, kBf16, 4, true, 327},
    {"bfp8 LoFi", 2048, 2048, 2048, kBfp8, 1, true, 120},
    {"bfp8 HiFi2", 2048, 2048, 2048, kBfp8, 2, true, 171},
    {"bf16 HiFi2", 4096, 4096, 4096, kBf16, 2, false, 1983},
    {"bf16 HiFi4", 4096, 4096, 4096, kBf16, 4, false, 2720},
    {"bfp8 LoFi", 4096, 4096, 4096, kBfp8, 1, false, 1000},
    {"bfp8 HiFi2", 4096, 4096, 4096, kBfp8, 2, false, 1431},
    {"bf16 HiFi2, untuned", 1024, 1024, 1024, kBf16, 2, false, 70.4, true},
    {"bf16 HiFi2, untuned", 2048, 2048, 2048, kBf16, 2, false, 303, true},
    {"bf16 HiFi4, Blackhole", 640, 832, 832, kBf16, 4, false, 23.9, true, true},
    {"bfp4 LoFi, Blackhole", 3840, 4992, 4992, kBfp4, 1, true, 340, true, true},
};

/// The black squares of the vendor's table, which is four timings wide.
static bool isFitted(size_t index) { return (index + index / 4) % 2 == 0; }

/// As the vendor ran it: 2-D multicast, with a bf16 Dst and bf16 partials. The
/// blocks are Logos's choice.
static double predict(const Timing &timing, const Fit &fit,
                      int64_t kBlock = 8) {
  Chip chip = timing.blackhole ? kBlackhole : kWormhole;
  std::tie(chip.gridX, chip.gridY) = {chip.mostX, chip.mostY};
  TiledProduct product{.m = timing.m / 32,
                       .n = timing.n / 32,
                       .k = timing.k / 32,
                       .kBlock = kBlock,
                       .in0Bytes = timing.pageBytes,
                       .in1Bytes = timing.pageBytes,
                       .partialBytes = kBf16,
                       .outputBytes = timing.pageBytes,
                       .keepsPartials = timing.pageBytes != kBf16,
                       .phases = timing.phases,
                       .dstTiles = 8,
                       .resident = timing.resident};
  static std::map<std::pair<const Timing *, int64_t>, Blocking> chosen;
  auto [known, isNew] = chosen.try_emplace({&timing, kBlock});
  if (isNew)
    known->second = chooseBlocking(product, chip, Blocking::Layout::TwoD);
  return fit.countCycles(product, known->second, chip) / chip.cyclesPerSecond *
             1e6 +
         (timing.untraced ? fit.dispatchMicroseconds : 0);
}

constexpr double Fit::*kConstants[] = {
    &Fit::launchCycles, &Fit::exposedUnpack, &Fit::exposedPack,
    &Fit::feedShare,    &Fit::writeShare,    &Fit::dispatchMicroseconds};

static double getLoss(const Fit &fit) {
  double loss = 0;
  for (auto [index, timing] : llvm::enumerate(kTimings))
    if (isFitted(index))
      loss += std::pow(std::log(predict(timing, fit) / timing.microseconds), 2);
  return loss;
}

TEST(TensixCycleModel, IsTheBestFitToHalfOfTheTimings) {
  // Coordinate descent, from round numbers.
  Fit fit{2000, 0.5, 1, 0.4, 0.5, 10};
  for (double step = 1.5; step > 1.001;) {
    double before = getLoss(fit);
    for (double Fit::*constant : kConstants) {
      for (double factor : {step, 1 / step}) {
        Fit trial = fit;
        trial.*constant *= factor;
        fit = getLoss(trial) < getLoss(fit) - 1e-9 ? trial : fit;
      }
    }
    step = getLoss(fit) < before ? step : std::sqrt(step);
  }
  for (double Fit::*constant : kConstants)
    EXPECT_NEAR(Fit().*constant, fit.*constant, 0.03 * fit.*constant);
}

TEST(TensixCycleModel, IsWithinAQuarterOfEveryTiming) {
  for (auto [index, timing] : llvm::enumerate(kTimings)) {
    double modelled = predict(timing, {});
    double error = modelled / timing.microseconds - 1;
    llvm::outs() << llvm::formatv(
        "| {0}×{1}×{2} | {3} | {4} | {5:f1} | {6:f1} | {7:p0} | {8} |\n",
        timing.m, timing.k, timing.n, timing.name,
        timing.resident ? "L1" : "DRAM", timing.microseconds, modelled, error,
        isFitted(index) ? "fitted" : "held out");
    EXPECT_LT(std::abs(error), 0.25) << index;
  }
}

/// tt-metal's pull request 47111 measured a loss of about 22% with such blocks.
TEST(TensixCycleModel, LosesAFifthToKBlocksOfOneTile) {
  double logs = 0;
  for (const Timing &timing : kTimings)
    logs += std::log(predict(timing, {}) / predict(timing, {}, /*kBlock=*/1));
  EXPECT_NEAR(1 - std::exp(logs / std::size(kTimings)), 0.22, 0.05);
}
