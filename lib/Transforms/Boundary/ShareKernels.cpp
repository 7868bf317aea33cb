//===- ShareKernels.cpp - Runs kernels on the runtime's threads -----------===//

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"

namespace logos {
#define GEN_PASS_DEF_SHAREKERNELSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// A shared kernel's numbers: its first and end chunks, and its worker.
constexpr size_t kShareArguments = 3;

/// Where those are among its arguments, if it has them. Only the frame of a
/// kernel that can fail follows them.
static std::optional<size_t> findNumbers(LLVM::LLVMFuncOp kernel) {
  ArrayRef<Type> types = kernel.getArgumentTypes();
  if (!types.empty() && isa<LLVM::LLVMPointerType>(types.back()))
    types = types.drop_back();
  if (types.size() < kShareArguments || !kernel.getResultTypes().empty() ||
      !llvm::all_of(types.take_back(kShareArguments),
                    [](Type type) { return type.isInteger(64); }))
    return std::nullopt;
  return types.size() - kShareArguments;
}

static Type getContextType(LLVM::LLVMFuncOp kernel) {
  return LLVM::LLVMStructType::getLiteral(kernel.getContext(),
                                          kernel.getArgumentTypes());
}

/// Defines a `LogosTask` that calls `kernel`.
static LLVM::LLVMFuncOp defineTask(LLVM::LLVMFuncOp kernel,
                                   SymbolTable &symbols) {
  ImplicitLocOpBuilder b(kernel.getLoc(), kernel.getContext());
  Type number = b.getI64Type();
  auto task = LLVM::LLVMFuncOp::create(
      b, (kernel.getName() + ".task").str(),
      LLVM::LLVMFunctionType::get(
          b.getType<LLVM::LLVMVoidType>(),
          {b.getType<LLVM::LLVMPointerType>(), number, number, number}));
  symbols.insert(task);
  b.setInsertionPointToStart(task.addEntryBlock(b));
  Value context =
      LLVM::LoadOp::create(b, getContextType(kernel), task.getArgument(0));
  SmallVector<Value> operands;
  for (size_t i = 0; i < kernel.getNumArguments(); ++i)
    operands.push_back(LLVM::ExtractValueOp::create(b, context, int64_t(i)));
  llvm::copy(task.getArguments().drop_front(), &operands[*findNumbers(kernel)]);
  LLVM::CallOp::create(b, kernel, operands);
  LLVM::ReturnOp::create(b, ValueRange());
  return task;
}

/// Defines a function of `kernel`'s type that hands its chunks to the pool.
static LLVM::LLVMFuncOp defineSharer(LLVM::LLVMFuncOp kernel,
                                     LLVM::LLVMFuncOp shareWork,
                                     SymbolTable &symbols) {
  ImplicitLocOpBuilder b(kernel.getLoc(), kernel.getContext());
  auto sharer = LLVM::LLVMFuncOp::create(
      b, (kernel.getName() + ".shared").str(), kernel.getFunctionType());
  symbols.insert(sharer);
  b.setInsertionPointToStart(sharer.addEntryBlock(b));
  auto constant = [&](int64_t value) -> Value {
    return LLVM::ConstantOp::create(b, b.getI64Type(), value);
  };
  Value context = LLVM::PoisonOp::create(b, getContextType(kernel));
  for (BlockArgument buffer : sharer.getArguments())
    context = LLVM::InsertValueOp::create(b, context, buffer,
                                          int64_t(buffer.getArgNumber()));
  Value slot = LLVM::AllocaOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                      context.getType(), constant(1));
  LLVM::StoreOp::create(b, context, slot);
  Value task = LLVM::AddressOfOp::create(b, defineTask(kernel, symbols));
  Value chunks = sharer.getArgument(*findNumbers(kernel) + 1);
  LLVM::CallOp::create(
      b, shareWork,
      ValueRange{task, slot, chunks, constant(abi::getThreads(kernel))});
  LLVM::ReturnOp::create(b, ValueRange());
  return sharer;
}

namespace {
struct ShareKernels : logos::impl::ShareKernelsPassBase<ShareKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    llvm::MapVector<LLVM::LLVMFuncOp, SmallVector<LLVM::CallOp>> calls;
    module.walk([&](LLVM::CallOp call) {
      auto kernel =
          symbols.lookup<LLVM::LLVMFuncOp>(call.getCallee().value_or(""));
      if (kernel && abi::getThreads(kernel) > 1 && findNumbers(kernel) &&
          matchPattern(call.getOperand(*findNumbers(kernel)), m_Zero()))
        calls[kernel].push_back(call);
    });
    if (calls.empty())
      return;

    OpBuilder b(&getContext());
    Type pointer = b.getType<LLVM::LLVMPointerType>(), number = b.getI64Type();
    FailureOr<LLVM::LLVMFuncOp> shareWork = LLVM::lookupOrCreateFn(
        b, module, abi::kShareWorkFunction, {pointer, pointer, number, number},
        b.getType<LLVM::LLVMVoidType>());
    if (failed(shareWork))
      return signalPassFailure();
    for (auto &[kernel, sites] : calls) {
      LLVM::LLVMFuncOp sharer = defineSharer(kernel, *shareWork, symbols);
      for (LLVM::CallOp call : sites)
        call.setCallee(sharer.getName());
      kernel->removeAttr(abi::kThreadsAttr);
    }
  }
};
} // namespace
