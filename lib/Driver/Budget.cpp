//===- Budget.cpp - How far results may be from those in float64 ----------===//

#include "logos/Driver/Budget.h"

#include "logos/Support/Errors.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>

using namespace llvm;
using namespace logos;

/// The distance between two vectors of length 1 with that correlation.
static double toDistance(double pcc) { return std::sqrt(2 * (1 - pcc)); }

Error Budget::check() const {
  if (maxError && !(std::isfinite(*maxError) && *maxError >= 0))
    return makeError("invalid max-error '{0}': expected a finite number that "
                     "is not negative",
                     format("%g", *maxError));
  if (minPcc && !(*minPcc >= 0 && *minPcc <= 1))
    return makeError("invalid min-pcc '{0}': expected a number from 0 to 1, "
                     "such as 0.999",
                     format("%g", *minPcc));
  return Error::success();
}

double Budget::getLimit() const {
  return maxError ? *maxError : toDistance(minPcc.value_or(1));
}

double Budget::getDistance(const Accuracy &accuracy) const {
  if (!minPcc)
    return accuracy.error;
  double distance = toDistance(accuracy.pcc), most = toDistance(*minPcc);
  if (!maxError)
    return distance;
  double scaled = most == 0 ? 0 : distance / most * *maxError;
  return std::max(accuracy.error,
                  distance <= most
                      ? scaled
                      : std::max(scaled, std::nextafter(*maxError, INFINITY)));
}

std::string Budget::spell(const Accuracy &accuracy) const {
  return to_string(format("rel_err=%.3e", accuracy.error)) +
         (minPcc ? to_string(format(" pcc=%.8f", accuracy.pcc)) : "");
}

Error Budget::refuse(const Accuracy &closest, StringRef knobs) const {
  StringRef with = knobs.empty() ? "" : ", with";
  if (std::isinf(closest.error))
    return makeError("no knobs meet the budget, since the error is infinite: a "
                     "result and its float64 value differ in an infinity or a "
                     "NaN, or that value is all zeros; "
                     "check the inputs");
  if (maxError && !(closest.error <= *maxError))
    return makeError("no knobs meet the error budget of {0}: the best error "
                     "reached is {1}{2}{3}",
                     format("%g", *maxError), format("%.3e", closest.error),
                     with, knobs);
  return makeError(
      "no knobs reach a correlation of {0}: the best reached is {1}{2}{3}",
      format("%.15g", minPcc.value_or(1)), format("%.10f", closest.pcc), with,
      knobs);
}
