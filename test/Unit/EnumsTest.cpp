#include "logos/Dialect/Logos/IR/LogosEnums.h"

#include "gtest/gtest.h"

TEST(Enums, KeywordsAreTheDocumentedSpellings) {
  EXPECT_EQ(logos::symbolizeTier("Avx2"), logos::Tier::Avx2);
  EXPECT_EQ(logos::stringifyWeightFormat(logos::WeightFormat::Bfp8B), "bfp8_b");
}
