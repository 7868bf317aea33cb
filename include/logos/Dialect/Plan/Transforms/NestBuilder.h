//===- NestBuilder.h - A Plan, from the scalar ops that it runs -----------===//

#ifndef LOGOS_DIALECT_PLAN_TRANSFORMS_NESTBUILDER_H
#define LOGOS_DIALECT_PLAN_TRANSFORMS_NESTBUILDER_H

#include "logos/Analysis/Plan.h"

#include "mlir/IR/IRMapping.h"

#include <list>

namespace logos::plan {

/// Gathers the scalar ops that it builds into the maps of one Plan. They may
/// have any type, but enter and leave a map in their working type.
class NestBuilder : public mlir::ImplicitLocOpBuilder {
public:
  explicit NestBuilder(mlir::Location loc)
      : ImplicitLocOpBuilder(loc, loc.getContext()) {}

  /// Returns the element of `operand`, widened to its working type. The first
  /// one that is read is the Plan's input.
  mlir::Value read(Plan::Operand operand);
  /// Starts with a contraction instead, and returns its sum.
  mlir::Value contract(const Plan::Operand &input,
                       const Plan::Contraction &contraction);
  /// Folds `term`, and returns the outcome. Earlier scalars cannot be used
  /// afterwards. Returns null if there is a fold already that this one does not
  /// simply continue.
  mlir::Value reduce(mlir::Value term, const Plan::Reduce &next);
  /// Repeats what `source` computes, on the elements that `read` gives. Returns
  /// the element that it writes, or null if it folds where this cannot.
  mlir::Value emit(const Plan &source,
                   llvm::function_ref<mlir::Value(const Plan::Operand &)> read);
  /// Ends with writing `element`, of the tensor's own type, by `strides`. All
  /// strides are those of `loops`. The Plan is valid for as long as this
  /// builder is.
  Plan finish(mlir::Value element, llvm::ArrayRef<Plan::Loop> loops,
              llvm::ArrayRef<int64_t> strides, mlir::RankedTensorType type);

  /// An op on scalars. A number becomes a constant of the first one's type.
  template <typename Op, typename Other>
  mlir::Value apply(mlir::Value lhs, Other rhs) {
    return Op::create(*this, lhs, like(lhs, rhs));
  }
  mlir::Value like(mlir::Value model, double number);
  static mlir::Value like(mlir::Value, mlir::Value scalar) { return scalar; }

  /// A scalar as its working type, and back.
  mlir::Value widen(mlir::Value scalar, bool isUnsigned = false);
  mlir::Value narrow(mlir::Value scalar, mlir::Type type);
  /// Narrows a value that was widened from `type`, and so loses nothing.
  mlir::Value restore(mlir::Value wide, mlir::Type type);
  /// Copies a scalar op, unless it only undoes a `widen` or a `restore`.
  void copy(mlir::Operation &op, mlir::IRMapping &values);

private:
  mlir::Value openMap(mlir::Type type);
  void closeMap(mlir::Value element);

  Plan plan;
  std::list<mlir::Region> regions;
  /// The map that is being gathered.
  Plan::Map map;
  /// The wide value behind each that `restore` made.
  llvm::DenseMap<mlir::Value, mlir::Value> restored;
};

/// Makes `operand` give `type`, by at most one widening. Its zero point stays.
void widenTo(Plan::Operand &operand, mlir::Type type);

/// Widens the sides of a contraction to the narrowest types in which a
/// logos.align can pair them exactly.
void pairSides(Plan &plan);

} // namespace logos::plan

#endif // LOGOS_DIALECT_PLAN_TRANSFORMS_NESTBUILDER_H
