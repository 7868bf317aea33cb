//===- LogosToTensix.cpp - A program and a launch for each Plan -----------===//

#include "ProgramBuilder.h"

#include "logos/Conversion/LinalgToLogos.h"
#include "logos/Conversion/Passes.h"
#include "logos/Target/Tensix/HostProgram.h"
#include "logos/Transforms/Definitions.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos {
#define GEN_PASS_DEF_CONVERTLOGOSTOTENSIXPASS
#include "logos/Conversion/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// The launch's result that `host` is a copy of, if it is laid out as `wanted`.
static Value findOnDevice(Value host, const TiledTensor &wanted) {
  while (isa_and_present<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(
      host.getDefiningOp()))
    host = host.getDefiningOp()->getOperand(0);
  auto copy = host.getDefiningOp<UntilizeOp>();
  if (copy && copy.getInput().getType() == wanted.type &&
      copy.getSizes() == ArrayRef(wanted.sizes) &&
      copy.getStrides() == ArrayRef(wanted.strides) &&
      !copy.getType().getElementType().isF16())
    return copy.getInput();
  return nullptr;
}

/// Whether an input's padding would enter the result. A reduction masks it.
static bool needsZeroPadding(const Workload &workload, size_t input) {
  return workload.kind == Workload::Kind::Matmul && input < 2 &&
         workload.inputs[0].type.getLayout().columns % kTileSide != 0;
}

/// Names an op that neither the device nor the host can run.
static LogicalResult checkRemainingOps(func::FuncOp function) {
  for (auto op : function.getOps<linalg::LinalgOp>())
    if (std::string reason = isa<linalg::FillOp>(op) ? "" : whyLeftAlone(op);
        !reason.empty())
      return op.emitOpError("cannot run on Tensix: ") << reason;
  return HostProgram::get(function);
}

namespace {
class TensixLowering {
public:
  explicit TensixLowering(ModuleOp module) : symbols(module) {}

  void lower(const Workload &workload) {
    const Plan &plan = *workload.plan;
    ImplicitLocOpBuilder b(plan.anchor->getLoc(), plan.anchor);
    SmallVector<Value> inputs;
    for (auto [index, input] : llvm::enumerate(workload.inputs)) {
      Value host = input.value ? tensors.lookup_or(input.value, input.value)
                               : arith::ConstantOp::create(b, input.constant);
      Value tiles = needsZeroPadding(workload, index)
                        ? nullptr
                        : findOnDevice(host, input);
      inputs.push_back(tiles ? tiles
                             : TilizeOp::create(b, input.type, host,
                                                input.sizes, input.strides));
    }

    const TiledTensor &result = workload.result;
    Value tiles =
        workload.kind == Workload::Kind::Move
            ? inputs.front()
            : LaunchOp::create(b, result.type,
                               addProgram(workload).getSymName(), inputs);
    Value host = UntilizeOp::create(b, plan.resultType, tiles, result.sizes,
                                    result.strides);
    tensors[result.value] = host;
    if (isa<TensorType>(result.value.getType()))
      Value(result.value).replaceAllUsesWith(host);
  }

private:
  ProgramOp addProgram(const Workload &workload) {
    constexpr const char *kNames[] = {"", "map", "reduce", "matmul"};
    const Plan &plan = *workload.plan;
    Location loc = plan.anchor->getLoc();
    OpBuilder detached(loc.getContext());
    auto program = ProgramOp::create(
        detached, loc, kNames[llvm::to_underlying(workload.kind)],
        workload.blocking.gridX, workload.blocking.gridY,
        workload.getFidelity(), workload.dst, workload.fullSync);
    Block &body = program.getRegion().emplaceBlock();
    for (const TiledTensor &input : workload.inputs)
      body.addArgument(input.type, loc);
    body.addArgument(workload.result.type, loc);

    ProgramBuilder b(program, workload);
    if (workload.kind == Workload::Kind::Matmul)
      buildMatmul(b);
    else if (workload.kind == Workload::Kind::Reduce)
      buildReduction(b);
    else
      buildMap(b);

    ProgramOp known = programs.intern(program);
    if (known == program)
      symbols.insert(program);
    else
      program.erase();
    return known;
  }

  SymbolTable symbols;
  DefinitionSet programs;
  /// The host's tensor for the result of each Plan so far.
  DenseMap<Value, Value> tensors;
};

struct ConvertLogosToTensix
    : logos::impl::ConvertLogosToTensixPassBase<ConvertLogosToTensix> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<std::vector<Plan>> plans = getPlans(module);
    if (failed(plans))
      return signalPassFailure();
    TensixLowering lowering(module);
    for (const Plan &plan : *plans) {
      FailureOr<Workload> workload = Workload::get(
          plan, blockFloatIn0 ? std::optional(Format::Bfp8B) : std::nullopt);
      if (failed(workload))
        return signalPassFailure();
      if (plan.anchor->getParentOfType<ModuleOp>() == module)
        lowering.lower(*workload);
    }

    for (auto function : module.getOps<func::FuncOp>()) {
      eraseUnusedOps(function);
      if (!function.isDeclaration() && failed(checkRemainingOps(function)))
        return signalPassFailure();
    }
  }
};
} // namespace
