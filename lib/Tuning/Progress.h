//===- Progress.h - A progress bar on a terminal --------------------------===//

#ifndef LOGOS_LIB_TUNING_PROGRESS_H
#define LOGOS_LIB_TUNING_PROGRESS_H

#include "logos/Support/Timing.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace logos {

/// Draws nothing unless `os` is a terminal, and erases itself at the end.
class ProgressBar {
public:
  ProgressBar(llvm::raw_ostream &os, size_t total)
      : os(os), total(total), isShown(os.is_displayed()) {
    draw();
  }
  ProgressBar(const ProgressBar &) = delete;
  ~ProgressBar() {
    if (isShown)
      os << kEraseLine;
  }

  void advance() {
    ++done;
    draw();
  }

private:
  static constexpr llvm::StringLiteral kEraseLine = "\r\033[K";
  static constexpr size_t kWidth = 30;

  void draw() {
    if (!isShown || total == 0)
      return;
    size_t filled = done * kWidth / total;
    os << kEraseLine << "[" << std::string(filled, '#')
       << std::string(kWidth - filled, '-') << "] " << done << "/" << total;
    if (done > 0)
      os << llvm::format(", %.0f s left",
                         stopwatch.seconds() * (total - done) / done);
    os.flush();
  }

  llvm::raw_ostream &os;
  size_t total, done = 0;
  bool isShown;
  Stopwatch stopwatch;
};

} // namespace logos

#endif // LOGOS_LIB_TUNING_PROGRESS_H
