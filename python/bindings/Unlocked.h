//===- Unlocked.h - Work without the GIL ----------------------------------===//

#ifndef LOGOS_PYTHON_BINDINGS_UNLOCKED_H
#define LOGOS_PYTHON_BINDINGS_UNLOCKED_H

#include "Bindings.h"

#include <functional>

namespace logos::python {

/// Releases the GIL while it lives. A daemon thread whose interpreter has ended
/// meanwhile waits in the destructor for the process to exit.
class Unlocked {
public:
  Unlocked() : state(PyEval_SaveThread()) {}
  Unlocked(const Unlocked &) = delete;
  ~Unlocked();

private:
  PyThreadState *state;
};

/// Runs a compilation without the GIL. If a signal's handler raises, as that of
/// Ctrl-C does, so does this, and `work` is left to stop by itself. It must
/// therefore own all that it uses, and that can be no Python object.
void runInterruptibly(std::function<void()> work);

/// The same for work that has a result.
template <typename Work>
auto computeInterruptibly(Work work) {
  auto result = std::make_shared<std::optional<decltype(work())>>();
  runInterruptibly(
      [result, work = std::move(work)] { result->emplace(work()); });
  return std::move(**result);
}

} // namespace logos::python

#endif // LOGOS_PYTHON_BINDINGS_UNLOCKED_H
