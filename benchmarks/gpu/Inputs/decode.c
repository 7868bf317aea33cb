/* Times one step of each exported decoder, as a CUDA graph that is captured
   once and replayed at several lengths of the cache. The weights are random. */
#define _POSIX_C_SOURCE 199309L

#include "cases.h"

#include <stdint.h>
#include <time.h>

/* The first arrays, and counting back from the end, the last. */
enum { IDS, ROWS, PAST };
enum { STATUS = 1, EXTENTS };

static CUdeviceptr address_of(void *pointer) {
  return (CUdeviceptr)(uintptr_t)pointer;
}

static void *allocate(size_t bytes) {
  CUdeviceptr address = 0;
  REQUIRE(cuMemAlloc(&address, bytes));
  return (void *)(uintptr_t)address;
}

/* Floats are uniform in [-1/16, 1/16), and all else is zero. */
static void *make_array(const struct Array *array) {
  static uint32_t seed = 1;
  float *data = calloc(array->bytes, 1);
  REQUIRE(!data);
  for (size_t i = 0; array->is_f32 && i < array->bytes / sizeof *data; ++i) {
    seed = seed * 1664525U + 1013904223U;
    data[i] = (float)(int32_t)seed * 0x1p-35F;
  }
  void *copy = allocate(array->bytes);
  REQUIRE(cuMemcpyHtoD(address_of(copy), data, array->bytes));
  free(data);
  return copy;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Microseconds for a step, in the best of some rounds. */
static double time_graph(CUgraphExec graph, int steps, CUstream stream) {
  double best = 1e9;
  REQUIRE(cuCtxSynchronize());
  for (int round = 0; round < 5; ++round) {
    double start = now();
    for (int step = 0; step < steps; ++step)
      REQUIRE(cuGraphLaunch(graph, stream));
    REQUIRE(cuStreamSynchronize(stream));
    double seconds = (now() - start) / steps;
    best = seconds < best ? seconds : best;
  }
  return best * 1e6;
}

static void measure(const struct Case *c, int steps, CUstream stream) {
  void *arrays[c->count];
  void *packed = allocate(c->packed_bytes);
  void *workspace = allocate(c->workspace_bytes);
  for (int i = 0; i < c->count; ++i)
    arrays[i] = make_array(&c->arrays[i]);
  int64_t extents[] = {1, 1};
  REQUIRE(cuMemcpyHtoD(address_of(arrays[c->count - EXTENTS]), extents,
                       sizeof extents));
  REQUIRE(c->load());
  REQUIRE(cuCtxSynchronize());
  REQUIRE(c->prepare(arrays, packed, stream));

  CUgraph captured;
  CUgraphExec graph;
  REQUIRE(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  REQUIRE(c->run(arrays, packed, workspace, stream));
  REQUIRE(cuStreamEndCapture(stream, &captured));
  REQUIRE(cuGraphInstantiateWithFlags(&graph, captured, 0));
  int64_t lengths[] = {0, c->k / 8, c->k - 1};
  for (int i = 0; i < 3; ++i) {
    REQUIRE(
        cuMemcpyHtoD(address_of(arrays[PAST]), &lengths[i], sizeof *lengths));
    double time = time_graph(graph, steps, stream);
    int32_t failure = 0;
    REQUIRE(cuMemcpyDtoH(&failure, address_of(arrays[c->count - STATUS]),
                         sizeof failure));
    REQUIRE(failure);
    printf("%-10s %8d %8.1f %9.0f %10.1f\n", c->name, (int)lengths[i], time,
           1e6 / time, (double)c->packed_bytes * 1e-6);
  }
  REQUIRE(cuGraphExecDestroy(graph));
  REQUIRE(cuGraphDestroy(captured));
  c->unload();
  for (int i = 0; i < c->count; ++i)
    REQUIRE(cuMemFree(address_of(arrays[i])));
  REQUIRE(cuMemFree(address_of(packed)));
  REQUIRE(cuMemFree(address_of(workspace)));
}

/* The argument, if any, is the number of steps in a round. */
int main(int count, char **arguments) {
  CUdevice device;
  CUcontext context;
  CUstream stream;
  REQUIRE(cuInit(0));
  REQUIRE(cuDeviceGet(&device, 0));
  REQUIRE(cuDevicePrimaryCtxRetain(&context, device));
  REQUIRE(cuCtxPushCurrent(context));
  REQUIRE(cuStreamCreate(&stream, 0));
  printf("%-10s %8s %8s %9s %10s\n", "weights", "cache", "us", "tokens/s",
         "packed MB");
  for (int i = 0; i < case_count; ++i)
    measure(&cases[i], count > 1 ? (int)strtol(arguments[1], NULL, 10) : 100,
            stream);
  fflush(stdout);
  REQUIRE(cuDevicePrimaryCtxRelease(device));
  return 0;
}
