//===- Frame.cpp - All the mappings of one value --------------------------===//

#include "logos/Mapping/Frame.h"

using namespace logos;

static std::string spell(const Frame &frame) {
  std::string text;
  for (const FrameField &field : kFrameFields)
    text += (frame.*field.mapping).str() + "|";
  return text;
}

Frame Frame::stream(Mapping newTime, Mapping newPacket, Mapping newRow) const {
  return {.chip = chip,
          .cluster = cluster,
          .slice = slice,
          .row = std::move(newRow),
          .time = std::move(newTime),
          .packet = std::move(newPacket)};
}

Frame Frame::stored(Mapping newElement, Mapping newRow) const {
  Frame frame = stream({}, {}, std::move(newRow));
  frame.element = std::move(newElement);
  return frame;
}

bool Frame::operator==(const Frame &other) const {
  return spell(*this) == spell(other);
}

llvm::hash_code logos::hash_value(const Frame &frame) {
  return llvm::hash_value(spell(frame));
}

llvm::hash_code logos::hash_value(const std::vector<Axis> &axes) {
  llvm::hash_code hash(0);
  for (const Axis &axis : axes)
    hash = llvm::hash_combine(hash, axis.name, axis.size);
  return hash;
}
