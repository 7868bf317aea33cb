//===- LogosToVector.cpp - A function and a call for each kernel ----------===//

#include "Attention.h"
#include "CallSite.h"
#include "Exchange.h"
#include "Kernels.h"
#include "Lines.h"
#include "RowKernel.h"

#include "logos/Conversion/LogosToPlan.h"
#include "logos/Dialect/Plan/Transforms/Passes.h"
#include "logos/Target/CPU/Passes.h"
#include "logos/Target/CPU/Report.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"

namespace logos::cpu {
#define GEN_PASS_DEF_CONVERTLOGOSTOVECTORPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// A method has copies of some of its Plan's operands.
static SmallVector<Plan::Operand *> getAccesses(Plan &plan, Method &method) {
  SmallVector<Plan::Operand *> accesses = plan.getAccesses();
  if (auto *scanning = std::get_if<Scanning>(&method))
    accesses.append({&scanning->rows, &scanning->columns});
  if (auto *tiling = std::get_if<Tiling>(&method)) {
    accesses.push_back(&tiling->rows);
    if (tiling->dequantization)
      accesses.append(tiling->dequantization->plan.getOperands());
    else
      accesses.push_back(&tiling->columns);
  }
  return accesses;
}

/// The tensor that stands for the result of `plan` outside its kernel, or null.
static Value getOuterResult(const Plan &plan) {
  auto kernel = dyn_cast<plan::KernelOp>(plan.anchor->getParentOp());
  return kernel ? kernel.findResult(plan.result.value) : plan.result.value;
}

static void callKernel(CallSite &site, const Plan &plan,
                       const Traversal &traversal, const Machine &,
                       KernelCall call) {
  call.kind = "traverse";
  if (call.work.threads > 1 && !traversal.sharesLanes &&
      traversal.kept.front().limit)
    call.chunks =
        countParts(site.count(traversal.kept.front()), traversal.split.size);
  for (const Plan::Operand *operand : plan.getOperands())
    site.addOperand(call, *operand);
  site.call(call, [&](KernelBuilder &body, Value, const Values &) {
    emitTraversal(body, plan, traversal);
  });
}

static void callKernel(CallSite &site, const Plan &plan,
                       const Scanning &scanning, const Machine &,
                       KernelCall call) {
  call.kind = "scan";
  for (const Plan::Operand *operand : plan.getOperands())
    site.addOperand(call, *operand);
  call.scratch = {{scanning.queriesSize(), scanning.multiplier.operandType}};
  site.call(call, [&](KernelBuilder &body, Value, const Values &scratch) {
    emitScan(body, plan, scanning, scratch.front());
  });
}

/// A narrow copy of some weights is a packing too, so it is made only once.
static void lowerNarrowing(CallSite &site, const Plan &plan, Value result,
                           const Machine &machine) {
  Traversal traversal(plan, machine);
  KernelCall call{"pack", machine.tier, traversal.split};
  call.detail = summarize(plan);
  for (const Plan::Operand *operand : plan.getOperands())
    site.addOperand(call, *operand);
  site.addPackedResult(call, result);
  site.call(call, [&](KernelBuilder &body, Value packed, const Values &) {
    markAsPacking(body);
    body.buffers[plan.result.value] = packed;
    emitTraversal(body, plan, traversal);
  });
}

static void callKernel(CallSite &site, const Plan &plan, const Tiling &t,
                       const Machine &machine, KernelCall call) {
  call.kind = "contract";
  if (t.packing == Packing::Whole)
    call.packed = site.callPacking(plan, t);
  else
    site.addOperand(call, t.columns);
  if (t.scaled)
    site.addRecords(call, t, machine);
  site.addOperand(call, t.rows);
  SmallVector<const Plan::Operand *> operands = plan.getOperands();
  for (const Plan::Operand *operand : llvm::drop_begin(operands, 2))
    site.addOperand(call, *operand);
  std::optional<Tiling> single = t.forOneRow(plan, machine);
  auto canRound = [&](const Tiling &tiling) {
    return !tiling.resultIsPlain && tiling.getPartialsType().isF32() &&
           tiling.strip % ScaledProduct::kBlock == 0 &&
           Rounding::suits(plan, tiling.n);
  };
  std::optional<Rounding> rounding;
  if (canRound(t) && (!single || canRound(*single)))
    rounding = site.addRounding(call, getOuterResult(plan));
  auto callWith = [&](const Tiling &tiling, const Offset &isChosen) {
    call.work = tiling.work;
    if (plan.isLimited())
      call.chunks = Cuts(site, tiling).chunks * isChosen;
    call.scratch = {{tiling.rowCopySize(), tiling.multiplier.operandType},
                    {tiling.columnCopySize(), tiling.getColumnCopyType()},
                    {tiling.partialsSize(), tiling.getPartialsType()}};
    site.call(call,
              [&](KernelBuilder &body, Value packed, const Values &scratch) {
                emitContraction(body, plan, tiling,
                                {packed, scratch[0], scratch[1], scratch[2],
                                 rounding, site.getKernels()});
              });
  };
  if (!single)
    return callWith(t, 1);
  // Both are called, and the one that is not for these rows has no chunks.
  Offset rows = site.count(t.rowLoops), isMany = min(max(rows - 1, 0), 1);
  callWith(*single, min(rows, 1) - isMany);
  callWith(t, isMany);
}

static void lowerPlan(CallSite &site, Operation *op, const Machine &machine) {
  auto [plan, method] = chooseMethod(op, machine);
  Value result = getOuterResult(plan);
  if (plan.anchor->hasAttr(plan::kNarrowsAttr) && plan.writesAll() &&
      !plan.contraction && !plan.isLimited() && !plan.isShifted())
    return lowerNarrowing(site, plan, result, machine);
  site.passOffsets(getAccesses(plan, method));
  KernelCall call{
      .tier = machine.tier, .work = getWork(method), .detail = summarize(plan)};
  if (plan.contraction) {
    auto [batch, m, n, k] = plan.getShape();
    call.operations = 2.0 * double(batch * m) * double(n * k);
  }
  site.addResult(call, plan, result);
  site.passLimits(call, plan);
  site.passShifts(plan);
  std::visit(
      [&](const auto &how) { callKernel(site, plan, how, machine, call); },
      method);
}

/// Gives `call` what the members read from outside.
static void addMembers(CallSite &site, KernelCall &call,
                       const RowKernel &kernel) {
  for (const RowPlan &member : kernel.members) {
    for (const Plan::Operand *operand : member.getOperands())
      if (!kernel.findProducer(operand->value))
        site.addOperand(call, *operand);
    site.passLimits(call, member);
  }
}

static void lowerRows(CallSite &site, RowKernel kernel,
                      const Machine &machine) {
  SmallVector<Plan::Operand *> accesses;
  for (RowPlan &member : kernel.members)
    accesses.append(member.getAccesses());
  site.passOffsets(accesses);

  RowGraph graph(kernel, kernel.op.getBody()->getTerminator()->getOperands());
  Split split = splitRows(kernel, machine);
  KernelCall call{.kind = "rows",
                  .tier = machine.tier,
                  .work = split,
                  .scratch = graph.scratch,
                  .detail = summarize(kernel)};
  for (const RowPlan &member : kernel.members)
    if (Value result = kernel.op.findResult(member.result.value))
      site.addResult(call, member, result);
  addMembers(site, call, kernel);
  if (split.threads > 1 && !kernel.shape.rowLimits.empty())
    call.chunks = countParts(site.count(kernel.members.front().getRowLoops()),
                             split.size);
  SmallVector<std::pair<const RowPlan *, Rounding>> roundings;
  for (const RowPlan &member : kernel.members)
    if (Rounding::suits(member, member.columns))
      if (std::optional<Rounding> rounding =
              site.addRounding(call, getOuterResult(member)))
        roundings.emplace_back(&member, *rounding);
  site.call(call, [&](KernelBuilder &body, Value, const Values &scratch) {
    emitRows(body, graph, split, scratch, [&](const Offset &row) {
      for (const auto &[member, rounding] : roundings) {
        Offset at = body.locate(Point(*member), member->getRowLoops(), row)
                        .offsetIn(member->result);
        rounding.emit(body, body.buffers.at(member->result.value), 1,
                      member->columns.extent,
                      [&](const Offset &) { return std::pair(at, at); });
      }
    });
  });
}

static void lowerAttention(CallSite &site, Attention attention,
                           const Machine &machine) {
  Plan &scores = attention.scores, &output = attention.output;
  SmallVector<Plan::Operand *> accesses = output.getAccesses();
  accesses.append({&scores.input, &scores.contraction->weights});
  for (RowPlan &member : attention.middle.members)
    llvm::append_range(
        accesses,
        llvm::drop_begin(member.getOperands(),
                         &member == attention.middle.members.begin()));
  site.passOffsets(accesses);

  Strips strips(attention, machine);
  ScoreGraph graph(attention);
  auto [batch, m, n, k] = scores.getShape();
  KernelCall call{.kind = "attention",
                  .tier = machine.tier,
                  .work = strips.work,
                  .scratch = listAttentionScratch(graph, strips),
                  .detail = summarize(attention.middle),
                  .operations = 2.0 * double(batch * m) * double(n) *
                                double(k + getAcross(output).extent)};
  site.addResult(call, output, attention.middle.op.getResult(0));
  addMembers(site, call, attention.middle);
  site.addOperand(call, scores.contraction->weights);
  auto outputOperands = output.getOperands();
  for (const Plan::Operand *operand : llvm::drop_begin(outputOperands))
    if (!llvm::is_contained(attention.rowValues, operand->value))
      site.addOperand(call, *operand);
  std::optional<Rounding> rounding;
  if (Rounding::suits(output, getAcross(output)))
    rounding = site.addRounding(call, attention.middle.op.getResult(0));
  if (!attention.middle.shape.rowLimits.empty())
    call.chunks = countStrips(site, attention, strips);
  site.call(call, [&](KernelBuilder &body, Value, const Values &scratch) {
    emitAttention(body, graph, strips, machine.tier, scratch, rounding);
  });
}

/// `op` is a sort, an update or an exchange.
static LogicalResult lowerOther(Operation *op, CallSite &site) {
  std::optional<Machine> machine = Machine::of(op->getParentOfType<ModuleOp>());
  if (!machine)
    return failure();
  if (auto sort = dyn_cast<plan::SortOp>(op))
    lowerSort(site, Sorting(sort, *machine), *machine);
  else if (auto exchange = dyn_cast<plan::ExchangeOp>(op))
    lowerExchange(site, exchange, *machine);
  else
    lowerUpdate(site, Updating(cast<plan::UpdateOp>(op), *machine), *machine);
  return success();
}

/// The scans that run as the first kernel of a sort.
static DenseSet<Operation *> findSortedScans(ModuleOp module) {
  DenseSet<Operation *> scans;
  module.walk([&](plan::SortOp sort) {
    std::optional<Machine> machine = Machine::of(module);
    if (auto source = machine ? Sorting(sort, *machine).source : std::nullopt)
      scans.insert(source->plan.anchor);
  });
  return scans;
}

/// Erases the only user of `op`, after the only user of that, and so on.
static void eraseUsers(Operation *op) {
  if (op->use_empty())
    return;
  Operation *user = *op->user_begin();
  eraseUsers(user);
  user->erase();
}

/// `op` is any op of the plan dialect that is in no other, but a plan.quantize.
static LogicalResult lowerKernel(Operation *op, CallSite &site) {
  if (!isa<plan::NestOp, plan::KernelOp>(op))
    return lowerOther(op, site);
  auto kernel = dyn_cast<plan::KernelOp>(op);
  std::optional<Machine> machine =
      Machine::of(Plan::of(getLastNest(op)), op->getParentOfType<ModuleOp>());
  if (!machine)
    return failure();
  if (std::optional<RowKernel> rows =
          kernel ? RowKernel::match(kernel) : std::nullopt)
    lowerRows(site, std::move(*rows), *machine);
  else if (std::optional<Attention> attention =
               kernel ? matchAttention(kernel) : std::nullopt)
    lowerAttention(site, std::move(*attention), *machine);
  else if (kernel && !keepsCodes(kernel) && !ScaledProduct::match(kernel))
    return op->emitOpError("must first pass logos-select-cpu-kernels");
  else
    lowerPlan(site, op, *machine);
  return success();
}

/// Says what earlier kernels need to know of a contraction: how it wants its
/// rows rounded, and which tables its packed columns hold.
static LogicalResult announce(Operation *op, SharedCalls &shared,
                              const DominanceInfo &dominance) {
  auto kernel = dyn_cast<plan::KernelOp>(op);
  plan::NestOp last = getLastNest(op);
  if (!last.getProduct() ||
      (kernel ? bool(kernel.getRows())
              : llvm::all_of(last.getInputs().take_front(2), [](Value side) {
                  return plan::listGathers(side).empty();
                })))
    return success();
  std::optional<Machine> machine =
      Machine::of(Plan::of(last), op->getParentOfType<ModuleOp>());
  if (!machine)
    return failure();
  auto [plan, method] = chooseMethod(op, *machine);
  const auto *tiling = std::get_if<Tiling>(&method);
  if (!tiling)
    return success();
  if (tiling->scaled)
    shared.records[tiling->scaled->rows].try_emplace(tiling->records);
  SmallVector<const Plan::Operand *> operands = listPackedOperands(*tiling);
  auto canPackAt = [&](Operation *gather) {
    return llvm::all_of(operands, [&](const Plan::Operand *operand) {
      return dominance.properlyDominates(operand->value, gather);
    });
  };
  for (auto [index, operand] : llvm::enumerate(operands))
    if (std::optional<PackedTable> table =
            PackedTable::find(plan, *tiling, index))
      if (SmallVector<plan::NestOp> gathers = plan::listGathers(operand->value);
          !gathers.empty() && llvm::all_of(gathers, canPackAt))
        shared.tables.try_emplace(operand->value, std::move(*table));
  return success();
}

namespace {
struct ConvertLogosToVector
    : cpu::impl::ConvertLogosToVectorPassBase<ConvertLogosToVector> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(convertChainsToNests(module)))
      return signalPassFailure();
    SmallVector<Operation *> ops;
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isa<plan::NestOp, plan::KernelOp, plan::SortOp, plan::UpdateOp,
               plan::ExchangeOp>(op))
        return WalkResult::advance();
      ops.push_back(op);
      return WalkResult::skip();
    });
    // A method depends on what makes its operands, so all stay until the end.
    SharedCalls shared(module);
    DominanceInfo dominance(module);
    for (Operation *op : ops)
      if (isa<plan::NestOp, plan::KernelOp>(op) &&
          failed(announce(op, shared, dominance)))
        return signalPassFailure();
    DenseSet<Operation *> sortedScans = findSortedScans(module);
    for (Operation *op : ops) {
      CallSite site(op, shared);
      if (!sortedScans.contains(op) && failed(lowerKernel(op, site)))
        return signalPassFailure();
    }
    for (Operation *op : llvm::reverse(ops)) {
      if (sortedScans.contains(op))
        eraseUsers(op);
      replaceByBuffers(op, shared.results);
    }
    module.walk([&](plan::QuantizeOp op) {
      if (op->use_empty())
        return op.erase();
      op.emitOpError("must first pass logos-select-cpu-kernels");
      signalPassFailure();
    });
  }
};
} // namespace
