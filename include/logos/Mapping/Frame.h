//===- Frame.h - All the mappings of one value ----------------------------===//

#ifndef LOGOS_MAPPING_FRAME_H
#define LOGOS_MAPPING_FRAME_H

#include "logos/Mapping/DigitSet.h"

#include "llvm/ADT/Hashing.h"

#include <array>
#include <vector>

namespace logos {

/// Where a value's elements are. A mapping that its type lacks is `1`.
struct Frame {
  Mapping chip, cluster, slice, row, time, packet, element;

  std::array<Mapping, 7> mappings() const {
    return {chip, cluster, slice, row, time, packet, element};
  }
  /// The digits that the value covers, whether it depends on them or repeats.
  DigitSet digits() const { return DigitSet::of(mappings()); }

  /// A stream on the same slices.
  Frame stream(Mapping newTime, Mapping newPacket, Mapping newRow = {}) const;
  /// A stored value on the same slices.
  Frame stored(Mapping newElement, Mapping newRow = {}) const;

  /// Compares spellings, so that a type prints as it was written.
  bool operator==(const Frame &other) const;
};

/// A mapping of a frame, and its name in the IR.
struct FrameField {
  llvm::StringLiteral name;
  Mapping Frame::*mapping;
};

inline constexpr FrameField kFrameFields[] = {
    {"chip", &Frame::chip},      {"cluster", &Frame::cluster},
    {"slice", &Frame::slice},    {"row", &Frame::row},
    {"time", &Frame::time},      {"packet", &Frame::packet},
    {"element", &Frame::element}};

// NOLINTBEGIN(readability-identifier-naming): found by LLVM's hashing.
llvm::hash_code hash_value(const Frame &frame);
llvm::hash_code hash_value(const std::vector<Axis> &axes);
// NOLINTEND(readability-identifier-naming)

} // namespace logos

#endif // LOGOS_MAPPING_FRAME_H
