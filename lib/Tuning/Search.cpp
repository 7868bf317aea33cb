//===- Search.cpp - Chooses the knobs from an error budget ----------------===//

#include "logos/Driver/Search.h"

#include "Progress.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Saving.h"
#include "logos/Support/Cores.h"
#include "logos/Support/Errors.h"
#include "logos/Tuning/Choose.h"
#include "logos/Tuning/Ledger.h"
#include "logos/Tuning/MeasureError.h"

#include "llvm/Support/ScopedPrinter.h"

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
                     measureAccuracy(*results, exact)};
}

static Error explainFailure(const ChosenKnobs &closest, const Budget &budget) {
  std::string knobs;
  raw_string_ostream os(knobs);
  ArrayRef<Contraction> contractions = closest.description.contractions;
  for (auto [index, contraction] : enumerate(contractions)) {
    if (contractions.size() > 1)
      os << "\n  contraction " << index << ":";
    printKnobs(os, contraction);
  }
  return budget.refuse(closest.accuracy, knobs);
}

Expected<ChosenKnobs> logos::chooseKnobs(const Program &program,
                                         const CompileOptions &given,
                                         const Budget &budget,
                                         ArrayRef<void *> inputs, uint64_t seed,
                                         raw_ostream &terminal) {
  if (Error error = budget.check())
    return error;
  size_t count = program.getSignature().arguments.size();
  if (!inputs.empty() && inputs.size() != count)
    return makeError(
        "'{0}' takes {1} argument(s), but the search was given {2}",
        program.getEntry(), count, inputs.size());
  if (given.knobs.chips > 1)
    return makeError("a search runs in one process, and chips change no bit; "
                     "search without them, and save what it chooses");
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
  constexpr size_t kPercent = 100;
  ProgressBar bar(terminal, kPercent);
  Expected<std::vector<Array>> exact = computeInFloat64(program, arguments);
  if (!exact)
    return exact.takeError();

  std::optional<ChosenKnobs> best;
  auto confirm = [&](ArrayRef<Knobs> contractions) -> Expected<double> {
    Expected<ChosenKnobs> choice =
        tryKnobs(program, options, contractions, arguments, *exact);
    if (!choice)
      return choice.takeError();
    double distance = budget.getDistance(choice->accuracy);
    if (!best || distance <= budget.getLimit() ||
        distance < budget.getDistance(best->accuracy))
      best.emplace(std::move(*choice));
    return distance;
  };
  auto progress = [&](double done) { bar.advanceTo(size_t(done * kPercent)); };
  std::vector<double> variances;
  if (Error error = getBackend(options.target)
                        .search({program, options, arguments, *exact, budget,
                                 confirm, progress, variances}))
    return error;
  if (!budget.isMetBy(best->accuracy))
    return explainFailure(*best, budget);
  if (double total = sum_of(variances); total > 0)
    for (double variance : variances)
      best->shares.push_back(variance / total);
  return std::move(*best);
}

Expected<Choice> logos::searchKnobs(const Program &program,
                                    const CompileOptions &options,
                                    const Budget &budget,
                                    ArrayRef<void *> inputs, uint64_t seed) {
  Expected<ChosenKnobs> chosen =
      chooseKnobs(program, options, budget, inputs, seed);
  if (!chosen)
    return chosen.takeError();
  Expected<Program> saved =
      saveProgram(program, chosen->options, chosen->description);
  if (!saved)
    return saved.takeError();
  return Choice{std::move(*saved), std::move(chosen->description),
                chosen->accuracy.error, chosen->accuracy.pcc};
}

static void printShares(raw_ostream &out, const ChosenKnobs &choice) {
  constexpr double kWidth = 30;
  double largest = *max_element(choice.shares);
  out << "contraction  batch      m      n      k  share of the error "
         "(estimated)\n";
  for (auto [index, layer, share] :
       enumerate(choice.description.contractions, choice.shares)) {
    out << right_justify(std::to_string(index), 11);
    for (const auto &extent : {layer.batch, layer.m, layer.n, layer.k})
      out << right_justify(to_string(extent), 7);
    std::string bar(std::lround(kWidth * share / largest), '#');
    out << format("  %5.1f%%", 100 * share) << (bar.empty() ? "" : " ") << bar
        << "\n";
  }
}

void logos::printChoice(raw_ostream &out, const ChosenKnobs &choice,
                        const Budget &budget) {
  const Description &description = choice.description;
  for (auto [index, contraction] : enumerate(description.contractions)) {
    out << "chosen: contraction=" << index;
    printShape(out, contraction);
    printKnobs(out, contraction);
    out << "\n";
  }
  if (!choice.shares.empty())
    printShares(out, choice);
  out << "within budget: " << budget.spell(choice.accuracy);
  if (budget.maxError)
    out << format(" max_error=%g", *budget.maxError);
  if (budget.minPcc)
    out << format(" min_pcc=%.15g", *budget.minPcc);
  if (description.modelledSeconds)
    out << format(", in %.4g us", *description.modelledSeconds * 1e6)
        << " (modelled, on " << *description.arch << ")";
  out << "\n";
}
