//===- Kernel.cpp - A program compiled for one target ---------------------===//

#include "logos/Driver/Kernel.h"

#include "logos/Driver/Errors.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Pipelines/ReferencePipeline.h"
#include "logos/Target/CPU/Report.h"
#include "logos/Transforms/ABI.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

static LogicalResult runPipeline(ModuleOp module,
                                 function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext());
  build(pm);
  return pm.run(module);
}

static LogicalResult planForCpu(ModuleOp module, std::optional<Tier> tier) {
  CpuPipelineOptions options;
  if (tier)
    options.tier = stringifyTier(*tier);
  return runPipeline(module, [&](OpPassManager &pm) {
    buildCpuPlanningPipeline(pm, options);
  });
}

static Contraction toContraction(const cpu::ContractionInfo &info) {
  return {info.batch,   info.m,       info.n,          info.k,
          info.lhsType, info.rhsType, info.resultType, info.tier};
}

std::vector<Contraction> logos::findContractions(const Program &program) {
  OwningOpRef<ModuleOp> module = program.clone();
  // Every machine has this tier, whichever one the program asks for.
  if (llvm::errorToBool(
          program.diagnose([&] { return planForCpu(*module, Tier::Scalar); })))
    return {};
  std::vector<Contraction> contractions;
  for (const cpu::ContractionInfo &info : cpu::describe(*module).contractions)
    contractions.emplace_back(toContraction(info)).tier.reset();
  return contractions;
}

LogicalResult Kernel::lower(ModuleOp module, const CompileOptions &options) {
  if (options.target == Target::Reference) {
    plans = "The reference runs every op as plain loops.\n";
    return runPipeline(module, buildReferencePipeline);
  }
  if (failed(planForCpu(module, options.knobs.tier)) ||
      failed(cpu::checkHostRuns(module)))
    return failure();
  cpu::Report report = cpu::describe(module);
  plans = std::move(report.explanation);
  llvm::transform(report.contractions, std::back_inserter(contractions),
                  toContraction);

  // What the user wrote has been verified. Verifying the generated code after
  // each pass, as logos-opt does, would take a third of the time.
  PassManager pm(module.getContext());
  pm.enableVerifier(false);
  buildCpuCodegenPipeline(pm);
  return failure(failed(pm.run(module)) || failed(verify(module)));
}

static llvm::Error checkOptions(const Signature &signature,
                                const CompileOptions &options) {
  if (options.target != Target::Reference && options.target != Target::Cpu)
    return makeError("the {0} target is not available; use cpu or reference",
                     stringifyTarget(options.target));
  for (unsigned index : options.stationary) {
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

llvm::Expected<Kernel> Kernel::compile(const Program &program,
                                       const CompileOptions &options) {
  if (llvm::Error error = checkOptions(program.getSignature(), options))
    return error;
  Kernel kernel;
  kernel.signature = program.getSignature();
  kernel.stationary = options.stationary;
  llvm::sort(kernel.stationary);
  kernel.stationary.erase(llvm::unique(kernel.stationary),
                          kernel.stationary.end());

  OwningOpRef<ModuleOp> module = program.clone(kernel.stationary);
  auto build = [&] {
    if (succeeded(kernel.lower(*module, options)))
      kernel.executable = Executable::load(*module);
    return success(kernel.executable != nullptr);
  };
  if (llvm::Error error = program.diagnose(build, &kernel.remarks))
    return error;
  if (options.threads > 1)
    kernel.remarks += llvm::formatv(
        "remark: running on one thread, not {0}: kernels are single-threaded\n",
        options.threads);

  StringRef entry = program.getEntry();
  const Executable &code = *kernel.executable;
  kernel.entryFunction = code.getFunction(entry);
  if (!kernel.entryFunction)
    return makeError("'{0}' has no entry point", entry);
  kernel.prepareFunction = code.getFunction(entry + abi::kPrepareSuffix);
  if (kernel.prepareFunction)
    kernel.packedBytes = *static_cast<const int64_t *>(
        code.getSymbol(entry + abi::kPackedBytesSuffix));
  return kernel;
}

llvm::Error Kernel::prepare(ArrayRef<void *> arguments) {
  assert(arguments.size() == signature.arguments.size());
  if (!packsStationary())
    return llvm::Error::success();
  if (!packed.data())
    if (llvm::Error error = Buffer::allocate(packedBytes).moveInto(packed))
      return error;
  SmallVector<void *> pointers;
  for (unsigned index : stationary)
    pointers.push_back(arguments[index]);
  pointers.push_back(packed.data());
  return executable->call(prepareFunction, pointers);
}

llvm::Error Kernel::run(ArrayRef<void *> arguments,
                        ArrayRef<void *> results) const {
  assert(arguments.size() == signature.arguments.size() &&
         results.size() == signature.results.size());
  if (packsStationary() && !packed.data())
    return makeError("the stationary arguments have not been prepared");
  SmallVector<void *, 16> pointers;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    if (!packsStationary() || !llvm::binary_search(stationary, index))
      pointers.push_back(argument);
    else if (index == stationary.front())
      pointers.push_back(packed.data());
  }
  llvm::append_range(pointers, results);
  return executable->call(entryFunction, pointers);
}
