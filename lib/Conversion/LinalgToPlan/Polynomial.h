//===- Polynomial.h - One spelling for sums and products of extents -------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOPLAN_POLYNOMIAL_H
#define LOGOS_LIB_CONVERSION_LINALGTOPLAN_POLYNOMIAL_H

#include "mlir/IR/Operation.h"

#include <map>
#include <optional>
#include <vector>

namespace logos::from_linalg {

/// The coefficient of each product of unknowns, which are numbered and in
/// order. None is zero.
using Polynomial = std::map<std::vector<size_t>, int64_t>;

/// What an arith op makes of two polynomials. Nothing unless it adds,
/// subtracts, multiplies, or divides evenly by a constant, and the outcome is
/// small.
std::optional<Polynomial> combine(mlir::Operation *op, const Polynomial &lhs,
                                  const Polynomial &rhs);

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOPLAN_POLYNOMIAL_H
