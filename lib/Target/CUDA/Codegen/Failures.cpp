//===- Failures.cpp - Assertions as a status ------------------------------===//
//
// A thread cannot stop its launch, so it records the failure and goes on, with
// zeros for what it must not read. Later launches then do nothing, which leaves
// state as the CPU would.
//
// Every thread of a launch must agree on whether to run. So each launch that
// can fail has a word of its own, and reads only that of the one before. It
// passes an earlier failure on, and clears the word of the next. The last word
// is the status.
//
//===----------------------------------------------------------------------===//

#include "Launcher.h"

#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/Phases.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace logos::cuda {
#define GEN_PASS_DEF_REPORTFAILURESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// Makes each load that follows a failed assertion in its block give zero.
static void skipLoads(ThreadBuilder &b, Block *block) {
  Value holds;
  for (Operation &op : llvm::make_early_inc_range(*block)) {
    b.setInsertionPoint(&op);
    if (auto assertion = dyn_cast<cf::AssertOp>(op))
      holds = b.both(holds, assertion.getArg());
    if (!holds || !isa<memref::LoadOp, vector::LoadOp>(op))
      continue;
    Type type = op.getResult(0).getType();
    Value guarded = b.choose(
        holds, [&] { return b.clone(op)->getResult(0); },
        [&]() -> Value {
          return arith::ConstantOp::create(b, b.getZeroAttr(type));
        });
    IRRewriter(b).replaceOp(&op, guarded);
  }
}

/// Asserts that `division` is defined, and divides by 1 where it is not.
static void guardQuotient(ThreadBuilder &b, Operation *division) {
  Operation *before = division->getPrevNode();
  if (failed(guardDivision(division)))
    return;
  b.setInsertionPoint(division);
  SmallVector<cf::AssertOp> guards;
  for (Operation *op = division->getPrevNode(); op != before;
       op = op->getPrevNode())
    if (auto assertion = dyn_cast<cf::AssertOp>(op))
      guards.push_back(assertion);
  Value divisor = division->getOperand(1);
  for (cf::AssertOp guard : guards)
    divisor = arith::SelectOp::create(
        b, guard.getArg(), divisor,
        arith::ConstantOp::create(b, b.getOneAttr(divisor.getType())));
  division->setOperand(1, divisor);
}

namespace {
/// Rewrites the launches of one phase of a function.
class StatusChain {
public:
  StatusChain(Launcher &host, host::Phase phase, Value status,
              SmallVector<Attribute> &messages)
      : host(host), phase(phase), status(status), messages(messages) {}

  /// `launches` begin with the first that can fail.
  void rewrite(ArrayRef<gpu::LaunchFuncOp> launches) {
    size_t failing = llvm::count_if(launches, [&](gpu::LaunchFuncOp launch) {
      return host.canFail(launch);
    });
    auto makeWord = [&] {
      Value word = --failing == 0 ? status : host.allocate(host.getI32Type());
      if (word != status)
        host::setPhase(word.getDefiningOp(), phase);
      return word;
    };
    host.setInsertionPoint(launches.front());
    Value earlier, own = makeWord();
    launch("clear", [&](ThreadBuilder &b) {
      return b.spread(1, [&](Offset) { clear(b, own); });
    });
    for (gpu::LaunchFuncOp old : launches) {
      host.setInsertionPoint(old);
      host.setLoc(old.getLoc());
      bool canFail = host.canFail(old);
      Value next = canFail && failing != 0 ? makeWord() : nullptr;
      launch(host.getKind(old), [&](ThreadBuilder &b) {
        emit(b, old, earlier, canFail ? own : nullptr, next);
        return host.getGrid(old);
      });
      old.erase();
      if (canFail)
        earlier = std::exchange(own, next);
    }
  }

private:
  void launch(StringRef kind, Launcher::Body body) {
    host::setPhase(host.launch(kind, body), phase);
  }

  static void clear(ThreadBuilder &b, Value word) {
    b.store(b.zeros(1, b.getI32Type()), b.take(word, /*writes=*/true), 0);
  }

  /// Any of the three words may be null.
  void emit(ThreadBuilder &b, gpu::LaunchFuncOp old, Value earlier, Value own,
            Value next) {
    Value zero = arith::ConstantIntOp::create(b, 0, 32);
    Value code = earlier ? memref::LoadOp::create(b, b.take(earlier),
                                                  Offset(0).materialize(b))
                         : zero;
    auto compare = [&](arith::CmpIPredicate predicate) -> Value {
      return arith::CmpIOp::create(b, predicate, code, zero);
    };
    if (own) {
      Offset workgroup = b.workgroup();
      b.when(b.isBelow(workgroup + b.thread(), 1), [&] {
        if (next)
          clear(b, next);
        b.when(compare(arith::CmpIPredicate::ne), [&] {
          b.store(b.toLane(code), b.take(own, /*writes=*/true), 0);
        });
      });
    }
    b.when(compare(arith::CmpIPredicate::eq),
           [&] { host.inlineKernel(b, old); });
    if (own)
      reportTo(b, b.take(own, /*writes=*/true));
  }

  void reportTo(ThreadBuilder &b, Value word) {
    OpBuilder::InsertionGuard guard(b);
    SetVector<Block *> blocks;
    b.kernel.walk([&](cf::AssertOp op) { blocks.insert(op->getBlock()); });
    for (Block *block : blocks)
      skipLoads(b, block);
    b.kernel.walk([&](Operation *op) {
      if (mayDivideBadly(op))
        guardQuotient(b, op);
    });

    // The earliest gets the greatest code.
    SmallVector<cf::AssertOp> assertions;
    b.kernel.walk([&](cf::AssertOp op) { assertions.push_back(op); });
    for (cf::AssertOp op : llvm::reverse(assertions)) {
      messages.push_back(b.getStringAttr(describeFailure(op, op.getMsg())));
      b.setInsertionPoint(op);
      Value fails = arith::XOrIOp::create(
          b, op.getArg(), arith::ConstantIntOp::create(b, 1, 1));
      b.when(fails, [&] {
        Value code =
            arith::ConstantIntOp::create(b, int64_t(messages.size()), 32);
        memref::AtomicRMWOp::create(b, arith::AtomicRMWKind::maxs, code, word,
                                    Offset(0).materialize(b));
      });
      op.erase();
    }
  }

  Launcher &host;
  host::Phase phase;
  Value status;
  SmallVector<Attribute> &messages;
};

struct ReportFailures : cuda::impl::ReportFailuresPassBase<ReportFailures> {
  void runOnOperation() override {
    Launcher host(getOperation());
    auto canFail = [&](gpu::LaunchFuncOp launch) {
      return host.canFail(launch);
    };
    bool hasChanged = false;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      SmallVector<gpu::LaunchFuncOp> launches = host.listLaunches(function);
      if (function->hasAttr(kFailuresAttr) || llvm::none_of(launches, canFail))
        continue;
      hasChanged = true;
      (void)function.insertArgument(function.getNumArguments(),
                                    Launcher::getBufferType(host.getI32Type()),
                                    host.getDictionaryAttr(host.getNamedAttr(
                                        kStatusAttr, host.getUnitAttr())),
                                    function.getLoc());
      std::array<SmallVector<gpu::LaunchFuncOp>, host::kPhases.size()> gated;
      for (gpu::LaunchFuncOp launch : launches)
        if (auto &own = gated[llvm::to_underlying(host::getPhase(launch))];
            !own.empty() || canFail(launch))
          own.push_back(launch);
      SmallVector<Attribute> messages;
      for (auto [phase, own] : llvm::zip_equal(host::kPhases, gated))
        if (!own.empty())
          StatusChain(host, phase, function.getArguments().back(), messages)
              .rewrite(own);
      function->setAttr(kFailuresAttr, host.getArrayAttr(messages));
    }
    if (hasChanged)
      host.tidyKernels();
  }
};
} // namespace
