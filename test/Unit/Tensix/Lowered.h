//===- Lowered.h - A tensix program, for tests to take apart --------------===//

#ifndef LOGOS_TEST_UNIT_TENSIX_LOWERED_H
#define LOGOS_TEST_UNIT_TENSIX_LOWERED_H

#include "logos/Driver/Program.h"
#include "logos/Pipelines/TensixPipeline.h"
#include "logos/Runtime/Tensix/Simulator.h"
#include "logos/Target/Tensix/Assembler.h"
#include "logos/Target/Tensix/Codegen/Programs.h"

#include "mlir/Pass/PassManager.h"

namespace logos::test {

inline Program parseProgram(llvm::StringRef text) {
  return llvm::cantFail(
      Program::parse(llvm::MemoryBuffer::getMemBufferCopy(text)));
}

/// Defines `%sum`, the product of the arguments `%a` and `%b`.
inline std::string defineSum(int64_t m, int64_t k, int64_t n,
                             llvm::StringRef input, llvm::StringRef output) {
  return llvm::formatv(R"(
      %zero = arith.constant dense<{5}> : tensor<{0}x{2}x{4}>
      %sum = linalg.matmul ins(%a, %b : tensor<{0}x{1}x{3}>, tensor<{1}x{2}x{3}>)
          outs(%zero : tensor<{0}x{2}x{4}>) -> tensor<{0}x{2}x{4}>)",
                       m, k, n, input, output, output == "i32" ? "0" : "0.0");
}

inline std::string defineMatmul(int64_t m, int64_t k, int64_t n,
                                llvm::StringRef input, llvm::StringRef output) {
  bool rounds = output == "bf16";
  std::string rounding = llvm::formatv(
      "%c = arith.truncf %sum : tensor<{0}x{1}xf32> to tensor<{0}x{1}xbf16>", m,
      n);
  return llvm::formatv(R"(
    func.func @main(%a: tensor<{0}x{1}x{3}>, %b: tensor<{1}x{2}x{3}>)
        -> tensor<{0}x{2}x{4}> {{ {5}
      {6}
      return {7} : tensor<{0}x{2}x{4}>
    })",
                       m, k, n, input, output,
                       defineSum(m, k, n, input, rounds ? "f32" : output),
                       rounds ? rounding : "", rounds ? "%c" : "%sum");
}

using Pages = std::vector<uint8_t>;

struct Lowered {
  /// `edit` may change the workload of the one Plan, before it is built.
  Lowered(llvm::StringRef text, const TensixPipelineOptions &options,
          llvm::function_ref<void(tensix::Workload &)> edit = nullptr)
      : source(parseProgram(text)), module(source.clone()) {
    llvm::cantFail(source.diagnose([&] {
      mlir::PassManager pm(module->getContext());
      buildTensixPlanningPipeline(pm, options);
      if (!edit)
        pm.addPass(tensix::createConvertLogosToTensixPass());
      return pm.run(*module);
    }));
    if (!edit)
      return;
    PlanAnalysis analysis(*module);
    tensix::Workload workload =
        *tensix::Workload::get(analysis.getPlans().front());
    edit(workload);
    module->push_back(tensix::buildProgram(tensix::Launch::of(workload)));
  }

  tensix::ProgramOp getProgram() {
    return *module->getOps<tensix::ProgramOp>().begin();
  }

  /// What the verifier has to say against it.
  std::string verify() {
    return llvm::toString(source.diagnose([&] {
      mlir::PassManager pm(module->getContext());
      pm.addPass(tensix::createVerifyPass());
      return pm.run(*module);
    }));
  }

  /// Simulates it, verified or not. Returns the output, or nothing if it stops.
  Pages simulate(std::vector<Pages> tensors) {
    tensix::sim::Program program = tensix::assemble(getProgram());
    tensors.emplace_back(program.tensors.back().getBytes());
    std::vector<uint8_t *> pointers;
    pointers.reserve(tensors.size());
    for (Pages &pages : tensors)
      pointers.push_back(pages.data());
    return tensix::sim::simulate(program, pointers).empty() ? tensors.back()
                                                            : Pages();
  }

  Program source;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace logos::test

#endif // LOGOS_TEST_UNIT_TENSIX_LOWERED_H
