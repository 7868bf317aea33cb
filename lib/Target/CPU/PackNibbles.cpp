//===- PackNibbles.cpp - Arguments of i4 that kernels read as bytes -------===//
//
// C passes an i4 tensor as pairs in bytes. If its rows have no padding, and
// only C calls the function, kernels can read those bytes where they are.
//
//===----------------------------------------------------------------------===//

#include "logos/Analysis/Plan.h"
#include "logos/Target/CPU/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace logos::cpu {
#define GEN_PASS_DEF_PACKNIBBLESPASS
#include "logos/Target/CPU/Passes.h.inc"
} // namespace logos::cpu

using namespace mlir;
using namespace logos;

/// Whether `use` is that of a nest which walks the tensor by strides.
static bool isStridedRead(OpOperand &use) {
  auto nest = dyn_cast<plan::NestOp>(use.getOwner());
  if (!nest || nest.getDestination() == use.get())
    return false;
  return llvm::none_of(nest.getAccesses(), [&](const auto &read) {
    return read.second == use.get() && read.first.getIsTable();
  });
}

static bool canPack(BlockArgument argument) {
  auto type = dyn_cast<RankedTensorType>(argument.getType());
  return type && type.getElementType().isSignlessInteger(4) &&
         type.getRank() != 0 && type.getShape().back() % 2 == 0 &&
         llvm::any_of(argument.getUses(), isStridedRead);
}

/// Whatever else reads the argument gets a copy with the old type.
static void packArgument(BlockArgument argument) {
  auto type = cast<RankedTensorType>(argument.getType());
  auto b = OpBuilder::atBlockBegin(argument.getOwner());
  SmallVector<OpOperand *> others;
  for (OpOperand &use : argument.getUses())
    if (!isStridedRead(use))
      others.push_back(&use);
  if (!others.empty()) {
    Plan copy{.loops = {{"D", type.getNumElements()}},
              .input = Plan::Operand::of(argument, {1}),
              .result = Plan::Operand::of(argument, {1}),
              .resultType = type};
    Value unpacked = copy.build(b, argument.getLoc());
    for (OpOperand *use : others)
      use->set(unpacked);
  }

  for (Operation *user : argument.getUsers()) {
    auto nest = cast<plan::NestOp>(user);
    SmallVector<Attribute> reads;
    for (auto [read, tensor] : nest.getAccesses())
      reads.push_back(
          tensor != argument
              ? read
              : plan::AccessAttr::get(b.getContext(), read.getStrides(),
                                      read.getOffset(), type.getElementType(),
                                      read.getWidenings(), read.getZeroPoints(),
                                      /*isTable=*/false));
    nest.setReadsAttr(b.getArrayAttr(reads));
  }
  SmallVector<int64_t> shape(type.getShape());
  shape.back() /= 2;
  argument.setType(type.clone(shape, b.getI8Type()));
}

namespace {
struct PackNibbles : cpu::impl::PackNibblesPassBase<PackNibbles> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!function.isPublic() || function.isDeclaration() ||
          llvm::none_of(function.getArguments(), canPack) ||
          !SymbolTable::symbolKnownUseEmpty(function, module))
        continue;
      for (BlockArgument argument : function.getArguments())
        if (canPack(argument))
          packArgument(argument);
      function.setType(function.getFunctionType().clone(
          function.front().getArgumentTypes(), function.getResultTypes()));
    }
  }
};
} // namespace
