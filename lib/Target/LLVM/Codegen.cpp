//===- Codegen.cpp - LLVM IR to an object file ----------------------------===//

#include "logos/Target/LLVM/Codegen.h"

#include "OptimizeLoops.h"

#include "logos/Driver/Compiling.h"
#include "logos/Transforms/ABI.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

#include <csetjmp>
#include <mutex>

using namespace llvm;

SmallVector<StringRef> logos::getAssertions(mlir::ModuleOp module) {
  SmallVector<StringRef> texts;
  if (auto messages =
          module->getAttrOfType<mlir::ArrayAttr>(logos::abi::kAssertionsAttr))
    for (mlir::Attribute message : messages)
      if (auto text = mlir::dyn_cast<mlir::StringAttr>(message))
        texts.push_back(text);
  return texts;
}

LogicalResult logos::reportFailure(mlir::ModuleOp module, Error error) {
  return mlir::emitError(mlir::UnknownLoc::get(module.getContext()))
         << "code generation failed: "
         << StringRef(toString(std::move(error))).rtrim().str();
}

namespace {
/// Where LLVM's errors go while this thread compiles.
struct Recovery {
  std::jmp_buf resume;
  std::string message;
};

/// LLVM cannot be stopped, but it can skip every pass that is optional.
struct InterruptGate : OptPassGate {
  bool isEnabled() const override { return logos::isInterrupted(); }
  bool shouldRunPass(StringRef, StringRef) const override {
    return !isEnabled();
  }
};
} // namespace

static thread_local Recovery *currentRecovery = nullptr;

/// LLVM reports an op that it cannot select as fatal, and has no exceptions.
static void onFatalError(void *, const char *reason, bool) {
  if (!currentRecovery) {
    errs() << "LLVM ERROR: " << reason << "\n";
    return;
  }
  currentRecovery->message = reason;
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
  std::longjmp(currentRecovery->resume, 1);
}

/// Returns false if a fatal error cut `action` short, leaking what it held.
static bool runRecoverably(Recovery &recovery, function_ref<void()> action) {
  currentRecovery = &recovery;
  if (setjmp(recovery.resume) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
    currentRecovery = nullptr;
    return false;
  }
  action();
  currentRecovery = nullptr;
  return true;
}

/// The default handler exits on an error.
static void onDiagnostic(const DiagnosticInfo *diagnostic, void *recovery) {
  if (diagnostic->getSeverity() != DS_Error)
    return;
  raw_string_ostream os(static_cast<Recovery *>(recovery)->message);
  DiagnosticPrinterRawOStream printer(os);
  diagnostic->print(printer);
}

static void initializeLlvm() {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    InitializeNativeTargetAsmParser();
    install_fatal_error_handler(onFatalError);
  });
}

Expected<std::unique_ptr<orc::LLJIT>>
logos::createJit(std::unique_ptr<MemoryBuffer> object) {
  initializeLlvm();
  auto jit =
      orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create();
  if (jit)
    if (Error error = (*jit)->addObjectFile(std::move(object)))
      return error;
  return jit;
}

static Expected<std::unique_ptr<TargetMachine>>
createBaselineMachine(const Triple &triple) {
  initializeLlvm();
  return orc::JITTargetMachineBuilder(
             triple.empty() ? Triple(sys::getProcessTriple()) : triple)
      .setRelocationModel(Reloc::PIC_)
      .setCodeModel(CodeModel::Small)
      .setCodeGenOptLevel(CodeGenOptLevel::Default)
      .createTargetMachine();
}

Expected<std::unique_ptr<MemoryBuffer>>
logos::compileToObject(std::unique_ptr<LLVMContext> context,
                       std::unique_ptr<Module> module, StringRef triple) {
  Expected<std::unique_ptr<TargetMachine>> machine =
      createBaselineMachine(Triple(triple));
  if (!machine)
    return machine.takeError();
  module->setTargetTriple((*machine)->getTargetTriple());
  module->setDataLayout((*machine)->createDataLayout());

  InterruptGate gate;
  context->setOptPassGate(gate);
  Recovery recovery;
  context->setDiagnosticHandlerCallBack(onDiagnostic, &recovery);
  std::unique_ptr<MemoryBuffer> object;
  bool finished = runRecoverably(recovery, [&] {
    optimizeLoopsOutsideKernels(*module, **machine);
    if (Error error = orc::SimpleCompiler(**machine)(*module).moveInto(object))
      recovery.message = toString(std::move(error));
  });
  if (!finished) {
    // Abandoned passes still point into these, so destroying them is unsafe.
    BuryPointer(std::move(module));
    BuryPointer(std::move(context));
  }
  module.reset();
  if (!recovery.message.empty())
    return createStringError(recovery.message);
  return object;
}
