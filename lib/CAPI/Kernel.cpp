//===- Kernel.cpp - Compiles and runs a program from C --------------------===//

#include "logos-c/Kernel.h"

#include "Errors.h"
#include "Options.h"
#include "logos/Driver/Arguments.h"
#include "logos/Driver/Compiling.h"
#include "logos/Driver/Kernel.h"
#include "logos/Support/Errors.h"

using namespace mlir;
using namespace logos;

LogosOptions *logosOptionsCreate() { return new LogosOptions; }

void logosOptionsDestroy(LogosOptions *options) { delete options; }

void logosOptionsSet(LogosOptions *options, const char *name,
                     const char *value) {
  options->settings[name] = StringRef(value);
}

void logosOptionsSetEntry(LogosOptions *options, const char *name) {
  options->entry = StringRef(name);
}

void logosOptionsAddStationary(LogosOptions *options, unsigned position) {
  options->stationary.push_back(position);
}

void logosOptionsAddExtent(LogosOptions *options, int64_t extent) {
  options->extents.push_back(extent);
}

struct LogosKernel {
  LogosKernel(Kernel compiled, ArrayRef<unsigned> stationary)
      : kernel(std::move(compiled)), explanation(kernel.explain()),
        arguments(describe(kernel.getSignature().arguments)),
        results(describe(kernel.getSignature().results)),
        copies(arguments.size()), isPrepared(stationary.empty()) {
    for (unsigned position : stationary)
      arguments[position].stationary = true;
  }

  static std::vector<LogosArrayType> describe(ArrayRef<ArrayType> types) {
    std::vector<LogosArrayType> described;
    for (const ArrayType &type : types)
      described.push_back({type.element.name.c_str(), type.shape.size(),
                           type.shape.data(), type.getByteSize(),
                           type.writable});
    return described;
  }

  Kernel kernel;
  std::string explanation;
  std::vector<LogosArrayType> arguments, results;
  /// The stationary arguments, on a target that does not pack them.
  std::vector<Buffer> copies;
  bool isPrepared;
};

static llvm::Expected<LogosKernel *> compileKernel(StringRef source,
                                                   const LogosOptions &given) {
  Compiling compiling;
  if (llvm::Error error = compiling.check())
    return error;
  llvm::Expected<CompileOptions> options = parseSettings(given.settings);
  if (!options)
    return options.takeError();
  // The lexer needs a final null, and bytecode its alignment, as a copy has.
  llvm::Expected<Program> program = Program::parse(
      llvm::MemoryBuffer::getMemBufferCopy(source, "<source>"), given.entry);
  if (!program)
    return program.takeError();
  llvm::Expected<Program> sized =
      specializeToRequest(*program, given.extents, {});
  if (!sized)
    return sized.takeError();
  options->stationary = given.stationary;
  llvm::append_range(options->stationary, program->getMarkedStationary());
  llvm::Expected<Kernel> kernel = Kernel::compile(*sized, *options);
  if (!kernel)
    return kernel.takeError();
  return new LogosKernel(std::move(*kernel), options->stationary);
}

LogosError *logosKernelCompile(const char *source, size_t size,
                               const LogosOptions *options,
                               LogosKernel **result) {
  return capi::toC(
      compileKernel({source, size}, options ? *options : LogosOptions())
          .moveInto(*result));
}

void logosKernelDestroy(LogosKernel *kernel) { delete kernel; }

size_t logosKernelGetNumArguments(const LogosKernel *kernel) {
  return kernel->arguments.size();
}

size_t logosKernelGetNumResults(const LogosKernel *kernel) {
  return kernel->results.size();
}

const LogosArrayType *logosKernelGetArgument(const LogosKernel *kernel,
                                             size_t position) {
  return position < kernel->arguments.size() ? &kernel->arguments[position]
                                             : nullptr;
}

const LogosArrayType *logosKernelGetResult(const LogosKernel *kernel,
                                           size_t position) {
  return position < kernel->results.size() ? &kernel->results[position]
                                           : nullptr;
}

const char *logosKernelExplain(const LogosKernel *kernel) {
  return kernel->explanation.c_str();
}

/// Checks that there is a pointer for each of `types`, and copies those of the
/// stationary arrays, or else those of the others.
static llvm::Error takePointers(StringRef kind, ArrayRef<LogosArrayType> types,
                                const void *const *given, size_t count,
                                bool stationary,
                                SmallVectorImpl<void *> &pointers) {
  if (count != types.size())
    return makeError("expected {0} {1}(s), got {2}", types.size(), kind, count);
  pointers.resize(count);
  for (auto [index, type] : llvm::enumerate(types)) {
    if (type.stationary != stationary || type.bytes == 0)
      continue;
    if (!given || !given[index])
      return makeError("{0} {1} is null", kind, index);
    pointers[index] = const_cast<void *>(given[index]);
  }
  return llvm::Error::success();
}

static llvm::Error prepareKernel(LogosKernel &self,
                                 const void *const *arguments, size_t count) {
  SmallVector<void *> pointers;
  if (llvm::Error error = takePointers("argument", self.arguments, arguments,
                                       count, /*stationary=*/true, pointers))
    return error;
  self.isPrepared = false;
  for (auto [type, pointer, copy] :
       llvm::zip_equal(self.arguments, pointers, self.copies)) {
    if (!type.stationary || self.kernel.packsStationary())
      continue;
    if (llvm::Error error = Buffer::allocate(type.bytes).moveInto(copy))
      return error;
    std::copy_n(static_cast<const uint8_t *>(pointer), type.bytes, copy.data());
  }
  if (llvm::Error error = self.kernel.prepare(pointers))
    return error;
  self.isPrepared = true;
  return llvm::Error::success();
}

LogosError *logosKernelPrepare(LogosKernel *kernel,
                               const void *const *arguments,
                               size_t numArguments) {
  return capi::toC(prepareKernel(*kernel, arguments, numArguments));
}

LogosError *logosKernelRun(const LogosKernel *kernel,
                           const void *const *arguments, size_t numArguments,
                           void *const *results, size_t numResults) {
  if (!kernel->isPrepared)
    return capi::toC(
        makeError("the stationary arguments have not been prepared"));
  SmallVector<void *, 16> inputs, outputs;
  if (llvm::Error error =
          takePointers("argument", kernel->arguments, arguments, numArguments,
                       /*stationary=*/false, inputs))
    return capi::toC(std::move(error));
  if (llvm::Error error =
          takePointers("result", kernel->results, results, numResults,
                       /*stationary=*/false, outputs))
    return capi::toC(std::move(error));
  for (auto [input, copy] : llvm::zip_equal(inputs, kernel->copies))
    if (copy.data())
      input = copy.data();
  return capi::toC(kernel->kernel.run(inputs, outputs));
}
