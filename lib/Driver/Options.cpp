//===- Options.cpp - The target and knobs, as every front door spells them ===//

#include "logos/Driver/Options.h"

#include "logos/Driver/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace logos;

/// In the order of `Target`.
constexpr StringRef kTargets[] = {"reference", "cpu", "tensix", "cuda",
                                  "cuda-emulated"};
constexpr StringRef kArchs[] = {"wormhole", "blackhole", "sm_80", "sm_90"};

StringRef logos::stringifyTarget(logos::Target target) {
  return kTargets[to_underlying(target)];
}

/// Returns the position of `text` among `choices`.
static Expected<size_t> choose(StringRef text, ArrayRef<StringRef> choices) {
  for (auto [index, choice] : enumerate(choices))
    if (normalizeKeyword(choice) == normalizeKeyword(text))
      return index;
  return createStringError("expected one of " + join(choices, ", "));
}

static Error parseTarget(StringRef text, CompileOptions &options) {
  Expected<size_t> index = choose(text, kTargets);
  if (index)
    options.target = static_cast<logos::Target>(*index);
  return index.takeError();
}

static Error parseArch(StringRef text, CompileOptions &options) {
  Expected<size_t> index = choose(text, kArchs);
  if (index)
    options.arch = kArchs[*index];
  return index.takeError();
}

template <auto Knob>
static Error parseKeyword(StringRef text, CompileOptions &options) {
  using Enum = std::remove_reference_t<decltype(*(options.knobs.*Knob))>;
  options.knobs.*Knob = symbolizeLoosely<Enum>(text);
  if (options.knobs.*Knob)
    return Error::success();
  return createStringError("expected one of " + listKeywords<Enum>());
}

static Error parseTiers(StringRef text, CompileOptions &options) {
  SmallVector<Tier> tiers;
  for (StringRef name : split(text, ',')) {
    if (Error error = parseKeyword<&Knobs::tier>(name.trim(), options))
      return error;
    tiers.push_back(*options.knobs.tier);
  }
  sort(tiers);
  tiers.erase(unique(tiers), tiers.end());
  if (tiers.empty())
    return parseKeyword<&Knobs::tier>(text, options);
  if (tiers.size() > 1) {
    options.knobs.tier.reset();
    options.tiers = tiers;
  }
  return Error::success();
}

static Expected<int64_t> parsePositive(StringRef text, int64_t multipleOf = 1) {
  int64_t value = 0;
  if (to_integer(text, value, 10) && value > 0 && value % multipleOf == 0)
    return value;
  if (multipleOf == 1)
    return createStringError("expected a positive integer");
  return createStringError("expected a positive multiple of " +
                           Twine(multipleOf));
}

static Error parseThreads(StringRef text, CompileOptions &options) {
  return parsePositive(text).moveInto(options.threads);
}

static Error parseKBlock(StringRef text, CompileOptions &options) {
  return parsePositive(text, 32).moveInto(options.knobs.kBlock);
}

static Error parseWriters(StringRef text, CompileOptions &options) {
  return parsePositive(text).moveInto(options.knobs.writers);
}

constexpr Setting kSettings[] = {
    {"target", "cpu (the default), reference, tensix, cuda or cuda-emulated",
     "", parseTarget},
    {"tier", "CPU: the instruction set; for a library, a list of them",
     "LOGOS_TIER", parseTiers},
    {"threads", "CPU: the most threads to use", "", parseThreads},
    {"arch", "Tensix or GPU: the chip", "", parseArch},
    {"fidelity", "Tensix: multiplier passes", "LOGOS_TT_FIDELITY",
     parseKeyword<&Knobs::fidelity>},
    {"packer", "Tensix: where partial sums accumulate", "",
     parseKeyword<&Knobs::packer>},
    {"k-block", "Tensix: elements of K in a block", "", parseKBlock},
    {"dst", "Tensix: the format of Dst", "", parseKeyword<&Knobs::dst>},
    {"partial", "Tensix: the format of partial sums", "",
     parseKeyword<&Knobs::partial>},
    {"reload", "Tensix: how a partial sum returns to Dst", "",
     parseKeyword<&Knobs::reload>},
    {"weights", "Tensix: the format of the weights", "",
     parseKeyword<&Knobs::weights>},
    {"schedule", "GPU: how warps share an accumulator", "",
     parseKeyword<&Knobs::schedule>},
    {"writers", "GPU: the warps that share K", "", parseWriters},
};

ArrayRef<Setting> logos::getSettings() { return kSettings; }

Expected<CompileOptions>
logos::parseSettings(const StringMap<std::string> &given) {
  auto names = to_vector_of<StringRef>(map_range(
      kSettings, [](const Setting &setting) { return setting.name; }));
  SmallVector<std::optional<std::string>> texts(names.size());
  for (const auto &[name, text] : given) {
    Expected<size_t> index = choose(name, names);
    if (!index)
      return makeError("unknown knob '{0}': {1}", name,
                       toString(index.takeError()));
    texts[*index] = text;
  }

  CompileOptions options;
  for (auto [setting, text] : zip_equal(kSettings, texts)) {
    StringRef source = setting.name;
    if (!text) {
      source = setting.environment;
      text = sys::Process::GetEnv(source);
      if (!text || text->empty())
        continue;
    }
    if (Error error = setting.parse(*text, options))
      return makeError("invalid {0} '{1}': {2}", source, *text,
                       toString(std::move(error)));
  }
  return options;
}
