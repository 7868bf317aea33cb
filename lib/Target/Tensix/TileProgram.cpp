//===- TileProgram.cpp - Gives the nodes of a graph slots in Dst ----------===//

#include "logos/Target/Tensix/TileProgram.h"

#include "logos/Transforms/Recursion.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

namespace {
class SlotAllocator {
  using Node = TileGraph::Node;

public:
  /// If `reorders`, a function's most demanding input comes first, as in Sethi
  /// and Ullman's order.
  explicit SlotAllocator(bool reorders) : reorders(reorders) {}

  TileProgram run(const Node *result) {
    countUses(result);
    if (int32_t slot = emit(result); slot != 0)
      program.steps.push_back({.slots = {slot, 0}});
    program.slots = busy.size();
    return program;
  }

private:
  void countUses(const Node *node) {
    if (uses[node]++ > 0)
      return;
    if (node->kind == Node::Kind::Carried)
      slots[node] = allocate();
    for (const Node *input : node->inputs)
      recurse([&] { countUses(input); });
    int32_t need = 1;
    for (auto [held, input] : llvm::enumerate(order(node)))
      need = std::max<int32_t>(need, held + needs[input]);
    needs[node] = need;
  }

  SmallVector<const Node *, 3> order(const Node *node) const {
    SmallVector<const Node *, 3> inputs = node->inputs;
    if (reorders)
      llvm::stable_sort(inputs, [&](const Node *x, const Node *y) {
        return needs.at(x) > needs.at(y);
      });
    return inputs;
  }

  /// The lowest free slot.
  int32_t allocate() {
    size_t slot = llvm::find(busy, false) - busy.begin();
    busy.resize(std::max(busy.size(), slot + 1));
    busy[slot] = true;
    return slot;
  }

  int32_t emit(const Node *node) {
    if (auto found = slots.find(node); found != slots.end())
      return found->second;
    TileProgram::Step step{.function = node->function};
    if (node->kind == Node::Kind::Operand) {
      step.operand = program.operands.size();
      program.operands.push_back(node->operand);
    }
    // Leaves come last, so that they wait in a slot for as short as can be.
    for (const Node *input : order(node))
      if (!input->inputs.empty())
        recurse([&] { emit(input); });
    for (const Node *input : node->inputs)
      step.slots.push_back(emit(input));

    sim::Sfpu function = toSim(node->function);
    bool reuses = sim::isInPlace(function) && uses[node->inputs[0]] == 1;
    for (const Node *input : node->inputs)
      if (--uses[input] == 0 && !reuses)
        busy[slots[input]] = false;
    if (!reuses)
      step.slots.push_back(allocate());
    if (node->comesInHalves) {
      step.slots.insert(step.slots.begin(), allocate());
      busy[step.slots.front()] = false;
    }
    if (!step.operand && sim::isInPlace(function) && !reuses) {
      program.steps.push_back({.slots = step.slots});
      step.slots.erase(step.slots.begin());
    }
    if (!step.operand && sim::takesScalar(function))
      step.scalar = node->scalar;
    if (sim::takesInteger(function))
      step.integer = node->integer;
    program.steps.push_back(step);
    return slots[node] = step.slots.back();
  }

  bool reorders;
  TileProgram program;
  /// The slots that each node would take if it shared no input.
  DenseMap<const Node *, int32_t> needs;
  DenseMap<const Node *, int32_t> uses, slots;
  SmallVector<bool> busy;
};
} // namespace

int64_t TileProgram::countSteps() const {
  // Halves take a second copy, a shift, a mask and an exclusive or.
  return steps.size() + 4 * llvm::count_if(steps, [](const Step &step) {
                          return step.operand && step.slots.size() > 1;
                        });
}

TileProgram TileGraph::assignSlots(const Node *result) {
  TileProgram asWritten = SlotAllocator(/*reorders=*/false).run(result);
  if (asWritten.slots < getDstTiles(Format::F32, /*fullSync=*/true))
    return asWritten;
  TileProgram reordered = SlotAllocator(/*reorders=*/true).run(result);
  return reordered.slots < asWritten.slots ? reordered : asWritten;
}
