//===- Check.cpp - Compares results with the reference --------------------===//

#include "logos/Driver/Check.h"

#include "logos/Driver/Kernel.h"
#include "logos/Driver/Timing.h"
#include "logos/Pipelines/ReferencePipeline.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;
using namespace logos;

/// Returns what the reference computes, laid out as `check`'s `actual`.
static llvm::Expected<std::vector<Array>>
runReference(const Program &program, ArrayRef<Array> arguments,
             double &seconds) {
  llvm::Expected<Kernel> kernel =
      Kernel::compile(program, {.target = Target::Reference});
  if (!kernel)
    return kernel.takeError();
  auto results = allocateArrays(program.getSignature().results);
  if (!results)
    return results;
  Stopwatch stopwatch;
  if (llvm::Error error =
          kernel->run(getPointers(arguments), getPointers(*results)))
    return error;
  seconds = stopwatch.seconds();
  for (const Array &argument : arguments)
    if (argument.type.writable)
      if (llvm::Error error =
              argument.clone().moveInto(results->emplace_back()))
        return error;
  return results;
}

/// Returns a lower and an upper bound for each result in turn, or no arrays at
/// all if the program is not of a kind that has them.
static llvm::Expected<std::vector<Array>>
runBounds(const Program &program, ArrayRef<Array> arguments,
          const Tolerance &tolerance) {
  OwningOpRef<ModuleOp> module = program.clone();
  std::unique_ptr<Executable> code;
  if (llvm::errorToBool(program.diagnose([&] {
        PassManager pm(module->getContext());
        buildErrorBoundsPipeline(pm, tolerance);
        if (succeeded(pm.run(*module)))
          code = Executable::load(*module);
        return success(code != nullptr);
      })))
    return std::vector<Array>();

  std::vector<ArrayType> types;
  for (const ArrayType &type : program.getSignature().results)
    types.insert(types.end(), 2, type);
  auto bounds = allocateArrays(types);
  if (!bounds)
    return bounds;
  SmallVector<void *> pointers = getPointers(arguments);
  pointers.append(getPointers(*bounds));
  if (llvm::Error error =
          code->call(code->getFunction(program.getEntry()), pointers))
    return error;
  return bounds;
}

static bool agree(const Array &a, const Array &b, uint64_t position) {
  if (!a.type.element.isFloat())
    return a.getBits(position) == b.getBits(position);
  double x = a.getValue(position), y = b.getValue(position);
  return x == y || (std::isnan(x) && std::isnan(y));
}

static bool isBetween(const Array &actual, const Array &low, const Array &high,
                      uint64_t position) {
  const ElementType &element = actual.type.element;
  if (element.isFloat())
    return low.getValue(position) <= actual.getValue(position) &&
           actual.getValue(position) <= high.getValue(position);
  // Counting up from the lower bound works whatever the signedness.
  auto distance = [&](const Array &to) {
    return (to.getBits(position) - low.getBits(position)) &
           llvm::maxUIntN(element.width);
  };
  return distance(actual) <= distance(high);
}

/// How far any element may stray, inside its own bounds or not.
static double getSlack(const Array &reference, bool hasBounds,
                       const Tolerance &tolerance) {
  const ElementType &element = reference.type.element;
  if (!element.isFloat() || (hasBounds && tolerance.floor == 0))
    return 0;
  double largest = 0;
  for (uint64_t i = 0, count = reference.type.getNumElements(); i < count; ++i)
    if (double value = reference.getValue(i); std::isfinite(value))
      largest = std::max(largest, std::abs(value));
  int precision = APFloat::semanticsPrecision(*element.semantics);
  double normwise = std::max(0x1p-13, std::exp2(2 - precision)) +
                    tolerance.drift + tolerance.noise + tolerance.extremum;
  return largest * (tolerance.floor + (hasBounds ? 0 : normwise));
}

static double getRelativeError(const Array &actual, const Array &reference) {
  double error = 0, norm = 0;
  for (uint64_t i = 0, count = reference.type.getNumElements(); i < count;
       ++i) {
    if (double value = reference.getValue(i); std::isfinite(value)) {
      double difference = actual.getValue(i) - value;
      error += difference * difference;
      norm += value * value;
    }
  }
  return error == 0          ? 0
         : std::isnan(error) ? INFINITY
                             : std::sqrt(error / norm);
}

static std::string formatElement(const Array &array, uint64_t position) {
  const ElementType &element = array.type.element;
  std::string text;
  llvm::raw_string_ostream os(text);
  if (element.width == 64 && !element.isFloat())
    os << static_cast<int64_t>(array.getBits(position));
  else
    os << llvm::format("%.10g", array.getValue(position));
  return text;
}

static std::string formatIndex(const ArrayType &type, uint64_t position) {
  SmallVector<uint64_t> index;
  for (uint64_t extent : llvm::reverse(type.shape)) {
    index.push_back(position % extent);
    position /= extent;
  }
  return llvm::formatv("[{0:$[, ]}]", llvm::reverse(index));
}

/// Describes how `actual` strays from `reference`, or returns "". `bounds` is
/// the lower and the upper bound, or is empty.
static std::string findMismatch(const Array &actual, const Array &reference,
                                ArrayRef<Array> bounds,
                                const Tolerance &tolerance) {
  double slack = getSlack(reference, !bounds.empty(), tolerance);
  auto isAllowed = [&](uint64_t i) {
    return agree(actual, reference, i) ||
           (!bounds.empty() && isBetween(actual, bounds[0], bounds[1], i)) ||
           std::abs(actual.getValue(i) - reference.getValue(i)) < slack;
  };

  uint64_t count = actual.type.getNumElements(), wrong = 0, first = 0;
  for (uint64_t i = 0; i < count; ++i)
    if (!isAllowed(i) && wrong++ == 0)
      first = i;
  if (wrong == 0)
    return "";
  std::string text = llvm::formatv(
      "{0} of {1} elements are wrong; {2} is {3}, but the reference has {4}",
      wrong, count, formatIndex(actual.type, first),
      formatElement(actual, first), formatElement(reference, first));
  if (!bounds.empty() && !agree(bounds[0], bounds[1], first))
    text +=
        llvm::formatv(" and allows {0} to {1}", formatElement(bounds[0], first),
                      formatElement(bounds[1], first));
  return text;
}

llvm::Expected<Verdict> logos::check(const Program &program,
                                     ArrayRef<Array> arguments,
                                     ArrayRef<Array> actual,
                                     const Tolerance &tolerance) {
  Verdict verdict;
  auto reference = runReference(program, arguments, verdict.referenceSeconds);
  if (!reference)
    return reference.takeError();
  if (llvm::equal(actual, *reference, [](const Array &a, const Array &b) {
        return a.buffer.bytes() == b.buffer.bytes();
      }))
    return verdict;

  auto bounds = runBounds(program, arguments, tolerance);
  if (!bounds)
    return bounds.takeError();
  verdict.normwise = bounds->empty();
  for (auto [index, result, expected] : llvm::enumerate(actual, *reference)) {
    verdict.relativeError =
        std::max(verdict.relativeError, getRelativeError(result, expected));
    if (!verdict.passed())
      continue;
    ArrayRef<Array> range;
    if (2 * index < bounds->size())
      range = ArrayRef(*bounds).slice(2 * index, 2);
    if (std::string mismatch = findMismatch(result, expected, range, tolerance);
        !mismatch.empty())
      verdict.mismatch = llvm::formatv("result {0}: {1}", index, mismatch);
  }
  return verdict;
}
