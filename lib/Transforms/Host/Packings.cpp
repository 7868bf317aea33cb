//===- Packings.cpp - The packings that can leave a function --------------===//

#include "Packings.h"

#include "logos/Transforms/Recursion.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>

using namespace mlir;
using namespace logos;
using namespace logos::host;

namespace {
/// Gives one number to the ops that do the same thing to the same operands.
class Numbering {
public:
  /// `ignored` is an operand whose type alone counts.
  size_t get(Operation *op, Value ignored = nullptr) {
    std::vector<uintptr_t> key;
    auto add = [&](auto part) {
      key.push_back(reinterpret_cast<uintptr_t>(part.getAsOpaquePointer()));
    };
    add(op->getName());
    add(op->getAttrDictionary());
    llvm::for_each(op->getResultTypes(), add);
    for (Value operand : op->getOperands()) {
      if (operand == ignored)
        add(operand.getType());
      else
        key.push_back(get(operand));
    }
    return numbers.try_emplace(std::move(key), numbers.size()).first->second;
  }

private:
  size_t get(Value value) {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Operation *op = value.getDefiningOp();
    size_t number = 0;
    if (op && op->getNumResults() == 1 && op->getNumRegions() == 0 &&
        isMemoryEffectFree(op)) {
      number = recurse([&] { return get(op); });
    } else {
      auto identity = reinterpret_cast<uintptr_t>(value.getAsOpaquePointer());
      number = numbers.try_emplace({identity}, numbers.size()).first->second;
    }
    return known[value] = number;
  }

  std::map<std::vector<uintptr_t>, size_t> numbers;
  DenseMap<Value, size_t> known;
};
} // namespace

Packings::Packings(std::vector<Node> analyzed)
    : nodes(std::move(analyzed)), unneeded(nodes.size()) {
  // An allocation that needs only its packing is static, and is written once.
  SmallVector<Packing> movable;
  llvm::BitVector isMoved(nodes.size());
  for (auto [at, node] : llvm::enumerate(nodes)) {
    if (node.phase == Phase::Run ||
        !isa_and_present<memref::AllocOp>(node.op) || node.needs.size() != 1)
      continue;
    const Node &writer = nodes[node.needs.front()];
    if (writer.packed != node.op->getResult(0) || writer.readsEarly)
      continue;
    movable.push_back({node.needs.front(), unsigned(at), {writer.packed}});
    isMoved.set(at);
  }
  llvm::sort(movable, [](const Packing &a, const Packing &b) {
    return a.launch < b.launch;
  });

  for (const Packing &packing : movable)
    traverse(packing.launch, [&](unsigned at) {
      if (unneeded[at] || !nodes[at].op)
        return false;
      unneeded.set(at);
      return true;
    });
  llvm::BitVector isRead(nodes.size());
  for (unsigned start : llvm::seq<unsigned>(nodes.size()))
    if (!unneeded[start])
      traverse(start, [&](unsigned at) {
        if (isRead[at])
          return false;
        isRead.set(at);
        unneeded[at] = isMoved[at];
        return !isMoved[at];
      });

  Numbering numbering;
  DenseMap<size_t, size_t> places;
  for (const Packing &packing : movable) {
    if (!isRead[packing.allocation])
      continue;
    const Node &launch = nodes[packing.launch];
    std::vector<Packing> &found = packings[llvm::to_underlying(launch.phase)];
    auto [place, isNew] = places.try_emplace(
        numbering.get(launch.op, launch.packed), found.size());
    if (isNew)
      found.push_back(packing);
    else
      found[place->second].buffers.push_back(launch.packed);
  }
}

void Packings::traverse(unsigned start,
                        function_ref<bool(unsigned)> enter) const {
  SmallVector<unsigned> pending{start};
  while (!pending.empty())
    if (unsigned at = pending.pop_back_val(); enter(at))
      llvm::append_range(pending, nodes[at].needs);
}

std::vector<SmallVector<Packing, 1>> Packings::getGroups(Phase phase) const {
  ArrayRef<Packing> all = get(phase);
  llvm::IntEqClasses classes(all.size());
  DenseMap<unsigned, unsigned> owners;
  for (unsigned index : llvm::seq<unsigned>(all.size()))
    traverse(all[index].launch, [&](unsigned at) {
      // A constant is no work, so each group can have its own.
      if (nodes[at].needs.empty())
        return false;
      auto [owner, isNew] = owners.try_emplace(at, index);
      classes.join(owner->second, index);
      return isNew;
    });
  classes.compress();
  std::vector<SmallVector<Packing, 1>> groups(classes.getNumClasses());
  for (auto [index, packing] : llvm::enumerate(all))
    groups[classes[index]].push_back(packing);
  return groups;
}

void Packings::repeat(OpBuilder &b, ArrayRef<Packing> group, IRMapping mapping,
                      function_ref<Value(const Packing &)> getTarget) const {
  DenseSet<unsigned> built;
  for (const Packing &packing : group) {
    mapping.map(packing.buffers.front(), getTarget(packing));
    built.insert(packing.allocation);
    built.erase(packing.launch);
    SmallVector<unsigned> missing;
    traverse(packing.launch, [&](unsigned at) {
      if (!nodes[at].op || !built.insert(at).second)
        return false;
      missing.push_back(at);
      return true;
    });
    llvm::sort(missing);
    for (unsigned at : missing)
      b.clone(*nodes[at].op, mapping);
  }
}

void Packings::erase() {
  for (unsigned at : llvm::reverse(llvm::seq<unsigned>(nodes.size())))
    if (unneeded[at])
      nodes[at].op->erase();
}
