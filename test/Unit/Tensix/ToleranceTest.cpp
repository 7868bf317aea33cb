//===- ToleranceTest.cpp - `--check` passes every knob, and no less -------===//

#include "Lowered.h"
#include "logos/Driver/Check.h"
#include "logos/Driver/Kernel.h"

#include "gtest/gtest.h"

using namespace logos;
using namespace logos::test;

TEST(TensixTolerance, PassesEachKnobAndFailsADroppedKBlock) {
  constexpr int64_t kSide = 32, kDepth = 2048, kDropped = 128;
  Program program =
      parseProgram(defineMatmul(kSide, kDepth, kSide, "f32", "f32"));
  const Knobs settings[] = {
      {},
      {.fidelity = Fidelity::LoFi},
      {.fidelity = Fidelity::HiFi2, .weights = WeightFormat::Bfp8B},
      {.packer = Packer::No, .reload = Reload::Tf32},
      {.weights = WeightFormat::BF16, .partial = SumFormat::BF16},
      {.dst = SumFormat::BF16}};
  for (auto [index, knobs] : llvm::enumerate(settings)) {
    CompileOptions options{.target = Target::Tensix, .knobs = knobs};
    options.knobs.kBlock = kDropped;
    Kernel kernel = llvm::cantFail(Kernel::compile(program, options));
    auto arguments = llvm::cantFail(
        makeRandomArrays(program.getSignature().arguments, index));
    auto results =
        llvm::cantFail(allocateArrays(program.getSignature().results));
    auto judge = [&](const Array &weights) {
      llvm::cantFail(
          kernel.run({arguments[0].buffer.data(), weights.buffer.data()},
                     getPointers(results)));
      return llvm::cantFail(check(program, arguments, results,
                                  kernel.getDescription().tolerance));
    };
    EXPECT_EQ(judge(arguments[1]).mismatch, "") << index;
    Array cut = llvm::cantFail(arguments[1].clone());
    std::fill_n(cut.buffer.data(), kDropped * kSide * sizeof(float), 0);
    EXPECT_EQ(judge(cut).getName(), "fail") << index;
  }
}
