//===- Sweep.cpp - Runs every legal setting of a target -------------------===//

#include "Progress.h"
#include "Runner.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Backend.h"
#include "logos/Support/Errors.h"
#include "logos/Tuning/MeasureError.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

#include <set>

using namespace llvm;
using namespace logos;

namespace {
/// One line of the table.
struct Measurement {
  double seconds = 0, error = 0, pcc = 1;
  /// Each knob's name, and its values across the contractions.
  SmallMapVector<StringRef, std::string, 8> cells;
  bool isModelled = false, isOnFront = false;
  /// A pass, if nothing was checked.
  Verdict verdict;
};
} // namespace

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

static Measurement describeTrial(const RunRecord &record) {
  Measurement point{record.modelledSeconds.value_or(record.runSeconds),
                    record.accuracy->error, record.accuracy->pcc};
  point.isModelled = record.modelledSeconds.has_value();
  point.verdict = record.verdict.value_or(Verdict());
  auto all = to_vector_of<Knobs>(record.contractions);
  if (all.empty())
    all.push_back(record.swept);
  MapVector<StringRef, SmallVector<std::string>> values;
  for (const Knobs &knobs : all)
    for (const auto &[name, setting] : knobs.list())
      values[name].push_back(
          std::visit([](auto value) { return to_string(value); }, setting));
  for (const auto &[name, texts] : values)
    point.cells[name] = all_equal(texts) ? texts.front() : join(texts, ",");
  if (getBackend(record.target).info.hasThreads)
    point.cells["threads"] = std::to_string(record.threads);
  return point;
}

/// Sorts by time, and marks each point that no other beats in one measure
/// without losing in the other.
static void markFront(std::vector<Measurement> &points) {
  sort(points, [](const Measurement &x, const Measurement &y) {
    return std::tie(x.seconds, x.error) < std::tie(y.seconds, y.error);
  });
  const Measurement *last = nullptr;
  for (Measurement &point : points) {
    point.isOnFront =
        !last || point.error < last->error ||
        (point.error == last->error && point.seconds == last->seconds);
    if (point.isOnFront)
      last = &point;
  }
}

static void printTable(raw_ostream &out, ArrayRef<Measurement> points,
                       bool isChecked) {
  std::vector<std::vector<std::string>> lines{
      {"front", points.front().isModelled ? "modelled_us" : "measured_us",
       "rel_err"}};
  // A knob that only some settings have gets its column too.
  SetVector<StringRef> names;
  const Measurement &fullest = *std::ranges::max_element(
      points, {}, [](const Measurement &point) { return point.cells.size(); });
  names.insert_range(fullest.cells.keys());
  for (const Measurement &point : points)
    names.insert_range(point.cells.keys());
  for (StringRef name : names)
    lines.front().push_back(name.str());
  if (isChecked)
    lines.front().emplace_back("check");
  for (const Measurement &point : points) {
    lines.push_back({point.isOnFront ? "*" : "",
                     to_string(format("%.3f", point.seconds * 1e6)),
                     to_string(format("%.3e", point.error))});
    for (StringRef name : names)
      lines.back().push_back(
          point.cells.contains(name) ? point.cells.lookup(name) : "-");
    if (isChecked)
      lines.back().emplace_back(point.verdict.getName());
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
  out << points.size() << " setting(s); * marks the "
      << count_if(points, std::mem_fn(&Measurement::isOnFront))
      << " on the Pareto front; rel_err is against float64\n";
}

static Error judgeSweep(const RunRequest &request, ArrayRef<Measurement> points,
                        raw_ostream &out) {
  if (const Budget &budget = request.budget) {
    auto getDistance = [&](const Measurement &point) {
      return budget.getDistance({point.error, point.pcc});
    };
    const Measurement *found = find_if(points, [&](const Measurement &point) {
      return budget.isMetBy({point.error, point.pcc});
    });
    bool isMet = found != points.end();
    if (!isMet)
      found = std::ranges::min_element(points, {}, getDistance);
    std::string knobs;
    for (const auto &[name, value] : found->cells)
      knobs += formatv(" {0}={1}", name, value);
    if (!isMet)
      return budget.refuse({found->error, found->pcc}, knobs);
    out << "fastest within budget: " << budget.spell({found->error, found->pcc})
        << ", with" << knobs << "\n";
  }
  if (size_t count = count_if(points, [](const Measurement &point) {
        return !point.verdict.passed();
      }))
    return makeError("{0} setting(s) did not pass the check", count);
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Running
//===----------------------------------------------------------------------===//

/// Tells apart the kernels of one program.
static std::string spellDecisions(const Description &description) {
  std::string text = description.plans;
  raw_string_ostream os(text);
  printKnobs(os, description.outside);
  for (const Contraction &contraction : description.contractions)
    printKnobs(os << "\n", contraction);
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
  Error run(const CompileOptions &trial);

  std::vector<Measurement> points;
  std::vector<std::string> refusals;
  /// Those of the first setting.
  std::string remarks;

private:
  const RunRequest &request;
  const Program &program;
  ArrayRef<Array> arguments, exact;
  /// What the IR fixes can make different fallbacks the same kernels.
  std::set<std::pair<std::string, int64_t>> seen;
};
} // namespace

Error Sweeper::run(const CompileOptions &trial) {
  // A trial that is not legal is refused again below.
  if (trial.fallback != Knobs())
    if (auto planned = expectedToOptional(describeProgram(program, trial));
        planned &&
        !seen.emplace(spellDecisions(*planned), trial.threads).second)
      return Error::success();

  Runner runner(request, program);
  if (Error error = runner.compile(trial)) {
    refusals.push_back(toString(std::move(error)));
    return Error::success();
  }
  if (points.empty())
    remarks = runner.getKernel().getRemarks();
  if (Error error = runner.execute(arguments))
    return error;
  runner.record.accuracy = measureAccuracy(runner.getResults(), exact);
  for (auto step : {&Runner::verify, &Runner::time, &Runner::log})
    if (Error error = (runner.*step)())
      return error;
  points.push_back(describeTrial(runner.record));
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
  const Backend &backend = getBackend(request.options.target);
  CompileOptions options = request.options;
  append_range(options.stationary, program.getMarkedStationary());
  auto trials = backend.listTrials(program, options, request.fixesThreads);
  if (!trials)
    return trials.takeError();

  Sweeper sweeper(request, program, *arguments, *exact);
  for (ProgressBar bar(diagnostics, trials->size());
       const CompileOptions &trial : *trials) {
    if (Error error = sweeper.run(trial))
      return error;
    bar.advance();
  }
  if (sweeper.points.empty())
    return createStringError(sweeper.refusals.front());
  // The table shows which settings lose accuracy better than warnings do.
  if (!backend.info.tradesAccuracy)
    diagnostics << sweeper.remarks;
  if (!sweeper.refusals.empty())
    diagnostics << "note: " << sweeper.refusals.size()
                << " setting(s) are not legal here; the first: "
                << StringRef(sweeper.refusals.front())
                       .split("error: ")
                       .second.split('\n')
                       .first
                << "\n";
  markFront(sweeper.points);
  printTable(out, sweeper.points, request.check);
  return judgeSweep(request, sweeper.points, out);
}
