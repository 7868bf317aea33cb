//===- Rules.h - What verifiers and builders share ------------------------===//

#ifndef LOGOS_LIB_DIALECT_LOGOS_IR_RULES_H
#define LOGOS_LIB_DIALECT_LOGOS_IR_RULES_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

namespace logos::rules {

/// Equivalence, with the parts of an irregular cut read as the buffer that they
/// were cut from.
bool matches(const Mapping &a, const Mapping &b);

/// A mapping in quotes, for a message.
std::string quote(const Mapping &mapping);

/// Checks one numbered constraint of an op, and words its failure.
class Rule {
public:
  Rule(mlir::Operation *op, llvm::StringRef label) : op(op), label(label) {}

  /// An error that starts with the constraint's label.
  mlir::InFlightDiagnostic fail() const;

  /// `found`, which messages call `what`, is equivalent to `expected`.
  mlir::LogicalResult same(const llvm::Twine &what, const Mapping &expected,
                           const Mapping &found) const;
  /// `found` has every digit of `needed`, which messages call `source`.
  mlir::LogicalResult covers(const llvm::Twine &what, const Mapping &found,
                             const llvm::Twine &source,
                             const Mapping &needed) const;
  /// Each covers the other.
  mlir::LogicalResult sameDigits(const llvm::Twine &what, const Mapping &found,
                                 const llvm::Twine &source,
                                 const Mapping &needed) const;
  /// The packet of `type` is `count` flits.
  mlir::LogicalResult flits(const llvm::Twine &what, StreamType type,
                            int64_t count) const;
  /// `runs` are no parts of a group, and cut each axis into equal parts.
  mlir::LogicalResult cutsEvenly(llvm::ArrayRef<Run> runs) const;
  /// Each digit that both mappings have lies at one stride in them.
  mlir::LogicalResult keepsPlaces(const Mapping &before,
                                  const Mapping &after) const;
  /// `kept` is `time` with some digits deleted.
  mlir::LogicalResult deletesDigits(const Mapping &time,
                                    const Mapping &kept) const;

private:
  mlir::Operation *op;
  llvm::StringRef label;
};

/// What an op may change between its operand and its result.
struct Changes {
  bool elementType = false;
  bool slice = false;
  bool chip = false;
};

/// The common constraints. `position` is that of the result, if a stream.
mlir::LogicalResult verifyCommon(mlir::Operation *op,
                                 std::optional<Position> position,
                                 Changes changes = {});

/// The size of the part of `kept` that is faster than the slowest digit which
/// `time` loses to a fold, rather than to `moved`.
Count countOpenSteps(const Mapping &time, const Mapping &kept,
                     const DigitSet &moved = {});

/// Completes an op that makes a stream from `input`, whose element type is the
/// default.
void buildStream(mlir::OperationState &state, mlir::Value input,
                 Position position, const Frame &frame,
                 mlir::Type elementType = {});

/// Completes an op that stores `input`.
template <typename Stored>
void buildStored(mlir::OperationState &state, mlir::Value input,
                 const Frame &frame) {
  MappedType type = typeOf(input);
  state.addOperands(input);
  state.addTypes(Stored::get(state.getContext(), type.getElementType(),
                             type.getAxes(), frame));
}

} // namespace logos::rules

#endif // LOGOS_LIB_DIALECT_LOGOS_IR_RULES_H
