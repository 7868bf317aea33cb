//===- Call.cpp - Runs a kernel on NumPy arrays that suit it as they are --===//
//
// NumPy's C API reads an array's header in place. The buffer protocol would
// build a description for each array of each call, and has none for bf16.
//
//===----------------------------------------------------------------------===//

#include "Call.h"
#include "Unlocked.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Alignment.h"

#include <numpy/arrayobject.h>

namespace nb = nanobind;
using namespace logos;
using python::Call;

static PyArray_Descr *asDescr(nb::handle dtype) {
  return reinterpret_cast<PyArray_Descr *>(dtype.ptr());
}

static PyArrayObject *asArray(nb::handle array) {
  return reinterpret_cast<PyArrayObject *>(array.ptr());
}

Call::Slot::Slot(const ArrayType &type, size_t position, Dtypes dtypes,
                 bool written)
    : position(position), shape(type.getStorageShape()),
      bytes(type.getByteSize()), dtypes(std::move(dtypes)), written(written),
      type(type.str()) {}

std::optional<void *> Call::Slot::accept(nb::handle object) const {
  if (!PyArray_Check(object.ptr()))
    return std::nullopt;
  PyArrayObject *array = asArray(object);
  PyArray_Descr *found = PyArray_DESCR(array);
  auto isSame = [&](nb::handle dtype) { return asDescr(dtype) == found; };
  auto isEquivalent = [&](nb::handle dtype) {
    return PyArray_EquivTypes(asDescr(dtype), found);
  };
  if (PyArray_CHKFLAGS(array,
                       written ? NPY_ARRAY_CARRAY : NPY_ARRAY_CARRAY_RO) &&
      llvm::equal(shape,
                  llvm::ArrayRef(PyArray_DIMS(array), PyArray_NDIM(array))) &&
      (llvm::any_of(dtypes, isSame) || llvm::any_of(dtypes, isEquivalent)))
    return PyArray_DATA(array);
  return std::nullopt;
}

/// On a cache line, if it is large enough for that to matter.
nb::object Call::Slot::allocate() const {
  constexpr uint64_t kCacheLine = 64, kPage = 4096;
  auto check = [&](PyObject *array) {
    if (array)
      return nb::steal(array);
    PyErr_Clear();
    throw Error("error: cannot allocate result " + std::to_string(position) +
                ", of " + type);
  };
  auto make = [&](void *memory) {
    return check(PyArray_NewFromDescr(
        &PyArray_Type, asDescr(dtypes.front().inc_ref()), shape.size(),
        shape.data(), nullptr, memory, memory ? NPY_ARRAY_CARRAY : 0, nullptr));
  };
  if (bytes < kPage)
    return make(nullptr);
  npy_intp room =
      std::min<uint64_t>(bytes, NPY_MAX_INTP - kCacheLine) + kCacheLine;
  nb::object owner = check(PyArray_SimpleNew(1, &room, NPY_UINT8));
  char *start = PyArray_BYTES(asArray(owner));
  nb::object array =
      make(start + llvm::offsetToAlignedAddr(start, llvm::Align(kCacheLine)));
  if (PyArray_SetBaseObject(asArray(array), owner.release().ptr()) != 0)
    throw nb::python_error();
  return array;
}

Call::Call(Run run, llvm::ArrayRef<ArrayType> arguments,
           llvm::ArrayRef<ArrayType> results, const std::vector<Dtypes> &dtypes,
           std::map<size_t, nb::object> given)
    : run(std::move(run)), bound(std::move(given)),
      boundPointers(arguments.size()) {
  for (auto [index, type] : llvm::enumerate(arguments)) {
    Slot slot(type, index, dtypes.at(index), type.writable);
    auto array = bound.find(index);
    if (array == bound.end())
      inputs.push_back(std::move(slot));
    else if (!array->second.is_none())
      boundPointers[index] = slot.accept(array->second).value();
  }
  for (auto [index, type] : llvm::enumerate(results))
    outputs.emplace_back(type, index, dtypes.at(arguments.size() + index),
                         /*written=*/true);
}

static bool overlap(const void *a, uint64_t aBytes, const void *b,
                    uint64_t bBytes) {
  auto x = reinterpret_cast<uintptr_t>(a), y = reinterpret_cast<uintptr_t>(b);
  return std::max(x, y) < std::min(x + aBytes, y + bBytes);
}

nb::object Call::operator()(const nb::tuple &arguments, nb::handle out) const {
  if (arguments.size() != inputs.size())
    return nb::not_implemented();
  llvm::SmallVector<void *, 16> read(getBoundPointers()), written;
  for (auto [index, slot] : llvm::enumerate(inputs)) {
    std::optional<void *> memory = slot.accept(arguments[index]);
    if (!memory)
      return nb::not_implemented();
    read[slot.position] = *memory;
  }

  // A tuple keeps its arrays alive while the GIL is released. A list might not.
  bool isTuple = PyTuple_Check(out.ptr());
  if (!out.is_none() && (isTuple ? nb::len(out) : 1) != outputs.size())
    return nb::not_implemented();
  llvm::SmallVector<nb::object, 4> arrays;
  for (const Slot &slot : outputs) {
    if (out.is_none())
      arrays.push_back(slot.allocate());
    else
      arrays.push_back(isTuple ? out[slot.position] : nb::borrow(out));
    std::optional<void *> memory = slot.accept(arrays.back());
    auto isClear = [&](llvm::ArrayRef<Slot> others, Pointers pointers) {
      return llvm::none_of(others, [&](const Slot &other) {
        return overlap(*memory, slot.bytes, pointers[other.position],
                       other.bytes);
      });
    };
    if (!memory || !isClear(inputs, read) ||
        !isClear(llvm::ArrayRef(outputs).take_front(slot.position), written))
      return nb::not_implemented();
    written.push_back(*memory);
  }

  {
    Unlocked unlocked;
    unwrap(run(read, written));
  }
  if (!out.is_none() || arrays.empty())
    return nb::borrow(out);
  if (arrays.size() == 1)
    return arrays.front();
  nb::list results;
  for (const nb::object &array : arrays)
    results.append(array);
  return nb::tuple(results);
}

void python::bindCall(nb::module_ &module) {
  if (PyArray_ImportNumPyAPI() != 0)
    throw nb::python_error();
  nb::class_<Call>(module, "Call")
      .def("__call__", &Call::operator(), nb::arg(), nb::arg().none());
}
