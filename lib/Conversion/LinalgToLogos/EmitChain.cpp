//===- EmitChain.cpp - A Plan as the stream ops of one chain --------------===//
//
// Each loop is an axis. Back ends choose their own tiles, so the mappings are
// the plainest that the rules allow: one slice, one row, and one live lane
// after a contraction.
//
//===----------------------------------------------------------------------===//

#include "EmitChain.h"

#include "logos/Analysis/Loops.h"
#include "logos/Dialect/Plan/Transforms/NestBuilder.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;

namespace {
class ChainEmitter {
public:
  explicit ChainEmitter(const Plan &plan)
      : plan(plan), b(plan.anchor->getLoc(), plan.anchor) {
    for (const Plan::Loop &loop : plan.loops)
      axes.push_back({loop.digits, loop.extent});
    kept = select([&](size_t loop) { return !plan.loops[loop].folded; });
    time = plan.contraction ? kept : select([](size_t) { return true; });
  }

  Value emit() {
    stream = plan.contraction ? emitContraction()
                              : fetch(plan.input, time, Mapping());
    for (const Plan::Stage &stage : plan.stages)
      std::visit([&](const auto &typed) { emitStage(typed); }, stage);
    leaveVectorEngine();
    return FromDmOp::create(b, plan.resultType,
                            CommitOp::create(b, stream, time),
                            getLayout(plan.result).str());
  }

private:
  /// The axes of the loops that are `wanted`, in their order.
  Mapping select(function_ref<bool(size_t)> wanted) const {
    SmallVector<Mapping> parts;
    for (auto [loop, axis] : llvm::enumerate(axes))
      if (wanted(loop))
        parts.emplace_back(axis);
    return Mapping::join(parts);
  }

  Mapping getDigits(const Plan::Operand &operand) const {
    return select([&](size_t loop) { return operand.strides[loop] != 0; });
  }

  Mapping getLayout(const Plan::Operand &operand) const {
    SmallVector<size_t> order = llvm::to_vector(llvm::seq(axes.size()));
    llvm::erase_if(order, [&](size_t i) { return operand.strides[i] == 0; });
    std::ranges::sort(order, {}, [&](size_t i) { return -operand.strides[i]; });
    return Mapping::join(
        llvm::map_to_vector(order, [&](size_t i) { return Mapping(axes[i]); }));
  }

  Value fetch(const Plan::Operand &operand, const Mapping &steps,
              const Mapping &packet) {
    auto type = DmType::get(b.getContext(), operand.storedType,
                            AxesAttr::get(b.getContext(), axes),
                            {.element = getDigits(operand)});
    Value dm = ToDmOp::create(b, type, operand.value, getLayout(operand).str());
    Value fetched = FetchOp::create(b, dm, steps, packet, operand.getType(),
                                    operand.getZeroPoint());
    return CollectOp::create(b, fetched);
  }

  /// The last folded loop runs along the lanes.
  Value emitContraction() {
    const auto &[weights, product, knobs, op] = *plan.contraction;
    auto isPacket = [&](size_t loop) {
      return loop + 1 == axes.size() && plan.loops[loop].folded;
    };
    Mapping packet = select(isPacket);
    int64_t lanes = getFlitLanes(plan.input.getType());
    bool joinFlits = packet.size() > lanes;
    if (joinFlits)
      packet = packet.padToMultiple(2 * lanes);

    Mapping held = select([&](size_t loop) {
      return !isPacket(loop) && weights.strides[loop] != 0;
    });
    Value trf =
        ToTrfOp::create(b, fetch(weights, held, packet), /*rows=*/int64_t(1));
    Value pairs = AlignOp::create(
        b, fetch(plan.input, select(std::not_fn(isPacket)), packet), trf,
        joinFlits);
    auto contract = ContractOp::create(b, pairs, 2 * lanes);
    if (product != Product::Mul)
      contract.setProduct(product);
    auto accumulate =
        AccumulateOp::create(b, contract, AccumulateKind::Interleaved, time);
    knobs.writeTo(contract);
    knobs.writeTo(accumulate);
    return accumulate;
  }

  bool isInVectorEngine() const {
    return cast<StreamType>(stream.getType()).getPosition() == Position::Vector;
  }

  Value enterVectorEngine() {
    return isInVectorEngine() ? stream : VectorInitOp::create(b, stream);
  }

  void leaveVectorEngine() {
    if (isInVectorEngine())
      stream = VectorFinalOp::create(b, stream);
  }

  void emitStage(const Plan::Map &map) {
    SmallVector<Value> registers;
    for (const Plan::Operand &operand : map.operands)
      registers.push_back(
          ToVrfOp::create(b, fetch(operand, getDigits(operand), Mapping())));
    stream = VectorMapOp::create(
        b, enterVectorEngine(), registers,
        [&](OpBuilder &body, ValueRange arguments) {
          IRMapping values;
          values.map(map.body->getArguments(), arguments);
          for (Operation &op : map.body->without_terminator())
            body.clone(op, values);
          return values.lookup(map.body->back().getOperand(0));
        });
  }

  void emitStage(const Plan::Reduce &reduce) {
    time = kept;
    stream = VectorReduceOp::create(b, enterVectorEngine(), reduce.kind, time,
                                    /*foldLanes=*/true);
    reduce.knobs.writeTo(stream.getDefiningOp());
  }

  void emitStage(const Plan::Cast &cast) {
    leaveVectorEngine();
    stream = CastOp::create(b, stream, cast.type);
  }

  const Plan &plan;
  ImplicitLocOpBuilder b;
  std::vector<Axis> axes;
  Mapping kept, time;
  Value stream;
};
} // namespace

Value logos::emitChain(Plan plan) {
  nameLoops(plan);
  if (plan.contraction)
    plan::pairSides(plan);
  return ChainEmitter(plan).emit();
}
