//===- Options.cpp - The target and knobs, as every front door spells them ===//

#include "logos/Driver/Options.h"

#include "logos/Driver/Backend.h"
#include "logos/Support/Errors.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace logos;

/// Returns the position of `text` among `choices`.
static Expected<size_t> choose(StringRef text, ArrayRef<StringRef> choices) {
  for (auto [index, choice] : enumerate(choices))
    if (normalizeKeyword(choice) == normalizeKeyword(text))
      return index;
  return createStringError("expected one of " + join(choices, ", "));
}

static SmallVector<StringRef> listTargetNames() {
  return map_to_vector(getBackends(),
                       [](const auto &backend) { return backend->info.name; });
}

static Error parseTarget(StringRef text, CompileOptions &options) {
  Expected<size_t> index = choose(text, listTargetNames());
  if (index)
    options.target = static_cast<logos::Target>(*index);
  return index.takeError();
}

static Error parseArch(StringRef text, CompileOptions &options) {
  SetVector<StringRef> archs;
  for (const auto &backend : getBackends())
    archs.insert_range(backend->info.archs);
  Expected<size_t> index = choose(text, archs.getArrayRef());
  if (index)
    options.arch = archs[*index];
  return index.takeError();
}

static Error parseThreads(StringRef text, CompileOptions &options) {
  if (to_integer(text, options.threads, 10) && options.threads > 0)
    return Error::success();
  return createStringError("expected a positive integer");
}

/// A library may hold several tiers, so that knob alone takes a list.
static Error parseKnob(const KnobInfo &knob, StringRef text,
                       CompileOptions &options) {
  if (knob.name != "tier" || text.empty())
    return knob.parse(text, options.knobs);
  SmallVector<Tier> tiers;
  for (StringRef name : split(text, ',')) {
    if (Error error = knob.parse(name.trim(), options.knobs))
      return error;
    tiers.push_back(*options.knobs.tier);
  }
  sort(tiers);
  tiers.erase(unique(tiers), tiers.end());
  if (tiers.size() > 1) {
    options.knobs.tier.reset();
    options.tiers = tiers;
  }
  return Error::success();
}

static std::vector<Setting> listSettings() {
  std::vector<Setting> settings{
      {"target",
       formatv("One of {0}; by default {1}", join(listTargetNames(), ", "),
               stringifyTarget(CompileOptions().target)),
       "", parseTarget},
      {"threads", "The most threads for a kernel or a simulator", "",
       parseThreads},
      {"arch", "The chip, on a target that has several", "", parseArch}};
  for (const KnobInfo &knob : getKnobTable())
    settings.push_back({knob.getFlag(), (knob.owners + ": " + knob.help).str(),
                        knob.variable, std::bind_front(parseKnob, knob)});
  return settings;
}

ArrayRef<Setting> logos::getSettings() {
  // A thread may parse settings while another exits.
  static const auto &settings = *new auto(listSettings());
  return settings;
}

Expected<CompileOptions>
logos::parseSettings(const StringMap<std::string> &given) {
  auto names = to_vector_of<StringRef>(
      map_range(getSettings(), [](const Setting &setting) {
        return StringRef(setting.name);
      }));
  SmallVector<std::optional<std::string>> texts(names.size());
  for (const auto &[name, text] : given) {
    Expected<size_t> index = choose(name, names);
    if (!index)
      return makeError("unknown knob '{0}': {1}", name,
                       toString(index.takeError()));
    texts[*index] = text;
  }

  CompileOptions options{.readsEnvironment = false};
  for (auto [setting, text] : zip_equal(getSettings(), texts))
    if (Error error = parseOption(
            setting.name, text, setting.environment,
            [&](StringRef value) { return setting.parse(value, options); }))
      return makeError("{0}", toString(std::move(error)));
  return options;
}
