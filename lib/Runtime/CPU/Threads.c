//===- Threads.c - A pool that hands out chunks as threads ask ------------===//
//
// A caller posts its job with a number of seats, and starts on the chunks
// itself. A worker that wakes in time takes a seat and joins in. When no chunk
// is left the caller withdraws the free seats, and waits only for the workers
// that took one; so a worker that is asleep or has no core delays nobody.
//
// Each thread begins on a range of chunks of its own, and only then helps with
// the others'. So it reads on where it stopped, and next time finds its cache
// warm.
//
//===----------------------------------------------------------------------===//

#include "Linux.h"

#include "logos/Runtime/CPU.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
  kMaxWorkers = 255,
  /// Some tens of microseconds: enough to reach a program's next kernel.
  kSpins = 3000,
  /// In place of the seats: the workers are to exit.
  kClosing = -1,
};

/// A number that threads wait on. Each has a cache line to itself.
typedef struct {
  _Alignas(64) atomic_int value;
  atomic_int sleepers;
} Signal;

typedef struct {
  _Alignas(64) _Atomic int64_t next;
  int64_t end;
} Range;

static struct Pool {
  /// Set while a caller owns the pool, and with it the plain fields.
  atomic_bool owned;
  int cores, workerCount;
  Thread workers[kMaxWorkers];

  LogosTask task;
  void *context;
  int rangeCount;
  uint64_t floatMode;

  Signal seats, finished;
  Range ranges[kMaxWorkers + 1];
} pool;

#ifdef __x86_64__
static void relax(void) { __builtin_ia32_pause(); }
static uint64_t getFloatMode(void) { return __builtin_ia32_stmxcsr(); }
static void setFloatMode(uint64_t mode) { __builtin_ia32_ldmxcsr(mode); }
#else
static void relax(void) { __asm__ volatile("isb"); }
static uint64_t getFloatMode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void setFloatMode(uint64_t mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#endif

/// Returns the signal's value, once that is not `old`.
static int awaitChange(Signal *signal, int old) {
  for (int spins = kSpins;;) {
    int value = signal->value;
    if (value != old)
      return value;
    if (spins > 0) {
      --spins;
      relax();
      continue;
    }
    ++signal->sleepers;
    syscall(kFutexCall, &signal->value, kFutexWait, old, NULL);
    --signal->sleepers;
  }
}

static void wake(Signal *signal, int count) {
  if (signal->sleepers > 0)
    syscall(kFutexCall, &signal->value, kFutexWake, count);
}

static void takeChunks(int worker) {
  for (int i = 0; i < pool.rangeCount; ++i) {
    Range *range = &pool.ranges[(worker + i) % pool.rangeCount];
    while (range->next < range->end) {
      int64_t chunk = range->next++;
      if (chunk < range->end)
        pool.task(pool.context, chunk, chunk + 1, worker);
    }
  }
}

static void *serve(void *unused) {
  for (int seat; (seat = awaitChange(&pool.seats, 0)) != kClosing;) {
    if (!atomic_compare_exchange_strong(&pool.seats.value, &seat, seat - 1))
      continue;
    // The caller's rounding and flushing, or bits would depend on the thread.
    setFloatMode(pool.floatMode);
    takeChunks(seat);
    ++pool.finished.value;
    wake(&pool.finished, 1);
  }
  return NULL;
}

static int countCores(void) {
  Bits allowed = {{0}};
  // The call fails only where there are more cores than the set can hold.
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0)
    return kMaxWorkers + 1;
  int count = 0;
  for (size_t i = 0; i < sizeof(allowed) / sizeof(allowed.words[0]); ++i)
    count += __builtin_popcountll(allowed.words[i]);
  return count <= kMaxWorkers ? count : kMaxWorkers + 1;
}

/// Returns how many of the `wanted` workers there are. A failure to start one
/// only leaves more to the others.
static int hire(int64_t wanted) {
  // Asked again while it matters, since a thread's affinity can widen.
  if (pool.cores < 2)
    pool.cores = countCores();
  int count = wanted < pool.cores ? (int)wanted : pool.cores - 1;
  if (count <= pool.workerCount)
    return count;

  // The program's signal handlers should run on its own threads.
  Bits all, previous;
  sigfillset(&all);
  pthread_sigmask(kSetSignalMask, &all, &previous);
  while (pool.workerCount < count &&
         !pthread_create(&pool.workers[pool.workerCount], NULL, serve, NULL))
    ++pool.workerCount;
  pthread_sigmask(kSetSignalMask, &previous, NULL);
  return pool.workerCount;
}

void logosShareWork(LogosTask task, void *context, int64_t chunks,
                    int64_t threads) {
  if (chunks < 2 || atomic_exchange(&pool.owned, true)) {
    task(context, 0, chunks, 0);
    return;
  }
  int seats = hire(threads - 1);
  pool.task = task;
  pool.context = context;
  pool.rangeCount = seats + 1;
  pool.floatMode = getFloatMode();
  int64_t share = chunks / pool.rangeCount, rest = chunks % pool.rangeCount,
          end = 0;
  for (int i = 0; i < pool.rangeCount; ++i) {
    atomic_store_explicit(&pool.ranges[i].next, end, memory_order_relaxed);
    pool.ranges[i].end = end += share + (i < rest);
  }
  pool.finished.value = 0;
  pool.seats.value = seats;
  wake(&pool.seats, seats);

  takeChunks(0);
  int taken = seats - atomic_exchange(&pool.seats.value, 0);
  for (int finished = 0; finished < taken;)
    finished = awaitChange(&pool.finished, finished);
  pool.owned = false;
}

/// A child has only the thread that forked, which was not in a kernel.
static void forgetWorkers(void) { pool = (struct Pool){0}; }

__attribute__((constructor)) static void openPool(void) {
  pthread_atfork(NULL, NULL, forgetWorkers);
}

/// No worker may outlive this code, if it is in a library that is unloaded.
/// Later callers find the pool owned, and run alone.
__attribute__((destructor)) static void closePool(void) {
  if (atomic_exchange(&pool.owned, true))
    return;
  pool.seats.value = kClosing;
  wake(&pool.seats, pool.workerCount);
  for (int i = 0; i < pool.workerCount; ++i)
    pthread_join(pool.workers[i], NULL);
}
