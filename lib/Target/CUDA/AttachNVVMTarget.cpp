//===- AttachNVVMTarget.cpp - Marks kernels for their chip ----------------===//

#include "logos/Target/CUDA/Passes.h"
#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace logos::cuda {
#define GEN_PASS_DEF_ATTACHNVVMTARGETPASS
#include "logos/Target/CUDA/Passes.h.inc"
} // namespace logos::cuda

using namespace mlir;
using namespace logos;

namespace {
struct AttachNVVMTarget
    : cuda::impl::AttachNVVMTargetPassBase<AttachNVVMTarget> {
  void runOnOperation() override {
    Builder b(&getContext());
    Attribute target = NVVM::NVVMTargetAttr::get(
        b.getContext(), /*optLevel=*/3, "nvptx64-nvidia-cuda",
        cuda::getArch(getOperation()), "+ptx80");
    for (auto kernels : getOperation().getOps<gpu::GPUModuleOp>()) {
      kernels.setTargetsAttr(b.getArrayAttr(target));
      kernels->setAttr(abi::kTargetFeaturesAttr, b.getStringAttr("+fma"));
    }
  }
};
} // namespace
