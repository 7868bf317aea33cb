//===- Screen.cpp - Rules out Tensix knobs on a sample of outputs ---------===//

#include "Screen.h"

#include "Float64.h"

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
/// How far off the distance to a witness may be, measured on the first sample.
constexpr double kWitnessMargin = 3;

namespace {
struct SampleSums {
  double error = 0, norm = 0, squares = 0, count = 0;
  /// Those of the piece with the largest relative error.
  double worstError = 0, worstNorm = 0;

  void add(ArrayRef<double> actual, ArrayRef<double> exact, double pieceNorm) {
    double pieceError = 0;
    for (auto [value, truth] : zip_equal(actual, exact)) {
      double squared = getSquaredError(value, truth);
      pieceError += squared;
      squares += squared * squared;
    }
    error += pieceError;
    norm += pieceNorm;
    count += actual.size();
    if (getErrorRatio(pieceError, pieceNorm) >=
        getErrorRatio(worstError, worstNorm))
      std::tie(worstError, worstNorm) = {pieceError, pieceNorm};
  }

  double estimate() const { return getErrorRatio(error, norm); }

  /// Infinite for a sample that says nothing.
  double getMargin() const {
    // As many normal errors would be this uneven.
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
};
} // namespace

Screen::Screen(tensix::Sampler &sampler, ArrayRef<Array> exact, bool isStrict)
    : sampler(sampler), isStrict(isStrict) {
  for (auto [index, result] : enumerate(exact))
    if (std::optional<size_t> plan = sampler.findProducer(index))
      addOutput(*plan, result);
}

void Screen::addOutput(size_t plan, const Array &exact) {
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

Screen::Outcome Screen::judge(Output &output, double budget) {
  std::vector<double> firstSample;
  for (const std::vector<Piece> &sample : output.samples) {
    bool isFirst = &sample == &output.samples.front();
    bool isWhole = &sample == &output.samples.back();
    SampleSums sums;
    for (const Piece &piece : sample) {
      std::vector<double> values = sampler.compute(output.plan, piece.patch);
      sums.add(values, piece.exact, piece.norm);
      if (isFirst)
        append_range(firstSample, values);
      // The order of the sum must not rule out what meets the budget exactly.
      if (isStrict &&
          getErrorRatio(sums.error, output.norm) > budget * (1 + 1e-9))
        return {false, sums.estimate()};
    }
    double margin = sums.getMargin();
    double least = getErrorRatio(sums.error, output.norm) * (1 - 1e-9);
    if (!isStrict)
      least = std::max(least, sums.getLeastLikely());
    if (least > budget) {
      if (!isFirst && std::isfinite(margin))
        output.witnesses.push_back({std::move(firstSample), least});
      return {false, sums.estimate()};
    }
    if (isWhole || (passesEarly && sums.estimate() * margin <= budget))
      return {true, sums.estimate()};
    if (!isFirst || firstSample.size() < kFewestErrors)
      continue;

    // By the triangle inequality.
    for (const Witness &witness : output.witnesses) {
      double distance = 0;
      for (auto [value, other] : zip_equal(firstSample, witness.firstSample))
        distance += getSquaredError(value, other);
      if (witness.leastError -
              kWitnessMargin * getErrorRatio(distance, sums.norm) >
          budget)
        return {false, sums.estimate()};
    }
  }
  llvm_unreachable("the last sample is whole");
}

Screen::Outcome Screen::judge(double budget) {
  Outcome outcome;
  for (Output &output : outputs) {
    Outcome own = judge(output, budget);
    outcome = {own.passes, std::max(outcome.estimate, own.estimate)};
    if (!outcome.passes)
      break;
  }
  return outcome;
}
