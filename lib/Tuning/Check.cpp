//===- Check.cpp - Judges a program's results -----------------------------===//

#include "logos/Driver/Check.h"

#include "Allowance.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Compiling.h"
#include "logos/Pipelines/LowerToLLVM.h"
#include "logos/Pipelines/MeaningPipeline.h"
#include "logos/Support/Timing.h"
#include "logos/Target/LLVM/Executable.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/RoundingNoise.h"

#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;
using namespace logos;

/// An element is wrong if this many runs with noise never got as far.
constexpr int kNoisyRuns = 32;
/// Less noise than this share might not exceed a target's errors.
constexpr double kLeastGain = 0.25;

StringRef Verdict::getName() const {
  constexpr StringRef kNames[] = {"pass", "undecided", "fail"};
  return kNames[llvm::to_underlying(outcome)];
}

/// Returns the results that `run` writes, then what it makes of a copy of each
/// writable argument.
static llvm::Expected<std::vector<Array>>
runOnCopies(const Program &program, ArrayRef<Array> arguments,
            function_ref<llvm::Error(ArrayRef<void *>, ArrayRef<void *>)> run) {
  auto written = allocateArrays(program.getSignature().results);
  if (!written)
    return written;
  SmallVector<void *> inputs = getPointers(arguments);
  SmallVector<void *> outputs = getPointers(*written);
  for (auto [argument, pointer] : llvm::zip_equal(arguments, inputs)) {
    if (!argument.type.writable)
      continue;
    if (llvm::Error error = argument.clone().moveInto(written->emplace_back()))
      return error;
    pointer = written->back().buffer.data();
  }
  if (llvm::Error error = run(inputs, outputs))
    return error;
  return written;
}

static llvm::Expected<std::vector<Array>>
runReference(const Program &program, ArrayRef<Array> arguments,
             double &seconds) {
  llvm::Expected<Kernel> kernel =
      Kernel::compile(program, {.target = getOracle()});
  if (!kernel)
    return kernel.takeError();
  return runOnCopies(program, arguments, [&](auto inputs, auto outputs) {
    Stopwatch stopwatch;
    llvm::Error error = kernel->run(inputs, outputs);
    seconds = stopwatch.seconds();
    return error;
  });
}

namespace {
/// The program's meaning with rounding noise, and the arguments to run it on.
class NoisyProgram {
public:
  NoisyProgram(const Program &program, ArrayRef<Array> arguments)
      : program(program), arguments(arguments) {}

  llvm::Error compile(const Tolerance &tolerance) {
    OwningOpRef<ModuleOp> module = program.clone();
    FailureOr<HostObject> object = failure();
    llvm::Error error = program.diagnose([&] {
      if (failed(runPipeline(*module, [](OpPassManager &pm) {
            buildMeaningPipeline(pm);
            buildInliningPipeline(pm);
            pm.addPass(createMakeSignlessPass());
            pm.addPass(createMapElementwisePass());
          })))
        return failure();
      report = addRoundingNoise(*module, tolerance);
      if (!report.isInexact)
        return success();
      if (succeeded(runCodegenPipeline(*module, [](OpPassManager &pm) {
            buildLowerToLLVMPipeline(pm);
          })))
        object = HostObject::compile(*module);
      return LogicalResult(object);
    });
    if (error || failed(object))
      return error;
    Compiling compiling;
    if (llvm::Error late = compiling.check())
      return late;
    return Executable::load(*object).moveInto(code);
  }

  /// Takes the turns that it uses from `controls`.
  llvm::Expected<std::vector<Array>> run(NoiseControls &controls) const {
    return runOnCopies(program, arguments, [&](auto inputs, auto outputs) {
      SmallVector<void *> pointers(inputs);
      pointers.append({&controls.seed, &controls.gain,
                       &controls.dropsSubnormals, &controls.turns});
      llvm::append_range(pointers, outputs);
      return code->call(code->getFunction(program.getEntry()), pointers);
    });
  }

  NoiseReport report;

private:
  const Program &program;
  ArrayRef<Array> arguments;
  std::unique_ptr<Executable> code;
};

/// A result that differs from the reference's.
struct Suspect {
  size_t index;
  const Array &actual;
  Allowance allowance;
};
} // namespace

/// Runs with noise until every suspect is allowed, or often enough to condemn
/// one. Fails if too few of those runs come to their end.
static llvm::Error growAllowances(const NoisyProgram &noisy,
                                  MutableArrayRef<Suspect> suspects) {
  int64_t turns = 0;
  if (noisy.report.dropsSubnormals || noisy.report.countsTurns) {
    NoiseControls quiet{.dropsSubnormals = true, .turns = INT32_MAX};
    auto results = noisy.run(quiet);
    if (!results)
      return results.takeError();
    turns = 4 * (INT32_MAX - quiet.turns) + 16;
    for (Suspect &suspect : suspects)
      suspect.allowance.includeAlternative(
          std::move((*results)[suspect.index]));
  }

  auto isAllowed = [](const Suspect &suspect) {
    return suspect.allowance.covers(suspect.actual);
  };
  double gain = 1;
  for (int runs = 0, failures = 0; runs < kNoisyRuns;) {
    // The runs of a pair have opposite noise, and so find both sides of a step.
    NoiseControls controls{.seed = 1 + runs / 2 + kNoisyRuns * failures,
                           .gain = runs % 2 ? -gain : gain,
                           .dropsSubnormals = runs / 2 % 2 == 1,
                           .turns = turns};
    auto results = noisy.run(controls);
    // Noise can break an assertion that a target's smaller errors do not.
    if (!results) {
      if (++failures == kNoisyRuns)
        return results.takeError();
      llvm::consumeError(results.takeError());
      gain = std::max(0.75 * gain, kLeastGain);
      continue;
    }
    for (Suspect &suspect : suspects)
      suspect.allowance.include((*results)[suspect.index]);
    if (++runs >= 2 && llvm::all_of(suspects, isAllowed))
      break;
  }
  return llvm::Error::success();
}

static double getRelativeError(const Array &actual, const Array &reference) {
  double error = 0, norm = 0;
  for (uint64_t i = 0, count = reference.type.getNumElements(); i < count;
       ++i) {
    if (double value = reference.getValue(i); std::isfinite(value)) {
      double difference = actual.getValue(i) - value;
      error += difference * difference;
      norm += value * value;
    }
  }
  double ratio = error == 0 ? 0 : std::sqrt(error / norm);
  return std::isnan(ratio) ? INFINITY : ratio;
}

llvm::Expected<Verdict> logos::check(const Program &program,
                                     ArrayRef<Array> arguments,
                                     ArrayRef<Array> actual,
                                     const Tolerance &tolerance) {
  Verdict verdict;
  auto reference = runReference(program, arguments, verdict.referenceSeconds);
  if (!reference)
    return reference.takeError();
  std::vector<Suspect> suspects;
  for (auto [index, result] : llvm::enumerate(actual)) {
    const Array &expected = (*reference)[index];
    if (haveEqualValues(result, expected))
      continue;
    suspects.push_back({index, result, Allowance(expected, tolerance.floor)});
    verdict.relativeError =
        std::max(verdict.relativeError, getRelativeError(result, expected));
  }
  if (suspects.empty())
    return verdict;

  NoisyProgram noisy(program, arguments);
  llvm::Error error = noisy.compile(tolerance);
  if (!error && noisy.report.isInexact)
    error = growAllowances(noisy, suspects);
  if (error) {
    verdict.outcome = Verdict::Outcome::Undecided;
    verdict.mismatch = "the results differ from the reference's, and how far "
                       "rounding can move them could not be measured:\n" +
                       llvm::toString(std::move(error));
    return verdict;
  }
  for (const Suspect &suspect : suspects) {
    Verdict own =
        suspect.allowance.judge(suspect.actual, noisy.report.isCoarse);
    if (own.outcome <= verdict.outcome)
      continue;
    verdict.outcome = own.outcome;
    verdict.mismatch =
        llvm::formatv("result {0}: {1}", suspect.index, own.mismatch);
  }
  return verdict;
}
