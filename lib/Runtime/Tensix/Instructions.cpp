//===- Instructions.cpp - What each instruction does to the machine -------===//

#include "logos/Runtime/Tensix/Machine.h"

#include <algorithm>
#include <limits>
#include <utility>

using namespace logos::tensix::sim;
using std::to_string;

Machine::Page Machine::getPage(Thread &thread, int64_t buffer, int64_t index) {
  const CircularBuffer &described = program.buffers[buffer];
  if (index < described.pages)
    return {buffer, index};
  fail(thread, "page " + to_string(index) + " is past the end of '" +
                   described.name + "', which has " +
                   to_string(described.pages));
  return {buffer, 0};
}

int64_t Machine::getDstTile(Thread &thread, int64_t slot) {
  if (slot >= program.dstTiles) {
    fail(thread, "Dst holds " + to_string(program.dstTiles) +
                     " tiles, but this uses tile " + to_string(slot));
    return 0;
  }
  const Core &core = cores[thread.core];
  int64_t turn = thread.role == Role::Math ? core.committed : core.released;
  return turn % program.dstSections * program.dstTiles + slot;
}

std::vector<int64_t> Machine::getReceivers(Thread &thread, int64_t width,
                                           int64_t height) {
  const Core &core = cores[thread.core];
  std::vector<int64_t> receivers;
  if (core.x + width > program.gridX || core.y + height > program.gridY)
    fail(thread, "the multicast leaves the grid");
  else
    for (int64_t i = 1; i < width * height; ++i)
      receivers.push_back(thread.core + i / width * program.gridX + i % width);
  return receivers;
}

void Machine::computeIndex(Thread &thread, const Instruction &instruction,
                           const Arguments &arguments) {
  int64_t x = arguments[1], y = arguments[2], result = 0;
  switch (instruction.opcode) {
  case Opcode::Add:
    result = x + y;
    break;
  case Opcode::Mul:
    result = x * y;
    break;
  case Opcode::Div:
  case Opcode::Rem:
    if (y == 0)
      return fail(thread, "division by zero");
    result = instruction.opcode == Opcode::Div ? x / y : x % y;
    break;
  case Opcode::Min:
    result = std::min(x, y);
    break;
  case Opcode::Less:
    result = x < y;
    break;
  case Opcode::Equal:
    result = x == y;
    break;
  case Opcode::CoreX:
    result = cores[thread.core].x;
    break;
  case Opcode::CoreY:
    result = cores[thread.core].y;
    break;
  default:
    if (arguments[0] == 0)
      thread.next = arguments[1];
    return;
  }
  if (result > std::numeric_limits<int32_t>::max())
    return fail(thread, "an index outgrows 31 bits");
  thread.registers[instruction.registers[0]] = result;
}

void Machine::moveQueue(Thread &thread, Opcode opcode,
                        const Arguments &arguments) {
  Queue &queue = cores[thread.core].queues[arguments[0]];
  // A pointer wraps only if it lands exactly on the end.
  auto advance = [&](int64_t &pointer, int64_t &count) {
    count += arguments[1];
    pointer += arguments[1];
    if (pointer == program.buffers[arguments[0]].pages)
      pointer = 0;
  };
  if (opcode == Opcode::PushBack) {
    advance(queue.back, queue.pushed);
    queue.packed = 0;
  } else if (opcode == Opcode::PopFront) {
    advance(queue.front, queue.popped);
  }
}

void Machine::runNoc(Thread &thread, Opcode opcode,
                     const Arguments &arguments) {
  Core &core = cores[thread.core];
  int64_t subject = arguments[0];
  auto request = [&](int64_t pointer, std::vector<Transfer> &pending) {
    int64_t tensor = arguments[2], page = arguments[3];
    int64_t pages = program.getType(tensor).getNumPages();
    if (page >= pages)
      return fail(thread, "page " + to_string(page) +
                              " is past the end of a tensor that has " +
                              to_string(pages));
    pending.push_back({getPage(thread, subject, pointer + arguments[1]), tensor,
                       page, thread.core, thread.origin});
  };

  switch (opcode) {
  case Opcode::Read:
    return request(core.queues[subject].back, thread.reads);
  case Opcode::Write:
    return request(core.queues[subject].front, thread.writes);
  case Opcode::Multicast:
    for (int64_t receiver : getReceivers(thread, arguments[2], arguments[3]))
      for (int64_t i = 0; i < arguments[1]; ++i)
        thread.writes.push_back(
            {.page = getPage(thread, subject, core.queues[subject].back + i),
             .core = receiver,
             .origin = thread.origin});
    return;
  case Opcode::Move: {
    int64_t target = arguments[1], back = core.queues[target].back;
    getPage(thread, target,
            back + (program.buffers[target].format == Format::U16));
    Page from = getPage(thread, subject, core.queues[subject].front);
    if (!thread.fault)
      move(thread, from, {target, back}, arguments[2] != 0);
    return;
  }
  case Opcode::ReadBarrier:
    for (const Transfer &transfer : std::exchange(thread.reads, {})) {
      thread.origin = transfer.origin;
      read(thread, transfer);
    }
    return;
  case Opcode::WritesFlushed:
  case Opcode::WriteBarrier:
    for (const Transfer &transfer : std::exchange(thread.writes, {})) {
      thread.origin = transfer.origin;
      transfer.tensor < 0 ? send(thread, transfer) : write(thread, transfer);
    }
    return;
  case Opcode::SemaphoreSet:
    core.semaphores[subject] = arguments[1];
    return;
  case Opcode::SemaphoreInc:
    if (arguments[1] >= program.gridX || arguments[2] >= program.gridY)
      return fail(thread, "the semaphore's core is outside the grid");
    ++cores[arguments[2] * program.gridX + arguments[1]].semaphores[subject];
    return;
  case Opcode::SemaphoreMulticast:
    for (int64_t receiver : getReceivers(thread, arguments[1], arguments[2]))
      cores[receiver].semaphores[subject] = core.semaphores[subject];
    return;
  default:
    return;
  }
}

void Machine::runUnpack(Thread &thread, Opcode opcode,
                        const Arguments &arguments) {
  Core &core = cores[thread.core];
  int64_t src = core.filled % kSrcBanks * kSrcTiles;
  auto load = [&](int64_t buffer, int64_t index, Format format,
                  bool transpose = false) {
    unpack(thread, getPage(thread, buffer, core.queues[buffer].front + index),
           format, transpose, src++);
  };

  switch (opcode) {
  case Opcode::Startup:
  case Opcode::UnpackFormat:
    core.srcA = program.buffers[arguments[0]].format;
    core.srcB = program.buffers[arguments[1]].format;
    return;
  case Opcode::Matmul: {
    auto [in0, in1, transpose, rows, columns, stride, i0, i1, slot] = arguments;
    if (rows * columns > program.dstTiles)
      return static_cast<void>(getDstTile(thread, rows * columns - 1));
    for (int64_t row = 0; row < rows; ++row)
      load(in0, i0 + row * stride, core.srcB);
    for (int64_t column = 0; column < columns; ++column)
      load(in1, i1 + column, core.srcA, transpose);
    break;
  }
  case Opcode::Copy:
    load(arguments[0], arguments[1], core.srcA);
    break;
  case Opcode::Reduce: {
    // A row sum is a matrix product, whose left operand comes through SrcB.
    bool isSum = static_cast<Pool>(arguments[2]) == Pool::Sum;
    load(arguments[0], 0, isSum ? core.srcB : core.srcA);
    load(arguments[1], 0, isSum ? core.srcA : core.srcB);
    break;
  }
  default:
    return;
  }
  core.filled += !thread.fault;
}

void Machine::runMath(Thread &thread, Opcode opcode,
                      const Arguments &arguments) {
  Core &core = cores[thread.core];
  int64_t src = core.drained % kSrcBanks * kSrcTiles;
  switch (opcode) {
  case Opcode::Commit:
    ++core.committed;
    return;
  case Opcode::Sfpu: {
    auto function = static_cast<Sfpu>(arguments[0]);
    int64_t inputs[3];
    for (int i = 0; i < countInputs(function); ++i)
      inputs[i] = getDstTile(thread, arguments[3 + i]);
    return apply(thread, function, std::span(inputs, countInputs(function)),
                 static_cast<uint32_t>(arguments[1]),
                 getDstTile(thread, arguments[2]));
  }
  case Opcode::Matmul: {
    int64_t rows = arguments[3], columns = arguments[4], slot = arguments[8];
    for (int64_t i = 0; i < rows * columns; ++i)
      multiply(thread, src + i / columns, src + rows + i % columns,
               getDstTile(thread, slot + i));
    break;
  }
  case Opcode::Copy:
    copy(thread, src, program.buffers[arguments[0]].keepsBits(),
         getDstTile(thread, arguments[2]));
    break;
  case Opcode::Reduce:
    reduce(thread, static_cast<Pool>(arguments[2]), src, src + 1,
           getDstTile(thread, arguments[3]));
    break;
  default:
    return;
  }
  ++core.drained;
}

void Machine::runPack(Thread &thread, Opcode opcode,
                      const Arguments &arguments) {
  Core &core = cores[thread.core];
  switch (opcode) {
  case Opcode::Startup:
  case Opcode::PackFormat:
    core.packs =
        program.buffers[arguments[opcode == Opcode::Startup ? 2 : 0]].format;
    return;
  case Opcode::L1Acc:
    core.accumulates = arguments[0] != 0;
    return;
  case Opcode::ReduceInit:
  case Opcode::ReduceUninit:
    core.masks = opcode == Opcode::ReduceInit;
    return;
  case Opcode::Pack: {
    Queue &queue = core.queues[arguments[0]];
    return pack(thread, getDstTile(thread, arguments[1]),
                getPage(thread, arguments[0], queue.back + queue.packed++));
  }
  case Opcode::Release:
    for (int64_t slot = 0; slot < program.dstTiles; ++slot)
      clear(thread, getDstTile(thread, slot));
    ++core.released;
    return;
  default:
    return;
  }
}
