//===- Verify.cpp - Proves the invariants of each program -----------------===//

#include "Prover.h"
#include "logos/Target/Tensix/Assembler.h"
#include "logos/Target/Tensix/Blocking.h"
#include "logos/Target/Tensix/Passes.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

namespace logos::tensix {
#define GEN_PASS_DEF_VERIFYPASS
#include "logos/Target/Tensix/Passes.h.inc"
} // namespace logos::tensix

using namespace mlir;
using namespace logos;
using namespace logos::tensix;

static LogicalResult verifyResources(ProgramOp program) {
  const Chip &chip = getChip(program);
  int64_t buffers = 0, bytes = 0;
  for (CbOp buffer : program.getOps<CbOp>()) {
    // DRAM reads want the alignment that every page has.
    if (buffer.getAddress() % 64 != 0)
      return buffer.emitOpError("breaks invariant 6: its address is not a "
                                "multiple of 64");
    ++buffers;
    bytes = std::max<int64_t>(bytes, buffer.getAddress() +
                                         buffer.getType().getBytes());
  }
  int64_t dram = 0;
  for (Type tensor : program.getBody()->getArgumentTypes())
    dram += cast<TilesType>(tensor).getLayout().getBytes();
  const std::tuple<const char *, int64_t, int64_t> needs[] = {
      {"columns of cores", program.getGridX(), chip.gridX},
      {"rows of cores", program.getGridY(), chip.gridY},
      {"bytes of L1", bytes, chip.l1Bytes},
      {"bytes of DRAM", dram, chip.dramGiB << 30},
      {"circular buffers", buffers, chip.circularBuffers},
      {"semaphores", llvm::range_size(program.getOps<SemaphoreOp>()),
       chip.semaphores}};
  for (auto [what, needed, available] : needs)
    if (needed > available)
      return program.emitOpError()
             << "breaks invariant 6: it needs " << needed << " " << what
             << ", but " << chip.name << " has " << available;
  return success();
}

/// How often the grid runs `op`, by the bounds that are constants. A matmul
/// counts once for each product of two tiles.
static uint64_t countRuns(ProgramOp program, Operation *op) {
  uint64_t runs = program.getGridX() * program.getGridY();
  if (auto matmul = dyn_cast<MatmulOp>(op))
    runs *= matmul.getRows() * matmul.getColumns();
  for (auto loop = op->getParentOfType<scf::ForOp>(); loop;
       loop = loop->getParentOfType<scf::ForOp>())
    if (std::optional<int64_t> end = getConstantIntValue(loop.getUpperBound()))
      runs = llvm::SaturatingMultiply<uint64_t>(
          runs,
          countParts(
              std::max<int64_t>(
                  *end - getConstantIntValue(loop.getLowerBound()).value_or(0),
                  0),
              *getConstantIntValue(loop.getStep())));
  return runs;
}

/// The proof takes a step for each run of each op.
static LogicalResult checkProvable(ProgramOp program) {
  constexpr uint64_t kMostRuns = uint64_t(1) << 31;
  Operation *busiest = program;
  uint64_t most = 0;
  program.walk([&](Operation *op) {
    if (uint64_t runs = countRuns(program, op); runs > most)
      std::tie(busiest, most) = {op, runs};
  });
  if (most <= kMostRuns)
    return success();
  return emitError(busiest->getLoc())
         << "one Tensix program would take " << most
         << (isa<MatmulOp>(busiest) ? " products of two tiles"
                                    : " turns of a loop")
         << ", but at most " << kMostRuns << " can be verified";
}

static LogicalResult verifyProgram(ProgramOp program, llvm::BitVector dirty) {
  if (failed(verifyResources(program)) || failed(checkProvable(program)))
    return failure();
  dirty.resize(program.getBody()->getNumArguments());
  std::vector<sim::Fault> faults = prove(assemble(program), dirty);
  if (faults.empty())
    return success();
  auto getOp = [&](const sim::Fault &fault) -> Operation * {
    return fault.origin
               ? static_cast<Operation *>(const_cast<void *>(fault.origin))
               : program;
  };
  InFlightDiagnostic error = getOp(faults.front())->emitOpError();
  error << faults.front().message;
  for (const sim::Fault &fault : llvm::drop_begin(faults))
    error.attachNote(getOp(fault)->getLoc())
        << "'" << getOp(fault)->getName() << "' op " << fault.message;
  return error;
}

namespace {
struct Verify : tensix::impl::VerifyPassBase<Verify> {
  void runOnOperation() override {
    DenseMap<Operation *, llvm::BitVector> dirty;
    SymbolTableCollection symbols;
    getOperation().walk([&](LaunchOp launch) {
      llvm::BitVector &operands = dirty[symbols.lookupNearestSymbolFrom(
          launch, launch.getProgramAttr())];
      operands.resize(launch.getNumOperands());
      for (auto [index, input] : llvm::enumerate(launch.getInputs()))
        if (!input.getDefiningOp<TilizeOp>())
          operands.set(index);
    });
    getOperation().walk([&](ProgramOp program) {
      if (failed(verifyProgram(program, dirty.lookup(program))))
        signalPassFailure();
    });
    markAllAnalysesPreserved();
  }
};
} // namespace
