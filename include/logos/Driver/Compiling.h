//===- Compiling.h - Keeps fork, exit and interrupts out of a compilation -===//
//
// MLIR and LLVM have global locks, which a fork could copy while they are held,
// and global objects, which `exit` destroys under any thread that uses them.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_COMPILING_H
#define LOGOS_DRIVER_COMPILING_H

#include "llvm/Support/Error.h"

#include <atomic>

namespace mlir {
class PassManager;
} // namespace mlir

namespace logos {

/// While one lives, another thread's `fork` waits, and its `exit` interrupts
/// this thread and then waits. The driver makes its own, and they may nest.
class Compiling {
public:
  /// Setting `interrupt`, from any thread, makes the driver fail at the end of
  /// the pass that it is in.
  explicit Compiling(const std::atomic<bool> *interrupt = nullptr);
  Compiling(const Compiling &) = delete;
  Compiling &operator=(const Compiling &) = delete;
  ~Compiling();

  /// False if another thread is already in `exit`. Nothing of MLIR or LLVM may
  /// then be used, or even destroyed.
  bool isAdmitted() const;
  /// Fails if this thread is not admitted, or has been interrupted.
  llvm::Error check() const;

private:
  const std::atomic<bool> *outerInterrupt;
};

/// Whether this thread's compilation should give up.
bool isInterrupted();

/// Makes the passes fail once it should.
void stopWhenInterrupted(mlir::PassManager &pm);

} // namespace logos

#endif // LOGOS_DRIVER_COMPILING_H
