//===- Emulation.cpp - NVVM bitcode, compiled for the emulator ------------===//
//
// Address spaces stay as they are: the host's code generator ignores them.
//
//===----------------------------------------------------------------------===//

#include "logos/Target/CUDA/Backend/Emulation.h"

#include "logos/Target/LLVM/Codegen.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace emulator = logos::cuda::emulator;

namespace {
/// Rewrites one function as the code of a thread on the host.
class Instrumenter {
public:
  Instrumenter(llvm::Function &function, int32_t &sites)
      : function(function), b(&*function.getEntryBlock().begin()), sites(sites),
        registers(b.CreateAlloca(b.getInt32Ty(),
                                 b.getInt32(emulator::kMaxRegisters))) {}

  llvm::Error run() {
    for (llvm::Instruction *op : llvm::to_vector(
             llvm::make_pointer_range(llvm::instructions(function)))) {
      b.SetInsertPoint(op);
      if (llvm::Error error = visit(*op))
        return error;
    }
    // What it promised about memory and convergence no longer holds.
    function.setAttributes({});
    function.setCallingConv(llvm::CallingConv::C);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setDoesNotThrow();
    // It has been optimised, and compiling it would take longer than running.
    function.addFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::OptimizeNone);
    return llvm::Error::success();
  }

private:
  llvm::Error visit(llvm::Instruction &op) {
    using namespace llvm;
    if (isa<LoadInst, StoreInst>(op) && !op.isAtomic()) {
      watch(getLoadStorePointerOperand(&op),
            b.getInt64(
                op.getDataLayout().getTypeStoreSize(getLoadStoreType(&op))),
            getLoadStoreAlignment(&op), isa<StoreInst>(op));
    } else if (auto *bulk = dyn_cast<MemIntrinsic>(&op)) {
      Value *bytes = b.CreateZExt(bulk->getLength(), b.getInt64Ty());
      if (auto *copy = dyn_cast<MemTransferInst>(bulk))
        watch(copy->getSource(), bytes, Align(), /*writes=*/false);
      watch(bulk->getDest(), bytes, Align(), /*writes=*/true);
    } else if (op.isIntDivRem()) {
      guardDivision(op);
    } else if (auto *call = dyn_cast<CallInst>(&op)) {
      return visitCall(*call);
    } else if (auto *update = dyn_cast<AtomicRMWInst>(&op);
               update && update->getOperation() == AtomicRMWInst::Max &&
               update->use_empty()) {
      // Its outcome is the same in any order, so these do not race.
      watch(update->getPointerOperand(),
            b.getInt64(op.getDataLayout().getTypeStoreSize(op.getType())),
            update->getAlign(), /*writes=*/false);
      update->setSyncScopeID(SyncScope::System);
    } else if (op.isAtomic()) {
      return createStringError(
          "the emulator has no atomics but a maximum whose result is unused");
    }
    return Error::success();
  }

  llvm::Error visitCall(llvm::CallInst &call) {
    llvm::Function *callee = call.getCalledFunction();
    llvm::StringRef name = callee ? callee->getName() : "an indirect call";
    if (std::optional<int32_t> instruction = emulator::findInstruction(name))
      replaceIntrinsic(call, *instruction);
    else if (call.getIntrinsicID() == llvm::Intrinsic::trap)
      callHook(emulator::divide, b.getInt32(1));
    else if (!callee || callee->isTargetIntrinsic() ||
             (callee->isIntrinsic() ? call.mayReadOrWriteMemory() &&
                                          !llvm::isAssumeLikeIntrinsic(&call)
                                    : callee->isDeclaration()))
      return llvm::createStringError("the emulator cannot run " + name);
    return llvm::Error::success();
  }

  template <typename... Parameters>
  void callHook(void (*hook)(Parameters...),
                llvm::ArrayRef<llvm::Value *> arguments) {
    auto types =
        llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType));
    b.CreateCall(llvm::FunctionType::get(b.getVoidTy(), types, false),
                 b.CreateIntToPtr(b.getInt64(reinterpret_cast<uintptr_t>(hook)),
                                  b.getPtrTy()),
                 arguments);
  }

  void watch(llvm::Value *pointer, llvm::Value *bytes, llvm::Align alignment,
             bool writes) {
    const llvm::Value *object = llvm::getUnderlyingObject(pointer);
    auto *global = llvm::dyn_cast<llvm::GlobalVariable>(object);
    if (llvm::isa<llvm::AllocaInst>(object) || (global && global->isConstant()))
      return;
    callHook(emulator::access,
             {b.CreatePtrToInt(pointer, b.getInt64Ty()), bytes,
              b.getInt32(alignment.value()), b.getInt32(writes)});
  }

  /// One that was written in the LLVM dialect has no trap ahead of it.
  void guardDivision(llvm::Instruction &op) {
    using namespace llvm;
    if (isSafeToSpeculativelyExecute(&op))
      return;
    Value *divisor = op.getOperand(1), *isUndefined = b.CreateIsNull(divisor);
    if (op.getOpcode() == Instruction::SDiv ||
        op.getOpcode() == Instruction::SRem) {
      Type *type = op.getType();
      Value *least = ConstantInt::get(
          type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
      isUndefined = b.CreateOr(
          isUndefined,
          b.CreateAnd(
              b.CreateICmpEQ(op.getOperand(0), least),
              b.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
    }
    if (isUndefined->getType()->isVectorTy())
      isUndefined = b.CreateOrReduce(isUndefined);
    callHook(emulator::divide, b.CreateZExt(isUndefined, b.getInt32Ty()));
  }

  void replaceIntrinsic(llvm::CallInst &call, int32_t instruction) {
    auto slot = [&](unsigned number) {
      return b.CreateConstGEP1_32(b.getInt32Ty(), registers, number);
    };
    for (auto [number, operand] : llvm::enumerate(call.args()))
      b.CreateStore(b.CreateBitCast(operand, b.getInt32Ty()), slot(number));
    callHook(emulator::execute,
             {b.getInt32(instruction), b.getInt32(sites++), registers});
    auto read = [&](llvm::Type *type, unsigned number) {
      return b.CreateTruncOrBitCast(b.CreateLoad(b.getInt32Ty(), slot(number)),
                                    type);
    };
    if (auto *tuple = llvm::dyn_cast<llvm::StructType>(call.getType())) {
      llvm::Value *results = llvm::PoisonValue::get(tuple);
      for (auto [number, type] : llvm::enumerate(tuple->elements()))
        results = b.CreateInsertValue(results, read(type, number), number);
      call.replaceAllUsesWith(results);
    } else if (!call.use_empty()) {
      call.replaceAllUsesWith(read(call.getType(), 0));
    }
    call.eraseFromParent();
  }

  llvm::Function &function;
  llvm::IRBuilder<> b;
  int32_t &sites;
  llvm::Value *registers;
};
} // namespace

/// The name under which the code of `kernel`, or the shared variable of that
/// number, is found again. No user's symbol can clash with libm's then.
static std::string getEmulatedName(const llvm::Twine &kernel) {
  return ("logos.emulated." + kernel).str();
}

/// Lists the kernels and the shared variables in `code`, without addresses.
static llvm::Error rewriteForHost(llvm::Module &module, emulator::Code &code) {
  for (llvm::GlobalVariable &global : module.globals()) {
    if (global.getAddressSpace() != llvm::NVPTXAS::ADDRESS_SPACE_SHARED)
      continue;
    global.setName(getEmulatedName(llvm::Twine(code.shared.size())));
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    global.setInitializer(llvm::Constant::getNullValue(global.getValueType()));
    code.shared.push_back(
        {0, module.getDataLayout().getTypeAllocSize(global.getValueType())});
  }
  int32_t sites = 0;
  for (llvm::Function *function :
       llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->isDeclaration())
      continue;
    bool isKernel = function->getCallingConv() == llvm::CallingConv::PTX_Kernel;
    if (llvm::Error error = Instrumenter(*function, sites).run())
      return error;
    if (!isKernel)
      continue;
    code.kernels[function->getName().str()].arguments = function->arg_size();
    logos::defineArrayAdapter(*function, getEmulatedName(function->getName()));
    function->setName("logos.kernel");
  }
  return llvm::Error::success();
}

llvm::Expected<emulator::Code>
logos::loadForEmulation(llvm::StringRef bitcode) {
  emulator::Code code;
  if (bitcode.empty())
    return code;
  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = llvm::parseBitcodeFile({bitcode, "kernels"}, *context);
  if (!module)
    return module.takeError();
  if (llvm::Error error = rewriteForHost(**module, code))
    return error;
  auto object = compileToObject(std::move(context), std::move(*module));
  if (!object)
    return object.takeError();

  auto jit = createJit(std::move(*object));
  if (!jit)
    return jit.takeError();
  llvm::orc::ExecutorAddr address;
  for (auto &[name, kernel] : code.kernels) {
    if (llvm::Error error =
            (*jit)->lookup(getEmulatedName(name)).moveInto(address))
      return error;
    kernel.thread = address.toPtr<emulator::Code::Thread>();
  }
  for (auto [number, variable] : llvm::enumerate(code.shared)) {
    if (llvm::Error error = (*jit)
                                ->lookup(getEmulatedName(llvm::Twine(number)))
                                .moveInto(address))
      return error;
    variable.address = address.getValue();
  }
  code.owner = std::move(*jit);
  return code;
}
