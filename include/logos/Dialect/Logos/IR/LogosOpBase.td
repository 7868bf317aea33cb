//===- LogosOpBase.td - What the ops share -----------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSOPBASE_TD
#define LOGOS_DIALECT_LOGOS_IR_LOGOSOPBASE_TD

include "logos/Dialect/Logos/IR/LogosTypes.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Ops read `logos.op %operands clause(value)... : operand types -> result type`.
class Logos_Op<string mnemonic, list<Trait> traits = [], string clauses = "">
    : Op<Logos_Dialect, mnemonic, traits> {
  let assemblyFormat = "$input " # clauses #
      " attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
  let hasVerifier = 1;
}

// Making a stream counts as an allocation. An unused one is then erased, but
// two equal ones are never merged into one that has two uses.
def Logos_NewStream : Res<Logos_Stream, "", [MemAlloc]>;

def Logos_Count : ConfinedAttr<I64Attr, [IntPositive]>;

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSOPBASE_TD
