//===- Registers.h - When and where register operands live ----------------===//

#ifndef LOGOS_LIB_DIALECT_LOGOS_TRANSFORMS_REGISTERS_H
#define LOGOS_LIB_DIALECT_LOGOS_TRANSFORMS_REGISTERS_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

namespace logos::registers {

inline constexpr int64_t kTrfBytes = 64 * 1024;
inline constexpr int64_t kTrfHalfBytes = kTrfBytes / 2;

/// The bytes that a stored value takes in each slice, padding included.
Count countBytes(MappedType type);

/// A to_trf or a to_vrf. Times count ops in program order.
struct Load {
  mlir::Operation *op;
  /// The bytes that it claims: for the TRF, a half or the whole.
  std::optional<Count> address;
  Count size;
  /// The value is live from `from` to `until`.
  int64_t from, until;
  /// The ops that read it, and the time to which each keeps it live.
  llvm::SmallVector<std::pair<mlir::Operation *, int64_t>> reads;

  Count end() const { return *address + size; }
};

/// The loads under `root` into each file, in program order.
struct Loads {
  explicit Loads(mlir::Operation *root);

  /// Reports each load with an address that overwrites a live value.
  mlir::LogicalResult checkOverwrites() const;

  std::vector<Load> trf, vrf;
};

} // namespace logos::registers

#endif // LOGOS_LIB_DIALECT_LOGOS_TRANSFORMS_REGISTERS_H
