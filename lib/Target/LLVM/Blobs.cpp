//===- Blobs.cpp - Large constants, kept out of LLVM IR -------------------===//

#include "logos/Target/LLVM/Blobs.h"

#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace logos;

/// A smaller constant costs nothing, and LLVM may fold its elements.
constexpr int64_t kLeastBlobElements = 256;

/// The memory image of a large constant, or nothing.
static StringRef getImage(LLVM::GlobalOp global) {
  auto value = dyn_cast_if_present<ElementsAttr>(global.getValueOrNull());
  if (!value || !global.getConstant() ||
      global.getLinkage() != LLVM::Linkage::Private ||
      value.getNumElements() < kLeastBlobElements ||
      !value.getElementType().isIntOrFloat())
    return {};
  if (auto dense = dyn_cast<DenseElementsAttr>(value);
      dense && dense.getElementType().isInteger(1))
    value = dense.mapValues(IntegerType::get(global.getContext(), 8),
                            [](const APInt &bit) { return bit.zext(8); });
  ArrayRef<char> image = getStoredBytes(value);
  // Not so for a splat, or for a width that LLVM pads.
  if (image.size() !=
          DataLayout::closest(global).getTypeSize(global.getType()) ||
      !llvm::isPowerOf2_64(image.size() / value.getNumElements()))
    return {};
  return {image.data(), image.size()};
}

/// The names of all that the module's visible functions may come to use.
static SetVector<StringAttr> findReachable(ModuleOp module) {
  SymbolTable symbols(module);
  SetVector<StringAttr> reached;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.getLinkage() == LLVM::Linkage::External)
      reached.insert(function.getSymNameAttr());
  for (size_t i = 0; i < reached.size(); ++i)
    symbols.lookup(reached[i])->walk([&](Operation *op) {
      if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
        reached.insert(address.getGlobalNameAttr().getAttr());
      else if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCallee())
        reached.insert(call.getCalleeAttr().getAttr());
    });
  return reached;
}

std::vector<Blob> logos::takeBlobs(ModuleOp module) {
  SetVector<StringAttr> reached = findReachable(module);
  IRRewriter b(module.getContext());
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  std::vector<Blob> blobs;
  DenseMap<StringAttr, LLVM::GlobalOp> slots;
  for (auto global : llvm::to_vector(module.getOps<LLVM::GlobalOp>())) {
    StringRef image = getImage(global);
    if (image.empty() && !global.getName().starts_with(abi::kWeightsPrefix))
      continue;
    blobs.push_back({"logos.slot." + std::to_string(blobs.size()), image,
                     DataLayout::closest(global).getTypeSize(global.getType()),
                     reached.contains(global.getSymNameAttr())});
    b.setInsertionPoint(global);
    slots[global.getSymNameAttr()] = LLVM::GlobalOp::create(
        b, global.getLoc(), pointer, /*isConstant=*/false,
        LLVM::Linkage::External, blobs.back().slot,
        LLVM::ZeroAttr::get(b.getContext()));
    global.erase();
  }
  module.walk([&](LLVM::AddressOfOp address) {
    LLVM::GlobalOp slot = slots.lookup(address.getGlobalNameAttr().getAttr());
    if (!slot)
      return;
    b.setInsertionPoint(address);
    b.replaceOpWithNewOp<LLVM::LoadOp>(
        address, pointer, LLVM::AddressOfOp::create(b, address.getLoc(), slot));
  });
  return blobs;
}
