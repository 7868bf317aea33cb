//===- HostScript.cpp - The host's work, as a launcher's Python -----------===//

#include "HostScript.h"

#include "logos/Analysis/Plan.h"
#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using llvm::formatv;

StringRef tensix::getHostWorkPrelude() {
  return
#include "Target/Tensix/host_work.py.inc"
      ;
}

static bool isIeee(Type type) {
  return type.isF16() || type.isF32() || type.isF64();
}

std::string tensix::getDtype(Type element) {
  if (element.isBF16() || element.isInteger(1) || element.isIndex())
    return element.isBF16()    ? "BF16"
           : element.isIndex() ? "np.int64"
                               : "np.bool_";
  bool isBits = isa<FloatType>(element) || element.isUnsignedInteger();
  return formatv("np.{0}{1}",
                 isIeee(element) ? "float"
                 : isBits        ? "uint"
                                 : "int",
                 element.getIntOrFloatBitWidth());
}

static bool isInNumPy(Type type) {
  return isIeee(type) || type.isBF16() || type.isIndex() ||
         (type.isInteger() && llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                                                 type.getIntOrFloatBitWidth()));
}

/// A literal in which the user's text stays text.
static std::string quote(StringRef text) {
  std::string literal = "\"";
  for (char c : text)
    literal += llvm::isPrint(c) && c != '"' && c != '\\'
                   ? std::string(1, c)
                   : "\\x" + llvm::toHex(uint8_t(c));
  return literal + "\"";
}

/// The name of the operation that a fold repeats.
static StringRef nameCombiner(arith::AtomicRMWKind kind) {
  return llvm::StringSwitch<StringRef>(stringifyEnum(kind))
      .Case("maxs", "maxsi")
      .Case("mins", "minsi")
      .Case("maxu", "maxui")
      .Case("minu", "minui")
      .Default(stringifyEnum(kind));
}

namespace {
class WorkWriter {
public:
  explicit WorkWriter(Operation *op) : op(op) {}

  FailureOr<std::string> write() {
    auto nest = dyn_cast<plan::NestOp>(op);
    std::string result = nest ? writeNest(Plan::of(nest))
                              : writeRunningFold(cast<plan::UpdateOp>(op));
    if (!missing.empty())
      return emitError(op->getLoc())
             << "this runs on the host, where a launcher has no " << missing;
    return formatv("Work({0}, [{1}], {2})", toList(extents),
                   llvm::join(values, ", "), result)
        .str();
  }

private:
  size_t add(std::string value) {
    values.push_back(std::move(value));
    return values.size() - 1;
  }

  std::string name(Type type) {
    if (!isInNumPy(type))
      llvm::raw_string_ostream(missing = "") << type;
    return getDtype(type);
  }

  std::string findOperand(Value value) const {
    return value ? std::to_string(llvm::find(op->getOperands(), value) -
                                  op->getOperands().begin())
                 : "None";
  }

  std::string describe(const Plan::Operand &access, Value array) {
    if (access.value &&
        plan::countPacked(access.storedType, access.value.getType()) != 1)
      missing = "packed elements";
    return formatv("Access({0}, {1}, {2}, {3})", findOperand(array),
                   name(access.storedType), access.offset,
                   toList(access.strides));
  }

  size_t apply(StringRef function, Type type, ArrayRef<size_t> operands,
               StringRef details = "") {
    if (!getHostWorkPrelude().contains(
            formatv("        \"{0}\": ", function).str()))
      missing = function;
    return add(
        formatv("Operation(\"{0}\", {1}, {2}{3})", function, name(type),
                toList(operands),
                details.empty() ? "" : formatv(", ({0},)", details).str()));
  }

  size_t addConstant(TypedAttr value) {
    auto real = dyn_cast<FloatAttr>(value);
    APInt bits = real ? real.getValue().bitcastToAPInt()
                      : cast<IntegerAttr>(value).getValue();
    return apply(
        "constant", value.getType(), {},
        formatv("{0}, {1}", name(value.getType()), bits.getLimitedValue())
            .str());
  }

  size_t read(const Plan::Operand &operand) {
    if (operand.isTable) {
      auto type = cast<ShapedType>(operand.value.getType());
      return add(formatv("Table({0}, {1}, {2})", findOperand(operand.value),
                         name(type.getElementType()), toList(type.getShape())));
    }
    size_t value = add(describe(operand, operand.value));
    for (auto [type, zeroPoint] : operand.widenings) {
      value = apply("convert", type, value);
      if (zeroPoint != 0)
        value = apply("subi", type,
                      {value, addConstant(IntegerAttr::get(type, zeroPoint))});
    }
    return value;
  }

  size_t translate(Operation &scalar, ArrayRef<size_t> operands) {
    if (auto constant = dyn_cast<arith::ConstantOp>(scalar))
      return addConstant(constant.getValue());
    std::string details =
        TypeSwitch<Operation *, std::string>(&scalar)
            .Case<arith::CmpIOp, arith::CmpFOp>([](auto compare) {
              return quote(stringifyEnum(compare.getPredicate()));
            })
            .Case([&](arith::BitcastOp cast) { return name(cast.getType()); })
            .Case([](cf::AssertOp check) { return quote(check.getMsg()); })
            .Default(std::string());
    Value typed = scalar.getNumResults() == 0 ? scalar.getOperand(0)
                                              : scalar.getResult(0);
    return apply(scalar.getName().stripDialect(), typed.getType(), operands,
                 details);
  }

  size_t runMap(const Plan::Map &map, size_t element) {
    DenseMap<Value, size_t> known{{map.body->getArgument(0), element}};
    for (auto [argument, operand] :
         llvm::zip_equal(map.body->getArguments().drop_front(), map.operands))
      known[argument] = read(operand);
    for (Operation &scalar : map.body->without_terminator()) {
      size_t value = translate(
          scalar, llvm::map_to_vector(scalar.getOperands(), [&](Value operand) {
            return known.at(operand);
          }));
      for (Value result : scalar.getResults())
        known[result] = value;
    }
    return known.at(map.body->getTerminator()->getOperand(0));
  }

  std::string writeNest(const Plan &plan) {
    SmallVector<size_t> folded;
    for (auto [index, loop] : llvm::enumerate(plan.loops)) {
      extents.push_back(loop.extent);
      if (loop.folded)
        folded.push_back(index);
    }
    size_t element = read(plan.input);
    for (const Plan::Stage &stage : plan.stages)
      element = std::visit(
          llvm::makeVisitor(
              [&](const Plan::Map &map) { return runMap(map, element); },
              [&](const Plan::Cast &cast) {
                return apply("convert", cast.type, element);
              },
              [&](const Plan::Reduce &reduce) {
                StringRef combiner = nameCombiner(reduce.combiner);
                size_t total = add(formatv("Fold(\"{0}\", {1}, tuple({2}))",
                                           combiner, element, toList(folded)));
                return apply(combiner, reduce.identity.getType(),
                             {total, addConstant(reduce.identity)});
              }),
          stage);
    apply("convert", plan.result.storedType, element);
    return describe(plan.result, plan.destination);
  }

  std::string writeRunningFold(plan::UpdateOp update) {
    ShapedType type = update.getType();
    llvm::append_range(extents, type.getShape());
    Plan::Operand all =
        Plan::Operand::of(update.getInput(), computeStrides(type.getShape()));
    add(formatv(
        "Fold(\"{0}\", {1}, ({2},), is_running=True)",
        nameCombiner(toArithKind(*update.getKind(), type.getElementType())),
        read(all), update.getDimension()));
    return describe(all, nullptr);
  }

  Operation *op;
  SmallVector<int64_t> extents;
  std::vector<std::string> values;
  /// An operation or a type that host_work.py lacks.
  std::string missing;
};
} // namespace

FailureOr<std::string> tensix::writeHostWork(Operation *op) {
  return WorkWriter(op).write();
}
