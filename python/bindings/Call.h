//===- Call.h - Runs a kernel on NumPy arrays that suit it as they are ----===//

#ifndef LOGOS_PYTHON_BINDINGS_CALL_H
#define LOGOS_PYTHON_BINDINGS_CALL_H

#include "Bindings.h"
#include "logos/Support/Array.h"

#include <functional>
#include <map>
#include <optional>

namespace logos::python {

/// All that is done on every call. Anything rarer, from a copy to an error
/// message, is left to Python.
class Call {
public:
  using Pointers = llvm::ArrayRef<void *>;
  using Run = std::function<llvm::Error(Pointers arguments, Pointers results)>;
  /// The dtypes that hold an array's elements, its own first.
  using Dtypes = std::vector<nanobind::object>;

  /// `dtypes` are those of the arguments and then of the results. A bound
  /// argument is an array that suits, or None if `run` ignores it.
  Call(Run run, llvm::ArrayRef<ArrayType> arguments,
       llvm::ArrayRef<ArrayType> results, const std::vector<Dtypes> &dtypes,
       std::map<size_t, nanobind::object> bound);

  /// Returns the results in the form of `out`. Returns NotImplemented, having
  /// run nothing, unless every array is dense and of the right type, and no
  /// result overlaps another array.
  nanobind::object operator()(const nanobind::tuple &arguments,
                              nanobind::handle out) const;

  /// The memory of the bound arguments, and null for the others.
  Pointers getBoundPointers() const { return boundPointers; }

private:
  struct Slot {
    Slot(const ArrayType &type, size_t position, Dtypes dtypes, bool written);
    /// The array's memory, if it suits.
    std::optional<void *> accept(nanobind::handle object) const;
    nanobind::object allocate() const;

    size_t position;
    llvm::SmallVector<Py_ssize_t> shape;
    uint64_t bytes;
    Dtypes dtypes;
    bool written;
    std::string type;
  };

  Run run;
  std::vector<Slot> inputs, outputs;
  std::map<size_t, nanobind::object> bound;
  llvm::SmallVector<void *> boundPointers;
};

} // namespace logos::python

#endif // LOGOS_PYTHON_BINDINGS_CALL_H
