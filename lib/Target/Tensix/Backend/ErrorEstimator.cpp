//===- ErrorEstimator.cpp - Rules out Tensix knobs on a sample of outputs -===//

#include "ErrorEstimator.h"

#include "logos/Tuning/MeasureError.h"

#include <cmath>
#include <random>

using namespace llvm;
using namespace logos;
using tensix::kTileSide;
using tensix::Patch;

/// An estimate from n errors is trusted within a factor of 1 + 4/sqrt(n), which
/// is over five standard deviations if they are normal.
constexpr double kMarginScale = 4;
/// Fewer say nothing. Outliers make a sample count for fewer than it has.
constexpr double kFewestErrors = 16;
/// A single piece decides only if it misses the budget by this factor.
constexpr double kHopeless = 16;
/// The standard errors by which a difference from a witness may be off, while
/// there is patience and after.
constexpr double kWitnessMargin = 5, kHastyWitnessMargin = 2;
/// The position of the last sample that is cheap: 16 pieces of 8 rows.
constexpr size_t kLastSmallSample = 3;
/// In tile products, and at least as many whole runs.
constexpr double kPatience = 6e4, kPatientRuns = 2;

struct ErrorEstimator::Sums {
  std::vector<double> squaredErrors;
  double error = 0, norm = 0, squares = 0;
  /// Those of the piece with the largest relative error.
  double worstError = 0, worstNorm = 0;

  void add(ArrayRef<double> actual, const Piece &piece) {
    double own = 0;
    for (auto [value, truth] : zip_equal(actual, piece.exact)) {
      double squared =
          squaredErrors.emplace_back(getSquaredError(value, truth));
      own += squared;
      squares += squared * squared;
    }
    error += own;
    norm += piece.norm;
    if (getErrorRatio(own, piece.norm) >= getErrorRatio(worstError, worstNorm))
      std::tie(worstError, worstNorm) = std::pair(own, piece.norm);
  }

  double estimate() const { return getErrorRatio(error, norm); }

  /// Infinite for a sample that says nothing.
  double getMargin() const {
    // As many normal errors would be this uneven.
    double count = squaredErrors.size();
    double effective =
        squares == 0 ? count : std::min(count, 3 * error * error / squares);
    return effective >= kFewestErrors ? 1 + kMarginScale / std::sqrt(effective)
                                      : INFINITY;
  }

  /// No one piece decides this, since it may be unlike all the others.
  double getLeastLikely() const {
    if (norm <= worstNorm)
      return 0;
    return getErrorRatio(std::max(error - worstError, 0.0), norm - worstNorm) /
           getMargin();
  }

  /// The same, by the difference from `other` errors on this sample, whose
  /// whole has an error of at least `otherError`.
  double getLeastLikely(ArrayRef<double> other, double otherError,
                        double margin) const {
    if (other.size() < kFewestErrors || norm == 0)
      return 0;
    double excess = 0, variance = 0;
    for (auto [own, theirs] : zip_equal(squaredErrors, other)) {
      excess += own - theirs;
      variance += (own - theirs) * (own - theirs);
    }
    excess -= margin * std::sqrt(variance);
    return std::sqrt(std::max(0.0, otherError * otherError + excess / norm));
  }
};

ErrorEstimator::ErrorEstimator(tensix::Sampler &sampler, ArrayRef<Array> exact,
                               bool isStrict)
    : sampler(sampler), isStrict(isStrict),
      patience(std::max(kPatience, kPatientRuns * sampler.countWork())) {
  for (auto [index, result] : enumerate(exact))
    if (std::optional<size_t> plan = sampler.findProducer(index))
      addOutput(*plan, result);
}

void ErrorEstimator::addOutput(size_t plan, const Array &exact) {
  auto getPiece = [&](const Patch &patch) {
    Piece piece{patch};
    for (int64_t position : sampler.getPositions(plan, patch))
      piece.norm +=
          getSquaredNorm(piece.exact.emplace_back(exact.getValue(position)));
    return piece;
  };

  // Tiles are drawn in proportion to their share of the norm.
  struct Draw {
    Piece tile;
    double key = 0;
    int64_t row = 0;
  };
  Output &output = outputs.emplace_back(Output{plan});
  std::mt19937 engine; // NOLINT(bugprone-random-generator-seed): must repeat.
  std::vector<Draw> draws;
  for (const Patch &patch : sampler.listTiles(plan)) {
    Draw &draw = draws.emplace_back(Draw{getPiece(patch)});
    output.norm += draw.tile.norm;
    output.count += draw.tile.exact.size();
    draw.key = draw.tile.norm / -std::log((engine() + 0.5) * 0x1p-32);
    draw.row = engine() % patch.rows;
  }
  sort(draws, [](const Draw &x, const Draw &y) { return x.key > y.key; });

  for (int64_t span = 1; span < kTileSide || 2 * span < ssize(draws);
       span *= 2) {
    std::vector<Piece> &sample = output.samples.emplace_back();
    for (const Draw &draw : ArrayRef(draws).take_front(2 * span)) {
      Patch patch = draw.tile.patch;
      int64_t skipped = draw.row - draw.row % span;
      patch.row += skipped;
      patch.rows = std::min(span, patch.rows - skipped);
      Piece &piece = sample.emplace_back(getPiece(patch));
      piece.norm = std::max(piece.norm,
                            draw.tile.norm * patch.rows / draw.tile.patch.rows);
    }
  }
  std::vector<Piece> &whole = output.samples.emplace_back();
  for (Draw &draw : draws)
    whole.push_back(std::move(draw.tile));
}

ErrorEstimator::Outcome ErrorEstimator::judge(Output &output, double budget) {
  // The order of a sum must not rule out what meets the budget exactly.
  budget *= 1 + 1e-9;
  // The median, so that one run with an outlier does not count.
  double surprise = std::max(1.0, surprises[(surprises.size() - 1) / 2]);
  Witness own;
  for (auto [level, sample] : enumerate(output.samples)) {
    Sums sums;
    for (const Piece &piece : sample) {
      sums.add(sampler.compute(output.plan, piece.patch), piece);
      if (isStrict ? getErrorRatio(sums.error, output.norm) > budget
                   : level == 0 && sums.estimate() > kHopeless * budget &&
                         std::isfinite(sums.getMargin()))
        return {false, sums.estimate()};
    }
    bool isWhole = level + 1 == output.samples.size();
    double estimate = sums.estimate(), margin = sums.getMargin();
    if (isWhole ? estimate <= budget : estimate * margin * surprise <= budget)
      return {true, estimate};
    if (isStrict && !isWhole)
      continue;
    if (level > 0)
      patience -= sampler.countWork() * double(sums.squaredErrors.size()) /
                  output.count;

    double least =
        std::max(getErrorRatio(sums.error, output.norm), sums.getLeastLikely());
    if (level <= kLastSmallSample && least <= budget)
      for (const Witness &witness : output.witnesses)
        if (sums.getLeastLikely(
                witness.squaredErrors[level], witness.leastError,
                patience > 0 ? kWitnessMargin : kHastyWitnessMargin) > budget)
          return {false, estimate};
    if (level <= kLastSmallSample)
      own.squaredErrors.push_back(std::move(sums.squaredErrors));
    // Without patience, the estimate decides.
    if (level >= kLastSmallSample && patience <= 0) {
      if (estimate * surprise <= budget)
        return {true, estimate};
      least = std::max(least, estimate * surprise);
    }
    if (least > budget || isWhole) {
      // An error that a few outliers make says nothing of other knobs.
      own.leastError = least;
      if (level >= kLastSmallSample && std::isfinite(margin))
        output.witnesses.push_back(std::move(own));
      return {false, estimate};
    }
  }
  llvm_unreachable("the last sample decides");
}

ErrorEstimator::Sums ErrorEstimator::measure(const Output &output,
                                             size_t level) {
  Sums sums;
  for (const Piece &piece : output.samples[level])
    sums.add(sampler.compute(output.plan, piece.patch), piece);
  return sums;
}

double ErrorEstimator::estimate() {
  double worst = 0;
  for (const Output &output : outputs)
    worst = std::max(worst, measure(output, kLastSmallSample).estimate());
  return worst;
}

void ErrorEstimator::learn(double error) {
  if (isStrict)
    return;
  patience -= sampler.countWork();
  double expected = estimate();
  if (double surprise = error / expected; !std::isnan(surprise))
    surprises.insert(upper_bound(surprises, surprise), surprise);

  // Of several results, it is not known which had that error.
  if (outputs.size() != 1)
    return;
  Output &output = outputs.front();
  double margin = measure(output, kLastSmallSample).getMargin();
  if (std::isinf(margin) || error > expected * margin)
    return;
  Witness witness{.leastError = error};
  for (size_t level = 0; level <= kLastSmallSample; ++level)
    witness.squaredErrors.push_back(measure(output, level).squaredErrors);
  output.witnesses.insert(output.witnesses.begin(), std::move(witness));
}

ErrorEstimator::Outcome ErrorEstimator::judge(double budget) {
  Outcome outcome;
  for (Output &output : outputs) {
    Outcome own = judge(output, budget);
    outcome = {own.passes, std::max(outcome.estimate, own.estimate)};
    if (!outcome.passes)
      break;
  }
  return outcome;
}
