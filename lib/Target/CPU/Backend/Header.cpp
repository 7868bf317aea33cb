//===- Header.cpp - The C header of a library -----------------------------===//

#include "Library.h"
#include "Parameters.h"

#include "logos/Transforms/ABI.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace logos;

constexpr const char *kHeader = R"(/* Written by logos-compile. Tiers: {2}.
 * Link with lib{0}.a{3}, and with -lm if the program uses math functions.
 *
 * Arrays are row-major. No output may overlap another array. Any number of
 * threads may call at once. The functions return 0 on success. */

#ifndef LOGOS_{1}_{5}_H
#define LOGOS_{1}_{5}_H

#include <stdint.h>
{6}
/* Asks the linker for this very library. If another one also defines logos_{0},
 * linking fails; give each a name of its own with logos-compile --name. */
#ifdef __GNUC__
__asm__(".globl logos_{0}_{5}");
#endif

#ifdef __cplusplus
extern "C" {{
#endif

{4}
/* What a status means. */
const char *logos_{0}_error(int status);

/* The tier that runs, or null if none can. The first call of any of these
 * functions chooses it: among several, LOGOS_TIER's, or else the CPU's best. */
const char *logos_{0}_tier(void);

#ifdef __cplusplus
}
#endif

#endif
)";

constexpr const char *kChipsNote = R"(
/* All {0} ranks of the communicator make each call together, on the same arrays,
 * and one thread at a time. A call fails on all of them or on none. `packed` holds
 * one rank's share, and the tier is null before the first call. */
#include <mpi.h>
#if !defined(MPICH_VERSION) && !defined(OPEN_MPI)
#error "this library needs MPICH, an MPI that has its ABI, or Open MPI"
#endif
#define LOGOS_{1}_CHIPS {0}
)";

/// `void` where C has no such type.
static std::string getCType(const ElementType &element) {
  if (element.isFloat())
    return element.width == 64   ? "double"
           : element.width == 32 ? "float"
                                 : "void";
  if (element.width < 8)
    return "void";
  bool isUnsigned = element.kind == ElementType::Kind::Unsigned;
  return formatv("{0}int{1}_t", isUnsigned ? "u" : "", element.width);
}

static std::string declare(const logos::ArrayType &type, bool written,
                           const Twine &name) {
  return formatv("{0}{1} *{2} /* {3}{4} */", written ? "" : "const ",
                 getCType(type.element), name.str(), type.str(),
                 type.element.isPacked() ? ", two in a byte, low bits first"
                                         : "");
}

using Names = ArrayRef<std::string>;

static std::string nameExtent(Names names, size_t argument, size_t dimension) {
  return formatv("{0}_dim{1}", names[argument], dimension);
}

static SmallVector<std::string>
declareExtents(const Signature &signature, Names names, const BlockNest &nest) {
  SmallVector<std::string> parameters;
  for (auto [argument, type] : enumerate(signature.arguments)) {
    for (auto [dimension, extent] : enumerate(type.shape)) {
      if (extent != logos::ArrayType::kDynamic)
        continue;
      std::string name = nameExtent(names, argument, dimension), first = name;
      if (int64_t loop = nest.loopOfExtent[parameters.size()]; loop >= 0)
        first = nameExtent(names, nest.loops[loop].argument,
                           nest.loops[loop].dimension);
      parameters.push_back(
          "int64_t " + name +
          (first == name ? "" : " /* equal to " + first + " */"));
    }
  }
  return parameters;
}

static SmallVector<std::string>
declareBoundedExtents(const Signature &signature, Names names) {
  SmallVector<std::string> parameters;
  for (auto [argument, type] : enumerate(signature.arguments)) {
    ArrayRef<int64_t> bounds = type.bounds;
    for (auto [dimension, extent] : enumerate(type.shape))
      if (extent == logos::ArrayType::kDynamic)
        parameters.push_back(formatv("int64_t {0} /* at most {1} */",
                                     nameExtent(names, argument, dimension),
                                     bounds.consume_front()));
  }
  return parameters;
}

/// How many bytes an output takes, in terms of the extents.
static std::string describeSize(ArrayRef<int64_t> layout, Names names,
                                const BlockNest &nest) {
  auto factors = map_range(layout, [&](int64_t digit) {
    return digit >= 0 ? std::to_string(digit)
                      : nameExtent(names, nest.loops[~digit].argument,
                                   nest.loops[~digit].dimension);
  });
  return " /* " + join(factors, " * ") + " bytes */";
}

/// What a caller needs to allocate state, and outputs that have `?`.
static std::string defineSizes(const Signature &signature, StringRef entry,
                               bool hasBounds) {
  std::string lines;
  for (auto [index, type] : enumerate(signature.arguments))
    if (type.isState)
      lines += formatv("#define LOGOS_{0}_STATE{1}_BYTES {2}\n", entry.upper(),
                       index, type.getByteSize());
  if (!lines.empty())
    lines =
        "/* The caller owns each state, and gives it its first value. A call\n"
        " * updates it, so it may overlap no other array. */\n" +
        lines;
  for (auto [index, type] : enumerate(signature.results))
    for (auto [dimension, extent] : enumerate(type.shape))
      if (hasBounds && countUnknown(type) != 0 &&
          extent != logos::ArrayType::kDynamic)
        lines += formatv("#define LOGOS_{0}_OUTPUT{1}_DIM{2} {3}\n",
                         entry.upper(), index, dimension, extent);
  return lines.empty() ? lines : lines + "\n";
}

static std::string declareFunction(const Twine &name,
                                   ArrayRef<std::string> parameters) {
  return formatv("int {0}({1});\n", logos::abi::getExportedName(name),
                 parameters.empty() ? "void"
                                    : "\n    " + join(parameters, ",\n    "));
}

std::string logos::printHeader(const Program &program,
                               ArrayRef<unsigned> stationary,
                               ArrayRef<Variant> variants,
                               const Library &library,
                               const BlockedEntry *blocked) {
  StringRef entry = program.getEntry();
  const Signature &signature = program.getSignature();
  SmallVector<std::string> names = nameParameters(program), parameters, weights;
  for (auto [index, type] : enumerate(signature.arguments)) {
    bool isPacked = is_contained(stationary, index);
    if (isPacked && weights.empty())
      parameters.push_back("const void *packed");
    (isPacked ? weights : parameters)
        .push_back(declare(type, type.writable, names[index]));
  }
  for (auto [index, type] : enumerate(signature.results)) {
    parameters.push_back(
        declare(type, /*written=*/true, "output" + Twine(index)));
    if (blocked && is_contained(type.shape, logos::ArrayType::kDynamic))
      parameters.back() += describeSize(
          blocked->nest.layouts[signature.arguments.size() + index], names,
          blocked->nest);
  }
  if (blocked)
    append_range(parameters, declareExtents(signature, names, blocked->nest));
  else
    append_range(parameters, declareBoundedExtents(signature, names));

  if (library.chips > 1)
    for (auto *list : {&parameters, &weights})
      list->insert(list->begin(), "MPI_Comm communicator");

  std::string functions;
  if (library.packedBytes) {
    weights.push_back("void *packed");
    functions = formatv(
        "/* The size of `packed`, which is best aligned to 64 bytes. */\n"
        "#define LOGOS_{0}_PACKED_BYTES {1}\n\n"
        "/* Fills `packed` for the tier that runs: another cannot read it. */\n"
        "{2}\n",
        entry.upper(), *library.packedBytes,
        declareFunction(entry + logos::abi::kPrepareSuffix, weights));
  }
  functions += defineSizes(signature, entry, !blocked);
  functions += declareFunction(entry, parameters);
  if (size_t count = blocked ? 0 : countUnknown(signature.results))
    functions +=
        "\n/* Finds each ? of the outputs from those of the inputs, both in "
        "order. */\n" +
        declareFunction(entry + logos::abi::kExtentsSuffix,
                        {formatv("const int64_t inputs[{0}]",
                                 countUnknown(signature.arguments))
                             .str(),
                         formatv("int64_t outputs[{0}]", count).str()});

  auto tiers = map_range(variants, [](const Variant &variant) {
    return stringifyTier(variant.tier);
  });
  return formatv(kHeader, entry, entry.upper(), join(tiers, ", "),
                 library.usesThreads ? " and -pthread" : "", functions,
                 library.fingerprint,
                 library.chips > 1
                     ? formatv(kChipsNote, library.chips, entry.upper()).str()
                     : "");
}
