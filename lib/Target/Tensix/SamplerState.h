//===- SamplerState.h - What a Sampler has computed so far ----------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_SAMPLERSTATE_H
#define LOGOS_LIB_TARGET_TENSIX_SAMPLERSTATE_H

#include "logos/Target/Tensix/Sampler.h"

#include "llvm/ADT/BitVector.h"

#include <cstring>
#include <unordered_map>

namespace logos::tensix {

/// An array of the host: an argument, a constant or a Plan's result.
struct Sampler::Source {
  /// Null if `owned` holds the bytes, which then repeat.
  const char *borrowed = nullptr;
  std::string owned;
  /// Of a Plan's result: its Plan, and each element's strip, or -1 where it
  /// writes none. That element is then zero, or that of `destination`.
  Task *producer = nullptr;
  std::vector<int64_t> strips;
  Source *destination = nullptr;

  /// The source that has the element at `position`.
  Source *find(int64_t position) {
    Source *source = this;
    while (source->destination && source->strips[position] < 0)
      source = source->destination;
    return source;
  }

  void read(int64_t position, size_t bytes, uint8_t *to) const {
    size_t at = position * bytes;
    if (borrowed || at + bytes <= owned.size()) {
      const char *from = (borrowed ? borrowed : owned.data()) + at;
      bytes == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, bytes);
      return;
    }
    for (size_t i = 0; i < bytes; ++i)
      to[i] = owned[(at + i) % owned.size()];
  }
};

/// An operand in one format, with the patches of it that have been read.
struct Sampler::Input {
  TiledTensor tensor;
  Source *source = nullptr;
  Source constant;
  mlir::Type element;
  /// Set for a side of a product, which is cut to fit Src beside this Dst.
  std::optional<Format> dst;
  bool transposed = false;
  /// Whether the device's packer gives it its format, and not the host.
  bool isPacked = false;
  std::unordered_map<int64_t, sim::Tile> patches;
};

/// A Plan. A strip of its result is one row of one tile, or all that the host
/// computes.
struct Sampler::Task {
  Plan plan;
  Workload workload;
  std::optional<Ideal> ideal;
  /// If set, the host runs it, and the workload is not used.
  mlir::Operation *hostOp = nullptr;
  llvm::SmallVector<Source *> hostOperands;
  Source *result = nullptr;
  llvm::BitVector doneStrips;
  /// Each operand in every form that some knobs have given it, and now.
  std::map<std::tuple<size_t, Format, Format, bool>, Input> forms;
  llvm::SmallVector<Input *> inputs;
};

int64_t getStrip(const sim::TensorType &type, int64_t batch, int64_t row,
                 int64_t columnTile);

/// The part of a patch that is not padding, as a tensor of its own.
sim::TensorType clipPatch(const sim::TensorType &type, const Patch &patch);

/// Where the elements of that part are in the host's tensor.
std::vector<int64_t> locatePatch(const TiledTensor &tensor, const Patch &patch);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_SAMPLERSTATE_H
