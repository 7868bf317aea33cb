//===- LogosToTensix.cpp - The programs and the steps of an agenda --------===//

#include "../HostValues.h"
#include "ProgramBuilder.h"

#include "logos/Conversion/LogosToPlan.h"
#include "logos/Target/Tensix/Agenda.h"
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

ProgramOp tensix::buildProgram(const Launch &launch) {
  constexpr const char *kNames[] = {"copy", "map", "reduce", "matmul"};
  const Workload &first = launch.parts.front().workload;
  Location loc = launch.parts.back().workload.plan->anchor->getLoc();
  OpBuilder detached(loc.getContext());
  Blocking grid = launch.getGrid();
  auto program = ProgramOp::create(
      detached, loc,
      launch.parts.size() > 1 ? "rows"
      : first.converts        ? "convert"
                              : kNames[llvm::to_underlying(first.kind)],
      grid.gridX, grid.gridY, first.getFidelity(), first.dst,
      llvm::any_of(launch.parts, [](const Launch::Part &part) {
        return part.workload.fullSync;
      }));

  ProgramBuilder b(program, launch);
  if (launch.isByRows())
    buildRows(b);
  else if (first.kind == Workload::Kind::Matmul)
    buildMatmul(b);
  else if (first.kind == Workload::Kind::Map)
    buildMap(b);
  else
    buildCopy(b);
  return program;
}

namespace {
class TensixLowering {
public:
  explicit TensixLowering(ModuleOp module)
      : symbols(module), b(module.getLoc(), module.getContext()) {}

  /// Leaves the nests that the device runs without uses.
  void lower(func::FuncOp function, const Agenda &agenda) {
    for (const Agenda::Step &step : agenda.steps) {
      b.setInsertionPoint(function.front().findAncestorOpInBlock(*step.anchor));
      b.setLoc(step.anchor->getLoc());
      std::visit([&](const auto &action) { emit(action); }, step.action);
    }
    for (auto [value, copy] : std::exchange(downloads, {}))
      value.replaceAllUsesWith(copy);
  }

private:
  void emit(const Agenda::Upload &upload) {
    const auto &[value, constant, view, type] = upload.view;
    Value host = value ? value : arith::ConstantOp::create(b, constant);
    tensors[upload.tensor] =
        TilizeOp::create(b, type, host, view.sizes, view.strides, view.offset);
  }

  void emit(const Launch &launch) {
    SmallVector<Value> inputs;
    for (const Input *input : launch.listInputs())
      for (const Piece &piece : input->pieces)
        inputs.push_back(tensors.at(piece.tensor));
    SmallVector<TensorId> outputs;
    SmallVector<Type> types;
    for (const Launch::Part &part : launch.parts) {
      if (!part.output)
        continue;
      outputs.push_back(*part.output);
      types.push_back(part.workload.result.type);
    }
    auto op =
        LaunchOp::create(b, types, addProgram(launch).getSymName(), inputs);
    for (auto [tensor, result] : llvm::zip_equal(outputs, op.getOutputs()))
      tensors[tensor] = result;
  }

  void emit(const Agenda::Download &download) {
    Type type = download.value.getType();
    Value host = download.base;
    for (const Piece &piece : download.pieces) {
      Value tiles = tensors.at(piece.tensor);
      const auto &[sizes, strides, offset] = piece.path.front();
      host = host ? Value(UntilizeIntoOp::create(b, type, tiles, host, sizes,
                                                 strides, offset))
                  : UntilizeOp::create(b, type, tiles, sizes, strides, offset);
    }
    downloads.emplace_back(download.value, host);
  }

  ProgramOp addProgram(const Launch &launch) {
    ProgramOp program = buildProgram(launch);
    ProgramOp known = programs.intern(program);
    if (known == program)
      symbols.insert(program);
    else
      program.erase();
    return known;
  }

  SymbolTable symbols;
  DefinitionSet programs;
  ImplicitLocOpBuilder b;
  DenseMap<TensorId, Value> tensors;
  SmallVector<std::pair<Value, Value>> downloads;
};

struct ConvertLogosToTensix
    : tensix::impl::ConvertLogosToTensixPassBase<ConvertLogosToTensix> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(convertChainsToNests(module)))
      return signalPassFailure();
    PlanAnalysis analysis(module);
    for (const Plan &plan : analysis.getPlans()) {
      Operation *outer = module.getBody()->findAncestorOpInBlock(*plan.anchor);
      if (!isa<func::FuncOp>(outer)) {
        (void)refuseOnHost(outer);
        return signalPassFailure();
      }
    }
    TensixLowering lowering(module);
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (function.isDeclaration())
        continue;
      FailureOr<Agenda> agenda = Agenda::get(function, analysis.getPlans());
      if (failed(agenda))
        return signalPassFailure();
      lowering.lower(function, *agenda);
      eraseUnusedOps(function);
      if (failed(HostProgram::get(function)))
        return signalPassFailure();
    }
  }
};
} // namespace
