//===- Launcher.cpp - Kernels, and the host code that launches them -------===//

#include "Launcher.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

Launcher::Launcher(ModuleOp module)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()),
      symbols(module) {}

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

gpu::GPUFuncOp Launcher::define(StringRef kind, TypeRange buffers, Body body) {
  ThreadBuilder b(getLoc(), getContext());
  if (!kernels) {
    kernels = gpu::GPUModuleOp::create(b, "logos_kernels");
    symbols.insert(kernels);
    symbols.getOp()->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                             getUnitAttr());
  }
  b.setInsertionPointToEnd(kernels.getBody());
  auto kernel =
      gpu::GPUFuncOp::create(b, (kind + "_" + Twine(defined.size())).str(),
                             getFunctionType(buffers, {}));
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), getUnitAttr());
  // With these, LLVM merges adjacent loads and reads through the constant path.
  for (unsigned i = 0; i < buffers.size(); ++i) {
    using LLVM::LLVMDialect;
    kernel.setArgAttr(i, LLVMDialect::getAlignAttrName(),
                      getI64IntegerAttr(loadBytes));
    kernel.setArgAttr(i, LLVMDialect::getNoAliasAttrName(), getUnitAttr());
    if (i != 0)
      kernel.setArgAttr(i, LLVMDialect::getReadonlyAttrName(), getUnitAttr());
  }

  b.setInsertionPointToEnd(&kernel.front());
  Grid grid =
      body(b, kernel.getArgument(0), kernel.getArguments().drop_front());
  gpu::ReturnOp::create(b);
  if (grid.workgroups > INT32_MAX) {
    emitError() << "this needs " << grid.workgroups
                << " workgroups, but a launch has at most " << INT32_MAX;
    refused = true;
  }
  kernel.setKnownGridSize(ArrayRef<int32_t>{int32_t(grid.workgroups), 1, 1});
  kernel.setKnownBlockSize(ArrayRef<int32_t>{int32_t(grid.threads), 1, 1});

  gpu::GPUFuncOp known = defined.intern(kernel);
  if (known != kernel)
    kernel.erase();
  return known;
}

void Launcher::call(gpu::GPUFuncOp kernel, ValueRange buffers) {
  Value one = arith::ConstantIndexOp::create(*this, 1);
  Value workgroups =
      arith::ConstantIndexOp::create(*this, kernel.getKnownGridSize()->front());
  Value threads = arith::ConstantIndexOp::create(
      *this, kernel.getKnownBlockSize()->front());
  gpu::LaunchFuncOp::create(*this, kernel, {workgroups, one, one},
                            {threads, one, one},
                            /*dynamicSharedMemorySize=*/nullptr, buffers);
}

void Launcher::launch(StringRef kind, Value target, ValueRange sources,
                      Body body) {
  if (cast<MemRefType>(target.getType()).getNumElements() == 0)
    return;
  Values buffers{target};
  llvm::append_range(buffers, sources);
  call(define(kind, ValueRange(buffers).getTypes(), body), buffers);
}

Value Launcher::derive(StringRef kind, Type type, Value source, Body body) {
  gpu::GPUFuncOp kernel =
      define(kind, {getBufferType(type), source.getType()}, body);
  Value &target = derived[{kernel, source}];
  if (!target || target.getParentBlock() != getBlock()) {
    target = allocate(type);
    call(kernel, {target, source});
  }
  return target;
}
