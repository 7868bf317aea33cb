//===- Machine.cpp - What a kernel may use, and how threads share it ------===//

#include "logos/Target/CPU/Machine.h"

#include "logos/Transforms/ABI.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The runtime's pool holds no more, and each costs a call some scratch.
static constexpr int64_t kMaxThreads = 256;
/// Two or three microseconds. With less to do, a thread loses more in fetching
/// its operands from another core than it saves.
static constexpr double kLeastCyclesPerThread = 8e3;
/// Enough that a thread which starts late, or is held up, is made up for.
static constexpr int64_t kChunksPerThread = 16;

static std::optional<Machine> makeMachine(const TierInfo &tier,
                                          ModuleOp module) {
  Caches caches = tier.getCaches();
  if (Attribute given = module->getAttr(kCachesAttr)) {
    auto sizes = dyn_cast<DenseI64ArrayAttr>(given);
    if (!sizes || sizes.size() != 2 || sizes[0] <= 0 || sizes[1] <= 0) {
      emitError(module.getLoc())
          << kCachesAttr << " must be array<i64: L1 bytes, L2 bytes>, but is "
          << given;
      return std::nullopt;
    }
    caches = {sizes[0], sizes[1]};
  }
  return Machine{tier, caches, std::min(abi::getThreads(module), kMaxThreads)};
}

std::optional<Machine> Machine::of(ModuleOp module) {
  return makeMachine(getTierInfo(getModuleTier(module)), module);
}

std::optional<Machine> Machine::of(const Plan &plan, ModuleOp module) {
  if (!plan.contraction || !plan.contraction->knobs.tier)
    return of(module);
  return makeMachine(getTierInfo(*plan.contraction->knobs.tier), module);
}

int64_t Machine::getThreadsFor(double cycles) const {
  return int64_t(
      std::clamp(cycles / kLeastCyclesPerThread, 1.0, double(threads)));
}

Split Machine::split(int64_t units, double cycles, bool mayRunFewer) const {
  int64_t count = std::min(getThreadsFor(cycles), units);
  if (count <= 1)
    return {{}, units};
  auto chunks =
      int64_t(std::min(cycles / kLeastCyclesPerThread * 2,
                       double(mayRunFewer ? units : count * kChunksPerThread)));
  int64_t size = divideUp(units, chunks);
  return {{divideUp(units, size), count}, size};
}
