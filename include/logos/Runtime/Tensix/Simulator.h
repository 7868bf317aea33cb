//===- Simulator.h - Runs a program on bits -------------------------------===//

#ifndef LOGOS_RUNTIME_TENSIX_SIMULATOR_H
#define LOGOS_RUNTIME_TENSIX_SIMULATOR_H

#include "logos/Runtime/Tensix/Program.h"

namespace logos::tensix::sim {

/// Runs `program` on the pages of each of its tensors. Returns what stopped it,
/// if anything did. A program with a wrong sequence either stops, or writes the
/// wrong bits that it would on a card.
std::vector<Fault> simulate(const Program &program,
                            std::span<uint8_t *const> tensors,
                            int64_t hostThreads = 1);

} // namespace logos::tensix::sim

#endif // LOGOS_RUNTIME_TENSIX_SIMULATOR_H
