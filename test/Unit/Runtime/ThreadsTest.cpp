//===- ThreadsTest.cpp - The runtimes that start threads ------------------===//
//
// Tasks write plain memory, so ThreadSanitizer sees any ordering that is lost.
//
//===----------------------------------------------------------------------===//

#include "logos/Runtime/CPU.h"
#include "logos/Runtime/Tensix/Simulator.h"

#include "gtest/gtest.h"

#include <atomic>
#include <numeric>
#include <random>
#include <thread>

namespace sim = logos::tensix::sim;

template <typename Task>
static void shareWork(int64_t chunks, int64_t threads, Task task) {
  auto call = [](void *context, int64_t begin, int64_t end, int64_t worker) {
    for (int64_t chunk = begin; chunk < end; ++chunk)
      (*static_cast<Task *>(context))(chunk, worker);
  };
  logosShareWork(call, &task, chunks, threads);
}

/// Jobs of many sizes, each of which reads what the one before it wrote.
static void countInRounds(int64_t rounds) {
  std::vector<int64_t> counts(48), expected(counts.size());
  for (int64_t round = 0; round < rounds; ++round) {
    int64_t chunks = round % std::ssize(counts), threads = 1 + round % 5;
    std::vector<int64_t> taken(threads);
    shareWork(chunks, threads, [&](int64_t chunk, int64_t worker) {
      ++counts[chunk];
      ++taken.at(worker);
    });
    for (int64_t chunk = 0; chunk < chunks; ++chunk)
      ++expected[chunk];
    ASSERT_EQ(counts, expected);
    ASSERT_EQ(std::reduce(taken.begin(), taken.end()), chunks);
  }
}

TEST(Pool, RunsEachChunkOnce) { countInRounds(2000); }

TEST(Pool, ServesCallersAtOnce) {
  std::vector<std::jthread> callers(4);
  for (std::jthread &caller : callers)
    caller = std::jthread(countInRounds, 500);
}

TEST(Pool, HandsOverWhatEachSideWrote) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0 && CPU_COUNT(&cores) < 2)
    GTEST_SKIP() << "the pool starts no worker on one core";
  for (int64_t round = 1; round <= 50; ++round) {
    std::array<int64_t, 2> seen{};
    // Neither chunk ends before the other begins, so a worker takes one. The
    // wait is relaxed, which leaves all ordering to the pool.
    std::atomic<int> begun = 0;
    shareWork(2, 2, [&](int64_t, int64_t worker) {
      begun.fetch_add(1, std::memory_order_relaxed);
      while (begun.load(std::memory_order_relaxed) < 2)
        std::this_thread::yield();
      seen.at(worker) = round;
    });
    ASSERT_EQ(seen, (std::array{round, round}));
  }
}

TEST(Pool, RunsANestedJobAlone) {
  std::vector<int64_t> counts(64);
  shareWork(8, 4, [&](int64_t outer, int64_t) {
    shareWork(8, 4, [&](int64_t inner, int64_t worker) {
      counts[outer * 8 + inner] += 1 + worker;
    });
  });
  EXPECT_EQ(counts, std::vector<int64_t>(64, 1));
}

/// Appends an instruction. Its arguments are constants, but for `kOwnColumn`.
constexpr int64_t kOwnColumn = -1;
static void emitCall(sim::Kernel &kernel, sim::Opcode opcode,
                     std::initializer_list<int64_t> arguments = {}) {
  if (kernel.code.empty())
    kernel = {.code = {{.opcode = sim::Opcode::CoreX}}, .registers = {0}};
  sim::Instruction &instruction = kernel.code.emplace_back(opcode);
  auto *place = instruction.registers.begin();
  for (int64_t argument : arguments) {
    *place++ = argument == kOwnColumn ? 0 : kernel.registers.size();
    kernel.registers.push_back(argument);
  }
}

/// Each core of a row squares a tile of its own, and negates that.
static sim::Program makeSquares(const sim::TensorType &type) {
  using enum sim::Opcode;
  constexpr int64_t kIn = 0, kOut = 1;
  sim::Program program{
      .gridX = type.batch,
      .tensors = {type, type},
      .buffers = {{"in", type.format, 1, 0},
                  {"out", type.format, 1, sim::getPageBytes(type.format)}}};
  emitCall(program.reader, ReserveBack, {kIn, 1});
  emitCall(program.reader, Read, {kIn, 0, kIn, kOwnColumn});
  emitCall(program.reader, ReadBarrier);
  emitCall(program.reader, PushBack, {kIn, 1});

  emitCall(program.compute, Startup, {kIn, kIn, kOut});
  emitCall(program.compute, WaitFront, {kIn, 1});
  emitCall(program.compute, Acquire);
  emitCall(program.compute, Matmul, {kIn, kIn, 0, 1, 1, 1, 0, 0, 0});
  emitCall(program.compute, Sfpu, {int64_t(sim::Sfpu::Neg), 0, 0, 0});
  emitCall(program.compute, Commit);
  emitCall(program.compute, PopFront, {kIn, 1});
  emitCall(program.compute, ReserveBack, {kOut, 1});
  emitCall(program.compute, Wait);
  emitCall(program.compute, Pack, {kOut, 0});
  emitCall(program.compute, Release);
  emitCall(program.compute, PushBack, {kOut, 1});

  emitCall(program.writer, WaitFront, {kOut, 1});
  emitCall(program.writer, Write, {kOut, 0, kOut, kOwnColumn});
  emitCall(program.writer, WriteBarrier);
  emitCall(program.writer, PopFront, {kOut, 1});
  return program;
}

TEST(Simulator, ComputesCoresSideBySide) {
  constexpr int64_t kCores = 16, kSide = sim::kTileSide;
  sim::TensorType type{sim::Format::F32, kCores, kSide, kSide};
  // Small integers, whose products and sums are exact.
  std::vector<float> x(kCores * kSide * kSide), expected(x.size());
  std::minstd_rand random(x.size());
  for (float &element : x)
    element = float(random() % 4);
  for (int64_t i = 0; i < std::ssize(x); ++i)
    for (int64_t k = 0; k < kSide; ++k)
      expected[i] -= x[i - i % kSide + k] *
                     x[i - i % sim::kTileSize + k * kSide + i % kSide];

  sim::HostView view{.sizes = {std::ssize(x)}, .strides = {1}};
  std::vector<uint8_t> input(type.getBytes());
  ASSERT_TRUE(sim::tilize(x.data(), view, type, input.data()));
  for (int64_t threads : {1, 2, 5, 64}) {
    std::vector<uint8_t> output(input.size());
    std::array tensors{input.data(), output.data()};
    ASSERT_TRUE(sim::simulate(makeSquares(type), tensors, threads).empty());
    std::vector<float> found(x.size());
    sim::untilize(output.data(), type, view, found.data());
    EXPECT_EQ(found, expected) << threads << " threads";
  }
}
