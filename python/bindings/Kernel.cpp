//===- Kernel.cpp - Compiles from Python ----------------------------------===//

#include "logos/Driver/Kernel.h"
#include "Call.h"
#include "Source.h"
#include "Unlocked.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Compiling.h"
#include "logos/Driver/Image.h"
#include "logos/Driver/Inspect.h"
#include "logos/Driver/Ranks.h"
#include "logos/Driver/Saving.h"
#include "logos/Tuning/Choose.h"
#include "logos/Tuning/Ledger.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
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
    fixesThreads = llvm::any_of(settings, [](const auto &setting) {
      return normalizeKeyword(setting.first) == "threads";
    });
    unwrap(prepareToRun(options, fixesThreads));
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
  bool fixesThreads = false;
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

/// The recipe with the chosen knobs, their error and correlation, and each
/// contraction's share of the error.
static std::tuple<Recipe, double, double, std::vector<double>>
search(const Recipe &recipe, std::optional<double> maxError,
       std::optional<double> minPcc, const std::map<size_t, Bytes> &given) {
  // A search that is interrupted outlives the caller's arrays.
  auto copies = std::make_shared<std::map<size_t, Buffer>>();
  for (const auto &[index, bytes] : given) {
    Buffer &copy = (*copies)[index] = unwrap(Buffer::allocate(bytes.size()));
    std::copy_n(bytes.data(), bytes.size(), copy.data());
  }
  auto [text, choice] =
      recipe.apply([copies, budget = Budget(maxError, minPcc)](
                       const Program &program, const CompileOptions &options) {
        std::vector<void *> inputs(program.getSignature().arguments.size());
        for (const auto &[index, copy] : *copies)
          inputs.at(index) = copy.data();
        // In Python only the bound arguments are stationary, whatever is
        // marked.
        Program unmarked = unwrap(program.derive(program.clone()));
        ChosenKnobs found = unwrap(
            chooseKnobs(unmarked, options, budget, inputs, 0, llvm::errs()));
        Program saved =
            unwrap(saveProgram(unmarked, found.options, found.description));
        return std::pair(saved.print(), found);
      });
  Recipe chosen = recipe;
  chosen.options = choice.options;
  chosen.saved = std::make_shared<Source>(text, "<with the chosen knobs>");
  return {chosen, choice.accuracy.error, choice.accuracy.pcc, choice.shares};
}

/// In the order of `NarrowFloat`.
constexpr std::array<llvm::StringLiteral, 3> kNarrowNames = {"", "bf16", "f16"};

using Floats = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;

static const char *nameNarrowFloat(const Floats &floats) {
  return kNarrowNames[size_t(findNarrowFloat({floats.data(), floats.size()}))]
      .data();
}

/// `narrow` has the name of a narrower type for each stationary argument.
static Recipe withStationary(Recipe recipe,
                             const std::map<unsigned, std::string> &narrow) {
  recipe.options.stationary = llvm::to_vector(llvm::make_first_range(narrow));
  recipe.options.narrowFloats.clear();
  for (const auto &[position, name] : narrow)
    if (const auto *found = llvm::find(kNarrowNames, name);
        found != kNarrowNames.end())
      recipe.options.narrowFloats[position] =
          NarrowFloat(found - kNarrowNames.begin());
  return recipe;
}

/// Those that were given, or that the environment gave. The chips are left out,
/// since they belong to the launch.
static std::map<std::string, std::string> listSettings(const Recipe &recipe) {
  const CompileOptions &options = recipe.options;
  std::map<std::string, std::string> settings{
      {"target", stringifyTarget(options.target).str()}};
  if (recipe.fixesThreads)
    settings["threads"] = std::to_string(options.threads);
  if (options.arch)
    settings["arch"] = *options.arch;
  for (const auto &[name, setting] : options.knobs.list())
    settings[name.str()] = std::visit(
        [](auto value) { return llvm::formatv("{0}", value).str(); }, setting);
  settings.erase("chips");
  return settings;
}

static nb::bytes copyText(const Source &source) {
  std::unique_ptr<llvm::MemoryBuffer> view = source.view();
  nb::bytes text(view->getBufferStart(), view->getBufferSize());
  source.evict();
  return text;
}

/// The kernel and its image. That is empty if the target has none, and None if
/// it has more than `limit` bytes.
static nb::tuple compileWithImage(const Recipe &recipe, uint64_t limit) {
  auto [kernel, image] = recipe.apply([limit](const Program &program,
                                              const CompileOptions &options) {
    // Neither a fork nor an exit may come between compiling and loading.
    Compiling compiling;
    CompiledProgram compiled =
        unwrap(CompiledProgram::compile(program, options));
    ImageWriter writer(limit);
    if (!writeImage(compiled, options, writer))
      writer.bytes = "";
    return std::pair(unwrap(Kernel::load(compiled)), std::move(writer.bytes));
  });
  return nb::make_tuple(std::move(kernel),
                        image ? nb::bytes(image->data(), image->size())
                              : nb::object(nb::none()));
}

static std::optional<Kernel> loadImage(const Recipe &recipe,
                                       const Bytes &image) {
  python::Unlocked unlocked;
  std::optional<CompiledProgram> compiled =
      readImage(llvm::toStringRef(llvm::ArrayRef(image.data(), image.size())),
                recipe.options);
  if (!compiled)
    return std::nullopt;
  return unwrap(Kernel::load(*compiled));
}

using OwnBytes = nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>;

/// Has `fill` write the packed weights, so that they are not copied again. It
/// must keep no view of its argument.
static bool adoptPacked(Kernel &kernel, size_t size, const nb::callable &fill) {
  auto buffer = std::make_unique<Buffer>(unwrap(Buffer::allocate(size)));
  Buffer &packed = *buffer;
  // A traceback may keep the array.
  nb::capsule owner(buffer.release(), [](void *held) noexcept {
    delete static_cast<Buffer *>(held);
  });
  fill(OwnBytes(packed.data(), {size}, owner));
  python::Unlocked unlocked;
  return kernel.adoptPacked(std::move(packed));
}

static Call makeCall(const Kernel &kernel,
                     const std::vector<Call::Dtypes> &dtypes,
                     std::map<size_t, nb::object> bound) {
  return {kernel, dtypes, std::move(bound)};
}

/// Each array is its address, and whether that is on the device.
static void enqueue(const Kernel &kernel,
                    const std::vector<std::pair<uintptr_t, bool>> &arrays,
                    const std::vector<int64_t> &extents, uint64_t stream) {
  llvm::SmallVector<void *> pointers;
  for (uintptr_t address : llvm::make_first_range(arrays))
    pointers.push_back(std::bit_cast<void *>(address));
  llvm::SmallVector<bool> places(llvm::make_second_range(arrays));
  python::Unlocked unlocked;
  unwrap(kernel.enqueue({pointers, places, extents, Stream(stream)}));
}

void python::bindKernel(nb::module_ &module) {
  // Each knob's name, with its environment variable or "".
  nb::dict knobs;
  for (const KnobInfo &knob : getKnobTable())
    knobs[knob.name.data()] = knob.variable.data();
  module.attr("knobs") = knobs;
  module.def("find_narrow_float", nameNarrowFloat);
  module.def(
      "fidelity_passes",
      [](const std::string &fidelity) {
        return countPasses(
            unwrap(parseKeyword<Fidelity>("fidelity", fidelity)));
      },
      nb::arg("fidelity"),
      "How many passes a Tensix multiplier makes: 1 for 'LoFi', up to 4 for "
      "'HiFi4'.");
  module.def("rank", getRank,
             "This process's MPI rank, once it has compiled for several chips; "
             "otherwise 0.");
  module.def("follow_first_rank", followFirstRank,
             nb::call_guard<python::Unlocked>());
  module.def(
      "leave_ranks", [] { llvm::consumeError(leaveRanks()); },
      nb::call_guard<python::Unlocked>());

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
      .def_prop_ro("shares_state",
                   [](const Kernel &kernel) {
                     return kernel.getDescription().sharesState;
                   })
      .def_prop_ro("modelled_seconds",
                   [](const Kernel &kernel) {
                     return kernel.getDescription().modelledSeconds;
                   })
      .def("spell_contractions",
           [](const Kernel &kernel) {
             return spellContractions(kernel.getContractions());
           })
      .def("explain", &Kernel::explain)
      .def("find_result_extents",
           [](const Kernel &kernel, const std::vector<int64_t> &extents) {
             auto found = unwrap(kernel.findResultExtents(extents));
             return std::vector(found.begin(), found.end());
           })
      .def(
          "view_packed",
          [](const Kernel &kernel) {
            llvm::ArrayRef<uint8_t> packed = kernel.getPacked();
            return nb::ndarray<nb::numpy, const uint8_t>(packed.data(),
                                                         {packed.size()});
          },
          nb::rv_policy::reference_internal)
      .def_prop_ro("bytes_read", &Kernel::countBytesRead)
      .def_prop_ro("accelerator", &Kernel::getAccelerator)
      .def("enqueue", enqueue)
      .def(
          "wait",
          [](const Kernel &kernel, uint64_t stream) {
            unwrap(kernel.wait(Stream(stream)));
          },
          nb::call_guard<python::Unlocked>())
      .def("adopt_packed", adoptPacked)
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
      .def("with_stationary", withStationary)
      .def_ro("entry", &Recipe::entry)
      .def_ro("shapes", &Recipe::shapes)
      .def_prop_ro("name",
                   [](const Recipe &recipe) {
                     return recipe.source->view()->getBufferIdentifier().str();
                   })
      .def_prop_ro("settings", listSettings)
      .def_prop_ro("host_tiers",
                   [](const Recipe &recipe) {
                     std::vector<std::string> names;
                     for (Tier tier :
                          getBackend(recipe.options.target).listHostTiers())
                       names.push_back(stringifyTier(tier).str());
                     return names;
                   })
      .def("read_source",
           [](const Recipe &recipe) { return copyText(*recipe.source); })
      .def("read_chosen",
           [](const Recipe &recipe) -> nb::object {
             if (!recipe.saved)
               return nb::none();
             return copyText(*recipe.saved);
           })
      .def("parse",
           [](Recipe &recipe) {
             if (recipe.parsed)
               return;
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
      .def("compile", compileWithImage)
      .def("load", loadImage)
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
      .def("search", search, nb::arg().none(), nb::arg().none(), nb::arg())
      .def("print_after_passes", printAfterPasses, nb::arg().none());
}
