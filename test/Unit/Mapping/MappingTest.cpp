//===- MappingTest.cpp - The algebra against plain enumeration ------------===//

#include "logos/Mapping/Mapping.h"
#include "logos/Mapping/DigitSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <random>
#include <vector>

using namespace logos;

namespace {
using Table = std::vector<std::optional<Index>>;

/// A mapping as text, and as the table that the definitions give.
struct Expression {
  std::string text;
  Table table;
};

class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {
    for (const char *name : {"A", "B", "C"})
      axes.push_back({name, pick({1, 2, 3, 4, 4, 5, 6, 8, 8, 12})});
  }

  Expression expression(int depth) {
    if (depth == 0)
      return atom();
    Expression operand = expression(depth - 1);
    auto size = int64_t(operand.table.size());
    switch (below(6)) {
    case 0:
      return apply(operand, '/', divisor(size));
    case 1:
      return apply(operand, '%', divisor(size));
    case 2:
      return apply(operand, '=', 1 + below(size));
    case 3:
      return apply(operand, '#', below(2) ? 2 * size : size + below(5));
    default:
      return size > 100 ? operand : pair(operand, expression(depth / 2));
    }
  }

  /// `E / n, E % n`, which differs from E only for an irregular cut.
  Expression split(const Expression &operand) {
    int64_t n = divisor(int64_t(operand.table.size()));
    return pair(apply(operand, '/', n), apply(operand, '%', n));
  }

  Mapping parse(const std::string &text) const {
    return llvm::cantFail(Mapping::parse(text, axes));
  }

private:
  int64_t below(int64_t n) { return int64_t(random() % n); }
  int64_t pick(llvm::ArrayRef<int64_t> values) {
    return values[below(int64_t(values.size()))];
  }
  int64_t divisor(int64_t n) {
    std::vector<int64_t> divisors;
    for (int64_t d = 1; d <= n; ++d)
      if (n % d == 0)
        divisors.push_back(d);
    return pick(divisors);
  }

  Expression atom() {
    if (below(8) == 0)
      return {"1", {Index()}};
    const Axis &axis = axes[below(3)];
    Table table{Index()};
    for (int64_t p = 1; p < axis.size; ++p)
      table.emplace_back(Index{{axis.name, p}});
    return {axis.name, table};
  }

  static Expression apply(const Expression &operand, char op, int64_t n) {
    Table table;
    for (size_t p = 0; p < operand.table.size(); p += op == '/' ? n : 1)
      table.push_back(operand.table[p]);
    if (op != '/')
      table.resize(n);
    return {"[" + operand.text + "] " + op + " " + std::to_string(n), table};
  }

  std::optional<Index> add(Index a, const Index &b) const {
    for (const Axis &axis : axes)
      if (b.contains(axis.name) &&
          (a[axis.name] += b.at(axis.name)) >= axis.size)
        return std::nullopt;
    return a;
  }

  Expression pair(const Expression &slow, const Expression &fast) const {
    Table table;
    for (const std::optional<Index> &a : slow.table)
      for (const std::optional<Index> &b : fast.table)
        table.push_back(a && b ? add(*a, *b) : std::nullopt);
    return {slow.text + ", " + fast.text, table};
  }

  std::mt19937 random;
  std::vector<Axis> axes;
};
} // namespace

static Table tabulate(const Mapping &mapping) {
  Table table;
  for (Count p(0); p < mapping.size(); ++p)
    table.push_back(mapping.at(p));
  return table;
}

static Mapping parse(llvm::StringRef text, llvm::ArrayRef<Axis> axes) {
  return llvm::cantFail(Mapping::parse(text, axes));
}

static std::string parseError(llvm::StringRef text) {
  return llvm::toString(Mapping::parse(text, Axis{"A", 8}).takeError());
}

static void expectSameVerdict(const Generator &generator, const Expression &a,
                              const Expression &b) {
  SCOPED_TRACE(a.text + "  against  " + b.text);
  std::optional<Count> expected;
  auto mismatch = std::ranges::mismatch(a.table, b.table).in1;
  if (mismatch != a.table.end())
    expected = Count(mismatch - a.table.begin());
  EXPECT_TRUE(generator.parse(a.text).firstDifference(
                  generator.parse(b.text)) == expected);
}

TEST(Mapping, AgreesWithEnumeration) {
  for (unsigned seed = 0; seed < 4000; ++seed) {
    Generator generator(seed);
    Expression expression = generator.expression(int(1 + seed % 6));
    SCOPED_TRACE(expression.text);
    Mapping mapping = generator.parse(expression.text);
    ASSERT_EQ(tabulate(mapping), expression.table);
    Mapping reparsed = generator.parse(Mapping(mapping.digits()).str());
    ASSERT_EQ(tabulate(reparsed), expression.table);
  }
}

TEST(Mapping, FindsTheFirstDifferenceThatEnumerationFinds) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Generator generator(seed);
    std::map<size_t, std::vector<Expression>> bySize;
    for (int i = 0; i < 40; ++i) {
      Expression expression = generator.expression(1 + i % 5);
      expectSameVerdict(generator, expression, generator.split(expression));
      for (const Expression &other : bySize[expression.table.size()])
        expectSameVerdict(generator, expression, other);
      bySize[expression.table.size()].push_back(expression);
    }
  }
}

TEST(Mapping, RejoiningUndoesAnyCut) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    Generator generator(seed);
    Expression whole = generator.expression(int(1 + seed % 3));
    Expression parts = generator.split(whole);
    SCOPED_TRACE(parts.text);
    Mapping a = generator.parse(whole.text), b = generator.parse(parts.text);
    EXPECT_EQ(tabulate(a.rejoin()), tabulate(b.rejoin()));
    if (!findRepeatedDigit(a))
      EXPECT_EQ(DigitSet::of(a).str(), DigitSet::of(b).str());
  }
}

TEST(Mapping, StridesLocateEveryLivePosition) {
  Mapping mapping =
      parse("A / 2, [B, C] # 16, A % 2", {{"A", 4}, {"B", 3}, {"C", 5}});
  std::vector<std::pair<std::string, int64_t>> strides;
  for (const StridedRun &run :
       mapping.strides().value_or(llvm::SmallVector<StridedRun>()))
    strides.emplace_back(run.str(), run.stride);
  EXPECT_EQ(strides, (decltype(strides){
                         {"A / 2", 32}, {"B", 10}, {"C", 2}, {"A % 2", 1}}));
  EXPECT_FALSE(parse("[A, B] / 2", {{"A", 4}, {"B", 3}}).strides());
}

TEST(Mapping, ComparesHugeAxesWithoutEnumerating) {
  constexpr int64_t kSize = int64_t(1) << 30;
  std::vector<Axis> axes{{"A", kSize}, {"B", kSize}, {"C", kSize}};
  Mapping whole = parse("A, B, C", axes);
  EXPECT_EQ(toString(whole.size()), "1237940039285380274899124224");
  EXPECT_TRUE(whole == parse("[A, B] / 64, B % 64, C / 8, C % 8", axes));
  EXPECT_TRUE(
      whole.firstDifference(parse("A = 1073741823 # 1073741824, B, C", axes)) ==
      Count(kSize - 1) * kSize * kSize);
}

TEST(Mapping, KeepsItsSpelling) {
  EXPECT_EQ(parse(" A/2,( A%2 )#4", {{"A", 8}}).str(), "A / 2, (A % 2) # 4");
}

TEST(Mapping, ExplainsBadText) {
  EXPECT_EQ(parseError("A / 3"), "'A' has 8 positions, which is no multiple of "
                                 "3; pad it first with '#'");
  EXPECT_EQ(
      parseError("A # 4"),
      "'A' has 8 positions, more than 4; '#' pads and '=' keeps a prefix");
  EXPECT_EQ(parseError("A = 9"), "'A' has 8 positions, fewer than 9; '=' keeps "
                                 "a prefix and '#' pads");
  EXPECT_EQ(parseError("A / 0"), "expected a positive integer at column 5");
  EXPECT_EQ(parseError("B"), "unknown axis 'B'; declared are A");
  EXPECT_EQ(parseError("[A"), "expected ']' at column 3");
  EXPECT_EQ(parseError("A,"), "expected an axis, '1', '[' or '(' at column 3");
  EXPECT_EQ(parseError("A A"),
            "expected ',', '/', '%', '=' or '#' at column 3");
  EXPECT_EQ(parseError(std::string(100000, '[')),
            "a mapping has at most 2048 characters, not 100000");
}

static std::string repeat(llvm::StringRef text, int times) {
  return llvm::join(std::vector(times, text), "");
}

TEST(Mapping, ReadsUpToItsLimitsAndNoFurther) {
  Axis a{"A", 8};
  EXPECT_TRUE(parse(repeat("[", 64) + "A" + repeat("]", 64), a).size() == 8);
  EXPECT_EQ(parseError(repeat("(", 65)), "brackets nest at most 64 deep, but "
                                         "the one at column 65 is number 65");
  EXPECT_EQ(parse(repeat("A, ", 63) + "A", a).digits().size(), 64U);
  EXPECT_EQ(parseError(repeat("A, ", 64) + "A"),
            "a mapping has at most 64 digits, not 65");
  EXPECT_EQ(parseError(repeat("[A, A] # 65, ", 22) + "1"),
            "a mapping has at most 64 digits, not 66");

  Count most = parse(repeat("A # 16, ", 64) + "1", a).size();
  EXPECT_TRUE(parse("A # " + toString(most), a).size() == most);
  EXPECT_EQ(parseError("A # " + toString(most + 1)),
            "a mapping has at most 2^256 positions, not " + toString(most + 1));
}

TEST(DigitSet, IgnoresOrderAndPadding) {
  std::vector<Axis> axes{{"A", 6}, {"B", 16}};
  DigitSet set = DigitSet::of(parse("B % 4, A # 16, B / 4", axes));
  EXPECT_EQ(set.str(), "A, B");
  EXPECT_TRUE(set.contains(DigitSet::of(parse("B / 2 % 4", axes))));
  EXPECT_EQ(DigitSet::of(parse("A, B % 4", axes)).firstMissing(set),
            (logos::Run{axes[1], 4, 16}));
  EXPECT_EQ(DigitSet::of(parse("B", axes))
                .subtract(DigitSet::of(parse("B / 2 % 2", axes)))
                .str(),
            "B / 4, B % 2");
  EXPECT_EQ(set.intersect(DigitSet::of(parse("B / 8, B = 3", axes))).str(),
            "B / 8, B = 3");
}

TEST(DigitSet, RefinesOnlyCutsThatDivide) {
  Axis a{"A", 30};
  EXPECT_EQ(refine({{a, 1, 30}, {a, 2, 6}}),
            (llvm::SmallVector<logos::Run>{{a, 6, 30}, {a, 2, 6}, {a, 1, 2}}));
  EXPECT_FALSE(refine({{a, 1, 3}, {a, 1, 5}}));
  EXPECT_TRUE(isRagged({{a, 4, 30}, {a, 1, 4}}, a));
  EXPECT_FALSE(isRagged({{a, 5, 30}, {a, 1, 5}}, a));
}
