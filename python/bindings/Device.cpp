//===- Device.cpp - Arrays in the memory of a device ----------------------===//

#include "Bindings.h"
#include "Unlocked.h"
#include "logos/Driver/Accelerator.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace logos;
using python::unwrap;

namespace {
struct DeviceAllocation {
  DeviceAllocation(std::shared_ptr<Accelerator> owner, uint64_t bytes)
      : device(std::move(owner)), memory(unwrap(device->allocate(bytes))) {}
  DeviceAllocation(const DeviceAllocation &) = delete;
  ~DeviceAllocation() { device->release(memory); }

  std::shared_ptr<Accelerator> device;
  void *memory;
};

/// Keeps a DLPack tensor of any device alive.
struct ForeignTensor {
  nb::ndarray<nb::ro> tensor;
};
} // namespace

static bool isRowMajor(const ForeignTensor &view) {
  int64_t pitch = 1;
  for (size_t axis = view.tensor.ndim(); axis-- > 0;) {
    if (view.tensor.shape(axis) != 1 && view.tensor.stride(axis) != pitch)
      return view.tensor.size() == 0;
    pitch *= int64_t(view.tensor.shape(axis));
  }
  return true;
}

static nb::object exportAllocation(DeviceAllocation &allocation,
                                   const std::vector<size_t> &shape,
                                   uint8_t code, uint8_t bits) {
  auto [type, number] = allocation.device->getDLPackDevice();
  return nb::ndarray<>(allocation.memory, shape.size(), shape.data(),
                       nb::find(allocation), nullptr, {code, bits, 1}, type,
                       number)
      .cast(nb::rv_policy::reference);
}

void python::bindDevice(nb::module_ &module) {
  using HostBytes = nb::ndarray<uint8_t, nb::c_contig, nb::device::cpu>;
  using ConstantBytes =
      nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu>;
  nb::class_<Accelerator>(module, "Accelerator")
      .def_prop_ro("dlpack_device", &Accelerator::getDLPackDevice)
      .def("catch_up", [](Accelerator &device, uint64_t stream) {
        Unlocked unlocked;
        unwrap(device.catchUp(Stream(stream)));
      });

  nb::class_<DeviceAllocation>(module, "Allocation")
      .def(nb::init<std::shared_ptr<Accelerator>, uint64_t>())
      .def_ro("device", &DeviceAllocation::device)
      .def_prop_ro("address",
                   [](const DeviceAllocation &own) {
                     return reinterpret_cast<uintptr_t>(own.memory);
                   })
      .def("clear",
           [](DeviceAllocation &own, uint64_t bytes) {
             Unlocked unlocked;
             unwrap(own.device->upload(own.memory, nullptr, bytes));
           })
      .def("upload",
           [](DeviceAllocation &own, const ConstantBytes &from) {
             Unlocked unlocked;
             unwrap(own.device->upload(own.memory, from.data(), from.size()));
           })
      .def("download",
           [](DeviceAllocation &own, const HostBytes &to) {
             Unlocked unlocked;
             unwrap(own.device->download(to.data(), own.memory, to.size()));
           })
      .def("export", exportAllocation);

  nb::class_<ForeignTensor>(module, "ForeignTensor")
      .def(nb::init<nb::ndarray<nb::ro>>(), nb::arg().noconvert())
      .def_prop_ro("address",
                   [](const ForeignTensor &view) {
                     return reinterpret_cast<uintptr_t>(view.tensor.data());
                   })
      .def_prop_ro("shape",
                   [](const ForeignTensor &view) {
                     return std::vector(view.tensor.shape_ptr(),
                                        view.tensor.shape_ptr() +
                                            view.tensor.ndim());
                   })
      .def_prop_ro("element",
                   [](const ForeignTensor &view) {
                     return std::pair(view.tensor.dtype().code,
                                      view.tensor.itemsize());
                   })
      .def_prop_ro("is_row_major", isRowMajor);
}
