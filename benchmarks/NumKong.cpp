//===- NumKong.cpp - Scans of one query, beside NumKong and plain reading -===//

#include "Matmul.h"

#include "logos/Support/Errors.h"

#include <cmath>
#include <cstring>

using namespace logos;
using namespace logos::bench;

constexpr int64_t kDimensions = 768;
constexpr int64_t kInCacheBytes = 192 << 10, kOutOfCacheBytes = 512 << 20;

// NumKong takes a pair of vectors, or many rows and a packed query.
extern "C" {
using PairKernel = void(const void *, const void *, size_t depth, void *result);
using SizeKernel = size_t(size_t columns, size_t depth);
using PackKernel = void(const void *, size_t columns, size_t depth,
                        size_t stride, void *packed);
using RowsKernel = void(const void *rows, const void *packed, void *results,
                        size_t count, size_t columns, size_t depth,
                        size_t rowStride, size_t resultStride);
PairKernel nk_dot_i8, nk_dot_i4, nk_dot_f16, nk_hamming_u1;
SizeKernel nk_dots_packed_size_i8, nk_dots_packed_size_i4,
    nk_dots_packed_size_f16, nk_dots_packed_size_u1;
PackKernel nk_dots_pack_i8, nk_dots_pack_i4, nk_dots_pack_f16, nk_dots_pack_u1;
RowsKernel nk_dots_packed_i8, nk_dots_packed_i4, nk_dots_packed_f16,
    nk_hammings_packed_u1;
uint64_t nk_capabilities();
}

namespace {
struct ScanKind {
  llvm::StringRef name;
  int64_t bits;
  PairKernel *pair;
  SizeKernel *size;
  PackKernel *pack;
  RowsKernel *rows;

  int64_t getRowBytes() const { return kDimensions * bits / 8; }
};
} // namespace

static const ScanKind kScanKinds[] = {
    {"i8", 8, nk_dot_i8, nk_dots_packed_size_i8, nk_dots_pack_i8,
     nk_dots_packed_i8},
    {"i4", 4, nk_dot_i4, nk_dots_packed_size_i4, nk_dots_pack_i4,
     nk_dots_packed_i4},
    {"f16", 16, nk_dot_f16, nk_dots_packed_size_f16, nk_dots_pack_f16,
     nk_dots_packed_f16},
    {"hamming", 1, nk_hamming_u1, nk_dots_packed_size_u1, nk_dots_pack_u1,
     nk_hammings_packed_u1}};

static Contestant makeScan(const ScanKind &kind, int64_t bytes) {
  int64_t count = bytes / kind.getRowBytes();
  if (kind.bits != 1)
    return makeMatmul({"", 1, count, kDimensions}, kind.name, true, {});
  return Contestant(llvm::formatv(R"(
    !q = tensor<{1}xi8>
    !rows = tensor<{0}x{1}xi8>
    !d = tensor<{0}xi32>
    func.func @hamming(%q: !q, %rows: !rows) -> !d {{
      %zero = arith.constant dense<0> : !d
      %d = linalg.generic {{iterator_types = ["parallel", "reduction"],
          indexing_maps = [affine_map<(n, k) -> (k)>,
              affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n)>]}
          ins(%q, %rows : !q, !rows) outs(%zero : !d) {{
      ^bb0(%x: i8, %y: i8, %sum: i32):
        %differing = arith.xori %x, %y : i8
        %count = math.ctpop %differing : i8
        %wide = arith.extui %count : i8 to i32
        %new = arith.addi %sum, %wide : i32
        linalg.yield %new : i32
      } -> !d
      return %d : !d
    })",
                                  count, kind.getRowBytes()),
                    {});
}

static llvm::Error compareScans(const Array &ours, const Array &theirs) {
  for (uint64_t i = 0; i < ours.type.getNumElements(); ++i)
    if (std::abs(ours.getValue(i) - theirs.getValue(i)) > 1e-3)
      return makeError("row {0}: Logos gave {1}, and NumKong {2}", i,
                       ours.getValue(i), theirs.getValue(i));
  return llvm::Error::success();
}

/// The seconds of Logos, and of the faster of NumKong's two ways.
static std::pair<double, double> raceInCache(const Settings &settings,
                                             const ScanKind &kind,
                                             const Contestant &logos) {
  const uint8_t *query = logos.operands[0].buffer.data(),
                *rows = logos.operands[1].buffer.data();
  Array theirs = require(Array::allocate(logos.results[0].type));
  size_t count = theirs.type.getNumElements(), stride = kind.getRowBytes();
  uint8_t *out = theirs.buffer.data();
  Buffer packed = require(Buffer::allocate(kind.size(1, kDimensions)));
  Runner rivals[] = {
      [&] { logos.run(); },
      [&] {
        for (size_t i = 0; i < count; ++i)
          kind.pair(query, rows + i * stride, kDimensions, out + 4 * i);
      },
      [&] {
        kind.pack(query, 1, kDimensions, stride, packed.data());
        kind.rows(rows, packed.data(), out, count, 1, kDimensions, stride, 4);
      }};
  for (const Runner &rival : llvm::drop_begin(rivals)) {
    std::memset(out, 0, 4 * count);
    rival();
    require(compareScans(logos.results[0], theirs));
  }
  auto seconds = race(settings, rivals);
  return {seconds[0], std::min(seconds[1], seconds[2])};
}

/// Reads `bytes` as so many streams side by side, with nothing else to do.
template <size_t Streams, size_t Ahead>
static void readAll(llvm::ArrayRef<uint8_t> bytes) {
  using Line = uint64_t __attribute__((vector_size(64)));
  const auto *lines = reinterpret_cast<const Line *>(bytes.data());
  size_t length = bytes.size() / sizeof(Line) / Streams;
  Line all{};
  for (size_t i = 0; i < length; ++i)
    for (size_t stream = 0; stream < Streams; ++stream) {
      if (Ahead != 0)
        __builtin_prefetch(lines + stream * length + i + Ahead);
      all ^= lines[stream * length + i];
    }
  asm volatile("" : : "m"(all));
}

void bench::compareWithNumKong(const Settings &settings) {
  nk_capabilities();
  Table table("Scans of 768 dimensions on one thread, in GB/s",
              {"Rows", "Logos, 192 KiB", "NumKong", "Ratio", "Logos, 512 MiB",
               "Reading", "Ratio"});
  for (const ScanKind &kind : kScanKinds) {
    if (!settings.wants(kind.name))
      continue;
    auto addPair = [&](const Contestant &logos, double ours, double theirs) {
      double gigabytes = 1e-9 * logos.operands[1].type.getByteSize();
      table.addSpeed(gigabytes / ours);
      table.addSpeed(gigabytes / theirs);
      table.addRatio(theirs / ours);
    };
    table.addLabel(kind.name);
    Contestant small = makeScan(kind, kInCacheBytes);
    auto [ours, theirs] = raceInCache(settings, kind, small);
    addPair(small, ours, theirs);

    Contestant large = makeScan(kind, kOutOfCacheBytes);
    llvm::ArrayRef<uint8_t> bytes = large.operands[1].buffer.bytes();
    auto seconds =
        race(settings,
             {[&] { large.run(); }, [&] { readAll<1, 0>(bytes); },
              [&] { readAll<1, 32>(bytes); }, [&] { readAll<4, 0>(bytes); }});
    addPair(large, seconds[0], *llvm::min_element(llvm::drop_begin(seconds)));
  }
}
