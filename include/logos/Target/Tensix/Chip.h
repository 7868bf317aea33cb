//===- Chip.h - Wormhole and Blackhole ------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_CHIP_H
#define LOGOS_TARGET_TENSIX_CHIP_H

#include "mlir/IR/BuiltinOps.h"

namespace logos::tensix {

struct Chip {
  llvm::StringRef name;
  /// The cores that a program may use. By default, every card has them.
  int64_t gridX, gridY;
  /// Those of the card that has most.
  int64_t mostX, mostY;
  /// What ttnn leaves of a core's L1 for circular buffers.
  int64_t l1Bytes;
  int64_t circularBuffers, semaphores;
  double cyclesPerSecond;
  /// Bytes a cycle, over one NoC link and from all of DRAM.
  double linkBytes, dramBytes;
  /// The DRAM of a card with one chip: an n150 or a p150.
  int64_t dramGiB;
  /// Between it and the host.
  double hostBytesPerSecond;

  bool isWormhole() const { return name == "wormhole"; }
};

// DRAM reaches 92% of 288 and of 512 GB/s. PCIe 4.0 and 5.0 are taken to reach
// 75% of their 32 and 64.
inline constexpr Chip kWormhole = {"wormhole", 8,   7,  8,   8,  1'393'312, 32,
                                   16,         1e9, 32, 265, 12, 24e9};
inline constexpr Chip kBlackhole = {
    "blackhole", 11, 10, 13, 10, 1'461'120, 64, 16, 1.35e9, 64, 349, 32, 48e9};

/// The chip that `logos.arch` names on the module around `op`, or the newest.
const Chip &getChip(mlir::Operation *op);
/// Names the chip on `module`, or reports that there is no such chip.
mlir::LogicalResult setChip(mlir::ModuleOp module, llvm::StringRef name);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_CHIP_H
