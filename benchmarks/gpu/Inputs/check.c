/* Runs each exported test on the GPU, twice, and compares its bits. */
#include "cases.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The real driver refuses an empty allocation. */
static void *allocate(size_t bytes) {
  CUdeviceptr address = 0;
  if (bytes != 0)
    REQUIRE(cuMemAlloc(&address, bytes));
  return (void *)(uintptr_t)address;
}

static void release(void *pointer) {
  if (pointer)
    REQUIRE(cuMemFree((CUdeviceptr)(uintptr_t)pointer));
}

static char *read_bytes(FILE *file, size_t bytes) {
  char *data = malloc(bytes + 1);
  REQUIRE(!data || fread(data, 1, bytes, file) != bytes);
  return data;
}

static int agree(const struct Array *array, const char *a, const char *b) {
  if (!array->is_f32)
    return memcmp(a, b, array->bytes) == 0;
  for (size_t i = 0; i < array->bytes; i += sizeof(float)) {
    float x, y;
    memcpy(&x, a + i, sizeof x);
    memcpy(&y, b + i, sizeof y);
    if (memcmp(a + i, b + i, sizeof x) != 0 && !(isnan(x) && isnan(y)))
      return 0;
  }
  return 1;
}

/* Runs the case on `inputs`, and gives `outputs` what each array then holds. */
static void run_once(const struct Case *c, char **inputs, char **outputs) {
  void *arrays[c->count];
  void *packed = allocate(c->packed_bytes);
  void *workspace = allocate(c->workspace_bytes);
  for (int i = 0; i < c->count; ++i) {
    arrays[i] = allocate(c->arrays[i].bytes);
    if (arrays[i] && inputs[i])
      REQUIRE(cuMemcpyHtoD((CUdeviceptr)(uintptr_t)arrays[i], inputs[i],
                           c->arrays[i].bytes));
  }
  REQUIRE(c->prepare(arrays, packed, NULL));
  REQUIRE(c->run(arrays, packed, workspace, NULL));
  REQUIRE(cuCtxSynchronize());
  for (int i = 0; i < c->count; ++i) {
    outputs[i] = malloc(c->arrays[i].bytes + 1);
    if (arrays[i])
      REQUIRE(cuMemcpyDtoH(outputs[i], (CUdeviceptr)(uintptr_t)arrays[i],
                           c->arrays[i].bytes));
    release(arrays[i]);
  }
  release(packed);
  release(workspace);
}

/* Returns what is wrong, or NULL. `last` holds the last array of the case
   before, and then of this one. */
static const char *check(const struct Case *c, char **last) {
  char path[256];
  snprintf(path, sizeof path, "tests/%s.bin", c->name);
  FILE *file = fopen(path, "rb");
  if (!file)
    return "its file is missing";
  char *inputs[c->count], *first[c->count], *second[c->count];
  for (int i = 0; i < c->count; ++i)
    inputs[i] = c->arrays[i].role == RESULT
                    ? NULL
                    : read_bytes(file, c->arrays[i].bytes);
  REQUIRE(c->load());
  run_once(c, inputs, first);
  run_once(c, inputs, second);
  c->unload();

  const char *fault = NULL;
  for (int i = 0; i < c->count; ++i) {
    const struct Array *array = &c->arrays[i];
    if (array->role < UPDATED) {
      if (memcmp(first[i], inputs[i], array->bytes) != 0)
        fault = "it wrote an input";
    } else if (c->expectation == RECORDED) {
      char *expected = read_bytes(file, array->bytes);
      if (!agree(array, first[i], expected))
        fault = "it differs from the emulator";
      free(expected);
    } else if (c->expectation == FIRST_ROWS && !agree(array, first[i], *last)) {
      fault = "its rows differ from those of a larger batch";
    }
    if (!agree(array, first[i], second[i]))
      fault = "two runs differ";
    free(inputs[i]);
    free(second[i]);
    if (i + 1 < c->count)
      free(first[i]);
  }
  free(*last);
  *last = first[c->count - 1];
  fclose(file);
  return fault;
}

int main(void) {
  CUdevice device;
  CUcontext context;
  REQUIRE(cuInit(0));
  REQUIRE(cuDeviceGet(&device, 0));
  REQUIRE(cuDevicePrimaryCtxRetain(&context, device));
  REQUIRE(cuCtxPushCurrent(context));
  int failures = 0;
  char *last = NULL;
  for (int i = 0; i < case_count; ++i) {
    const char *fault = check(&cases[i], &last);
    printf("%s %s%s%s\n", fault ? "FAIL" : "PASS", cases[i].name,
           fault ? ": " : "", fault ? fault : "");
    fflush(stdout);
    failures += fault != NULL;
  }
  free(last);
  printf("%d of %d failed\n", failures, case_count);
  fflush(stdout);
  REQUIRE(cuDevicePrimaryCtxRelease(device));
  return failures != 0;
}
