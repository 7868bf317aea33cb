//===- Residents.h - Which values are on the device, and how --------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_RESIDENTS_H
#define LOGOS_LIB_TARGET_TENSIX_RESIDENTS_H

#include "logos/Target/Tensix/Agenda.h"

namespace logos::tensix {

/// Adds the steps that bring each tensor where it is wanted, in its format.
class Residents {
public:
  explicit Residents(std::vector<Agenda::Step> &steps) : steps(steps) {}

  /// The Plan that the following steps are for.
  const Plan *current = nullptr;
  /// The values that depend only on constants and stationary arguments.
  llvm::DenseSet<mlir::Value> early;

  /// Gives each part that `writes` an output, and adds the launch.
  void launch(Launch &launch, llvm::ArrayRef<bool> writes);
  /// Notes that `pieces` are what the nest of `plan` writes of `value`.
  void write(const Plan &plan, mlir::Value value, llvm::ArrayRef<Piece> pieces);
  /// Notes the result of a Plan that only moves, with no launch if it can.
  void move(const Workload &workload, mlir::Value value);
  /// Makes sure that the host has `value`.
  void download(mlir::Value value);

  /// How `wanted` would be read on the device, in the format that it has there.
  /// Nothing if it comes from the host.
  std::optional<Input> find(const TiledTensor &wanted, bool needsZeros);
  /// The same in the wanted format, wherever it is. With `needsZeros`, its
  /// padding would enter a result.
  Input supply(const TiledTensor &wanted, bool needsZeros);
  /// Of `value`: the pieces on the device, if any.
  llvm::ArrayRef<Piece> getPieces(mlir::Value value) const;

private:
  struct Resident {
    const Plan *plan = nullptr;
    /// In the order of their writing. A path starts at a position of the value.
    llvm::SmallVector<Piece, 1> pieces;
    /// The host's tensor with the other elements, unless those are zero.
    mlir::Value base;
    bool isWhole = false, isDownloaded = false;
    /// The same elements as a few pieces, with no base.
    llvm::SmallVector<Piece, 1> readable;
  };
  struct Tensor {
    bool isEarly = false, isPaddedWithZeros = false;
  };
  using Key = std::tuple<const void *, const void *, int64_t,
                         std::vector<int64_t>, std::vector<int64_t>, bool>;

  Resident *findResident(mlir::Value value);
  llvm::ArrayRef<Piece> makeReadable(mlir::Value value, Resident &resident);
  Input view(const TiledTensor &wanted, llvm::ArrayRef<Piece> pieces,
             bool needsZeros);
  Input upload(const TiledTensor &wanted);
  /// Launches a program that writes `input` in `format`.
  Input rewrite(const Input &input, Format format);

  std::vector<Agenda::Step> &steps;
  std::vector<Tensor> tensors;
  llvm::DenseMap<mlir::Value, Resident> residents;
  std::map<Key, Input> supplied;
  /// The views so far, with other numbers for their tensors.
  std::vector<Input> surveyed;
};

/// Makes the maker of a tensor write the format that its one reader converts it
/// to, and drops that conversion.
void foldConversions(Agenda &agenda);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_RESIDENTS_H
