//===- Knobs.h - The choices that change a result's bits ------------------===//
//
// Knobs.def lists the knobs.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DIALECT_LOGOS_IR_KNOBS_H
#define LOGOS_DIALECT_LOGOS_IR_KNOBS_H

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include <map>
#include <variant>
#include <vector>

namespace logos {

/// A rectangle of cores, spelled as in "8x7".
enum class CoreGrid : uint16_t {};
constexpr int64_t kLongestGridSide = 16;
constexpr int64_t getColumns(CoreGrid grid) {
  return int64_t(grid) / kLongestGridSide + 1;
}
constexpr int64_t getRows(CoreGrid grid) {
  return int64_t(grid) % kLongestGridSide + 1;
}
llvm::StringRef stringifyEnum(CoreGrid grid);

/// The knobs of one contraction or reduction. An empty one is left to the
/// target's default.
struct Knobs {
  // A field for each knob: those of the products, and then those of the sum.
#define LOGOS_PICK_Module(product, sum) product
#define LOGOS_PICK_Product(product, sum) product
#define LOGOS_PICK_Sum(product, sum) sum
#define LOGOS_PICK_Fold(product, sum) sum
#define LOGOS_KNOB(field, type, step, name, owner, scope, ...)                 \
  LOGOS_PICK_##scope(std::optional<type> field;, )
#include "logos/Dialect/Logos/IR/Knobs.def"
#define LOGOS_KNOB(field, type, step, name, owner, scope, ...)                 \
  LOGOS_PICK_##scope(, std::optional<type> field;)
#include "logos/Dialect/Logos/IR/Knobs.def"
#undef LOGOS_PICK_Module
#undef LOGOS_PICK_Product
#undef LOGOS_PICK_Sum
#undef LOGOS_PICK_Fold

  bool operator==(const Knobs &) const = default;

  /// Copies each knob that `winner` sets.
  void overlay(const Knobs &winner);
  /// Only the knobs of one kind of target, or only those of the others.
  Knobs ownedBy(llvm::StringRef owner) const;
  Knobs notOwnedBy(llvm::StringRef owner) const;

  /// Sets the knob that an attribute such as `logos.fidelity = "HiFi2"` names.
  /// The error lists what would have been valid.
  llvm::Error set(mlir::NamedAttribute attribute);
  /// The knobs among the `logos.` attributes of a verified foreign op.
  static Knobs fromAttributes(mlir::Operation *op);

  /// Each knob that is set, by its name in the IR, with its keyword or number.
  using Setting = std::variant<llvm::StringRef, int64_t>;
  llvm::SmallVector<std::pair<llvm::StringRef, Setting>> list() const;
  /// The same as strings and i64 integers, and back.
  mlir::DictionaryAttr toDictionary(mlir::MLIRContext *context) const;
  static llvm::Expected<Knobs> fromDictionary(mlir::DictionaryAttr dictionary);

  /// Copies the knobs whose scope is `op`, in either direction, the empty ones
  /// too. One that the op has no clause for is its attribute `logos.NAME`.
  void readFrom(mlir::Operation *op);
  void writeTo(mlir::Operation *op) const;
  /// The knobs of `op` alone, as `readFrom` finds them.
  static Knobs of(mlir::Operation *op);
};

/// Whether the knobs ask for integers in place of float weights, or in place of
/// float activations.
inline bool quantizesWeights(const Knobs &knobs) {
  return knobs.weights == WeightFormat::I8 || knobs.weights == WeightFormat::I4;
}
inline bool quantizesActivations(const Knobs &knobs) {
  return knobs.activations == ActivationFormat::I8;
}
/// Those of the two that do, such as "weights=i4", or else "".
std::string spellQuantization(const Knobs &knobs);
/// Likewise for bfp4_b weights, and activations in a narrower float. A target
/// that lacks these must refuse them.
std::string spellNarrowFloats(const Knobs &knobs);

/// Prints ` name=value` for each knob that is set.
void printKnobs(llvm::raw_ostream &out, const Knobs &knobs);

/// One entry of the table.
struct KnobInfo {
  /// What a knob governs, and so where it stands in a chain.
  enum class Scope : uint8_t {
    /// The products of a contraction: on its logos.contract.
    Product,
    /// The same, and on the module for all the code that names no other.
    Module,
    /// The sum of a contraction: on its logos.accumulate.
    Sum,
    /// That sum or any reduction: on a logos.vector_reduce too.
    Fold,
  };
  /// How its values are stored and spelled.
  struct Values;

  /// As the IR and ledgers spell it.
  llvm::StringLiteral name;
  /// The kinds of target that have it, between commas. All others ignore it.
  llvm::StringLiteral owners;
  Scope scope;
  /// The environment variable that stands in for its option, if any.
  llvm::StringLiteral variable;
  llvm::StringLiteral help;
  const Values *values;

  /// Its name as a flag or an option: `-` for `_`.
  std::string getFlag() const;
  bool isCount() const;
  bool isOwnedBy(llvm::StringRef owner) const;
  bool appliesTo(mlir::Operation *op) const;
  /// Sets it as a flag spells it, where case, `_` and `-` are ignored. The
  /// error says only what was expected.
  llvm::Error parse(llvm::StringRef text, Knobs &knobs) const;
};

llvm::ArrayRef<KnobInfo> getKnobTable();
/// The entry whose `name` this is, or null.
const KnobInfo *findKnob(llvm::StringRef name);

/// Calls `parse` on the text of the option `flag`, or if that was not given, on
/// what the environment has for `variable`, if anything. The error names the
/// one that was at fault.
llvm::Error parseOption(llvm::StringRef flag,
                        const std::optional<std::string> &given,
                        llvm::StringRef variable,
                        llvm::function_ref<llvm::Error(llvm::StringRef)> parse);

/// All that has a say in the knobs of a compilation, besides its IR.
struct KnobRequest {
  /// Empty, or one for each contraction in program order.
  std::vector<Knobs> contractions;
  /// The options: as values, and as text by flag. Empty text sets nothing.
  Knobs forced;
  std::map<std::string, std::string> spelled;
  /// False if the caller has consulted the environment already.
  bool readsEnvironment = true;
  /// For what nothing else sets.
  Knobs fallback;

  /// Moves `spelled`, and then the environment, into those of `owner`'s knobs
  /// that `forced` leaves empty. The other owners' knobs are dropped from it.
  llvm::Error readOptions(llvm::StringRef owner);

  /// The knobs of the contraction at `position`, or else of other code, whose
  /// IR says `written`. Its own entry in `contractions` beats the options,
  /// which beat the IR, which beats `fallback`. What is still empty is left to
  /// the target's default.
  Knobs choose(const Knobs &written,
               std::optional<size_t> position = std::nullopt) const;
};

} // namespace logos

#endif // LOGOS_DIALECT_LOGOS_IR_KNOBS_H
