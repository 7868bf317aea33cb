//===- Polynomial.cpp - One spelling for sums and products of extents -----===//

#include "Polynomial.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;
using from_linalg::Polynomial;

static bool isSmall(const Polynomial &polynomial) {
  constexpr size_t kMost = 8;
  return polynomial.size() <= kMost &&
         llvm::all_of(polynomial, [](const auto &term) {
           return term.first.size() <= kMost && llvm::isInt<29>(term.second);
         });
}

std::optional<Polynomial> from_linalg::combine(Operation *op,
                                               const Polynomial &lhs,
                                               const Polynomial &rhs) {
  using namespace arith;
  if (!isSmall(lhs) || !isSmall(rhs))
    return std::nullopt;
  Polynomial result;
  if (isa<AddIOp, SubIOp>(op)) {
    result = lhs;
    for (const auto &[unknowns, factor] : rhs)
      result[unknowns] += isa<AddIOp>(op) ? factor : -factor;
  } else if (isa<MulIOp>(op)) {
    for (const auto &[left, a] : lhs) {
      for (const auto &[right, b] : rhs) {
        std::vector<size_t> unknowns;
        std::ranges::merge(left, right, std::back_inserter(unknowns));
        result[unknowns] += a * b;
      }
    }
  } else if (isa<DivSIOp, FloorDivSIOp, CeilDivSIOp, DivUIOp>(op) &&
             rhs.size() == 1 && rhs.contains({})) {
    for (const auto &[unknowns, factor] : lhs) {
      if (rhs.at({}) < 0 || factor % rhs.at({}) != 0)
        return std::nullopt;
      result[unknowns] = factor / rhs.at({});
    }
  } else {
    return std::nullopt;
  }
  std::erase_if(result, [](const auto &term) { return term.second == 0; });
  return result;
}
