//===- LogosToTensix.cpp - A program and a launch for each Plan -----------===//

#include "../HostValues.h"
#include "ProgramBuilder.h"

#include "logos/Conversion/LogosToPlan.h"
#include "logos/Target/Tensix/Codegen/Programs.h"
#include "logos/Target/Tensix/HostProgram.h"
#include "logos/Target/Tensix/Passes.h"
#include "logos/Transforms/Definitions.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace logos::tensix {
#define GEN_PASS_DEF_CONVERTLOGOSTOTENSIXPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

/// The launch's result that `host` is a copy of, if it is laid out as `wanted`.
static Value findOnDevice(Value host, const TiledTensor &wanted) {
  auto copy = stripReshapes(host).getDefiningOp<UntilizeOp>();
  if (copy && copy.getInput().getType() == wanted.type &&
      int64_t(copy.getOffset()) == wanted.offset &&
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

ProgramOp tensix::buildProgram(const Workload &workload) {
  constexpr const char *kNames[] = {"", "map", "reduce", "matmul"};
  const Plan &plan = *workload.plan;
  Location loc = plan.anchor->getLoc();
  OpBuilder detached(loc.getContext());
  auto program = ProgramOp::create(
      detached, loc, kNames[llvm::to_underlying(workload.kind)],
      workload.blocking.gridX, workload.blocking.gridY, workload.getFidelity(),
      workload.dst, workload.fullSync);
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

  return program;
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
      inputs.push_back(tiles
                           ? tiles
                           : TilizeOp::create(b, input.type, host, input.sizes,
                                              input.strides, input.offset));
    }

    const TiledTensor &result = workload.result;
    Value tiles =
        workload.kind == Workload::Kind::Move
            ? inputs.front()
            : LaunchOp::create(b, result.type,
                               addProgram(workload).getSymName(), inputs);
    Value old = plan.writesAll() ? nullptr : plan.destination;
    tensors[result.value] =
        old ? Value(UntilizeIntoOp::create(
                  b, plan.resultType, tiles, tensors.lookup_or(old, old),
                  result.sizes, result.strides, result.offset))
            : UntilizeOp::create(b, plan.resultType, tiles, result.sizes,
                                 result.strides, result.offset);
  }

  /// Replaces the nest of a Plan that has been lowered.
  void replace(const Plan &plan) {
    IRRewriter(plan.anchor)
        .replaceOp(plan.anchor, tensors.at(plan.result.value));
  }

private:
  ProgramOp addProgram(const Workload &workload) {
    ProgramOp program = buildProgram(workload);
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
    : tensix::impl::ConvertLogosToTensixPassBase<ConvertLogosToTensix> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    convertChainsToNests(module);
    PlanAnalysis analysis(module);
    TensixLowering lowering(module);
    for (const Plan &plan : analysis.getPlans()) {
      FailureOr<Workload> workload = Workload::get(plan);
      if (failed(workload))
        return signalPassFailure();
      if (!isa<func::FuncOp>(plan.anchor->getParentOp()) ||
          plan.anchor->getParentOfType<ModuleOp>() != module) {
        (void)refuseOnHost(plan.anchor->getParentOp());
        return signalPassFailure();
      }
      lowering.lower(*workload);
    }
    for (const Plan &plan : analysis.getPlans())
      lowering.replace(plan);

    for (auto function : module.getOps<func::FuncOp>()) {
      eraseUnusedOps(function);
      if (!function.isDeclaration() && failed(HostProgram::get(function)))
        return signalPassFailure();
    }
  }
};
} // namespace
