//===- Inspect.cpp - What a program becomes on its way to a kernel --------===//

#include "logos/Driver/Inspect.h"

#include "Backend.h"
#include "Listing.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/Tensix/Emitter.h"

#include "mlir/Pass/Pass.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace logos;

namespace {
/// Sees every pass as an action of the context, whichever pass managers a back
/// end makes.
struct StageWatcher {
  void operator()(function_ref<void()> run, const tracing::Action &action) {
    const auto *execution = dyn_cast<PassExecutionAction>(&action);
    if (!execution || !module->isAncestor(execution->getOp()))
      return run();
    // A pass without a name only runs the nested ones, which then name the
    // stage.
    StringRef pass = execution->getPass().getArgument();
    if (!pass.empty() && !isInNamedPass)
      passes.insert(pass);
    llvm::SaveAndRestore named(isInNamedPass, isInNamedPass || !pass.empty());
    llvm::SaveAndRestore outer(isInPass, true);
    run();
    if (outer.get() || passes.empty())
      return;
    std::string name = llvm::join(passes.takeVector(), ",");
    if (int count = ++counts[name]; count > 1)
      name += "." + std::to_string(count);
    visit(name, module);
  }

  ModuleOp module;
  function_ref<void(StringRef, ModuleOp)> visit;
  bool isInPass = false, isInNamedPass = false;
  SetVector<StringRef> passes;
  llvm::StringMap<int> counts;
};
} // namespace

llvm::Error logos::forEachStage(const Program &program,
                                const CompileOptions &options,
                                function_ref<void(StringRef, ModuleOp)> visit) {
  Description description;
  return withBackend(
      program, options, description, [&](const Backend &backend, Job job) {
        visit("input", job.module);
        MLIRContext *context = job.module.getContext();
        context->registerActionHandler(StageWatcher{job.module, visit});
        llvm::scope_exit unregister(
            [&] { context->registerActionHandler(nullptr); });
        return success(backend.load(job, description) != nullptr);
      });
}

static LogicalResult printTensixKernels(ModuleOp module, raw_ostream &os) {
  for (auto program : module.getOps<tensix::ProgramOp>()) {
    for (auto kernel : program.getOps<tensix::KernelOp>()) {
      FailureOr<std::string> source = tensix::emitKernel(kernel);
      if (failed(source))
        return failure();
      os << "// The " << stringifyEnum(kernel.getKind()) << " of "
         << FlatSymbolRefAttr::get(program) << "\n"
         << *source << "\n";
    }
  }
  return success();
}

llvm::Expected<std::string> logos::getAssembly(const Program &program,
                                               const CompileOptions &options) {
  // The emulator runs the bitcode from which the GPU's PTX is made.
  CompileOptions shipped = options;
  if (shipped.target == Target::CudaEmulated)
    shipped.target = Target::Cuda;

  Description description;
  std::string text;
  llvm::raw_string_ostream os(text);
  auto print = [&](const Backend &backend, const Job &job) {
    if (shipped.target == Target::Cuda) {
      std::vector<Artifact> artifacts;
      if (failed(backend.emit(job, description, artifacts)))
        return failure();
      os << cuda::getKernelCode(job.module);
      return success();
    }
    if (!backend.load(job, description))
      return failure();
    return shipped.target == Target::Tensix ? printTensixKernels(job.module, os)
                                            : printListing(job.module, os);
  };
  if (llvm::Error error = withBackend(program, shipped, description, print))
    return error;
  return text;
}
