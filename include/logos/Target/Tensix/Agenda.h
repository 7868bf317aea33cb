//===- Agenda.h - The launches and transfers of a function ----------------===//
//
// A result stays on the device as the pieces that were written, and its readers
// view those. It comes to the host only if the host needs it.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_AGENDA_H
#define LOGOS_TARGET_TENSIX_AGENDA_H

#include "logos/Target/Tensix/Launch.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <deque>

namespace logos::tensix {

/// What the time of a contraction depends on besides its knobs.
struct Surroundings {
  enum class Supply {
    /// It is uploaded before the run.
    Early,
    Uploaded,
    /// A launch makes it before the run.
    MadeEarly,
    /// It is on the device, where another format takes a launch.
    Converted,
    /// Its maker can write bf16 instead, or else any format.
    RoundedByMaker,
    ConvertedByMaker,
  };
  struct Source {
    Supply supply = Supply::Early;
    Format stored = Format::F32;
    bool isOnDevice() const { return supply > Supply::Uploaded; }
  };

  /// Of the product, and of bringing its inputs in the formats that it wants.
  double getModelledSeconds(const Workload &workload) const;

  Arrangement arrangement;
  /// One for each input.
  std::vector<Source> sources;
};

struct Agenda {
  struct Upload {
    TiledTensor view;
    TensorId tensor = 0;
  };
  /// Writes the pieces, whose paths have one entry, over `base` or over zeros.
  struct Download {
    mlir::Value value, base;
    llvm::SmallVector<Piece, 1> pieces;
  };
  struct Step {
    /// The nest that it comes before.
    mlir::Operation *anchor = nullptr;
    /// Whether it reads only constants and stationary arguments.
    bool isEarly = false;
    std::variant<Upload, Launch, Download> action;

    double getModelledSeconds() const;
  };

  /// `plans` has those of the function, and must outlive the result. Reports
  /// why, if Tensix cannot run it.
  static mlir::FailureOr<Agenda> get(mlir::func::FuncOp function,
                                     llvm::ArrayRef<Plan> plans);

  /// Of the steps of one run.
  double getModelledSeconds() const;
  Tolerance getTolerance() const;
  /// Prints each Plan with its place and its steps, and then the totals.
  void print(llvm::raw_ostream &os, llvm::ArrayRef<Plan> plans) const;

  std::vector<Step> steps;
  /// For the nest of each contraction.
  llvm::DenseMap<mlir::Operation *, Surroundings> surroundings;
  /// Plans whose loops were cut for a launch by rows. Workloads point to them.
  std::shared_ptr<std::deque<Plan>> cutPlans;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_AGENDA_H
