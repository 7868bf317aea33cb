//===- Progress.h - Shows progress on a terminal --------------------------===//

#ifndef LOGOS_LIB_TUNING_PROGRESS_H
#define LOGOS_LIB_TUNING_PROGRESS_H

#include "logos/Support/Timing.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <future>
#include <thread>

namespace logos {

constexpr llvm::StringLiteral kEraseLine = "\r\033[K";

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

  void advance() { advanceTo(done + 1); }
  void advanceTo(size_t count) {
    done = std::min(count, total);
    draw();
  }

private:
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

/// Returns the result of `work`, whose length is unknown and which must not
/// write to `os`. If that is a terminal, a line there counts the seconds.
template <typename Work>
auto countSeconds(llvm::raw_ostream &os, Work work) {
  if (!os.is_displayed())
    return work();
  std::promise<void> done;
  std::jthread counter([&os, end = done.get_future()] {
    int seconds = 0;
    while (end.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
      (os << kEraseLine << "logos: compiling (" << ++seconds << " s)").flush();
    if (seconds != 0)
      (os << kEraseLine).flush();
  });
  auto result = work();
  done.set_value();
  return result;
}

} // namespace logos

#endif // LOGOS_LIB_TUNING_PROGRESS_H
