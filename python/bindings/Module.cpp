//===- Module.cpp - The extension logos._core -----------------------------===//

#include "Bindings.h"
#include "logos/Driver/Ranks.h"
#include "logos/Version.h"

#include "llvm/Support/JSON.h"

#include <malloc.h>
#include <nanobind/ndarray.h>
#include <vector>

namespace nb = nanobind;
using namespace logos::python;

void logos::python::unwrap(llvm::Error error) {
  if (!error)
    return;
  // A diagnostic quotes its source, which may be bytecode.
  std::string text = llvm::toString(std::move(error));
  throw Error(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text));
}

/// Views a DLPack tensor as unsigned integers, and gives its real type code.
/// NumPy's own importer refuses bf16 and f8.
template <typename... Access>
static nb::tuple
viewBits(const nb::ndarray<nb::device::cpu, Access...> &tensor) {
  nb::dlpack::dtype bits = tensor.dtype();
  bits.code = static_cast<uint8_t>(nb::dlpack::dtype_code::UInt);
  std::vector<size_t> shape(tensor.shape_ptr(),
                            tensor.shape_ptr() + tensor.ndim());
  using Tensor = std::decay_t<decltype(tensor)>;
  nb::capsule owner(new Tensor(tensor), [](void *held) noexcept {
    delete static_cast<Tensor *>(held);
  });
  nb::ndarray<nb::numpy, Access...> view(tensor.data(), shape.size(),
                                         shape.data(), owner,
                                         tensor.stride_ptr(), bits);
  return nb::make_tuple(view, tensor.dtype().code);
}

NB_MODULE(_core, module) {
  // A kernel that a cache or a daemon thread holds at exit is no fault.
  nb::set_leak_warnings(false);
  nb::exception<Error> error(module, "Error");
  error.attr("__module__") = "logos";
  error.attr("__doc__") = "Any failure of Logos. Its text is the diagnostic.";

  module.attr("version") = LOGOS_VERSION;
  module.def("view_bits", viewBits<>, nb::arg().noconvert());
  module.def("view_bits", viewBits<nb::ro>, nb::arg().noconvert());
  module.def("release_memory", [] { malloc_trim(0); });
  logos::reportEarlyFailures();
  bindBuilder(module);
  bindCall(module);
  bindDevice(module);
  bindKernel(module);
  bindMapping(module);
  bindStorage(module);
}
