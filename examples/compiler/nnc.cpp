//===- nnc.cpp - A small compiler that lowers through Logos ---------------===//

#include "Nn.h"

#include "logos/Driver/Check.h"
#include "logos/Driver/Kernel.h"
#include "logos/Pipelines/CPUPipeline.h"
#include "logos/Pipelines/FrontPipeline.h"
#include "logos/Pipelines/Registration.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace {
enum class Action { Run, Cpu, Kernels, C };
} // namespace

static cl::opt<std::string> path(cl::Positional, cl::Required,
                                 cl::desc("<FILE.mlir>"));
static cl::opt<Action> action(
    cl::init(Action::Run),
    cl::values(clEnumValN(Action::Run, "run", "Run on seeded arguments"),
               clEnumValN(Action::Cpu, "emit-cpu", "Print the LLVM dialect"),
               clEnumValN(Action::Kernels, "emit-kernels",
                          "Print the module with calls of kernels"),
               clEnumValN(Action::C, "emit-c", "Print loops in C")));
static cl::opt<std::string>
    checked("check", cl::value_desc("target"),
            cl::desc("Run on this target, and compare with the reference"));

/// The driver compiles for any target, and loads the code into this process.
static void run(ModuleOp module) {
  llvm::ExitOnError orExit;
  auto text = llvm::MemoryBuffer::getMemBufferCopy(llvm::to_string(module));
  logos::Program program = orExit(logos::Program::parse(std::move(text)));
  logos::Kernel kernel =
      orExit(logos::Kernel::compile(program, {.target = logos::Target::Cpu}));

  const logos::Signature &signature = kernel.getSignature();
  auto arguments = orExit(logos::makeRandomArrays(signature.arguments, 0));
  auto results = orExit(logos::allocateArrays(signature.results));
  orExit(kernel.run(getPointers(arguments), getPointers(results)));

  for (const logos::Array &result : results)
    for (uint64_t i = 0; i < result.type.getNumElements(); ++i)
      llvm::outs() << result.getValue(i) << "\n";
}

/// A target that was registered from outside is found like any other.
static bool checkOn(const std::string &target, ModuleOp module) {
  llvm::ExitOnError orExit;
  logos::Program program = orExit(logos::Program::parse(
      llvm::MemoryBuffer::getMemBufferCopy(llvm::to_string(module))));
  auto options = orExit(logos::parseSettings({{"target", target}}));
  logos::Kernel kernel = orExit(logos::Kernel::compile(program, options));

  const auto &[inputs, outputs] = kernel.getSignature();
  auto arguments = orExit(logos::makeRandomArrays(inputs, 1));
  auto results = orExit(logos::allocateArrays(outputs));
  orExit(kernel.run(getPointers(arguments), getPointers(results)));
  logos::Verdict verdict = orExit(logos::check(
      program, arguments, results, kernel.getDescription().tolerance));
  llvm::outs() << kernel.explain() << verdict.getName() << "\n";
  return verdict.passed();
}

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv, "Compiles the nn dialect\n");
  nn::registerCTarget();

  DialectRegistry registry;
  logos::registerAll(registry);
  registry.insert<nn::NnDialect>();
  MLIRContext context(registry);

  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  auto module = parseSourceFile<ModuleOp>(path, sources, &context);

  PassManager pm(&context);
  pm.addPass(nn::createLoweringPass());
  if (action == Action::Cpu)
    logos::buildCpuPipeline(pm);
  if (action == Action::Kernels)
    logos::buildCpuKernelsPipeline(pm);
  if (action == Action::C)
    logos::buildFrontPipeline(pm);
  if (!module || failed(pm.run(*module)))
    return EXIT_FAILURE;

  if (action == Action::C)
    return failed(nn::printC(*module, llvm::outs()));
  if (action != Action::Run)
    module->print(llvm::outs());
  else if (!checked.empty())
    return checkOn(checked, *module) ? EXIT_SUCCESS : EXIT_FAILURE;
  else
    run(*module);
  return EXIT_SUCCESS;
}
