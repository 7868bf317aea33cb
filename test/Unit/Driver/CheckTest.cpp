//===- CheckTest.cpp - What --check accepts and refuses -------------------===//
//
// Each test runs one variant of a program and checks it against another, so
// that the variant plays a back end, sound or faulty.
//
//===----------------------------------------------------------------------===//

#include "logos/Driver/Check.h"
#include "logos/Driver/Kernel.h"

#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <cmath>

using namespace logos;
using llvm::cantFail;

/// Defines @product, which computes !x times !w onto zeros, keeping `keep` of
/// K. With `backwards` it sums in the opposite order.
static std::string defineProduct(int m, int n, int k, int keep,
                                 bool backwards) {
  return llvm::formatv(R"(
    !x = tensor<{0}x{2}xf32>
    !w = tensor<{2}x{1}xf32>
    !y = tensor<{0}x{1}xf32>
    func.func private @product(%x: !x, %w: !w) -> !y {{
      %zero = arith.constant dense<0.0> : !y
      %range = tensor.empty() : tensor<{3}xi8>
      %y = linalg.generic {{
          indexing_maps = [affine_map<(m, n, k) -> (m, {4})>,
                           affine_map<(m, n, k) -> ({4}, n)>,
                           affine_map<(m, n, k) -> (k)>,
                           affine_map<(m, n, k) -> (m, n)>],
          iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%x, %w, %range : !x, !w, tensor<{3}xi8>) outs(%zero : !y) {{
      ^bb0(%a: f32, %b: f32, %unused: i8, %sum: f32):
        %term = arith.mulf %a, %b : f32
        %next = arith.addf %sum, %term : f32
        linalg.yield %next : f32
      } -> !y
      return %y : !y
    })",
                       m, n, k, keep,
                       backwards ? llvm::formatv("{0} - k", keep - 1).str()
                                 : "k");
}

namespace {
struct Trial {
  /// Follows the definition of @product.
  std::string main;
  int m = 16, n = 64, k = 64;
  /// Edits the arguments before either side runs.
  std::function<void(std::vector<Array> &)> editArguments;
  /// Edits the results of the back end.
  std::function<void(std::vector<Array> &)> editResults;

  /// Checks a back end that sums backwards, and skips `dropped` of K.
  Verdict run(int dropped = 0) const {
    auto parse = [&](int keep, bool backwards) {
      return cantFail(Program::parse(llvm::MemoryBuffer::getMemBufferCopy(
          defineProduct(m, n, k, keep, backwards) + main)));
    };
    Program program = parse(k, false);
    auto arguments =
        cantFail(makeRandomArrays(program.getSignature().arguments, 1));
    auto results = cantFail(allocateArrays(program.getSignature().results));
    if (editArguments)
      editArguments(arguments);
    Kernel kernel = cantFail(Kernel::compile(parse(k - dropped, true),
                                             {.target = Target::Reference}));
    cantFail(kernel.run(getPointers(arguments), getPointers(results)));
    if (editResults)
      editResults(results);
    return cantFail(check(program, arguments, results));
  }

  void expectSoundAndTight() const {
    Verdict sound = run();
    EXPECT_EQ(sound.mismatch, "");
    EXPECT_GT(sound.relativeError, 0);
    EXPECT_EQ(run(/*dropped=*/32).getName(), "fail");
  }
};
} // namespace

static llvm::MutableArrayRef<float> asFloats(const Array &array) {
  return {reinterpret_cast<float *>(array.buffer.data()),
          array.type.getNumElements()};
}

/// Returns a function that applies `epilogue` to the product %y, giving %r.
static std::string withEpilogue(llvm::StringRef type,
                                llvm::StringRef epilogue) {
  return llvm::formatv(R"(
    func.func @main(%x: !x, %w: !w) -> {0} {{
      %y = call @product(%x, %w) : (!x, !w) -> !y
      {1}
      return %r : {0}
    })",
                       type, epilogue);
}

static std::string plainProduct() {
  return withEpilogue("!y", "%r = tensor.cast %y : !y to !y");
}

TEST(Check, DroppedBlockFailsAtAnyK) {
  for (int k : {64, 4096, 131072})
    Trial{.main = plainProduct(), .m = 4, .n = 8, .k = k}.expectSoundAndTight();
}

TEST(Check, TermsOfOneSign) {
  auto edit = [](std::vector<Array> &arguments) {
    for (const Array &argument : arguments)
      for (float &value : asFloats(argument))
        value = std::abs(value);
  };
  Trial{plainProduct(), 4, 8, 65536, edit}.expectSoundAndTight();
}

TEST(Check, EqualTermsBiasTheReference) {
  constexpr int kLength = 16384;
  auto arguments = [](std::vector<Array> &arrays) {
    llvm::fill(asFloats(arrays[0]), 0.1F);
    llvm::fill(asFloats(arrays[1]), 1.0F);
  };
  auto exact = [](std::vector<Array> &arrays) {
    asFloats(arrays[0])[0] = 0.1F * kLength;
  };
  EXPECT_EQ(
      (Trial{plainProduct(), 1, 1, kLength, arguments, exact}.run().mismatch),
      "");
}

TEST(Check, Gelu) {
  Trial{withEpilogue("!y", R"(
    %one = arith.constant dense<1.0> : !y
    %0 = math.erf %y : !y
    %1 = arith.addf %0, %one : !y
    %r = arith.mulf %y, %1 : !y)")}
      .expectSoundAndTight();
}

TEST(Check, NarrowingToBf16) {
  Trial{.main =
            withEpilogue("tensor<512x256xbf16>",
                         "%r = arith.truncf %y : !y to tensor<512x256xbf16>"),
        .m = 512,
        .n = 256}
      .expectSoundAndTight();
}

TEST(Check, RequantizingToIntegers) {
  Trial{withEpilogue("tensor<16x64xi32>", R"(
    %scale = arith.constant dense<65536.0> : !y
    %0 = arith.mulf %y, %scale : !y
    %1 = math.roundeven %0 : !y
    %r = arith.fptosi %1 : !y to tensor<16x64xi32>)")}
      .expectSoundAndTight();
}

TEST(Check, Softmax) {
  Trial{
      withEpilogue(
          "!y",
          "%r = linalg.softmax dimension(1) ins(%y : !y) outs(%y : !y) -> !y")}
      .expectSoundAndTight();
}

TEST(Check, LayerNorm) {
  Trial{withEpilogue("!y", R"(
    %zeros = arith.constant dense<0.0> : tensor<16xf32>
    %count = arith.constant dense<64.0> : !y
    %0 = linalg.reduce { arith.addf } ins(%y : !y) outs(%zeros : tensor<16xf32>) dimensions = [1]
    %1 = linalg.broadcast ins(%0 : tensor<16xf32>) outs(%count : !y) dimensions = [1]
    %mean = arith.divf %1, %count : !y
    %centred = arith.subf %y, %mean : !y
    %2 = arith.mulf %centred, %centred : !y
    %3 = linalg.reduce { arith.addf } ins(%2 : !y) outs(%zeros : tensor<16xf32>) dimensions = [1]
    %4 = linalg.broadcast ins(%3 : tensor<16xf32>) outs(%count : !y) dimensions = [1]
    %scale = math.rsqrt %4 : !y
    %r = arith.mulf %centred, %scale : !y)")}
      .expectSoundAndTight();
}

/// Returns `count` layers with ReLU, whose results are rounded to `element`.
static std::string stackLayers(int count, llvm::StringRef element) {
  std::string layers = "%zero = arith.constant dense<0.0> : !y\n"
                       "%y0 = tensor.cast %y : !y to !y\n";
  for (int i = 1; i < count; ++i) {
    layers +=
        llvm::formatv("%a{0} = arith.maximumf %y{1}, %zero : !y\n", i, i - 1);
    if (element != "f32")
      layers += llvm::formatv(
          "%b{0} = arith.truncf %a{0} : !y to tensor<256x64x{1}>\n"
          "%c{0} = arith.extf %b{0} : tensor<256x64x{1}> to !y\n",
          i, element);
    layers +=
        llvm::formatv("%y{0} = call @product(%{1}{0}, %w) : (!x, !w) -> !y\n",
                      i, element == "f32" ? "a" : "c");
  }
  return withEpilogue(
      "!y",
      layers +
          llvm::formatv("%r = tensor.cast %y{0} : !y to !y", count - 1).str());
}

TEST(Check, ManyLayers) {
  Trial{.main = stackLayers(12, "f32"), .m = 256}.expectSoundAndTight();
  Trial{.main = stackLayers(4, "bf16"), .m = 256}.expectSoundAndTight();
}

TEST(Check, NanAndInfinityMustAgree) {
  auto special = [](std::vector<Array> &arguments) {
    asFloats(arguments[0])[0] = INFINITY;
    asFloats(arguments[0])[64] = NAN;
  };
  EXPECT_EQ(
      (Trial{.main = plainProduct(), .editArguments = special}.run().mismatch),
      "");
  for (auto [position, value] : {std::pair{0, 3e38F},
                                 {0, NAN},
                                 {64, 0.0F},
                                 {128, NAN},
                                 {128, INFINITY}}) {
    auto edit = [&](std::vector<Array> &results) {
      asFloats(results[0])[position] = value;
    };
    EXPECT_FALSE((Trial{
        .main = plainProduct(), .editArguments = special, .editResults = edit}
                      .run()
                      .passed()));
  }
}

TEST(Check, ExactResultsAllowNoError) {
  auto nudge = [](std::vector<Array> &results) {
    results[0].buffer.data()[12] ^= 1;
  };
  for (llvm::StringRef element : {"i32", "f32"}) {
    std::string identity =
        llvm::formatv("!t = tensor<2x2x{0}> func.func @main(%x: !t) -> !t {{ "
                      "return %x : !t }",
                      element);
    Verdict verdict = Trial{.main = identity, .editResults = nudge}.run();
    EXPECT_TRUE(
        llvm::StringRef(verdict.mismatch)
            .starts_with("result 0: 1 of 4 elements are wrong; [1, 1] is"));
  }
}

TEST(Check, ControlFlow) {
  Trial trial{withEpilogue("!y", R"(
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %r = scf.for %i = %c0 to %c1 step %c1 iter_args(%old = %y) -> !y {
      %new = arith.addf %old, %y : !y
      scf.yield %new : !y
    })")};
  trial.expectSoundAndTight();
}
