//===- Workgroup.cpp - Runs the threads of a launch, a group at a time ----===//

#include "Workgroup.h"

#include <algorithm>

using namespace logos::cuda;
using namespace logos::cuda::emulator;

static thread_local Workgroup *runningGroup = nullptr;

void emulator::execute(int32_t instruction, int32_t site, uint32_t *registers) {
  runningGroup->execute(getInstruction(instruction), site, registers);
}

void emulator::access(uint64_t address, uint64_t bytes, int32_t alignment,
                      int32_t writes) {
  runningGroup->access({address, bytes, writes != 0}, alignment);
}

void emulator::divide(int32_t isUndefined) {
  if (isUndefined)
    runningGroup->stop("divides an integer by zero, or overflows in doing so");
}

/// Digit `axis` of `number`, whose bases are `sizes`.
static uint32_t getCoordinate(uint64_t number, std::array<uint32_t, 3> sizes,
                              int axis) {
  for (int i = 0; i < axis; ++i)
    number /= sizes[i];
  return number % sizes[axis];
}

void Workgroup::execute(const Instruction &instruction, int32_t site,
                        uint32_t *registers) {
  switch (instruction.kind) {
  case Instruction::Kind::ThreadId:
    *registers = getCoordinate(current, launch->block, instruction.axis);
    return;
  case Instruction::Kind::BlockDim:
    *registers = launch->block[instruction.axis];
    return;
  case Instruction::Kind::BlockId:
    *registers = getCoordinate(group, launch->grid, instruction.axis);
    return;
  case Instruction::Kind::GridDim:
    *registers = launch->grid[instruction.axis];
    return;
  case Instruction::Kind::LaneId:
    *registers = current % kLanes;
    return;
  case Instruction::Kind::Barrier:
  case Instruction::Kind::Collective:
    Thread &thread = threads[current];
    thread.instruction = &instruction;
    thread.site = site;
    thread.registers = registers;
    thread.fiber.suspend();
  }
}

Complaint Workgroup::check(const Access &access, int32_t alignment) {
  if ((access.address & (alignment - 1)) != 0)
    return "makes an access that is not aligned to " +
           std::to_string(alignment) + " bytes";
  for (const auto &[memory, allocation] : arguments)
    if (access.isWithin(memory))
      return allocation->record(access, (group * size + current) % ~0U + 1);
  for (SharedShadow &variable : shared)
    if (access.isWithin(variable.memory))
      return variable.record(access, current, interval, firstInterval);
  return std::string(access.writes ? "writes" : "reads") +
         " out of the bounds of its buffers";
}

void Workgroup::access(const Access &access, int32_t alignment) {
  if (Complaint complaint = check(access, alignment))
    stop(std::move(*complaint));
}

void Workgroup::stop(std::string complaint) {
  // The fiber is never resumed, so its stack must be left owning nothing.
  fault = std::move(complaint);
  threads[current].fiber.suspend();
}

bool Workgroup::checkTogether(int first, int end) {
  for (int i = first + 1; i < end && !fault; ++i) {
    const Thread &a = threads[first], &b = threads[i];
    if (a.instruction == b.instruction && (!a.instruction || a.site == b.site))
      continue;
    current = a.instruction ? first : i;
    fault = "waits at " + std::string(threads[current].instruction->name) +
            ", which thread " + std::to_string(first + i - current) +
            " does not reach";
  }
  return !fault;
}

/// Runs a warp up to its next barrier, or to its end.
void Workgroup::runWarp(int first) {
  int end = std::min(first + kLanes, size);
  while (true) {
    for (current = first; current < end; ++current) {
      threads[current].fiber.resume();
      if (fault)
        return;
    }
    const Instruction *instruction = threads[first].instruction;
    if (!checkTogether(first, end) || !instruction || !instruction->run)
      return;
    if (end - first < kLanes) {
      current = first;
      fault = "needs a whole warp for " + std::string(instruction->name);
      return;
    }
    WarpRegisters registers;
    for (int lane = 0; lane < kLanes; ++lane)
      registers[lane] = threads[first + lane].registers;
    instruction->run(registers);
  }
}

void Workgroup::runGroup() {
  firstInterval = interval + 1;
  int warps = (size + kLanes - 1) / kLanes;
  do {
    ++interval;
    // No order of warps is promised, so every other workgroup runs backwards.
    for (int warp = 0; warp < warps && !fault; ++warp)
      runWarp((group % 2 == 0 ? warp : warps - 1 - warp) * kLanes);
  } while (checkTogether(0, size) && threads[0].instruction);
}

Complaint Workgroup::run(const Launch &newLaunch, Code::Thread newCode,
                         std::span<const Argument> newArguments) {
  launch = &newLaunch;
  code = newCode;
  arguments = newArguments;
  addresses.clear();
  for (const Argument &argument : arguments)
    addresses.push_back(argument.memory.address);
  size = int(launch->block[0] * launch->block[1] * launch->block[2]);
  while (int(threads.size()) < size)
    threads.emplace_back([this] {
      while (true) {
        code(addresses.data());
        threads[current].instruction = nullptr;
        threads[current].fiber.suspend();
      }
    });

  runningGroup = this;
  uint64_t groups =
      uint64_t(launch->grid[0]) * launch->grid[1] * launch->grid[2];
  for (group = 0; group < groups; ++group) {
    runGroup();
    if (!fault)
      continue;
    threads.clear();
    return "thread " + std::to_string(current) + " of workgroup " +
           std::to_string(group) + " " + *std::exchange(fault, std::nullopt);
  }
  return std::nullopt;
}
