//===- Exchanges.cpp - Trades one cut of a tensor for another -------------===//
//
// A chip's share is a box in the loops of a copy. It sends each other chip what
// their boxes have in common: nests pack those parts, a `plan.exchange` moves
// them, and nests put what arrives in its place. To want no cuts is to gather
// the whole.
//
//===----------------------------------------------------------------------===//

#include "Shares.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

namespace {
/// The first and the end iteration of each loop.
using Box = SmallVector<std::pair<int64_t, int64_t>>;

class Trade {
public:
  static std::optional<Trade> find(const Sharing &sharing, const Plan &maker,
                                   const Cuts &wanted) {
    Trade trade(sharing, maker, wanted);
    Cuts all = trade.held;
    all.append(wanted);
    std::optional<SmallVector<size_t>> loops =
        findLoops(trade.copy, trade.copy.result, all);
    if (!loops)
      return std::nullopt;
    for (auto [loop, cut] : llvm::zip_equal(*loops, all))
      if (trade.copy.loops[loop].extent %
              sharing.divisions[cut.division].parts !=
          0)
        return std::nullopt;
    trade.loops = *loops;
    trade.limited = trade.findLimited();
    return trade;
  }

  Value build(ImplicitLocOpBuilder &b, int64_t rank, Value own) const {
    SmallVector<int64_t> starts, sends, receives;
    SmallVector<std::pair<Box, int64_t>> parts;
    int64_t total = 0;
    for (int64_t other : llvm::seq(sharing.chips)) {
      Box box = findPart(rank, other);
      const auto *same = llvm::find_if(
          parts, [&](const auto &part) { return part.first == box; });
      sends.push_back(countElements(box));
      starts.push_back(same == parts.end() ? total : same->second);
      if (same == parts.end() && sends.back() != 0)
        parts.emplace_back(box, std::exchange(total, total + sends.back()));
      receives.push_back(countElements(findPart(other, rank)));
    }

    Value sent = tensor::EmptyOp::create(b, getType(total), ValueRange());
    for (const auto &[box, start] : parts) {
      Plan pack = moveBox(box, start);
      sharing.compact(pack.input, held, rank);
      pack.input.value = own;
      // Most shares lie as they are sent.
      bool isSame = parts.size() == 1 &&
                    total == sharing.countOwn(count, held, rank) &&
                    dropSingleLoops(pack).input.strides ==
                        dropSingleLoops(pack).result.strides;
      sent = isSame ? own : buildMove(b, pack, sent);
    }
    Plan::Loop slowest = limited ? copy.loops[*limited] : Plan::Loop();
    Value received = ExchangeOp::create(b, getType(llvm::sum_of(receives)),
                                        sent, slowest.limit, slowest.extent,
                                        starts, sends, receives);

    int64_t size = sharing.countOwn(count, wanted, rank), start = 0;
    if (size == 0)
      return nullptr;
    Value result = tensor::EmptyOp::create(
        b, wanted.empty() ? copy.resultType : getType(size), ValueRange());
    for (auto [other, length] : llvm::enumerate(receives)) {
      if (length == 0)
        continue;
      Plan unpack = moveBox(findPart(int64_t(other), rank),
                            std::exchange(start, start + length));
      std::swap(unpack.input, unpack.result);
      sharing.compact(unpack.result, wanted, rank);
      unpack.input.value = received;
      result = buildMove(b, unpack, result);
    }
    return result;
  }

private:
  Trade(const Sharing &sharing, const Plan &maker, Cuts target)
      : sharing(sharing), held(sharing.find(maker.result.value)->cuts),
        wanted(std::move(target)), count(maker.resultType.getNumElements()) {
    copy.resultType = maker.resultType;
    copy.result.storedType = maker.resultType.getElementType();
    if (!maker.writesAll()) {
      copy.loops = {{.extent = count}};
      copy.result.strides = {1};
    } else {
      // The writer's loops tell which elements are in use.
      for (auto [loop, stride] :
           llvm::zip_equal(maker.loops, maker.result.strides)) {
        if (loop.folded)
          continue;
        copy.loops.push_back(loop);
        copy.result.strides.push_back(stride);
      }
    }
    copy.input = copy.result;
    normalizeLoops(copy);
  }

  /// The longest loop that has a limit. It is the slowest in a part, so that
  /// what is in use comes first.
  std::optional<size_t> findLimited() const {
    const Plan::Loop *longest =
        std::ranges::max_element(copy.loops, {}, [](const Plan::Loop &loop) {
          return loop.limit ? loop.extent : 0;
        });
    return longest->limit ? std::optional<size_t>(longest - copy.loops.begin())
                          : std::nullopt;
  }

  /// Narrows `box` to a chip's share of some `cuts`, whose loops are `along`.
  void narrow(Box &box, const Cuts &cuts, ArrayRef<size_t> along,
              int64_t rank) const {
    for (auto [cut, loop] : llvm::zip_equal(cuts, along)) {
      const Division &division = sharing.divisions[cut.division];
      int64_t extent = copy.loops[loop].extent,
              start = division.getStart(rank, extent);
      box[loop] = {
          std::max(box[loop].first, start),
          std::min(box[loop].second, start + division.getSize(rank, extent))};
    }
  }

  Box findHeld(int64_t rank) const {
    Box box;
    for (const Plan::Loop &loop : copy.loops)
      box.emplace_back(0, loop.extent);
    narrow(box, held, ArrayRef(loops).take_front(held.size()), rank);
    return box;
  }

  /// What one chip sends another. Of chips that have the same share, the
  /// receiver itself supplies it, or else the first.
  Box findPart(int64_t from, int64_t to) const {
    Box box = findHeld(from);
    auto isTwin = [&](int64_t rank) {
      return llvm::all_of(held, [&](const Cut &cut) {
        const Division &division = sharing.divisions[cut.division];
        return division.ranges[rank] == division.ranges[from];
      });
    };
    if (from != to && (isTwin(to) || llvm::any_of(llvm::seq(from), isTwin)))
      box.front().second = 0;
    narrow(box, wanted, ArrayRef(loops).take_back(wanted.size()), to);
    return box;
  }

  static int64_t countElements(const Box &box) {
    int64_t product = 1;
    for (auto [first, end] : box)
      product *= std::max<int64_t>(end - first, 0);
    return product;
  }

  /// The copy of `box` from the whole tensor to a part that begins at `start`.
  Plan moveBox(const Box &box, int64_t start) const {
    Plan move = copy;
    for (auto [loop, range] : llvm::enumerate(box))
      narrowLoop(move, loop, range.first, range.second - range.first);
    SmallVector<Plan::Loop> inner = move.loops;
    if (limited)
      inner[*limited].extent = 1;
    move.result.strides = getDenseStrides(inner);
    if (limited)
      move.result.strides[*limited] =
          countElements(box) / move.loops[*limited].extent;
    move.result.offset = start;
    return move;
  }

  RankedTensorType getType(int64_t size) const {
    return copy.resultType.clone(size);
  }
  static Value buildMove(ImplicitLocOpBuilder &b, Plan move, Value into) {
    move.resultType = cast<RankedTensorType>(into.getType());
    move.destination = into;
    normalizeLoops(move);
    nameLoops(move);
    return move.build(b, b.getLoc());
  }

  const Sharing &sharing;
  Cuts held, wanted;
  int64_t count;
  /// A copy of the whole tensor, and its loop for each of `held` and then of
  /// `wanted`.
  Plan copy;
  SmallVector<size_t> loops;
  std::optional<size_t> limited;
};
} // namespace

bool plan::canExchange(const Sharing &sharing, const Plan &maker,
                       const Cuts &wanted) {
  return Trade::find(sharing, maker, wanted).has_value();
}

Value plan::buildExchange(ImplicitLocOpBuilder &b, const Sharing &sharing,
                          int64_t rank, const Plan &maker, Value own,
                          const Cuts &wanted) {
  return Trade::find(sharing, maker, wanted)->build(b, rank, own);
}
