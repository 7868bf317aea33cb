//===- Kernel.cpp - A program compiled for one target ---------------------===//

#include "logos/Driver/Kernel.h"

#include "logos/Conversion/Passes.h"
#include "logos/Driver/Backend.h"
#include "logos/Driver/Compiling.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Support/Errors.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;

llvm::Expected<CompiledProgram>
CompiledProgram::compile(const Program &program,
                         const CompileOptions &options) {
  bool takesBounds =
      program.hasBounds() && getBackend(options.target).info.followsBounds &&
      llvm::all_of(options.stationary, [&](unsigned index) {
        const auto &arguments = program.getSignature().arguments;
        return index >= arguments.size() || arguments[index].bounds.empty();
      });
  if (program.countDynamicExtents() != 0 && !takesBounds)
    return makeError("'{0}' has '?' extents, and must be specialised first",
                     program.getEntry());
  CompiledProgram compiled{.signature = program.getSignature(),
                           .constants = program.shareConstants()};
  if (llvm::Error error =
          withJob(program, options, compiled.description, [&](const Job &job) {
            compiled.artifact = compileModule(job, compiled.description);
            return success(compiled.artifact != nullptr);
          }))
    return error;
  return compiled;
}

llvm::Expected<Description>
logos::describeProgram(const Program &program, const CompileOptions &options) {
  Description description;
  if (llvm::Error error = withJob(program, options, description,
                                  [&](const Job &job) -> LogicalResult {
                                    return planModule(job, description);
                                  }))
    return error;
  return description;
}

llvm::Expected<Program> logos::rewriteProgram(const Program &program,
                                              const CompileOptions &options) {
  OwningOpRef<ModuleOp> module;
  Description unused;
  if (llvm::Error error = withJob(program, options, unused, [&](Job job) {
        module = job.module = job.module.clone();
        if (failed(planModule(job, unused)))
          return failure();
        return runPipeline(job.module, [&](OpPassManager &pm) {
          job.backend.buildRewritingPipeline(pm);
          pm.addPass(createConvertPlanToLinalgPass());
        });
      }))
    return error;
  // The reference is compiled for no tier.
  (*module)->setDiscardableAttrs(
      program.clone().get()->getDiscardableAttrDictionary());
  return program.derive(std::move(module));
}

std::vector<Contraction> logos::findContractions(const Program &program) {
  OwningOpRef<ModuleOp> module = program.clone();
  std::vector<Contraction> contractions;
  llvm::consumeError(program.diagnose([&] {
    if (failed(runPipeline(*module, [](OpPassManager &pm) {
          buildFrontPipeline(pm, {.takesKernels = true});
        })))
      return failure();
    PlanAnalysis analysis(*module);
    for (const ContractionSite &site :
         listContractions(*module, analysis.getPlans()))
      static_cast<Knobs &>(contractions.emplace_back(site.contraction)) = {};
    return success();
  }));
  return contractions;
}

llvm::Expected<Kernel> Kernel::compile(const Program &program,
                                       const CompileOptions &options) {
  // Neither a fork nor an exit may come between the two halves.
  Compiling compiling;
  llvm::Expected<CompiledProgram> compiled =
      CompiledProgram::compile(program, options);
  return compiled ? load(*compiled) : compiled.takeError();
}

llvm::Expected<Kernel> Kernel::load(const CompiledProgram &compiled) {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  Kernel kernel;
  kernel.signature = compiled.signature;
  kernel.extentCount = countUnknown(compiled.signature.arguments);
  kernel.description = compiled.description;
  llvm::Error error = compiled.artifact->load().moveInto(kernel.code);
  // What was loaded during an interrupt may be half optimised.
  if (llvm::Error interrupt = compiling.check()) {
    llvm::consumeError(std::move(error));
    return interrupt;
  }
  if (error)
    return error;
  return kernel;
}

llvm::Error Kernel::prepare(ArrayRef<void *> arguments) {
  assert(arguments.size() == signature.arguments.size());
  return code->prepare(arguments);
}

llvm::Error Kernel::run(ArrayRef<void *> arguments, ArrayRef<void *> results,
                        ArrayRef<int64_t> extents) const {
  assert(arguments.size() == signature.arguments.size() &&
         results.size() == signature.results.size());
  if (extents.size() != extentCount)
    return makeError("the kernel takes {0} extent(s), but got {1}", extentCount,
                     extents.size());
  if (extents.empty())
    return code->run(arguments, results);
  SmallVector<int64_t> numbers(extents);
  SmallVector<void *> buffers(results);
  buffers.push_back(numbers.data());
  return code->run(arguments, buffers);
}

llvm::Expected<SmallVector<int64_t>>
Kernel::findResultExtents(ArrayRef<int64_t> extents) const {
  assert(extents.size() == extentCount);
  SmallVector<int64_t> found(countUnknown(signature.results));
  if (llvm::Error error = found.empty() ? llvm::Error::success()
                                        : code->findExtents(extents, found))
    return error;
  return found;
}
