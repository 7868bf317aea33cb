//===- MergeLaunches.cpp - One launch for independent neighbours ----------===//

#include "Launcher.h"

#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace logos::cuda {
#define GEN_PASS_DEF_MERGELAUNCHESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

namespace {
/// Launches that can run as one.
struct LaunchGroup {
  LaunchGroup(Launcher &host, gpu::LaunchFuncOp launch)
      : members{launch}, grid(host.getGrid(launch)),
        arguments(launch.getNumKernelOperands()),
        canFail(host.canFail(launch)) {
    gpu::GPUFuncOp kernel = host.getKernel(launch);
    kernel.walk(
        [&](smem::OpenOp open) { accumulators.insert(open.getType()); });
    isClosed = canFail || kernel.getNumWorkgroupAttributions() != 0;
    takesMoreThreads = grid.workgroups == 1 && accumulators.empty();
  }

  bool suits(const LaunchGroup &other) const {
    // More threads would leave each of them fewer registers.
    constexpr int64_t kMostThreads = 256;
    constexpr size_t kMostMembers = 8, kMostArguments = 256;
    SetVector<smem::AccumulatorType> all = accumulators;
    all.set_union(other.accumulators);
    int64_t bytes = 0, threads = std::max(grid.threads, other.grid.threads);
    for (smem::AccumulatorType type : all)
      bytes += type.getStorageBytes();
    auto fits = [&](const LaunchGroup &group) {
      return !group.isClosed &&
             (group.grid.threads == threads ||
              (group.takesMoreThreads && threads <= kMostThreads));
    };
    return fits(*this) && fits(other) && members.size() < kMostMembers &&
           bytes <= smem::kMaxSharedBytes &&
           arguments + other.arguments <= kMostArguments &&
           grid.workgroups + other.grid.workgroups <= INT32_MAX;
  }

  void add(const LaunchGroup &other) {
    members.append(other.members);
    grid = {grid.workgroups + other.grid.workgroups,
            std::max(grid.threads, other.grid.threads)};
    arguments += other.arguments;
    accumulators.set_union(other.accumulators);
    takesMoreThreads &= other.takesMoreThreads;
  }

  SmallVector<gpu::LaunchFuncOp> members;
  Grid grid;
  size_t arguments;
  SetVector<smem::AccumulatorType> accumulators;
  bool canFail, isClosed, takesMoreThreads;
};
} // namespace

/// Each launch joins the earliest of the last few groups that it can.
static std::vector<LaunchGroup> groupLaunches(Launcher &host,
                                              func::FuncOp function) {
  constexpr size_t kLookBack = 4;
  std::vector<LaunchGroup> groups;
  // The first group that may read each buffer, and that may write it.
  DenseMap<Value, size_t> readable, writable;
  size_t afterFailure = 0;
  for (gpu::LaunchFuncOp launch : host.listLaunches(function)) {
    if (host::getPhase(launch) != host::Phase::Run)
      continue;
    LaunchGroup own(host, launch);
    size_t at =
        std::max(afterFailure, std::max(groups.size(), kLookBack) - kLookBack);
    for (auto [number, buffer] : llvm::enumerate(launch.getKernelOperands()))
      at = std::max(
          at, (host.writes(launch, number) ? writable : readable)[buffer]);
    while (at < groups.size() && !groups[at].suits(own))
      ++at;
    if (at < groups.size())
      groups[at].add(own);
    else
      groups.push_back(own);
    if (own.canFail)
      afterFailure = at + 1;
    for (auto [number, buffer] : llvm::enumerate(launch.getKernelOperands())) {
      writable[buffer] = std::max(writable[buffer], at + 1);
      if (host.writes(launch, number))
        readable[buffer] = at + 1;
    }
  }
  return groups;
}

/// Runs the first of `members` in the workgroups from `first` on, and the rest
/// after those.
static void emitMembers(Launcher &host, ThreadBuilder &b, const Grid &whole,
                        ArrayRef<gpu::LaunchFuncOp> members, int64_t first) {
  Grid own = host.getGrid(members.front());
  OpBuilder::InsertionGuard guard(b);
  if (members.size() > 1) {
    auto branch =
        scf::IfOp::create(b, b.isBelow(b.workgroup(), first + own.workgroups),
                          /*withElseRegion=*/true);
    b.setInsertionPointToStart(branch.elseBlock());
    emitMembers(host, b, whole, members.drop_front(), first + own.workgroups);
    b.setInsertionPointToStart(branch.thenBlock());
  }
  b.ifBelow(b.thread(), own.threads, whole.threads,
            [&] { host.inlineKernel(b, members.front(), first); });
}

namespace {
struct MergeLaunches : cuda::impl::MergeLaunchesPassBase<MergeLaunches> {
  void runOnOperation() override {
    Launcher host(getOperation());
    bool hasMerged = false;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      std::vector<LaunchGroup> groups = groupLaunches(host, function);
      if (llvm::all_of(groups, [](const LaunchGroup &group) {
            return group.members.size() == 1;
          }))
        continue;
      hasMerged = true;
      Operation *exit = function.front().getTerminator();
      host.setInsertionPoint(exit);
      for (LaunchGroup &group : groups) {
        if (group.members.size() == 1) {
          group.members.front()->moveBefore(exit);
          continue;
        }
        host.setLoc(group.members.front().getLoc());
        host.launch("merged", [&](ThreadBuilder &b) {
          emitMembers(host, b, group.grid, group.members, 0);
          return group.grid;
        });
        for (gpu::LaunchFuncOp member : group.members)
          member.erase();
      }
    }
    if (hasMerged)
      host.tidyKernels();
  }
};
} // namespace
