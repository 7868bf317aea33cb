//===- Ranks.h - This process as one of several MPI ranks -----------------===//
//
// A program with several `chips` runs in that many processes. Each compiles its
// own share, and all make the same calls in the same order.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_RANKS_H
#define LOGOS_DRIVER_RANKS_H

#include "logos/Driver/Options.h"

namespace logos {

/// Makes this process a rank of MPI_COMM_WORLD, which must have `count`. It
/// loads and starts MPI, unless the process has done that. It leaves when the
/// process exits.
llvm::Error joinRanks(int64_t count);

/// 0 in a process that has not joined.
int64_t getRank();

/// Joins, if the options ask for several chips. Unless `fixesThreads`, it then
/// gives them the threads of LOGOS_THREADS, or else this process's share of the
/// cores.
llvm::Error prepareToRun(CompileOptions &options, bool fixesThreads);

/// Runs `work` as one call of all the ranks, which must give the same
/// `fingerprint`. It fails on all of them, or on none.
llvm::Error runOnRanks(uint64_t fingerprint,
                       llvm::function_ref<llvm::Error()> work);

/// The `choice` of rank 0, which every rank must ask for. False after a
/// failure.
bool adoptChoice(bool choice);

/// On other ranks than 0, waits until that has called this too, or has gone
/// past.
void followFirstRank();

/// Tells the others how this rank has ended, and waits for them. Returns
/// `outcome`, or if that is success the failure of another. It also ends MPI,
/// if `joinRanks` started it.
llvm::Error leaveRanks(llvm::Error outcome = llvm::Error::success());

/// MPICH's launcher overlooks a process that exits before it has started MPI,
/// and the other ranks then wait for ever. After this call, such a process ends
/// by a signal if it fails.
void reportEarlyFailures();

} // namespace logos

#endif // LOGOS_DRIVER_RANKS_H
