//===- Calls.cpp - The host's side of a kernel ----------------------------===//

#include "Calls.h"

#include "Adapter.h"
#include "Linking.h"

#include "logos/Transforms/ABI.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace logos;
using namespace logos::embedding;

void embedding::getCallDialects(DialectRegistry &registry) {
  registry
      .insert<affine::AffineDialect, arith::ArithDialect,
              bufferization::BufferizationDialect, cf::ControlFlowDialect,
              func::FuncDialect, linalg::LinalgDialect, LLVM::LLVMDialect,
              memref::MemRefDialect, scf::SCFDialect, tensor::TensorDialect>();
}

/// The type in which the LLVM dialect holds a scalar, or an address.
static Type getLLVMType(Type type) {
  if (isa<IndexType, MemRefType>(type))
    return IntegerType::get(type.getContext(), 64);
  return type.isFloat(8) ? IntegerType::get(type.getContext(), 8) : type;
}

/// Appends to `operands` what stands for `value`. They are fit for either
/// calling convention of memrefs.
static Parameter pass(OpBuilder &b, Location loc, Value value,
                      SmallVectorImpl<Value> &operands) {
  if (auto tensor = dyn_cast<TensorType>(value.getType()))
    // Any buffer casts to this layout, so bufferization makes no copy for it.
    value = bufferization::ToBufferOp::create(
        b, loc, bufferization::getMemRefTypeWithFullyDynamicLayout(tensor),
        value,
        /*read_only=*/true);
  auto type = dyn_cast<MemRefType>(value.getType());
  if (!type) {
    operands.push_back(value);
    return {Parameter::Kind::Scalar, getLLVMType(value.getType())};
  }
  if (type.hasStaticShape() && type.getLayout().isIdentity() &&
      type.getNumElements() != 0) {
    operands.push_back(value);
    return {Parameter::Kind::Dense, type};
  }
  llvm::append_range(
      operands,
      memref::ExtractStridedMetadataOp::create(b, loc, value).getResults());
  return {Parameter::Kind::Strided, type};
}

/// The tensor of the host's that `result` was to be written into, in the shape
/// of `result`; or null if there is none worth keeping.
static Value findDestination(OpBuilder &b, Value result,
                             const Outline &outline) {
  if (llvm::is_contained(outline.inputs, result))
    return result;
  Operation *maker = result.getDefiningOp();
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(maker))
    return findDestination(
        b, writer.getTiedOpOperand(cast<OpResult>(result))->get(), outline);
  if (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(maker)) {
    Value source = findDestination(b, maker->getOperand(0), outline);
    return source
               ? clone(b, maker, maker->getResultTypes(), source)->getResult(0)
               : nullptr;
  }
  // Upstream gives such an op its first operand of that type, and a loop may
  // count on it.
  auto operand = llvm::find_if(maker->getOperands(), [&](Value value) {
    return value.getType() == result.getType();
  });
  if (OpTrait::hasElementwiseMappableTraits(maker) &&
      maker->getParentOfType<LoopLikeOpInterface>() &&
      operand != maker->operand_end())
    return findDestination(b, *operand, outline);
  return nullptr;
}

/// Defines the function that the host calls. It is never inlined: upstream's
/// passes cannot see that an address keeps a buffer in use, but they can see
/// that of a call.
static func::FuncOp defineCallee(ModuleOp host, StringRef name, TypeRange types,
                                 LLVM::LLVMFuncOp adapter,
                                 ArrayAttr assertions) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(adapter.getLoc(), host.getBody());
  auto callee = func::FuncOp::create(b, name, b.getFunctionType(types, {}));
  callee.setPrivate();
  callee.setNoInline(true);
  callee->setAttr("llvm.linkage",
                  b.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::Internal));
  b.setInsertionPointToStart(callee.addEntryBlock());
  auto operands =
      llvm::map_to_vector(callee.getArguments(), [&](Value value) -> Value {
        Type type = getLLVMType(value.getType());
        if (isa<MemRefType>(value.getType()))
          value = memref::ExtractAlignedPointerAsIndexOp::create(b, value);
        if (value.getType().isIndex())
          return arith::IndexCastOp::create(b, type, value);
        return value.getType() == type
                   ? value
                   : arith::BitcastOp::create(b, type, value);
      });
  Value status = LLVM::CallOp::create(b, adapter, operands).getResult();

  int32_t failure = abi::kOutOfMemory;
  auto require = [&](StringRef message) {
    Value code = arith::ConstantIntOp::create(b, failure++, 32);
    cf::AssertOp::create(
        b, arith::CmpIOp::create(b, arith::CmpIPredicate::ne, status, code),
        message);
  };
  require("a kernel ran out of memory");
  if (assertions)
    llvm::for_each(assertions.getAsValueRange<StringAttr>(), require);
  func::ReturnOp::create(b);
  return callee;
}

FailureOr<func::CallOp> embedding::linkAndCall(RewriterBase &rewriter,
                                               Outline &outline,
                                               Operation *last) {
  ModuleOp host = last->getParentOfType<ModuleOp>(), kernel = *outline.module;
  Location loc = last->getLoc();
  rewriter.setInsertionPoint(last);

  SmallVector<Value> operands, buffers;
  auto parameters = llvm::map_to_vector(outline.inputs, [&](Value input) {
    return pass(rewriter, loc, input, operands);
  });
  for (Value output : outline.outputs) {
    Value &buffer = buffers.emplace_back(output);
    if (auto type = dyn_cast<RankedTensorType>(output.getType())) {
      constexpr int64_t kAlignment = 64;
      SmallVector<Value> sizes;
      if (!type.hasStaticShape()) {
        auto writer = dyn_cast<DestinationStyleOpInterface>(last);
        sizes = tensor::createDynamicDimValues(
            rewriter, loc,
            writer ? writer.getTiedOpOperand(cast<OpResult>(output))->get()
                   : last->getOperands().back());
      }
      buffer = memref::AllocOp::create(
          rewriter, loc,
          MemRefType::get(type.getShape(), type.getElementType()), sizes,
          rewriter.getI64IntegerAttr(kAlignment));
    }
    parameters.push_back(pass(rewriter, loc, buffer, operands));
    parameters.back().isOutput = true;
    parameters.back().mayOverlap = buffer == output;
  }

  auto entry =
      kernel.lookupSymbol<LLVM::LLVMFuncOp>(abi::getExportedName(kKernelName));
  // Inlined by MLIR, its code would lose its instruction set.
  entry.setNoInline(true);
  LLVM::LLVMFuncOp adapter = defineAdapter(entry, parameters);
  adapter.setNoInline(true);
  auto pm = PassManager::on<ModuleOp>(host.getContext());
  pm.addPass(createSCFToControlFlowPass());
  pm.addPass(createConvertToLLVMPass());
  if (failed(pm.run(kernel)))
    return failure();
  FailureOr<std::string> name = link(host, kernel);
  if (failed(name))
    return failure();
  func::FuncOp callee =
      defineCallee(host, *name, ValueRange(operands).getTypes(), adapter,
                   kernel->getAttrOfType<ArrayAttr>(abi::kAssertionsAttr));
  auto call = func::CallOp::create(rewriter, loc, callee, operands);

  SmallVector<std::pair<Value, Value>> replacements;
  for (auto [output, buffer] : llvm::zip_equal(outline.outputs, buffers)) {
    if (output == buffer)
      continue;
    Value result = bufferization::ToTensorOp::create(
        rewriter, loc, output.getType(), buffer, /*restrict=*/true,
        /*writable=*/true);
    // A loop or a slice may count on the result having its destination's
    // buffer.
    if (Value destination = findDestination(rewriter, output, outline))
      result = linalg::CopyOp::create(rewriter, loc, result, destination)
                   .getResult(0);
    replacements.emplace_back(output, result);
  }
  for (auto [output, result] : replacements)
    rewriter.replaceAllUsesWith(output, result);
  return call;
}
