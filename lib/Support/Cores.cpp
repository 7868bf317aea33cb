//===- Cores.cpp - How many threads this process can keep busy ------------===//

#include "logos/Support/Cores.h"

#include "logos/Support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace logos;

int64_t logos::countAllowedCores() {
  return hardware_concurrency().compute_thread_count();
}

/// Empty if it cannot be read. These files do not know their size.
static std::string readKernelFile(const Twine &path) {
  auto file = MemoryBuffer::getFileAsStream(path);
  return file ? (*file)->getBuffer().trim().str() : "";
}

/// The limit of one group, in either version of the interface.
static std::optional<int64_t> readQuota(const Twine &group) {
  std::string text = readKernelFile(group + "/cpu.max");
  if (text.empty())
    text = readKernelFile(group + "/cpu.cfs_quota_us") + " " +
           readKernelFile(group + "/cpu.cfs_period_us");
  auto [first, second] = StringRef(text).split(' ');
  int64_t time = 0, period = 0;
  if (!to_integer(first, time, 10) || !to_integer(second, period, 10) ||
      time <= 0 || period <= 0)
    return std::nullopt;
  return divideCeilSigned(time, period);
}

/// The process's group, from lines of "number:controllers:path". The one
/// hierarchy of version 2 names no controller.
static std::optional<StringRef> findGroup(StringRef groups,
                                          StringRef controller) {
  for (StringRef line : split(groups, '\n')) {
    auto [controllers, path] = line.split(':').second.split(':');
    if (controllers == controller ||
        is_contained(split(controllers, ','), controller))
      return path;
  }
  return std::nullopt;
}

std::optional<int64_t> logos::findCoreQuota(StringRef proc) {
  std::string groups = readKernelFile(proc + "/cgroup"),
              mounts = readKernelFile(proc + "/mountinfo");
  std::optional<int64_t> least;
  for (StringRef line : split(mounts, '\n')) {
    // "id parent device root folder ... - type source options"
    auto [head, tail] = line.split(" - ");
    auto mount = to_vector(split(head, ' ')),
         kind = to_vector(split(tail, ' '));
    if (mount.size() < 5 || kind.size() < 3)
      continue;
    std::optional<StringRef> group;
    if (kind[0] == "cgroup2")
      group = findGroup(groups, "");
    else if (kind[0] == "cgroup" && is_contained(split(kind[2], ','), "cpu"))
      group = findGroup(groups, "cpu");
    // A container may see only its own part of the hierarchy.
    if (!group || !group->consume_front(mount[3].rtrim('/')))
      continue;
    // Every group above limits this one too.
    for (StringRef path = *group;; path = sys::path::parent_path(path)) {
      if (std::optional<int64_t> quota = readQuota(mount[4] + path))
        least = std::min(least.value_or(*quota), *quota);
      if (path.size() <= 1)
        break;
    }
  }
  return least;
}

int64_t logos::countUsableCores() {
  int64_t allowed = countAllowedCores();
  return std::min(allowed, findCoreQuota().value_or(allowed));
}

Expected<int64_t> logos::findDefaultThreads(int64_t most) {
  StringRef text = std::getenv("LOGOS_THREADS");
  if (text.empty())
    return std::min(countUsableCores(), most);
  int64_t threads = 0;
  if (to_integer(text, threads, 10) && threads > 0)
    return threads;
  return makeError("invalid LOGOS_THREADS '{0}': expected a positive integer",
                   text);
}
