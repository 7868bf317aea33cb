// RUN: %c-client %s -o %t && %t | FileCheck %s --implicit-check-not=error

#include "logos-c/Kernel.h"

#include "Report.h"

#include <string.h>

static const char *const functions =
    "func.func @scale(%a: tensor<1x2xi32>,\n"
    "                 %w: tensor<2x2xi32> {logos.stationary}) -> "
    "tensor<1x2xi32> {\n"
    "  %zero = arith.constant dense<0> : tensor<1x2xi32>\n"
    "  %y = linalg.matmul ins(%a, %w : tensor<1x2xi32>, tensor<2x2xi32>)\n"
    "      outs(%zero : tensor<1x2xi32>) -> tensor<1x2xi32>\n"
    "  return %y : tensor<1x2xi32>\n"
    "}\n"
    "func.func @divide(%a: i32, %b: i32) -> i32 {\n"
    "  %q = arith.divsi %a, %b : i32\n"
    "  return %q : i32\n"
    "}";

static LogosKernel *compile(const char *entry, const char *name,
                            const char *value) {
  LogosOptions *options = logosOptionsCreate();
  logosOptionsSetEntry(options, entry);
  logosOptionsSet(options, name, value);
  LogosKernel *kernel = NULL;
  report(logosKernelCompile(functions, strlen(functions), options, &kernel));
  logosOptionsDestroy(options);
  return kernel;
}

/// The weights are read only when they are prepared, packed or not.
static void testStationary(const char *target) {
  LogosKernel *kernel = compile("scale", "target", target);
  int32_t a[] = {1, 10}, w[] = {1, 2, 3, 4}, y[2];
  const void *arguments[] = {a, w};
  report(logosKernelRun(kernel, arguments, 2, (void *[]){y}, 1));
  for (int round = 0; round < 2; ++round) {
    report(logosKernelPrepare(kernel, arguments, 2));
    w[0] = 5;
    report(logosKernelRun(kernel, arguments, 2, (void *[]){y}, 1));
    printf("%s: %d %d\n", target, y[0], y[1]);
  }
  logosKernelDestroy(kernel);
}

int main(void) {
  printf("version %s\n", logosGetVersion());
  // CHECK: version {{[0-9]+\.[0-9]+\.[0-9]+}}
  testStationary("cpu");
  testStationary("reference");
  // CHECK-NEXT: error: the stationary arguments have not been prepared
  // CHECK-NEXT: cpu: 31 42
  // CHECK-NEXT: cpu: 35 42
  // CHECK-NEXT: error: the stationary arguments have not been prepared
  // CHECK-NEXT: reference: 31 42
  // CHECK-NEXT: reference: 35 42

  LogosKernel *kernel = compile("scale", "tier", "scalar");
  const LogosArrayType *type = logosKernelGetArgument(kernel, 1);
  printf("%zu -> %zu: %s rank %zu, %d wide, %d bytes, %d %d %d\n",
         logosKernelGetNumArguments(kernel), logosKernelGetNumResults(kernel),
         type->element, type->rank, (int)type->shape[1], (int)type->bytes,
         type->stationary, logosKernelGetResult(kernel, 0)->stationary,
         !logosKernelGetResult(kernel, 1));
  // CHECK-NEXT: 2 -> 1: i32 rank 2, 2 wide, 16 bytes, 1 0 1
  puts(logosKernelExplain(kernel));
  // CHECK: tier Scalar
  logosKernelDestroy(kernel);

  kernel = compile("divide", "threads", "2");
  int32_t one = 1, zero = 0, quotient;
  void *results[] = {&quotient};
  report(logosKernelRun(kernel, (const void *[]){&one, &zero}, 2, results, 1));
  // CHECK: error: assertion failed at <source>:9:8{{.*}}division by zero
  report(logosKernelRun(kernel, (const void *[]){&one}, 1, results, 1));
  // CHECK-NEXT: error: expected 2 argument(s), got 1
  report(logosKernelRun(kernel, (const void *[]){&one, &one}, 2, NULL, 1));
  // CHECK-NEXT: error: result 0 is null
  logosKernelDestroy(kernel);

  logosKernelDestroy(compile("scale", "teir", "scalar"));
  // CHECK-NEXT: error: unknown knob 'teir'
  logosKernelDestroy(compile("", "tier", "scalar"));
  // CHECK-NEXT: error: choose an entry among the public functions: scale,
  // divide
  report(logosKernelCompile(functions, 20, NULL, &kernel));
  // CHECK-NEXT: <source>:1:{{[0-9]+}}: error: expected

  const char *negate = "func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {\n"
                       "  %y = arith.negf %x : tensor<?xf32>\n"
                       "  return %y : tensor<?xf32>\n"
                       "}";
  LogosOptions *options = logosOptionsCreate();
  report(logosKernelCompile(negate, strlen(negate), options, &kernel));
  // CHECK: <source>:1:1: error: the arguments of 'f' have 1 '?'
  logosOptionsAddExtent(options, 2);
  report(logosKernelCompile(negate, strlen(negate), options, &kernel));
  float x[] = {1, 2}, y[2];
  report(logosKernelRun(kernel, (const void *[]){x}, 1, (void *[]){y}, 1));
  printf("%d: %g %g\n", (int)logosKernelGetResult(kernel, 0)->shape[0], y[0],
         y[1]);
  // CHECK: 2: -1 -2
  logosKernelDestroy(kernel);
  logosOptionsDestroy(options);
  return 0;
}
