//===- Sweep.cpp - Runs every legal setting of a target -------------------===//

#include "Float64.h"
#include "Progress.h"
#include "Runner.h"
#include "TensixSearch.h"
#include "WriteKnobs.h"
#include "logos/Dialect/Smem/IR/SmemOps.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Errors.h"
#include "logos/Target/CPU/Tier.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/Threading.h"

#include <set>

using namespace llvm;
using namespace logos;

namespace {
/// One setting, as `writeKnobs` takes it.
struct Trial {
  std::vector<Knobs> contractions;
  Knobs fallback;
  int64_t threads = 1;
};

/// One line of the table.
struct Measurement {
  double seconds = 0, error = 0;
  /// Each knob's name, and its values across the contractions.
  SmallMapVector<StringRef, std::string, 8> cells;
  bool isModelled = false, isOnFront = false;
  /// A pass, if nothing was checked.
  Verdict verdict;
};
} // namespace

//===----------------------------------------------------------------------===//
// The settings
//===----------------------------------------------------------------------===//

static std::vector<Trial> listCpuTrials(const RunRequest &request) {
  const CompileOptions &options = request.options;
  SmallVector<Tier> tiers = options.tiers;
  if (options.knobs.tier)
    tiers = {*options.knobs.tier};
  if (tiers.empty())
    for (const cpu::TierInfo &info : cpu::getTiers())
      if (!info.findMissingFeature())
        tiers.push_back(info.tier);
  int64_t most = request.fixesThreads
                     ? options.threads
                     : hardware_concurrency().compute_thread_count();
  std::vector<Trial> trials;
  for (Tier tier : tiers)
    for (int64_t threads = request.fixesThreads ? most : 1; threads <= most;
         ++threads)
      trials.push_back({.fallback = {.tier = tier}, .threads = threads});
  return trials;
}

static std::vector<Trial> listGpuTrials(const Knobs &forced) {
  std::vector<Trial> trials;
  for (Schedule schedule : {Schedule::Slots, Schedule::Cyclic})
    for (int64_t writers : seq_inclusive<int64_t>(1, smem::maxWarps))
      trials.push_back(
          {.fallback = {.schedule = forced.schedule.value_or(schedule),
                        .writers = forced.writers.value_or(writers)}});
  return trials;
}

static Expected<std::vector<Trial>> listTrials(const RunRequest &request,
                                               const Program &program) {
  switch (request.options.target) {
  case logos::Target::Reference:
    return std::vector<Trial>(1);
  case logos::Target::Cpu:
    return listCpuTrials(request);
  case logos::Target::Cuda:
  case logos::Target::CudaEmulated:
    return listGpuTrials(request.options.knobs);
  case logos::Target::Tensix:
    break;
  }
  Expected<TensixSpace> space = TensixSpace::get(program, request.options);
  if (!space)
    return space.takeError();
  int64_t threads = request.fixesThreads
                        ? request.options.threads
                        : hardware_concurrency().compute_thread_count();
  std::vector<Trial> trials;
  for (const tensix::Settings::Combination &each : space->settings.uniform)
    trials.push_back({space->settings.getKnobs(each), {}, threads});
  if (trials.empty())
    return makeError("no setting is legal for all the contractions at once");
  return trials;
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

static Measurement describeTrial(const RunRecord &record) {
  Measurement row{record.modelledSeconds.value_or(record.runSeconds),
                  *record.error};
  row.isModelled = record.modelledSeconds.has_value();
  row.verdict = record.verdict.value_or(Verdict());
  auto all = to_vector_of<Knobs>(record.contractions);
  if (all.empty())
    all.push_back(record.swept);
  MapVector<StringRef, SmallVector<std::string>> values;
  for (const Knobs &knobs : all)
    for (const auto &[name, setting] : knobs.list())
      values[name].push_back(
          std::visit([](auto value) { return to_string(value); }, setting));
  for (const auto &[name, texts] : values)
    row.cells[name] = all_equal(texts) ? texts.front() : join(texts, ",");
  if (record.target == logos::Target::Cpu)
    row.cells["threads"] = std::to_string(record.threads);
  return row;
}

/// Sorts by time, and marks each row that no other beats in one measure without
/// losing in the other.
static void markFront(std::vector<Measurement> &rows) {
  sort(rows, [](const Measurement &x, const Measurement &y) {
    return std::tie(x.seconds, x.error) < std::tie(y.seconds, y.error);
  });
  const Measurement *last = nullptr;
  for (Measurement &row : rows) {
    row.isOnFront = !last || row.error < last->error ||
                    (row.error == last->error && row.seconds == last->seconds);
    if (row.isOnFront)
      last = &row;
  }
}

static void printTable(raw_ostream &out, ArrayRef<Measurement> rows,
                       bool isChecked) {
  std::vector<std::vector<std::string>> lines{
      {"front", rows.front().isModelled ? "modelled_us" : "measured_us",
       "rel_err"}};
  append_range(lines.front(),
               map_range(rows.front().cells.keys(),
                         [](StringRef name) { return name.str(); }));
  if (isChecked)
    lines.front().emplace_back("check");
  for (const Measurement &row : rows) {
    lines.push_back({row.isOnFront ? "*" : "",
                     to_string(format("%.3f", row.seconds * 1e6)),
                     to_string(format("%.3e", row.error))});
    append_range(lines.back(), row.cells.values());
    if (isChecked)
      lines.back().emplace_back(row.verdict.getName());
  }

  std::vector<size_t> widths(lines.front().size());
  for (const std::vector<std::string> &line : lines)
    for (auto [width, cell] : zip_equal(widths, line))
      width = std::max(width, cell.size());
  for (const std::vector<std::string> &line : lines) {
    std::string text;
    for (auto [width, cell] : zip_equal(widths, line))
      text += cell + std::string(width + 2 - cell.size(), ' ');
    out << StringRef(text).rtrim() << "\n";
  }
  out << rows.size() << " setting(s); * marks the "
      << count_if(rows, std::mem_fn(&Measurement::isOnFront))
      << " on the Pareto front; rel_err is against float64\n";
}

static Error judgeSweep(const RunRequest &request, ArrayRef<Measurement> rows,
                        raw_ostream &out) {
  if (request.maxError) {
    const Measurement *found = find_if(rows, [&](const Measurement &row) {
      return row.error <= *request.maxError;
    });
    bool isMet = found != rows.end();
    if (!isMet)
      found = std::ranges::min_element(rows, {}, &Measurement::error);
    std::string text = to_string(format("%.3e", found->error)) + ", with";
    for (const auto &[name, value] : found->cells)
      text += formatv(" {0}={1}", name, value);
    if (!isMet)
      return makeError("no knobs meet the error budget of {0}: the best error "
                       "reached is {1}",
                       format("%g", *request.maxError), text);
    out << "fastest within budget: rel_err=" << text << "\n";
  }
  if (size_t count = count_if(
          rows, [](const Measurement &row) { return !row.verdict.passed(); }))
    return makeError("{0} setting(s) did not pass the check", count);
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

/// Tells apart variants of one program, without its constants.
static std::string printKnobsAndOps(const Program &program) {
  std::string text;
  raw_string_ostream os(text);
  program.clone()->print(os, mlir::OpPrintingFlags()
                                 .elideLargeElementsAttrs()
                                 .elideLargeResourceString());
  return text;
}

namespace {
class Sweeper {
public:
  Sweeper(const RunRequest &request, const Program &program,
          ArrayRef<Array> arguments, ArrayRef<Array> exact)
      : request(request), program(program), arguments(arguments), exact(exact) {
  }

  /// A setting that does not compile is no error, but is noted in `refusals`.
  Error run(const Trial &trial);

  std::vector<Measurement> rows;
  std::vector<std::string> refusals;
  /// Those of the first setting.
  std::string remarks;

private:
  const RunRequest &request;
  const Program &program;
  ArrayRef<Array> arguments, exact;
  /// What the IR fixes can make different trials the same program.
  std::set<std::pair<std::string, int64_t>> seen;
};
} // namespace

Error Sweeper::run(const Trial &trial) {
  CompileOptions options = request.options;
  options.tiers.clear();
  options.threads = trial.threads;
  append_range(options.stationary, program.getMarkedStationary());
  Expected<Program> variant =
      writeKnobs(program, options, trial.contractions, trial.fallback);
  if (!variant)
    return variant.takeError();
  if (options.target != logos::Target::Tensix &&
      !seen.emplace(printKnobsAndOps(*variant), trial.threads).second)
    return Error::success();

  Runner runner(request, program, *variant);
  if (Error error = runner.compile(options)) {
    refusals.push_back(toString(std::move(error)));
    return Error::success();
  }
  if (rows.empty())
    remarks = runner.getKernel().getRemarks();
  if (Error error = runner.execute(arguments))
    return error;
  runner.record.swept = trial.fallback;
  runner.record.error = measureError(runner.getResults(), exact);
  for (auto step : {&Runner::verify, &Runner::time, &Runner::log})
    if (Error error = (runner.*step)())
      return error;
  rows.push_back(describeTrial(runner.record));
  return Error::success();
}

Error logos::runSweep(const RunRequest &request, const Program &program,
                      raw_ostream &out, raw_ostream &diagnostics) {
  auto arguments = loadArguments(program, request.options.target,
                                 request.inputs, request.seed, diagnostics);
  if (!arguments)
    return arguments.takeError();
  auto exact = computeInFloat64(program, getPointers(*arguments));
  if (!exact)
    return exact.takeError();
  Expected<std::vector<Trial>> trials = listTrials(request, program);
  if (!trials)
    return trials.takeError();

  Sweeper sweeper(request, program, *arguments, *exact);
  for (ProgressBar bar(diagnostics, trials->size());
       const Trial &trial : *trials) {
    if (Error error = sweeper.run(trial))
      return error;
    bar.advance();
  }
  if (sweeper.rows.empty())
    return createStringError(sweeper.refusals.front());
  // Tensix warns of settings that lose accuracy, which the table shows.
  if (request.options.target != logos::Target::Tensix)
    diagnostics << sweeper.remarks;
  if (!sweeper.refusals.empty())
    diagnostics << "note: " << sweeper.refusals.size()
                << " setting(s) are not legal here; the first: "
                << StringRef(sweeper.refusals.front())
                       .split("error: ")
                       .second.split('\n')
                       .first
                << "\n";
  markFront(sweeper.rows);
  printTable(out, sweeper.rows, request.check);
  return judgeSweep(request, sweeper.rows, out);
}
