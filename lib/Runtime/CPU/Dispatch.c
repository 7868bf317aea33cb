//===- Dispatch.c - Chooses among the tiers in a library ------------------===//

#include "Linux.h"

#include "logos/Runtime/CPU.h"

#include <stdbool.h>

/// Compares as names are compared outside the IR: case, `_` and `-` aside.
/// Returns what follows `name` at the start of `text`, or null.
static const char *skipName(const char *text, const char *name) {
  for (;; ++text) {
    if (*text == '_' || *text == '-')
      continue;
    if (!*name)
      return text;
    bool upper = *text >= 'A' && *text <= 'Z';
    if ((upper ? *text | ' ' : *text) != (*name++ | ' '))
      return NULL;
  }
}

/// Whether `text` holds `name` up to its end, or up to a comma.
static bool isName(const char *text, const char *name) {
  const char *rest = text ? skipName(text, name) : NULL;
  return rest && (!*rest || *rest == ',');
}

static bool listsTier(const char *list, const char *tier) {
  for (const char *item = list; *item; ++item)
    if ((item == list || item[-1] == ',') &&
        (isName(item, tier) ||
         ((isName(tier, "NeonI8mm") || isName(tier, "Sme2")) &&
          isName(skipName(item, tier), "Reserved"))))
      return true;
  return false;
}

static const char *findMissingFeature(const LogosVariant *variant) {
  const char *const *feature = variant->features;
  while (*feature && logosHasFeature(*feature))
    ++feature;
  return *feature;
}

static void say(LogosLibrary *library, const char *text) {
  char *end = library->refusal;
  while (*end)
    ++end;
  while (*text && end + 1 < library->refusal + sizeof(library->refusal))
    *end++ = *text++;
}

static const LogosVariant *decide(LogosLibrary *library) {
  // A lone tier was named by a flag, which beats the environment.
  const char *request = library->count > 1 ? getenv("LOGOS_TIER") : NULL;
  const LogosVariant *first = library->variants, *slowest = NULL;
  for (int64_t i = library->count - 1; i >= 0; --i) {
    if (request && *request && !listsTier(request, first[i].tier))
      continue;
    slowest = &first[i];
    if (!findMissingFeature(slowest))
      return slowest;
  }

  if (slowest) {
    say(library, "tier ");
    say(library, slowest->tier);
    say(library, " needs ");
    say(library, findMissingFeature(slowest));
    say(library, ", which this CPU lacks");
    return NULL;
  }
  say(library, "LOGOS_TIER must be one of ");
  for (int64_t i = 0; i < library->count; ++i) {
    say(library, first[i].tier);
    say(library, ", ");
  }
  say(library, "but is ");
  say(library, request);
  return NULL;
}

const LogosVariant *logosChooseVariant(LogosLibrary *library) {
  // While a thread decides, the state is its process's number. So the child of
  // a fork can tell that the thread is gone, and starts over.
  enum { kDecided = -1 };
  for (int32_t state; (state = __atomic_load_n(
                           &library->state, __ATOMIC_ACQUIRE)) != kDecided;) {
    int32_t process = getpid();
    if (state == process ||
        !__sync_bool_compare_and_swap(&library->state, state, process)) {
      sched_yield();
      continue;
    }
    library->chosen = decide(library);
    if (library->chosen)
      library->chosen->initialize();
    __atomic_store_n(&library->state, kDecided, __ATOMIC_RELEASE);
  }
  return library->chosen;
}

const char *logosNameTier(LogosLibrary *library) {
  const LogosVariant *variant = logosChooseVariant(library);
  return variant ? variant->tier : NULL;
}

const char *logosDescribeStatus(LogosLibrary *library, int status) {
  const LogosVariant *variant = logosChooseVariant(library);
  if (status == 0)
    return "success";
  if (status == 1)
    return "out of memory";
  if (!variant)
    return library->refusal;
  for (int i = 0; variant->assertions[i]; ++i)
    if (status == i + 2)
      return variant->assertions[i];
  return "not a status of this library";
}
