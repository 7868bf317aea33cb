//===- OneDnn.cpp - Packed weights, beside oneDNN -------------------------===//

#include "Matmul.h"

#include "logos/Target/CPU/Tier.h"

#include "llvm/Support/FormatVariadic.h"

#include <oneapi/dnnl/dnnl.hpp>

extern "C" void omp_set_num_threads(int);

using namespace logos;
using namespace logos::bench;
using dnnl::memory;

namespace {
/// What oneDNN runs beside one of Logos's types.
struct Peer {
  llvm::StringRef element, name;
  memory::data_type source, weights, result;
};
} // namespace

/// Without the instructions for them, oneDNN has no bf16, and its fastest i8 is
/// u8 x s8, whose sums saturate.
static Peer choosePeer(llvm::StringRef element) {
  using enum memory::data_type;
  const cpu::TierInfo &tier = cpu::getHostTier();
  if (element == "i8")
    return tier.int8.instruction == cpu::DotInstruction::Accumulate
               ? Peer{"i8", "s8 x s8", s8, s8, s32}
               : Peer{"i8", "inexact u8 x s8", u8, s8, s32};
  if (element == "bf16" && tier.bfloats)
    return {"bf16", "bf16", bf16, bf16, f32};
  return {"f32", "f32", f32, f32, f32};
}

static memory::desc
describe(const Array &array, memory::data_type type,
         memory::format_tag layout = memory::format_tag::ab) {
  return {{array.type.shape[0], array.type.shape[1]}, type, layout};
}

/// Packs `b`. `a` and `c` must outlive the runner.
static Runner prepareOneDnn(const Peer &peer, const Array &a, const Array &b,
                            const Array &c) {
  dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  memory source(describe(a, peer.source), engine, a.buffer.data());
  memory weights(describe(b, peer.weights), engine, b.buffer.data());
  memory result(describe(c, peer.result), engine, c.buffer.data());
  dnnl::matmul::primitive_desc plan(
      engine, source.get_desc(),
      describe(b, peer.weights, memory::format_tag::any), result.get_desc());

  // The same allocator as Logos's packed weights, so both get huge pages.
  auto storage = std::make_shared<Buffer>(
      require(Buffer::allocate(plan.weights_desc().get_size())));
  memory packed(plan.weights_desc(), engine, storage->data());
  dnnl::reorder(weights, packed).execute(stream, weights, packed);
  stream.wait();

  std::unordered_map<int, memory> arguments{{DNNL_ARG_SRC, source},
                                            {DNNL_ARG_WEIGHTS, packed},
                                            {DNNL_ARG_DST, result}};
  return [matmul = dnnl::matmul(plan), stream, arguments, storage]() mutable {
    matmul.execute(stream, arguments);
    stream.wait();
  };
}

static void addOneDnnRow(Table &table, const Settings &settings,
                         const Shape &shape, llvm::StringRef element) {
  Peer peer = choosePeer(element);
  Program program = require(Program::parse(
      llvm::MemoryBuffer::getMemBufferCopy(printMatmul(shape, peer.element))));
  Array a = makeOperand(program.getSignature().arguments[0], 0);
  Array b = makeOperand(program.getSignature().arguments[1], 1);
  table.addLabel(shape.name);
  for (int threads : settings.threads) {
    Contestant logos = makeMatmul(shape, element, /*transposed=*/false,
                                  {.threads = threads, .stationary = {1}});
    omp_set_num_threads(threads);
    auto seconds = race(
        settings,
        {[&] { logos.run(); }, prepareOneDnn(peer, a, b, logos.results[0])},
        threads);
    for (double each : seconds)
      table.addSpeed(shape.getGigaOps() / each);
    table.addRatio(seconds[1] / seconds[0]);
  }
}

void bench::compareWithOneDnn(const Settings &settings) {
  // Everything but AMX.
  dnnl::set_max_cpu_isa(dnnl::cpu_isa::avx512_core_fp16);
  const dnnl::version_t *version = dnnl::version();
  std::vector<std::string> headings{"M x N x K"};
  for (int threads : settings.threads)
    llvm::append_values(headings, llvm::formatv("Logos, {0}T", threads).str(),
                        "oneDNN", "Ratio");
  for (llvm::StringRef element : {"f32", "bf16", "i8"}) {
    if (!settings.wants(element))
      continue;
    Table table(llvm::formatv("{0}, beside oneDNN {1}.{2}.{3}'s {4}, in Gop/s",
                              element, version->major, version->minor,
                              version->patch, choosePeer(element).name),
                headings);
    for (const Shape &shape : getShapes(settings))
      addOneDnnRow(table, settings, shape, element);
  }
}
