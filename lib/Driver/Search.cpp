//===- Search.cpp - Chooses the knobs from an error budget ----------------===//

#include "logos/Driver/Search.h"

#include "Float64.h"
#include "TensixSearch.h"
#include "WriteKnobs.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Errors.h"
#include "logos/Driver/Ledger.h"

#include "llvm/Support/Threading.h"

#include <cmath>

using namespace llvm;
using namespace logos;

/// Runs the whole program with `contractions`' knobs, or else with its own.
static Expected<Choice> tryKnobs(const Program &program, CompileOptions options,
                                 ArrayRef<Knobs> contractions,
                                 ArrayRef<void *> arguments,
                                 ArrayRef<Array> exact) {
  if (options.target == logos::Target::Tensix)
    options.threads = hardware_concurrency().compute_thread_count();
  Expected<Program> candidate = writeKnobs(program, options, contractions);
  if (!candidate)
    return candidate.takeError();
  Expected<Kernel> kernel = Kernel::compile(*candidate, options);
  if (!kernel)
    return kernel.takeError();
  auto results = allocateArrays(program.getSignature().results);
  if (!results)
    return results.takeError();
  if (Error error = kernel->prepare(arguments))
    return error;
  if (Error error = kernel->run(arguments, getPointers(*results)))
    return error;
  Expected<Program> resolved =
      writeKnobs(program, options, kernel->getDescription());
  if (!resolved)
    return resolved.takeError();
  return Choice{std::move(*resolved), kernel->getDescription(),
                measureError(*results, exact)};
}

static Error explainFailure(const Choice &closest, double maxError) {
  std::string knobs;
  raw_string_ostream os(knobs);
  ArrayRef<Contraction> contractions = closest.description.contractions;
  for (auto [index, contraction] : enumerate(contractions)) {
    if (contractions.size() > 1)
      os << "\n  contraction " << index << ":";
    printKnobs(os, contraction);
  }
  return makeError("no knobs meet the error budget of {0}: the best error "
                   "reached is {1}{2}{3}",
                   format("%g", maxError), format("%.3e", closest.error),
                   knobs.empty() ? "" : ", with", knobs);
}

Expected<Choice> logos::searchKnobs(const Program &program,
                                    const CompileOptions &given,
                                    double maxError, ArrayRef<void *> inputs,
                                    uint64_t seed) {
  if (!std::isfinite(maxError) || maxError < 0)
    return makeError("invalid max-error '{0}': expected a finite number that "
                     "is not negative",
                     format("%g", maxError));
  size_t count = program.getSignature().arguments.size();
  if (!inputs.empty() && inputs.size() != count)
    return makeError(
        "'{0}' takes {1} argument(s), but the search was given {2}",
        program.getEntry(), count, inputs.size());
  CompileOptions options = given;
  append_range(options.stationary, program.getMarkedStationary());

  SmallVector<void *> arguments(inputs);
  arguments.resize(count);
  std::vector<Array> seeded;
  if (is_contained(arguments, nullptr))
    if (Error error =
            seedArguments(program, options.target, seed).moveInto(seeded))
      return error;
  for (auto [argument, array] : zip(arguments, seeded))
    if (!argument)
      argument = array.buffer.data();
  Expected<std::vector<Array>> exact = computeInFloat64(program, arguments);
  if (!exact)
    return exact.takeError();

  std::optional<Choice> best;
  auto confirm = [&](ArrayRef<Knobs> contractions) -> Expected<double> {
    Expected<Choice> choice =
        tryKnobs(program, options, contractions, arguments, *exact);
    if (!choice)
      return choice.takeError();
    double error = choice->error;
    if (!best || error <= maxError || error < best->error)
      best.emplace(std::move(*choice));
    return error;
  };
  if (Error error = options.target == logos::Target::Tensix
                        ? searchTensix(program, options, arguments, *exact,
                                       maxError, confirm)
                        : confirm({}).takeError())
    return error;
  if (best->error > maxError)
    return explainFailure(*best, maxError);
  return std::move(*best);
}

void logos::printChoice(raw_ostream &out, const Choice &choice,
                        double maxError) {
  const Description &description = choice.description;
  for (auto [index, contraction] : enumerate(description.contractions)) {
    out << "chosen: contraction=" << index;
    printShape(out, contraction);
    printKnobs(out, contraction);
    out << "\n";
  }
  out << format("within budget: rel_err=%.3e max_error=%g", choice.error,
                maxError);
  if (description.modelledSeconds)
    out << format(", in %.4g us", *description.modelledSeconds * 1e6)
        << " (modelled, on " << *description.arch << ")";
  out << "\n";
}
