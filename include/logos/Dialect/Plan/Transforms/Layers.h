//===- Layers.h - The contractions that can be quantised ------------------===//

#ifndef LOGOS_DIALECT_PLAN_TRANSFORMS_LAYERS_H
#define LOGOS_DIALECT_PLAN_TRANSFORMS_LAYERS_H

#include "logos/Analysis/Plan.h"

#include "mlir/IR/BuiltinOps.h"

namespace logos::plan {

/// The group of weights whose knobs name none.
inline constexpr int64_t kUsualGroup = 32;

/// A contraction of floats that can be quantised. Its weights are the side that
/// changes rarely, or else the second.
struct Layer {
  static std::optional<Layer> match(const Plan &plan);

  /// What it runs if it is asked for `knobs`. A knob that it cannot take
  /// becomes `own`.
  Knobs honour(Knobs knobs) const;

  Plan::Operand weights, activations;
  /// Whether the program makes the weights from codes, and whether integer
  /// activations can meet those.
  bool hasCodes = false, takesIntegers = true;
  /// Whether a gather reads the weights too.
  bool isTied = false;
  bool changesRarely = false;
  /// Whether it has one column or a very short K, as an outer product has.
  /// Codes would then save nothing.
  bool isSlight = false;
};

/// Completes the knobs `weights`, `activations` and `group` of a module's
/// contractions, for a target that runs `logos-quantize`.
class QuantizationResolver {
public:
  explicit QuantizationResolver(llvm::ArrayRef<Plan> plans) : plans(plans) {}

  /// `plan` is null for a contraction that has none.
  mlir::LogicalResult complete(const Plan *plan, Knobs &knobs);
  /// Fails if a knob was asked for, and no contraction could take it.
  mlir::LogicalResult finish(mlir::ModuleOp module) const;

  /// The same knobs for the module's tables, given what it has `written`.
  static Knobs completeOutside(const Knobs &chosen, const Knobs &written);

private:
  struct Demand {
    bool isMet = false;
    /// The first contraction that could have been expected to meet it.
    std::optional<mlir::Location> missed;
    std::string reason;

    void note(bool isTaken, const Plan &plan, const llvm::Twine &otherwise);
  };
  bool hasFixedWeights();

  llvm::ArrayRef<Plan> plans;
  std::optional<bool> foundFixedWeights;
  Demand weights, activations;
};

} // namespace logos::plan

#endif // LOGOS_DIALECT_PLAN_TRANSFORMS_LAYERS_H
