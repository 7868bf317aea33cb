//===- Backend.h - What a target gives the driver -------------------------===//
//
// A target is one `Backend`, which `registerTarget` makes known by name. The
// driver and the tuning tools reach it only through these hooks.
//
// A hook that is given a job reports trouble through MLIR's diagnostics:
// errors, and also the remarks and warnings that the user should see.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_DRIVER_BACKEND_H
#define LOGOS_DRIVER_BACKEND_H

#include "logos/Analysis/Plan.h"
#include "logos/Driver/Budget.h"
#include "logos/Driver/Kernel.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace logos {

class Backend;
class ImageReader;

/// One compilation.
struct Job {
  const Backend &backend;
  /// The back end's own copy. The entry is its only public function, and the
  /// stationary arguments are marked.
  mutable mlir::ModuleOp module;
  const Program &program;
  /// Its stationary arguments exist, ascend, and are not repeated.
  const CompileOptions &options;
  /// If set, `Backend::compile` also prints its final code here.
  llvm::raw_ostream *finalCode = nullptr;

  mlir::func::FuncOp getEntry() const;
  /// For what is wrong with the request, and not with a place in the program.
  mlir::InFlightDiagnostic emitError() const;
};

/// A file that `logos-compile` writes.
struct OutputFile {
  std::string name, contents;
};

/// One search for the knobs that meet an error budget.
struct SearchJob {
  const Program &program;
  const CompileOptions &options;
  llvm::ArrayRef<void *> arguments;
  /// The results in float64.
  llvm::ArrayRef<Array> exact;
  Budget budget;
  /// Compiles and runs the whole program with knobs for each contraction, or
  /// with none, and returns its distance, as the budget measures it.
  llvm::function_ref<llvm::Expected<double>(llvm::ArrayRef<Knobs>)> confirm;
  /// Takes the share of the search that is done.
  llvm::function_ref<void(double)> progress;
  /// The back end may estimate here what each contraction of its choice adds to
  /// the square of the distance.
  std::vector<double> &variances;
};

/// What the driver needs to know of a target.
struct TargetInfo {
  /// As `--target` spells it.
  llvm::StringRef name;
  /// The owner of its knobs in Knobs.def, if it has any.
  llvm::StringRef knobOwner;
  /// The architectures that `--arch` may name.
  llvm::ArrayRef<llvm::StringRef> archs;
  /// The target that gives its results on a machine that lacks it, if any.
  llvm::StringRef standIn;
  /// Whether results are checked against it. It then uses no Plan and no knob.
  bool isOracle = false;
  /// Whether its kernels share their work among `CompileOptions::threads`.
  bool hasThreads = false;
  /// Whether it runs in a simulator, which uses those threads.
  bool isSimulated = false;
  /// Whether its knobs trade accuracy for time, and it warns where they do.
  bool tradesAccuracy = false;
  /// Whether one compilation serves all the `?` extents within their bounds.
  bool followsBounds = false;
  /// Whether `writeFiles` also takes a `?` that has no bound.
  bool loopsOverExtents = false;
};

/// It has no state that changes, since any number of threads use it at once.
class Backend {
public:
  explicit Backend(TargetInfo info) : info(info) {}
  virtual ~Backend() = default;

  const TargetInfo info;

  /// Its own dialects, and its passes and pipelines by name.
  virtual void registerDialects(mlir::DialectRegistry &registry) const {}
  virtual void registerPasses() const {}

  /// Adds the passes after which Plans exist, and every knob stands in the IR.
  /// By default that is `buildFrontPipeline`.
  virtual void buildPlanningPipeline(mlir::OpPassManager &pm,
                                     const CompileOptions &options) const;
  /// Adds what it has decided to a description that lists the contractions. By
  /// default it prints the Plans.
  virtual mlir::LogicalResult describe(const Job &job,
                                       llvm::ArrayRef<Plan> plans,
                                       Description &description) const;
  /// For a description that `isRewritten`: adds the passes that turn the
  /// planned module into the nests that it is to compute.
  virtual void buildRewritingPipeline(mlir::OpPassManager &pm) const {}
  /// Compiles a module that has been planned. Returns null after an error.
  virtual std::unique_ptr<Artifact> compile(const Job &job,
                                            llvm::ArrayRef<Plan> plans,
                                            Description &description) const = 0;
  /// Makes the files of `logos-compile`, from a module that it is to plan with
  /// `planModule`. By default the target has none, which is an error.
  virtual mlir::LogicalResult writeFiles(const Job &job,
                                         Description &description,
                                         std::vector<OutputFile> &files) const;

  /// Reads what `Artifact::write` wrote. The result may view the image.
  virtual std::unique_ptr<Artifact> readArtifact(ImageReader &reader) const {
    return nullptr;
  }
  /// All about this machine that compiling with `options` depends on.
  virtual std::string describeHost(const CompileOptions &options) const {
    return "";
  }
  /// If it has tiers, those that this machine runs. The best is last.
  virtual std::vector<Tier> listHostTiers() const { return {}; }

  /// The variations of `options` that `--sweep` runs; by default, only those.
  /// With `fixesThreads`, the user has chosen the number of threads.
  virtual llvm::Expected<std::vector<CompileOptions>>
  listTrials(const Program &program, const CompileOptions &options,
             bool fixesThreads) const;
  /// Confirms candidates, of which the last to meet the budget is the fastest.
  /// By default the only one is the program as it is.
  virtual llvm::Error search(const SearchJob &job) const;

  /// Whether `module` holds this target's generated code, and not a source.
  virtual bool isLowered(mlir::ModuleOp module) const { return false; }
  /// Replaces the values that it cannot take in a seeded argument.
  virtual void restrictSeeded(Array &argument) const {}
  /// Runs the program for about `seconds`, and prints where its time goes, if
  /// the target can tell.
  virtual llvm::Error
  printProfile(const Program &program, const CompileOptions &options,
               llvm::ArrayRef<void *> arguments, llvm::ArrayRef<void *> results,
               double seconds, llvm::raw_ostream &out) const;
};

//===----------------------------------------------------------------------===//
// The registry
//===----------------------------------------------------------------------===//

/// Makes a target known to `parseSettings` by its name, and returns its value
/// for `CompileOptions::target`. No other thread may be using the driver.
llvm::Expected<Target> registerTarget(std::unique_ptr<Backend> backend);

/// Every target's back end, at the position of its `Target`.
llvm::ArrayRef<std::unique_ptr<Backend>> getBackends();
const Backend &getBackend(Target target);
/// The target of this name, where case, `_` and `-` are ignored.
std::optional<Target> findTarget(llvm::StringRef name);
/// The target that results are checked against.
Target getOracle();

/// Those that Logos comes with. lib/Target/Builtin defines it.
std::vector<std::unique_ptr<Backend>> createBuiltinBackends();

//===----------------------------------------------------------------------===//
// The steps of a compilation
//===----------------------------------------------------------------------===//

/// Checks the options, and calls `action` with the job that they ask for. Its
/// remarks go to `description`.
llvm::Error withJob(const Program &program, CompileOptions options,
                    Description &description,
                    llvm::function_ref<mlir::LogicalResult(Job)> action);

/// Runs the target's planning pipeline, and describes what it decided.
mlir::FailureOr<std::vector<Plan>> planModule(const Job &job,
                                              Description &description);

/// Plans the module and compiles it. Returns null after an error.
std::unique_ptr<Artifact> compileModule(const Job &job,
                                        Description &description);

/// Runs the passes that `build` adds, and verifies after each.
mlir::LogicalResult
runPipeline(mlir::ModuleOp module,
            llvm::function_ref<void(mlir::OpPassManager &)> build);

/// The same for the passes that generate code. Verifying after each would take
/// a third of the time, so only the result is verified.
mlir::LogicalResult
runCodegenPipeline(mlir::ModuleOp module,
                   llvm::function_ref<void(mlir::OpPassManager &)> build);

} // namespace logos

#endif // LOGOS_DRIVER_BACKEND_H
