//===- Kernel.cpp - Compiles and runs from Python -------------------------===//

#include "logos/Driver/Kernel.h"
#include "Bindings.h"

#include <deque>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace logos;
using python::unwrap;

namespace {
/// Holds contiguous Python buffers in place while native code uses them.
class Buffers {
public:
  /// None stands for an array that the callee ignores.
  Buffers(const nb::list &arrays, llvm::ArrayRef<ArrayType> types,
          bool written) {
    if (arrays.size() != types.size())
      throw python::Error("error: wrong number of arrays");
    for (auto [index, type] : llvm::enumerate(types)) {
      nb::object array = arrays[index];
      pointers.push_back(array.is_none() ? nullptr
                                         : hold(array, type, written));
    }
  }

  llvm::SmallVector<void *> pointers;

private:
  struct View : Py_buffer {
    ~View() { PyBuffer_Release(this); }
  };

  void *hold(nb::handle array, const ArrayType &type, bool written) {
    View &view = views.emplace_back();
    int flags = written || type.writable ? PyBUF_WRITABLE : PyBUF_SIMPLE;
    if (PyObject_GetBuffer(array.ptr(), &view, flags) != 0)
      throw nb::python_error();
    if (static_cast<uint64_t>(view.len) != type.getByteSize())
      throw python::Error("error: a buffer does not have the size of " +
                          type.str());
    return view.buf;
  }

  std::deque<View> views;
};
} // namespace

static Kernel compile(const nb::bytes &source, const std::string &name,
                      const std::string &entry,
                      const std::map<std::string, std::string> &settings,
                      const std::vector<unsigned> &stationary) {
  llvm::StringMap<std::string> given;
  given.insert(settings.begin(), settings.end());
  CompileOptions options = unwrap(parseSettings(given));
  options.stationary.assign(stationary.begin(), stationary.end());
  // Bytecode needs its buffer aligned, as a copy is.
  auto buffer = llvm::MemoryBuffer::getMemBufferCopy(
      {source.c_str(), source.size()}, name);

  nb::gil_scoped_release unlocked;
  Program program = unwrap(Program::parse(std::move(buffer), entry));
  return unwrap(Kernel::compile(program, options));
}

static void prepare(Kernel &kernel, const nb::list &arguments) {
  Buffers inputs(arguments, kernel.getSignature().arguments, /*written=*/false);
  nb::gil_scoped_release unlocked;
  unwrap(kernel.prepare(inputs.pointers));
}

static void run(const Kernel &kernel, const nb::list &arguments,
                const nb::list &results) {
  Buffers inputs(arguments, kernel.getSignature().arguments, /*written=*/false);
  Buffers outputs(results, kernel.getSignature().results, /*written=*/true);
  nb::gil_scoped_release unlocked;
  unwrap(kernel.run(inputs.pointers, outputs.pointers));
}

void python::bindKernel(nb::module_ &module) {
  nb::class_<ArrayType>(module, "ArrayType")
      .def_prop_ro("element",
                   [](const ArrayType &type) { return type.element.name; })
      .def_prop_ro(
          "storage_shape",
          [](const ArrayType &type) {
            return llvm::ArrayRef<int64_t>(type.getStorageShape()).vec();
          })
      .def_ro("writable", &ArrayType::writable)
      .def("__str__", &ArrayType::str);

  nb::class_<Kernel>(module, "Kernel")
      .def_prop_ro(
          "arguments",
          [](const Kernel &kernel) { return kernel.getSignature().arguments; })
      .def_prop_ro(
          "results",
          [](const Kernel &kernel) { return kernel.getSignature().results; })
      .def_prop_ro("packs_stationary", &Kernel::packsStationary)
      .def("explain", &Kernel::explain)
      .def("prepare", prepare)
      .def("run", run);
  module.def("compile", compile);
}
