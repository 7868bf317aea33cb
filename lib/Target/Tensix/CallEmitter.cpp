//===- CallEmitter.cpp - A kernel's loops and indices, in EmitC -----------===//

#include "CallEmitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos::tensix;

CallEmitter::CallEmitter(ModuleOp unit)
    : b(unit.getLoc(), unit.getBody(), unit.getBody()->end()),
      word(b.getIntegerType(32, /*isSigned=*/false)) {}

void CallEmitter::emitOps(Region &region) {
  for (Operation &op : region.getOps())
    emitOp(&op);
}

void CallEmitter::emitInto(Region &target, Region &source) {
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(&target.front());
  emitOps(source);
  if (!target.front().mightHaveTerminator())
    emitc::YieldOp::create(b, Value());
}

void CallEmitter::emitOp(Operation *any) {
  using emitc::CmpPredicate;
  auto binary = [&]<typename Op>(std::type_identity<Op>) {
    return
        [this](auto op) { values[op] = compute<Op>(op.getLhs(), op.getRhs()); };
  };
  auto compare = [&](CmpPredicate predicate, Value x, Value y) -> Value {
    return emitc::CmpOp::create(b, b.getI1Type(), predicate, lift(x), lift(y));
  };
  TypeSwitch<Operation *>(any)
      .Case([&](arith::ConstantIndexOp op) { values[op] = lift(op.value()); })
      .Case<arith::AddIOp>(binary(std::type_identity<emitc::AddOp>()))
      .Case<arith::MulIOp>(binary(std::type_identity<emitc::MulOp>()))
      .Case<arith::DivUIOp>(binary(std::type_identity<emitc::DivOp>()))
      .Case<arith::RemUIOp>(binary(std::type_identity<emitc::RemOp>()))
      .Case([&](arith::MinUIOp op) {
        values[op] = emitc::ConditionalOp::create(
            b, word, compare(CmpPredicate::lt, op.getLhs(), op.getRhs()),
            lift(op.getLhs()), lift(op.getRhs()));
      })
      .Case([&](arith::CmpIOp op) {
        bool equal = op.getPredicate() == arith::CmpIPredicate::eq;
        values[op] = compare(equal ? CmpPredicate::eq : CmpPredicate::lt,
                             op.getLhs(), op.getRhs());
      })
      .Case([&](scf::ForOp op) {
        auto loop =
            emitc::ForOp::create(b, lift(op.getLowerBound()),
                                 lift(op.getUpperBound()), lift(op.getStep()));
        values[op.getInductionVar()] = loop.getInductionVar();
        emitInto(loop.getRegion(), op.getRegion());
      })
      .Case([&](scf::IfOp op) {
        bool hasElse = op.elseBlock();
        auto branch = emitc::IfOp::create(b, lift(op.getCondition()), hasElse);
        emitInto(branch.getThenRegion(), op.getThenRegion());
        if (hasElse)
          emitInto(branch.getElseRegion(), op.getElseRegion());
      })
      .Case([](scf::YieldOp) {})
      .Default([&](Operation *op) { emitCall(op); });
}
