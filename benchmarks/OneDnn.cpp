//===- OneDnn.cpp - The peer's matmul -------------------------------------===//

#include "OneDnn.h"

#include "llvm/Support/FormatVariadic.h"

#include <oneapi/dnnl/dnnl.hpp>

using namespace logos;
using dnnl::memory;

std::string bench::startOneDnn() {
  if (dnnl::set_max_cpu_isa(dnnl::cpu_isa::avx2) != dnnl::status::success)
    llvm::reportFatalUsageError("oneDNN could not be held to AVX2");
  const dnnl::version_t *version = dnnl::version();
  return llvm::formatv("{0}.{1}.{2}", version->major, version->minor,
                       version->patch);
}

static memory::desc
describe(const Array &array, memory::data_type type,
         memory::format_tag layout = memory::format_tag::ab) {
  return {{array.type.shape[0], array.type.shape[1]}, type, layout};
}

std::function<void()> bench::prepareOneDnn(const Array &a, const Array &b,
                                           const Array &c) {
  using Type = memory::data_type;
  bool real = a.type.element.isFloat();
  Type weightType = real ? Type::f32 : Type::s8;
  dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  memory source(describe(a, real ? Type::f32 : Type::u8), engine,
                a.buffer.data());
  memory weights(describe(b, weightType), engine, b.buffer.data());
  memory result(describe(c, real ? Type::f32 : Type::s32), engine,
                c.buffer.data());
  dnnl::matmul::primitive_desc plan(
      engine, source.get_desc(),
      describe(b, weightType, memory::format_tag::any), result.get_desc());

  // The same allocator as Logos's packed weights, so both get huge pages.
  auto storage = std::make_shared<Buffer>(
      llvm::ExitOnError()(Buffer::allocate(plan.weights_desc().get_size())));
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
