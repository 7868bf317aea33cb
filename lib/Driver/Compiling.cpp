//===- Compiling.cpp - Keeps fork, exit and interrupts out of a compilation ==//

#include "logos/Driver/Compiling.h"

#include "logos/Support/Errors.h"

#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/ScopeExit.h"

#include <condition_variable>
#include <mutex>
#include <pthread.h>
#include <thread>
#include <unistd.h>

using namespace mlir;
using namespace logos;

/// How long a thread that `exit` has turned away waits before it reports that.
/// The process has mostly ended by then, unless a destructor joins the thread.
constexpr std::chrono::seconds kExitGrace(2);

namespace {
/// Counts the threads that are compiling.
struct Gate {
  std::mutex mutex;
  std::condition_variable changed;
  unsigned inside = 0, forks = 0;
  std::atomic<bool> isClosed = false;
};

struct Visitor {
  unsigned depth;
  bool isInside, isExiting, hasWaitedForExit;
  const std::atomic<bool> *interrupt;
};

struct InterruptWatcher : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *) override {
    if (isInterrupted())
      signalPassFailure(pass);
  }
};
} // namespace

static thread_local Visitor visitor;

/// It is never destroyed, since threads come to it during `exit`.
static Gate &getGate() {
  static Gate *gate = new Gate;
  return *gate;
}

static bool isShutOut() { return getGate().isClosed && !visitor.isExiting; }

static void awaitOthers(std::unique_lock<std::mutex> &lock) {
  Gate &gate = getGate();
  gate.changed.wait(lock, [&] { return gate.inside == visitor.isInside; });
}

static void closeGate() {
  std::unique_lock lock(getGate().mutex);
  visitor.isExiting = true;
  getGate().isClosed = true;
  awaitOthers(lock);
}

static void holdGateForFork() {
  std::unique_lock lock(getGate().mutex);
  ++getGate().forks;
  awaitOthers(lock);
}

static void reopenGateInParent() {
  std::scoped_lock lock(getGate().mutex);
  --getGate().forks;
  getGate().changed.notify_all();
}

/// The threads that held the mutex or waited are not in the child.
static void reopenGateInChild() {
  (new (&getGate()) Gate)->inside = visitor.isInside;
}

[[gnu::constructor]] static void watchForkAndExit() {
  getGate();
  pthread_atfork(holdGateForFork, reopenGateInParent, reopenGateInChild);
  // `exit` destroys its thread's objects before any static one.
  static thread_local llvm::scope_exit atMainThreadExit([] {
    if (gettid() == getpid())
      closeGate();
  });
}

/// For an `exit` on another thread. Its handler must be newer than the static
/// objects that LLVM makes at their first use, to run before their destructors.
static void renewExitHandler() {
  static std::atomic<uint64_t> count = 0;
  if (uint64_t visits = ++count; visits < 64 || llvm::isPowerOf2_64(visits))
    std::atexit(closeGate);
}

static void awaitExit() {
  if (isShutOut() && !std::exchange(visitor.hasWaitedForExit, true))
    std::this_thread::sleep_for(kExitGrace);
}

Compiling::Compiling(const std::atomic<bool> *interrupt)
    : outerInterrupt(visitor.interrupt) {
  if (interrupt)
    visitor.interrupt = interrupt;
  if (visitor.depth++ == 0) {
    Gate &gate = getGate();
    std::unique_lock lock(gate.mutex);
    gate.changed.wait(lock, [&] { return gate.forks == 0; });
    visitor.isInside = !isShutOut();
    gate.inside += visitor.isInside;
  }
  if (visitor.isInside && !getGate().isClosed)
    renewExitHandler();
}

Compiling::~Compiling() {
  visitor.interrupt = outerInterrupt;
  if (--visitor.depth != 0)
    return;
  {
    std::scoped_lock lock(getGate().mutex);
    getGate().inside -= std::exchange(visitor.isInside, false);
    getGate().changed.notify_all();
  }
  awaitExit();
}

bool Compiling::isAdmitted() const { return visitor.isInside; }

llvm::Error Compiling::check() const {
  if (isShutOut())
    return makeError("the process is exiting");
  if (isInterrupted())
    return makeError("the compilation was interrupted");
  return llvm::Error::success();
}

bool logos::isInterrupted() {
  return isShutOut() || (visitor.interrupt && *visitor.interrupt);
}

void logos::stopWhenInterrupted(PassManager &pm) {
  pm.addInstrumentation(std::make_unique<InterruptWatcher>());
}
