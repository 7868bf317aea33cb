//===- Views.cpp - Views and folds across chips, as nests -----------------===//
//
// Each op takes its operands as dense tensors, in which the digits that it
// works along are dimensions. The fuser then turns most of the copies into
// offsets.
//
//===----------------------------------------------------------------------===//

#include "Stored.h"

#include "logos/Analysis/ChainAnalysis.h"
#include "logos/Analysis/Dependence.h"
#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_logos;

static SmallVector<Plan::Loop> listLoops(ArrayRef<Run> runs) {
  return llvm::map_to_vector(
      runs, [](const Run &run) { return Plan::Loop{.extent = run.count()}; });
}

/// The stride of each of `loops` in a dense tensor of `runs`, or 0.
static SmallVector<int64_t> findStrides(ArrayRef<Run> loops,
                                        ArrayRef<Run> runs) {
  SmallVector<int64_t> dense = computeSuffixProduct(listCounts(runs));
  return llvm::map_to_vector(loops, [&](const Run &loop) {
    const Run *found = llvm::find(runs, loop);
    return found == runs.end() ? 0 : dense[found - runs.begin()];
  });
}

/// `runs`, cut wherever one of `cuts` starts or ends.
static std::optional<Runs> cutAt(ArrayRef<Run> runs, ArrayRef<Run> cuts) {
  Runs parts;
  for (const Run &run : runs) {
    Runs all{run};
    for (const Run &cut : cuts)
      if (std::optional<Run> common = overlap(run, cut))
        all.push_back(*common);
    std::optional<Runs> pieces = refine(all);
    if (!pieces)
      return std::nullopt;
    parts.append(*pieces);
  }
  return parts;
}

namespace {
class ViewExpander {
public:
  /// `digits` are those that the result depends on.
  ViewExpander(Operation *op, const DigitSet &digits)
      : op(op), b(op->getLoc(), op), result(op->getResult(0)), digits(digits),
        places(digits.subtract(DigitSet::of(frameOf(result).element))) {}

  /// An op that has no nests stays.
  void run() {
    if (auto reduce = dyn_cast<ChipReduceOp>(op))
      return expand(reduce);
    view = View::of(op);
    source = op->getOperand(isa<TileOp, DmaGatherOp>(op) ? 0 : 1);
    if (view.index)
      batch = DigitSet::of(frameOf(source).element)
                  .subtract(DigitSet(view.along))
                  .unite(places)
                  .intersect(frameOf(view.index).digits());
    if (failed(arrangeWhole()))
      return;
    if (view.index)
      expandIndexed();
    else
      expandRanges();
  }

private:
  /// Prefers the order of the tensor that the whole was made from.
  LogicalResult arrangeWhole() {
    DigitSet all = places.unite(DigitSet::of(frameOf(source).element));
    Runs cuts = view.along;
    llvm::append_range(cuts, batch.runs());
    SmallVector<Runs, 2> orders{arrange(frameOf(source), all)};
    if (auto toDm = source.getDefiningOp<ToDmOp>())
      orders.insert(orders.begin(), toDm.getLayoutMapping().runs());
    for (const Runs &order : orders) {
      std::optional<Runs> runs = cutAt(order, cuts);
      if (runs && DigitSet(*runs) == all &&
          llvm::all_of(view.along,
                       [&](const Run &digit) {
                         return llvm::is_contained(*runs, digit);
                       }) &&
          countElements(listCounts(*runs)) ==
              countElements(listCounts(all.runs()))) {
        whole = *runs;
        return success(isAddressable(whole));
      }
    }
    return failure();
  }

  static bool isAddressable(ArrayRef<Run> runs) {
    return countElements(listCounts(runs)) <= kMaxAddressable;
  }
  Value store(Value dm, ArrayRef<Run> runs) {
    return from_logos::store(b, dm, runs, listCounts(runs));
  }
  RankedTensorType getType(ArrayRef<Run> runs) {
    return RankedTensorType::get(listCounts(runs),
                                 toSignless(typeOf(result).getElementType()));
  }
  Value getIndex(int64_t number) {
    return arith::ConstantIndexOp::create(b, number);
  }

  plan::NestOp build(const Plan &plan) {
    plan::NestOp nest = plan.build(b, b.getLoc());
    nest.setSealed(true);
    return nest;
  }

  /// A reader that wants the same tensor takes it, so that state stays in
  /// place.
  void replace(Value tensor, ArrayRef<Run> runs) {
    ToDmOp dm = place(b, tensor, runs, result.getType());
    IRRewriter(op).replaceOp(op, dm);
    for (Operation *user : llvm::to_vector(dm->getUsers()))
      if (auto output = dyn_cast<FromDmOp>(user);
          output &&
          output.getLayoutMapping().digits() == Mapping::of(runs).digits() &&
          output.getType().getElementType() == getElementTypeOrSelf(tensor)) {
        b.setInsertionPoint(output);
        IRRewriter(output).replaceOp(
            output, buildReshape(b, tensor, output.getType().getShape()));
      }
  }

  void expandRanges() {
    if (typeOf(result).getElementType().getIntOrFloatBitWidth() < 8 &&
        !getConstantIntValues(view.starts))
      return;
    Runs part = whole;
    SmallVector<int64_t> strides = findStrides(whole, whole);
    int64_t offset = 0;
    Value shift;
    for (auto [digit, range, start] :
         llvm::zip_equal(view.along, view.ranges, view.starts)) {
      size_t dimension = llvm::find(whole, digit) - whole.begin();
      part[dimension] = range;
      int64_t last = digit.count() - range.count();
      if (std::optional<int64_t> known = getConstantIntValue(start);
          known && *known >= 0 && *known <= last) {
        offset += *known * strides[dimension];
        continue;
      }
      auto position = cast<Value>(start);
      cf::AssertOp::create(b,
                           arith::CmpIOp::create(b, arith::CmpIPredicate::ule,
                                                 position, getIndex(last)),
                           "a view runs out of bounds");
      Value term =
          arith::MulIOp::create(b, position, getIndex(strides[dimension]));
      shift = shift ? arith::AddIOp::create(b, shift, term) : term;
    }

    Plan move{.loops = listLoops(part)};
    SmallVector<int64_t> dense = getDenseStrides(move.loops);
    auto commit = dyn_cast<CommitViewOp>(op);
    if (commit) {
      const Frame &stream = frameOf(commit.getInput());
      Value written =
          CommitOp::create(b, commit.getInput(),
                           Mapping::join({stream.time, stream.packet.strip()}));
      move.input = Plan::Operand::of(store(written, part), dense);
      move.destination = store(source, whole);
      move.result = Plan::Operand::of(move.destination, strides);
      move.result.offset = offset;
      move.writeShift = shift;
    } else {
      move.input = Plan::Operand::of(store(source, whole), strides);
      move.input.offset = offset;
      move.readShift = shift;
      move.result = {.storedType = move.input.storedType, .strides = dense};
    }
    move.resultType = getType(commit ? whole : part);
    if (move.writesAll())
      move.destination = nullptr;
    normalizeLoops(move);
    nameLoops(move);
    replace(build(move), commit ? whole : part);
  }

  void expandIndexed() {
    size_t dimension = llvm::find(whole, view.along.front()) - whole.begin();
    Runs part, listing;
    SmallVector<int64_t> listingShape;
    for (auto [number, run] : llvm::enumerate(whole)) {
      ArrayRef<Run> own =
          number == dimension ? ArrayRef(view.listed) : ArrayRef(run);
      llvm::append_range(part, own);
      own = own.take_front(
          number == dimension || batch.contains(run) ? own.size() : 0);
      llvm::append_range(listing, own);
      listingShape.push_back(int64_t(countElements(listCounts(own))));
    }
    if (!isAddressable(part))
      return;
    Value positions = from_logos::store(b, view.index, listing, listingShape);
    if (isa<DmaGatherOp>(op))
      return gather(part,
                    Plan::Operand::of(positions, findStrides(part, listing)),
                    dimension);

    SmallVector<int64_t> shape = listCounts(whole);
    shape[dimension] = listingShape[dimension];
    Value updates = from_logos::store(b, view.part, part, shape),
          old = store(source, whole);
    replace(plan::UpdateOp::create(b, old.getType(), updates, ValueRange(), old,
                                   positions, /*room=*/nullptr, shape,
                                   dimension, /*kind=*/nullptr,
                                   /*logarithmic=*/false),
            whole);
  }

  void gather(ArrayRef<Run> part, const Plan::Operand &positions,
              size_t dimension) {
    plan::NestBuilder n(b.getLoc());
    Value listed =
        arith::IndexCastOp::create(n, n.getIndexType(), n.read(positions));
    Plan::Operand table = Plan::Operand::of(store(source, whole),
                                            SmallVector<int64_t>(part.size()));
    table.isTable = true;
    SmallVector<Value> indices;
    for (size_t number : llvm::seq(whole.size())) {
      Plan::Operand index{.storedType = n.getIndexType(),
                          .strides = SmallVector<int64_t>(part.size())};
      if (number != dimension)
        index
            .strides[number < dimension ? number
                                        : number + part.size() - whole.size()] =
            1;
      indices.push_back(number == dimension ? listed : n.read(index));
    }
    Value element = tensor::ExtractOp::create(n, n.read(table), indices);
    replace(build(n.finish(element, listLoops(part),
                           getDenseStrides(listLoops(part)), getType(part))),
            part);
  }

  /// A map fixes the order on every target, as a reduction would not.
  void expand(ChipReduceOp reduce) {
    Runs kept = arrange(frameOf(result), digits), all = reduce.getFolded();
    int64_t terms = int64_t(Mapping::of(all).size());
    all.append(kept);
    if (!isAddressable(all))
      return;
    SmallVector<int64_t> strides = findStrides(kept, kept);
    RankedTensorType type = getType(kept);
    Plan::Operand term =
        Plan::Operand::of(store(reduce.getInput(), all), strides);
    plan::NestBuilder n(b.getLoc());
    Value total = n.read(term);
    for (int64_t chip = 1; chip < terms; ++chip) {
      term.offset += type.getNumElements();
      total = arith::getReductionOp(
          toArithKind(reduce.getKind(), type.getElementType()), n, n.getLoc(),
          total, n.read(term));
    }
    plan::NestOp nest = build(n.finish(total, listLoops(kept), strides, type));
    nest->setDiscardableAttr(
        plan::kChipsAttr,
        b.getDenseI64ArrayAttr(
            locateChips(frameOf(result).chip, *Mapping::of(kept).strides())));
    replace(nest, kept);
  }

  Operation *op;
  ImplicitLocOpBuilder b;
  Value result;
  /// `places` are those of them that are in the chip, the cluster or the slice.
  DigitSet digits, places;
  View view;
  /// The whole as the op finds it, and its dimensions.
  Value source;
  Runs whole;
  /// The digits that the index shares with it.
  DigitSet batch;
};
} // namespace

LogicalResult from_logos::expandViews(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isViewOp(op) || isa<ChipReduceOp>(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return success();
  FailureOr<Dependences> dependences = Dependences::compute(module);
  if (failed(dependences))
    return failure();
  auto digits = llvm::map_to_vector<0>(
      ops, [&](Operation *op) { return dependences->of(op->getResult(0)); });
  for (auto [op, own] : llvm::zip_equal(ops, digits))
    ViewExpander(op, own).run();
  return success();
}
