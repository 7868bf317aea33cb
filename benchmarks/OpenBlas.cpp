//===- OpenBlas.cpp - Weights that change on every call, beside OpenBLAS --===//

#include "Matmul.h"

#include "llvm/Support/FormatVariadic.h"

using namespace logos;
using namespace logos::bench;

extern "C" {
void openblas_set_num_threads(int);
char *openblas_get_config();
void cblas_sgemm(int order, int transposeA, int transposeB, int m, int n, int k,
                 float alpha, const void *a, int lda, const void *b, int ldb,
                 float beta, void *c, int ldc);
void cblas_sgemv(int order, int transpose, int rows, int columns, float alpha,
                 const void *a, int lda, const void *x, int incx, float beta,
                 void *y, int incy);
}

enum : uint8_t { kRowMajor = 101, kAsItIs = 111, kTransposed = 112 };

static void runOpenBlas(const Shape &shape, bool transposed,
                        const Contestant &on) {
  int m = shape.m, n = shape.n, k = shape.k, ldb = transposed ? k : n;
  void *a = on.inputs[0], *b = on.inputs[1], *c = on.outputs[0];
  if (m == 1)
    cblas_sgemv(kRowMajor, transposed ? kAsItIs : kTransposed,
                transposed ? n : k, ldb, 1, b, ldb, a, 1, 0, c, 1);
  else
    cblas_sgemm(kRowMajor, kAsItIs, transposed ? kTransposed : kAsItIs, m, n, k,
                1, a, k, b, ldb, 0, c, n);
}

void bench::compareWithOpenBlas(const Settings &settings) {
  std::vector<std::string> headings{"M x N x K"};
  for (int threads : settings.threads)
    for (const char *layout : {"KxN", "NxK"})
      llvm::append_values(headings,
                          llvm::formatv("{0}, {1}T", layout, threads).str(),
                          "OpenBLAS", "Ratio");
  llvm::StringRef version = openblas_get_config();
  Table table("f32 with unpacked weights, beside " +
                  version.take_front(version.find(' ', sizeof("OpenBLAS"))) +
                  ", in Gop/s",
              headings);
  for (const Shape &shape : getShapes(settings)) {
    table.addLabel(shape.name);
    for (int threads : settings.threads)
      for (bool transposed : {false, true}) {
        Contestant logos =
            makeMatmul(shape, "f32", transposed, {.threads = threads});
        openblas_set_num_threads(threads);
        auto seconds = race(settings,
                            {[&] { logos.run(); },
                             [&] { runOpenBlas(shape, transposed, logos); }},
                            threads);
        for (double each : seconds)
          table.addSpeed(shape.getGigaOps() / each);
        table.addRatio(seconds[1] / seconds[0]);
      }
  }
}
