//===- Kernel.cpp - Compiles from Python ----------------------------------===//

#include "logos/Driver/Kernel.h"
#include "Call.h"
#include "logos/Driver/Inspect.h"
#include "logos/Driver/Search.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace logos;
using python::Call;
using python::unwrap;

namespace {
/// All that it takes to compile a program again. A kernel keeps this instead of
/// the parsed program, whose context is large.
struct Recipe {
  Recipe(nb::bytes source, std::string name, std::string entry,
         const std::map<std::string, std::string> &settings,
         const std::vector<unsigned> &stationary)
      : source(std::move(source)), name(std::move(name)),
        entry(std::move(entry)) {
    llvm::StringMap<std::string> given;
    given.insert(settings.begin(), settings.end());
    options = unwrap(parseSettings(given));
    options.stationary.assign(stationary.begin(), stationary.end());
  }

  /// Calls `action` on the program and the options, without the GIL.
  template <typename Action>
  auto apply(Action action) const {
    // Bytecode needs its buffer aligned, as a copy is.
    auto buffer = llvm::MemoryBuffer::getMemBufferCopy(
        {source.c_str(), source.size()}, name);
    nb::gil_scoped_release unlocked;
    return action(unwrap(Program::parse(std::move(buffer), entry)), options);
  }

  nb::bytes source;
  std::string name, entry;
  CompileOptions options;
};
} // namespace

/// Every stage's name, with its IR unless `only` names another.
static auto printStages(const Recipe &recipe,
                        const std::optional<std::string> &only) {
  std::vector<std::pair<std::string, std::string>> stages;
  recipe.apply([&](const Program &program, const CompileOptions &options) {
    unwrap(forEachStage(
        program, options, [&](llvm::StringRef name, mlir::ModuleOp module) {
          llvm::raw_string_ostream os(stages.emplace_back(name, "").second);
          if (!only || name == *only)
            module.print(os);
        }));
  });
  return stages;
}

/// The bytes of an argument that the search may overwrite if it is a memref.
using Bytes = nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu>;

/// The recipe of the program with the chosen knobs in it, and their error.
static std::pair<Recipe, double> search(const Recipe &recipe, double maxError,
                                        const std::map<size_t, Bytes> &given) {
  auto [text, error] =
      recipe.apply([&](const Program &program, const CompileOptions &options) {
        std::vector<void *> inputs(program.getSignature().arguments.size());
        for (const auto &[index, bytes] : given)
          inputs.at(index) = const_cast<uint8_t *>(bytes.data());
        // In Python only the bound arguments are stationary, whatever is
        // marked.
        Program unmarked = unwrap(program.derive(program.clone()));
        Choice choice =
            unwrap(searchKnobs(unmarked, options, maxError, inputs));
        return std::pair(choice.program.print(), choice.error);
      });
  Recipe chosen = recipe;
  chosen.source = nb::bytes(text.data(), text.size());
  chosen.name = "<with the chosen knobs>";
  return {chosen, error};
}

static Call makeCall(const Kernel &kernel,
                     const std::vector<Call::Dtypes> &dtypes,
                     std::map<size_t, nb::object> bound) {
  const Signature &signature = kernel.getSignature();
  return {std::bind_front(&Kernel::run, &kernel), signature.arguments,
          signature.results, dtypes, std::move(bound)};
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
      .def("make_call", makeCall, nb::keep_alive<0, 1>())
      .def(
          "prepare",
          [](Kernel &kernel, const Call &call) {
            unwrap(kernel.prepare(call.getBoundPointers()));
          },
          nb::call_guard<nb::gil_scoped_release>());

  nb::class_<Recipe>(module, "Recipe")
      .def(
          nb::init<nb::bytes, std::string, std::string,
                   std::map<std::string, std::string>, std::vector<unsigned>>())
      .def("compile",
           [](const Recipe &recipe) {
             return unwrap(recipe.apply(Kernel::compile));
           })
      .def("assembly",
           [](const Recipe &recipe) {
             return unwrap(recipe.apply(getAssembly));
           })
      .def("read_arguments",
           [](const Recipe &recipe) {
             return recipe.apply([](const Program &program, const auto &) {
               return program.getSignature().arguments;
             });
           })
      .def("search", search)
      .def("stages", printStages, nb::arg().none());
}
