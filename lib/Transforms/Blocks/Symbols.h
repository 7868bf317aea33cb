//===- Symbols.h - Extents and indices in terms of the `?` ----------------===//
//
// A symbol is a `?`, which is taken to be at least 1.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TRANSFORMS_BLOCKS_SYMBOLS_H
#define LOGOS_LIB_TRANSFORMS_BLOCKS_SYMBOLS_H

#include "mlir/IR/Operation.h"

namespace logos::shapes {

/// A bit for each symbol.
using SymbolSet = uint64_t;

/// A number times distinct symbols.
struct Monomial {
  int64_t factor = 1;
  SymbolSet symbols = 0;
  bool operator==(const Monomial &) const = default;
};

/// A mixed radix, major first, which says where an axis keeps each row. A
/// negative digit is the complement of a symbol. Adjacent numbers are merged.
class Radix {
public:
  Radix() = default;
  /// The symbols first.
  explicit Radix(Monomial extent);

  void append(int64_t digit);
  void append(const Radix &minor);
  llvm::ArrayRef<int64_t> getDigits() const { return digits; }
  Monomial getExtent() const;
  SymbolSet getSymbols() const { return getExtent().symbols; }
  /// Removes and returns the major digits that make `extent`, if some do.
  std::optional<Radix> takeFront(Monomial extent);
  bool operator==(const Radix &) const = default;

private:
  llvm::SmallVector<int64_t, 3> digits;
};

/// How a scalar depends on the symbols.
struct Symbolic {
  enum class Kind {
    /// Not at all, though it may depend on a row's data.
    Free,
    /// It is `size`, which may be a constant.
    Size,
    /// Whether `size` is 1.
    IsOne,
    /// An index along an axis of `radix`, that of the row being computed.
    Position,
    /// In some other way, on the symbols of `size`.
    Other,
  };

  static Symbolic get(Monomial size) { return {Kind::Size, size}; }
  static Symbolic get(const Radix &radix) {
    return {Kind::Position, radix.getExtent(), radix};
  }
  static Symbolic getOther(SymbolSet symbols) {
    return {symbols ? Kind::Other : Kind::Free, {1, symbols}};
  }

  SymbolSet getSymbols() const { return size.symbols; }
  bool is(int64_t constant) const { return *this == get(Monomial{constant}); }
  bool isConstant() const { return kind == Kind::Size && !size.symbols; }
  bool operator==(const Symbolic &) const = default;

  Kind kind = Kind::Free;
  Monomial size;
  Radix radix;
};

/// Is told of two extents that a program compares or chooses between, as front
/// ends do with those that are meant to be equal.
using Equate = llvm::function_ref<void(Monomial, Monomial)>;

/// The result of a scalar op without regions.
Symbolic evaluate(mlir::Operation *op, llvm::ArrayRef<Symbolic> operands,
                  Equate equate);

} // namespace logos::shapes

#endif // LOGOS_LIB_TRANSFORMS_BLOCKS_SYMBOLS_H
