//===- Protocol.h - Checks the order of a program's calls -----------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_PROTOCOL_H
#define LOGOS_LIB_TARGET_TENSIX_PROTOCOL_H

#include "Ordering.h"
#include "logos/Runtime/Tensix/Machine.h"

#include "llvm/Support/FormatVariadic.h"

namespace logos::tensix {

/// A machine that checks the invariants which hold whatever the pages contain:
/// 1, 2, 4 and 5. It keeps the clocks for its subclass, which checks the rest.
class ProtocolChecker : public sim::Machine {
public:
  explicit ProtocolChecker(const sim::Program &program);

  /// Runs the program, and then checks the state that it leaves.
  std::vector<sim::Fault> check();

protected:
  template <typename... Ts>
  void violate(Thread &thread, int invariant, const char *format,
               Ts &&...values) {
    fail(thread, llvm::formatv("breaks invariant {0}: {1}", invariant,
                               llvm::formatv(format, values...)));
  }

  const std::string &getName(int64_t buffer) const {
    return program.buffers[buffer].name;
  }
  /// These check that a page is inside what `core` has reserved, or that the
  /// thread has waited for.
  void requireReserved(Thread &thread, int64_t core, Page page);
  void requireWaited(Thread &thread, Page page);

  /// Is told of the pages that a thread pops.
  virtual void retire(Thread &thread, Page page) = 0;

  Ordering ordering;

private:
  /// One end of a circular buffer.
  struct End {
    std::optional<Role> owner;
    /// The pages that it has reserved, or waited for.
    int64_t window = 0;
    Ordering::Counter moves;
  };
  struct BufferState {
    End back, front;
    int64_t step = 0;
  };
  struct ThreadState {
    bool started = false, holdsDst = false, awaitsBarrier = false;
    /// The init in force, and its arguments.
    std::optional<sim::Opcode> init;
    Arguments initArguments = {};
    /// Where L1 accumulation, or the packer's mask, was last switched.
    const void *switchedAt = nullptr;
  };

  void observe(Thread &thread, sim::Opcode opcode,
               const Arguments &arguments) override;
  void observeQueue(Thread &thread, sim::Opcode opcode, int64_t buffer,
                    int64_t pages);
  void observeNoc(Thread &thread, sim::Opcode opcode,
                  const Arguments &arguments);
  void observeSemaphore(Thread &thread, sim::Opcode opcode,
                        const Arguments &arguments);
  void observeDst(Thread &thread, sim::Opcode opcode);
  void observeSetup(Thread &thread, sim::Opcode opcode,
                    const Arguments &arguments);
  void checkExit(Thread &thread);

  BufferState &getState(int64_t core, int64_t buffer) {
    return bufferStates[core * program.buffers.size() + buffer];
  }

  std::vector<BufferState> bufferStates;
  std::vector<ThreadState> threadStates;
  std::vector<Ordering::Semaphore> semaphoreStates;
};

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_PROTOCOL_H
