// Times each exported product beside cuBLAS, and beside a kernel that only
// reads the weights.
//
// Each of the three is a CUDA graph of many launches, which take their weights
// in turn from copies that together are several times L2. The graphs run in
// turn, and each figure is the median over those rounds.

#include "cases.h"

#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <vector>

using bf16 = __nv_bfloat16;
using Buffer = std::unique_ptr<void, decltype(&cudaFree)>;

constexpr int rounds = 15, leastLaunches = 48, timesL2 = 4;

/// Uniform in [-1, 1).
__global__ void fillRandomly(bf16 *data, size_t count, unsigned seed) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  unsigned bits = unsigned(i) + seed;
  for (int mix = 0; mix < 3; ++mix)
    bits = (bits ^ bits >> 15) * 0x9e3779b1u;
  if (i < count)
    data[i] = float(int(bits)) * 0x1p-31f;
}

/// The store never happens, but the compiler cannot know that.
__global__ void readAll(const uint4 *__restrict__ data, size_t count,
                        unsigned *sink) {
  constexpr int inFlight = 4;
  size_t first = size_t(blockIdx.x) * blockDim.x * inFlight + threadIdx.x;
  uint4 words[inFlight];
  for (int i = 0; i < inFlight; ++i)
    words[i] = data[min(first + i * blockDim.x, count - 1)];
  unsigned all = ~0u;
  for (uint4 word : words)
    all &= word.x & word.y & word.z & word.w;
  if (all == ~0u)
    *sink = all;
}

static Buffer allocate(size_t bytes) {
  void *pointer = nullptr;
  REQUIRE(cudaMalloc(&pointer, bytes));
  return {pointer, cudaFree};
}

static Buffer allocateRandom(size_t bytes, unsigned seed, cudaStream_t stream) {
  Buffer buffer = allocate(bytes);
  size_t count = bytes / sizeof(bf16);
  fillRandomly<<<(count + 255) / 256, 256, 0, stream>>>(
      static_cast<bf16 *>(buffer.get()), count, seed);
  return buffer;
}

/// The norm of the difference, over that of `expected`.
static double compare(const Buffer &found, const Buffer &expected,
                      size_t bytes) {
  std::vector<bf16> a(bytes / sizeof(bf16)), b(a);
  REQUIRE(cudaMemcpy(a.data(), found.get(), bytes, cudaMemcpyDeviceToHost));
  REQUIRE(cudaMemcpy(b.data(), expected.get(), bytes, cudaMemcpyDeviceToHost));
  double error = 0, norm = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    error += std::pow(float(a[i]) - float(b[i]), 2);
    norm += std::pow(float(b[i]), 2);
  }
  return std::sqrt(error / norm);
}

/// Microseconds for one call of each contender, which is given its number.
template <size_t Count>
static std::array<double, Count>
race(const std::array<std::function<void(int)>, Count> &contenders, int calls,
     cudaStream_t stream) {
  std::array<cudaGraphExec_t, Count> graphs;
  for (size_t i = 0; i < Count; ++i) {
    contenders[i](0);
    REQUIRE(cudaStreamSynchronize(stream));
    cudaGraph_t graph;
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int call = 0; call < calls; ++call)
      contenders[i](call);
    REQUIRE(cudaStreamEndCapture(stream, &graph));
    REQUIRE(cudaGraphInstantiateWithFlags(&graphs[i], graph, 0));
    REQUIRE(cudaGraphDestroy(graph));
  }

  cudaEvent_t start, stop;
  REQUIRE(cudaEventCreate(&start));
  REQUIRE(cudaEventCreate(&stop));
  std::array<std::array<float, rounds>, Count> times;
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < Count; ++i) {
      // The first launch keeps the GPU busy while the second is queued.
      REQUIRE(cudaGraphLaunch(graphs[i], stream));
      REQUIRE(cudaEventRecord(start, stream));
      REQUIRE(cudaGraphLaunch(graphs[i], stream));
      REQUIRE(cudaEventRecord(stop, stream));
      REQUIRE(cudaEventSynchronize(stop));
      REQUIRE(cudaEventElapsedTime(&times[i][round], start, stop));
    }
  }
  REQUIRE(cudaEventDestroy(start));
  REQUIRE(cudaEventDestroy(stop));

  std::array<double, Count> medians;
  for (size_t i = 0; i < Count; ++i) {
    std::sort(times[i].begin(), times[i].end());
    medians[i] = times[i][rounds / 2] * 1e3 / calls;
    REQUIRE(cudaGraphExecDestroy(graphs[i]));
  }
  return medians;
}

/// Times Logos, cuBLAS and the plain read, having checked that the first two
/// agree. The arrays are x (M by K), the weights (N by K) and the result.
static std::array<double, 3> measure(const Case &c, size_t l2Bytes,
                                     cublasHandle_t blas, cudaStream_t stream) {
  size_t weightBytes = c.arrays[1].bytes, resultBytes = c.arrays[2].bytes;
  int copies = int(timesL2 * l2Bytes / weightBytes) + 2;
  Buffer x = allocateRandom(c.arrays[0].bytes, 1u << 31, stream);
  Buffer ours = allocate(resultBytes), theirs = allocate(resultBytes);
  Buffer workspace = allocate(c.workspace_bytes), sink = allocate(4);
  std::vector<Buffer> plain, packed;
  REQUIRE(c.load());
  for (int copy = 0; copy < copies; ++copy) {
    plain.push_back(allocateRandom(weightBytes, copy, stream));
    packed.push_back(allocate(c.packed_bytes));
    void *arrays[] = {nullptr, plain.back().get(), nullptr};
    REQUIRE(c.prepare(arrays, packed.back().get(), stream));
  }

  auto logos = [&](int call) {
    void *arrays[] = {x.get(), nullptr, ours.get()};
    REQUIRE(
        c.run(arrays, packed[call % copies].get(), workspace.get(), stream));
  };
  auto cublas = [&](int call) {
    float one = 1, zero = 0;
    REQUIRE(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, c.n, c.m, c.k, &one,
                         plain[call % copies].get(), CUDA_R_16BF, c.k, x.get(),
                         CUDA_R_16BF, c.k, &zero, theirs.get(), CUDA_R_16BF,
                         c.n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  };
  auto read = [&](int call) {
    size_t count = weightBytes / sizeof(uint4);
    readAll<<<(count + 1023) / 1024, 256, 0, stream>>>(
        static_cast<const uint4 *>(plain[call % copies].get()), count,
        static_cast<unsigned *>(sink.get()));
  };
  int calls = (leastLaunches + copies - 1) / copies * copies;
  std::array<double, 3> times = race<3>({logos, cublas, read}, calls, stream);
  c.unload();

  // Two roundings to bf16 are within this.
  if (double error = compare(ours, theirs, resultBytes); !(error < 0x1p-7)) {
    fprintf(stderr, "error: %s differs from cuBLAS by %g\n", c.name, error);
    exit(1);
  }
  return times;
}

int main() {
  cudaDeviceProp device;
  if (cudaError_t status = cudaGetDeviceProperties(&device, 0)) {
    fprintf(stderr, "error: there is no GPU: %s\n", cudaGetErrorString(status));
    return 1;
  }
  cudaStream_t stream;
  cublasHandle_t blas;
  int version = 0;
  REQUIRE(cudaSetDevice(0));
  REQUIRE(cudaStreamCreate(&stream));
  REQUIRE(cublasCreate(&blas));
  REQUIRE(cublasGetVersion(blas, &version));
  REQUIRE(cublasSetStream(blas, stream));
  // cuBLAS would otherwise allocate inside the graph.
  constexpr size_t blasBytes = size_t(64) << 20;
  Buffer blasWorkspace = allocate(blasBytes);
  REQUIRE(cublasSetWorkspace(blas, blasWorkspace.get(), blasBytes));

  printf("%s, cuBLAS %d, bf16; times in microseconds\n", device.name, version);
  printf("%4s %6s %6s %8s %8s %8s %9s %8s %6s\n", "M", "N", "K", "Logos",
         "cuBLAS", "read", "x cuBLAS", "of read", "GB/s");
  double speedUp = 0, share = 0;
  for (int i = 0; i < case_count; ++i) {
    const Case &c = cases[i];
    auto [logos, cublas, read] = measure(c, device.l2CacheSize, blas, stream);
    printf("%4d %6d %6d %8.2f %8.2f %8.2f %9.2f %7.0f%% %6.0f\n", c.m, c.n, c.k,
           logos, cublas, read, cublas / logos, 100 * read / logos,
           c.arrays[1].bytes / logos * 1e-3);
    fflush(stdout);
    speedUp += std::log(cublas / logos) / case_count;
    share += std::log(read / logos) / case_count;
  }
  printf("geometric mean: %.2fx cuBLAS, %.0f%% of read bandwidth\n",
         std::exp(speedUp), 100 * std::exp(share));
  REQUIRE(cublasDestroy(blas));
}
