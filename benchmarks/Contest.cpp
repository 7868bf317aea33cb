//===- Contest.cpp - Times rivals in turns, and prints the table ----------===//

#include "Contest.h"

#include "logos/Support/Timing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <thread>

using namespace llvm;
using namespace logos;
using namespace logos::bench;

const ExitOnError bench::require;

SmallVector<double> bench::race(const Settings &settings,
                                ArrayRef<Runner> rivals, int threads) {
  SmallVector<double> seconds(rivals.size(), INFINITY);
  for (unsigned round = 0; round < settings.rounds; ++round)
    for (auto [rival, best] : zip_equal(rivals, seconds)) {
      if (threads > 1)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      best = std::min(best, timeFastest(rival, settings.turnSeconds));
    }
  return seconds;
}

Array bench::makeOperand(const ArrayType &type, uint64_t seed) {
  constexpr uint64_t kPeriod = 1'000'018;
  ArrayType part{type.element,
                 {int64_t(std::min(type.getNumElements(), kPeriod))}};
  auto random = require(makeRandomArrays(part, seed));
  ArrayRef<uint8_t> pattern = random.front().buffer.bytes();
  Array array = require(Array::allocate(type));
  for (auto rest = array.buffer.bytes(); !rest.empty();) {
    size_t count = std::min(pattern.size(), rest.size());
    copy(pattern.take_front(count), rest.begin());
    rest = rest.drop_front(count);
  }
  return array;
}

Contestant::Contestant(const std::string &text, const CompileOptions &options)
    : program(require(Program::parse(MemoryBuffer::getMemBufferCopy(text)))),
      kernel(require(Kernel::compile(program, options))),
      results(require(allocateArrays(program.getSignature().results))) {
  for (const ArrayType &type : program.getSignature().arguments)
    operands.push_back(makeOperand(type, operands.size()));
  inputs = getPointers(operands);
  outputs = getPointers(results);
  require(kernel.prepare(inputs));
  run();
}

Table::Table(const Twine &title, ArrayRef<std::string> headings)
    : ratios(headings.size()) {
  outs() << "\n### " << title << "\n\n| " << join(headings, " | ")
         << " |\n|---|";
  for (size_t i = 1; i < headings.size(); ++i)
    outs() << "--:|";
  outs() << "\n";
}

Table::~Table() {
  auto summarize = [&](StringRef label, auto combine) {
    addLabel(label);
    for (const std::vector<double> &values : drop_begin(ratios))
      add(values.empty() ? "" : formatv("{0:F2}", combine(values)).str());
  };
  summarize("Geometric mean", [](ArrayRef<double> values) {
    double sum = 0;
    for (double value : values)
      sum += std::log(value);
    return std::exp(sum / double(values.size()));
  });
  summarize("Minimum",
            [](ArrayRef<double> values) { return *min_element(values); });
}

void Table::add(const Twine &cell) {
  outs() << "| " << cell << " ";
  column = (column + 1) % ratios.size();
  if (column == 0)
    outs() << "|\n";
  outs().flush();
}

void Table::addLabel(const Twine &label) { add(label); }

void Table::addSpeed(double speed) { add(formatv("{0:F1}", speed)); }

void Table::addRatio(double ratio) {
  ratios[column].push_back(ratio);
  add(formatv("{0:F2}", ratio));
}
