//===- Profile.cpp - Where a program's time goes on the CPU ---------------===//

#include "Profile.h"

#include "ChipCode.h"

#include "logos/Driver/Ranks.h"
#include "logos/Support/Array.h"
#include "logos/Support/Timing.h"
#include "logos/Target/CPU/Backend/Backend.h"
#include "logos/Target/LLVM/HostCode.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace logos;

namespace {
/// The calls that have one description.
struct ProfileEntry {
  std::string kernel;
  unsigned line = 0;
  int64_t calls = 0;
  double operations = 0;
  /// Of the current run, and the least of any.
  double seconds = 0, least = std::numeric_limits<double>::infinity();
};

class Profiler {
public:
  /// Brackets each call that `entry` makes to a function of its module.
  void instrument(LLVM::LLVMFuncOp entry);
  llvm::Error measure(function_ref<llvm::Error()> run, double seconds);
  /// Compiles the program with those brackets, and measures it.
  llvm::Error profile(const Program &program, const CompileOptions &options,
                      ArrayRef<void *> arguments, ArrayRef<void *> results,
                      double seconds);
  void print(raw_ostream &out);
  std::vector<double> getContractionSeconds() const;

  /// Whether each contraction has an entry of its own, and nothing else has
  /// one.
  bool separatesContractions = false;

private:
  /// Charges the time since the last call to the current entry, and moves on.
  static void enter(Profiler *self, int64_t number) {
    self->entries[self->current].seconds +=
        std::exchange(self->stopwatch, {}).seconds();
    self->current = number;
  }
  void insertEnter(OpBuilder &b, Location loc, int64_t number);

  std::vector<ProfileEntry> entries{{.kernel = "outside kernels"}};
  int64_t current = 0;
  Stopwatch stopwatch;
};
} // namespace

void Profiler::insertEnter(OpBuilder &b, Location loc, int64_t number) {
  Type pointer = b.getType<LLVM::LLVMPointerType>(), word = b.getI64Type();
  auto constant = [&](int64_t value) -> Value {
    return LLVM::ConstantOp::create(b, loc, word, value);
  };
  auto address = [&](auto *of) -> Value {
    return LLVM::IntToPtrOp::create(b, loc, pointer,
                                    constant(reinterpret_cast<intptr_t>(of)));
  };
  LLVM::CallOp::create(
      b, loc,
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                  {pointer, word}),
      ValueRange{address(&enter), address(this), constant(number)});
}

void Profiler::instrument(LLVM::LLVMFuncOp entry) {
  SmallVector<LLVM::CallOp> calls;
  entry.walk([&](LLVM::CallOp call) { calls.push_back(call); });
  llvm::StringMap<int64_t> numbers;
  for (LLVM::CallOp call : calls) {
    auto bracket = [&](int64_t number) {
      OpBuilder b(call);
      insertEnter(b, call.getLoc(), number);
      b.setInsertionPointAfter(call);
      insertEnter(b, call.getLoc(), 0);
    };
    if (separatesContractions) {
      if (auto mark =
              call.getLoc()->findInstanceOf<FusedLocWith<IntegerAttr>>())
        bracket(mark.getMetadata().getInt() + 1);
      continue;
    }
    auto label = call.getLoc()->findInstanceOf<FusedLocWith<DictionaryAttr>>();
    auto kernel = label ? label.getMetadata().getAs<StringAttr>(abi::kKernelKey)
                        : nullptr;
    StringRef callee = call.getCallee().value_or("");
    if (!kernel && !callee.starts_with("linalg."))
      continue;
    std::string name = kernel ? kernel.str() : ("plain loops, " + callee).str();
    auto [number, isNew] = numbers.try_emplace(name, entries.size());
    if (auto place = call.getLoc()->findInstanceOf<FileLineColLoc>(); isNew)
      entries.push_back({name, place ? place.getLine() : 0});
    ProfileEntry &each = entries[number->second];
    ++each.calls;
    if (auto count =
            kernel ? label.getMetadata().getAs<FloatAttr>(abi::kOperationsKey)
                   : nullptr)
      each.operations += count.getValueAsDouble();
    bracket(number->second);
  }
}

llvm::Error Profiler::measure(function_ref<llvm::Error()> run, double seconds) {
  // The first run also faults in its memory.
  constexpr int kLeastRuns = 3;
  Stopwatch total;
  for (int i = 0; adoptChoice(i < kLeastRuns || total.seconds() < seconds);
       ++i) {
    stopwatch = {};
    if (llvm::Error error = run())
      return error;
    enter(this, 0);
    for (ProfileEntry &each : entries)
      each.least = std::min(each.least, std::exchange(each.seconds, 0));
  }
  return llvm::Error::success();
}

void Profiler::print(raw_ostream &out) {
  std::ranges::sort(entries, std::greater(), &ProfileEntry::least);
  double total = 0;
  for (const ProfileEntry &each : entries)
    total += each.least;
  out << "where the time goes (measured)\n"
         "        ms   share  calls    Gop/s    line  kernel\n";
  auto orBlank = [](double number) {
    return number > 0 ? llvm::formatv("{0:f0}", number).str() : "";
  };
  for (const ProfileEntry &each : entries)
    out << llvm::formatv("{0,10:f3} {1,7:p1} {2,6} {3,8} {4,7}  {5}\n",
                         each.least * 1e3, each.least / total,
                         orBlank(double(each.calls)),
                         orBlank(each.operations / each.least * 1e-9),
                         orBlank(each.line), each.kernel);
}

std::vector<double> Profiler::getContractionSeconds() const {
  std::vector<double> seconds;
  for (const ProfileEntry &each : llvm::drop_begin(entries))
    seconds.push_back(each.least);
  return seconds;
}

llvm::Error Profiler::profile(const Program &program,
                              const CompileOptions &options,
                              ArrayRef<void *> arguments,
                              ArrayRef<void *> results, double seconds) {
  Description description;
  std::unique_ptr<Runnable> code;
  auto load = [&](const Job &job) -> LogicalResult {
    FailureOr<std::vector<Plan>> plans = planModule(job, description);
    if (failed(plans))
      return failure();
    // A nest's location passes to all that is made for it.
    if (separatesContractions)
      for (const ContractionSite &site : listContractions(job.module, *plans)) {
        Builder b(site.op);
        Operation *parent = site.op->getParentOp();
        Location marked =
            b.getFusedLoc({site.op->getLoc()},
                          b.getI64IntegerAttr(int64_t(entries.size()) - 1));
        site.op->setLoc(marked);
        if (isa<plan::KernelOp>(parent))
          parent->setLoc(marked);
        entries.emplace_back();
      }
    if (failed(lowerForHost(job, *plans)))
      return failure();
    instrument(job.module.lookupSymbol<LLVM::LLVMFuncOp>(
        abi::getExportedName(program.getEntry())));
    std::unique_ptr<Artifact> artifact =
        callWithRanks(compileHostCode(job), job, description);
    if (!artifact)
      return failure();
    if (llvm::Error error = artifact->load().moveInto(code))
      return job.emitError() << llvm::toString(std::move(error));
    return success();
  };
  if (llvm::Error error = withJob(program, options, description, load))
    return error;
  if (llvm::Error error = code->prepare(arguments))
    return error;
  return measure([&] { return code->run(arguments, results); }, seconds);
}

llvm::Error logos::profileKernels(const Program &program,
                                  const CompileOptions &options,
                                  ArrayRef<void *> arguments,
                                  ArrayRef<void *> results, double seconds,
                                  raw_ostream &out) {
  Profiler profiler;
  if (llvm::Error error =
          profiler.profile(program, options, arguments, results, seconds))
    return error;
  profiler.print(out);
  return llvm::Error::success();
}

llvm::Expected<std::vector<double>>
logos::timeContractions(const Program &program, const CompileOptions &options,
                        ArrayRef<void *> arguments) {
  constexpr double kSeconds = 0.1;
  auto results = allocateArrays(program.getSignature().results);
  if (!results)
    return results.takeError();
  Profiler profiler;
  profiler.separatesContractions = true;
  if (llvm::Error error = profiler.profile(program, options, arguments,
                                           getPointers(*results), kSeconds))
    return error;
  return profiler.getContractionSeconds();
}
