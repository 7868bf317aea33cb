//===- Ranks.cpp - This process as one of several MPI ranks ---------------===//

#include "logos/Driver/Ranks.h"

#include "logos/Runtime/Chips.h"
#include "logos/Support/Cores.h"
#include "logos/Support/Errors.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <atomic>
#include <csignal>
#include <dlfcn.h>
#include <mutex>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace logos;

namespace {
struct World {
  /// Only one thread may be in MPI.
  std::mutex mutex;
  LogosCommunicator communicator = 0;
  int64_t count = 0, neighbours = 1;
  std::atomic<int64_t> rank = 0;
  /// The process that joined, or 0. The child of a fork is no rank.
  std::atomic<pid_t> member = 0;
  bool startedMpi = false;
};
} // namespace

static World &getWorld() {
  // A thread may be in a call while another exits.
  static World &world = *new World;
  return world;
}

/// Handles are as `LogosCommunicator` says.
template <typename... Arguments>
static int callMpi(const char *name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(
      arguments...);
}

static bool askMpi(const char *name) {
  int flag = 0;
  callMpi(name, &flag);
  return flag != 0;
}

/// A library starts only under its own launcher, and Open MPI's can be told.
static Error loadMpi(int64_t count) {
  if (dlsym(RTLD_DEFAULT, "MPI_Init_thread"))
    return Error::success();
  SmallVector<const char *> names{"libmpich.so.12", "libmpi.so.12"};
  if (std::getenv("OMPI_COMM_WORLD_SIZE"))
    names = {"libmpi.so.40"};
  for (int flags : {RTLD_NOLOAD, 0})
    for (const char *name : names)
      if (dlopen(name, RTLD_NOW | RTLD_GLOBAL | flags))
        return Error::success();
  return makeError("chips={0} needs MPI, but {1} was not found; install MPICH "
                   "or Open MPI, and start with its mpiexec -n {0}",
                   count, join(names, " or "));
}

static Error startMpi(World &world) {
  constexpr int kSerializedThreads = 2, kMpichWorld = 0x44000000,
                kMpichNoInfo = 0x1c000000;
  if (askMpi("MPI_Finalized"))
    return makeError("chips need MPI, which this process has finalized");
  if (int provided = 0; !askMpi("MPI_Initialized")) {
    callMpi("MPI_Init_thread", nullptr, nullptr, kSerializedThreads, &provided);
    world.startedMpi = true;
  }
  auto findHandle = [](const char *name) {
    return reinterpret_cast<intptr_t>(dlsym(RTLD_DEFAULT, name));
  };
  bool isOpenMpi = findHandle("ompi_mpi_comm_world") != 0;
  world.communicator =
      isOpenMpi ? findHandle("ompi_mpi_comm_world") : kMpichWorld;
  int rank = 0, count = 0, neighbours = 0;
  callMpi("MPI_Comm_rank", world.communicator, &rank);
  callMpi("MPI_Comm_size", world.communicator, &count);

  int sharedMemory = isOpenMpi ? 0 : 1;
  LogosCommunicator machine = 0;
  callMpi("MPI_Comm_split_type", world.communicator, sharedMemory, 0,
          isOpenMpi ? findHandle("ompi_mpi_info_null") : kMpichNoInfo,
          &machine);
  callMpi("MPI_Comm_size", machine, &neighbours);
  callMpi("MPI_Comm_free", &machine);
  world.rank = rank;
  world.count = count;
  world.neighbours = neighbours;
  world.member = getpid();
  logosFollowFirstRank(world.communicator);
  std::atexit([] { consumeError(leaveRanks()); });
  return Error::success();
}

static Error refuseStranger() {
  return makeError("only a rank can run a program of several chips, and this "
                   "process has left the others or was forked from one");
}

Error logos::joinRanks(int64_t count) {
  World &world = getWorld();
  if (world.member != 0 && world.member != getpid())
    return refuseStranger();
  std::scoped_lock lock(world.mutex);
  if (world.member == 0) {
    if (Error error = loadMpi(count))
      return error;
    if (Error error = startMpi(world))
      return error;
  }
  if (world.count != count)
    return makeError("chips={0} needs {0} MPI ranks, but this is one of {1}; "
                     "start it with mpiexec -n {0}",
                     count, world.count);
  return Error::success();
}

/// MPICH's launcher talks to each process that it starts through a socket.
static bool isChildOfLauncher() {
  int64_t count = 0, socket = 0;
  ucred peer{};
  socklen_t size = sizeof(peer);
  return !StringRef(std::getenv("PMI_SIZE")).getAsInteger(10, count) &&
         count > 1 &&
         !StringRef(std::getenv("PMI_FD")).getAsInteger(10, socket) &&
         getsockopt(int(socket), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.pid == getppid();
}

void logos::reportEarlyFailures() {
  auto atExit = [](int status, void *) {
    if (status == 0 || !isChildOfLauncher() ||
        (dlsym(RTLD_DEFAULT, "MPI_Initialized") && askMpi("MPI_Initialized")))
      return;
    std::fflush(nullptr);
    std::signal(SIGTERM, SIG_DFL);
    std::raise(SIGTERM);
  };
  if (isChildOfLauncher())
    on_exit(atExit, nullptr);
}

int64_t logos::getRank() { return getWorld().rank; }

Error logos::prepareToRun(CompileOptions &options, bool fixesThreads) {
  int64_t chips = options.knobs.chips.value_or(1), most = INT64_MAX;
  if (chips > 1) {
    if (Error error = joinRanks(chips))
      return error;
    // A launcher may have bound each rank to its own cores already.
    int64_t cores = std::thread::hardware_concurrency();
    most = std::max<int64_t>(std::min(cores, findCoreQuota().value_or(cores)) /
                                 getWorld().neighbours,
                             1);
  }
  return fixesThreads ? Error::success()
                      : findDefaultThreads(most).moveInto(options.threads);
}

Error logos::runOnRanks(uint64_t fingerprint, function_ref<Error()> work) {
  World &world = getWorld();
  if (world.member != getpid())
    return refuseStranger();
  std::scoped_lock lock(world.mutex);
  int64_t rank = world.rank;
  if (logosBeginCall(world.communicator, world.count, fingerprint, &rank) < 0)
    return makeError("{0}", logosDescribeChips());
  Error error = work();
  int status = error ? 1 : 0;
  std::string text = toString(std::move(error));
  StringRef reason = text;
  reason.consume_front("error: ");
  status = logosEndCall(status, reason.str().c_str());
  if (status == kLogosChipsFailed)
    return makeError("{0}", logosDescribeChips());
  return status == 0 ? Error::success() : createStringError(text);
}

bool logos::adoptChoice(bool choice) {
  World &world = getWorld();
  if (world.member != getpid())
    return choice;
  // Rank 0 sends each rank a byte, and the others send none.
  SmallVector<int64_t> plan{world.count};
  for (int64_t peer : seq(world.count))
    plan.append({0, world.rank == 0, 0, peer == 0});
  char own = char(choice), first = 0;
  return !errorToBool(runOnRanks(0, [&] {
    return logosExchange(&own, &first, plan.data(), 1)
               ? Error::success()
               : makeError("the ranks could not agree");
  })) && first != 0;
}

void logos::followFirstRank() {
  World &world = getWorld();
  if (world.member != getpid())
    return;
  std::scoped_lock lock(world.mutex);
  logosFollowFirstRank(world.communicator);
}

Error logos::leaveRanks(Error outcome) {
  World &world = getWorld();
  // If another thread is in a call, the launcher sees an exit without
  // MPI_Finalize, and ends the other ranks.
  if (world.member != getpid() || !world.mutex.try_lock())
    return outcome;
  std::scoped_lock lock(std::adopt_lock, world.mutex);
  world.member = -1;
  bool hasFailed = bool(outcome);
  std::string text = toString(std::move(outcome));
  StringRef reason = text;
  reason.consume_front("error: ");
  int status = logosLeaveRanks(world.communicator, reason.str().c_str());
  if (world.startedMpi && !askMpi("MPI_Finalized"))
    callMpi("MPI_Finalize");
  if (hasFailed)
    return createStringError(text);
  return status == 0 ? Error::success()
                     : makeError("{0}", logosDescribeChips());
}
