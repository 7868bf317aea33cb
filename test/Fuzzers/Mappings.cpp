//===- Mappings.cpp - The mapping syntax ----------------------------------===//
//
// The first line declares axes, as in `A = 8, B = 6`. Each other is a mapping.
//
//===----------------------------------------------------------------------===//

#include "Targets.h"

#include "logos/Mapping/DigitSet.h"

#include "llvm/ADT/StringExtras.h"

using namespace logos;
using llvm::StringRef;
using logos::fuzz::require;

static std::vector<Axis> parseAxes(StringRef line) {
  std::vector<Axis> axes;
  for (StringRef entry : llvm::split(line, ',')) {
    auto [name, size] = entry.split('=');
    Axis axis{name.trim().str()};
    if (llvm::to_integer(size.trim(), axis.size, 10) && axis.size >= 1 &&
        axis.size <= kMaxAxisSize)
      axes.push_back(axis);
  }
  return axes;
}

/// The first positions, and others from all over the mapping.
static std::vector<Count> samplePositions(const Mapping &mapping) {
  constexpr int64_t kSamples = 12;
  std::vector<Count> positions;
  Count size = mapping.size();
  for (int64_t i = 1; i <= kSamples; ++i) {
    positions.push_back(Count(i) % size);
    positions.push_back((size - 1) * i / kSamples);
  }
  return positions;
}

static void checkPrinting(const Mapping &mapping, llvm::ArrayRef<Axis> axes) {
  for (const std::string &text :
       {mapping.str(), Mapping(mapping.digits()).str()}) {
    llvm::Expected<Mapping> again = Mapping::parse(text, axes);
    if (!again) {
      // Printing adds spaces and brackets.
      std::string message = toString(again.takeError());
      require(StringRef(message).contains("characters"),
              "'" + StringRef(text) + "' parses again, but: " + message);
      continue;
    }
    require(*again == mapping, "'" + text + "' parses to what it came from");
    for (const Count &position : samplePositions(mapping))
      require(again->at(position) == mapping.at(position),
              "'" + text + "' has the same index at " + toString(position));
  }
}

static void checkCuts(const Mapping &mapping) {
  for (int64_t n : {2, 3, 32}) {
    Mapping padded = mapping.padToMultiple(n);
    Mapping upper = padded / n, lower = padded % n;
    require(upper.size() * n == padded.size() && lower.size() == n,
            "the sizes of E / n and E % n multiply to that of E");
    for (const Count &position : samplePositions(lower))
      require(position < mapping.size()
                  ? lower.at(position) == mapping.at(position)
                  : !lower.at(position),
              "E % n starts as E does");
  }
}

static void checkComparison(const Mapping &a, const Mapping &b) {
  Mapping resized = b.resize(a.size());
  std::optional<Count> difference = a.firstDifference(resized);
  require(!difference == (a == resized), "== finds no first difference");
  for (const Count &position : samplePositions(a))
    if (position < difference.value_or(a.size()))
      require(a.at(position) == resized.at(position),
              "mappings agree before their first difference");

  DigitSet first = DigitSet::of(a), second = DigitSet::of(b);
  require(first.contains(first) && first.subtract(first).empty(),
          "a set of digits holds itself");
  require(first.intersect(second).empty() == second.intersect(first).empty(),
          "intersection is symmetric");
  if (std::optional<Run> missing = first.firstMissing(second))
    require(!first.contains(*missing), "what is missing is not contained");
}

void fuzz::checkMappings(StringRef input) {
  auto [declarations, lines] = input.split('\n');
  std::vector<Axis> axes = parseAxes(declarations);
  Mapping previous;
  for (StringRef line : llvm::split(lines, '\n')) {
    std::optional<Mapping> mapping =
        llvm::expectedToOptional(Mapping::parse(line, axes));
    if (!mapping)
      continue;
    checkPrinting(*mapping, axes);
    checkCuts(*mapping);
    checkComparison(*mapping, previous);
    for (const StridedRun &run :
         mapping->strides().value_or(llvm::SmallVector<StridedRun>()))
      require(Count(run.stride) * (run.count() - 1) < mapping->size(),
              "strides stay within the mapping");
    previous = *mapping;
  }
}
