//===- ProgramBuilder.cpp - Builds the kernels of one program -------------===//

#include "ProgramBuilder.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

//===----------------------------------------------------------------------===//
// Index arithmetic
//===----------------------------------------------------------------------===//

/// Each constant is made once, at the top of its kernel.
Value Term::materialize(ImplicitLocOpBuilder &builder) const {
  if (value)
    return value;
  Block *top = builder.getBlock();
  while (!isa<KernelOp>(top->getParentOp()))
    top = top->getParentOp()->getBlock();
  auto place = top->begin();
  for (; place != top->end(); ++place) {
    auto constant = dyn_cast<arith::ConstantIndexOp>(*place);
    if (!constant || constant.value() > number)
      break;
    if (constant.value() == number)
      return constant;
  }
  OpBuilder atTop(top, place);
  return arith::ConstantIndexOp::create(atTop, builder.getLoc(), number);
}

template <typename Op>
Term Term::emit(Term x, Term y) {
  ImplicitLocOpBuilder &b = *(x.b ? x.b : y.b);
  return {b, Op::create(b, x.materialize(b), y.materialize(b))};
}

namespace logos::tensix {
Term operator+(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return x.number + y.number;
  return x.is(0) ? y : y.is(0) ? x : Term::emit<arith::AddIOp>(x, y);
}

Term operator*(Term x, Term y) {
  if ((x.isNumber() && y.isNumber()) || x.is(0) || y.is(0))
    return x.number * y.number;
  return x.is(1) ? y : y.is(1) ? x : Term::emit<arith::MulIOp>(x, y);
}

Term operator/(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return x.number / y.number;
  return y.is(1) ? x : Term::emit<arith::DivUIOp>(x, y);
}

Term operator%(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return x.number % y.number;
  return y.is(1) ? 0 : Term::emit<arith::RemUIOp>(x, y);
}

Term minimum(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return std::min(x.number, y.number);
  return y.is(0) ? y : Term::emit<arith::MinUIOp>(x, y);
}
} // namespace logos::tensix

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

ProgramBuilder::ProgramBuilder(ProgramOp program, const Workload &workload)
    : ImplicitLocOpBuilder(program.getLoc(), program.getBody(),
                           program.getBody()->end()),
      workload(workload), program(program) {}

CbOp ProgramBuilder::addBuffer(const Twine &name, Format format, int64_t pages,
                               bool unpackToDst) {
  auto type = CbType::get(getContext(), format, pages);
  int64_t address = std::exchange(l1Bytes, l1Bytes + type.getBytes());
  return CbOp::create(*this, type, name.str(), address, unpackToDst);
}

void ProgramBuilder::addKernel(KernelKind kind, function_ref<void()> body) {
  auto kernel = KernelOp::create(*this, kind);
  InsertionGuard guard(*this);
  createBlock(&kernel.getRegion());
  core = CoreOp::create(*this);
  body();
  eraseUnusedOps(kernel);
}

void ProgramBuilder::loop(Term begin, Term end, int64_t step,
                          function_ref<void(Term)> body) {
  if (begin.isNumber() && end.is(begin.getNumber() + step))
    return body(begin);
  auto op =
      scf::ForOp::create(*this, toValue(begin), toValue(end), toValue(step));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  body({*this, op.getInductionVar()});
}

void ProgramBuilder::ifLess(Term x, int64_t limit, function_ref<void()> then,
                            function_ref<void()> otherwise) {
  if (x.isNumber()) {
    if (function_ref<void()> taken = x.getNumber() < limit ? then : otherwise)
      taken();
    return;
  }
  Value holds = arith::CmpIOp::create(*this, arith::CmpIPredicate::ult,
                                      toValue(x), toValue(limit));
  auto op = scf::IfOp::create(*this, holds, /*withElseRegion=*/bool(otherwise));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.thenBlock());
  then();
  if (!otherwise)
    return;
  setInsertionPointToStart(op.elseBlock());
  otherwise();
}

Term ProgramBuilder::getX() {
  return program.getGridX() == 1 ? Term(0) : Term(*this, core.getX());
}

Term ProgramBuilder::getY() {
  return program.getGridY() == 1 ? Term(0) : Term(*this, core.getY());
}

//===----------------------------------------------------------------------===//
// Tiles
//===----------------------------------------------------------------------===//

Value ProgramBuilder::getPage(Value tensor, const TilePlace &place) {
  sim::TensorType type = cast<TilesType>(tensor.getType()).getLayout();
  Term page = type.batch == 1 ? 0 : place.batch;
  for (auto [index, tiles] : {std::pair(place.row, countTiles(type.rows)),
                              {place.column, countTiles(type.columns)}})
    if (tiles > 1)
      page = page * tiles + index;
  return toValue(page);
}

ProgramBuilder::Operands ProgramBuilder::addOperands(const TileProgram &tiles,
                                                     size_t firstInput) {
  Operands operands;
  for (size_t i : llvm::seq(firstInput, firstInput + tiles.operands.size())) {
    Format format = workload.inputs[i].type.getFormat();
    operands.tensors.push_back(getInput(i));
    operands.buffers.push_back(
        addBuffer("in" + Twine(i), format, /*pages=*/2, unpacksToDst(format)));
  }
  return operands;
}

void ProgramBuilder::readTile(Value tensor, const TilePlace &place,
                              Value buffer) {
  ReserveBackOp::create(*this, buffer, 1);
  ReadOp::create(*this, buffer, toValue(0), tensor, getPage(tensor, place));
  ReadBarrierOp::create(*this);
  PushBackOp::create(*this, buffer, 1);
}

void ProgramBuilder::readOperands(const Operands &operands,
                                  const TilePlace &place) {
  for (auto [tensor, buffer] :
       llvm::zip_equal(operands.tensors, operands.buffers))
    readTile(tensor, place, buffer);
}

void ProgramBuilder::initCopy(Value buffer) {
  UnpackFormatOp::create(*this, buffer, buffer);
  CopyInitOp::create(*this, buffer);
}

void ProgramBuilder::applySfpu(Sfpu function, Value dst,
                               ArrayRef<int32_t> slots,
                               std::optional<float> scalar,
                               std::optional<int32_t> integer) {
  SfpuOp::create(*this, function, dst, slots,
                 scalar ? getF32FloatAttr(*scalar) : nullptr,
                 integer ? getI32IntegerAttr(*integer) : nullptr);
}

void ProgramBuilder::runSteps(const TileProgram &tiles,
                              const Operands &operands, Value dst,
                              int32_t first, int32_t rest) {
  for (const TileProgram::Step &step : tiles.steps) {
    auto slots = llvm::map_to_vector(step.slots, [&](int32_t slot) {
      return slot ? rest + slot - 1 : first;
    });
    if (!step.operand) {
      applySfpu(step.function, dst, slots, step.scalar, step.integer);
      continue;
    }
    Value buffer = operands.buffers[*step.operand];
    initCopy(buffer);
    WaitFrontOp::create(*this, buffer, 1);
    CopyOp::create(*this, buffer, toValue(0), dst, slots.front());
    PopFrontOp::create(*this, buffer, 1);
  }
}

void ProgramBuilder::packDst(Value dst, int64_t tiles, Value buffer) {
  CommitOp::create(*this, dst);
  WaitOp::create(*this, dst);
  for (int64_t slot = 0; slot < tiles; ++slot)
    PackOp::create(*this, dst, slot, buffer);
  ReleaseOp::create(*this, dst);
}

void ProgramBuilder::pushDst(Value dst, int64_t tiles, Value buffer) {
  ReserveBackOp::create(*this, buffer, tiles);
  packDst(dst, tiles, buffer);
  PushBackOp::create(*this, buffer, tiles);
}
