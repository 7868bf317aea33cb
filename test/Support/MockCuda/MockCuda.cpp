//===- MockCuda.cpp - A libcuda.so.1 whose GPU is the emulator ------------===//
//
// It cannot run PTX. It runs the bitcode that the PTX was made from, and so
// tests everything on the host's side of the driver. Work on a stream runs only
// once something waits for that stream, so a missing wait shows. The
// environment sets
//
//   MOCK_CUDA_KERNELS  a folder with a NAME.ptx for each module that is loaded,
//                      and a NAME.mlir that holds its bitcode;
//   MOCK_CUDA_FAIL     a function that is to fail;
//   MOCK_CUDA_MAJOR    the GPU's major version, if not 9.
//
//===----------------------------------------------------------------------===//

#include "cuda.h"

#include "logos/Pipelines/Registration.h"
#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/CUDA/Backend/Emulation.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

#include <list>

using namespace logos::cuda;
using llvm::sys::Process;

namespace {
using Work = std::vector<std::function<void()>>;

struct MockGpu {
  /// Kernels are named by their file, and then by themselves.
  std::map<std::string, std::string> filesByPtx;
  emulator::Code code;
  std::unique_ptr<Device> device;
  std::map<CUdeviceptr, size_t> allocations;
  std::map<CUstream, Work> queued;
  /// The stream that is being captured, if any, and the graphs so far.
  CUstream capturing = nullptr;
  std::list<Work> graphs;
  int retains = 0, modules = 0;
};
} // namespace

static MockGpu *mock = nullptr;
static thread_local int currentContexts = 0;
static thread_local std::string lastError;

static CUresult refuse(std::string reason) {
  lastError = std::move(reason);
  return CUDA_ERROR_INVALID_VALUE;
}

/// Runs `action` as the function `name`, which needs a context unless told.
static CUresult serve(llvm::StringRef name, llvm::function_ref<void()> action,
                      bool needsContext = true) {
  if (Process::GetEnv("MOCK_CUDA_FAIL") == name)
    return refuse("the mock was told to fail");
  if (!mock || (needsContext && currentContexts == 0))
    return refuse("there is no current context");
  lastError.clear();
  action();
  lastError += mock->device->takeError();
  return lastError.empty() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/// The default stream has two handles.
static Work &getQueue(CUstream stream) {
  return mock
      ->queued[reinterpret_cast<uintptr_t>(stream) == 1 ? nullptr : stream];
}

static CUresult enqueue(llvm::StringRef name, CUstream stream,
                        std::function<void()> work) {
  return serve(name, [&] {
    (stream && stream == mock->capturing ? mock->graphs.back()
                                         : getQueue(stream))
        .push_back(std::move(work));
  });
}

static void drainQueue(Work &queue) {
  if (mock->capturing)
    return void(refuse("that is not allowed during a capture"));
  for (const auto &work : std::exchange(queue, {}))
    work();
}

/// No order is promised among streams, so the default one goes last.
static void drainQueues() {
  for (auto &[stream, queue] : llvm::reverse(mock->queued))
    drainQueue(queue);
}

static void loadMockKernels(const std::string &folder) {
  mlir::DialectRegistry registry;
  logos::registerDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  auto owners = std::make_shared<std::vector<std::shared_ptr<void>>>();
  std::error_code status;
  for (llvm::sys::fs::directory_iterator file(folder, status), end;
       !status && file != end; file.increment(status)) {
    llvm::StringRef stem = file->path();
    if (!stem.consume_back(".mlir"))
      continue;
    auto module = mlir::parseSourceFile<mlir::ModuleOp>(file->path(), &context);
    emulator::Code code =
        llvm::ExitOnError()(logos::loadForEmulation(getKernelCode(*module)));
    auto ptx = llvm::MemoryBuffer::getFile(stem + ".ptx");
    mock->filesByPtx[(*ptx)->getBuffer().str()] = stem;
    for (const auto &[name, kernel] : code.kernels)
      mock->code.kernels[stem.str() + name] = kernel;
    llvm::append_range(mock->code.shared, code.shared);
    owners->push_back(code.owner);
  }
  mock->code.owner = owners;
}

CUresult cuInit(unsigned) {
  if (!mock) {
    mock = new MockGpu;
    loadMockKernels(Process::GetEnv("MOCK_CUDA_KERNELS").value_or(""));
    mock->device = emulator::createDevice(mock->code);
  }
  return serve("cuInit", [] {}, false);
}

CUresult cuGetErrorString(CUresult, const char **text) {
  *text = lastError.c_str();
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int) {
  return serve("cuDeviceGet", [&] { *device = 0; }, false);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                              CUdevice) {
  constexpr CUdevice_attribute kMajor = 75;
  *value = attribute != kMajor
               ? 0
               : std::stoi(Process::GetEnv("MOCK_CUDA_MAJOR").value_or("9"));
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) {
  *context = mock;
  ++mock->retains;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice) {
  if (--mock->retains == 0)
    llvm::errs() << "mock: " << mock->allocations.size() << " allocations and "
                 << mock->modules << " modules are left\n";
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  ++currentContexts;
  return context == mock ? CUDA_SUCCESS : refuse("that is no context");
}

CUresult cuCtxPopCurrent(CUcontext *) {
  return serve("cuCtxPopCurrent", [] { --currentContexts; });
}

CUresult cuCtxSynchronize() { return serve("cuCtxSynchronize", drainQueues); }

CUresult cuStreamSynchronize(CUstream stream) {
  return serve("cuStreamSynchronize", [&] { drainQueue(getQueue(stream)); });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return serve("cuStreamIsCapturing",
               [&] { *status = stream && stream == mock->capturing; });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return serve("cuStreamBeginCapture", [&] {
    mock->capturing = stream;
    mock->graphs.emplace_back();
  });
}

CUresult cuStreamEndCapture(CUstream, CUgraph *graph) {
  return serve("cuStreamEndCapture", [&] {
    mock->capturing = nullptr;
    *graph = &mock->graphs.back();
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *ready, CUgraph graph,
                                     unsigned long long) {
  return serve("cuGraphInstantiateWithFlags", [&] { *ready = graph; });
}

CUresult cuStreamCreate(CUstream *stream, unsigned) {
  return serve("cuStreamCreate",
               [&] { *stream = &mock->graphs.emplace_back(); });
}

CUresult cuGraphDestroy(CUgraph) {
  return serve("cuGraphDestroy", [] {});
}

CUresult cuGraphExecDestroy(CUgraphExec ready) {
  return serve("cuGraphExecDestroy",
               [&] { static_cast<Work *>(ready)->clear(); });
}

CUresult cuGraphLaunch(CUgraphExec ready, CUstream stream) {
  return serve("cuGraphLaunch", [&] {
    llvm::append_range(getQueue(stream), *static_cast<Work *>(ready));
  });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return serve("cuModuleLoadData", [&] {
    auto found = mock->filesByPtx.find(static_cast<const char *>(image));
    if (found == mock->filesByPtx.end())
      return void(refuse("the mock does not know this PTX"));
    *module = &found->second;
    ++mock->modules;
  });
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  constexpr CUjit_option kErrorLog = 5;
  CUresult status = cuModuleLoadData(module, image);
  for (unsigned i = 0; i < count && status != CUDA_SUCCESS; ++i)
    if (options[i] == kErrorLog)
      llvm::copy(llvm::StringRef("line 1: the log"),
                 static_cast<char *>(values[i]));
  return status;
}

CUresult cuModuleUnload(CUmodule) {
  return serve("cuModuleUnload", [] { --mock->modules; });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
                             const char *name) {
  return serve("cuModuleGetFunction", [&] {
    auto found =
        mock->code.kernels.find(*static_cast<std::string *>(module) + name);
    if (found == mock->code.kernels.end())
      return void(refuse("there is no such kernel"));
    *function = &*found;
  });
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return serve("cuMemAlloc", [&] {
    if (bytes == 0 || mock->capturing)
      return void(refuse("an allocation cannot be empty, or be captured"));
    *address = mock->device->allocate(bytes).address;
    mock->allocations[*address] = bytes;
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  return serve("cuMemFree", [&] {
    drainQueues();
    if (mock->allocations.erase(address) == 0)
      refuse("that is no allocation");
    mock->device->release({address});
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes,
                           CUstream stream) {
  return enqueue("cuMemcpyHtoD", stream,
                 [=] { mock->device->upload({to, bytes}, from); });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return enqueue("cuMemcpyDtoH", stream,
                 [=] { mock->device->download(to, {from, bytes}); });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  CUresult status = cuMemcpyHtoDAsync(to, from, bytes, nullptr);
  return status == CUDA_SUCCESS ? cuStreamSynchronize(nullptr) : status;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  CUresult status = cuMemcpyDtoHAsync(to, from, bytes, nullptr);
  return status == CUDA_SUCCESS ? cuStreamSynchronize(nullptr) : status;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes,
                           CUstream stream) {
  return enqueue("cuMemcpyDtoD", stream,
                 [=] { mock->device->copy({to, bytes}, from); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned word, size_t count,
                          CUstream stream) {
  return enqueue("cuMemsetD32", stream,
                 [=] { mock->device->fill({to, count * sizeof word}, word); });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned, CUstream stream,
                        void **arguments, void **) {
  return serve("cuLaunchKernel", [&] {
    auto &[name, kernel] =
        *static_cast<decltype(mock->code.kernels)::value_type *>(function);
    // A buffer may reach to the end of its allocation.
    std::vector<Memory> buffers;
    for (void *argument : llvm::ArrayRef(arguments, kernel.arguments)) {
      CUdeviceptr address = *static_cast<CUdeviceptr *>(argument);
      auto after = mock->allocations.upper_bound(address);
      if (after == mock->allocations.begin())
        return void(refuse("an argument is not in device memory"));
      auto [start, bytes] = *std::prev(after);
      buffers.push_back({address, start + bytes - address});
    }
    Launch launch{name, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}};
    enqueue("", stream, [=] { mock->device->launch(launch, buffers); });
  });
}
