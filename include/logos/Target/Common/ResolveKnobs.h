//===- ResolveKnobs.h - Writes the knobs that will run into the IR --------===//
//
// Each target has a pass that does this, and they differ only in their defaults
// and in what they refuse. After it, code generation reads knobs from Plans.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_COMMON_RESOLVEKNOBS_H
#define LOGOS_TARGET_COMMON_RESOLVEKNOBS_H

#include "logos/Analysis/Contractions.h"
#include "logos/Conversion/LogosToPlan.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

#include <deque>

namespace logos {

/// A target's part: fills in its defaults, or reports why it cannot honour the
/// knobs. `plan` is null for a contraction that has none.
using KnobCompleter = llvm::function_ref<mlir::LogicalResult(
    const Plan *plan, mlir::Location loc, Knobs &knobs)>;

/// For the completer of a target that does not quantise: an error if the knobs
/// ask for that. It drops those that ask not to.
mlir::LogicalResult refuseQuantization(mlir::Location loc,
                                       llvm::StringRef target, Knobs &knobs);
/// Likewise for the formats of `spellNarrowFloats`.
mlir::LogicalResult refuseNarrowFloats(mlir::Location loc,
                                       llvm::StringRef target,
                                       const Knobs &knobs);

/// Gives each contraction and each reduction of `module` the knobs of `owner`
/// that `request` chooses and `complete` completes. `plans` are the module's.
mlir::LogicalResult resolveKnobs(mlir::ModuleOp module,
                                 llvm::ArrayRef<Plan> plans,
                                 llvm::StringRef owner,
                                 const KnobRequest &request,
                                 KnobCompleter complete);

/// Gives a pass, or the options of a pipeline, an option for each knob of one
/// kind of target.
template <typename Parent>
class KnobOptions {
public:
  KnobOptions(Parent &parent, llvm::StringRef owner) {
    for (const KnobInfo &knob : getKnobTable())
      if (knob.isOwnedBy(owner))
        options.emplace_back(parent, flags.emplace_back(knob.getFlag()),
                             llvm::cl::desc(knob.help));
  }

  /// Adds the options that were given.
  KnobRequest addTo(KnobRequest request = {}) const {
    for (auto [flag, option] : llvm::zip_equal(flags, options))
      if (!option.empty())
        request.spelled[flag] = option;
    return request;
  }

private:
  std::deque<std::string> flags;
  std::deque<typename Parent::template Option<std::string>> options;
};

/// What the targets' passes share. `Generated` is the base from TableGen, and
/// `Owner` names the target's knobs in Knobs.def.
template <typename Generated, const llvm::StringLiteral &Owner>
class ResolvingPass : public Generated {
public:
  ResolvingPass() = default;
  template <typename Options>
  explicit ResolvingPass(Options own, KnobRequest request = {})
      : Generated(std::move(own)), given(std::move(request)) {}
  ResolvingPass(const ResolvingPass &other)
      : Generated(other), given(other.given) {}

protected:
  /// Calls `resolveKnobs`, and does what the target needs before and after.
  virtual mlir::LogicalResult resolve(mlir::ModuleOp module,
                                      const KnobRequest &request) = 0;

private:
  void runOnOperation() final {
    KnobRequest request = options.addTo(given);
    if (llvm::Error error = request.readOptions(Owner)) {
      mlir::emitError(mlir::UnknownLoc::get(&this->getContext()),
                      llvm::toString(std::move(error)));
      return this->signalPassFailure();
    }
    if (mlir::failed(convertChainsToNests(this->getOperation())) ||
        mlir::failed(resolve(this->getOperation(), request)))
      this->signalPassFailure();
  }

  KnobRequest given;
  KnobOptions<mlir::Pass> options{*this, Owner};
};

} // namespace logos

#endif // LOGOS_TARGET_COMMON_RESOLVEKNOBS_H
