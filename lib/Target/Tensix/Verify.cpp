//===- Verify.cpp - Proves the invariants of each program -----------------===//

#include "Prover.h"
#include "logos/Target/Tensix/Assembler.h"
#include "logos/Target/Tensix/Chip.h"
#include "logos/Target/Tensix/Passes.h"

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

static LogicalResult verifyProgram(ProgramOp program, llvm::BitVector dirty) {
  if (failed(verifyResources(program)))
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
