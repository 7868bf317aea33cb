//===- Inspect.cpp - What a program becomes on its way to a kernel --------===//

#include "logos/Driver/Inspect.h"

#include "logos/Driver/Backend.h"
#include "logos/Pipelines/FrontPipeline.h"

#include "mlir/Pass/Pass.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace logos;

namespace {
/// Sees every pass as an action of the context, whichever pass managers a back
/// end makes.
struct PassWatcher {
  void operator()(function_ref<void()> run, const tracing::Action &action) {
    const auto *execution = dyn_cast<PassExecutionAction>(&action);
    if (!execution || !module->isAncestor(execution->getOp()))
      return run();
    // A pass without a name only runs the nested ones, which then give the
    // name.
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

llvm::Error logos::forEachPass(const Program &program,
                               const CompileOptions &options,
                               function_ref<void(StringRef, ModuleOp)> visit) {
  Description description;
  return withJob(program, options, description, [&](const Job &job) {
    visit("input", job.module);
    if (!job.backend.info.isOracle) {
      OwningOpRef<ModuleOp> chains = ModuleOp(job.module).clone();
      if (failed(runPipeline(*chains, buildSavingPipeline)))
        return failure();
      visit("convert-linalg-to-logos", *chains);
    }
    MLIRContext *context = job.module.getContext();
    context->registerActionHandler(PassWatcher{job.module, visit});
    llvm::scope_exit unregister(
        [&] { context->registerActionHandler(nullptr); });
    return success(compileModule(job, description) != nullptr);
  });
}

llvm::Expected<std::string> logos::getAssembly(const Program &program,
                                               const CompileOptions &options) {
  Description description;
  std::string text;
  llvm::raw_string_ostream os(text);
  if (llvm::Error error = withJob(program, options, description, [&](Job job) {
        job.finalCode = &os;
        return success(compileModule(job, description) != nullptr);
      }))
    return error;
  return text;
}
