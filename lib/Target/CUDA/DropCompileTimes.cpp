//===- DropCompileTimes.cpp - Makes equal kernels' binaries equal ---------===//

#include "logos/Target/CUDA/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace logos::cuda {
#define GEN_PASS_DEF_DROPCOMPILETIMESPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;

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
