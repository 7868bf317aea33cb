//===- Binaries.cpp - The code that kernels were compiled to --------------===//

#include "logos/Target/CUDA/Artifacts.h"
#include "logos/Target/CUDA/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace logos::cuda {
#define GEN_PASS_DEF_DROPCOMPILETIMESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;

StringRef cuda::getKernelCode(ModuleOp module) {
  for (auto binary : module.getOps<gpu::BinaryOp>())
    if (!SymbolTable::symbolKnownUseEmpty(binary, module))
      return cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject();
  return "";
}

static Attribute withoutTimes(Attribute attribute) {
  auto object = cast<gpu::ObjectAttr>(attribute);
  if (!object.getProperties())
    return object;
  auto kept = llvm::filter_to_vector(
      object.getProperties(), [](NamedAttribute property) {
        return !property.getName().strref().ends_with("TimeInMs");
      });
  return gpu::ObjectAttr::get(
      object.getTarget(), object.getFormat(), object.getObject(),
      DictionaryAttr::get(object.getContext(), kept), object.getKernels());
}

namespace {
struct DropCompileTimes
    : cuda::impl::DropCompileTimesPassBase<DropCompileTimes> {
  void runOnOperation() override {
    for (auto binary : getOperation().getOps<gpu::BinaryOp>())
      binary.setObjectsAttr(
          ArrayAttr::get(&getContext(), llvm::map_to_vector(binary.getObjects(),
                                                            withoutTimes)));
  }
};
} // namespace
