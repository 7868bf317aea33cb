//===- Matmul.cpp - The matrix products that are timed --------------------===//

#include "Matmul.h"

#include "logos/Support/Errors.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <random>

using namespace llvm;
using namespace logos;
using namespace logos::bench;

static const Shape kShapes[] = {
    {"A", 1024, 1024, 1024}, {"B", 128, 3072, 768}, {"C", 128, 768, 3072},
    {"D", 16, 4096, 4096},   {"E", 1, 4096, 4096},  {"F", 64, 64, 64},
    {"G", 197, 1000, 333},   {"H", 1, 100000, 768},
};

static Expected<Shape> parseShape(StringRef text) {
  for (const Shape &shape : kShapes)
    if (text.equals_insensitive(shape.name))
      return shape;
  SmallVector<StringRef> parts(split(text, 'x'));
  Shape shape;
  if (parts.size() == 3 && to_integer(parts[0], shape.m) &&
      to_integer(parts[1], shape.n) && to_integer(parts[2], shape.k) &&
      std::min({shape.m, shape.n, shape.k}) > 0)
    return shape;
  return makeError("invalid shape '{0}': expected A to H, or MxNxK", text);
}

std::vector<Shape> bench::getShapes(const Settings &settings) {
  std::vector<Shape> shapes;
  transform(settings.shapes, std::back_inserter(shapes),
            [](StringRef name) { return require(parseShape(name)); });
  if (shapes.empty())
    append_range(shapes, kShapes);
  for (Shape &shape : shapes)
    shape.name += formatv("{0}{1}x{2}x{3}", shape.name.empty() ? "" : " ",
                          shape.m, shape.n, shape.k);
  return shapes;
}

std::string bench::printMatmul(const Shape &shape, StringRef element,
                               bool transposed) {
  bool integer = element.starts_with("i");
  return formatv(R"(
    !a = tensor<{0}x{2}x{3}>
    !b = tensor<{6}x{7}x{3}>
    !c = tensor<{0}x{1}x{4}>
    func.func @matmul(%a: !a, %b: !b) -> !c {{
      %zero = arith.constant dense<{5}> : !c
      %c = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
          affine_map<(m, n, k) -> ({8})>, affine_map<(m, n, k) -> (m, n)>]
          ins(%a, %b : !a, !b) outs(%zero : !c) -> !c
      return %c : !c
    })",
                 shape.m, shape.n, shape.k, element, integer ? "i32" : "f32",
                 integer ? "0" : "0.0", transposed ? shape.n : shape.k,
                 transposed ? shape.k : shape.n, transposed ? "n, k" : "k, n");
}

/// Recomputes a sample of the result in f64. The reference would take minutes.
static Error verifySample(const Shape &shape, bool transposed,
                          const Contestant &matmul) {
  constexpr int kSamples = 200;
  const Array &a = matmul.operands[0], &b = matmul.operands[1],
              &c = matmul.results[0];
  uint64_t count = c.type.getNumElements();
  std::mt19937_64 engine(count);
  for (int sample = 0; sample < kSamples; ++sample) {
    uint64_t position = sample == 0 ? count - 1 : engine() % count;
    uint64_t row = position / shape.n, column = position % shape.n;
    double sum = 0, magnitude = 0;
    for (int64_t k = 0; k < shape.k; ++k) {
      double term =
          a.getValue(row * shape.k + k) *
          b.getValue(transposed ? column * shape.k + k : k * shape.n + column);
      sum += term;
      magnitude += std::abs(term);
    }
    double bound = 2 * std::sqrt(shape.k + 1) * 0x1p-24 * magnitude;
    if (!c.type.element.isFloat()) {
      sum = static_cast<int32_t>(static_cast<int64_t>(sum));
      bound = 0;
    }
    if (double actual = c.getValue(position);
        std::isnan(actual) || std::abs(actual - sum) > bound)
      return makeError("Logos gave {0} at [{1}, {2}], not {3}", actual, row,
                       column, sum);
  }
  return Error::success();
}

Contestant bench::makeMatmul(const Shape &shape, StringRef element,
                             bool transposed, const CompileOptions &options) {
  Contestant matmul(printMatmul(shape, element, transposed), options);
  require(verifySample(shape, transposed, matmul));
  return matmul;
}
