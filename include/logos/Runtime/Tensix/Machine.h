//===- Machine.h - The threads, queues and pointers of a grid -------------===//
//
// Runs five threads on each core, and leaves what a tile is to a subclass: bits
// for the simulator, and a symbol for the verifier.
//
// Nothing is done earlier than the program insists. A read lands at its barrier
// and a write leaves at its flush, so a missing one shows.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_TENSIX_MACHINE_H
#define LOGOS_RUNTIME_TENSIX_MACHINE_H

#include "logos/Runtime/Tensix/Program.h"

#include <optional>

namespace logos::tensix::sim {

class Machine {
public:
  explicit Machine(const Program &program);
  virtual ~Machine() = default;

  /// Returns nothing if every thread ends. Otherwise returns the first fault,
  /// or where the threads of one core are deadlocked. The outcome does not
  /// depend on the number of host threads.
  std::vector<Fault> run(int64_t hostThreads = 1);

protected:
  enum class Role { Reader, Unpack, Math, Pack, Writer };
  static constexpr int kRoles = 5;
  /// Src has two banks, each for the operands of one instruction.
  static constexpr int64_t kSrcBanks = 2, kSrcTiles = 17;

  using Arguments = std::array<int64_t, kMaxArguments>;

  /// A page of a circular buffer, counted from the buffer's start.
  struct Page {
    int64_t buffer = 0, index = 0;
  };

  /// A request to the NoC that has not been served yet.
  struct Transfer {
    Page page;
    /// Its other end: a page of a tensor, or else the same page of a core.
    int64_t tensor = -1, tensorPage = 0, core = 0;
    const void *origin = nullptr;
  };

  struct Thread {
    Role role = Role::Reader;
    /// Positions in `cores` and in `threads`.
    int64_t core = 0, id = 0;
    const Kernel *kernel = nullptr;
    size_t next = 0;
    std::vector<int64_t> registers;
    std::vector<Transfer> reads, writes;
    /// The origin of what it is doing.
    const void *origin = nullptr;
    std::optional<Fault> fault;
  };

  struct Queue {
    int64_t pushed = 0, popped = 0;
    int64_t back = 0, front = 0;
    /// The tiles packed since the last push.
    int64_t packed = 0;
  };

  struct Core {
    int64_t x = 0, y = 0;
    std::vector<Queue> queues;
    std::vector<int64_t> semaphores;
    /// Banks of Src that have been filled, and used up.
    int64_t filled = 0, drained = 0;
    /// Sections of Dst that have been committed, and released.
    int64_t committed = 0, released = 0;
    /// What the unpacker and the packer take their pages to be.
    Format srcA = Format::F32, srcB = Format::F32, packs = Format::F32;
    bool accumulates = false, masks = false;
  };

  /// Records the thread's first fault, which stops the machine.
  void fail(Thread &thread, const std::string &message);
  /// The other cores of the rectangle whose corner is the thread's.
  std::vector<int64_t> getReceivers(Thread &thread, int64_t width,
                                    int64_t height);

  /// Is told of each instruction that a thread is about to carry out.
  virtual void observe(Thread &thread, Opcode opcode,
                       const Arguments &arguments) {}

  // `src` and `dst` count the tiles of all of a core's banks or sections.
  virtual void read(Thread &thread, const Transfer &transfer) = 0;
  virtual void write(Thread &thread, const Transfer &transfer) = 0;
  virtual void send(Thread &thread, const Transfer &transfer) = 0;
  /// To a buffer of halves, it fills `to` and the page after.
  virtual void move(Thread &thread, Page from, Page to, bool spreads) = 0;
  virtual void unpack(Thread &thread, Page page, Format format, bool transpose,
                      int64_t src) = 0;
  virtual void multiply(Thread &thread, int64_t left, int64_t right,
                        int64_t dst) = 0;
  virtual void copy(Thread &thread, int64_t src, bool direct, int64_t dst) = 0;
  virtual void reduce(Thread &thread, Pool pool, int64_t src, int64_t scaler,
                      int64_t dst) = 0;
  virtual void apply(Thread &thread, Sfpu function,
                     std::span<const int64_t> inputs, uint32_t scalar,
                     int64_t dst) = 0;
  virtual void pack(Thread &thread, int64_t dst, Page page) = 0;
  virtual void clear(Thread &thread, int64_t dst) = 0;

  const Program &program;
  std::vector<Core> cores;
  std::vector<Thread> threads;

private:
  /// Runs some threads of a core until they all wait. Says whether any moved.
  bool advance(int64_t core, std::initializer_list<Role> roles);
  bool advanceCompute(int64_t hostThreads);
  bool step(Thread &thread);
  bool isReady(const Thread &thread, Opcode opcode,
               const Arguments &arguments) const;
  std::vector<Fault> describeDeadlock();

  void computeIndex(Thread &thread, const Instruction &instruction,
                    const Arguments &arguments);
  void moveQueue(Thread &thread, Opcode opcode, const Arguments &arguments);
  void runNoc(Thread &thread, Opcode opcode, const Arguments &arguments);
  void runUnpack(Thread &thread, Opcode opcode, const Arguments &arguments);
  void runMath(Thread &thread, Opcode opcode, const Arguments &arguments);
  void runPack(Thread &thread, Opcode opcode, const Arguments &arguments);

  /// These fail the thread, and return the first, if there is no such thing.
  Page getPage(Thread &thread, int64_t buffer, int64_t index);
  int64_t getDstTile(Thread &thread, int64_t slot);
};

} // namespace logos::tensix::sim

#endif // LOGOS_RUNTIME_TENSIX_MACHINE_H
