//===- ChooseShares.cpp - Which nests the chips share out, and how --------===//
//
// The nests are visited in order. One whose chain has chip digits is shared out
// along those. Any other follows an operand that is shared out already, if it
// can. A contraction that cannot starts a new division, along its weights'
// slowest loop. So a layer is cut by columns, a projection by heads, and
// attention follows it.
//
// The choice is made again with less freedom if a chip would have too many of
// the weights, if a share would sum in another order, or if state would be
// needed whole.
//
//===----------------------------------------------------------------------===//

#include "Fuse.h"
#include "Shares.h"

#include "logos/Analysis/Loops.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <numeric>

using namespace mlir;
using namespace logos;
using namespace logos::plan;

/// The most that a chip should have of the weights, over an equal share.
static constexpr double kMostImbalance = 1.08;

namespace {
/// What earlier attempts have ruled out.
struct Restrictions {
  /// Whether shares of weights must be even, at the cost of more exchanges.
  bool isStrict = false;
  /// Nests, by their result, and state, by its argument.
  DenseSet<Value> whole;
};

/// A division whose parts may yet become fewer.
struct Family {
  int64_t parts = 1;
  /// The family that it has joined, or its own number.
  unsigned leader = 0;
  bool isFixed = false;
  /// For a chip digit, the ranks from one part to the next.
  int64_t place = 0;
};

class ShareChooser {
public:
  ShareChooser(int64_t chips, const Restrictions &restrictions)
      : restrictions(restrictions) {
    sharing.chips = chips;
  }

  Sharing run(ArrayRef<Unit> units) {
    for (const Unit &unit : units)
      visit(unit);
    for (const Family &family : families)
      sharing.divisions.push_back(divide(family));
    for (Share &share : llvm::make_second_range(sharing.shares))
      for (Cut &cut : share.cuts)
        cut.division = findLeader(cut.division);
    for (auto [value, state] : states)
      if (stateCuts.contains(state))
        sharing.partialState.insert(value);
    return std::move(sharing);
  }

  /// The argument behind a tensor of `Sharing::partialState`.
  Value getState(Value value) const { return states.lookup(value); }

private:
  Division divide(const Family &family) const {
    if (family.place == 0)
      return Division::evenly(family.parts, sharing.chips);
    Division division{family.parts};
    for (int64_t rank : llvm::seq(sharing.chips))
      division.ranges.emplace_back(rank / family.place % family.parts,
                                   rank / family.place % family.parts + 1);
    return division;
  }

  double getImbalance(int64_t parts) const {
    return double(llvm::divideCeilSigned(parts, sharing.chips) *
                  sharing.chips) /
           double(parts);
  }

  unsigned findLeader(unsigned number) const {
    while (families[number].leader != number)
      number = families[number].leader;
    return number;
  }
  Family &edit(unsigned number) {
    undo.emplace_back(number, families[number]);
    return families[number];
  }
  unsigned addFamily(Family family) {
    family.leader = families.size();
    return families.emplace_back(family).leader;
  }

  /// Makes the parts of a family so few that they divide `extent`.
  bool coarsen(unsigned number, int64_t extent) {
    Family &family = edit(findLeader(number));
    int64_t parts = std::gcd(family.parts, extent);
    if (parts != family.parts &&
        (family.isFixed || parts == 1 ||
         (restrictions.isStrict && getImbalance(parts) > kMostImbalance)))
      return false;
    family.parts = parts;
    return true;
  }

  /// Makes two lists of cuts the same.
  bool unite(const Cuts &first, const Cuts &second) {
    return llvm::equal(first, second, [&](const Cut &x, const Cut &y) {
      unsigned a = findLeader(x.division), b = findLeader(y.division);
      if (x.period != y.period ||
          (a != b && (families[a].place != 0 || families[b].place != 0)))
        return false;
      if (!coarsen(a, families[b].parts) || !coarsen(b, families[a].parts))
        return false;
      edit(std::min(a, b)).isFixed = families[a].isFixed || families[b].isFixed;
      edit(std::max(a, b)).leader = std::min(a, b);
      return true;
    });
  }

  /// Runs `action`, and takes back what it did to the families if it fails.
  bool attempt(function_ref<bool()> action) {
    size_t mark = undo.size();
    if (action())
      return true;
    for (; undo.size() > mark; undo.pop_back())
      families[undo.back().first] = undo.back().second;
    return false;
  }

  /// The argument whose state `value` is, if chips may keep parts of that.
  Value findState(Value value) {
    auto argument = dyn_cast_if_present<BlockArgument>(value);
    auto function =
        argument ? dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp())
                 : nullptr;
    if (function && keepsPartOf(function, argument.getArgNumber()) &&
        !restrictions.whole.contains(value))
      states[value] = value;
    return states.lookup(value);
  }

  /// How `value` lies, if a reader is to take its own share of it.
  const Cuts *findHeldCuts(Value value) {
    if (Value state = findState(value)) {
      auto found = stateCuts.find(state);
      return found == stateCuts.end() ? nullptr : &found->second;
    }
    const Share *share = sharing.find(value);
    return share && !sharing.gathered.contains(value) ? &share->cuts : nullptr;
  }

  /// Whether each chip that runs its share of `loops` has what `access` walks.
  bool owns(const Plan &plan, const Plan::Operand &access,
            ArrayRef<size_t> loops, const Cuts &cuts, const Cuts *held) {
    std::optional<Cuts> wanted =
        held ? findCuts(plan, access, loops, cuts) : std::nullopt;
    return wanted && attempt([&] { return unite(*wanted, *held); });
  }

  /// A shift cannot leave a part if the loop is a whole dimension.
  static bool walksDimension(const Plan &plan, size_t loop) {
    ArrayRef<int64_t> shape = plan.resultType.getShape();
    return llvm::is_contained(
        llvm::zip_equal(shape, computeSuffixProduct(shape)),
        std::tuple(plan.loops[loop].extent, plan.result.strides[loop]));
  }

  /// Shares the nest out, so that `access` is cut by `given`.
  bool share(Plan &plan, const Plan::Operand &access, const Cuts &given) {
    std::optional<SmallVector<size_t>> loops = findLoops(plan, access, given);
    std::optional<Cuts> cuts =
        loops ? findCuts(plan, plan.result, *loops, given) : std::nullopt;
    if (!cuts || plan.readShift ||
        restrictions.whole.contains(plan.result.value))
      return false;
    const Plan::Operand *weights = findWeights(plan);
    for (auto [loop, cut] : llvm::zip_equal(*loops, given))
      if (!coarsen(cut.division, plan.loops[loop].extent) ||
          (plan.writeShift && !walksDimension(plan, loop)) ||
          (weights && weights->changesRarely() && weights->strides[loop] == 0 &&
           !plan.anchor->hasAttr(kChipsAttr)))
        return false;

    Share made{*cuts};
    for (const Plan::Operand *operand : plan.getOperands()) {
      made.readsOwn.push_back(
          operand->value &&
          owns(plan, *operand, *loops, given, findHeldCuts(operand->value)));
      // Within a kernel there is no place for an exchange.
      if (!made.readsOwn.back() && llvm::is_contained(pending, operand->value))
        return false;
    }
    Value old = plan.writesAll() ? nullptr : plan.destination;
    if (Value state = findState(old)) {
      made.isInPlace = true;
      if (auto known = stateCuts.find(state);
          known != stateCuts.end() && !unite(*cuts, known->second))
        return false;
    } else if (plan.writeShift) {
      return false;
    } else if (old && !old.getDefiningOp<tensor::EmptyOp>()) {
      const Share *earlier = sharing.find(old);
      if (!earlier || !unite(*cuts, earlier->cuts))
        return false;
    }
    sharing.shares[plan.result.value] = made;
    pending.push_back(plan.result.value);
    return true;
  }

  /// Shares a nest out along the chip digits of its chain. With another number
  /// of chips than the chain has, the slowest digit is dealt out among them.
  bool shareAsWritten(Plan &plan, ArrayRef<int64_t> numbers) {
    bool isExact = numbers.front() == sharing.chips;
    Cuts cuts;
    for (numbers = numbers.drop_front();
         numbers.size() >= 3 && (isExact || cuts.empty());
         numbers = numbers.drop_front(3)) {
      int64_t stride = numbers[0], count = numbers[1],
              place = isExact ? numbers[2] : 0;
      if (stride < 1 || count < 2 || place < 0 ||
          stride > plan.resultType.getNumElements() / count ||
          place > (sharing.chips - 1) / (count - 1))
        return false;
      auto [known, isNew] = digits.try_emplace({count, place});
      if (isNew)
        known->second =
            addFamily({.parts = count, .isFixed = true, .place = place});
      cuts.push_back({stride * count, known->second});
    }
    return !cuts.empty() && share(plan, plan.result, cuts);
  }

  bool follow(const Plan &plan) {
    for (auto [index, operand] : llvm::enumerate(plan.getOperands())) {
      const Cuts *held = findHeldCuts(operand->value);
      Plan own = plan;
      if (held && attempt([&] {
            return share(own, *own.getOperands()[index], Cuts(*held));
          }))
        return true;
    }
    const Cuts *held =
        plan.writesAll() ? nullptr : findHeldCuts(plan.destination);
    Plan own = plan;
    return held && share(own, own.result, Cuts(*held));
  }

  /// Shares out all of `plans`, the first along the loop `start` if there is
  /// one.
  bool shareAll(ArrayRef<Plan> plans, std::optional<size_t> start) {
    auto shareOne = [&](Plan plan) {
      if (auto numbers =
              plan.anchor->getAttrOfType<DenseI64ArrayAttr>(kChipsAttr);
          numbers && !numbers.empty())
        return shareAsWritten(plan, numbers);
      if (!start || !pending.empty())
        return follow(plan);
      int64_t extent = plan.loops[*start].extent;
      // A table takes its codes from the layer that it is tied to, so all must
      // have one.
      bool isTied = !listGathers(findWeights(plan)->value).empty();
      Cut cut{plan.result.strides[*start] * extent,
              addFamily({.parts = extent, .isFixed = isTied})};
      return (!isTied || extent >= sharing.chips) &&
             share(plan, plan.result, {cut});
    };
    pending.clear();
    if (attempt([&] { return llvm::all_of(plans, shareOne); }))
      return true;
    for (Value result : pending)
      sharing.shares.erase(result);
    return false;
  }

  /// The loops along which a contraction might be shared out, the best first.
  SmallVector<size_t> listStarts(const Plan &plan) const {
    const Plan::Operand *weights = findWeights(plan);
    auto loops = llvm::filter_to_vector(
        llvm::seq(weights ? plan.loops.size() : 0), [&](size_t loop) {
          return !plan.loops[loop].folded && !plan.loops[loop].limit;
        });
    std::ranges::stable_sort(loops, {}, [&](size_t loop) {
      double imbalance =
          restrictions.isStrict
              ? std::max(getImbalance(plan.loops[loop].extent), kMostImbalance)
              : 0;
      return std::tuple(weights->strides[loop] == 0, imbalance,
                        -weights->strides[loop]);
    });
    return loops;
  }

  void visit(const Unit &unit) {
    // What makes a contraction's weights runs only for the columns that are
    // read.
    ArrayRef<NestOp> nests =
        ArrayRef(unit.nests).take_back(unit.rows ? unit.nests.size() : 1);
    auto plans = llvm::map_to_vector<0>(nests, Plan::of);
    undo.clear();
    bool isFixed = llvm::any_of(
        plans, [](const Plan &plan) { return plan.result.changesRarely(); });
    if (!isFixed && !shareAll(plans, std::nullopt))
      for (size_t loop : listStarts(plans.front()))
        if (shareAll(plans, loop))
          break;

    for (NestOp nest : unit.nests) {
      Plan plan = Plan::of(nest);
      const Share *share = sharing.find(nest);
      for (auto [index, operand] : llvm::enumerate(plan.getOperands()))
        if (sharing.find(operand->value) &&
            (!share || (!share->readsOwn[index] && !nest->hasAttr(kChipsAttr))))
          sharing.gathered.insert(operand->value);
      if (Value state =
              plan.writesAll() ? nullptr : findState(plan.destination)) {
        states[nest] = state;
        if (share)
          stateCuts.try_emplace(state, share->cuts);
      }
    }
  }

  const Restrictions &restrictions;
  Sharing sharing;
  std::vector<Family> families;
  SmallVector<std::pair<unsigned, Family>> undo;
  /// The family of each chip digit, by its count and its place.
  DenseMap<std::pair<int64_t, int64_t>, unsigned> digits;
  /// The results of the unit that is being tried.
  SmallVector<Value> pending;
  /// The argument that each tensor of state comes from, and how that is cut.
  DenseMap<Value, Value> states;
  DenseMap<Value, Cuts> stateCuts;
};
} // namespace

bool plan::keepsPartOf(FunctionOpInterface function, unsigned argument) {
  // Without bounds there may be a compilation for each shape, with cuts of its
  // own.
  return function.getArgAttr(argument, kOpaqueAttr) && abi::hasBounds(function);
}

/// Whether `use` needs no more of some state than its own chip has written.
static bool takesOwnState(const Sharing &sharing, OpOperand &use, Value state) {
  Operation *user = use.getOwner();
  if (isa<func::ReturnOp>(user))
    return abi::findNextState(user->getParentOp(),
                              cast<BlockArgument>(state).getArgNumber()) ==
           use.getOperandNumber();
  auto nest = dyn_cast<NestOp>(user);
  if (!nest)
    return false;
  const Share *share = sharing.find(nest);
  Plan plan = Plan::of(nest);
  for (auto [index, operand] : llvm::enumerate(plan.getOperands()))
    if (operand->value == use.get() && !(share && share->readsOwn[index]))
      return false;
  return true;
}

/// The greatest share of the weights that a chip has, over an equal one.
static double measureImbalance(const Sharing &sharing, ArrayRef<Unit> units) {
  SmallVector<double> loads(sharing.chips);
  double total = 0;
  for (const Unit &unit : units) {
    Plan plan = Plan::of(unit.nests.back());
    const Plan::Operand *weights = unit.rows ? nullptr : findWeights(plan);
    const Share *share = sharing.find(plan.result.value);
    // Whatever the chips do, a tied table stays whole.
    if (!weights || !share || plan.anchor->hasAttr(kChipsAttr) ||
        !listGathers(weights->value).empty())
      continue;
    double size = 1;
    for (auto [loop, stride] : llvm::zip_equal(plan.loops, weights->strides))
      size *= stride == 0 ? 1 : double(loop.extent);
    total += size;
    int64_t count = plan.resultType.getNumElements();
    for (auto [rank, load] : llvm::enumerate(loads))
      load += size *
              double(sharing.countOwn(count, share->cuts, int64_t(rank))) /
              double(count);
  }
  return total == 0 ? 1
                    : *llvm::max_element(loads) * double(sharing.chips) / total;
}

Sharing plan::chooseShares(ArrayRef<Unit> units, int64_t chips,
                           KeepsBits keepsBits) {
  Restrictions restrictions;
  while (true) {
    ShareChooser chooser(chips, restrictions);
    Sharing sharing = chooser.run(units);
    if (!restrictions.isStrict &&
        measureImbalance(sharing, units) > kMostImbalance) {
      restrictions.isStrict = true;
      continue;
    }

    size_t known = restrictions.whole.size();
    for (Value result : sharing.shares.keys()) {
      Plan whole = Plan::of(result.getDefiningOp<NestOp>());
      for (int64_t rank : llvm::seq(whole.folds() ? chips : 0))
        if (Plan own = whole; sharing.restrict(own, rank) &&
                              !keepsBits(whole, dropSingleLoops(own)))
          restrictions.whole.insert(result);
    }
    for (Value value : sharing.partialState)
      for (OpOperand &use : value.getUses())
        if (!takesOwnState(sharing, use, chooser.getState(value)))
          restrictions.whole.insert(chooser.getState(value));
    if (restrictions.whole.size() == known)
      return sharing;
  }
}
