//===- Ordering.h - Which accesses are ordered in every interleaving ------===//
//
// Vector clocks. A thread's clock says how much of each other thread it has
// waited for, directly or not.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_ORDERING_H
#define LOGOS_LIB_TARGET_TENSIX_ORDERING_H

#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <vector>

namespace logos::tensix {

class Ordering {
  using Clock = std::vector<uint32_t>;
  struct Moment {
    uint32_t thread = 0, time = 0;
  };

public:
  /// A count that one thread raises and another waits for.
  class Counter {
    friend Ordering;
    std::deque<std::pair<int64_t, Clock>> raises;
    int64_t awaited = 0;
  };

  /// Something that is read and written, such as a page.
  class Place {
    friend Ordering;
    Moment write;
    llvm::SmallVector<Moment, 2> reads;
  };

  /// Increments may race with each other, but with nothing else.
  class Semaphore {
    friend Ordering;
    Clock updates, uses;
  };

  explicit Ordering(size_t threads);

  void raise(size_t thread, Counter &counter, int64_t value);
  /// Is for a counter that has reached `value`.
  void await(size_t thread, Counter &counter, int64_t value);
  void await(size_t thread, Semaphore &semaphore);

  /// These return false if the access races with an earlier one.
  bool read(size_t thread, Place &place);
  bool write(size_t thread, Place &place);
  bool increment(size_t thread, Semaphore &semaphore);
  bool set(size_t thread, Semaphore &semaphore);

private:
  bool hasSeen(size_t thread, Moment moment) const {
    return clocks[thread][moment.thread] >= moment.time;
  }
  bool hasSeen(size_t thread, const Clock &clock) const;
  Moment now(uint32_t thread) const { return {thread, clocks[thread][thread]}; }
  void publish(size_t thread, Clock &clock);

  std::vector<Clock> clocks;
};

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_ORDERING_H
