//===- StepReader.cpp - The clauses of a Step, from their text ------------===//

#include "StepReader.h"

#include "logos/Dialect/Logos/IR/Knobs.h"

#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;
using python::StepReader;

Location python::locate(const Place &place, MLIRContext *context) {
  return FileLineColLoc::get(context, place.file, place.line, place.column);
}

/// Cuts a mapping's text at the commas outside brackets.
static SmallVector<StringRef> splitTerms(StringRef text) {
  SmallVector<StringRef> terms;
  size_t start = 0;
  int depth = 0;
  for (auto [at, c] : llvm::enumerate(text)) {
    depth += (c == '[' || c == '(') - (c == ']' || c == ')');
    if (c == ',' && depth == 0)
      terms.push_back(text.slice(std::exchange(start, at + 1), at));
  }
  terms.push_back(text.drop_front(start));
  return terms;
}

const std::string *StepReader::find(StringRef name) const {
  auto found = step.given.find(name.str());
  return found == step.given.end() ? nullptr : &found->second;
}

std::optional<Mapping> StepReader::getMapping(StringRef name) {
  const std::string *text = find(name);
  if (!text)
    return std::nullopt;
  llvm::Expected<Mapping> mapping = Mapping::parse(*text, axes.getAxes());
  if (mapping)
    return *mapping;
  return fail("invalid {0}: {1}", name, llvm::toString(mapping.takeError()));
}

std::optional<int64_t> StepReader::getInteger(StringRef name, int64_t least) {
  const std::string *text = find(name);
  if (!text)
    return std::nullopt;
  if (int64_t value = 0; llvm::to_integer(*text, value, 10) && value >= least)
    return value;
  return fail("invalid {0} '{1}': expected an integer of at least {2}", name,
              *text, least);
}

void StepReader::setKnobs(Operation *op) {
  Knobs knobs;
  for (const auto &[key, text] : step.given) {
    StringRef name = key;
    if (!name.consume_front("logos."))
      continue;
    const KnobInfo *knob = findKnob(name);
    if (!knob || !knob->appliesTo(op))
      fail("{0} has no knob '{1}'", step.op, name);
    else if (llvm::Error error = knob->parse(text, knobs))
      fail("invalid {0} '{1}': {2}", name, text,
           llvm::toString(std::move(error)));
  }
  knobs.writeTo(op);
}

std::optional<Type> StepReader::findType(StringRef name) {
  Type types[] = {b.getI1Type(),
                  b.getI4Type(),
                  b.getI8Type(),
                  b.getIntegerType(8, /*isSigned=*/false),
                  b.getI16Type(),
                  b.getI32Type(),
                  b.getType<Float8E4M3FNType>(),
                  b.getType<Float8E5M2Type>(),
                  b.getF16Type(),
                  b.getBF16Type(),
                  b.getF32Type()};
  for (Type type : types)
    if (llvm::to_string(type) == name)
      return type;
  return fail("invalid dtype '{0}': expected one of {1}", name,
              llvm::make_range(std::begin(types), std::end(types)));
}

Type StepReader::getDtype(Type otherwise) {
  const std::string *name = find("dtype");
  return name ? findType(*name).value_or(otherwise) : otherwise;
}

RankedTensorType StepReader::getTensorType(Type otherwise) {
  SmallVector<int64_t> shape;
  std::optional<Mapping> layout = getMapping("layout");
  if (step.shape) {
    shape.assign(step.shape->begin(), step.shape->end());
  } else if (layout && layout->size() > INT64_MAX) {
    fail("layout '{0}' is too large for a tensor", layout->str());
  } else if (layout && layout->str() != "1") {
    for (StringRef term : splitTerms(*find("layout")))
      shape.push_back(
          int64_t(llvm::cantFail(Mapping::parse(term, axes.getAxes())).size()));
  }
  if (llvm::any_of(shape, [](int64_t extent) { return extent < 1; })) {
    fail("invalid shape: every extent must be at least 1");
    shape.clear();
  }
  return RankedTensorType::get(shape, getDtype(otherwise));
}

Frame StepReader::applyGiven(Frame frame) {
  for (auto [name, field] : kFrameFields)
    if (std::optional<Mapping> mapping = getMapping(name))
      frame.*field = *mapping;
  return frame;
}
