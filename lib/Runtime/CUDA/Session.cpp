//===- Session.cpp - Runs a launch plan on arrays of the host -------------===//

#include "logos/Runtime/CUDA/Session.h"

using namespace logos::cuda;

Session::Session(LaunchPlan plan, std::unique_ptr<Device> device)
    : plan(std::move(plan)), device(std::move(device)),
      parameters(this->plan.parameters.size()) {}

void Session::allocateOnce(Memory &memory, uint64_t bytes) {
  if (memory.address == 0 && bytes != 0)
    memory = device->allocate(bytes);
}

Memory Session::find(const Place &place, Memory workspace) const {
  auto within = [&](Memory arena) {
    return Memory{arena.address + place.offset, place.bytes};
  };
  switch (place.arena) {
  case Place::Arena::Parameter:
    return within(parameters[place.parameter]);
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
  device->finish();
}

std::string Session::run(Phase phase, std::span<void *const> arrays) {
  std::scoped_lock lock(turn);
  if (phase == Phase::Run && hasStationary() && !isPrepared)
    return "the stationary arguments have not been prepared";
  allocateOnce(constants, plan.constantBytes);
  allocateOnce(packed, plan.packedBytes);
  if (phase == Phase::Load && !plan.constants.empty())
    device->upload({constants.address, plan.constants.size()},
                   plan.constants.data());

  std::vector<size_t> used;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const LaunchPlan::Parameter &parameter = plan.parameters[i];
    if (parameter.bytes == 0 ||
        phase != (parameter.isStationary ? Phase::Prepare : Phase::Run))
      continue;
    used.push_back(i);
    allocateOnce(parameters[i], parameter.bytes);
    if (!parameter.isResult)
      device->upload(parameters[i], arrays[i]);
    if (parameter.packedAt)
      device->upload({packed.address + *parameter.packedAt, parameter.bytes},
                     arrays[i]);
  }

  // Only the last phase is repeated often enough to keep its memory.
  Memory temporary;
  Memory &workspace = phase == Phase::Run ? runWorkspace : temporary;
  allocateOnce(workspace, plan.at(phase).workspaceBytes);
  launchAll(phase, workspace);
  device->release(temporary);
  for (size_t i : used) {
    if (plan.parameters[i].isWritten)
      device->download(arrays[i], parameters[i]);
    if (phase == Phase::Prepare)
      device->release(std::exchange(parameters[i], {}));
  }
  if (phase == Phase::Prepare)
    isPrepared = !device->hasFailed();
  return device->takeError();
}
