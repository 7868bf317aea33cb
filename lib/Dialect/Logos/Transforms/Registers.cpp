//===- Registers.cpp - When and where register operands live --------------===//

#include "Registers.h"

#include "mlir/Analysis/Liveness.h"
#include "mlir/Analysis/TopologicalSortUtils.h"

#include <map>

using namespace mlir;
using namespace logos;
using namespace logos::registers;

Count registers::countBytes(MappedType type) {
  const Frame &frame = type.getFrame();
  int64_t bits = type.getElementType().getIntOrFloatBitWidth();
  return ceilDiv(frame.row.size() * frame.element.size() * bits, Count(8));
}

namespace {
/// Numbers the ops in program order. Upstream's Liveness serves for branches
/// only: it does not see that a region repeats, and asking it about each op
/// would take quadratic time.
struct Timeline {
  explicit Timeline(Operation *root) { number(root); }

  void number(Operation *op) {
    if (isa<ToTrfOp, ToVrfOp>(op))
      loads.push_back(op);
    for (Region &region : op->getRegions()) {
      std::optional<Liveness> liveness;
      if (!region.empty() && !region.hasOneBlock())
        liveness.emplace(op);
      for (Block *block : getBlocksSortedByDominance(region)) {
        for (Operation &nested : *block)
          number(&nested);
        if (liveness)
          for (Value value : liveness->getLiveOut(block))
            lastBranch[value] = now;
      }
    }
    finish[op] = ++now;
  }

  /// When `user` is done with `value`, which a loop around it reads again.
  int64_t lastRead(Operation *user, Value value) const {
    Operation *last = user;
    Region *home = value.getParentRegion();
    for (Region *region = user->getParentRegion(); region != home;
         region = region->getParentRegion()) {
      auto branch = dyn_cast<RegionBranchOpInterface>(region->getParentOp());
      if (!branch || branch.isRepetitiveRegion(region->getRegionNumber()))
        last = region->getParentOp();
    }
    return std::max(finish.lookup(last), lastBranch.lookup(value));
  }

  int64_t now = 0;
  SmallVector<Operation *> loads;
  DenseMap<Operation *, int64_t> finish;
  DenseMap<Value, int64_t> lastBranch;
};
} // namespace

/// Adds the values under which the foreign op `user` may pass on `value`.
static void addAliases(Operation *user, Value value,
                       llvm::SetVector<Value> &aliases) {
  auto add = [&](ValueRange values) {
    for (Value other : values)
      if (other.getType() == value.getType())
        aliases.insert(other);
  };
  for (Block *successor : user->getSuccessors())
    add(successor->getArguments());
  if (isa<RegionBranchTerminatorOpInterface>(user) &&
      isa<RegionBranchOpInterface>(user->getParentOp()))
    user = user->getParentOp();
  add(user->getResults());
  for (Region &region : user->getRegions())
    add(region.getArguments());
}

static void findLifetime(Load &load, const Timeline &timeline) {
  load.from = load.until = timeline.finish.lookup(load.op);
  llvm::SetVector<Value> aliases;
  aliases.insert(load.op->getResult(0));
  for (size_t i = 0; i != aliases.size(); ++i) {
    Value value = aliases[i];
    for (Operation *user : value.getUsers()) {
      load.reads.emplace_back(user, timeline.lastRead(user, value));
      load.until = std::max(load.until, load.reads.back().second);
      if (!isChainOp(user))
        addAliases(user, value, aliases);
    }
  }
}

Loads::Loads(Operation *root) {
  Timeline timeline(root);
  for (Operation *op : timeline.loads) {
    Load load{.op = op, .size = countBytes(typeOf(op->getResult(0)))};
    findLifetime(load, timeline);
    if (auto toVrf = dyn_cast<ToVrfOp>(op)) {
      if (IntegerAttr address = toVrf.getAddressAttr())
        load.address = Count(address.getInt());
      vrf.push_back(std::move(load));
      continue;
    }
    std::optional<TrfAddress> part = cast<ToTrfOp>(op).getAddress();
    bool full = part ? part == TrfAddress::Full : load.size > kTrfHalfBytes;
    load.size = full ? kTrfBytes : kTrfHalfBytes;
    if (part)
      load.address = Count(part == TrfAddress::SecondHalf ? kTrfHalfBytes : 0);
    trf.push_back(std::move(load));
  }
}

static std::string describe(const Load &load) {
  if (auto toTrf = dyn_cast<ToTrfOp>(load.op))
    return stringifyEnum(*toTrf.getAddress()).str();
  return "bytes " + toString(*load.address) + " to " + toString(load.end() - 1);
}

static LogicalResult checkOverwrite(const Load &load, const Load &old) {
  for (auto [reader, until] : old.reads) {
    // One branch of an `if` is no danger to the other, outside a loop.
    if (until < load.from || (!getEnclosingRepetitiveRegion(load.op) &&
                              insideMutuallyExclusiveRegions(load.op, reader)))
      continue;
    InFlightDiagnostic error = load.op->emitOpError()
                               << "at " << describe(load)
                               << " overwrites an operand that is still live";
    error.attachNote(old.op->getLoc()) << "loaded here, at " << describe(old);
    error.attachNote(reader->getLoc()) << "and used here";
    return error;
  }
  return success();
}

LogicalResult Loads::checkOverwrites() const {
  bool valid = true;
  for (const std::vector<Load> *file : {&trf, &vrf}) {
    // The last load into each place, by its end. They never overlap.
    std::map<Count, const Load *> held;
    for (const Load &load : *file) {
      if (!load.address)
        continue;
      auto old = held.upper_bound(*load.address);
      for (; old != held.end() && *old->second->address < load.end();
           old = held.erase(old))
        valid &= succeeded(checkOverwrite(load, *old->second));
      held.emplace(load.end(), &load);
    }
  }
  return success(valid);
}
