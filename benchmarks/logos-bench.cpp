//===- logos-bench.cpp - Logos beside oneDNN and the instruction peak -----===//
//
// One pinned thread, packed weights and AVX2 on both sides. The three take
// turns, so a noisy machine slows all of them, and each keeps its best time.
//
//===----------------------------------------------------------------------===//

#include "OneDnn.h"
#include "Peak.h"
#include "logos/Driver/Errors.h"
#include "logos/Driver/Kernel.h"
#include "logos/Driver/Timing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TargetParser/Host.h"

#include <cmath>
#include <random>
#include <sched.h>

using namespace llvm;
using namespace logos;

static cl::OptionCategory flags("Benchmark");
static cl::list<std::string>
    typeNames("types", cl::CommaSeparated, cl::cat(flags),
              cl::desc("Any of f32, bf16 and i8; by default all"));
static cl::list<std::string>
    shapeNames("shapes", cl::CommaSeparated, cl::cat(flags),
               cl::desc("Letters from A to H, or MxNxK; by default A to H"));
static cl::opt<unsigned> rounds("rounds", cl::init(7), cl::cat(flags),
                                cl::desc("How many turns each side takes"));
static cl::opt<double> turnSeconds("turn", cl::init(0.04), cl::cat(flags),
                                   cl::desc("The seconds of one turn"));

static const ExitOnError require;

namespace {
struct Shape {
  StringRef name;
  int64_t m = 0, n = 0, k = 0;
};

struct Workload {
  StringRef element, accumulator, zero;
  /// oneDNN has no bf16 on AVX2, and no exact and fast i8.
  StringRef peerElement, peerName;
  double (*measurePeak)(double seconds);
};

/// Speeds are in Gop/s.
struct Row {
  double logos = 0, peer = 0, peak = 0, compileSeconds = 0;
};
} // namespace

constexpr Shape kShapes[] = {
    {"A", 1024, 1024, 1024}, {"B", 128, 3072, 768}, {"C", 128, 768, 3072},
    {"D", 16, 4096, 4096},   {"E", 1, 4096, 4096},  {"F", 64, 64, 64},
    {"G", 197, 1000, 333},   {"H", 1, 100000, 768},
};

constexpr Workload kWorkloads[] = {
    {"f32", "f32", "0.0", "f32", "f32", bench::measureFmaPeak},
    {"bf16", "f32", "0.0", "f32", "f32", bench::measureFmaPeak},
    {"i8", "i32", "0", "i8", "u8 x s8", bench::measureMaddPeak},
};

static Expected<Shape> parseShape(StringRef text) {
  for (const Shape &shape : kShapes)
    if (text.equals_insensitive(shape.name))
      return shape;
  SmallVector<StringRef> parts(split(text, 'x'));
  Shape shape{"-"};
  if (parts.size() == 3 && to_integer(parts[0], shape.m) &&
      to_integer(parts[1], shape.n) && to_integer(parts[2], shape.k) &&
      std::min({shape.m, shape.n, shape.k}) > 0)
    return shape;
  return makeError("invalid shape '{0}': expected A to H, or MxNxK", text);
}

static Expected<Workload> parseWorkload(StringRef text) {
  for (const Workload &workload : kWorkloads)
    if (text == workload.element)
      return workload;
  return makeError("invalid type '{0}': expected f32, bf16 or i8", text);
}

static Program makeMatmul(const Shape &shape, const Workload &workload,
                          StringRef element) {
  std::string text = formatv(R"(
    !a = tensor<{0}x{2}x{3}>
    !b = tensor<{2}x{1}x{3}>
    !c = tensor<{0}x{1}x{4}>
    func.func @matmul(%a: !a, %b: !b) -> !c {{
      %zero = arith.constant {5} : {4}
      %empty = tensor.empty() : !c
      %init = linalg.fill ins(%zero : {4}) outs(%empty : !c) -> !c
      %c = linalg.matmul ins(%a, %b : !a, !b) outs(%init : !c) -> !c
      return %c : !c
    })",
                             shape.m, shape.n, shape.k, element,
                             workload.accumulator, workload.zero);
  return require(Program::parse(MemoryBuffer::getMemBufferCopy(text)));
}

/// Recomputes a sample of `c` in f64. The reference would take minutes.
static Error verify(const Shape &shape, const Array &a, const Array &b,
                    const Array &c) {
  constexpr int kSamples = 500;
  uint64_t count = c.type.getNumElements();
  std::mt19937_64 engine(count);
  for (int sample = 0; sample < kSamples; ++sample) {
    uint64_t position = sample == 0 ? count - 1 : engine() % count;
    uint64_t row = position / shape.n, column = position % shape.n;
    double sum = 0, magnitude = 0;
    for (int64_t k = 0; k < shape.k; ++k) {
      double term =
          a.getValue(row * shape.k + k) * b.getValue(k * shape.n + column);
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

static Row measure(const Shape &shape, const Workload &workload) {
  Row row;
  Stopwatch stopwatch;
  Program program = makeMatmul(shape, workload, workload.element);
  Kernel kernel = require(Kernel::compile(
      program, {.knobs = {.tier = Tier::Avx2}, .stationary = {1}}));
  row.compileSeconds = stopwatch.seconds();

  auto operands =
      require(makeRandomArrays(program.getSignature().arguments, 0));
  auto results = require(allocateArrays(program.getSignature().results));
  SmallVector<void *> inputs = getPointers(operands),
                      outputs = getPointers(results);
  require(kernel.prepare(inputs));
  auto runLogos = [&] { require(kernel.run(inputs, outputs)); };
  runLogos();
  require(verify(shape, operands[0], operands[1], results[0]));

  auto peerOperands =
      require(makeRandomArrays(makeMatmul(shape, workload, workload.peerElement)
                                   .getSignature()
                                   .arguments,
                               0));
  std::function<void()> runPeer =
      bench::prepareOneDnn(peerOperands[0], peerOperands[1], results[0]);

  double work = 2e-9 * shape.m * shape.n * shape.k;
  for (unsigned round = 0; round < rounds; ++round) {
    row.logos = std::max(row.logos, work / timeFastest(runLogos, turnSeconds));
    row.peer = std::max(row.peer, work / timeFastest(runPeer, turnSeconds));
    row.peak = std::max(row.peak, workload.measurePeak(turnSeconds / 8));
  }
  return row;
}

static void printTable(const Workload &workload, ArrayRef<Shape> shapes) {
  outs() << formatv("\n### {0}, beside oneDNN's {1}\n\n", workload.element,
                    workload.peerName)
         << "| Shape |       M x N x K | Logos | oneDNN | Ratio |  Peak | Of "
            "peak | Compile |\n"
            "|-------|----------------:|------:|-------:|------:|------:|------"
            "--:|--------:|\n";
  double logSum = 0, minimum = INFINITY;
  for (const Shape &shape : shapes) {
    Row row = measure(shape, workload);
    double ratio = row.logos / row.peer;
    logSum += std::log(ratio);
    minimum = std::min(minimum, ratio);
    outs() << formatv("| {0,-5} | {1,15} | {2,5:F1} | {3,6:F1} | {4,5:F2} | "
                      "{5,5:F1} | {6,7:P0} "
                      "| {7,4:F0} ms |\n",
                      shape.name,
                      formatv("{0}x{1}x{2}", shape.m, shape.n, shape.k).str(),
                      row.logos, row.peer, ratio, row.peak,
                      row.logos / row.peak, row.compileSeconds * 1e3);
    outs().flush();
  }
  outs() << formatv("\nRatio: geometric mean {0:F2}, minimum {1:F2}\n",
                    std::exp(logSum / shapes.size()), minimum);
}

static Error pinToThisCore() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  if (sched_setaffinity(0, sizeof(cores), &cores) != 0)
    return makeError("cannot pin the thread: {0}",
                     errnoAsErrorCode().message());
  return Error::success();
}

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(flags);
  cl::ParseCommandLineOptions(argc, argv, "Times Logos beside oneDNN\n");

  SmallVector<Shape> shapes;
  for (StringRef name : shapeNames)
    shapes.push_back(require(parseShape(name)));
  if (shapes.empty())
    append_range(shapes, kShapes);
  SmallVector<Workload> workloads;
  for (StringRef name : typeNames)
    workloads.push_back(require(parseWorkload(name)));
  if (workloads.empty())
    append_range(workloads, kWorkloads);

  require(pinToThisCore());
  outs() << formatv(
      "{0}, one thread, AVX2, packed weights; oneDNN {1}. Speeds in Gop/s.\n",
      sys::getHostCPUName(), bench::startOneDnn());
  for (const Workload &workload : workloads)
    printTable(workload, shapes);
  return 0;
}
