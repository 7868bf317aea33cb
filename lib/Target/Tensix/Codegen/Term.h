//===- Term.h - Index arithmetic in a kernel ------------------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_CODEGEN_TERM_H
#define LOGOS_LIB_TARGET_TENSIX_CODEGEN_TERM_H

#include "mlir/IR/Builders.h"

namespace logos::tensix {

/// An index: a number, or a value of a kernel. Its arithmetic folds what it
/// can, and emits the rest.
class Term {
public:
  Term(int64_t number) : number(number) {}
  Term(mlir::ImplicitLocOpBuilder &b, mlir::Value value)
      : b(&b), value(value) {}

  friend Term operator+(Term x, Term y);
  friend Term operator*(Term x, Term y);
  friend Term operator/(Term x, Term y);
  friend Term operator%(Term x, Term y);
  friend Term minimum(Term x, Term y);

  bool is(int64_t other) const { return !value && number == other; }
  bool isNumber() const { return !value; }
  int64_t getNumber() const { return number; }
  mlir::Value materialize(mlir::ImplicitLocOpBuilder &builder) const;

private:
  template <typename Op>
  static Term emit(Term x, Term y);

  int64_t number = 0;
  mlir::ImplicitLocOpBuilder *b = nullptr;
  mlir::Value value;
};

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_CODEGEN_TERM_H
