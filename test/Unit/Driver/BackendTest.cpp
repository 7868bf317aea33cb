//===- BackendTest.cpp - Knobs, the registry of targets, and artifacts ----===//

#include "logos/Driver/Backend.h"
#include "../Tensix/Lowered.h"
#include "logos/Driver/Check.h"

#include "gtest/gtest.h"

using namespace logos;

TEST(Knobs, EachSurvivesADictionary) {
  mlir::MLIRContext context;
  Knobs all{Tier::Avx2,
            Fidelity::HiFi2,
            WeightFormat::Bfp8B,
            ActivationFormat::I8,
            0,
            CoreGrid(7 * kLongestGridSide + 6),
            Unpack::Halves,
            4,
            Packer::No,
            64,
            SumFormat::BF16,
            SumFormat::F32,
            Reload::Tf32,
            Schedule::Cyclic,
            3,
            2,
            Order::Lanes};
  mlir::DictionaryAttr stored = all.toDictionary(&context);
  mlir::Builder b(&context);
  EXPECT_EQ(stored.get("k_block"), b.getI64IntegerAttr(64));
  EXPECT_EQ(stored.get("weights"), b.getStringAttr("bfp8_b"));
  EXPECT_TRUE(llvm::cantFail(Knobs::fromDictionary(stored)) == all);

  mlir::NamedAttribute odd("k_block", b.getI64IntegerAttr(48));
  EXPECT_EQ(llvm::toString(
                Knobs::fromDictionary(b.getDictionaryAttr(odd)).takeError()),
            "k_block must be a positive multiple of 32, but is 48 : i64");
}

TEST(Knobs, EachSourceBeatsTheNext) {
  KnobRequest request{.contractions = {{.writers = 1}, {}},
                      .forced = {.writers = 2},
                      .fallback = {.writers = 4}};
  Knobs written{.writers = 3};
  EXPECT_EQ(request.choose(written, 0).writers, 1);
  EXPECT_EQ(request.choose(written, 1).writers, 2);
  request.forced = {};
  EXPECT_EQ(request.choose(written, 1).writers, 3);
  EXPECT_EQ(request.choose({}).writers, 4);
  EXPECT_FALSE(request.choose({}).schedule);
}

TEST(Targets, TheEnumNamesTheRegistrations) {
  for (auto [target, name] : {std::pair(Target::Reference, "reference"),
                              {Target::Cpu, "cpu"},
                              {Target::Tensix, "tensix"},
                              {Target::Cuda, "cuda"},
                              {Target::CudaEmulated, "cuda-emulated"}}) {
    EXPECT_EQ(stringifyTarget(target), name);
    EXPECT_EQ(findTarget(name), target);
  }
}

TEST(Targets, KnobsForTooManyContractionsAreRefused) {
  Program program =
      test::parseProgram(test::defineMatmul(4, 32, 8, "f32", "f32"));
  EXPECT_EQ(
      llvm::toString(
          Kernel::compile(program, {.contractions = {{}, {}}}).takeError()),
      "error: there are knobs for 2 contraction(s), but the program has 1");
}

TEST(Targets, AnArtifactLoadsTwiceAfterItsProgramIsGone) {
  std::string text = test::defineMatmul(4, 32, 8, "f32", "f32");
  Program oracle = test::parseProgram(text);
  const auto &[inputs, outputs] = oracle.getSignature();
  auto arguments = llvm::cantFail(makeRandomArrays(inputs, 5));
  for (Target target : {Target::Cpu, Target::Tensix, Target::CudaEmulated}) {
    CompiledProgram compiled = llvm::cantFail(
        CompiledProgram::compile(test::parseProgram(text), {.target = target}));
    // It has no large constant, so this destroys the context.
    compiled.constants.reset();
    for (int load = 0; load < 2; ++load) {
      Kernel kernel = llvm::cantFail(Kernel::load(compiled));
      auto results = llvm::cantFail(allocateArrays(outputs));
      llvm::cantFail(kernel.run(getPointers(arguments), getPointers(results)));
      EXPECT_TRUE(llvm::cantFail(check(oracle, arguments, results,
                                       compiled.description.tolerance))
                      .passed());
    }
  }
}
