//===- Simulator.cpp - The machine with bytes in L1 -----------------------===//

#include "logos/Runtime/Tensix/Simulator.h"

#include "Words.h"
#include "logos/Runtime/Tensix/Machine.h"

#include <algorithm>
#include <cstring>

using namespace logos::tensix;
using namespace logos::tensix::sim;

/// What L1 holds before it is written: in every format, a value that shows.
constexpr uint8_t kStaleByte = 0x4B;

namespace {
class Simulator final : public Machine {
public:
  Simulator(const Program &program, std::span<uint8_t *const> tensors)
      : Machine(program), tensors(tensors) {
    int64_t end = 0;
    for (const CircularBuffer &buffer : program.buffers)
      end = std::max(end, buffer.address +
                              buffer.pages * getPageBytes(buffer.format));
    memories.resize(cores.size());
    for (Memory &memory : memories) {
      // In the wrong format, the last page runs over.
      memory.l1.assign(end + getPageBytes(Format::F32), kStaleByte);
      memory.src.resize(kSrcBanks * kSrcTiles);
      memory.dst.resize(program.dstSections * program.dstTiles);
    }
  }

private:
  struct Memory {
    std::vector<uint8_t> l1;
    std::vector<Tile> src, dst;
  };

  int64_t getBytes(Page page) const {
    return getPageBytes(program.buffers[page.buffer].format);
  }
  uint8_t *inL1(int64_t core, Page page) {
    return &memories[core].l1[program.buffers[page.buffer].address +
                              page.index * getBytes(page)];
  }
  uint8_t *inDram(const Transfer &transfer) const {
    return tensors[transfer.tensor] +
           transfer.tensorPage * getBytes(transfer.page);
  }

  void read(Thread &thread, const Transfer &transfer) override {
    uint8_t *page = inL1(thread.core, transfer.page);
    const View *view = program.findView(transfer.tensor);
    if (!view) {
      std::memcpy(page, inDram(transfer), getBytes(transfer.page));
      return;
    }
    std::vector<const uint8_t *> sources;
    sources.reserve(view->sources.size());
    for (int64_t source : view->sources)
      sources.push_back(tensors[source]);
    readView(view->table, view->type.format, transfer.tensorPage, sources,
             page);
  }

  void move(Thread &thread, Page from, Page to, bool spreads) override {
    auto *source = reinterpret_cast<uint32_t *>(inL1(thread.core, from));
    auto *target = reinterpret_cast<uint32_t *>(inL1(thread.core, to));
    Format format = program.buffers[to.buffer].format;
    if (format == Format::BF16)
      return mover::spread(reinterpret_cast<uint16_t *>(source),
                           reinterpret_cast<uint16_t *>(target));
    if (spreads)
      mover::spread(source, format == Format::U16 ? source : target);
    if (format == Format::U16)
      mover::split(source, target);
  }

  void write(Thread &thread, const Transfer &transfer) override {
    std::memcpy(inDram(transfer), inL1(thread.core, transfer.page),
                getBytes(transfer.page));
  }

  void send(Thread &thread, const Transfer &transfer) override {
    std::memcpy(inL1(transfer.core, transfer.page),
                inL1(thread.core, transfer.page), getBytes(transfer.page));
  }

  void unpack(Thread &thread, Page page, Format format, bool transpose,
              int64_t src) override {
    Tile &tile = memories[thread.core].src[src];
    decodePage(inL1(thread.core, page), format, tile);
    if (!program.buffers[page.buffer].keepsBits())
      narrowToSrc(tile, program.unit.dst);
    // A card leaves in the high halves whatever Dst held.
    if (format == Format::U16)
      for (uint32_t &word : tile)
        word |= kBf16Mask;
    if (transpose)
      transposeTile(tile);
  }

  void multiply(Thread &thread, int64_t left, int64_t right,
                int64_t dst) override {
    Memory &memory = memories[thread.core];
    sim::multiply(memory.src[left], memory.src[right], program.unit,
                  memory.dst[dst]);
  }

  void copy(Thread &thread, int64_t src, bool direct, int64_t dst) override {
    Memory &memory = memories[thread.core];
    if (direct)
      memory.dst[dst] = memory.src[src];
    else
      moveToDst(memory.src[src], program.unit.dst, memory.dst[dst]);
  }

  void reduce(Thread &thread, Pool pool, int64_t src, int64_t scaler,
              int64_t dst) override {
    Memory &memory = memories[thread.core];
    // A maximum takes the style of its arithmetic from the scaler's format.
    if (pool == Pool::Max && cores[thread.core].srcB == Format::BF16)
      narrowToSrc(memory.src[src], Format::BF16);
    reduceRows(pool, memory.src[src], memory.src[scaler], program.unit.dst,
               memory.dst[dst]);
  }

  void apply(Thread &thread, Sfpu function, std::span<const int64_t> inputs,
             uint32_t scalar, int64_t dst) override {
    std::vector<Tile> &tiles = memories[thread.core].dst;
    const Tile *operands[3];
    std::ranges::transform(inputs, operands,
                           [&](int64_t input) { return &tiles[input]; });
    applySfpu(function, std::span(operands, inputs.size()), scalar,
              program.unit.dst, tiles[dst]);
  }

  void pack(Thread &thread, int64_t dst, Page page) override {
    const Core &core = cores[thread.core];
    Tile tile = memories[thread.core].dst[dst];
    for (int row = 0; core.masks && row < kTileSize; row += kTileSide)
      std::fill_n(&tile[row + 1], kTileSide - 1, 0);
    sim::pack(tile, program.unit.dst, core.packs, core.accumulates,
              inL1(thread.core, page));
  }

  void clear(Thread &thread, int64_t dst) override {
    memories[thread.core].dst[dst].fill(0);
  }

  std::span<uint8_t *const> tensors;
  std::vector<Memory> memories;
};
} // namespace

std::vector<Fault> sim::simulate(const Program &program,
                                 std::span<uint8_t *const> tensors,
                                 int64_t hostThreads) {
  return Simulator(program, tensors).run(hostThreads);
}
