//===- ChainBuilder.h - The stream ops of one chain -----------------------===//
//
// Back ends choose their own tiles, so the mappings here are the plainest that
// the rules allow: one slice, one row, and one live lane after a contraction.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_CONVERSION_LINALGTOLOGOS_CHAINBUILDER_H
#define LOGOS_LIB_CONVERSION_LINALGTOLOGOS_CHAINBUILDER_H

#include "Layouts.h"

#include "logos/Dialect/Logos/IR/Knobs.h"

namespace logos::from_linalg {

/// Gathers scalar ops into the region of the next vector_map, and builds the
/// stream ops around them. Scalars may have any type: a stream's are i32 or
/// f32, and are narrowed on their way into the region and widened on their way
/// out.
class ChainBuilder {
public:
  /// `time` is the digits that the chain starts with.
  ChainBuilder(mlir::ImplicitLocOpBuilder &b, AxesAttr axes, Mapping time)
      : b(b), scalars(b.getLoc(), b.getContext()), axes(axes),
        time(std::move(time)) {}

  /// Starts the stream from `view`, and returns its element as `type`.
  mlir::Value startReading(const View &view, mlir::Type type);

  struct Side {
    View view;
    int64_t zeroPoint = 0;
  };
  /// Starts the stream with a contraction over `summed`, and returns its sum.
  mlir::Value startContracting(const Side &input, const Side &weights,
                               llvm::ArrayRef<Mapping> summed, Product product,
                               const Knobs &knobs);

  /// The element of `view` that goes with the stream's, as `type`.
  mlir::Value read(const View &view, mlir::Type type);
  /// Folds `term`, an i32 or f32, over the digits that `kept` lacks. Earlier
  /// scalars cannot be used afterwards.
  mlir::Value reduce(mlir::Value term, ReduceKind kind, const Mapping &kept,
                     const Knobs &knobs);
  /// Ends the chain: `element` at each position of `layout`.
  mlir::Value finish(mlir::Value element, const Mapping &layout,
                     mlir::Type type);

  /// A scalar as its accumulator type, and back.
  mlir::Value widen(mlir::Value scalar);
  mlir::Value narrow(mlir::Value scalar, mlir::Type type);

  /// Inserts into the region that is being gathered.
  mlir::ImplicitLocOpBuilder &getScalarBuilder() { return scalars; }

private:
  mlir::Value toDm(const View &view);
  mlir::Value fetch(mlir::Value dm, const Mapping &steps, const Mapping &packet,
                    mlir::Type type, int64_t zeroPoint = 0);
  /// Begins a region, and returns its argument for the stream's element.
  mlir::Value openRegion(mlir::Type type);
  /// Makes the stream that of `element`, in a vector_map if it is not already.
  void closeRegion(mlir::Value element);
  void enterVectorEngine();
  /// Narrows a value that was widened from `type`, and so loses nothing.
  mlir::Value restore(mlir::Value wide, mlir::Type type);

  mlir::ImplicitLocOpBuilder &b;
  mlir::ImplicitLocOpBuilder scalars;
  AxesAttr axes;
  Mapping time;
  /// A dm value, until something needs it as a stream.
  mlir::Value stream;

  std::unique_ptr<mlir::Block> region;
  /// One for each argument of the region but the first.
  llvm::SmallVector<View, 0> registers;
  /// The wide value behind each that `restore` made.
  llvm::DenseMap<mlir::Value, mlir::Value> restored;
};

} // namespace logos::from_linalg

#endif // LOGOS_LIB_CONVERSION_LINALGTOLOGOS_CHAINBUILDER_H
