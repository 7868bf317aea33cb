//===- Session.cpp - Runs a launch plan on arrays of the host -------------===//

#include "logos/Runtime/CUDA/Session.h"

#include <cstring>

using namespace logos::cuda;

Session::Session(LaunchPlan plan, std::unique_ptr<Device> device)
    : plan(std::move(plan)), device(std::move(device)),
      parameters(this->plan.parameters.size()), copies(parameters) {}

void Session::reserve(Memory &memory, uint64_t bytes) {
  if (bytes == 0 || (memory.address != 0 && memory.bytes >= bytes))
    return;
  device->release(memory);
  memory = device->allocate(bytes);
}

Memory Session::find(const Place &place, Memory workspace) const {
  auto within = [&](Memory arena) {
    return Memory{arena.address + place.offset, place.bytes};
  };
  switch (place.arena) {
  case Place::Arena::Parameter:
    return parameters[place.parameter];
  case Place::Arena::Status:
    return status;
  case Place::Arena::Constants:
    return within(constants);
  case Place::Arena::Packed:
    return within(packed);
  case Place::Arena::Workspace:
    break;
  }
  return within(workspace);
}

void Session::launchAll(Phase phase, Memory workspace) {
  std::vector<Memory> arguments;
  for (const Launch &launch : plan.at(phase).launches) {
    arguments.clear();
    for (const Place &place : launch.arguments)
      arguments.push_back(find(place, workspace));
    device->launch(launch, arguments);
  }
}

/// Kernels take arrays that are aligned to their widest load.
static bool isUsable(const CallArray &array) {
  return array.bytes == 0 ||
         (array.isOnDevice && reinterpret_cast<uint64_t>(array.data) % 16 == 0);
}

void Session::stage(size_t number, const CallArray &array) {
  const LaunchPlan::Parameter &parameter = plan.parameters[number];
  auto address = reinterpret_cast<uint64_t>(array.data);
  Memory &memory = parameters[number] = {address, array.bytes};
  if (isUsable(array))
    return;
  reserve(copies[number], array.bytes);
  memory.address = copies[number].address;
  if (parameter.isResult) {
    device->discard(memory);
  } else if (parameter.isExtents) {
    // These neither wait nor leave the address of the host's array in a graph.
    for (uint64_t at = 0; at < array.bytes; at += sizeof(uint32_t)) {
      uint32_t word = 0;
      std::memcpy(&word, static_cast<char *>(array.data) + at, sizeof word);
      device->fill({memory.address + at, sizeof word}, word);
    }
  } else if (array.isOnDevice) {
    device->copy(memory, address);
  } else {
    device->upload(memory, array.data);
  }
}

std::string Session::readStatus() {
  int32_t code = 0;
  device->download(&code, status);
  if (device->hasFailed() || code == 0)
    return device->takeError();
  return size_t(code) <= plan.failures.size() ? plan.failures[code - 1]
                                              : "the status is corrupt";
}

std::string Session::run(Phase phase, std::span<const CallArray> arrays,
                         uint64_t stream) {
  std::scoped_lock lock(turn);
  if (phase == Phase::Run && plan.hasStationary() && !isPrepared)
    return "the stationary arguments have not been prepared";
  // That handle names another stream in each thread.
  constexpr uint64_t kPerThread = 2;
  bool changesStream =
      std::exchange(device->stream, stream) != stream || stream == kPerThread;
  bool isCapturing = device->isCapturing();
  // Calls share the workspace, and the earlier stream may be gone.
  if (changesStream && !isCapturing)
    device->finishAll();

  std::vector<size_t> used;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const LaunchPlan::Parameter &parameter = plan.parameters[i];
    // A call that is captured cannot allocate.
    if (phase == Phase::Load && parameter.isExtents)
      reserve(copies[i], parameter.bytes);
    if (phase != (parameter.isStationary ? Phase::Prepare : Phase::Run))
      continue;
    if (isCapturing && !parameter.isExtents && !isUsable(arrays[i]))
      return "a call that is captured in a graph takes only arrays that are "
             "on the GPU, and aligned to 16 bytes";
    used.push_back(i);
  }
  reserve(constants, plan.constantBytes);
  reserve(packed, plan.packedBytes);
  reserve(runWorkspace, plan.at(Phase::Run).workspaceBytes);
  if (phase == Phase::Load && !plan.failures.empty()) {
    reserve(status, sizeof(int32_t));
    device->fill(status, 0);
  }
  if (phase == Phase::Load && !plan.constants.empty())
    device->upload({constants.address, plan.constants.size()},
                   plan.constants.data());
  for (size_t i : used) {
    stage(i, arrays[i]);
    if (auto at = plan.parameters[i].packedAt; at && arrays[i].bytes != 0)
      device->copy({packed.address + *at, arrays[i].bytes},
                   parameters[i].address);
  }

  // Only the last phase is repeated often enough to keep its memory.
  Memory temporary;
  if (phase != Phase::Run)
    reserve(temporary, plan.at(phase).workspaceBytes);
  device->discard(runWorkspace);
  readBefore = device->countBytesRead();
  launchAll(phase, phase == Phase::Run ? runWorkspace : temporary);
  std::string failure =
      plan.at(phase).canFail && !isCapturing ? readStatus() : "";

  for (size_t i : used) {
    const CallArray &array = arrays[i];
    if (!failure.empty() || !plan.parameters[i].isWritten || isUsable(array))
      continue;
    if (array.isOnDevice)
      device->copy({reinterpret_cast<uint64_t>(array.data), array.bytes},
                   parameters[i].address);
    else
      device->download(array.data, parameters[i]);
  }
  if (phase != Phase::Run) {
    device->finish();
    device->release(temporary);
    for (size_t i : used)
      device->release(std::exchange(copies[i], {}));
  }
  if (phase == Phase::Prepare)
    isPrepared = failure.empty() && !device->hasFailed();
  return failure + device->takeError();
}

std::string Session::wait(uint64_t stream) {
  std::scoped_lock lock(turn);
  uint64_t latest = std::exchange(device->stream, stream);
  device->finish();
  std::string failure =
      plan.at(Phase::Run).canFail ? readStatus() : device->takeError();
  device->stream = latest;
  return failure;
}

std::optional<uint64_t> Session::countBytesRead() {
  std::scoped_lock lock(turn);
  return readBefore ? std::optional(*device->countBytesRead() - *readBefore)
                    : std::nullopt;
}
