//===- Function.h - A function of chains, built and checked op by op ------===//
//
// The native half of logos.Builder. It names no MLIR type, so that the
// bindings, which cannot use the precompiled header, need not parse MLIR's.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_PYTHON_BUILDER_FUNCTION_H
#define LOGOS_PYTHON_BUILDER_FUNCTION_H

#include "logos/Mapping/Mapping.h"

#include <variant>
#include <vector>

namespace logos::python {

/// A place in the caller's source.
struct Place {
  std::string file;
  unsigned line = 0, column = 0;
};

/// An op in the region of a vector_map. The region's arguments are numbered
/// first, then its ops.
struct ScalarStep {
  std::string op, type;
  std::vector<unsigned> operands;
  /// The value of a constant, or the predicate of a comparison.
  std::variant<std::monostate, int64_t, double> literal;
  Place place;
};

/// An op of the logos dialect, or "argument", "index" or "zeros".
struct Step {
  std::string op;
  std::vector<unsigned> operands;
  /// The op's clauses, and those of the result's mappings that are not left to
  /// inference.
  std::map<std::string, std::string> given;
  /// That of a tensor, unless each term of its layout is a dimension; or the
  /// lengths of a tile.
  std::optional<std::vector<int64_t>> shape;
  /// Where a view starts. One that is empty stands for the next of the last
  /// operands.
  std::vector<std::optional<int64_t>> starts;
  /// Ends in the logos.yield.
  std::vector<ScalarStep> region;
  Place place;
};

/// A value, by the number under which later steps may use it.
struct Made {
  unsigned number = 0;
  std::string type, elementType;
};

class Function {
public:
  static llvm::Expected<Function> create(const std::vector<Axis> &axes,
                                         const Place &place);
  Function(Function &&) noexcept;
  ~Function();

  /// Adds an op and verifies it. An error leaves the function as it was.
  llvm::Expected<Made> add(const Step &step);

  /// The text of a module in which the function returns `results`. Each pair of
  /// `replaced` is an argument, and a further result that replaces it.
  llvm::Expected<std::string>
  print(const std::string &name, const std::vector<unsigned> &results,
        const std::vector<std::pair<unsigned, unsigned>> &replaced,
        bool locations, const Place &place) const;

private:
  Function();

  struct State;
  std::unique_ptr<State> state;
};

} // namespace logos::python

#endif // LOGOS_PYTHON_BUILDER_FUNCTION_H
