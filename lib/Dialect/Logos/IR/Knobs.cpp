//===- Knobs.cpp - The choices that change a result's bits ----------------===//

#include "logos/Dialect/Logos/IR/Knobs.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace mlir;
using namespace logos;

/// A keyword is handled as the number of its case.
using KnobValue = std::optional<int64_t>;

struct KnobInfo::Values {
  int64_t step = 1;
  KnobValue (*get)(const Knobs &) = nullptr;
  void (*set)(Knobs &, KnobValue) = nullptr;
  Attribute (*makeClause)(MLIRContext *, int64_t) = nullptr;
  KnobValue (*readClause)(Attribute) = nullptr;
  /// These are null for a count.
  SmallVector<StringRef> (*getKeywords)() = nullptr;
  KnobValue (*findKeyword)(function_ref<bool(StringRef)>) = nullptr;
};

constexpr StringLiteral kKnobPrefix = "logos.";

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

StringRef logos::stringifyEnum(CoreGrid grid) {
  static const auto kNames = llvm::map_to_vector<0>(
      llvm::seq(kLongestGridSide * kLongestGridSide), [](int64_t number) {
        return llvm::formatv("{0}x{1}", getColumns(CoreGrid(number)),
                             getRows(CoreGrid(number)))
            .str();
      });
  return size_t(grid) < kNames.size() ? StringRef(kNames[size_t(grid)]) : "";
}

template <typename To, typename From>
static std::optional<To> castKnob(std::optional<From> value) {
  return value ? std::optional(static_cast<To>(*value)) : std::nullopt;
}

/// Finds the attribute among `Attrs` that holds a `T`.
template <typename T, typename Attr, typename... Attrs>
static constexpr void findClauseAttr(KnobInfo::Values &values) {
  if constexpr (std::is_same_v<decltype(Attr().getValue()), T>) {
    values.makeClause = [](MLIRContext *context, int64_t value) -> Attribute {
      return Attr::get(context, static_cast<T>(value));
    };
    values.readClause = [](Attribute clause) -> KnobValue {
      return static_cast<int64_t>(cast<Attr>(clause).getValue());
    };
  } else if constexpr (sizeof...(Attrs) != 0) {
    findClauseAttr<T, Attrs...>(values);
  }
}

template <typename T, std::optional<T> Knobs::*Field, int64_t Step>
static constexpr KnobInfo::Values kKnobValues = [] {
  KnobInfo::Values values{
      Step, [](const Knobs &knobs) { return castKnob<int64_t>(knobs.*Field); },
      [](Knobs &knobs, KnobValue value) { knobs.*Field = castKnob<T>(value); }};
  if constexpr (std::is_enum_v<T>) {
    values.getKeywords = getKeywords<T>;
    values.findKeyword = [](function_ref<bool(StringRef)> matches) {
      return castKnob<int64_t>(findKeyword<T>(matches));
    };
    findClauseAttr<T, TierAttr, FidelityAttr, PackerAttr, SumFormatAttr,
                   ReloadAttr, WeightFormatAttr, ScheduleAttr>(values);
  } else {
    values.makeClause = [](MLIRContext *context, int64_t value) -> Attribute {
      return Builder(context).getI64IntegerAttr(value);
    };
    values.readClause = [](Attribute clause) -> KnobValue {
      return cast<IntegerAttr>(clause).getInt();
    };
  }
  return values;
}();

static constexpr KnobInfo kKnobTable[] = {
#define LOGOS_KNOB(field, type, step, name, owner, scope, variable, help)      \
  {name,     owner, KnobInfo::Scope::scope,                                    \
   variable, help,  &kKnobValues<type, &Knobs::field, step>},
#include "logos/Dialect/Logos/IR/Knobs.def"
};

ArrayRef<KnobInfo> logos::getKnobTable() { return kKnobTable; }

const KnobInfo *logos::findKnob(StringRef name) {
  for (const KnobInfo &knob : kKnobTable)
    if (knob.name == name)
      return &knob;
  return nullptr;
}

std::string KnobInfo::getFlag() const {
  std::string flag = name.str();
  std::ranges::replace(flag, '_', '-');
  return flag;
}

bool KnobInfo::isCount() const { return !values->getKeywords; }

bool KnobInfo::isOwnedBy(StringRef owner) const {
  return llvm::is_contained(llvm::split(owners, ", "), owner);
}

bool KnobInfo::appliesTo(Operation *op) const {
  switch (scope) {
  case Scope::Product:
    return isa<ContractOp>(op);
  case Scope::Module:
    return isa<ContractOp, ModuleOp>(op);
  case Scope::Sum:
    return isa<AccumulateOp>(op);
  case Scope::Fold:
    return isa<AccumulateOp, VectorReduceOp>(op);
  }
  llvm_unreachable("every case returns");
}

//===----------------------------------------------------------------------===//
// One knob as text, and as an attribute
//===----------------------------------------------------------------------===//

static std::string describeKnobValues(const KnobInfo &knob) {
  if (!knob.isCount()) {
    constexpr size_t kMostListed = 32;
    SmallVector<StringRef> keywords = knob.values->getKeywords();
    if (keywords.size() > kMostListed)
      keywords = {keywords[0], keywords[1], "...", keywords.back()};
    return "one of " + llvm::join(keywords, ", ");
  }
  if (knob.values->step == 0)
    return "an integer that is not negative";
  return knob.values->step == 1
             ? "a positive integer"
             : "a positive multiple of " + std::to_string(knob.values->step);
}

static KnobValue admitCount(const KnobInfo &knob, int64_t count) {
  int64_t step = knob.values->step;
  bool isValid = step == 0 ? count >= 0 : count > 0 && count % step == 0;
  return isValid ? KnobValue(count) : std::nullopt;
}

static KnobValue readKnobText(const KnobInfo &knob, StringRef text,
                              bool isLoose) {
  if (int64_t count = 0; knob.isCount())
    return admitCount(knob, llvm::to_integer(text, count, 10) ? count : -1);
  return knob.values->findKeyword([&](StringRef keyword) {
    // Among numbers, a dash is a minus sign.
    if (llvm::isDigit(keyword.front()))
      return keyword.equals_insensitive(text);
    return isLoose ? normalizeKeyword(keyword) == normalizeKeyword(text)
                   : keyword == text;
  });
}

llvm::Error KnobInfo::parse(StringRef text, Knobs &knobs) const {
  KnobValue value = readKnobText(*this, text, /*isLoose=*/true);
  if (!value)
    return llvm::createStringError("expected " + describeKnobValues(*this));
  values->set(knobs, value);
  return llvm::Error::success();
}

/// A count may be a number or, like the other knobs, a string.
static KnobValue readKnobAttribute(const KnobInfo &knob, Attribute attribute) {
  if (auto text = dyn_cast_if_present<StringAttr>(attribute))
    return readKnobText(knob, text, /*isLoose=*/false);
  auto number = dyn_cast_if_present<IntegerAttr>(attribute);
  // The zero of i0 has no sign to extend.
  if (number && knob.isCount())
    return admitCount(knob,
                      number.getValue().isZero()
                          ? 0
                          : number.getValue().trySExtValue().value_or(-1));
  return std::nullopt;
}

static Attribute makeKnobAttribute(const KnobInfo &knob, int64_t value,
                                   Builder b) {
  if (knob.isCount())
    return b.getI64IntegerAttr(value);
  return b.getStringAttr(knob.values->getKeywords()[value]);
}

/// Sets the knob that `attribute` names after `prefix`.
static llvm::Error setNamedKnob(Knobs &knobs, NamedAttribute attribute,
                                StringRef prefix) {
  StringRef label = attribute.getName().getValue(), name = label;
  const KnobInfo *knob = name.consume_front(prefix) ? findKnob(name) : nullptr;
  if (!knob) {
    auto names = llvm::map_to_vector(
        kKnobTable, [](const KnobInfo &each) { return StringRef(each.name); });
    return llvm::createStringError(
        label + " is not a knob; the knobs are " +
        llvm::join(ArrayRef(names).drop_back(), ", ") + " and " + names.back());
  }
  KnobValue value = readKnobAttribute(*knob, attribute.getValue());
  if (!value)
    return llvm::createStringError(
        llvm::formatv("{0} must be {1}{2}, but is {3}", label,
                      knob->isCount() ? "" : "a string, ",
                      describeKnobValues(*knob), attribute.getValue()));
  knob->values->set(knobs, value);
  return llvm::Error::success();
}

//===----------------------------------------------------------------------===//
// Knobs
//===----------------------------------------------------------------------===//

void Knobs::overlay(const Knobs &winner) {
  for (const KnobInfo &knob : kKnobTable)
    if (KnobValue value = knob.values->get(winner))
      knob.values->set(*this, value);
}

static Knobs filterKnobs(Knobs knobs, StringRef owner, bool keepsOwned) {
  for (const KnobInfo &knob : kKnobTable)
    if (knob.isOwnedBy(owner) != keepsOwned)
      knob.values->set(knobs, std::nullopt);
  return knobs;
}

Knobs Knobs::ownedBy(StringRef owner) const {
  return filterKnobs(*this, owner, /*keepsOwned=*/true);
}

Knobs Knobs::notOwnedBy(StringRef owner) const {
  return filterKnobs(*this, owner, /*keepsOwned=*/false);
}

llvm::Error Knobs::set(NamedAttribute attribute) {
  return setNamedKnob(*this, attribute, kKnobPrefix);
}

Knobs Knobs::fromAttributes(Operation *op) {
  Knobs knobs;
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (attribute.getName().getValue().starts_with(kKnobPrefix))
      llvm::cantFail(knobs.set(attribute));
  return knobs;
}

SmallVector<std::pair<StringRef, Knobs::Setting>> Knobs::list() const {
  SmallVector<std::pair<StringRef, Setting>> settings;
  for (const KnobInfo &knob : kKnobTable)
    if (KnobValue value = knob.values->get(*this))
      settings.emplace_back(knob.name,
                            knob.isCount()
                                ? Setting(*value)
                                : Setting(knob.values->getKeywords()[*value]));
  return settings;
}

DictionaryAttr Knobs::toDictionary(MLIRContext *context) const {
  NamedAttrList entries;
  for (const KnobInfo &knob : kKnobTable)
    if (KnobValue value = knob.values->get(*this))
      entries.append(knob.name,
                     makeKnobAttribute(knob, *value, Builder(context)));
  return entries.getDictionary(context);
}

llvm::Expected<Knobs> Knobs::fromDictionary(DictionaryAttr dictionary) {
  Knobs knobs;
  if (dictionary)
    for (NamedAttribute entry : dictionary)
      if (llvm::Error error = setNamedKnob(knobs, entry, ""))
        return error;
  return knobs;
}

Knobs Knobs::of(Operation *op) {
  Knobs knobs;
  knobs.readFrom(op);
  return knobs;
}

void Knobs::readFrom(Operation *op) {
  for (const KnobInfo &knob : kKnobTable) {
    if (!knob.appliesTo(op))
      continue;
    KnobValue value;
    if (std::optional<Attribute> clause = op->getInherentAttr(knob.name))
      value = *clause ? knob.values->readClause(*clause) : std::nullopt;
    else
      value = readKnobAttribute(
          knob, op->getDiscardableAttr((kKnobPrefix + knob.name).str()));
    knob.values->set(*this, value);
  }
}

void Knobs::writeTo(Operation *op) const {
  Builder b(op->getContext());
  for (const KnobInfo &knob : kKnobTable) {
    if (!knob.appliesTo(op))
      continue;
    KnobValue value = knob.values->get(*this);
    if (op->getInherentAttr(knob.name)) {
      op->setInherentAttr(b.getStringAttr(knob.name),
                          value
                              ? knob.values->makeClause(b.getContext(), *value)
                              : Attribute());
      continue;
    }
    StringAttr name = b.getStringAttr(kKnobPrefix + knob.name);
    if (value)
      op->setDiscardableAttr(name, makeKnobAttribute(knob, *value, b));
    else
      op->removeDiscardableAttr(name);
  }
}

void logos::printKnobs(raw_ostream &out, const Knobs &knobs) {
  for (const auto &[name, setting] : knobs.list())
    std::visit([&](auto value) { out << " " << name << "=" << value; },
               setting);
}

std::string logos::spellQuantization(const Knobs &knobs) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (quantizesWeights(knobs))
    printKnobs(os, {.weights = knobs.weights});
  if (quantizesActivations(knobs))
    printKnobs(os, {.activations = knobs.activations});
  return StringRef(text).ltrim().str();
}

std::string logos::spellNarrowFloats(const Knobs &knobs) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (knobs.weights == WeightFormat::Bfp4B)
    printKnobs(os, {.weights = knobs.weights});
  if (knobs.activations == ActivationFormat::BF16 ||
      knobs.activations == ActivationFormat::Bfp8B)
    printKnobs(os, {.activations = knobs.activations});
  return StringRef(text).ltrim().str();
}

//===----------------------------------------------------------------------===//
// Precedence
//===----------------------------------------------------------------------===//

llvm::Error logos::parseOption(StringRef flag,
                               const std::optional<std::string> &given,
                               StringRef variable,
                               function_ref<llvm::Error(StringRef)> parse) {
  std::string text =
      given ? *given : llvm::sys::Process::GetEnv(variable).value_or("");
  if (!given && text.empty())
    return llvm::Error::success();
  if (llvm::Error error = parse(text))
    return llvm::createStringError(
        llvm::formatv("invalid {0} '{1}': {2}", given ? flag : variable, text,
                      llvm::toString(std::move(error))));
  return llvm::Error::success();
}

llvm::Error KnobRequest::readOptions(StringRef owner) {
  forced = forced.ownedBy(owner);
  for (const KnobInfo &knob : kKnobTable) {
    if (!knob.isOwnedBy(owner))
      continue;
    std::string flag = knob.getFlag();
    std::optional<std::string> given;
    // A count that a C++ caller forces has yet to be checked.
    if (KnobValue value = knob.values->get(forced); value && knob.isCount())
      given = std::to_string(*value);
    else if (value)
      continue;
    else if (const std::string &text = spelled[flag];
             !text.empty() &&
             (!knob.isCount() || text != "0" || admitCount(knob, 0)))
      given = text;
    if (llvm::Error error = parseOption(
            flag, given, readsEnvironment ? StringRef(knob.variable) : "",
            [&](StringRef text) { return knob.parse(text, forced); }))
      return error;
  }
  spelled.clear();
  readsEnvironment = false;
  return llvm::Error::success();
}

Knobs KnobRequest::choose(const Knobs &written,
                          std::optional<size_t> position) const {
  Knobs knobs = fallback;
  knobs.overlay(written);
  knobs.overlay(forced);
  if (position && *position < contractions.size())
    knobs.overlay(contractions[*position]);
  return knobs;
}
