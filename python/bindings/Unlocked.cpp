//===- Unlocked.cpp - Work without the GIL --------------------------------===//

#include "Unlocked.h"

#include "logos/Driver/Compiling.h"

#include <future>
#include <thread>
#include <unistd.h>

using namespace logos;

python::Unlocked::~Unlocked() {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Before 3.14, Python ends the thread by unwinding it. That would abort at
    // this destructor, and beyond it would free objects without the GIL.
    while (true)
      pause();
  }
}

void python::runInterruptibly(std::function<void()> work) {
  auto interrupt = std::make_shared<std::atomic<bool>>(false);
  std::packaged_task<void()> task(
      [interrupt, work = std::move(work)]() mutable {
        Compiling compiling(interrupt.get());
        unwrap(compiling.check());
        // What it owns is freed before the caller goes on.
        std::exchange(work, nullptr)();
      });
  std::future<void> done = task.get_future();
  // Only the main thread runs the handlers of signals.
  if (gettid() != getpid()) {
    Unlocked unlocked;
    task();
    return done.get();
  }

  std::thread worker(std::move(task));
  auto finishes = [&] {
    Unlocked unlocked;
    return done.wait_for(std::chrono::milliseconds(20)) ==
           std::future_status::ready;
  };
  while (!finishes()) {
    if (PyErr_CheckSignals() != 0) {
      *interrupt = true;
      worker.detach();
      throw nanobind::python_error();
    }
  }
  worker.join();
  done.get();
}
