//===- Knobs.h - The choices that change a result's bits ------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_KNOBS_H
#define LOGOS_DIALECT_LOGOS_IR_KNOBS_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include <variant>

namespace logos {

/// The knobs of one chain. An empty one is left to the target's default.
struct Knobs {
  std::optional<Tier> tier;
  std::optional<Fidelity> fidelity;
  std::optional<WeightFormat> weights;
  std::optional<Packer> packer;
  std::optional<int64_t> kBlock;
  std::optional<SumFormat> dst, partial;
  std::optional<Reload> reload;
  std::optional<Schedule> schedule;
  std::optional<int64_t> writers;

  /// Sets the knob that an attribute such as `logos.fidelity = "HiFi2"` names.
  /// The error lists what would have been valid.
  llvm::Error set(mlir::NamedAttribute attribute);
  /// The knobs among the `logos.` attributes of a verified foreign op.
  static Knobs fromAttributes(mlir::Operation *op);

  /// Each knob that is set, by its name in the IR, with its keyword or number.
  using Setting = std::variant<llvm::StringRef, int64_t>;
  llvm::SmallVector<std::pair<llvm::StringRef, Setting>> list() const;

  /// Copies the knobs that the op has a clause for, in either direction.
  void readFrom(ContractOp op);
  void readFrom(AccumulateOp op);
  void writeTo(ContractOp op) const;
  void writeTo(AccumulateOp op) const;
  void writeTo(VectorReduceOp op) const;
};

/// Prints ` name=value` for each knob that is set.
void printKnobs(llvm::raw_ostream &out, const Knobs &knobs);

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_KNOBS_H
