//===- MutationTest.cpp - Deletes each call of a program in turn ----------===//
//
// The verifier must refuse every mutant that the simulator gets wrong. One that
// it accepts is proved harmless, and must give the same bits.
//
//===----------------------------------------------------------------------===//

#include "Lowered.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "gtest/gtest.h"

#include <random>
#include <set>

using namespace logos;
using namespace logos::test;
using namespace logos::tensix;

static std::vector<Pages> makeRandomPages(ProgramOp program) {
  std::mt19937 engine(program.getGridX());
  std::vector<Pages> tensors;
  for (mlir::Value input : program.getBody()->getArguments().drop_back()) {
    sim::TensorType type = mlir::cast<TilesType>(input.getType()).getLayout();
    std::vector<float> values(type.batch * type.rows * type.columns);
    for (float &value : values)
      value = static_cast<float>(engine() % 255) / 64 - 2;
    EXPECT_TRUE(sim::tilize(
        values.data(), {sim::HostType::F32, {std::ssize(values)}, {1}}, type,
        tensors.emplace_back(type.getBytes()).data()));
  }
  return tensors;
}

namespace {
/// The names of the ops whose deletion had each outcome, at least once.
struct Outcomes {
  std::set<std::string> harmless, stopped, wrong;
};
} // namespace

static Outcomes deleteEachCall(Lowered lowered) {
  std::vector<Pages> inputs = makeRandomPages(lowered.getProgram());
  Pages right = lowered.simulate(inputs);
  EXPECT_EQ(lowered.verify(), "");
  EXPECT_FALSE(right.empty());

  std::vector<mlir::Operation *> calls;
  lowered.getProgram().walk([&](mlir::Operation *op) {
    // These only compute, which no invariant can ask for.
    if (op->getNumResults() == 0 && op->getNumRegions() == 0 &&
        !mlir::isa<mlir::scf::YieldOp, SfpuOp, CopyOp, ReduceOp>(op))
      calls.push_back(op);
  });
  Outcomes outcomes;
  for (mlir::Operation *call : calls) {
    mlir::OpBuilder after(call->getBlock(), std::next(call->getIterator()));
    call->remove();
    Pages found = lowered.simulate(inputs);
    std::string name = call->getName().stripDialect().str();
    if (lowered.verify().empty()) {
      EXPECT_TRUE(found == right) << "the verifier misses a deleted " << name;
      outcomes.harmless.insert(name);
    } else if (found != right) {
      (found.empty() ? outcomes.stopped : outcomes.wrong).insert(name);
    }
    after.insert(call);
  }
  // A wait or a pop always matters, and so does every switch and barrier.
  for (const std::string &name : outcomes.harmless)
    EXPECT_TRUE(name == "reserve_back" || name == "unpack_format" ||
                name == "pack_format")
        << name;
  return outcomes;
}

template <typename Op>
static bool holdsOp(Lowered &lowered) {
  return lowered.module->walk([](Op) { return mlir::WalkResult::interrupt(); })
      .wasInterrupted();
}

using TensixMutation = testing::TestWithParam<const char *>;

TEST_P(TensixMutation, OfAProductWithMulticast) {
  Lowered lowered(defineMatmul(250, 130, 250, "bf16", "bf16"),
                  {"wormhole", "LoFi", GetParam(), 32});
  ASSERT_TRUE(holdsOp<MulticastOp>(lowered));
  Outcomes outcomes = deleteEachCall(std::move(lowered));
  // The simulator follows the sequence, and not the knobs.
  EXPECT_TRUE(outcomes.stopped.contains("pop_front"));
  EXPECT_TRUE(outcomes.wrong.contains("read_barrier"));
  EXPECT_EQ(outcomes.wrong.contains("l1_acc"),
            llvm::StringRef(GetParam()) != "No");
}

TEST_P(TensixMutation, OfACoreWithSeveralOutputBlocks) {
  Lowered lowered(R"(
    func.func @main(%a: tensor<3x32x128xbf16>, %b: tensor<3x128x32xbf16>)
        -> tensor<3x32x32xf32> {
      %zero = arith.constant dense<0.0> : tensor<3x32x32xf32>
      %sum = linalg.batch_matmul
          ins(%a, %b : tensor<3x32x128xbf16>, tensor<3x128x32xbf16>)
          outs(%zero : tensor<3x32x32xf32>) -> tensor<3x32x32xf32>
      return %sum : tensor<3x32x32xf32>
    })",
                  {"blackhole", "LoFi", GetParam(), 32});
  // One core then takes the blocks that were dealt to three.
  ProgramOp program = lowered.getProgram();
  ASSERT_EQ(program.getGridX() * program.getGridY(), 3U);
  program.setGridX(1);
  program.setGridY(1);
  program.walk([](mlir::scf::ForOp loop) {
    if (!mlir::isa<KernelOp>(loop->getParentOp()))
      return;
    mlir::OpBuilder b(loop);
    loop.setStep(mlir::arith::ConstantIndexOp::create(b, loop.getLoc(), 1));
  });
  deleteEachCall(std::move(lowered));
}

INSTANTIATE_TEST_SUITE_P(Packer, TensixMutation,
                         testing::Values("No", "InLocalMemory",
                                         "IntoTheOutput"));

TEST(TensixMutationOf, AProductWithAResidual) {
  for (const char *packer : {"No", "InLocalMemory"})
    deleteEachCall({llvm::formatv(R"(
      func.func @main(%a: tensor<40x128xbf16>, %b: tensor<128x70xbf16>,
                      %c: tensor<40x70xf32>) -> tensor<40x70xf32> {{ {0}
        %r = arith.addf %sum, %c : tensor<40x70xf32>
        return %r : tensor<40x70xf32>
      })",
                                  defineSum(40, 128, 70, "bf16", "f32"))
                        .str(),
                    {"blackhole", "LoFi", packer, 32}});
}

TEST(TensixMutationOf, ARowReduction) {
  deleteEachCall({R"(
    func.func @main(%x: tensor<40x130xf32>) -> tensor<40xf32> {
      %zero = arith.constant dense<0.0> : tensor<40xf32>
      %sum = linalg.reduce { arith.addf } ins(%x : tensor<40x130xf32>)
          outs(%zero : tensor<40xf32>) dimensions = [1]
      return %sum : tensor<40xf32>
    })",
                  {}});
}
