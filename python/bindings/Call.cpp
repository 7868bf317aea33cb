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
      dtypes(std::move(dtypes)), written(written), type(type.str()) {}

using Memory = llvm::MutableArrayRef<char>;

std::optional<Memory>
Call::Slot::accept(nb::handle object, llvm::ArrayRef<Py_ssize_t> wanted) const {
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
      llvm::all_of_zip(wanted,
                       llvm::ArrayRef(PyArray_DIMS(array), PyArray_NDIM(array)),
                       [](Py_ssize_t own, Py_ssize_t extent) {
                         return own == extent || own == ArrayType::kDynamic;
                       }) &&
      (llvm::any_of(dtypes, isSame) || llvm::any_of(dtypes, isEquivalent)))
    return Memory(PyArray_BYTES(array), PyArray_NBYTES(array));
  return std::nullopt;
}

/// On a cache line, if it is large enough for that to matter.
nb::object Call::Slot::allocate(llvm::ArrayRef<Py_ssize_t> extents) const {
  constexpr uint64_t kCacheLine = 64, kPage = 4096;
  uint64_t bytes = PyDataType_ELSIZE(asDescr(dtypes.front()));
  for (Py_ssize_t extent : extents)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, extent);
  auto check = [&](PyObject *array) {
    if (array)
      return nb::steal(array);
    PyErr_Clear();
    throw Error("error: cannot allocate result " + std::to_string(position) +
                ", of " + type);
  };
  auto make = [&](void *memory) {
    return check(
        PyArray_NewFromDescr(&PyArray_Type, asDescr(dtypes.front().inc_ref()),
                             extents.size(), extents.data(), nullptr, memory,
                             memory ? NPY_ARRAY_CARRAY : 0, nullptr));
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

Call::Call(const Kernel &kernel, const std::vector<Dtypes> &dtypes,
           std::map<size_t, nb::object> given)
    : kernel(kernel), bound(std::move(given)),
      boundPointers(kernel.getSignature().arguments.size()) {
  const auto &[arguments, results] = kernel.getSignature();
  for (auto [index, type] : llvm::enumerate(arguments)) {
    Slot slot(type, index, dtypes.at(index), type.writable);
    auto array = bound.find(index);
    if (array == bound.end())
      inputs.push_back(slot);
    if (array == bound.end() || array->second.is_none())
      continue;
    llvm::MutableArrayRef<char> memory =
        slot.accept(array->second, slot.shape).value();
    boundPointers[index] = memory.data();
    if (type.isState)
      states.push_back(memory);
  }
  for (auto [index, type] : llvm::enumerate(results))
    outputs.emplace_back(type, index, dtypes.at(arguments.size() + index),
                         /*written=*/true);
}

static bool shareBytes(Memory a, Memory b) {
  std::less<> isBefore;
  return isBefore(std::max(a.begin(), b.begin(), isBefore),
                  std::min(a.end(), b.end(), isBefore));
}

nb::object Call::operator()(const nb::tuple &arguments, nb::handle out) const {
  if (arguments.size() != inputs.size())
    return nb::not_implemented();
  llvm::SmallVector<void *, 16> read(getBoundPointers()), written;
  llvm::SmallVector<Memory, 16> taken(states.begin(), states.end());
  auto overlapsAny = [](Memory memory, llvm::ArrayRef<Memory> others) {
    return llvm::any_of(
        others, [&](Memory other) { return shareBytes(memory, other); });
  };
  llvm::SmallVector<int64_t> extents, resultExtents;
  for (auto [index, slot] : llvm::enumerate(inputs)) {
    std::optional<Memory> memory = slot.accept(arguments[index], slot.shape);
    if (!memory || overlapsAny(*memory, states))
      return nb::not_implemented();
    read[slot.position] = taken.emplace_back(*memory).data();
    for (auto [axis, extent] : llvm::enumerate(slot.shape))
      if (extent == ArrayType::kDynamic)
        extents.push_back(PyArray_DIM(asArray(arguments[index]), int(axis)));
  }
  if (!extents.empty())
    resultExtents = unwrap(kernel.findResultExtents(extents));

  // A tuple keeps its arrays alive while the GIL is released. A list might not.
  bool isTuple = PyTuple_Check(out.ptr());
  if (!out.is_none() && (isTuple ? nb::len(out) : 1) != outputs.size())
    return nb::not_implemented();
  llvm::SmallVector<nb::object, 4> arrays;
  llvm::ArrayRef<int64_t> unused = resultExtents;
  for (const Slot &slot : outputs) {
    llvm::SmallVector<Py_ssize_t> shape = slot.shape;
    for (Py_ssize_t &extent : shape)
      extent = extent == ArrayType::kDynamic ? unused.consume_front() : extent;
    if (out.is_none())
      arrays.push_back(slot.allocate(shape));
    else
      arrays.push_back(isTuple ? out[slot.position] : nb::borrow(out));
    std::optional<Memory> memory = slot.accept(arrays.back(), shape);
    if (!memory || overlapsAny(*memory, taken))
      return nb::not_implemented();
    written.push_back(taken.emplace_back(*memory).data());
  }

  {
    Unlocked unlocked;
    unwrap(kernel.run(read, written, extents));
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
