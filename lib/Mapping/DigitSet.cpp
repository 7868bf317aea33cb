//===- DigitSet.cpp - Digits without order or padding ---------------------===//

#include "logos/Mapping/DigitSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace logos;
using llvm::ArrayRef;
using llvm::SmallVector;

static bool listedBefore(const Run &a, const Run &b) {
  return std::tie(a.axis.name, b.step, b.end) <
         std::tie(b.axis.name, a.step, a.end);
}

DigitSet::DigitSet(ArrayRef<Run> runs) {
  SmallVector<Run> sorted(runs);
  llvm::sort(sorted, listedBefore);
  for (const Run &run : llvm::reverse(sorted)) {
    if (run.count() == 1)
      continue;
    Run *finer = merged.empty() ? nullptr : &merged.back();
    if (finer && finer->axis == run.axis && run.step <= finer->end &&
        run.step % finer->step == 0)
      finer->end = std::max(finer->end, run.end);
    else
      merged.push_back(run);
  }
  std::ranges::reverse(merged);
}

/// The live digits of `mappings`, and those of every group that they cover.
/// The parts of such a group stay in the list, beside the group's digits.
static SmallVector<Run> expandGroups(ArrayRef<Mapping> mappings) {
  SmallVector<Run> runs;
  auto append = [&](const Mapping &mapping) {
    for (const Digit &digit : mapping.digits())
      if (!digit.isPadding())
        runs.push_back(digit);
  };
  llvm::for_each(mappings, append);

  std::set<std::string> expanded;
  for (size_t known = 0; known != runs.size();) {
    known = runs.size();
    DigitSet covered(runs);
    for (const Run &run : covered.runs())
      if (run.axis.group && run.count() == run.axis.size &&
          expanded.insert(run.axis.name).second)
        append(*run.axis.group);
  }
  return runs;
}

DigitSet DigitSet::of(ArrayRef<Mapping> mappings) {
  DigitSet set(expandGroups(mappings));
  llvm::erase_if(set.merged, [](const Run &run) {
    return run.axis.group && run.count() == run.axis.size;
  });
  return set;
}

bool DigitSet::contains(const Run &run) const {
  return llvm::any_of(merged, [&](const Run &mine) {
    return mine.spans(run) &&
           (mine.reachesAxisEnd() || mine.end % run.end == 0);
  });
}

std::optional<Run> DigitSet::firstMissing(const DigitSet &other) const {
  for (const Run &run : other.merged) {
    if (contains(run))
      continue;
    // Name the part that is missing, where the run comes apart.
    SmallVector<Run> both(runs());
    both.push_back(run);
    for (const Run &piece : refine(both).value_or(SmallVector<Run>()))
      if (run.spans(piece) && !contains(piece))
        return piece;
    return run;
  }
  return std::nullopt;
}

DigitSet DigitSet::unite(const DigitSet &other) const {
  return DigitSet(
      llvm::to_vector(llvm::concat<const Run>(merged, other.merged)));
}

DigitSet DigitSet::intersect(const DigitSet &other) const {
  SmallVector<Run> runs;
  for (const Run &mine : merged)
    for (const Run &theirs : other.merged)
      if (std::optional<Run> common = overlap(mine, theirs))
        runs.push_back(*common);
  return DigitSet(runs);
}

DigitSet DigitSet::subtract(const DigitSet &other) const {
  SmallVector<Run> runs;
  for (Run rest : merged) {
    for (const Run &theirs : other.merged) {
      std::optional<Run> common = overlap(rest, theirs);
      if (!common)
        continue;
      runs.push_back({rest.axis, common->end, rest.end});
      rest.end = common->step;
    }
    runs.push_back(rest);
  }
  return DigitSet(runs);
}

std::string DigitSet::str() const {
  if (merged.empty())
    return "1";
  return llvm::join(
      llvm::map_range(merged, [](const Run &run) { return run.str(); }), ", ");
}

std::optional<Run> logos::overlap(const Run &a, const Run &b) {
  Run common{a.axis, std::max(a.step, b.step), std::min(a.end, b.end)};
  if (a.axis != b.axis || common.end <= common.step)
    return std::nullopt;
  return common;
}

std::optional<Run> logos::findRepeatedDigit(ArrayRef<Mapping> mappings) {
  return findOverlap(expandGroups(mappings));
}

std::optional<Run> logos::findOverlap(ArrayRef<Run> runs) {
  for (auto [i, run] : llvm::enumerate(runs))
    for (const Run &earlier : runs.take_front(i))
      if (std::optional<Run> common = overlap(run, earlier))
        return common;
  return std::nullopt;
}

std::optional<SmallVector<Run>> logos::refine(ArrayRef<Run> runs) {
  SmallVector<Run> pieces;
  for (const Run &run : runs) {
    std::set<int64_t> cuts{run.end};
    for (const Run &other : runs)
      for (int64_t cut : {other.step, other.end})
        if (other.axis == run.axis && run.step < cut && cut < run.end)
          cuts.insert(cut);
    int64_t step = run.step;
    for (int64_t cut : cuts) {
      Run piece{run.axis, std::exchange(step, cut), cut};
      if (piece.endsMidBlock())
        return std::nullopt;
      if (piece.count() > 1 && !llvm::is_contained(pieces, piece))
        pieces.push_back(piece);
    }
  }
  llvm::sort(pieces, listedBefore);
  return pieces;
}

bool logos::isRagged(ArrayRef<Run> runs, const Axis &axis) {
  int64_t last = 0;
  for (const Run &run : runs)
    if (run.axis == axis)
      last += (run.count() - 1) * run.step;
  return last >= axis.size;
}
