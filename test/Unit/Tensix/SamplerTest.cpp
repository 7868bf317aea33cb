//===- SamplerTest.cpp - A sample has the bits of a whole run -------------===//

#include "logos/Target/Tensix/Sampler.h"
#include "Lowered.h"
#include "logos/Conversion/Passes.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Kernel.h"
#include "logos/Target/Tensix/HostProgram.h"
#include "logos/Target/Tensix/Settings.h"

#include "llvm/Support/Path.h"
#include "gtest/gtest.h"

using namespace logos;
using namespace logos::test;

/// Tries some of the program's settings in turn on one sampler, so that what it
/// keeps between them is tested too.
static void expectSamplesMatch(const Program &program, size_t tries) {
  auto module = program.clone();
  module->getContext()->loadDialect<tensix::TensixDialect>();
  mlir::PassManager pm(module->getContext());
  buildTensixFrontPipeline(pm);
  ASSERT_TRUE(succeeded(pm.run(*module)));
  std::vector<Plan> plans = PlanAnalysis(*module).getPlans().vec();
  tensix::BlockingCache blockings;
  auto function = module->lookupSymbol<mlir::func::FuncOp>(program.getEntry());
  tensix::Agenda agenda = *tensix::Agenda::get(function, plans);
  tensix::Settings settings = *tensix::Settings::list(plans, agenda, blockings);
  auto arguments = llvm::cantFail(seedArguments(program, Target::Tensix, 1));
  auto results = llvm::cantFail(allocateArrays(program.getSignature().results));
  auto sampled = llvm::cantFail(allocateArrays(program.getSignature().results));
  auto sampler = tensix::Sampler::create(
      function, plans, agenda, getPointers(arguments), blockings,
      [&](mlir::Operation *op, llvm::ArrayRef<void *> operands, void *result) {
        auto work = tensix::outlineHostWork(op, program.getEntry());
        mlir::PassManager toLinalg(op->getContext());
        toLinalg.addPass(createConvertPlanToLinalgPass());
        ASSERT_TRUE(succeeded(toLinalg.run(*work)));
        Kernel kernel = llvm::cantFail(
            Kernel::compile(llvm::cantFail(program.derive(std::move(work))),
                            {Target::Reference}));
        llvm::cantFail(kernel.run(operands, result));
      });
  ASSERT_TRUE(sampler);

  tensix::Settings::Combination combination(settings.layers.size());
  for (size_t turn = 0; turn < tries; ++turn) {
    for (auto [index, layer] : llvm::enumerate(settings.layers)) {
      // One layer changes at a time, by a stride that meets every knob.
      if (turn % settings.layers.size() == index)
        combination[index] = (combination[index] + 61) % layer.options.size();
      const Knobs &knobs = layer.options[combination[index]].knobs;
      sampler->setKnobs(layer.plan, knobs);
      setKnobs(plans[layer.plan], knobs);
    }
    Kernel kernel = llvm::cantFail(Kernel::compile(
        llvm::cantFail(program.derive(module->clone())), {Target::Tensix}));
    llvm::cantFail(kernel.run(getPointers(arguments), getPointers(results)));

    for (auto [index, result] : llvm::enumerate(results)) {
      if (!sampler->findProducer(index))
        continue;
      size_t plan = *sampler->findProducer(index);
      for (tensix::Patch tile : sampler->listTiles(plan)) {
        tensix::Patch lastRow{tile.batch, tile.row + tile.rows - 1, 1,
                              tile.columnTile};
        for (const tensix::Patch &patch : {lastRow, tile})
          for (auto [position, value] :
               llvm::zip_equal(sampler->getPositions(plan, patch),
                               sampler->compute(plan, patch)))
            ASSERT_EQ(value, result.getValue(position))
                << "at " << position << " of\n"
                << kernel.explain();
      }
    }
    sampler->run(getPointers(sampled));
    for (auto [found, wanted] : llvm::zip_equal(sampled, results))
      for (uint64_t i : llvm::seq(wanted.type.getNumElements()))
        ASSERT_EQ(found.getValue(i), wanted.getValue(i)) << kernel.explain();
  }
}

TEST(TensixSampler, MatchesTheSimulatorOnProducts) {
  for (auto [input, output] :
       {std::pair("f32", "f32"), {"bf16", "bf16"}, {"i8", "i32"}})
    expectSamplesMatch(parseProgram(defineMatmul(35, 100, 40, input, output)),
                       24);
}

TEST(TensixSampler, MatchesTheSimulatorOnModels) {
  for (llvm::StringRef name :
       {"accumulate_into_argument_f32", "attention_f32",
        "batch_matmul_reshaped_f32", "linear_relu_f32", "matvec_f32",
        "mlp_gelu_f32", "result_used_twice_f32", "softmax_decomposed_f32",
        "vecmat_f16", "weights_resource_f32"}) {
    SCOPED_TRACE(name.str());
    std::string path = (llvm::sys::path::parent_path(__FILE__) +
                        "/../../Integration/linalg/Inputs/" + name + ".mlir")
                           .str();
    expectSamplesMatch(llvm::cantFail(Program::load(path)), 6);
  }
}

TEST(TensixSampler, MatchesTheSimulatorAroundTheHost) {
  expectSamplesMatch(parseProgram(R"mlir(
    !floats = tensor<40x40xf32>
    !halves = tensor<40x40xf16>
    !mask = tensor<40x40xi1>
    func.func @f(%x: !floats, %w: !floats {logos.stationary}) -> (!halves, !mask) {
      %zero = arith.constant dense<0.0> : !floats
      %a = linalg.matmul ins(%x, %w : !floats, !floats) outs(%zero : !floats) -> !floats
      %whole = arith.fptosi %a : !floats to tensor<40x40xi32>
      %back = arith.sitofp %whole : tensor<40x40xi32> to !floats
      %b = linalg.matmul ins(%back, %w : !floats, !floats) outs(%zero : !floats) -> !floats
      %soft = linalg.softmax dimension(1) ins(%b : !floats) outs(%zero : !floats) -> !floats
      %narrow = arith.truncf %soft : !floats to !halves
      %wide = arith.extf %narrow : !halves to !floats
      %weights = math.exp %w : !floats
      %c = linalg.matmul ins(%wide, %weights : !floats, !floats) outs(%zero : !floats) -> !floats
      %less = arith.cmpf olt, %c, %x : !floats
      return %narrow, %less : !halves, !mask
    })mlir"),
                     9);
}
