//===- Knobs.cpp - The choices that change a result's bits ----------------===//

#include "logos/Dialect/Logos/IR/Knobs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace logos;

template <typename Enum>
static llvm::Error setKeyword(std::optional<Enum> &knob,
                              NamedAttribute attribute) {
  auto text = dyn_cast<StringAttr>(attribute.getValue());
  knob = text ? symbolizeKeyword<Enum>(text.getValue()) : std::nullopt;
  if (knob)
    return llvm::Error::success();
  return llvm::createStringError(
      llvm::formatv("{0} must be a string, one of {1}, but is {2}",
                    attribute.getName().getValue(), listKeywords<Enum>(),
                    attribute.getValue()));
}

/// Takes a number or, like the other knobs, a string.
static llvm::Error setCount(std::optional<int64_t> &knob, int64_t multiple,
                            NamedAttribute attribute) {
  int64_t value = 0;
  // The zero of i0 has no sign to extend.
  if (auto number = dyn_cast<IntegerAttr>(attribute.getValue());
      number && !number.getValue().isZero())
    value = number.getValue().trySExtValue().value_or(0);
  else if (auto text = dyn_cast<StringAttr>(attribute.getValue()))
    llvm::to_integer(text.getValue(), value, 10);
  if (value <= 0 || value % multiple != 0)
    return llvm::createStringError(llvm::formatv(
        "{0} must be a positive {1}, but is {2}",
        attribute.getName().getValue(),
        multiple == 1 ? "integer" : "multiple of " + std::to_string(multiple),
        attribute.getValue()));
  knob = value;
  return llvm::Error::success();
}

llvm::Error Knobs::set(NamedAttribute attribute) {
  StringRef name = attribute.getName().getValue();
  if (name == "logos.tier")
    return setKeyword(tier, attribute);
  if (name == "logos.fidelity")
    return setKeyword(fidelity, attribute);
  if (name == "logos.weights")
    return setKeyword(weights, attribute);
  if (name == "logos.packer")
    return setKeyword(packer, attribute);
  if (name == "logos.k_block")
    return setCount(kBlock, 32, attribute);
  if (name == "logos.dst")
    return setKeyword(dst, attribute);
  if (name == "logos.partial")
    return setKeyword(partial, attribute);
  if (name == "logos.reload")
    return setKeyword(reload, attribute);
  if (name == "logos.schedule")
    return setKeyword(schedule, attribute);
  if (name == "logos.writers")
    return setCount(writers, 1, attribute);
  return llvm::createStringError(
      name + " is not a knob; the knobs are tier, fidelity, weights, packer, "
             "k_block, dst, partial, reload, schedule and writers");
}

Knobs Knobs::fromAttributes(Operation *op) {
  Knobs knobs;
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (attribute.getName().getValue().starts_with("logos."))
      llvm::cantFail(knobs.set(attribute));
  return knobs;
}

SmallVector<std::pair<StringRef, Knobs::Setting>> Knobs::list() const {
  SmallVector<std::pair<StringRef, Setting>> settings;
  auto add = [&]<typename T>(StringRef name, const std::optional<T> &knob) {
    if (!knob)
      return;
    if constexpr (std::is_enum_v<T>)
      settings.emplace_back(name, stringifyEnum(*knob));
    else
      settings.emplace_back(name, *knob);
  };
  add("tier", tier);
  add("fidelity", fidelity);
  add("packer", packer);
  add("k_block", kBlock);
  add("dst", dst);
  add("partial", partial);
  add("reload", reload);
  add("weights", weights);
  add("schedule", schedule);
  add("writers", writers);
  return settings;
}

void logos::printKnobs(raw_ostream &out, const Knobs &knobs) {
  for (const auto &[name, setting] : knobs.list())
    std::visit([&](auto value) { out << " " << name << "=" << value; },
               setting);
}

void Knobs::readFrom(ContractOp op) {
  tier = op.getTier();
  fidelity = op.getFidelity();
  weights = op.getWeights();
}

void Knobs::readFrom(AccumulateOp op) {
  packer = op.getPacker();
  kBlock = op.getKBlock();
  dst = op.getDst();
  partial = op.getPartial();
  reload = op.getReload();
  schedule = op.getSchedule();
  writers = op.getWriters();
}

void Knobs::writeTo(ContractOp op) const {
  op.setTier(tier);
  op.setFidelity(fidelity);
  op.setWeights(weights);
}

void Knobs::writeTo(AccumulateOp op) const {
  op.setPacker(packer);
  op.setKBlock(kBlock);
  op.setDst(dst);
  op.setPartial(partial);
  op.setReload(reload);
  op.setSchedule(schedule);
  op.setWriters(writers);
}

void Knobs::writeTo(VectorReduceOp op) const {
  op.setSchedule(schedule);
  op.setWriters(writers);
}
