//===- Prover.cpp - Runs a program on symbols -----------------------------===//

#include "Prover.h"

#include "Protocol.h"

#include "llvm/ADT/DenseMap.h"

#include <cmath>

using namespace logos;
using namespace logos::tensix;

namespace {
/// What is known of a tile.
struct Symbol {
  enum class Kind { Stale, Zero, Operand, Sum, Reduced, Value };
  /// What its columns past the tensor's last hold, if it has any.
  enum class Padding { None, Zero, Lowest, Unknown };
  struct Place {
    int64_t batch = 0, row = 0, column = 0;
    bool operator==(const Place &) const = default;
  };

  Kind kind = Kind::Stale;
  Padding padding = Padding::None;
  /// Whether all its elements are alike. `padding` then tells of their value.
  bool isConstant = false;
  /// Where an operand comes from, or where a sum belongs.
  std::optional<Place> place;
  /// Of an operand: its tensor's rows and columns, and whether it is dirty.
  int64_t rows = 0, columns = 0;
  bool dirty = false;
  /// The rows and columns past which it is known to be zero.
  int64_t height = sim::kTileSide, width = sim::kTileSide;
  /// Of a sum: the tiles of K that it holds, and how many there are.
  int64_t kBegin = 0, kEnd = 0, kTiles = 0;

  bool isPartial() const { return kEnd - kBegin != kTiles; }
  bool isContinuedBy(const Symbol &next) const {
    return kind == Kind::Sum && next.kind == Kind::Sum && place == next.place &&
           kEnd == next.kBegin;
  }
};

class Prover final : public ProtocolChecker {
  using Kind = Symbol::Kind;
  using Padding = Symbol::Padding;

public:
  Prover(const sim::Program &program, llvm::BitVector &dirty)
      : ProtocolChecker(program), inputs(dirty.size()), dirty(dirty) {
    dirty.resize(program.tensors.size());
    for (const sim::TensorType &type :
         llvm::drop_begin(program.tensors, inputs))
      stored.emplace_back(type.getNumPages());
    llvm::DenseMap<int64_t, int64_t> regions;
    int64_t pages = 0;
    for (const sim::CircularBuffer &buffer : program.buffers) {
      auto [region, isNew] = regions.try_emplace(buffer.address, pages);
      firstPages.push_back(region->second);
      pages += isNew ? buffer.pages : 0;
    }
    memories.assign(cores.size(),
                    {std::vector<Slot>(pages),
                     std::vector<Symbol>(kSrcBanks * kSrcTiles),
                     std::vector<Symbol>(program.dstSections * program.dstTiles,
                                         {Kind::Zero})});
  }

  /// The pages of each output that have been written.
  std::vector<llvm::BitVector> stored;

private:
  struct Slot {
    Symbol symbol;
    Ordering::Place accesses;
    bool isRead = false;
  };
  struct Memory {
    std::vector<Slot> l1;
    std::vector<Symbol> src, dst;
  };

  Slot &getSlot(int64_t core, Page page) {
    return memories[core].l1[firstPages[page.buffer] + page.index];
  }

  Symbol load(Thread &thread, Page page) {
    Slot &slot = getSlot(thread.core, page);
    if (!ordering.read(thread.id, slot.accesses))
      violate(thread, 3, "it reads '{0}' while another thread may write there",
              getName(page.buffer));
    slot.isRead = true;
    return slot.symbol;
  }

  Symbol loadLive(Thread &thread, Page page) {
    Symbol symbol = load(thread, page);
    if (symbol.kind == Kind::Stale)
      violate(thread, 2, "nothing has been written to this page of '{0}'",
              getName(page.buffer));
    return symbol;
  }

  void store(Thread &thread, int64_t core, Page page, const Symbol &symbol) {
    requireReserved(thread, core, page);
    Slot &slot = getSlot(core, page);
    if (!ordering.write(thread.id, slot.accesses))
      violate(thread, 3,
              "it writes '{0}' while another thread may use the page",
              getName(page.buffer));
    slot.symbol = symbol;
    slot.isRead = false;
  }

  void requireComplete(Thread &thread, const Symbol &symbol) {
    if (symbol.isPartial())
      violate(thread, 7, "the sum holds only K tiles {0} to {1} of {2}",
              symbol.kBegin, symbol.kEnd - 1, symbol.kTiles);
  }

  Symbol::Place locate(const Transfer &transfer) const {
    const sim::TensorType &type = program.getType(transfer.tensor);
    int64_t down = sim::countTiles(type.rows);
    int64_t across = sim::countTiles(type.columns);
    int64_t page = transfer.tensorPage;
    return {page / across / down, page / across % down, page % across};
  }

  bool isOutput(int64_t tensor) const {
    if (const sim::View *view = program.findView(tensor))
      return llvm::any_of(view->sources,
                          [&](int64_t x) { return x >= inputs; });
    return tensor >= inputs;
  }

  /// The rows and the columns of a tensor's page that are not padding.
  std::pair<int64_t, int64_t> measure(const Transfer &transfer) const {
    constexpr int64_t kSide = sim::kTileSide;
    const sim::TensorType &type = program.getType(transfer.tensor);
    Symbol::Place place = locate(transfer);
    return {std::min(kSide, type.rows - place.row * kSide),
            std::min(kSide, type.columns - place.column * kSide)};
  }

  // Only a sum is meant to outlive a pop, for the packer to add to.
  void retire(Thread &thread, Page page) override {
    Slot &slot = getSlot(thread.core, page);
    if (slot.symbol.kind == Kind::Operand && !slot.isRead)
      violate(thread, 7, "an operand leaves '{0}' unread",
              getName(page.buffer));
    if (slot.symbol.kind != Kind::Sum)
      slot.symbol = {};
  }

  void read(Thread &thread, const Transfer &transfer) override {
    if (isOutput(transfer.tensor))
      violate(thread, 7, "it reads the output");
    const sim::TensorType &type = program.getType(transfer.tensor);
    Symbol symbol{.kind = Kind::Operand,
                  .place = locate(transfer),
                  .rows = type.rows,
                  .columns = type.columns,
                  .dirty = !program.findView(transfer.tensor) &&
                           dirty[transfer.tensor]};
    if (!symbol.dirty)
      std::tie(symbol.height, symbol.width) = measure(transfer);
    if ((symbol.place->column + 1) * sim::kTileSide > type.columns)
      symbol.padding = symbol.dirty ? Padding::Unknown : Padding::Zero;
    store(thread, thread.core, transfer.page, symbol);
  }

  void write(Thread &thread, const Transfer &transfer) override {
    Symbol symbol = loadLive(thread, transfer.page);
    requireComplete(thread, symbol);
    if (!isOutput(transfer.tensor))
      return violate(thread, 7, "it writes an input");
    if (symbol.kind != Kind::Operand && symbol.place &&
        symbol.place != locate(transfer))
      violate(thread, 7, "page {0} gets the sum of another tile",
              transfer.tensorPage);
    llvm::BitVector &pages = stored[transfer.tensor - inputs];
    if (pages[transfer.tensorPage])
      violate(thread, 7, "page {0} is stored twice", transfer.tensorPage);
    pages.set(transfer.tensorPage);
    if (auto [height, width] = measure(transfer);
        symbol.height > height || symbol.width > width)
      dirty.set(transfer.tensor);
  }

  void move(Thread &thread, Page from, Page to, bool spreads) override {
    Symbol symbol = loadLive(thread, from);
    requireComplete(thread, symbol);
    if (spreads)
      symbol = {Kind::Value};
    store(thread, thread.core, to, symbol);
    if (program.buffers[to.buffer].format != sim::Format::U16)
      return;
    store(thread, thread.core, {to.buffer, to.index + 1}, symbol);
    getSlot(thread.core, from).symbol = {};
  }

  void send(Thread &thread, const Transfer &transfer) override {
    store(thread, transfer.core, transfer.page, load(thread, transfer.page));
  }

  void unpack(Thread &thread, Page page, sim::Format format, bool transpose,
              int64_t src) override {
    requireWaited(thread, page);
    const sim::CircularBuffer &buffer = program.buffers[page.buffer];
    if (format != buffer.format)
      violate(thread, 5, "the unpacker is not set to the format of '{0}'",
              buffer.name);
    if (buffer.unpacksToDst &&
        thread.kernel->code[thread.next - 1].opcode != sim::Opcode::Copy)
      violate(thread, 5, "'{0}' unpacks to Dst, and cannot feed Src",
              buffer.name);
    if (format == sim::Format::U16 && program.unit.dst == sim::Format::BF16)
      violate(thread, 5, "the halves in '{0}' need a Dst of 32 bits",
              buffer.name);
    Symbol &symbol = memories[thread.core].src[src] = loadLive(thread, page);
    if (transpose && symbol.place) {
      std::swap(symbol.place->row, symbol.place->column);
      std::swap(symbol.rows, symbol.columns);
      std::swap(symbol.height, symbol.width);
    }
  }

  void multiply(Thread &thread, int64_t left, int64_t right,
                int64_t dst) override {
    Memory &memory = memories[thread.core];
    const Symbol &a = memory.src[left], &b = memory.src[right];
    Symbol &sum = memory.dst[dst];
    if (a.kind != Kind::Operand || b.kind != Kind::Operand) {
      for (const Symbol &part : {a, b, sum})
        requireComplete(thread, part);
      sum = {Kind::Value, Padding::Unknown};
      return;
    }
    int64_t k = a.place->column;
    if (k != b.place->row || a.columns != b.rows ||
        a.place->batch != b.place->batch)
      violate(thread, 3, "its tiles are not from one batch and one place in K");
    if (a.padding != Padding::None && (a.dirty || b.dirty))
      violate(thread, 7, "K's padding is another program's, and not zero");
    Symbol term{.kind = Kind::Sum,
                .place = {{a.place->batch, a.place->row, b.place->column}},
                .kBegin = k,
                .kEnd = k + 1,
                .kTiles = sim::countTiles(a.columns)};
    if (sum.isContinuedBy(term))
      term.kBegin = sum.kBegin;
    else if (sum.kind != Kind::Zero)
      violate(thread, 3, "Dst does not hold this tile's sum up to K tile {0}",
              k);
    sum = term;
  }

  void copy(Thread &thread, int64_t src, bool direct, int64_t dst) override {
    memories[thread.core].dst[dst] = memories[thread.core].src[src];
  }

  void requireIdentity(Thread &thread, const Symbol &rows, bool sums) {
    if (rows.padding != Padding::None &&
        rows.padding != (sums ? Padding::Zero : Padding::Lowest))
      violate(thread, 7, "the rows are not padded with the identity");
  }

  void reduce(Thread &thread, sim::Pool pool, int64_t src, int64_t scaler,
              int64_t dst) override {
    Memory &memory = memories[thread.core];
    requireComplete(thread, memory.src[src]);
    requireIdentity(thread, memory.src[src], pool == sim::Pool::Sum);
    if (memory.dst[dst].kind != Kind::Zero)
      violate(thread, 5, "it reduces into a tile of Dst that is not clear");
    memory.dst[dst] = {Kind::Reduced};
  }

  /// Padding that is a fold's identity survives that fold, and a mask sets it.
  static Padding getPadding(sim::Sfpu function, llvm::ArrayRef<Symbol> inputs,
                            float scalar) {
    if (function == sim::Sfpu::Fill)
      return scalar == 0           ? Padding::Zero
             : scalar == -INFINITY ? Padding::Lowest
                                   : Padding::None;
    if (function == sim::Sfpu::Copy)
      return inputs[0].padding;
    if (function == sim::Sfpu::Where && inputs[0].kind == Kind::Operand &&
        inputs[0].padding == Padding::Zero)
      return inputs[2].padding == Padding::None ? Padding::Unknown
                                                : inputs[2].padding;
    Padding kept = function == sim::Sfpu::Add   ? Padding::Zero
                   : function == sim::Sfpu::Max ? Padding::Lowest
                                                : Padding::None;
    auto isHarmless = [&](const Symbol &input) {
      return input.padding == Padding::None || input.isConstant ||
             (input.kind == Kind::Value && input.padding == kept);
    };
    return llvm::all_of(inputs, isHarmless) ? Padding::None : Padding::Unknown;
  }

  void apply(Thread &thread, sim::Sfpu function, std::span<const int64_t> slots,
             uint32_t scalar, int64_t dst) override {
    std::vector<Symbol> &tiles = memories[thread.core].dst;
    Symbol result{Kind::Value};
    llvm::SmallVector<Symbol, 3> read;
    for (int64_t slot : slots) {
      const Symbol &input = read.emplace_back(tiles[slot]);
      requireComplete(thread, input);
      if (input.kind != Kind::Operand && input.place)
        result.place = input.place;
    }
    if (function == sim::Sfpu::RowSum || function == sim::Sfpu::RowMax)
      requireIdentity(thread, read[0], function == sim::Sfpu::RowSum);
    result.padding = getPadding(function, read, llvm::bit_cast<float>(scalar));
    result.isConstant = function == sim::Sfpu::Fill;
    // These make zeros of zeros.
    if (llvm::is_contained({sim::Sfpu::RoundBf16, sim::Sfpu::ShiftLeftInt,
                            sim::Sfpu::MaskInt, sim::Sfpu::XorInt},
                           function)) {
      result.height = std::max(read.front().height, read.back().height);
      result.width = std::max(read.front().width, read.back().width);
    }
    tiles[dst] = result;
  }

  void pack(Thread &thread, int64_t dst, Page page) override {
    const Core &core = cores[thread.core];
    Symbol symbol = memories[thread.core].dst[dst];
    if (core.packs != program.buffers[page.buffer].format)
      violate(thread, 5, "the packer is not set to the format of '{0}'",
              getName(page.buffer));
    if (core.masks && symbol.kind != Kind::Reduced)
      violate(thread, 4, "the packer's mask is on, but this is no reduction");
    if (core.packs == sim::Format::I32Twos && symbol.kind == Kind::Sum)
      violate(
          thread, 5,
          "the sum is a sign and a magnitude, but '{0}' holds two's complement",
          getName(page.buffer));
    if (core.accumulates) {
      const Symbol &held = getSlot(thread.core, page).symbol;
      if (program.unit.dst == sim::Format::I32)
        violate(thread, 4, "L1 accumulation is only specified for floats");
      if (sim::isBlockFloat(core.packs))
        violate(thread, 4, "the packer cannot add to block floats");
      if (!held.isContinuedBy(symbol))
        violate(thread, symbol.kind == Kind::Sum && symbol.kBegin > 0 ? 3 : 4,
                "L1 accumulation is on, but the page does not hold this tile's "
                "earlier K blocks");
      symbol.kBegin = held.kBegin;
    } else if (symbol.kBegin > 0) {
      violate(thread, 3, "K tiles from {0} on overwrite those before them",
              symbol.kBegin);
    }
    store(thread, thread.core, page, symbol);
  }

  void clear(Thread &thread, int64_t dst) override {
    memories[thread.core].dst[dst] = {Kind::Zero};
  }

  int64_t inputs;
  llvm::BitVector &dirty;
  /// Where each buffer starts among a core's slots.
  std::vector<int64_t> firstPages;
  std::vector<Memory> memories;
};
} // namespace

std::vector<sim::Fault> tensix::prove(const sim::Program &program,
                                      llvm::BitVector &dirty) {
  Prover prover(program, dirty);
  std::vector<sim::Fault> faults = prover.check();
  for (const llvm::BitVector &pages : prover.stored)
    if (faults.empty() && !pages.all())
      faults.push_back(
          {nullptr, llvm::formatv("breaks invariant 7: page {0} of "
                                  "the output is never stored",
                                  pages.find_first_unset())});
  return faults;
}
