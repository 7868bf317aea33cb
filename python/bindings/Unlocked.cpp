//===- Unlocked.cpp - Work without the GIL --------------------------------===//

#include "Unlocked.h"

#include "logos/Driver/Compiling.h"

#include <future>
#include <pthread.h>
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

using Task = std::packaged_task<void()>;

/// Returns whether a new thread has taken the task.
static bool startThread(std::unique_ptr<Task> &task, pthread_t &thread) {
  // Where the main thread's stack has no limit, that of others is small.
  constexpr size_t kStackBytes = size_t(16) << 20;
  auto run = [](void *owned) -> void * {
    (*std::unique_ptr<Task>(static_cast<Task *>(owned)))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  bool started = pthread_create(&thread, &attributes, run, task.get()) == 0;
  pthread_attr_destroy(&attributes);
  if (started)
    std::ignore = task.release();
  return started;
}

void python::runInterruptibly(std::function<void()> work) {
  auto interrupt = std::make_shared<std::atomic<bool>>(false);
  auto task =
      std::make_unique<Task>([interrupt, work = std::move(work)]() mutable {
        Compiling compiling(interrupt.get());
        unwrap(compiling.check());
        // What it owns is freed before the caller goes on.
        std::exchange(work, nullptr)();
      });
  std::future<void> done = task->get_future();
  // Only the main thread runs the handlers of signals.
  pthread_t worker = {};
  if (gettid() != getpid() || !startThread(task, worker)) {
    Unlocked unlocked;
    (*task)();
    return done.get();
  }

  auto finishes = [&] {
    Unlocked unlocked;
    return done.wait_for(std::chrono::milliseconds(20)) ==
           std::future_status::ready;
  };
  while (!finishes()) {
    if (PyErr_CheckSignals() != 0) {
      *interrupt = true;
      pthread_detach(worker);
      throw nanobind::python_error();
    }
  }
  pthread_join(worker, nullptr);
  done.get();
}
