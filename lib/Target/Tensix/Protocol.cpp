//===- Protocol.cpp - Checks the order of a program's calls ---------------===//

#include "Protocol.h"

using namespace logos::tensix;
using sim::Opcode;

ProtocolChecker::ProtocolChecker(const sim::Program &program)
    : Machine(program), ordering(threads.size()),
      bufferStates(cores.size() * program.buffers.size()),
      threadStates(threads.size()),
      semaphoreStates(cores.size() * program.semaphores.size()) {}

void ProtocolChecker::requireReserved(Thread &thread, int64_t core, Page page) {
  int64_t offset = page.index - cores[core].queues[page.buffer].back;
  if (offset < 0 || offset >= getState(core, page.buffer).back.window)
    violate(thread, 2, "it writes a page of '{0}' that {1} not reserved",
            getName(page.buffer),
            core == thread.core ? "is" : "a receiver has");
}

void ProtocolChecker::requireWaited(Thread &thread, Page page) {
  const End &front = getState(thread.core, page.buffer).front;
  int64_t offset = page.index - cores[thread.core].queues[page.buffer].front;
  if (front.owner != thread.role || offset >= front.window)
    violate(thread, 2, "it reads a page of '{0}' that it has not waited for",
            getName(page.buffer));
}

void ProtocolChecker::observeQueue(Thread &thread, Opcode opcode,
                                   int64_t buffer, int64_t pages) {
  BufferState &state = getState(thread.core, buffer);
  const Queue &queue = cores[thread.core].queues[buffer];
  int64_t size = program.buffers[buffer].pages;
  bool produces = opcode == Opcode::ReserveBack || opcode == Opcode::PushBack;
  End &own = produces ? state.back : state.front;
  End &other = produces ? state.front : state.back;
  if (own.owner.value_or(thread.role) != thread.role)
    return violate(thread, 1, "two threads {0} '{1}'",
                   produces ? "fill" : "empty", getName(buffer));
  own.owner = thread.role;

  if (opcode == Opcode::ReserveBack || opcode == Opcode::WaitFront) {
    own.window = std::max(own.window, pages);
    return ordering.await(thread.id, other.moves,
                          pages +
                              (produces ? queue.pushed - size : queue.popped));
  }

  if (size % pages != 0 || (state.step != 0 && state.step != pages))
    violate(thread, 1, "'{0}' needs one step that divides its {1} pages",
            getName(buffer), size);
  if (pages > own.window)
    violate(thread, 2, "it {0} {1} page(s) of '{2}', having {3} {4}",
            produces ? "pushes" : "pops", pages, getName(buffer),
            produces ? "reserved" : "waited for", own.window);
  if (llvm::any_of(produces ? thread.reads : thread.writes,
                   [&](const Transfer &t) { return t.page.buffer == buffer; }))
    violate(thread, 2,
            produces ? "it pushes '{0}' before its reads have landed"
                     : "it pops '{0}' before its writes have left",
            getName(buffer));
  for (int64_t i = 0; i < pages && !produces && !thread.fault; ++i)
    retire(thread, {buffer, queue.front + i});
  state.step = pages;
  own.window -= pages;
  ordering.raise(thread.id, own.moves,
                 pages + (produces ? queue.pushed : queue.popped));
}

void ProtocolChecker::observeSemaphore(Thread &thread, Opcode opcode,
                                       const Arguments &arguments) {
  auto on = [&](int64_t core) -> Ordering::Semaphore & {
    return semaphoreStates[core * program.semaphores.size() + arguments[0]];
  };
  bool ordered = true;
  if (opcode == Opcode::SemaphoreWait) {
    ordering.await(thread.id, on(thread.core));
  } else if (opcode == Opcode::SemaphoreSet) {
    ordered = ordering.set(thread.id, on(thread.core));
  } else if (opcode == Opcode::SemaphoreMulticast) {
    for (int64_t core : getReceivers(thread, arguments[1], arguments[2]))
      ordered &= ordering.set(thread.id, on(core));
  } else if (arguments[1] < program.gridX && arguments[2] < program.gridY) {
    ordered = ordering.increment(
        thread.id, on(arguments[2] * program.gridX + arguments[1]));
  }
  if (!ordered)
    violate(thread, 1, "it races with another use of the semaphore '{0}'",
            program.semaphores[arguments[0]].name);
  if (llvm::any_of(thread.writes, [](auto &write) { return write.tensor < 0; }))
    violate(thread, 2, "it may overtake a multicast that is not flushed");
}

void ProtocolChecker::observeNoc(Thread &thread, Opcode opcode,
                                 const Arguments &arguments) {
  bool &awaitsBarrier = threadStates[thread.id].awaitsBarrier;
  const std::vector<Queue> &queues = cores[thread.core].queues;
  int64_t buffer = arguments[0];
  switch (opcode) {
  case Opcode::Read:
    return requireReserved(thread, thread.core,
                           {buffer, queues[buffer].back + arguments[1]});
  case Opcode::Write:
    awaitsBarrier = true;
    return requireWaited(thread, {buffer, queues[buffer].front + arguments[1]});
  case Opcode::Multicast:
    awaitsBarrier = true;
    if (!thread.reads.empty())
      violate(thread, 2, "it sends pages before their reads have landed");
    return requireReserved(thread, thread.core,
                           {buffer, queues[buffer].back + arguments[1] - 1});
  case Opcode::Move:
    if (!thread.reads.empty() || !thread.writes.empty())
      violate(thread, 2, "it moves a page while transfers are under way");
    return requireWaited(thread, {buffer, queues[buffer].front});
  case Opcode::WriteBarrier:
    awaitsBarrier = false;
    return;
  case Opcode::ReadBarrier:
  case Opcode::WritesFlushed:
    return;
  default:
    return observeSemaphore(thread, opcode, arguments);
  }
}

void ProtocolChecker::observeDst(Thread &thread, Opcode opcode) {
  bool &holds = threadStates[thread.id].holdsDst;
  bool takes = opcode == Opcode::Acquire || opcode == Opcode::Wait;
  bool gives = opcode == Opcode::Commit || opcode == Opcode::Release;
  bool uses = thread.role != Role::Unpack &&
              llvm::is_contained({Opcode::Matmul, Opcode::Copy, Opcode::Reduce,
                                  Opcode::Sfpu, Opcode::Pack},
                                 opcode);
  if (takes ? holds : (gives || uses) && !holds)
    violate(thread, 5,
            "Dst's order is acquire, math, commit, wait, pack, release");
  holds = takes || (holds && !gives);
}

void ProtocolChecker::observeSetup(Thread &thread, Opcode opcode,
                                   const Arguments &arguments) {
  ThreadState &state = threadStates[thread.id];
  if (state.started == (opcode == Opcode::Startup))
    violate(thread, 5, "a compute kernel begins with one tensix.startup");
  state.started = true;
  auto requireInit = [&](Opcode init, int shared) {
    if (state.init != init ||
        !std::equal(arguments.begin(), arguments.begin() + shared,
                    state.initArguments.begin()))
      violate(thread, 5, "its own init is not the one in force");
  };

  switch (opcode) {
  case Opcode::ReduceInit:
    state.switchedAt = thread.origin;
    [[fallthrough]];
  case Opcode::MatmulInit:
  case Opcode::CopyInit:
    state.init = opcode;
    state.initArguments = arguments;
    return;
  case Opcode::UnpackFormat:
  case Opcode::Sfpu:
    return state.init.reset();
  case Opcode::Matmul:
    return requireInit(Opcode::MatmulInit, 6);
  case Opcode::Copy:
    return requireInit(Opcode::CopyInit, 1);
  case Opcode::Reduce:
    return requireInit(Opcode::ReduceInit, 3);
  case Opcode::L1Acc:
    state.switchedAt = thread.origin;
    return;
  case Opcode::PackFormat:
    if (cores[thread.core].accumulates)
      violate(thread, 4, "the packer's format changes under L1 accumulation");
    return;
  default:
    return;
  }
}

void ProtocolChecker::observe(Thread &thread, Opcode opcode,
                              const Arguments &arguments) {
  if (opcode <= Opcode::PopFront)
    return observeQueue(thread, opcode, arguments[0], arguments[1]);
  if (opcode < Opcode::Startup)
    return observeNoc(thread, opcode, arguments);
  observeSetup(thread, opcode, arguments);
  observeDst(thread, opcode);
}

void ProtocolChecker::checkExit(Thread &thread) {
  const Core &core = cores[thread.core];
  const ThreadState &state = threadStates[thread.id];
  thread.origin = nullptr;
  for (auto [buffer, queue] : llvm::enumerate(core.queues))
    if (queue.pushed != queue.popped &&
        getState(thread.core, buffer).back.owner == thread.role)
      violate(thread, 1, "{0} page(s) of '{1}' are pushed and {2} popped",
              queue.pushed, getName(buffer), queue.popped);
  if (!thread.reads.empty() || state.awaitsBarrier)
    violate(thread, 2, "a kernel ends without a barrier for its transfers");
  if (state.holdsDst || core.committed != core.released)
    violate(thread, 5, "Dst is not released at exit");
  thread.origin = state.switchedAt;
  if (thread.role == Role::Pack && (core.accumulates || core.masks))
    violate(thread, 4, "{0} is left on for the next kernel",
            core.accumulates ? "L1 accumulation" : "the packer's mask");
}

std::vector<sim::Fault> ProtocolChecker::check() {
  if (std::vector<sim::Fault> faults = run(); !faults.empty())
    return faults;
  for (Thread &thread : threads) {
    checkExit(thread);
    if (thread.fault)
      return {*thread.fault};
  }
  return {};
}
