//===- Contest.h - Times rivals in turns, and prints the table ------------===//

#ifndef LOGOS_BENCHMARKS_CONTEST_H
#define LOGOS_BENCHMARKS_CONTEST_H

#include "logos/Driver/Kernel.h"

#include <functional>

namespace logos::bench {

extern const llvm::ExitOnError require;

using Runner = std::function<void()>;

struct Settings {
  unsigned rounds = 1;
  double turnSeconds = 0;
  /// Types, and shapes: all of a contest's own if empty.
  std::vector<std::string> types, shapes;
  std::vector<int> threads;

  bool wants(llvm::StringRef type) const {
    return types.empty() || llvm::is_contained(types, type);
  }
};

/// The best seconds of each rival. They take turns, so a noisy machine slows
/// all of them. With `threads`, each waits for the last one's to stop spinning.
llvm::SmallVector<double> race(const Settings &settings,
                               llvm::ArrayRef<Runner> rivals, int threads = 1);

/// A kernel for the host's best tier, with random operands.
struct Contestant {
  Contestant(const std::string &text, const CompileOptions &options);
  void run() const { require(kernel.run(inputs, outputs)); }

  Program program;
  Kernel kernel;
  std::vector<Array> operands, results;
  llvm::SmallVector<void *> inputs, outputs;
};

/// Random elements, which repeat after a few megabytes.
Array makeOperand(const ArrayType &type, uint64_t seed);

/// A Markdown table whose columns come in groups that end in a ratio.
class Table {
public:
  Table(const llvm::Twine &title, llvm::ArrayRef<std::string> headings);
  /// Prints the geometric mean and the minimum of each ratio.
  ~Table();

  void addLabel(const llvm::Twine &label);
  void addSpeed(double speed);
  void addRatio(double ratio);

private:
  void add(const llvm::Twine &cell);

  size_t column = 0;
  /// Those of each column.
  std::vector<std::vector<double>> ratios;
};

void compareWithOneDnn(const Settings &settings);
void compareWithOpenBlas(const Settings &settings);
void compareWithNumKong(const Settings &settings);

} // namespace logos::bench

#endif // LOGOS_BENCHMARKS_CONTEST_H
