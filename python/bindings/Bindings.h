//===- Bindings.h - What the parts of logos._core share -------------------===//

#ifndef LOGOS_PYTHON_BINDINGS_BINDINGS_H
#define LOGOS_PYTHON_BINDINGS_BINDINGS_H

#include "llvm/Support/Error.h"

#include <nanobind/nanobind.h>
#include <stdexcept>

namespace logos::python {

/// Reaches Python as `logos.Error`.
struct Error : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Throws `error`, if it is one.
void unwrap(llvm::Error error);

template <typename T>
T unwrap(llvm::Expected<T> value) {
  unwrap(value.takeError());
  return std::move(*value);
}

void bindBuilder(nanobind::module_ &module);
void bindCall(nanobind::module_ &module);
void bindDevice(nanobind::module_ &module);
void bindKernel(nanobind::module_ &module);
void bindMapping(nanobind::module_ &module);
void bindStorage(nanobind::module_ &module);

} // namespace logos::python

#endif // LOGOS_PYTHON_BINDINGS_BINDINGS_H
