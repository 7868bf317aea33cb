//===- Sampler.h - A few of a program's outputs, bit for bit --------------===//
//
// Runs Workloads on the simulator's arithmetic, with no kernels, cores or
// queues. An output costs only the rows of earlier Plans that it depends on,
// and what was computed is kept until a knob that it depends on changes.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_SAMPLER_H
#define LOGOS_TARGET_TENSIX_SAMPLER_H

#include "logos/Target/Tensix/Agenda.h"

#include <memory>

namespace logos::tensix {

/// Consecutive rows of one tile of a tiled tensor.
struct Patch {
  int64_t batch = 0, row = 0, rows = kTileSide, columnTile = 0;
};

class Sampler {
public:
  /// Runs an op that is marked for the host, on an array for each operand.
  using Host =
      std::function<void(mlir::Operation *, llvm::ArrayRef<void *>, void *)>;

  /// `plans` are those of `function`, and start with their default knobs, for
  /// which `agenda` was made. All must outlive the sampler. Returns null
  /// after an error.
  static std::unique_ptr<Sampler> create(mlir::func::FuncOp function,
                                         llvm::ArrayRef<Plan> plans,
                                         const Agenda &agenda,
                                         llvm::ArrayRef<void *> arguments,
                                         BlockingCache &blockings, Host host);
  ~Sampler();

  /// The knobs must be legal for that Plan's contraction.
  void setKnobs(size_t plan, const Knobs &knobs);

  /// A product in plain f32, which stands for an exact one and is far quicker.
  enum class Ideal {
    Plain,
    /// Each sum is too large by a sixteenth.
    Scaled,
    /// Each is off by a sixteenth of its neighbours' size, up or down.
    Noisy,
  };
  /// Holds until `setKnobs`.
  void idealize(size_t plan, Ideal ideal);

  /// Computes all of each result of the function.
  void run(llvm::ArrayRef<void *> results);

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

  Sampler(const Agenda &agenda, BlockingCache &blockings, Host host);
  mlir::LogicalResult addPlan(Task &task);
  mlir::LogicalResult addHostWork(Task &task, mlir::Operation *op);
  mlir::LogicalResult plan(Task &task, const Knobs &knobs);
  Source *findSource(mlir::Value value);

  void invalidate(Task &changed);

  void gather(Source &source, llvm::ArrayRef<int64_t> positions, size_t bytes,
              int64_t rows, uint8_t *to);
  /// All the elements of a tensor or a scalar of the host.
  void gatherAll(mlir::Value value, uint8_t *to);
  void runOnHost(Task &task);
  void produce(Task &task, const Patch &patch);
  const sim::Tile &load(Input &input, Patch patch);
  void runSteps(Task &task, const TileProgram &program, size_t firstInput,
                const Patch &patch, sim::Tile &carried);
  void multiply(Task &task, const Patch &patch, uint8_t *page);
  void multiplyIdeally(Task &task, const Patch &patch, sim::Tile &dst);
  void reduce(Task &task, const Patch &patch, sim::Tile &dst);

  const Agenda &agenda;
  BlockingCache &blockings;
  Host host;
  mlir::ValueRange returned;
  llvm::DenseMap<mlir::Value, std::unique_ptr<Source>> sources;
  /// One for each Plan, and then the host's other ops.
  std::vector<std::unique_ptr<Task>> tasks;
  /// The same in the order of the program.
  std::vector<Task *> order;
  std::vector<std::optional<size_t>> producers;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_SAMPLER_H
