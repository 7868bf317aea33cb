//===- Weights.c - Memory for the packed weights of a library -------------===//

#include "Linux.h"

#include "logos/Runtime/CPU.h"

#include <stdbool.h>

typedef struct Reservation {
  struct Reservation *next;
} Reservation;

static Reservation *reservations;
static bool isExiting;

static void noteExit(void) { isExiting = true; }

void *logosReserveWeights(uint64_t bytes) {
  enum { kLine = 64 };
  Reservation *own = calloc(1, bytes + kLine);
  if (!own)
    return NULL;
  do
    own->next = __atomic_load_n(&reservations, __ATOMIC_RELAXED);
  while (!__sync_bool_compare_and_swap(&reservations, own->next, own));
  if (!own->next)
    atexit(noteExit);
  return (char *)own + (kLine - (uintptr_t)own % kLine);
}

/// Unloading a library runs this before its `atexit` functions, and exiting
/// runs it after them. At exit, other threads may still be reading the weights.
__attribute__((destructor)) static void releaseWeights(void) {
  while (reservations && !isExiting) {
    Reservation *next = reservations->next;
    free(reservations);
    reservations = next;
  }
}
