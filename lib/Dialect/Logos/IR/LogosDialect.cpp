//===- LogosDialect.cpp - The dialect and its attributes on other ops -----===//

#include "Bytecode.h"
#include "logos/Dialect/Logos/IR/Keywords.h"
#include "logos/Dialect/Logos/IR/Knobs.h"
#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Dialect/Logos/IR/Names.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace logos;

#include "logos/Dialect/Logos/IR/LogosDialect.cpp.inc"

#define GET_OP_CLASSES
#include "logos/Dialect/Logos/IR/LogosOps.cpp.inc"

namespace {
struct LogosInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Prints the axes once, as `#axes`, and not in every type.
struct LogosAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attribute, raw_ostream &os) const final {
    if (!isa<AxesAttr>(attribute))
      return AliasResult::NoAlias;
    os << "axes";
    return AliasResult::FinalAlias;
  }
};
} // namespace

void LogosDialect::initialize() {
  registerAttributes();
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "logos/Dialect/Logos/IR/LogosOps.cpp.inc"
      >();
  addInterfaces<LogosAliases, LogosBytecode, LogosInliner>();
}

/// Anything else there, such as a knob, would be ignored in silence.
static LogicalResult verifyOnSymbol(Operation *op, StringRef name) {
  // Users write the first. Back ends leave the rest for their later passes.
  static constexpr StringRef kKnown[] = {
      "caches",      "threads", "target_cpu", "target_features",
      "initializer", "entry",   "block",      "packs",
      "assertions",  "rank",    "exchanges"};
  if (llvm::is_contained(kKnown, name.split('.').second))
    return success();
  return op->emitError() << name << " means nothing on " << op->getName()
                         << "; a module takes logos.arch, logos.tier, "
                            "logos.caches, logos.chips, logos.weights, "
                            "logos.activations and logos.group, and other "
                            "knobs go on a contraction or a reduction";
}

/// Whether it is a decision of logos-hoist-packing or logos-reuse-buffers. They
/// replace any that they find, so its value needs no check.
static bool isHostMark(NamedAttribute attribute) {
  return attribute.getName() == kPhaseAttr ||
         attribute.getName() == kMemoryAttr;
}

LogicalResult LogosDialect::verifyOperationAttribute(Operation *op,
                                                     NamedAttribute attribute) {
  if (isHostMark(attribute))
    return success();
  if (attribute.getName() == kArchAttr && isa<ModuleOp>(op)) {
    auto arch = dyn_cast<StringAttr>(attribute.getValue());
    if (arch && llvm::is_contained(kArchNames, arch.getValue()))
      return success();
    return op->emitError() << kArchAttr << " must be one of \""
                           << llvm::join(ArrayRef(kArchNames), R"(", ")")
                           << "\", but is " << attribute.getValue();
  }
  if (attribute.getName() == kRowsAttr) {
    auto shape = dyn_cast<DenseI64ArrayAttr>(attribute.getValue());
    if (shape && shape.size() == 2 && shape[0] > 0 && shape[1] > 0)
      return success();
    return op->emitError() << kRowsAttr
                           << " must be array<i64: rows, columns>, but is "
                           << attribute.getValue();
  }
  const KnobInfo *knob =
      findKnob(attribute.getName().strref().split('.').second);
  if (isa<ModuleOp, SymbolOpInterface>(op) && !(knob && knob->appliesTo(op)))
    return verifyOnSymbol(op, attribute.getName());
  if (llvm::Error error = Knobs().set(attribute))
    return op->emitError(llvm::toString(std::move(error)));
  return success();
}

static LogicalResult verifyBounds(FunctionOpInterface function, unsigned index,
                                  Attribute value) {
  auto type = dyn_cast<RankedTensorType>(function.getArgumentTypes()[index]);
  auto bounds = dyn_cast<DenseI64ArrayAttr>(value);
  if (type && bounds && size_t(bounds.size()) == type.getNumDynamicDims() &&
      llvm::all_of(bounds.asArrayRef(), [](int64_t most) { return most > 0; }))
    return success();
  return function.emitError()
         << kBoundsAttr << " of argument " << index
         << " must be array<i64: ...>, with a positive number for each '?' of "
            "a tensor";
}

static LogicalResult verifyState(FunctionOpInterface function, unsigned index,
                                 Attribute value) {
  auto refuse = [&] {
    return function.emitError() << kStateAttr << " of argument " << index;
  };
  auto result = dyn_cast<IntegerAttr>(value);
  if (!result || !result.getValue().ult(function.getNumResults()))
    return refuse() << " must be the position of a result, but is " << value;
  auto type = dyn_cast<RankedTensorType>(function.getArgumentTypes()[index]);
  if (!type || !type.hasStaticShape() || type.getElementType().isInteger(4) ||
      type != function.getResultTypes()[result.getValue().getZExtValue()])
    return refuse()
           << " needs a static tensor, not of i4, and a result of its type";
  if (function.getArgAttr(index, kStationaryAttr))
    return refuse() << " cannot go with " << kStationaryAttr;
  for (unsigned other = 0; other < index; ++other)
    if (auto taken = function.getArgAttrOfType<IntegerAttr>(other, kStateAttr);
        taken && APInt::isSameValue(taken.getValue(), result.getValue()))
      return refuse() << " names the result that replaces argument " << other;
  return success();
}

LogicalResult LogosDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                     unsigned index,
                                                     NamedAttribute attribute) {
  if (isHostMark(attribute))
    return success();
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (function && attribute.getName() == kBoundsAttr)
    return verifyBounds(function, index, attribute.getValue());
  if (function && attribute.getName() == kStateAttr)
    return verifyState(function, index, attribute.getValue());
  if (attribute.getName() == kNameAttr)
    return isa<StringAttr>(attribute.getValue())
               ? success()
               : op->emitError() << kNameAttr << " must be a string";
  if (attribute.getName() == kWeightsAttr)
    return attribute.getValue() == StringAttr::get(op->getContext(), "own")
               ? success()
               : op->emitError("on an argument, logos.weights must be \"own\"");
  if (function && attribute.getName() == kOpaqueAttr &&
      !function.getArgAttr(index, kStateAttr))
    return op->emitError() << kOpaqueAttr << " needs " << kStateAttr;
  if (attribute.getName() != kStationaryAttr &&
      attribute.getName() != kOpaqueAttr && attribute.getName() != kPackedAttr)
    return op->emitError() << attribute.getName().getValue()
                           << " is not an argument attribute; did you mean "
                           << kStationaryAttr << ", " << kStateAttr << " or "
                           << kBoundsAttr << "?";
  // The driver may know of a narrower type that holds a stationary argument.
  auto narrow = dyn_cast<TypeAttr>(attribute.getValue());
  if (narrow && attribute.getName() == kStationaryAttr &&
      isa<BFloat16Type, Float16Type>(narrow.getValue()))
    return success();
  if (!isa<UnitAttr>(attribute.getValue()))
    return op->emitError() << attribute.getName().getValue()
                           << " takes no value";
  return success();
}
