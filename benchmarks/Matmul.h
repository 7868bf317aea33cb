//===- Matmul.h - The matrix products that are timed ----------------------===//

#ifndef LOGOS_BENCHMARKS_MATMUL_H
#define LOGOS_BENCHMARKS_MATMUL_H

#include "Contest.h"

namespace logos::bench {

struct Shape {
  std::string name;
  int64_t m = 0, n = 0, k = 0;

  double getGigaOps() const { return 2e-9 * m * n * k; }
};

std::vector<Shape> getShapes(const Settings &settings);

/// `a * b`, where `b` is K by N, or N by K if `transposed`.
std::string printMatmul(const Shape &shape, llvm::StringRef element,
                        bool transposed = false);

/// Compiles that, and checks a sample of its result.
Contestant makeMatmul(const Shape &shape, llvm::StringRef element,
                      bool transposed, const CompileOptions &options);

} // namespace logos::bench

#endif // LOGOS_BENCHMARKS_MATMUL_H
