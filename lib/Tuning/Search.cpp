//===- Search.cpp - Chooses the knobs from an error budget ----------------===//

#include "logos/Driver/Search.h"

#include "logos/Driver/Arguments.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Saving.h"
#include "logos/Support/Cores.h"
#include "logos/Support/Errors.h"
#include "logos/Tuning/Choose.h"
#include "logos/Tuning/Ledger.h"
#include "logos/Tuning/MeasureError.h"

#include "llvm/Support/Threading.h"

#include <cmath>

using namespace llvm;
using namespace logos;

/// Runs the whole program with `contractions`' knobs, or else with its own.
static Expected<ChosenKnobs> tryKnobs(const Program &program,
                                      CompileOptions options,
                                      ArrayRef<Knobs> contractions,
                                      ArrayRef<void *> arguments,
                                      ArrayRef<Array> exact) {
  options.contractions = contractions.vec();
  CompileOptions quickest = options;
  if (getBackend(options.target).info.isSimulated)
    quickest.threads = countUsableCores();
  Expected<Kernel> kernel = Kernel::compile(program, quickest);
  if (!kernel)
    return kernel.takeError();
  auto results = allocateArrays(program.getSignature().results);
  if (!results)
    return results.takeError();
  if (Error error = kernel->prepare(arguments))
    return error;
  if (Error error = kernel->run(arguments, getPointers(*results)))
    return error;
  return ChosenKnobs{std::move(options), kernel->getDescription(),
                     measureError(*results, exact)};
}

static Error explainFailure(const ChosenKnobs &closest, double maxError) {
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

Expected<ChosenKnobs>
logos::chooseKnobs(const Program &program, const CompileOptions &given,
                   double maxError, ArrayRef<void *> inputs, uint64_t seed) {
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

  std::optional<ChosenKnobs> best;
  auto confirm = [&](ArrayRef<Knobs> contractions) -> Expected<double> {
    Expected<ChosenKnobs> choice =
        tryKnobs(program, options, contractions, arguments, *exact);
    if (!choice)
      return choice.takeError();
    double error = choice->error;
    if (!best || error <= maxError || error < best->error)
      best.emplace(std::move(*choice));
    return error;
  };
  if (Error error =
          getBackend(options.target)
              .search({program, options, arguments, *exact, maxError, confirm}))
    return error;
  if (best->error > maxError)
    return explainFailure(*best, maxError);
  return std::move(*best);
}

Expected<Choice> logos::searchKnobs(const Program &program,
                                    const CompileOptions &options,
                                    double maxError, ArrayRef<void *> inputs,
                                    uint64_t seed) {
  Expected<ChosenKnobs> chosen =
      chooseKnobs(program, options, maxError, inputs, seed);
  if (!chosen)
    return chosen.takeError();
  Expected<Program> saved =
      saveProgram(program, chosen->options, chosen->description);
  if (!saved)
    return saved.takeError();
  return Choice{std::move(*saved), std::move(chosen->description),
                chosen->error};
}

void logos::printChoice(raw_ostream &out, const ChosenKnobs &choice,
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
