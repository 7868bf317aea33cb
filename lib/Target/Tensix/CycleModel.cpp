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
               exposedPack * product.partialBytes / kL1BytesPerCycle /
                   (product.holdsSums ? kBlocks : 1));
  double in0 = streamed * kTiles * blocking.rows * product.in0Bytes;
  double in1 = kTiles * blocking.columns * product.in1Bytes;
  double fromDram =
      cores * (in0 / blocking.countCoresOnN() + in1 / blocking.countCoresOnM());
  double feed =
      kBlockCycles +
      std::max(
          {in0 / senderBytes + kTiles * blocking.rows * product.in0Cycles,
           in1 / senderBytes + kTiles * blocking.columns * product.in1Cycles,
           fromDram / chip.dramBytes});
  double sums = blocking.depth == 1 ? kBlocks * (compute + feed)
                                    : kBlocks * std::max(compute, feed) +
                                          std::min(compute, feed);

  double moved =
      tiles * (streamed * product.outputBytes + product.epilogueBytes);
  double finish = tiles * (product.epilogueSteps * kCyclesPerSfpuStep +
                           product.epilogueCycles) +
                  std::max(moved / senderBytes,
                           moved * cores / (writeShare * chip.dramBytes));
  return launchCycles + blocking.countBlocks(product) * (sums + finish);
}

double CycleModel::countMapCycles(Effort turn, int64_t turns, int64_t cores,
                                  const Chip &chip) const {
  return launchCycles +
         turns * std::max({turn.steps * kCyclesPerSfpuStep,
                           turn.bytes / (feedShare * chip.linkBytes) +
                               turn.moverCycles,
                           double(turn.bytes) * cores / chip.dramBytes});
}

int64_t CycleModel::countViewCycles(const sim::ViewTable &table,
                                    const sim::TensorType &type) {
  // A read that is waited for, a word that is cleared or copied, and the
  // divisions that place a run.
  constexpr int64_t kFetch = 600, kClear = 1, kCopy = 10, kRun = 200;
  constexpr int64_t kSide = sim::kTileSide;
  if (table.getFit() == mover::kElements)
    return table.fetches * kFetch + sim::kTileSize * kClear +
           table.runs * kRun +
           std::min(type.rows, kSide) * std::min(type.columns, kSide) * kCopy;
  if (table.getFit() == mover::kFirstColumns)
    return kRun + kFetch + kSpreadCycles;
  bool isRagged = type.rows % kSide != 0 || type.columns % kSide != 0;
  return kRun + (isRagged ? kFetch : 0);
}

double CycleModel::countCopySeconds(int64_t bytes, const Chip &chip) const {
  return dispatchMicroseconds * 1e-6 + double(bytes) / chip.hostBytesPerSecond;
}
