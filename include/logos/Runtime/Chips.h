//===- Chips.h - Calls that several MPI ranks make together ---------------===//
//
// Libraries carry this code as they do that of CPU.h, and the same rules hold.
// It uses whichever MPI the process has loaded.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_CHIPS_H
#define LOGOS_RUNTIME_CHIPS_H

// NOLINTBEGIN(modernize-*): this header is C.

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An `MPI_Comm`: a number in MPICH and its like, and an address in Open MPI.
typedef intptr_t LogosCommunicator;

/// The status of a call that failed for another reason than this rank's own
/// work.
enum { kLogosChipsFailed = -3 };

/// What one rank sends another in an exchange, and gets from it: where each
/// part starts, and the bytes in each of its rows.
typedef struct LogosExchangePart {
  int64_t sentStart, sentRow, receivedStart, receivedRow;
} LogosExchangePart;

/// `plan` is the number of ranks, and then a `LogosExchangePart` for each. Only
/// `rows` of each part travel. Returns false if the call is to stop.
bool logosExchange(const char *sent, char *received, const int64_t *plan,
                   int64_t rows);

uint64_t logosHashBytes(uint64_t seed, const void *bytes, uint64_t size);

/// Begins a call on this thread, and returns its rank or `kLogosChipsFailed`.
/// The communicator must have `count` ranks, and all must give one
/// `fingerprint`. `rank` starts as -1, and keeps the rank, which must be the
/// same in later calls.
int logosBeginCall(LogosCommunicator communicator, int64_t count,
                   uint64_t fingerprint, int64_t *rank);

/// Ends a call that began. `status` is that of this rank's work, and `failure`
/// says what it means. Returns the status of the whole, which is 0 on all ranks
/// or on none.
int logosEndCall(int status, const char *failure);

/// Why this thread last got `kLogosChipsFailed`.
const char *logosDescribeChips(void);

/// Rank 0 tells the others that it has got here, and they wait for that. It
/// does not wait for them, and they need not ask.
void logosFollowFirstRank(LogosCommunicator communicator);

/// Tells the others that this rank makes no more calls, and why if it has
/// failed. Returns `kLogosChipsFailed` if another has.
int logosLeaveRanks(LogosCommunicator communicator, const char *failure);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*)

#endif // LOGOS_RUNTIME_CHIPS_H
