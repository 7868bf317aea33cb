/* The compiled programs of an exported folder, each behind one interface. */
#ifndef LOGOS_BENCHMARKS_GPU_INPUTS_CASES_H
#define LOGOS_BENCHMARKS_GPU_INPUTS_CASES_H

#include <cuda.h>

#include <stdio.h>
#include <stdlib.h>

enum Role { ARGUMENT, STATIONARY, UPDATED, RESULT };

struct Array {
  size_t bytes;
  enum Role role;
  /* Any NaN then equals any other. */
  int is_f32;
};

enum Expectation {
  /* The case's file holds its outputs, after its inputs. */
  RECORDED,
  /* Its result starts the result of the case before. */
  FIRST_ROWS,
  /* Only that two runs agree. */
  REPEATABLE,
};

struct Case {
  const char *name;
  int count;
  const struct Array *arrays;
  enum Expectation expectation;
  /* Of a benchmark. For a decoder, k is the most tokens. */
  int m, n, k;
  size_t packed_bytes, workspace_bytes;

  /* The launcher's functions, on a pointer for each array. */
  int (*load)(void);
  void (*unload)(void);
  int (*prepare)(void **arrays, void *packed, CUstream stream);
  int (*run)(void **arrays, void *packed, void *workspace, CUstream stream);
};

#ifdef __cplusplus
extern "C" {
#endif
extern const struct Case cases[];
extern const int case_count;
#ifdef __cplusplus
}
#endif

/* Every CUDA library returns 0 for success. */
#define REQUIRE(call)                                                          \
  do {                                                                         \
    int status = (int)(call);                                                  \
    if (status != 0) {                                                         \
      fprintf(stderr, "error: %s failed with status %d\n", #call, status);     \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

#endif /* LOGOS_BENCHMARKS_GPU_INPUTS_CASES_H */
