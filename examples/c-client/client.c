//===- client.c - Compiles and runs a program from C ----------------------===//

#include <logos-c/Kernel.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const source =
    "func.func @main(%a: tensor<2x3xf32>, %w: tensor<3xf32>)\n"
    "    -> tensor<2xf32> {\n"
    "  %zero = arith.constant dense<0.0> : tensor<2xf32>\n"
    "  %y = linalg.matvec ins(%a, %w : tensor<2x3xf32>, tensor<3xf32>)\n"
    "                     outs(%zero : tensor<2xf32>) -> tensor<2xf32>\n"
    "  return %y : tensor<2xf32>\n"
    "}\n";

static void check(LogosError *error) {
  if (!error)
    return;
  fprintf(stderr, "%s\n", logosErrorGetMessage(error));
  logosErrorDestroy(error);
  exit(EXIT_FAILURE);
}

/// Takes a target's name, by default "cpu".
int main(int argc, char **argv) {
  LogosOptions *options = logosOptionsCreate();
  logosOptionsSet(options, "target", argc > 1 ? argv[1] : "cpu");
  logosOptionsAddStationary(options, 1);
  LogosKernel *kernel = NULL;
  check(logosKernelCompile(source, strlen(source), options, &kernel));
  logosOptionsDestroy(options);

  float a[2][3] = {{1, 2, 3}, {4, 5, 6}}, w[3] = {1, 10, 100}, y[2];
  check(logosKernelPrepare(kernel, (const void *[]){NULL, w}, 2));
  check(logosKernelRun(kernel, (const void *[]){a, NULL}, 2, (void *[]){y}, 1));
  logosKernelDestroy(kernel);

  printf("%g %g\n", y[0], y[1]);
  return EXIT_SUCCESS;
}
