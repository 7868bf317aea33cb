//===- Mapping.cpp - The mapping algebra in Python ------------------------===//

#include "logos/Mapping/Mapping.h"
#include "Bindings.h"
#include "logos/Support/Errors.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace nb = nanobind;
using namespace logos;

static Mapping parse(const std::string &text, const nb::kwargs &sizes) {
  llvm::SmallVector<Axis> axes;
  for (auto [name, size] : sizes) {
    Axis &axis = axes.emplace_back(Axis{.name = nb::cast<std::string>(name)});
    if (!nb::try_cast(size, axis.size) || axis.size < 1 ||
        axis.size > kMaxAxisSize)
      python::unwrap(
          makeError("the size of {0} must be an integer from 1 to {1}",
                    axis.name, kMaxAxisSize));
  }
  llvm::Expected<Mapping> mapping = Mapping::parse(text, axes);
  if (!mapping)
    python::unwrap(makeError("{0}", llvm::toString(mapping.takeError())));
  return std::move(*mapping);
}

/// Sizes and positions may exceed 64 bits, so they cross as decimal text.
static nb::int_ getSize(const Mapping &mapping) {
  return nb::int_(nb::str(toString(mapping.size()).c_str()));
}

static std::optional<Index> getItem(const Mapping &mapping, nb::handle key) {
  nb::object position = nb::steal(PyNumber_Index(key.ptr()));
  if (!position)
    throw nb::python_error();
  if (position < nb::int_(0) || position >= getSize(mapping))
    throw nb::index_error("position out of range");
  Count count(0);
  for (char digit : nb::cast<std::string>(nb::str(position)))
    count = count * 10 + (digit - '0');
  return mapping.at(count);
}

void python::bindMapping(nb::module_ &module) {
  nb::class_<Mapping> type(
      module, "Mapping",
      "Sends each position to a tensor index, or to padding.");
  type.attr("__module__") = "logos";
  type.def(
          "__init__",
          [](Mapping *self, const std::string &text, const nb::kwargs &sizes) {
            new (self) Mapping(parse(text, sizes));
          },
          "Parses a mapping such as 'B / 64, B % 64', given each axis's size.")
      .def_prop_ro("size", getSize,
                   "The number of positions, padding included.")
      .def("__getitem__", getItem,
           "The non-zero coordinates at a position, or None for padding.")
      .def(
          "__eq__", [](const Mapping &a, const Mapping &b) { return a == b; },
          nb::is_operator(), "Equivalence: the same index at every position.")
      // Equivalent mappings need not be spelled alike, but they have one size.
      .def("__hash__",
           [](const Mapping &mapping) { return nb::hash(getSize(mapping)); })
      .def("__str__", &Mapping::str)
      .def("__repr__", [](const Mapping &mapping) {
        return "<logos.Mapping " + mapping.str() + ">";
      });
}
