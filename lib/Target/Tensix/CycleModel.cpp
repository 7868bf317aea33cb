//===- CycleModel.cpp - How long a program should take on a card ----------===//

#include "logos/Target/Tensix/CycleModel.h"

using namespace logos::tensix;

constexpr double kCyclesPerPhase = 16;
/// Between L1 and the unpacker, or the packers, in a cycle.
constexpr double kL1BytesPerCycle = 64;
/// An estimate: 32 rows of 32 lanes, at four instructions a row.
constexpr double kCyclesPerSfpuStep = 128;

double CycleModel::countCycles(const TiledProduct &product,
                               const Blocking &blocking,
                               const Chip &chip) const {
  double tiles = blocking.rows * blocking.columns;
  double cores = blocking.countCores();
  double kBlocks = product.countKBlocks(), kTiles = product.k / kBlocks;
  double streamed = product.resident ? 0 : 1;
  double senderBytes = feedShare * chip.linkBytes;

  // One K block, on the compute threads and on the NoC.
  double unpacked = double(product.in0Bytes) / blocking.subColumns +
                    double(product.in1Bytes) / blocking.subRows;
  double compute =
      tiles * (kTiles * (kCyclesPerPhase * product.phases +
                         exposedUnpack * unpacked / kL1BytesPerCycle) +
               exposedPack * product.partialBytes / kL1BytesPerCycle);
  double in0 = streamed * kTiles * blocking.rows * product.in0Bytes;
  double in1 = kTiles * blocking.columns * product.in1Bytes;
  double fromDram =
      cores * (in0 / blocking.countCoresOnN() + in1 / blocking.countCoresOnM());
  double feed =
      std::max(std::max(in0, in1) / senderBytes, fromDram / chip.dramBytes);
  double sums = blocking.depth == 1 ? kBlocks * (compute + feed)
                                    : kBlocks * std::max(compute, feed) +
                                          std::min(compute, feed);

  double moved =
      tiles * (streamed * product.outputBytes + product.epilogueBytes);
  double finish = tiles * product.epilogueSteps * kCyclesPerSfpuStep +
                  std::max(moved / senderBytes,
                           moved * cores / (writeShare * chip.dramBytes));
  return launchCycles + blocking.countBlocks(product) * (sums + finish);
}

double CycleModel::countMapCycles(int64_t steps, int64_t bytes, int64_t cores,
                                  const Chip &chip) const {
  return launchCycles + std::max({steps * kCyclesPerSfpuStep,
                                  bytes / (feedShare * chip.linkBytes),
                                  double(bytes) * cores / chip.dramBytes});
}
