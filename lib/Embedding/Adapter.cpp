//===- Adapter.cpp - Strided arrays for a dense entry point ---------------===//

#include "Adapter.h"

#include "logos/Transforms/ABI.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace logos;
using namespace logos::embedding;

namespace {
/// An array of the host's. Addresses and strides are in bytes.
struct HostArray {
  Value address;
  SmallVector<Value> sizes, strides;
  /// The strides that it would have if it were dense, after its whole size.
  SmallVector<Value> spans;
  /// Whether the kernel gets a copy, and where that lies in the adapter's
  /// allocation.
  Value isCopied, place;
};

class AdapterBuilder {
public:
  AdapterBuilder(LLVM::LLVMFuncOp adapter, ArrayRef<Parameter> parameters)
      : b(adapter.getLoc(), adapter), math(b, adapter.getLoc()),
        parameters(parameters), module(adapter->getParentOp()),
        pointer(b.getType<LLVM::LLVMPointerType>()) {
    b.setInsertionPointToStart(adapter.addEntryBlock(b));
    given = adapter.getArguments();
  }

  void emit(LLVM::LLVMFuncOp entry) {
    constexpr int64_t kAlignment = 64;
    Value bytes = number(0);
    for (const Parameter &parameter : parameters) {
      HostArray &array = arrays.emplace_back(read(parameter));
      array.place = bytes;
      Value room =
          math._and(math.add(array.spans.front(), number(kAlignment - 1)),
                    number(-kAlignment));
      bytes = math.add(bytes, math.select(array.isCopied, room, number(0)));
    }
    Value extents = storeExtents();
    Value memory =
        LLVM::CallOp::create(
            b, *LLVM::lookupOrCreateMallocFn(b, module, b.getI64Type()),
            math.add(bytes, number(kAlignment)))
            .getResult();
    Value start = LLVM::PtrToIntOp::create(b, b.getI64Type(), memory);
    auto branch = scf::IfOp::create(
        b, equal(start, number(0)),
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(
              b, Value(arith::ConstantIntOp::create(b, abi::kOutOfMemory, 32)));
        },
        [&](OpBuilder &, Location) {
          Value aligned = math._and(math.add(start, number(kAlignment - 1)),
                                    number(-kAlignment));
          scf::YieldOp::create(b, call(entry, aligned, extents));
        });
    LLVM::CallOp::create(b, *LLVM::lookupOrCreateFreeFn(b, module), memory);
    LLVM::ReturnOp::create(b, branch.getResults());
  }

private:
  Value number(int64_t value) {
    return arith::ConstantIntOp::create(b, value, 64);
  }
  Value equal(Value x, Value y) {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::eq, x, y);
  }
  Value toPointer(Value address) {
    return LLVM::IntToPtrOp::create(b, pointer, address);
  }
  Value next() { return std::exchange(given, given.drop_front()).front(); }
  void when(Value condition, function_ref<void()> body) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(scf::IfOp::create(b, condition).thenBlock());
    body();
  }

  /// A scalar becomes an array on the stack.
  HostArray read(const Parameter &parameter) {
    HostArray array{
        .address = next(),
        .isCopied = arith::ConstantIntOp::create(b, parameter.mayOverlap, 1)};
    if (parameter.kind == Parameter::Kind::Scalar) {
      Value slot =
          LLVM::AllocaOp::create(b, pointer, parameter.type, number(1));
      LLVM::StoreOp::create(b, array.address, slot);
      array.address = LLVM::PtrToIntOp::create(b, b.getI64Type(), slot);
      array.spans = {number(0)};
      return array;
    }
    auto type = cast<ShapedType>(parameter.type);
    bool isStrided = parameter.kind == Parameter::Kind::Strided;
    Value element =
        number(int64_t(DataLayout().getTypeSize(type.getElementType())));
    if (isStrided)
      array.address = math.add(array.address, math.mul(next(), element));
    for (int64_t extent : type.getShape())
      array.sizes.push_back(isStrided ? next() : number(extent));
    array.spans = {element};
    for (Value size : llvm::reverse(array.sizes))
      array.spans.insert(array.spans.begin(),
                         math.mul(array.spans.front(), size));
    for (auto [size, span] :
         llvm::zip_equal(array.sizes, ArrayRef(array.spans).drop_front())) {
      Value stride = array.strides.emplace_back(
          isStrided ? math.mul(next(), element) : span);
      Value fits =
          arith::OrIOp::create(b, equal(stride, span), equal(size, number(1)));
      array.isCopied = math.select(fits, array.isCopied,
                                   arith::ConstantIntOp::create(b, 1, 1));
    }
    return array;
  }

  /// The `?` of the inputs, as an entry point with bounds takes them; or null.
  Value storeExtents() {
    SmallVector<Value> extents;
    for (auto [parameter, array] : llvm::zip_equal(parameters, arrays))
      for (auto [dim, size] : llvm::enumerate(array.sizes))
        if (!parameter.isOutput &&
            cast<ShapedType>(parameter.type).isDynamicDim(dim))
          extents.push_back(size);
    if (extents.empty())
      return nullptr;
    Value list = LLVM::AllocaOp::create(b, pointer, b.getI64Type(),
                                        number(int64_t(extents.size())));
    for (auto [position, extent] : llvm::enumerate(extents))
      LLVM::StoreOp::create(
          b, extent,
          LLVM::GEPOp::create(b, pointer, b.getI64Type(), list,
                              LLVM::GEPArg(int32_t(position))));
    return list;
  }

  /// Copies what lies within the first `dim` indices of `array`.
  void copy(const HostArray &array, size_t dim, Value strided, Value dense,
            bool toDense) {
    auto copyWhole = [&] {
      LLVM::MemcpyOp::create(b, toPointer(toDense ? dense : strided),
                             toPointer(toDense ? strided : dense),
                             array.spans[dim], /*isVolatile=*/false);
    };
    if (dim == array.sizes.size())
      return copyWhole();
    OpBuilder::InsertionGuard guard(b);
    if (dim + 1 == array.sizes.size()) {
      auto isRun =
          scf::IfOp::create(b, equal(array.strides[dim], array.spans.back()),
                            /*withElseRegion=*/true);
      b.setInsertionPointToStart(isRun.thenBlock());
      copyWhole();
      b.setInsertionPointToStart(isRun.elseBlock());
    }
    auto loop = scf::ForOp::create(b, number(0), array.sizes[dim], number(1));
    b.setInsertionPointToStart(loop.getBody());
    Value index = loop.getInductionVar();
    copy(array, dim + 1, math.add(strided, math.mul(index, array.strides[dim])),
         math.add(dense, math.mul(index, array.spans[dim + 1])), toDense);
  }

  Value call(LLVM::LLVMFuncOp entry, Value memory, Value extents) {
    auto copyAll = [&](bool outputs) {
      for (auto [parameter, array] : llvm::zip_equal(parameters, arrays))
        if (parameter.isOutput == outputs &&
            (parameter.kind == Parameter::Kind::Strided ||
             parameter.mayOverlap))
          when(array.isCopied, [&] {
            copy(array, 0, array.address, math.add(memory, array.place),
                 !outputs);
          });
    };
    copyAll(/*outputs=*/false);
    auto operands = llvm::map_to_vector(arrays, [&](const HostArray &array) {
      return toPointer(math.select(
          array.isCopied, math.add(memory, array.place), array.address));
    });
    if (extents)
      operands.push_back(extents);
    Value status = LLVM::CallOp::create(b, entry, operands).getResult();
    when(equal(status, arith::ConstantIntOp::create(b, abi::kSuccess, 32)),
         [&] { copyAll(/*outputs=*/true); });
    return status;
  }

  ImplicitLocOpBuilder b;
  ArithBuilder math;
  ArrayRef<Parameter> parameters;
  Operation *module;
  Type pointer;
  /// The arguments that are still to be read.
  ValueRange given;
  SmallVector<HostArray, 0> arrays;
};
} // namespace

LLVM::LLVMFuncOp embedding::defineAdapter(LLVM::LLVMFuncOp entry,
                                          ArrayRef<Parameter> parameters) {
  ImplicitLocOpBuilder b(entry.getLoc(), entry);
  SmallVector<Type> types;
  for (const Parameter &parameter : parameters) {
    types.push_back(parameter.kind == Parameter::Kind::Scalar ? parameter.type
                                                              : b.getI64Type());
    if (parameter.kind == Parameter::Kind::Strided)
      types.append(1 + 2 * cast<ShapedType>(parameter.type).getRank(),
                   b.getI64Type());
  }
  auto adapter = LLVM::LLVMFuncOp::create(
      b, "adapter", LLVM::LLVMFunctionType::get(b.getI32Type(), types));
  AdapterBuilder(adapter, parameters).emit(entry);
  return adapter;
}
