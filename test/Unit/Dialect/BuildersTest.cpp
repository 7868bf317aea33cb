//===- BuildersTest.cpp - Builders infer what the verifiers demand --------===//

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace logos;

namespace {
class Builders : public testing::Test {
protected:
  Builders() : b(UnknownLoc::get(&context), &context) {
    context.loadDialect<LogosDialect>();
    module = ModuleOp::create(b.getLoc());
    b.setInsertionPointToEnd(module->getBody());
  }

  Mapping map(StringRef text) {
    return llvm::cantFail(Mapping::parse(text, axes));
  }

  /// A stream that was fetched as `time | packet` on `slice`.
  Value fetch(Type type, StringRef time, StringRef packet,
              StringRef slice = "1") {
    Frame frame{.slice = map(slice),
                .element = Mapping::join({map(time), map(packet)})};
    Type dm = DmType::get(&context, type, AxesAttr::get(&context, axes), frame);
    Value stored =
        UnrealizedConversionCastOp::create(b, dm, ValueRange()).getResult(0);
    return FetchOp::create(b, stored, map(time), map(packet));
  }

  Value flits(Type type, StringRef time, StringRef packet) {
    return CollectOp::create(b, fetch(type, time, packet));
  }

  /// Checks that `value` is well made, and has these mappings in this order.
  void expect(Value value, Mapping Frame::*outer, StringRef outerText,
              Mapping Frame::*inner, StringRef innerText) {
    EXPECT_TRUE(succeeded(verify(*module)));
    for (auto [field, text] : {std::pair(outer, outerText), {inner, innerText}})
      EXPECT_TRUE(frameOf(value).*field == map(text))
          << (frameOf(value).*field).str() << " is not " << text.str();
  }

  void expectStream(Value value, StringRef time, StringRef packet) {
    expect(value, &Frame::time, time, &Frame::packet, packet);
  }

  std::vector<Axis> axes{{"M", 4}, {"N", 16}, {"K", 56}, {"X", 2}};
  MLIRContext context{MLIRContext::Threading::DISABLED};
  ImplicitLocOpBuilder b;
  OwningOpRef<ModuleOp> module;
};
} // namespace

TEST_F(Builders, CollectPadsToWholeFlits) {
  expectStream(flits(b.getI8Type(), "M", "K"), "M, K # 64 / 32", "K # 64 % 32");
  expectStream(flits(b.getF32Type(), "M", "K"), "M, K / 8", "K % 8");
}

TEST_F(Builders, FetchWidensWithAZeroPoint) {
  Value stored = fetch(b.getI8Type(), "M", "K").getDefiningOp()->getOperand(0);
  auto op = FetchOp::create(b, stored, map("K"), map("M"), b.getI16Type(), -5);
  expectStream(op, "K", "M");
  EXPECT_EQ(op.getType().getElementType(), b.getI16Type());
  EXPECT_EQ(op.getZeroPointAttr().getInt(), -5);
}

TEST_F(Builders, ContractionJoinsFlits) {
  Value weights = ToTrfOp::create(b, flits(b.getI8Type(), "N % 8", "K"), 8);
  expect(weights, &Frame::row, "N % 8", &Frame::element, "K # 64");
  Value pairs = AlignOp::create(b, flits(b.getI8Type(), "M", "K"), weights,
                                /*joinFlits=*/true);
  expectStream(pairs, "M", "K # 64");
  Value partials = ContractOp::create(b, pairs, 32);
  expectStream(partials, "M", "K # 64 / 32");
  EXPECT_EQ(typeOf(partials).getElementType(), b.getI32Type());
  expectStream(
      AccumulateOp::create(b, partials, AccumulateKind::Sequential, map("M")),
      "M, N % 8", "K # 64 / 32 # 8");
}

TEST_F(Builders, ContractionRepeatsOverWeights) {
  Type bf16 = b.getBF16Type();
  Value weights = ToTrfOp::create(b, flits(bf16, "M, X", "N"), 4);
  Value pairs = AlignOp::create(b, flits(bf16, "K", "N"), weights,
                                /*joinFlits=*/false, map("X"));
  expectStream(pairs, "K, X", "N # 32");
  auto sums = AccumulateOp::create(b, ContractOp::create(b, pairs, 32),
                                   AccumulateKind::Interleaved, map("X"));
  expectStream(sums, "X", "M # 8");
  EXPECT_EQ(sums.getOpenSteps(), 2);
  Value rounded = CastOp::create(b, sums.getResult(), bf16);
  expectStream(rounded, "X", "M # 16");
  expect(CommitOp::create(b, rounded, map("X, M")), &Frame::time, "1",
         &Frame::element, "X, M");
}

TEST_F(Builders, SwitchFollowsItsTable) {
  auto route = [&](SwitchConfig config) {
    return SwitchOp::create(b, fetch(b.getI8Type(), "N", "K", "M, X"), config,
                            /*s1=*/4, /*s0=*/2, /*t0=*/2);
  };
  auto expectRoute = [&](SwitchConfig config, StringRef slice, StringRef time) {
    expect(route(config), &Frame::slice, slice, &Frame::time, time);
  };
  expectRoute(SwitchConfig::Broadcast01, "1 # 8", "N / 2, M, N % 2, X");
  expectRoute(SwitchConfig::Broadcast1, "1 # 4, X", "N, M");
  expectRoute(SwitchConfig::TransposedBroadcast1, "1 # 2, M", "N, X");
  expectRoute(SwitchConfig::Transpose, "X, M", "N");
  expectRoute(SwitchConfig::InterTranspose, "N / 2 % 4, X", "N / 8, N % 2, M");
}

TEST_F(Builders, TransposeFindsItsRows) {
  auto op =
      TransposeOp::create(b, flits(b.getI8Type(), "N", "M"), map("N / 2 % 4"));
  expectStream(op, "N / 8, N % 2, M", "N / 2 % 4 # 32");
  EXPECT_TRUE(op.getParts().inner == map("N % 2"));
}

TEST_F(Builders, VectorPass) {
  Value scales = ToVrfOp::create(b, flits(b.getF32Type(), "1", "M"));
  expect(scales, &Frame::time, "1", &Frame::element, "M");
  Value lanes = VectorInitOp::create(b, flits(b.getI32Type(), "K, X", "M"));
  Value mapped = VectorMapOp::create(
      b, lanes, scales, [&](OpBuilder &, ValueRange elements) -> Value {
        return arith::MulFOp::create(
            b, arith::SIToFPOp::create(b, b.getF32Type(), elements[0]),
            elements[1]);
      });
  EXPECT_EQ(typeOf(mapped).getElementType(), b.getF32Type());
  auto folded = VectorReduceOp::create(b, mapped, ReduceKind::Max, map("X"),
                                       /*foldLanes=*/true);
  EXPECT_EQ(folded.getOpenSteps(), 2);
  expectStream(VectorFinalOp::create(b, folded.getResult()), "X", "1 # 8");
}
