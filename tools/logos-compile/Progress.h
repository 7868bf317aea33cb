//===- Progress.h - Says on a terminal that a compilation goes on ---------===//

#ifndef LOGOS_TOOLS_LOGOS_COMPILE_PROGRESS_H
#define LOGOS_TOOLS_LOGOS_COMPILE_PROGRESS_H

#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <future>
#include <thread>

namespace logos {

/// Returns what `work` does. If standard error is a terminal, a line there
/// counts the seconds from the first on.
template <typename Work>
auto showProgress(Work work) {
  if (!llvm::sys::Process::StandardErrIsDisplayed())
    return work();
  std::promise<void> done;
  std::jthread counter([end = done.get_future()] {
    int seconds = 0;
    while (end.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
      llvm::errs() << "logos: compiling (" + std::to_string(++seconds) +
                          " s)\r";
    if (seconds != 0)
      llvm::errs() << "\x1b[K";
  });
  auto result = work();
  done.set_value();
  return result;
}

} // namespace logos

#endif // LOGOS_TOOLS_LOGOS_COMPILE_PROGRESS_H
