//===- Peak.h - What one core's AVX2 units can do -------------------------===//

#ifndef LOGOS_BENCHMARKS_PEAK_H
#define LOGOS_BENCHMARKS_PEAK_H

namespace logos::bench {

/// These run for about `seconds` and return Gop/s, at two to a multiply-add.
double measureFmaPeak(double seconds);
/// vpmaddwd and vpaddd, the exact way to multiply bytes on AVX2.
double measureMaddPeak(double seconds);

} // namespace logos::bench

#endif // LOGOS_BENCHMARKS_PEAK_H
