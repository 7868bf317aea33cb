//===- Records.h - The code of plan.quantize ------------------------------===//
//
// Records follow each other as the blocks of the op's input do. So a kernel
// that writes whole blocks of that input can round them too, while they are in
// L1.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_RECORDS_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_RECORDS_H

#include "logos/Target/CPU/ScaledProduct.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cpu {

struct Rounding {
  /// Whether each iteration of the other loops of `plan` writes whole blocks
  /// along `columns`.
  static bool suits(const Plan &plan, const Dimension &columns);

  /// Rounds `rows` runs of `length` floats. `locate` gives where a row is in
  /// `floats`, and where it is in the op's input. The builder has the records
  /// as the buffer of the op's values.
  void emit(KernelBuilder &b, mlir::Value floats, const Offset &rows,
            int64_t length,
            llvm::function_ref<std::pair<Offset, Offset>(Offset)> locate) const;

  plan::QuantizeOp op;
  RecordFormat format;
  /// Whether anything else needs the op's input.
  bool keepsFloats = true;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_RECORDS_H
