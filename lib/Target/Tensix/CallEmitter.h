//===- CallEmitter.h - A kernel's loops and indices, in EmitC -------------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_CALLEMITTER_H
#define LOGOS_LIB_TARGET_TENSIX_CALLEMITTER_H

#include "mlir/Dialect/EmitC/IR/EmitC.h"

namespace logos::tensix {

/// Emits all of a kernel but its calls. Indices are 32 bits, as on the device,
/// and constants are literals.
class CallEmitter {
protected:
  explicit CallEmitter(mlir::ModuleOp unit);
  virtual ~CallEmitter() = default;

  void emitOps(mlir::Region &region);
  virtual void emitCall(mlir::Operation *op) = 0;

  mlir::Value literal(const llvm::Twine &text) {
    return mlir::emitc::LiteralOp::create(b, word, text.str());
  }

  mlir::Value lift(uint64_t number) { return literal(llvm::Twine(number)); }
  /// A value of the kernel, or one that is already EmitC's.
  mlir::Value lift(mlir::Value value) { return values.lookup_or(value, value); }

  template <typename... Ts>
  void call(const llvm::Twine &callee, Ts... arguments) {
    mlir::emitc::CallOpaqueOp::create(b, mlir::TypeRange(), callee.str(),
                                      mlir::ValueRange{lift(arguments)...});
  }

  template <typename... Ts>
  mlir::Value evaluate(mlir::Type type, llvm::StringRef callee,
                       Ts... arguments) {
    return mlir::emitc::CallOpaqueOp::create(
               b, type, callee, mlir::ValueRange{lift(arguments)...})
        .getResult(0);
  }

  template <typename Op, typename X, typename Y>
  mlir::Value compute(X x, Y y) {
    return Op::create(b, word, lift(x), lift(y));
  }

  mlir::ImplicitLocOpBuilder b;
  mlir::Type word;
  llvm::DenseMap<mlir::Value, mlir::Value> values;

private:
  void emitInto(mlir::Region &target, mlir::Region &source);
  void emitOp(mlir::Operation *any);
};

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_CALLEMITTER_H
