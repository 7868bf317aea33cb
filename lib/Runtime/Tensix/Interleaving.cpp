//===- Interleaving.cpp - Which thread runs, and when it waits ------------===//
//
// A round runs every reader and writer, one after another, and then the compute
// threads, which touch only their own core and so can run side by side.
//
//===----------------------------------------------------------------------===//

#include "logos/Runtime/Tensix/Machine.h"

#include <algorithm>
#include <atomic>
#include <thread>

using namespace logos::tensix::sim;

Machine::Machine(const Program &program) : program(program) {
  for (int64_t index = 0; index < program.gridX * program.gridY; ++index) {
    Core &core = cores.emplace_back();
    core.x = index % program.gridX;
    core.y = index / program.gridX;
    core.queues.resize(program.buffers.size());
    for (const Semaphore &semaphore : program.semaphores)
      core.semaphores.push_back(semaphore.initial);
    for (Role role :
         {Role::Reader, Role::Unpack, Role::Math, Role::Pack, Role::Writer}) {
      const Kernel &kernel = role == Role::Reader   ? program.reader
                             : role == Role::Writer ? program.writer
                                                    : program.compute;
      threads.push_back({.role = role,
                         .core = index,
                         .id = std::ssize(threads),
                         .kernel = &kernel,
                         .registers = kernel.registers});
    }
  }
}

void Machine::fail(Thread &thread, const std::string &message) {
  constexpr const char *kNames[] = {"reader", "unpack", "math", "pack",
                                    "writer"};
  const Core &core = cores[thread.core];
  if (!thread.fault)
    thread.fault = {thread.origin, message + ", on the " +
                                       kNames[static_cast<int>(thread.role)] +
                                       " thread of core (" +
                                       std::to_string(core.x) + ", " +
                                       std::to_string(core.y) + ")"};
}

bool Machine::isReady(const Thread &thread, Opcode opcode,
                      const Arguments &arguments) const {
  const Core &core = cores[thread.core];
  auto held = [&] {
    const Queue &queue = core.queues[arguments[0]];
    return queue.pushed - queue.popped;
  };
  switch (opcode) {
  case Opcode::ReserveBack:
    return program.buffers[arguments[0]].pages - held() >= arguments[1];
  case Opcode::WaitFront:
    return held() >= arguments[1];
  case Opcode::SemaphoreWait:
    return core.semaphores[arguments[0]] == arguments[1];
  case Opcode::Acquire:
    return core.committed - core.released < program.dstSections;
  case Opcode::Wait:
    return core.committed > core.released;
  case Opcode::Matmul:
  case Opcode::Copy:
  case Opcode::Reduce:
    return thread.role == Role::Math ? core.filled > core.drained
                                     : core.filled - core.drained < kSrcBanks;
  default:
    return true;
  }
}

bool Machine::step(Thread &thread) {
  if (thread.fault || thread.next == thread.kernel->code.size())
    return false;
  const Instruction &instruction = thread.kernel->code[thread.next];
  Opcode opcode = instruction.opcode;
  thread.origin = instruction.origin;
  Arguments arguments;
  for (int i = 0; i < kMaxArguments; ++i)
    arguments[i] = thread.registers[instruction.registers[i]];
  if (opcode <= Opcode::JumpUnless) {
    ++thread.next;
    computeIndex(thread, instruction, arguments);
    return true;
  }

  // The three compute threads run one kernel, and each skips the others' calls.
  auto takesPart = [&] {
    switch (opcode) {
    case Opcode::WaitFront:
    case Opcode::PopFront:
    case Opcode::UnpackFormat:
      return thread.role == Role::Unpack;
    case Opcode::Acquire:
    case Opcode::Commit:
    case Opcode::Sfpu:
      return thread.role == Role::Math;
    case Opcode::MatmulInit:
    case Opcode::Matmul:
    case Opcode::CopyInit:
    case Opcode::Copy:
    case Opcode::Reduce:
      return thread.role != Role::Pack;
    case Opcode::Startup:
    case Opcode::ReduceInit:
      return true;
    default:
      return thread.role == Role::Pack;
    }
  };
  bool movesData = thread.role == Role::Reader || thread.role == Role::Writer;
  if (!movesData && !takesPart()) {
    ++thread.next;
    return true;
  }
  if (!isReady(thread, opcode, arguments))
    return false;

  ++thread.next;
  observe(thread, opcode, arguments);
  if (opcode <= Opcode::PopFront)
    moveQueue(thread, opcode, arguments);
  else if (movesData)
    runNoc(thread, opcode, arguments);
  else if (thread.role == Role::Unpack)
    runUnpack(thread, opcode, arguments);
  else if (thread.role == Role::Math)
    runMath(thread, opcode, arguments);
  else
    runPack(thread, opcode, arguments);
  return true;
}

bool Machine::advance(int64_t core, std::initializer_list<Role> roles) {
  for (bool moved = false;; moved = true) {
    bool stepped = false;
    for (Role role : roles)
      while (step(threads[core * kRoles + static_cast<int>(role)]))
        stepped = true;
    if (!stepped)
      return moved;
  }
}

bool Machine::advanceCompute(int64_t hostThreads) {
  std::atomic<size_t> nextCore = 0;
  std::atomic<bool> moved = false;
  auto work = [&] {
    for (size_t core = nextCore++; core < cores.size(); core = nextCore++)
      if (advance(core, {Role::Unpack, Role::Math, Role::Pack}))
        moved = true;
  };
  {
    std::vector<std::jthread> helpers;
    for (int64_t i = 1; i < std::min(hostThreads, std::ssize(cores)); ++i)
      helpers.emplace_back(work);
    work();
  }
  return moved;
}

std::vector<Fault> Machine::describeDeadlock() {
  std::vector<Fault> faults;
  int64_t stuckCore = -1;
  for (Thread &thread : threads) {
    if (thread.next == thread.kernel->code.size() ||
        (stuckCore >= 0 && thread.core != stuckCore))
      continue;
    fail(thread, stuckCore < 0 ? "deadlocks: it waits for ever" : "waits too");
    faults.push_back(*thread.fault);
    stuckCore = thread.core;
  }
  return faults;
}

std::vector<Fault> Machine::run(int64_t hostThreads) {
  for (bool moved = true; moved;) {
    moved = false;
    for (int64_t core = 0; core < std::ssize(cores); ++core)
      moved |= advance(core, {Role::Reader, Role::Writer});
    moved |= advanceCompute(hostThreads);
    for (const Thread &thread : threads)
      if (thread.fault)
        return {*thread.fault};
  }
  return describeDeadlock();
}
