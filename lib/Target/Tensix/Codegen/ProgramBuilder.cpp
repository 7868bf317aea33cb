//===- ProgramBuilder.cpp - Builds the kernels of one program -------------===//

#include "ProgramBuilder.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

//===----------------------------------------------------------------------===//
// Structure
//===----------------------------------------------------------------------===//

ProgramBuilder::ProgramBuilder(ProgramOp program, const Launch &launch)
    : ImplicitLocOpBuilder(program.getLoc(), program.getContext()),
      launch(launch), workload(launch.parts.front().workload),
      program(program) {
  Block *body = createBlock(&program.getRegion());
  for (const Input *input : launch.listInputs()) {
    auto pieces = llvm::map_to_vector(input->pieces, [&](const Piece &piece) {
      return Value(body->addArgument(piece.type, getLoc()));
    });
    tensors.emplace_back(input,
                         input->fit ? addView(*input, pieces) : pieces.front());
  }
  for (const Launch::Part &part : launch.parts)
    outputs.push_back(
        part.output ? body->addArgument(part.workload.result.type, getLoc())
                    : Value());
}

Value ProgramBuilder::addView(const Input &input, ValueRange pieces) {
  Value scratch;
  if (input.fit == mover::kElements) {
    bool isForWriter = workload.kind == Workload::Kind::Matmul &&
                       &input == &launch.parts.front().inputs[1];
    scratch = shareBuffer(isForWriter ? "writer_scratch" : "reader_scratch",
                          Format::F32, mover::kScratchPages);
  }
  SmallVector<Attribute> paths;
  for (const Piece &piece : input.pieces)
    paths.push_back(getArrayAttr(llvm::map_to_vector(
        piece.path, [&](const sim::Strided &step) -> Attribute {
          return StridedAttr::get(getContext(), step);
        })));
  return ViewOp::create(*this, input.type, pieces, scratch,
                        getArrayAttr(paths));
}

Value ProgramBuilder::getTensor(const Input &input) const {
  return llvm::find_if(tensors,
                       [&](const auto &known) {
                         return launch.parts.size() == 1
                                    ? known.first == &input
                                    : *known.first == input;
                       })
      ->second;
}

CbOp ProgramBuilder::addBuffer(const Twine &name, Format format, int64_t pages,
                               bool unpackToDst) {
  auto type = CbType::get(getContext(), format, pages);
  int64_t address = std::exchange(l1Bytes, l1Bytes + type.getBytes());
  return CbOp::create(*this, type, name.str(), address, unpackToDst);
}

CbOp ProgramBuilder::shareBuffer(const Twine &name, Format format,
                                 int64_t pages, bool unpackToDst) {
  for (CbOp buffer : program.getOps<CbOp>())
    if (buffer.getName() == name.str())
      return buffer;
  return addBuffer(name, format, pages, unpackToDst);
}

CbOp ProgramBuilder::shareTiles(const Twine &name, Format format,
                                int64_t tiles) {
  return isWide(format) && workload.unpack == Unpack::Halves
             ? shareBuffer(name, Format::U16, 2 * tiles)
             : shareBuffer(name, format, tiles, isWide(format));
}

int64_t tensix::countTilePages(Value buffer) {
  return cast<CbType>(buffer.getType()).getFormat() == Format::U16 ? 2 : 1;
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

void ProgramBuilder::dealTiles(const sim::TensorType &type,
                               function_ref<void(const TilePlace &)> body) {
  int64_t down = countTiles(type.rows), across = countTiles(type.columns);
  loop(getCore(), type.getNumPages(), program.getGridX() * program.getGridY(),
       [&](Term page) {
         Term row = page / across;
         body({row / down, type.batch == 1 ? row : row % down, page % across});
       });
}

Value ProgramBuilder::getPage(Value tensor, const TilePlace &place) {
  sim::TensorType type = cast<TilesType>(tensor.getType()).getLayout();
  Term page = type.batch == 1 ? 0 : place.batch;
  for (auto [index, tiles] : {std::pair(place.row, countTiles(type.rows)),
                              {place.column, countTiles(type.columns)}})
    if (tiles > 1)
      page = page * tiles + index;
  return toValue(page);
}

ProgramBuilder::Operands
ProgramBuilder::addOperands(ArrayRef<Input> inputs, size_t first, size_t count,
                            ArrayRef<Value> statistics) {
  Operands operands;
  for (size_t i : llvm::seq(first, first + count)) {
    const Input &input = inputs[i];
    if (input.statistic) {
      operands.push_back({.buffer = statistics[*input.statistic]});
      continue;
    }
    // Tiles come in the order of their use. So the parts can share a queue for
    // each format, where they might need more buffers than a core has.
    Format format = input.type.getFormat();
    Operand &operand = operands.emplace_back(
        Operand{getTensor(input),
                launch.parts.size() == 1
                    ? shareTiles("in" + Twine(i), format, 2)
                    : shareTiles("in_" + stringifyEnum(format), format, 4)});
    if (countTilePages(operand.buffer) == 2)
      operand.words = shareBuffer("words", format, 1);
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

void ProgramBuilder::writeTile(Value buffer, Value tensor,
                               const TilePlace &place) {
  WriteOp::create(*this, buffer, toValue(0), tensor, getPage(tensor, place));
  WritesFlushedOp::create(*this);
}

void ProgramBuilder::moveTile(Value from, Value to, bool spreads) {
  ReserveBackOp::create(*this, to, countTilePages(to));
  MoveOp::create(*this, from, to, spreads);
  PushBackOp::create(*this, to, countTilePages(to));
}

void ProgramBuilder::readOperands(const Operands &operands,
                                  const TilePlace &place) {
  for (const auto &[tensor, buffer, words] : operands) {
    if (tensor)
      readTile(tensor, place, words ? words : buffer);
    if (!words)
      continue;
    WaitFrontOp::create(*this, words, 1);
    moveTile(words, buffer, /*spreads=*/false);
    PopFrontOp::create(*this, words, 1);
  }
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
    const Operand &operand = operands[*step.operand];
    int64_t pages = countTilePages(operand.buffer);
    initCopy(operand.buffer);
    if (operand.tensor)
      WaitFrontOp::create(*this, operand.buffer, pages);
    CopyOp::create(*this, operand.buffer, toValue(0), dst, slots.back());
    if (pages == 2)
      CopyOp::create(*this, operand.buffer, toValue(1), dst, slots.front());
    if (operand.tensor)
      PopFrontOp::create(*this, operand.buffer, pages);
    if (pages == 1)
      continue;
    applySfpu(Sfpu::ShiftLeftInt, dst, slots.back(), std::nullopt, 16);
    applySfpu(Sfpu::MaskInt, dst, slots.front(), std::nullopt, 0xFFFF);
    applySfpu(Sfpu::XorInt, dst, {slots.back(), slots.front(), slots.back()});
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
