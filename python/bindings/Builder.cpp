//===- Builder.cpp - The native half of logos.Builder ---------------------===//

#include "../builder/Function.h"
#include "Bindings.h"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace logos;

void python::bindBuilder(nb::module_ &module) {
  using Numbers = std::vector<unsigned>;
  nb::class_<Place>(module, "Place")
      .def(nb::init<std::string, unsigned, unsigned>())
      .def("__str__", [](const Place &place) {
        return nb::str("{}:{}:{}").format(place.file, place.line, place.column);
      });
  nb::class_<ScalarStep>(module, "ScalarStep")
      .def(nb::init<std::string, std::string, Numbers,
                    decltype(ScalarStep::literal), Place>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  nb::class_<Step>(module, "Step")
      .def(nb::init<std::string, Numbers, decltype(Step::given),
                    decltype(Step::shape), decltype(Step::starts),
                    decltype(Step::region), Place>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg(), nb::arg());
  nb::class_<Made>(module, "Made")
      .def_ro("number", &Made::number)
      .def_ro("type", &Made::type)
      .def_ro("element_type", &Made::elementType);

  nb::class_<Function>(module, "Function")
      .def("__init__",
           [](Function *self,
              const std::vector<std::pair<std::string, int64_t>> &sizes,
              const Place &place) {
             std::vector<Axis> axes;
             axes.reserve(sizes.size());
             for (const auto &[name, size] : sizes)
               axes.push_back({name, size});
             new (self) Function(unwrap(Function::create(axes, place)));
           })
      .def("add", [](Function &self,
                     const Step &step) { return unwrap(self.add(step)); })
      .def("print", [](const Function &self, const std::string &name,
                       const Numbers &results,
                       const std::vector<std::pair<unsigned, unsigned>> &state,
                       bool locations, const Place &place) {
        return unwrap(self.print(name, results, state, locations, place));
      });
}
