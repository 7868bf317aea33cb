//===- Allotment.cpp - Shares an error budget among layers ----------------===//

#include "logos/Tuning/Allotment.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <set>

using namespace llvm;
using namespace logos;

/// Of the room: what a revision aims to fill, and what ends the revisions.
constexpr double kAim = 0.985, kEnough = 0.97;

std::pair<Allotment::Choice, double> Allotment::choose(double allowance) const {
  Choice choice(layers.size());
  for (double spent = 0;;) {
    struct {
      size_t layer = 0, option = 0;
      double cost = 0, worth = 0;
    } step;
    for (auto [index, options, own] : enumerate(layers, choice)) {
      for (size_t option = own + 1; option < options.size(); ++option) {
        double saving = options[own].seconds - options[option].seconds;
        double cost =
            std::max(options[option].variance - options[own].variance, 0.0);
        double worth = saving / (cost + 1e-30 * double(option));
        if (saving > leastSaving * options[own].seconds &&
            spent + cost <= allowance && worth > step.worth)
          step = {index, option, cost, worth};
      }
    }
    if (step.worth == 0)
      return {choice, spent};
    choice[step.layer] = step.option;
    spent += step.cost;
  }
}

double Allotment::addSeconds(const Choice &choice) const {
  double seconds = 0;
  for (auto [options, option] : zip_equal(layers, choice))
    seconds += options[option].seconds;
  return seconds;
}

Expected<Allotment::Choice> Allotment::revise(
    double room, size_t revisions,
    function_ref<Expected<double>(const Choice &)> measure) const {
  Choice best(layers.size());
  std::set<Choice> missed;
  // Allowances, of which `low` is known to be safe, and `high` to be too much.
  double low = 0, high = INFINITY, allowance = room;
  for (size_t turns = 4 * revisions; turns > 0 && revisions > 0; --turns) {
    auto [choice, expected] = choose(allowance);
    double next = 0;
    if (addSeconds(choice) >= addSeconds(best)) {
      low = allowance;
    } else if (missed.contains(choice)) {
      high = expected;
    } else {
      Expected<double> variance = measure(choice);
      if (!variance)
        return variance.takeError();
      --revisions;
      if (*variance <= room) {
        std::tie(best, low) = {choice, allowance};
        if (*variance >= kEnough * room)
          break;
      } else {
        missed.insert(choice);
        high = expected;
      }
      next = kAim * expected * room / *variance;
    }
    allowance = next > low && next < high ? next
                : low > 0                 ? std::min(2 * low, (low + high) / 2)
                : std::isfinite(high)     ? high / 4
                                          : 0;
  }
  return best;
}
