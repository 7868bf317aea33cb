//===- Sampler.h - A few of a program's outputs, bit for bit --------------===//
//
// Runs Workloads on the simulator's arithmetic, with no kernels, cores or
// queues. An output costs only the rows of earlier Plans that it depends on,
// and what was computed is kept until a knob that it depends on changes.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_SAMPLER_H
#define LOGOS_TARGET_TENSIX_SAMPLER_H

#include "logos/Target/Tensix/Workload.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <memory>

namespace logos::tensix {

/// Consecutive rows of one tile of a tiled tensor.
struct Patch {
  int64_t batch = 0, row = 0, rows = kTileSide, columnTile = 0;
};

class Sampler {
public:
  /// `plans` are those of `function`, and start with their default knobs. All
  /// three others must outlive the sampler. Returns null after an error.
  static std::unique_ptr<Sampler> create(mlir::func::FuncOp function,
                                         llvm::ArrayRef<Plan> plans,
                                         llvm::ArrayRef<void *> arguments,
                                         BlockingCache &blockings);
  ~Sampler();

  /// The knobs must be legal for that Plan's contraction.
  void setKnobs(size_t plan, const Knobs &knobs);

  /// The Plan that computes all of a result of the function, if one does.
  std::optional<size_t> findProducer(size_t result) const;
  /// The tiles of a Plan's result.
  std::vector<Patch> listTiles(size_t plan) const;
  /// The row-major positions, in the host's tensor, of a patch of that result.
  std::vector<int64_t> getPositions(size_t plan, const Patch &patch) const;
  /// The values at those positions.
  std::vector<double> compute(size_t plan, const Patch &patch);

  /// The tile products in a whole run, counting each other tile as one.
  int64_t countWork() const;

private:
  struct Source;
  struct Input;
  struct Task;

  explicit Sampler(BlockingCache &blockings);
  mlir::LogicalResult plan(Task &task, const Knobs &knobs);
  Source *findSource(mlir::Value value);

  void produce(Task &task, const Patch &patch);
  const sim::Tile &load(Input &input, Patch patch);
  void runSteps(Task &task, const TileProgram &program, size_t firstInput,
                const Patch &patch, sim::Tile &carried);
  void multiply(Task &task, const Patch &patch, uint8_t *page);
  void reduce(Task &task, const Patch &patch, sim::Tile &dst);

  BlockingCache &blockings;
  llvm::DenseMap<mlir::Value, std::unique_ptr<Source>> sources;
  std::vector<std::unique_ptr<Task>> tasks;
  std::vector<std::optional<size_t>> producers;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_SAMPLER_H
