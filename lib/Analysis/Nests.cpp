//===- Nests.cpp - From a nest to its Plan, and back ----------------------===//

#include "logos/Analysis/ChainAnalysis.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using plan::AccessAttr;
using plan::NestOp;

static Plan::Operand toOperand(AccessAttr access, Value tensor, size_t loops) {
  Plan::Operand operand{.value = tensor,
                        .storedType = access.getStoredType(),
                        .strides = llvm::to_vector(access.getStrides()),
                        .offset = access.getOffset(),
                        .isTable = access.getIsTable()};
  operand.strides.resize(loops);
  if (!operand.storedType)
    operand.storedType = getElementTypeOrSelf(tensor);
  operand.packedBits =
      tensor && plan::countPacked(operand.storedType, tensor.getType()) == 8;
  for (auto [type, zeroPoint] :
       llvm::zip_equal(access.getWidenings(), access.getZeroPoints()))
    operand.widenings.push_back({type, zeroPoint});
  return operand;
}

Plan Plan::of(NestOp nest) {
  Plan view{.anchor = nest,
            .resultType = cast<RankedTensorType>(nest.getType()),
            .destination = nest.getDestination(),
            .readShift = nest.getReadShift(),
            .writeShift = nest.getWriteShift()};
  for (auto [name, extent, folded, limit] : llvm::zip_equal(
           nest.getLoopNames().getAsValueRange<StringAttr>(), nest.getExtents(),
           nest.getFolded(), nest.getLoopLimits()))
    view.loops.push_back({name.str(), extent, folded, limit});
  view.result = toOperand(nest.getWrite(), nest, view.loops.size());

  SmallVector<std::pair<AccessAttr, Value>> accesses = nest.getAccesses();
  ArrayRef<std::pair<AccessAttr, Value>> remaining = accesses;
  auto take = [&] {
    auto [access, tensor] = remaining.consume_front();
    return toOperand(access, tensor, view.loops.size());
  };
  view.input = take();
  Type type = view.input.getType();
  auto addMap = [&](Region &region) {
    if (region.empty())
      return;
    Map map{&region.front()};
    for (unsigned i = 1; i < region.getNumArguments(); ++i)
      map.operands.push_back(take());
    type = map.body->getTerminator()->getOperand(0).getType();
    view.stages.emplace_back(std::move(map));
  };

  Knobs knobs;
  if (std::optional<DictionaryAttr> written = nest.getKnobs())
    knobs = llvm::cantFail(Knobs::fromDictionary(*written));
  addMap(nest.getBefore());
  if (std::optional<Product> product = nest.getProduct()) {
    view.contraction = {take(), *product, knobs, nest};
    type = getAccumulatorType(type);
  }
  if (std::optional<arith::AtomicRMWKind> combiner = nest.getCombiner()) {
    Reduce reduce = Reduce::get(*combiner, type, knobs);
    reduce.identity = nest.getIdentityAttr();
    view.stages.emplace_back(reduce);
  }
  addMap(nest.getAfter());
  if (type != view.result.storedType)
    view.stages.emplace_back(Cast{view.result.storedType});
  return view;
}

static AccessAttr toAccess(const Plan::Operand &operand, Type element) {
  SmallVector<Type> types;
  SmallVector<int64_t> zeroPoints;
  for (auto [type, zeroPoint] : operand.widenings) {
    types.push_back(type);
    zeroPoints.push_back(zeroPoint);
  }
  Type stored = operand.storedType;
  return AccessAttr::get(
      stored.getContext(),
      operand.isTable ? ArrayRef<int64_t>() : operand.strides, operand.offset,
      stored == element ? Type() : stored, types, zeroPoints, operand.isTable);
}

/// Makes `region` run `map` on what it has computed so far, if anything.
static void appendMap(Region &region, const Plan::Map &map) {
  IRMapping values;
  if (region.empty())
    return map.body->getParent()->cloneInto(&region, values);
  Block &body = region.front();
  Operation *yield = body.getTerminator();
  values.map(map.body->getArgument(0), yield->getOperand(0));
  for (BlockArgument argument : map.body->getArguments().drop_front())
    values.map(argument,
               body.addArgument(argument.getType(), argument.getLoc()));
  for (Operation &op : *map.body)
    body.push_back(op.clone(values));
  yield->erase();
}

NestOp Plan::build(OpBuilder &b, Location loc) const {
  OperationState state(loc, NestOp::getOperationName());
  auto &nest = state.getOrAddProperties<NestOp::Properties>();
  nest.loop_names = b.getStrArrayAttr(llvm::map_to_vector(
      loops, [](const Loop &loop) { return StringRef(loop.digits); }));
  nest.extents = b.getDenseI64ArrayAttr(
      llvm::map_to_vector(loops, [](const Loop &loop) { return loop.extent; }));
  nest.folded = b.getDenseBoolArrayAttr(
      llvm::map_to_vector(loops, [](const Loop &loop) { return loop.folded; }));

  SmallVector<Attribute> reads;
  for (const Operand *operand : getOperands()) {
    Value tensor = operand->value;
    reads.push_back(
        toAccess(*operand, tensor ? getElementTypeOrSelf(tensor) : Type()));
    if (tensor)
      state.addOperands(tensor);
  }
  nest.reads = b.getArrayAttr(reads);
  nest.write = toAccess(result, resultType.getElementType());
  nest.limited = b.getDenseBoolArrayAttr(llvm::map_to_vector(
      loops, [](const Loop &loop) { return bool(loop.limit); }));
  auto add = [&](ArrayRef<Value> values) {
    size_t before = state.operands.size();
    llvm::copy_if(values, std::back_inserter(state.operands),
                  [](Value value) { return bool(value); });
    return int32_t(state.operands.size() - before);
  };
  nest.operandSegmentSizes = {
      int32_t(state.operands.size()), add(destination),
      add(llvm::map_to_vector(loops,
                              [](const Loop &loop) { return loop.limit; })),
      add(readShift), add(writeShift)};
  state.addTypes(resultType);

  Region &before = *state.addRegion(), &after = *state.addRegion();
  if (contraction)
    nest.product = ProductAttr::get(b.getContext(), contraction->product);
  for (const Stage &stage : stages) {
    if (const auto *map = std::get_if<Map>(&stage))
      appendMap(nest.product || nest.combiner ? after : before, *map);
    if (const auto *reduce = std::get_if<Reduce>(&stage)) {
      nest.combiner =
          arith::AtomicRMWKindAttr::get(b.getContext(), reduce->combiner);
      nest.identity = reduce->identity;
    }
  }
  auto op = cast<NestOp>(b.create(state));
  setKnobs({.anchor = op}, getKnobs());
  return op;
}

void logos::setKnobs(const Plan &plan, const Knobs &knobs) {
  cast<NestOp>(plan.anchor)
      .setKnobsAttr(knobs == Knobs()
                        ? nullptr
                        : knobs.toDictionary(plan.anchor->getContext()));
}

PlanAnalysis::PlanAnalysis(Operation *root) {
  root->walk<WalkOrder::PreOrder>([&](NestOp nest) {
    plans.push_back(Plan::of(nest));
    return WalkResult::skip();
  });
  ChainAnalysis chains(root);
  refusals = std::move(chains.refusals);
  for (const ChainPlan &chain : chains.plans)
    refusals.push_back(
        {chain.plan.anchor, "it must first pass convert-logos-to-plan"});
}
