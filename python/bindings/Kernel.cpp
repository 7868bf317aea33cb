//===- Kernel.cpp - Compiles from Python ----------------------------------===//

#include "logos/Driver/Kernel.h"
#include "Call.h"
#include "Source.h"
#include "Unlocked.h"
#include "logos/Driver/Inspect.h"
#include "logos/Driver/Saving.h"
#include "logos/Tuning/Choose.h"

#include "llvm/ADT/ScopeExit.h"

#include <mutex>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace logos;
using python::Call;
using python::Source;
using python::unwrap;

/// The bytes of a `bytes`, or the UTF-8 of a `str`, where Python keeps them.
static llvm::StringRef viewText(nb::handle text) {
  if (!nb::isinstance<nb::str>(text)) {
    auto bytes = nb::cast<nb::bytes>(text);
    return {bytes.c_str(), bytes.size()};
  }
  Py_ssize_t size = 0;
  const char *start = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (!start)
    throw nb::python_error();
  return {start, size_t(size)};
}

namespace {
/// A program, which one thread may use at a time.
struct Parsed {
  Parsed(std::shared_ptr<const Source> text, llvm::StringRef entry)
      : source(std::move(text)),
        program(unwrap(Program::parse(source->view(), entry))) {
    source->evict();
  }

  /// The program views it.
  std::shared_ptr<const Source> source;
  Program program;
  std::mutex mutex;
};

/// All that it takes to compile a program again.
struct Recipe {
  using Shapes = std::vector<std::vector<int64_t>>;

  Recipe(nb::handle text, std::string name, std::string entry,
         const std::map<std::string, std::string> &settings)
      : entry(std::move(entry)) {
    llvm::StringMap<std::string> given;
    given.insert(settings.begin(), settings.end());
    options = unwrap(parseSettings(given));
    source = std::make_shared<Source>(viewText(text), std::move(name));
  }

  /// Calls `action` on the program and the options, as `runInterruptibly` does.
  template <typename Action>
  auto apply(Action action) const {
    return python::computeInterruptibly([*this, action = std::move(action)] {
      llvm::scope_exit evict([&] { source->evict(); });
      std::shared_ptr<Parsed> own =
          parsed ? parsed : std::make_shared<Parsed>(source, entry);
      std::scoped_lock lock(own->mutex);
      if (!shapes)
        return action(own->program, options);
      return action(unwrap(own->program.specializeToArrays(*shapes)), options);
    });
  }

  std::shared_ptr<const Source> source;
  std::string entry;
  CompileOptions options;
  /// Its context is large, so only a program that has `?` stays parsed.
  std::shared_ptr<Parsed> parsed;
  /// Those of the arguments, for such a program.
  std::optional<Shapes> shapes;
  /// After a search: the program with the chosen knobs written in.
  std::shared_ptr<const Source> saved;
};
} // namespace

/// The name of each pass, with the IR after it unless `only` names another.
static auto printAfterPasses(Recipe recipe,
                             const std::optional<std::string> &only) {
  // What a search chose is to be seen in the IR from the start.
  if (recipe.saved) {
    recipe.source = recipe.saved;
    recipe.parsed.reset();
    recipe.shapes.reset();
  }
  return recipe.apply(
      [only](const Program &program, const CompileOptions &options) {
        std::vector<std::pair<std::string, std::string>> texts;
        unwrap(forEachPass(
            program, options, [&](llvm::StringRef name, mlir::ModuleOp module) {
              llvm::raw_string_ostream os(texts.emplace_back(name, "").second);
              if (!only || name == *only)
                module.print(os);
            }));
        return texts;
      });
}

using Bytes = nb::ndarray<const uint8_t, nb::c_contig, nb::device::cpu>;

/// The recipe with the chosen knobs, and their error.
static std::pair<Recipe, double> search(const Recipe &recipe, double maxError,
                                        const std::map<size_t, Bytes> &given) {
  // The search overwrites a memref, and outlives the arrays if interrupted.
  auto copies = std::make_shared<std::map<size_t, Buffer>>();
  for (const auto &[index, bytes] : given) {
    Buffer &copy = (*copies)[index] = unwrap(Buffer::allocate(bytes.size()));
    std::copy_n(bytes.data(), bytes.size(), copy.data());
  }
  auto [text, choice] =
      recipe.apply([copies, maxError](const Program &program,
                                      const CompileOptions &options) {
        std::vector<void *> inputs(program.getSignature().arguments.size());
        for (const auto &[index, copy] : *copies)
          inputs.at(index) = copy.data();
        // In Python only the bound arguments are stationary, whatever is
        // marked.
        Program unmarked = unwrap(program.derive(program.clone()));
        ChosenKnobs found =
            unwrap(chooseKnobs(unmarked, options, maxError, inputs));
        Program saved =
            unwrap(saveProgram(unmarked, found.options, found.description));
        return std::pair(saved.print(), found);
      });
  Recipe chosen = recipe;
  chosen.options = choice.options;
  chosen.saved = std::make_shared<Source>(text, "<with the chosen knobs>");
  return {chosen, choice.error};
}

using Floats = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;

static void addStationary(Recipe &recipe, unsigned position,
                          const std::optional<Floats> &floats) {
  recipe.options.stationary.push_back(position);
  if (floats)
    recipe.options.narrowFloats[position] =
        findNarrowFloat({floats->data(), floats->size()});
}

static Call makeCall(const Kernel &kernel,
                     const std::vector<Call::Dtypes> &dtypes,
                     std::map<size_t, nb::object> bound) {
  return {kernel, dtypes, std::move(bound)};
}

void python::bindKernel(nb::module_ &module) {
  // Each knob's name, with its environment variable or "".
  nb::dict knobs;
  for (const KnobInfo &knob : getKnobTable())
    knobs[knob.name.data()] = knob.variable.data();
  module.attr("knobs") = knobs;

  nb::class_<ArrayType>(module, "ArrayType")
      .def_prop_ro("element",
                   [](const ArrayType &type) { return type.element.name; })
      .def_prop_ro("storage_shape",
                   [](const ArrayType &type) {
                     std::vector<int64_t> shape;
                     for (int64_t extent : type.getStorageShape())
                       shape.push_back(extent == ArrayType::kDynamic ? -1
                                                                     : extent);
                     return shape;
                   })
      .def_ro("writable", &ArrayType::writable)
      .def_ro("is_state", &ArrayType::isState)
      .def_prop_ro("has_bounds",
                   [](const ArrayType &type) { return !type.bounds.empty(); })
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
      .def("find_result_extents",
           [](const Kernel &kernel, const std::vector<int64_t> &extents) {
             auto found = unwrap(kernel.findResultExtents(extents));
             return std::vector(found.begin(), found.end());
           })
      .def("make_call", makeCall, nb::keep_alive<0, 1>())
      .def(
          "prepare",
          [](Kernel &kernel, const Call &call) {
            unwrap(kernel.prepare(call.getBoundPointers()));
          },
          nb::call_guard<python::Unlocked>());

  nb::class_<Recipe>(module, "Recipe")
      .def(nb::init<nb::handle, std::string, std::string,
                    std::map<std::string, std::string>>())
      .def("add_stationary", addStationary, nb::arg(), nb::arg().none())
      .def("parse",
           [](Recipe &recipe) {
             recipe.parsed = computeInterruptibly([recipe] {
               return std::make_shared<Parsed>(recipe.source, recipe.entry);
             });
           })
      .def("forget_parse", [](Recipe &recipe) { recipe.parsed.reset(); })
      .def("specialize",
           [](Recipe recipe, Recipe::Shapes shapes) {
             recipe.shapes = std::move(shapes);
             return recipe;
           })
      .def("print",
           [](const Recipe &recipe) {
             return recipe.apply([](const Program &program, const auto &) {
               return program.print();
             });
           })
      .def("compile",
           [](const Recipe &recipe) {
             return recipe.apply(
                 [](const Program &program, const auto &options) {
                   return unwrap(Kernel::compile(program, options));
                 });
           })
      .def("assembly",
           [](const Recipe &recipe) {
             return recipe.apply(
                 [](const Program &program, const auto &options) {
                   return unwrap(getAssembly(program, options));
                 });
           })
      .def("read_arguments",
           [](const Recipe &recipe) {
             return recipe.apply([](const Program &program, const auto &) {
               return program.getSignature().arguments;
             });
           })
      .def("search", search)
      .def("print_after_passes", printAfterPasses, nb::arg().none());
}
