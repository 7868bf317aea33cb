//===- Child.cpp - Tries what may crash or hang in a child process --------===//
//
// The child comes from `_Fork`, which runs none of the host's fork handlers:
// OpenBLAS's, for one, stops its threads under any call in progress. So the
// child may inherit a lock that another thread held. It then uses no CPU time,
// and is replaced by a new one.
//
// The verdict is the last byte in a pipe, since the host may reap the child.
//
//===----------------------------------------------------------------------===//

#include "Child.h"

#include "logos/Driver/Compiling.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"

#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace logos;
using ChildClock = std::chrono::steady_clock;

constexpr char kPassedMark = '\1', kFailedMark = '\2';
constexpr int kTickMilliseconds = 20;
/// A child that has not run for so long is stuck, or else the machine is busy.
constexpr std::chrono::milliseconds kFirstPatience(100), kLastPatience(30000);

static void lowerLimit(int resource, rlim_t value) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

/// Every signal is blocked, so a fault kills it without a handler of the host.
[[noreturn]] static void
actAsChild(llvm::function_ref<bool(llvm::raw_ostream &)> action,
           ChildLimits limits, int pipe) {
  constexpr int kOutput = 3;
  dup2(pipe, kOutput);
  close_range(0, kOutput - 1, 0);
  close_range(kOutput + 1, ~0U, 0);
  std::signal(SIGABRT, SIG_DFL);
  std::atexit([] { _exit(EXIT_FAILURE); });
  if (uint64_t pages = 0; std::ifstream("/proc/self/statm") >> pages)
    lowerLimit(RLIMIT_AS, pages * getpagesize() + limits.bytes);
  // The parent stops it sooner, if the parent is still there.
  lowerLimit(RLIMIT_CPU, limits.cpuSeconds + 1);
  prctl(PR_SET_DUMPABLE, 0);

  llvm::raw_fd_ostream os(kOutput, /*shouldClose=*/false, /*unbuffered=*/true);
  bool passed = action(os);
  os << (passed ? kPassedMark : kFailedMark);
  _exit(EXIT_SUCCESS);
}

static std::optional<std::chrono::nanoseconds> readCpuTime(pid_t child) {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(child, &clock) || clock_gettime(clock, &time))
    return std::nullopt;
  return std::chrono::seconds(time.tv_sec) +
         std::chrono::nanoseconds(time.tv_nsec);
}

/// Appends what the pipe holds. Returns whether that is all.
static bool drainPipe(int pipe, int milliseconds, std::string &output) {
  char chunk[4096];
  pollfd request = {.fd = pipe, .events = POLLIN};
  for (; poll(&request, 1, milliseconds) > 0; milliseconds = 0) {
    ssize_t size = read(pipe, chunk, sizeof(chunk));
    if (size <= 0)
      return size == 0;
    output.append(chunk, size);
  }
  return false;
}

/// Returns nothing if the child got stuck. It is gone in any case.
static std::optional<ChildRun> superviseChild(pid_t child, int pipe,
                                              ChildLimits limits,
                                              ChildClock::duration patience) {
  auto reap = [&] {
    llvm::sys::RetryAfterSignal(-1, waitpid, child, nullptr, 0);
  };
  auto stop = [&](std::optional<ChildRun> verdict) {
    kill(child, SIGKILL);
    reap();
    return verdict;
  };
  std::string output;
  std::optional<std::chrono::nanoseconds> used;
  for (ChildClock::time_point ranAt = ChildClock::now();;) {
    if (drainPipe(pipe, kTickMilliseconds, output)) {
      reap();
      break;
    }
    // Another thread's child may hold the pipe open.
    if (waitpid(child, nullptr, WNOHANG) != 0) {
      drainPipe(pipe, 0, output);
      break;
    }
    if (isInterrupted())
      return stop(ChildRun{ChildRun::Interrupted});
    if (auto before = std::exchange(used, readCpuTime(child));
        !used || used != before)
      ranAt = ChildClock::now();
    if (used > std::chrono::seconds(limits.cpuSeconds))
      return stop(ChildRun{ChildRun::TimedOut, output});
    if (ChildClock::now() - ranAt > patience)
      return stop(std::nullopt);
  }
  llvm::StringRef text = output;
  if (text.consume_back({&kPassedMark, 1}))
    return ChildRun{ChildRun::Passed, text.str()};
  if (text.consume_back({&kFailedMark, 1}))
    return ChildRun{ChildRun::Failed, text.str()};
  return ChildRun{ChildRun::Crashed, output};
}

ChildRun logos::runInChild(llvm::function_ref<bool(llvm::raw_ostream &)> action,
                           ChildLimits limits) {
  for (auto patience = kFirstPatience; patience < kLastPatience;
       patience *= 2) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      return {};
    llvm::scope_exit closeReadEnd([&] { close(ends[0]); });
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pid_t child = _Fork();
    if (child == 0)
      actAsChild(action, limits, ends[1]);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    close(ends[1]);
    if (child < 0)
      return {};
    if (std::optional<ChildRun> run =
            superviseChild(child, ends[0], limits, patience))
      return std::move(*run);
  }
  return {ChildRun::TimedOut};
}
