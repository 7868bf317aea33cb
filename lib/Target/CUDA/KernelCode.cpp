//===- KernelCode.cpp - The code that kernels were compiled to ------------===//

#include "logos/Target/CUDA/Artifacts.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace logos;

StringRef cuda::getKernelCode(ModuleOp module) {
  for (auto binary : module.getOps<gpu::BinaryOp>())
    if (!SymbolTable::symbolKnownUseEmpty(binary, module))
      return cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject();
  return "";
}
