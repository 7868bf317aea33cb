//===- Types.cpp - The logos dialect's types ------------------------------===//

#include "logos-c/Types.h"

#include "Errors.h"
#include "logos/Dialect/Logos/IR/LogosTypes.h"
#include "logos/Support/Errors.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using namespace logos;

/// In the order of `kFrameFields`.
static constexpr const char *LogosFrame::*kFrameTexts[] = {
    &LogosFrame::chip,   &LogosFrame::cluster, &LogosFrame::slice,
    &LogosFrame::row,    &LogosFrame::time,    &LogosFrame::packet,
    &LogosFrame::element};

/// `leading` are the parameters that only this kind of type has.
template <typename Kind, typename... Leading>
static LogosError *getMappedType(MlirType elementType, MlirAttribute attribute,
                                 const LogosFrame &texts, MlirType *result,
                                 Leading... leading) {
  Type element = unwrap(elementType);
  auto axes = dyn_cast_if_present<AxesAttr>(unwrap(attribute));
  if (!element || !axes || element.getContext() != axes.getContext())
    return capi::toC(makeError(
        "expected an element type and a #logos.axes of the same context"));
  Frame frame;
  for (auto [field, member] : llvm::zip_equal(kFrameFields, kFrameTexts))
    if (const char *text = texts.*member)
      if (llvm::Error error = Mapping::parse(text, axes.getAxes())
                                  .moveInto(frame.*field.mapping))
        return capi::toC(makeError("invalid {0}: {1}", field.name,
                                   llvm::toString(std::move(error))));

  MLIRContext *context = axes.getContext();
  return capi::catchErrors(context, [&] {
    auto type =
        Kind::getChecked([&] { return emitError(UnknownLoc::get(context)); },
                         context, leading..., element, axes, frame);
    if (type)
      *result = wrap(type);
    return success(type != nullptr);
  });
}

LogosError *logosStreamTypeGet(const char *position, MlirType elementType,
                               MlirAttribute axes, LogosFrame frame,
                               MlirType *result) {
  if (std::optional<Position> known = symbolizeLoosely<Position>(position))
    return getMappedType<StreamType>(elementType, axes, frame, result, *known);
  return capi::toC(makeError("unknown position '{0}': expected one of {1}",
                             StringRef(position), listKeywords<Position>()));
}

LogosError *logosDmTypeGet(MlirType elementType, MlirAttribute axes,
                           LogosFrame frame, MlirType *result) {
  return getMappedType<DmType>(elementType, axes, frame, result);
}

LogosError *logosTrfTypeGet(MlirType elementType, MlirAttribute axes,
                            LogosFrame frame, MlirType *result) {
  return getMappedType<TrfType>(elementType, axes, frame, result);
}

LogosError *logosVrfTypeGet(MlirType elementType, MlirAttribute axes,
                            LogosFrame frame, MlirType *result) {
  return getMappedType<VrfType>(elementType, axes, frame, result);
}

bool logosTypeIsAStream(MlirType type) {
  return isa_and_present<StreamType>(unwrap(type));
}

bool logosTypeIsADm(MlirType type) {
  return isa_and_present<DmType>(unwrap(type));
}

bool logosTypeIsATrf(MlirType type) {
  return isa_and_present<TrfType>(unwrap(type));
}

bool logosTypeIsAVrf(MlirType type) {
  return isa_and_present<VrfType>(unwrap(type));
}

MlirStringRef logosStreamTypeGetPosition(MlirType type) {
  return wrap(stringifyEnum(cast<StreamType>(unwrap(type)).getPosition()));
}

MlirType logosTypeGetElementType(MlirType type) {
  return wrap(cast<MappedType>(unwrap(type)).getElementType());
}

MlirAttribute logosTypeGetAxes(MlirType type) {
  return wrap(cast<MappedType>(unwrap(type)).getAxes());
}

LogosFrame logosTypeGetFrame(MlirType type) {
  auto mapped = cast<MappedType>(unwrap(type));
  LogosFrame texts{};
  // A StringAttr's bytes end in a null, and last as long as the context.
  for (auto [field, member] : llvm::zip_equal(kFrameFields, kFrameTexts)) {
    std::string text = (mapped.getFrame().*field.mapping).str();
    texts.*member = StringAttr::get(mapped.getContext(), text).data();
  }
  return texts;
}
