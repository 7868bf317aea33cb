//===- Backend.cpp - What the driver asks of a target ---------------------===//

#include "Backend.h"

#include "logos/Driver/Compiling.h"
#include "logos/Driver/Errors.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace logos;

static const Backend &getBackend(Target target) {
  switch (target) {
  case Target::Reference:
    return referenceBackend;
  case Target::Cpu:
    return cpuBackend;
  case Target::Cuda:
    return cudaBackend;
  case Target::CudaEmulated:
    return cudaEmulatedBackend;
  case Target::Tensix:
    return tensixBackend;
  }
  llvm_unreachable("every case returns");
}

static llvm::Error checkStationary(const Signature &signature,
                                   ArrayRef<unsigned> stationary) {
  for (unsigned index : stationary) {
    if (index >= signature.arguments.size())
      return makeError("argument {0} cannot be stationary: the entry takes {1}",
                       index, signature.arguments.size());
    if (signature.arguments[index].writable)
      return makeError(
          "argument {0} cannot be stationary: it is a memref, which "
          "the program may write",
          index);
  }
  return llvm::Error::success();
}

llvm::Error logos::withBackend(
    const Program &program, CompileOptions options, Description &description,
    function_ref<LogicalResult(const Backend &, const Job &)> action) {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  SmallVector<unsigned> &stationary = options.stationary;
  if (llvm::Error error = checkStationary(program.getSignature(), stationary))
    return error;
  llvm::sort(stationary);
  stationary.erase(llvm::unique(stationary), stationary.end());

  OwningOpRef<ModuleOp> module = program.clone(stationary);
  return program.diagnose(
      [&] {
        return action(getBackend(options.target), {*module, program, options});
      },
      &description.remarks);
}

Contraction logos::describeContraction(const Plan &plan, const Knobs &knobs) {
  auto [batch, m, n, k] = plan.getShape();
  return {knobs,
          batch,
          m,
          n,
          k,
          llvm::to_string(plan.input.storedType),
          llvm::to_string(plan.contraction->weights.storedType),
          llvm::to_string(plan.result.storedType)};
}

LogicalResult logos::runPipeline(ModuleOp module,
                                 function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext());
  stopWhenInterrupted(pm);
  build(pm);
  return pm.run(module);
}

LogicalResult
logos::runCodegenPipeline(ModuleOp module,
                          function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext());
  stopWhenInterrupted(pm);
  pm.enableVerifier(false);
  build(pm);
  return failure(failed(pm.run(module)) || failed(verify(module)));
}
