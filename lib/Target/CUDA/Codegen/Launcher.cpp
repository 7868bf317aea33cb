//===- Launcher.cpp - Kernels, and the host code that launches them -------===//

#include "Launcher.h"

#include "logos/Target/CUDA/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

/// The places at which a kernel can fail. Kernels that differ in them are not
/// shared, so that an error names the right one.
constexpr StringLiteral kPlacesAttr = "cuda.places";

static bool isFailure(Operation *op) {
  return isa<cf::AssertOp>(op) || mayDivideBadly(op);
}

Launcher::Launcher(ModuleOp module)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
      symbols(module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (!kernels && function->hasAttr(kGeneratedAttr))
      function.walk([&](gpu::LaunchFuncOp launch) {
        kernels =
            symbols.lookup<gpu::GPUModuleOp>(launch.getKernelModuleName());
      });
  if (kernels)
    for (auto kernel : kernels.getOps<gpu::GPUFuncOp>())
      kernelsByName[kernel.getNameAttr()] = kernel;
}

SmallVector<gpu::LaunchFuncOp> Launcher::listLaunches(func::FuncOp function) {
  if (!kernels || !function->hasAttr(kGeneratedAttr) ||
      !function.getBody().hasOneBlock())
    return {};
  auto launches = llvm::to_vector(function.getOps<gpu::LaunchFuncOp>());
  for (gpu::LaunchFuncOp launch : launches) {
    gpu::GPUFuncOp kernel = getKernel(launch);
    if (!kernel || !kernel.getKnownGridSize() || !kernel.getKnownBlockSize() ||
        !kernel.getBody().hasOneBlock())
      return {};
  }
  return launches;
}

MemRefType Launcher::getBufferType(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return MemRefType::get(shaped ? shaped.getNumElements() : 1,
                         toSignless(getElementTypeOrSelf(type)));
}

Value Launcher::allocate(Type type) {
  return memref::AllocOp::create(*this, getBufferType(type));
}

Value Launcher::embed(ElementsAttr value) {
  MemRefType type = getBufferType(value.getType());
  auto flat = RankedTensorType::get(type.getShape(), type.getElementType());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    value = DenseResourceElementsAttr::get(flat, resource.getRawHandle());
  else
    value = cast<DenseElementsAttr>(value)
                .bitcast(flat.getElementType())
                .reshape(flat);
  OpBuilder detached(getContext());
  auto global = memref::GlobalOp::create(
      detached, getLoc(), "logos.constant", getStringAttr("private"), type,
      value, /*constant=*/true, /*alignment=*/nullptr);
  return memref::GetGlobalOp::create(*this, type, symbols.insert(global));
}

gpu::LaunchFuncOp Launcher::launch(StringRef kind, Body body) {
  ThreadBuilder b(getLoc(), getContext());
  if (!kernels) {
    kernels = gpu::GPUModuleOp::create(b, "logos_kernels");
    symbols.insert(kernels);
    symbols.getOp()->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                             getUnitAttr());
  }
  b.setInsertionPointToEnd(kernels.getBody());
  b.kernel = gpu::GPUFuncOp::create(b, kind, getFunctionType({}, {}));
  b.kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), getUnitAttr());
  b.setInsertionPointToEnd(&b.kernel.front());
  Grid grid = body(b);
  gpu::ReturnOp::create(b);
  if (grid.workgroups > INT32_MAX) {
    emitError() << "this needs " << grid.workgroups
                << " workgroups, but a launch has at most " << INT32_MAX;
    refused = true;
  }
  if (grid.workgroups == 0) {
    b.kernel.erase();
    return nullptr;
  }
  b.kernel.setKnownGridSize(ArrayRef<int32_t>{int32_t(grid.workgroups), 1, 1});
  b.kernel.setKnownBlockSize(ArrayRef<int32_t>{int32_t(grid.threads), 1, 1});
  SmallVector<Attribute> places;
  b.kernel.walk([&](Operation *op) {
    if (isFailure(op))
      places.push_back(getStringAttr(describeFailure(op, "")));
  });
  if (!places.empty())
    b.kernel->setAttr(kPlacesAttr, getArrayAttr(places));

  gpu::GPUFuncOp kernel = defined.intern(b.kernel);
  if (kernel != b.kernel)
    b.kernel.erase();
  else
    for (size_t number = kernelsByName.size();
         kernelsByName.lookup(kernel.getNameAttr()) != kernel; ++number) {
      kernel.setName((kind + "_" + Twine(number)).str());
      kernelsByName.try_emplace(kernel.getNameAttr(), kernel);
    }

  Value one = arith::ConstantIndexOp::create(*this, 1);
  Value workgroups = arith::ConstantIndexOp::create(*this, grid.workgroups);
  Value threads = arith::ConstantIndexOp::create(*this, grid.threads);
  auto op = gpu::LaunchFuncOp::create(
      *this, kernel, {workgroups, one, one}, {threads, one, one},
      /*dynamicSharedMemorySize=*/nullptr, b.taken.getArrayRef());
  for (auto [number, buffer] : llvm::enumerate(b.taken))
    versions[buffer] += writes(op, number);
  return op;
}

Value Launcher::derive(StringRef kind, Type type,
                       function_ref<Grid(ThreadBuilder &, Value)> body) {
  Value target = allocate(type);
  gpu::LaunchFuncOp op = launch(kind, [&](ThreadBuilder &b) {
    return body(b, b.take(target, /*writes=*/true));
  });
  std::vector<std::pair<const void *, unsigned>> key{{getKernel(op), 0}};
  for (Value source : op.getKernelOperands().drop_front())
    key.emplace_back(source.getAsOpaquePointer(), versions[source]);
  Value &known = derived[key];
  if (!known || known.getParentBlock() != getBlock() || versions[known] != 1)
    return known = target;
  op.erase();
  versions.erase(target);
  target.getDefiningOp()->erase();
  return known;
}

gpu::GPUFuncOp Launcher::getKernel(gpu::LaunchFuncOp launch) {
  return kernels && launch.getKernelModuleName() == kernels.getNameAttr()
             ? kernelsByName.lookup(launch.getKernelName())
             : nullptr;
}

bool Launcher::writes(gpu::LaunchFuncOp launch, unsigned number) {
  return !getKernel(launch).getArgAttr(
      number, LLVM::LLVMDialect::getReadonlyAttrName());
}

bool Launcher::canFail(gpu::LaunchFuncOp launch) {
  return getKernel(launch)
      .walk([](Operation *op) { return WalkResult(failure(isFailure(op))); })
      .wasInterrupted();
}

Grid Launcher::getGrid(gpu::LaunchFuncOp launch) {
  gpu::GPUFuncOp kernel = getKernel(launch);
  return {kernel.getKnownGridSize()->front(),
          kernel.getKnownBlockSize()->front()};
}

StringRef Launcher::getKind(gpu::LaunchFuncOp launch) {
  return launch.getKernelName().strref().rsplit('_').first;
}

void Launcher::inlineKernel(ThreadBuilder &b, gpu::LaunchFuncOp launch,
                            int64_t first) {
  gpu::GPUFuncOp kernel = getKernel(launch);
  IRMapping values;
  for (auto [number, buffer] : llvm::enumerate(launch.getKernelOperands()))
    values.map(kernel.getArgument(number),
               b.take(buffer, writes(launch, number)));
  for (Value shared : kernel.getWorkgroupAttributions())
    values.map(shared,
               b.kernel.addWorkgroupAttribution(shared.getType(), getLoc()));
  StringRef occupancy = NVVM::NVVMDialect::getMinctasmAttrName();
  if (Attribute least = kernel->getAttr(occupancy))
    b.kernel->setAttr(occupancy, least);

  Value own = (b.workgroup() - first).materialize(b);
  for (Operation &op : kernel.front().without_terminator()) {
    if (isa<gpu::BlockIdOp>(op))
      values.map(op.getResult(0), own);
    else
      b.clone(op, values)->walk([&](gpu::BlockIdOp inner) {
        IRRewriter(inner).replaceOp(inner, own);
      });
  }
}

void Launcher::tidyKernels() {
  DenseMap<Operation *, SymbolRefAttr> renamed;
  symbols.getOp()->walk([&](gpu::LaunchFuncOp launch) {
    if (!getKernel(launch))
      return;
    auto [name, isNew] = renamed.try_emplace(getKernel(launch));
    if (isNew)
      name->second = SymbolRefAttr::get(
          kernels.getNameAttr(),
          FlatSymbolRefAttr::get(getStringAttr(getKind(launch) + "_" +
                                               Twine(renamed.size() - 1))));
    launch.setKernelAttr(name->second);
  });
  for (gpu::GPUFuncOp kernel : llvm::make_second_range(kernelsByName)) {
    if (SymbolRefAttr name = renamed.lookup(kernel))
      kernel.setName(name.getLeafReference());
    else
      kernel.erase();
  }
  kernelsByName.clear();
}
