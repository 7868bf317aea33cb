//===- Assembler.cpp - From tensix IR to what the simulator runs ----------===//

#include "logos/Target/Tensix/Assembler.h"

#include "logos/Target/Tensix/Chip.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using sim::Opcode;

namespace {
class KernelAssembler {
public:
  /// `positions` numbers the program's tensors, buffers and semaphores.
  explicit KernelAssembler(const DenseMap<Value, int64_t> &positions)
      : positions(positions) {}

  sim::Kernel run(KernelOp op) {
    // Unused arguments name the first register.
    addRegister(0);
    assembleRegion(op.getRegion());
    return kernel;
  }

private:
  struct Register {
    uint32_t number;
  };

  Register addRegister(int64_t initial) {
    kernel.registers.push_back(initial);
    return {static_cast<uint32_t>(kernel.registers.size() - 1)};
  }

  static Register toRegister(Register known) { return known; }
  Register toRegister(int64_t constant) { return addRegister(constant); }
  Register toRegister(Value value) {
    auto [entry, isNew] = registers.try_emplace(value);
    if (isNew)
      entry->second = addRegister(positions.lookup(value));
    return entry->second;
  }

  template <typename... Arguments>
  void emit(Opcode opcode, Arguments... arguments) {
    kernel.code.push_back({opcode, {toRegister(arguments).number...}, origin});
  }

  /// Returns the register that `land` will give the jump's target.
  Register jumpUnless(Register condition) {
    Register target = addRegister(0);
    emit(Opcode::JumpUnless, condition, target);
    return target;
  }
  void land(Register target) {
    kernel.registers[target.number] = kernel.code.size();
  }

  void assembleRegion(Region &region) {
    for (Operation &op : region.getOps())
      assembleOp(origin = &op);
  }

  void assembleLoop(scf::ForOp loop) {
    Value index = loop.getInductionVar();
    emit(Opcode::Add, index, loop.getLowerBound(), 0);
    int64_t top = kernel.code.size();
    Register goesOn = addRegister(0);
    emit(Opcode::Less, goesOn, index, loop.getUpperBound());
    Register end = jumpUnless(goesOn);
    assembleRegion(loop.getRegion());
    emit(Opcode::Add, index, index, loop.getStep());
    emit(Opcode::JumpUnless, 0, top);
    land(end);
  }

  void assembleBranch(scf::IfOp branch) {
    Register otherwise = jumpUnless(toRegister(branch.getCondition()));
    assembleRegion(branch.getThenRegion());
    Register end = jumpUnless(toRegister(0));
    land(otherwise);
    assembleRegion(branch.getElseRegion());
    land(end);
  }

  void assembleSfpu(SfpuOp op) {
    std::array<int64_t, 4> slots = {};
    llvm::copy(op.getSlots(), slots.begin());
    APFloat scalar = op.getScalar().value_or(APFloat(0.0F));
    emit(Opcode::Sfpu, llvm::to_underlying(op.getFunction()),
         op.getInteger().value_or(scalar.bitcastToAPInt().getZExtValue()),
         op.getSlots().back(), slots[0], slots[1], slots[2]);
  }

  void assembleOp(Operation *any) {
    auto binary = [&](Opcode opcode) {
      return [=, this](auto op) {
        emit(opcode, op.getResult(), op.getLhs(), op.getRhs());
      };
    };
    auto queue = [&](Opcode opcode) {
      return [=, this](auto op) { emit(opcode, op.getCb(), op.getPages()); };
    };
    auto transfer = [&](Opcode opcode) {
      return [=, this](auto op) {
        emit(opcode, op.getCb(), op.getIndex(), op.getTensor(), op.getPage());
      };
    };
    auto semaphore = [&](Opcode opcode) {
      return [=, this](auto op) {
        emit(opcode, op.getSemaphore(), op.getValue());
      };
    };
    auto buffer = [&](Opcode opcode) {
      return [=, this](auto op) { emit(opcode, op.getCb()); };
    };
    auto plain = [&](Opcode opcode) {
      return [=, this](auto) { emit(opcode); };
    };
    TypeSwitch<Operation *>(any)
        .Case([&](arith::ConstantIndexOp op) {
          registers[op] = addRegister(op.value());
        })
        .Case<arith::AddIOp>(binary(Opcode::Add))
        .Case<arith::MulIOp>(binary(Opcode::Mul))
        .Case<arith::DivUIOp>(binary(Opcode::Div))
        .Case<arith::RemUIOp>(binary(Opcode::Rem))
        .Case<arith::MinUIOp>(binary(Opcode::Min))
        .Case([&](arith::CmpIOp op) {
          bool equal = op.getPredicate() == arith::CmpIPredicate::eq;
          binary(equal ? Opcode::Equal : Opcode::Less)(op);
        })
        .Case([&](scf::ForOp op) { assembleLoop(op); })
        .Case([&](scf::IfOp op) { assembleBranch(op); })
        .Case([&](CoreOp op) {
          emit(Opcode::CoreX, op.getX());
          emit(Opcode::CoreY, op.getY());
        })
        .Case<ReserveBackOp>(queue(Opcode::ReserveBack))
        .Case<PushBackOp>(queue(Opcode::PushBack))
        .Case<WaitFrontOp>(queue(Opcode::WaitFront))
        .Case<PopFrontOp>(queue(Opcode::PopFront))
        .Case<ReadOp>(transfer(Opcode::Read))
        .Case<WriteOp>(transfer(Opcode::Write))
        .Case([&](MulticastOp op) {
          emit(Opcode::Multicast, op.getCb(), op.getPages(), op.getWidth(),
               op.getHeight());
        })
        .Case([&](MoveOp op) {
          emit(Opcode::Move, op.getFrom(), op.getTo(), op.getSpread());
        })
        .Case<ReadBarrierOp>(plain(Opcode::ReadBarrier))
        .Case<WritesFlushedOp>(plain(Opcode::WritesFlushed))
        .Case<WriteBarrierOp>(plain(Opcode::WriteBarrier))
        .Case<SemaphoreSetOp>(semaphore(Opcode::SemaphoreSet))
        .Case<SemaphoreWaitOp>(semaphore(Opcode::SemaphoreWait))
        .Case([&](SemaphoreIncOp op) {
          emit(Opcode::SemaphoreInc, op.getSemaphore(), op.getX(), op.getY());
        })
        .Case([&](SemaphoreMulticastOp op) {
          emit(Opcode::SemaphoreMulticast, op.getSemaphore(), op.getWidth(),
               op.getHeight());
        })
        .Case([&](StartupOp op) {
          emit(Opcode::Startup, op.getSrcA(), op.getSrcB(), op.getPack());
        })
        .Case([&](UnpackFormatOp op) {
          emit(Opcode::UnpackFormat, op.getSrcA(), op.getSrcB());
        })
        .Case<PackFormatOp>(buffer(Opcode::PackFormat))
        .Case([&](L1AccOp op) { emit(Opcode::L1Acc, op.getOn()); })
        .Case<AcquireOp>(plain(Opcode::Acquire))
        .Case<tensix::CommitOp>(plain(Opcode::Commit))
        .Case<WaitOp>(plain(Opcode::Wait))
        .Case<ReleaseOp>(plain(Opcode::Release))
        .Case([&](MatmulInitOp op) {
          emit(Opcode::MatmulInit, op.getIn0(), op.getIn1(), op.getTranspose(),
               op.getRows(), op.getColumns(), op.getStride());
        })
        .Case([&](MatmulOp op) {
          emit(Opcode::Matmul, op.getIn0(), op.getIn1(), op.getTranspose(),
               op.getRows(), op.getColumns(), op.getStride(), op.getI0(),
               op.getI1(), op.getSlot());
        })
        .Case<CopyInitOp>(buffer(Opcode::CopyInit))
        .Case([&](CopyOp op) {
          emit(Opcode::Copy, op.getCb(), op.getIndex(), op.getSlot());
        })
        .Case([&](ReduceInitOp op) {
          emit(Opcode::ReduceInit, op.getCb(), op.getScaler(),
               llvm::to_underlying(op.getPool()));
        })
        .Case([&](ReduceOp op) {
          emit(Opcode::Reduce, op.getCb(), op.getScaler(),
               llvm::to_underlying(op.getPool()), op.getSlot());
        })
        .Case<ReduceUninitOp>(plain(Opcode::ReduceUninit))
        .Case([&](SfpuOp op) { assembleSfpu(op); })
        .Case([&](PackOp op) { emit(Opcode::Pack, op.getCb(), op.getSlot()); });
  }

  const DenseMap<Value, int64_t> &positions;
  DenseMap<Value, Register> registers;
  sim::Kernel kernel;
  Operation *origin = nullptr;
};
} // namespace

sim::Program tensix::assemble(ProgramOp op) {
  sim::Program program;
  program.gridX = op.getGridX();
  program.gridY = op.getGridY();
  program.unit = {.dst = toSim(op.getDst()),
                  .lastPhase = static_cast<int>(op.getFidelity()),
                  .wormhole = getChip(op).isWormhole()};
  program.dstSections = op.getFullSync() ? 1 : 2;
  program.dstTiles = getDstTiles(op.getDst(), op.getFullSync());

  DenseMap<Value, int64_t> positions;
  for (BlockArgument tensor : op.getBody()->getArguments()) {
    positions[tensor] = program.tensors.size();
    program.tensors.push_back(cast<TilesType>(tensor.getType()).getLayout());
  }
  for (ViewOp view : op.getOps<ViewOp>()) {
    positions[view] = program.tensors.size() + program.views.size();
    program.views.push_back({view.getType().getLayout(), {}, view.makeTable()});
    for (Value piece : view.getPieces())
      program.views.back().sources.push_back(positions.at(piece));
  }
  for (CbOp buffer : op.getOps<CbOp>()) {
    positions[buffer] = program.buffers.size();
    CbType type = buffer.getType();
    program.buffers.push_back(
        {buffer.getName().str(), toSim(type.getFormat()), type.getPages(),
         static_cast<int64_t>(buffer.getAddress()), buffer.getUnpackToDst()});
  }
  for (SemaphoreOp semaphore : op.getOps<SemaphoreOp>()) {
    positions[semaphore] = program.semaphores.size();
    program.semaphores.push_back(
        {semaphore.getName().str(),
         static_cast<int64_t>(semaphore.getInitial())});
  }
  sim::Kernel *kernels[] = {&program.reader, &program.compute, &program.writer};
  for (KernelOp kernel : op.getOps<KernelOp>())
    *kernels[llvm::to_underlying(kernel.getKind())] =
        KernelAssembler(positions).run(kernel);
  return program;
}
