//===- Launch.h - One program, and the tensors that it takes --------------===//

#ifndef LOGOS_TARGET_TENSIX_LAUNCH_H
#define LOGOS_TARGET_TENSIX_LAUNCH_H

#include "logos/Target/Tensix/Workload.h"

namespace logos::tensix {

/// Numbers the tensors on the device.
using TensorId = unsigned;

/// A tensor that has some elements of something. Its path is as in
/// `tensix.view`.
struct Piece {
  TensorId tensor = 0;
  TilesType type;
  std::vector<sim::Strided> path;

  bool operator==(const Piece &) const = default;
};

/// Where one of a workload's inputs comes from.
struct Input {
  static Input of(TensorId tensor, TilesType type) {
    return {type, {{tensor, type}}};
  }

  TilesType type;
  llvm::SmallVector<Piece, 1> pieces;
  /// Set for a view. Otherwise the one piece is read as it is.
  std::optional<mover::Fit> fit;
  /// What a view adds to the reading of each tile.
  int64_t cycles = 0;
  /// In place of pieces: the earlier part of the launch that computes it.
  std::optional<unsigned> statistic;

  bool operator==(const Input &) const = default;
};

struct Launch {
  struct Part {
    Workload workload;
    llvm::SmallVector<Input> inputs;
    /// None for a statistic that only the later parts read.
    std::optional<TensorId> output;
  };

  /// A lone workload that reads whole tensors.
  static Launch of(const Workload &workload);

  /// Whether each core takes 32 rows at a time through all the parts.
  bool isByRows() const;
  bool isStatistic(unsigned part) const;
  /// The inputs whose pieces are the program's first arguments.
  llvm::SmallVector<const Input *> listInputs() const;
  Blocking getGrid() const;
  double getModelledSeconds() const;
  void print(llvm::raw_ostream &os) const;

  /// Only a launch by rows has several.
  llvm::SmallVector<Part, 1> parts;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_LAUNCH_H
