//===- LedgerReader.cpp - The runs that a ledger records ------------------===//

#include "LedgerReader.h"

#include "logos/Support/Errors.h"
#include "logos/Support/Files.h"
#include "logos/Tuning/Ledger.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace logos;

/// A field as a flag would spell it. Its name may have `-` for `_`.
static std::optional<std::string> getText(const json::Object &fields,
                                          StringRef name) {
  std::string key = name.str();
  std::ranges::replace(key, '-', '_');
  const json::Value *value = fields.get(key);
  if (!value || value->getAsNull())
    return std::nullopt;
  if (std::optional<StringRef> text = value->getAsString())
    return text->str();
  return formatv("{0}", *value).str();
}

bool RecordedRun::agreesOn(StringRef name, StringRef value) const {
  bool isAbsent = true;
  for (const Record &record : records) {
    std::optional<std::string> own = getText(record.fields, name);
    if (own && normalizeKeyword(*own) == normalizeKeyword(value))
      return true;
    isAbsent &= !own;
  }
  return isAbsent;
}

static Error parseField(StringRef name, StringRef text,
                        CompileOptions &options) {
  for (const Setting &setting : getSettings()) {
    if (normalizeKeyword(setting.name) != normalizeKeyword(name))
      continue;
    if (Error error = setting.parse(text, options))
      return makeError("invalid {0} '{1}': {2}", name, text,
                       toString(std::move(error)));
    return Error::success();
  }
  return makeError("unknown knob '{0}'", name);
}

/// Reads a field of `name=value` pairs.
static Error parsePairs(const json::Object &fields, StringRef name,
                        Knobs &knobs) {
  CompileOptions options;
  std::string pairs = getText(fields, name).value_or("");
  for (StringRef pair : split(pairs, ' '))
    if (auto [knob, text] = pair.split('='); !pair.empty())
      if (Error error = parseField(knob, text, options))
        return error;
  knobs = options.knobs;
  return Error::success();
}

/// Reads a field of numbers with spaces between.
template <typename Numbers>
static Error parseNumbers(const json::Object &fields, StringRef name,
                          Numbers &numbers) {
  std::string text = getText(fields, name).value_or("");
  for (StringRef number : split(text, ' '))
    if (!number.empty() && !to_integer(number, numbers.emplace_back(), 10))
      return makeError("invalid {0} '{1}'", name, text);
  return Error::success();
}

/// Returns a run of one record.
static Expected<RecordedRun> parseRecord(const json::Object &fields) {
  if (std::optional<std::string> schema = getText(fields, "schema");
      schema && *schema != std::to_string(kLedgerSchema))
    return makeError("the row has schema {0}, but this Logos reads schema {1}",
                     *schema, kLedgerSchema);
  for (StringRef name : {"schema", "program_sha256", "output_sha256", "target"})
    if (!getText(fields, name))
      return makeError("the row has no '{0}'", name);
  RecordedRun run{.programHash = *getText(fields, "program_sha256"),
                  .outputHash = *getText(fields, "output_sha256"),
                  .entry = getText(fields, "entry").value_or(""),
                  .inputHash = getText(fields, "input_sha256")};
  if (std::optional<std::string> seed = getText(fields, "seed");
      seed && !to_integer(*seed, run.seed.emplace(), 10))
    return makeError("invalid seed '{0}'", *seed);
  if (Error error = parseNumbers(fields, "stationary", run.options.stationary))
    return error;
  if (Error error = parseNumbers(fields, "extents", run.extents))
    return error;

  for (const Setting &setting : getSettings())
    if (std::optional<std::string> text = getText(fields, setting.name))
      if (Error error = parseField(setting.name, *text, run.options))
        return error;
  if (getText(fields, "contraction"))
    run.options.contractions.push_back(run.options.knobs);
  if (Error error = parsePairs(fields, "forced", run.options.knobs))
    return error;
  if (Error error = parsePairs(fields, "swept", run.options.fallback))
    return error;
  return run;
}

static std::optional<json::Object> parseObject(StringRef text) {
  // The parser recurses, and records are flat.
  if (text.count('[') + text.count('{') > 256)
    return std::nullopt;
  std::optional<json::Value> value = expectedToOptional(json::parse(text));
  if (!value || !value->getAsObject())
    return std::nullopt;
  return std::move(*value->getAsObject());
}

/// A line that lost its end may be followed by other records. Being flat, they
/// each start at a brace. An empty entry stands for what is no record.
static std::vector<std::optional<json::Object>> findRecords(StringRef line) {
  std::vector<std::optional<json::Object>> records;
  if (std::optional<json::Object> whole = parseObject(line))
    return {std::move(whole)};
  while (!line.empty()) {
    StringRef piece = line.take_front(line.find("{\"", 1));
    records.push_back(parseObject(piece));
    line = line.drop_front(piece.size());
  }
  return records;
}

/// The records of a run are adjacent, and count its contractions.
static bool continuesRun(const RecordedRun &run, const json::Object &fields) {
  const json::Object &last = run.records.back().fields;
  std::optional<int64_t> before = last.getInteger("contraction");
  std::optional<int64_t> own = fields.getInteger("contraction");
  return before && own && *before < *own &&
         all_of(
             std::array{"program_sha256", "output_sha256", "compile_seconds"},
             [&](StringRef name) {
               return getText(last, name) == getText(fields, name);
             });
}

Expected<std::vector<RecordedRun>> logos::readLedger(StringRef path,
                                                     raw_ostream &warnings) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  StringRef text = (*file)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");

  std::vector<RecordedRun> runs;
  std::string skipped;
  uint64_t number = 0;
  for (StringRef line : split(text, '\n')) {
    ++number;
    for (std::optional<json::Object> &fields : findRecords(line.trim())) {
      if (!fields) {
        skipped +=
            formatv("{0}:{1}: warning: skipped text that is not a whole row\n",
                    path, number);
        continue;
      }
      Expected<RecordedRun> run = parseRecord(*fields);
      if (!run)
        return createStringError(
            formatv("{0}:{1}: {2}", path, number, toString(run.takeError())));
      if (runs.empty() || !continuesRun(runs.back(), *fields))
        runs.push_back(std::move(*run));
      else
        append_range(runs.back().options.contractions,
                     run->options.contractions);
      runs.back().records.push_back({number, std::move(*fields)});
    }
  }
  if (runs.empty())
    return makeError("{0} has no rows: a ledger is UTF-8 text, with a JSON "
                     "object on each line",
                     path);
  warnings << skipped;
  return runs;
}
