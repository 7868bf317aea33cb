//===- Ordering.cpp - Which accesses are ordered in every interleaving ----===//

#include "Ordering.h"

#include "llvm/ADT/STLExtras.h"

using namespace logos::tensix;

static void joinClocks(std::vector<uint32_t> &into,
                       const std::vector<uint32_t> &other) {
  into.resize(std::max(into.size(), other.size()));
  std::ranges::transform(other, into, into.begin(), std::ranges::max);
}

Ordering::Ordering(size_t threads) : clocks(threads, Clock(threads)) {
  for (auto [thread, clock] : llvm::enumerate(clocks))
    clock[thread] = 1;
}

bool Ordering::hasSeen(size_t thread, const Clock &clock) const {
  return std::equal(clock.begin(), clock.end(), clocks[thread].begin(),
                    std::less_equal<>());
}

void Ordering::publish(size_t thread, Clock &clock) {
  joinClocks(clock, clocks[thread]);
  ++clocks[thread][thread];
}

void Ordering::raise(size_t thread, Counter &counter, int64_t value) {
  counter.raises.emplace_back(value, clocks[thread]);
  ++clocks[thread][thread];
}

void Ordering::await(size_t thread, Counter &counter, int64_t value) {
  // Later raises came first only in this interleaving, so they order nothing.
  for (; counter.awaited < value && !counter.raises.empty();
       counter.raises.pop_front()) {
    counter.awaited = counter.raises.front().first;
    joinClocks(clocks[thread], counter.raises.front().second);
  }
}

void Ordering::await(size_t thread, Semaphore &semaphore) {
  joinClocks(clocks[thread], semaphore.updates);
  publish(thread, semaphore.uses);
}

bool Ordering::read(size_t thread, Place &place) {
  llvm::erase_if(place.reads, [&](Moment old) { return old.thread == thread; });
  place.reads.push_back(now(thread));
  return hasSeen(thread, place.write);
}

bool Ordering::write(size_t thread, Place &place) {
  bool ordered = hasSeen(thread, place.write) &&
                 llvm::all_of(place.reads,
                              [&](Moment old) { return hasSeen(thread, old); });
  place.write = now(thread);
  place.reads.clear();
  return ordered;
}

bool Ordering::increment(size_t thread, Semaphore &semaphore) {
  bool ordered = hasSeen(thread, semaphore.uses);
  publish(thread, semaphore.updates);
  return ordered;
}

bool Ordering::set(size_t thread, Semaphore &semaphore) {
  bool ordered =
      hasSeen(thread, semaphore.updates) && hasSeen(thread, semaphore.uses);
  joinClocks(semaphore.uses, clocks[thread]);
  publish(thread, semaphore.updates);
  return ordered;
}
