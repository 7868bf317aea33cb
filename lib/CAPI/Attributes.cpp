//===- Attributes.cpp - The logos dialect's attributes --------------------===//

#include "logos-c/Attributes.h"

#include "Errors.h"
#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Support/Errors.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using namespace logos;

LogosError *logosAxesAttrGet(MlirContext context, intptr_t count,
                             const LogosAxis *axes, MlirAttribute *result) {
  MLIRContext *owner = unwrap(context);
  owner->loadDialect<LogosDialect>();
  std::vector<Axis> list;
  for (const LogosAxis &axis : ArrayRef(axes, std::max<intptr_t>(count, 0)))
    list.push_back({StringRef(axis.name).str(), axis.size});
  return capi::catchErrors(owner, [&] {
    auto attribute = AxesAttr::getChecked(
        [&] { return emitError(UnknownLoc::get(owner)); }, owner, list);
    if (attribute)
      *result = wrap(attribute);
    return success(attribute != nullptr);
  });
}

bool logosAttributeIsAAxes(MlirAttribute attribute) {
  return isa_and_present<AxesAttr>(unwrap(attribute));
}

intptr_t logosAxesAttrGetNumAxes(MlirAttribute attribute) {
  return cast<AxesAttr>(unwrap(attribute)).getAxes().size();
}

LogosAxis logosAxesAttrGetAxis(MlirAttribute attribute, intptr_t position) {
  ArrayRef<Axis> axes = cast<AxesAttr>(unwrap(attribute)).getAxes();
  if (static_cast<size_t>(position) >= axes.size())
    return {};
  return {axes[position].name.c_str(), axes[position].size};
}

namespace {
struct KeywordKind {
  StringRef mnemonic;
  llvm::Expected<Attribute> (*get)(MLIRContext *context, StringRef keyword);
  /// Empty for an attribute of another kind.
  StringRef (*spell)(Attribute attribute);
};
} // namespace

template <typename Attr>
static constexpr KeywordKind describeKind() {
  using Enum = decltype(Attr().getValue());
  return {
      Attr::getMnemonic(),
      [](MLIRContext *context, StringRef keyword) -> llvm::Expected<Attribute> {
        llvm::Expected<Enum> value =
            parseKeyword<Enum>(Attr::getMnemonic(), keyword);
        if (!value)
          return value.takeError();
        return Attr::get(context, *value);
      },
      [](Attribute attribute) {
        auto own = dyn_cast_if_present<Attr>(attribute);
        return own ? stringifyEnum(own.getValue()) : StringRef();
      }};
}

static constexpr KeywordKind kKeywordKinds[] = {
    describeKind<AccumulateKindAttr>(), describeKind<FidelityAttr>(),
    describeKind<PackerAttr>(),         describeKind<ProductAttr>(),
    describeKind<ReduceKindAttr>(),     describeKind<ReloadAttr>(),
    describeKind<ScheduleAttr>(),       describeKind<SumFormatAttr>(),
    describeKind<SwitchConfigAttr>(),   describeKind<TierAttr>(),
    describeKind<TrfAddressAttr>(),     describeKind<WeightFormatAttr>()};

LogosError *logosKeywordAttrGet(MlirContext context, const char *mnemonic,
                                const char *keyword, MlirAttribute *result) {
  unwrap(context)->loadDialect<LogosDialect>();
  for (const KeywordKind &kind : kKeywordKinds) {
    if (kind.mnemonic != mnemonic)
      continue;
    llvm::Expected<Attribute> attribute = kind.get(unwrap(context), keyword);
    if (attribute)
      *result = wrap(*attribute);
    return capi::toC(attribute.takeError());
  }
  auto known = llvm::map_range(
      kKeywordKinds, [](const KeywordKind &kind) { return kind.mnemonic; });
  return capi::toC(makeError("unknown mnemonic '{0}': expected one of {1}",
                             StringRef(mnemonic), llvm::join(known, ", ")));
}

bool logosAttributeIsAKeyword(MlirAttribute attribute) {
  return logosKeywordAttrGetValue(attribute).length != 0;
}

MlirStringRef logosKeywordAttrGetValue(MlirAttribute attribute) {
  for (const KeywordKind &kind : kKeywordKinds)
    if (StringRef keyword = kind.spell(unwrap(attribute)); !keyword.empty())
      return wrap(keyword);
  return wrap(StringRef());
}

LogosError *logosFidelityGetPasses(const char *keyword, int64_t *result) {
  llvm::Expected<Fidelity> fidelity =
      parseKeyword<Fidelity>("fidelity", keyword);
  if (fidelity)
    *result = countPasses(*fidelity);
  return capi::toC(fidelity.takeError());
}
