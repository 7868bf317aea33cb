//===- Chips.c - Calls that several MPI ranks make together ---------------===//
//
// A call is a series of rounds. In each, every rank sends every other one
// message, and takes one from it. The first round compares fingerprints, each
// exchange is one, and the last says that all is well.
//
// A rank that fails, or exits, says so in place of its next round. Every other
// then learns of it in that same round, so none is left waiting and no message
// is left over. MPI's collectives cannot do that: a rank must know the sizes of
// one to join it.
//
//===----------------------------------------------------------------------===//

#include "Mpi.h"

#include "logos/Runtime/Chips.h"

enum Tag { kBegins, kExchanges, kEnds, kFails, kLeaves, kArrives };

/// What goes with a communicator, for as long as that lasts.
typedef struct {
  /// A copy, so that no message of the program's own is taken for one of these.
  Handle communicator;
  int rank, size;
  /// The rank that has left, or -1.
  int leaver;
  /// Of the current call: whether all know that it has failed, and whether this
  /// rank has met a message that it did not expect.
  bool isOver, isAtOdds;
  Handle requests[];
} Ranks;

static Mpi mpi;
static int key;
static _Thread_local Ranks *current;
static _Thread_local char trouble[1024];

//===----------------------------------------------------------------------===//
// Communicators
//===----------------------------------------------------------------------===//

static int declineCopy(Handle communicator, int keyval, void *extra, void *from,
                       void *to, int *copied) {
  *copied = 0;
  return 0;
}

static int releaseRanks(Handle communicator, int keyval, void *value,
                        void *extra) {
  int isFinalized = 0;
  mpi.finalized(&isFinalized);
  if (!isFinalized)
    mpi.release(&((Ranks *)value)->communicator);
  free(value);
  return 0;
}

static bool isMpiRunning(void) {
  static bool isLocked, isReady;
  while (__atomic_test_and_set(&isLocked, __ATOMIC_ACQUIRE))
    sched_yield();
  int isInitialized = 0, isFinalized = 0;
  if (isReady || findMpi(&mpi)) {
    mpi.initialized(&isInitialized);
    mpi.finalized(&isFinalized);
  }
  bool isRunning = isInitialized && !isFinalized;
  if (isRunning && !isReady) {
    mpi.createKey(declineCopy, releaseRanks, &key, NULL);
    isReady = true;
  }
  __atomic_clear(&isLocked, __ATOMIC_RELEASE);
  return isRunning;
}

/// All ranks ask at the same point, since the first time copies the
/// communicator.
static Ranks *findRanks(Handle communicator) {
  if (!isMpiRunning()) {
    snprintf(
        trouble, sizeof(trouble),
        "MPI is not running: link its shared library, and call MPI_Init first");
    return NULL;
  }
  Ranks *ranks = NULL;
  int isFound = 0, size = 0;
  mpi.getAttribute(communicator, key, (void *)&ranks, &isFound);
  if (isFound)
    return ranks;
  mpi.size(communicator, &size);
  ranks = calloc(1, sizeof(Ranks) + size * sizeof(Handle));
  if (!ranks)
    abort();
  ranks->size = size;
  ranks->leaver = -1;
  mpi.rank(communicator, &ranks->rank);
  mpi.duplicate(communicator, &ranks->communicator);
  mpi.setAttribute(communicator, key, ranks);
  return ranks;
}

//===----------------------------------------------------------------------===//
// Messages
//===----------------------------------------------------------------------===//

/// MPI's own waits spin, which stalls ranks that share a core, and heats an
/// idle one.
static void pauseAfter(unsigned *tries) {
  enum { kSpins = 512, kYields = 1 << 16, kMicroseconds = 200 };
  if (*tries >= kYields)
    usleep(kMicroseconds);
  else if (++*tries > kSpins)
    sched_yield();
}

static void complete(Handle *request) {
  Status status;
  int isDone = 0;
  for (unsigned tries = 0; mpi.test(request, &isDone, &status), !isDone;)
    pauseAfter(&tries);
}

/// Waits for the next message from `peer`, and returns its tag.
static int peek(Ranks *ranks, int peer, int *size) {
  Status status;
  int hasCome = 0;
  for (unsigned tries = 0;
       mpi.probe(peer, kAnyTag, ranks->communicator, &hasCome, &status),
                !hasCome;)
    pauseAfter(&tries);
  mpi.count(&status, mpi.bytes, size);
  return status.words[mpi.tagWord];
}

static void take(Ranks *ranks, int peer, void *to, int size) {
  Handle request = 0;
  mpi.receive(to, size, mpi.bytes, peer, kAnyTag, ranks->communicator,
              &request);
  complete(&request);
}

static void noteOdds(Ranks *ranks, int peer) {
  if (!ranks->isOver && !ranks->isAtOdds)
    snprintf(trouble, sizeof(trouble),
             "ranks %d and %d differ: every rank must make the same calls, of "
             "the same program, on the same arguments and weights",
             ranks->rank, peer);
  ranks->isAtOdds = true;
}

/// Takes a message that is not the one expected, and notes what it means.
static void takeOther(Ranks *ranks, int peer, int tag, int size, int ownTag) {
  char *text = calloc(size + 1UL, 1);
  if (!text)
    abort();
  take(ranks, peer, text, size);
  if (tag == kLeaves)
    ranks->leaver = peer;
  if (tag != kFails && tag != kLeaves) {
    if (ownTag != kFails)
      noteOdds(ranks, peer);
  } else if (!ranks->isOver && (size != 0 || ownTag != kLeaves)) {
    if (!ranks->isAtOdds)
      snprintf(trouble, sizeof(trouble),
               size != 0 ? "rank %d failed: %s" : "rank %d has exited%s", peer,
               text);
    ranks->isOver = true;
  }
  free(text);
}

/// The next message from `peer`, if it has this tag and size.
static bool expect(Ranks *ranks, int peer, int tag, void *to, int size) {
  int found = 0, length = 0;
  while ((found = peek(ranks, peer, &length)) == kArrives)
    take(ranks, peer, NULL, 0);
  if (found != tag || length != size || tag == kFails || tag == kLeaves) {
    takeOther(ranks, peer, found, length, tag);
    return false;
  }
  take(ranks, peer, to, size);
  return true;
}

static void post(Ranks *ranks, int peer, int tag, const void *from, int size) {
  ranks->requests[peer] = 0;
  mpi.send(from, size, mpi.bytes, peer, tag, ranks->communicator,
           &ranks->requests[peer]);
}

/// The other ranks, from the next on, so that not all turn to one at once.
#define FOR_PEERS(ranks, peer)                                                 \
  for (int(peer) = ((ranks)->rank + 1) % (ranks)->size;                        \
       (peer) != (ranks)->rank; (peer) = ((peer) + 1) % (ranks)->size)

/// A round in which all say the same, unless they fail or leave.
static void announce(Ranks *ranks, int tag, const void *message, int size) {
  FOR_PEERS(ranks, peer)
  post(ranks, peer, tag, message, size);
  FOR_PEERS(ranks, peer) {
    uint64_t theirs = 0;
    if (expect(ranks, peer, tag, &theirs, size) && size != 0 &&
        theirs != *(const uint64_t *)message)
      noteOdds(ranks, peer);
  }
  FOR_PEERS(ranks, peer)
  complete(&ranks->requests[peer]);
}

static void announceText(Ranks *ranks, int tag, const char *text) {
  char own[sizeof(trouble)];
  snprintf(own, sizeof(own), "%s", text);
  announce(ranks, tag, own, (int)strlen(own));
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

uint64_t logosHashBytes(uint64_t seed, const void *bytes, uint64_t size) {
  enum { kLanes = 4 };
  const uint64_t odd = 0x9e3779b97f4a7c15;
  uint64_t lanes[kLanes] = {seed, size}, words[kLanes];
  for (uint64_t at = 0; at < size; at += sizeof(words)) {
    if (size - at >= sizeof(words)) {
      __builtin_memcpy(words, (const char *)bytes + at, sizeof(words));
    } else {
      __builtin_memset(words, 0, sizeof(words));
      memcpy(words, (const char *)bytes + at, size - at);
    }
    for (int i = 0; i < kLanes; ++i) {
      lanes[i] = (lanes[i] ^ words[i]) * odd;
      lanes[i] ^= lanes[i] >> 29;
    }
  }
  uint64_t hash = 0;
  for (int i = 0; i < kLanes; ++i)
    hash = (hash ^ hash >> 32 ^ lanes[i]) * odd;
  return hash;
}

int logosBeginCall(LogosCommunicator communicator, int64_t count,
                   uint64_t fingerprint, int64_t *rank) {
  Ranks *ranks = findRanks(communicator);
  if (!ranks)
    return kLogosChipsFailed;
  if (ranks->leaver >= 0) {
    snprintf(trouble, sizeof(trouble), "rank %d has exited", ranks->leaver);
    return kLogosChipsFailed;
  }
  current = ranks;
  ranks->isOver = ranks->isAtOdds = false;
  if (ranks->size != count) {
    snprintf(trouble, sizeof(trouble),
             "the program is for %d chips, but the communicator has %d rank(s)",
             (int)count, ranks->size);
    ranks->isAtOdds = true;
  } else if (*rank >= 0 && *rank != ranks->rank) {
    snprintf(
        trouble, sizeof(trouble),
        "this process holds the share of rank %d, and cannot be rank %d too",
        (int)*rank, ranks->rank);
    ranks->isAtOdds = true;
  } else {
    *rank = ranks->rank;
    announce(ranks, kBegins, &fingerprint, sizeof(fingerprint));
  }
  return ranks->isOver || ranks->isAtOdds ? logosEndCall(0, NULL) : ranks->rank;
}

bool logosExchange(const char *sent, char *received, const int64_t *plan,
                   int64_t rows) {
  Ranks *ranks = current;
  if (!ranks || ranks->size != plan[0])
    return false;
  const LogosExchangePart *parts = (const LogosExchangePart *)(plan + 1),
                          *own = &parts[ranks->rank];
  if (own->sentRow != own->receivedRow)
    return false;
  FOR_PEERS(ranks, peer)
  post(ranks, peer, kExchanges, sent + parts[peer].sentStart,
       (int)(rows * parts[peer].sentRow));
  memcpy(received + own->receivedStart, sent + own->sentStart,
         rows * own->sentRow);
  FOR_PEERS(ranks, peer)
  expect(ranks, peer, kExchanges, received + parts[peer].receivedStart,
         (int)(rows * parts[peer].receivedRow));
  FOR_PEERS(ranks, peer)
  complete(&ranks->requests[peer]);
  return !ranks->isOver && !ranks->isAtOdds;
}

int logosEndCall(int status, const char *failure) {
  Ranks *ranks = current;
  current = NULL;
  if (status == 0 && !ranks->isOver && !ranks->isAtOdds)
    announce(ranks, kEnds, NULL, 0);
  if (ranks->isOver)
    return kLogosChipsFailed;
  if (ranks->isAtOdds) {
    status = kLogosChipsFailed;
    failure = trouble;
  }
  if (status != 0)
    announceText(ranks, kFails, failure);
  return status;
}

const char *logosDescribeChips(void) { return trouble; }

void logosFollowFirstRank(LogosCommunicator communicator) {
  Ranks *ranks = findRanks(communicator);
  int size = 0;
  if (!ranks || ranks->leaver >= 0)
    return;
  if (ranks->rank != 0) {
    if (peek(ranks, 0, &size) == kArrives)
      take(ranks, 0, NULL, 0);
    return;
  }
  FOR_PEERS(ranks, peer) {
    post(ranks, peer, kArrives, NULL, 0);
    complete(&ranks->requests[peer]);
  }
}

int logosLeaveRanks(LogosCommunicator communicator, const char *failure) {
  Ranks *ranks = findRanks(communicator);
  if (!ranks || ranks->leaver >= 0)
    return 0;
  ranks->isOver = ranks->isAtOdds = false;
  announceText(ranks, kLeaves, failure);
  ranks->leaver = ranks->rank;
  return ranks->isOver || ranks->isAtOdds ? kLogosChipsFailed : 0;
}
