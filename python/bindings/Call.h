//===- Call.h - Runs a kernel on NumPy arrays that suit it as they are ----===//

#ifndef LOGOS_PYTHON_BINDINGS_CALL_H
#define LOGOS_PYTHON_BINDINGS_CALL_H

#include "Bindings.h"
#include "logos/Driver/Kernel.h"

#include <map>
#include <optional>

namespace logos::python {

/// All that is done on every call. Anything rarer, from a copy to an error
/// message, is left to Python.
class Call {
public:
  using Pointers = llvm::ArrayRef<void *>;
  /// The dtypes that hold an array's elements, its own first.
  using Dtypes = std::vector<nanobind::object>;

  /// `dtypes` are those of the arguments and then of the results. A bound
  /// argument is an array that suits, or None if the kernel has packed it.
  Call(const Kernel &kernel, const std::vector<Dtypes> &dtypes,
       std::map<size_t, nanobind::object> bound);

  /// Returns the results in the form of `out`. Returns NotImplemented, having
  /// run nothing, unless every array is dense and of the right type, and no
  /// result or state overlaps another array.
  nanobind::object operator()(const nanobind::tuple &arguments,
                              nanobind::handle out) const;

  /// The memory of the bound arguments, and null for the others.
  Pointers getBoundPointers() const { return boundPointers; }

private:
  struct Slot {
    Slot(const ArrayType &type, size_t position, Dtypes dtypes, bool written);
    /// The array's memory, if it suits. A `?` of `wanted` takes any extent.
    std::optional<llvm::MutableArrayRef<char>>
    accept(nanobind::handle object, llvm::ArrayRef<Py_ssize_t> wanted) const;
    nanobind::object allocate(llvm::ArrayRef<Py_ssize_t> extents) const;

    size_t position;
    llvm::SmallVector<Py_ssize_t> shape;
    Dtypes dtypes;
    bool written;
    std::string type;
  };

  const Kernel &kernel;
  std::vector<Slot> inputs, outputs;
  std::map<size_t, nanobind::object> bound;
  llvm::SmallVector<void *> boundPointers;
  llvm::SmallVector<llvm::MutableArrayRef<char>, 0> states;
};

} // namespace logos::python

#endif // LOGOS_PYTHON_BINDINGS_CALL_H
