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
      {"columns of cores", program.getGridX(), chip.mostX},
      {"rows of cores", program.getGridY(), chip.mostY},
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

/// `dirty` is as for `prove`.
static LogicalResult verifyProgram(ProgramOp program, llvm::BitVector &dirty) {
  if (failed(verifyResources(program)) || failed(checkProvable(program)))
    return failure();
  sim::Program assembled = assemble(program);
  for (auto [op, view] : llvm::zip(program.getOps<ViewOp>(), assembled.views))
    if (view.table.getFit() == mover::kElements && !op.getScratch())
      return op.emitOpError("breaks invariant 6: its tiles are not pages of "
                            "its pieces, so it needs scratch");
  std::vector<sim::Fault> faults = prove(assembled, dirty);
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
    SymbolTableCollection symbols;
    getOperation().walk([&](LaunchOp launch) {
      verifyLaunch(launch, symbols.lookupNearestSymbolFrom<ProgramOp>(
                               launch, launch.getProgramAttr()));
    });
    getOperation().walk([&](ProgramOp program) {
      llvm::BitVector dirty(program.getBody()->getNumArguments() - 1);
      if (!proofs.contains(program) && failed(verifyProgram(program, dirty)))
        signalPassFailure();
    });
    proofs.clear();
    padded.clear();
    markAllAnalysesPreserved();
  }

  /// A program is proved once for each way in which its inputs are padded.
  void verifyLaunch(LaunchOp launch, ProgramOp program) {
    llvm::BitVector dirty;
    for (Value input : launch.getInputs())
      dirty.push_back(
          !padded.contains(input) && !input.getDefiningOp<TilizeOp>() &&
          llvm::any_of(cast<TilesType>(input.getType()).getShape().drop_front(),
                       [](int64_t side) { return side % kTileSide; }));
    auto [proof, isNew] = proofs[program].try_emplace(dirty, dirty);
    if (isNew && failed(verifyProgram(program, proof->second)))
      signalPassFailure();
    proof->second.resize(program.getBody()->getNumArguments(), true);
    for (OpResult output : launch.getOutputs())
      if (!proof->second[dirty.size() + output.getResultNumber()])
        padded.insert(output);
  }

  DenseMap<Operation *, DenseMap<llvm::BitVector, llvm::BitVector>> proofs;
  /// The results whose padding is zero.
  DenseSet<Value> padded;
};
} // namespace
