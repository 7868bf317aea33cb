//===- Passes.td - Passes within the logos dialect ---------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_TD
#define LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def CheckDigitsPass : Pass<"logos-check-digits", "::mlir::ModuleOp"> {
  let summary = "Refuses programs that verify op by op but have no meaning";
  let description = [{
    Finds the digits that each value depends on, as opposed to those over which
    it repeats. `to_dm` gives the digits of its layout; arguments and the results
    of foreign ops depend on all of theirs. Moving a value keeps the set, `align`
    and `vector_map` unite their operands', and trims and reductions remove what
    the result lacks. These are errors:

    - `from_dm` drops a digit that the value depends on, such as a slice of K
      whose partial sums were never added.
    - A type or a layout holds a digit twice.
    - An op meets data whose cuts of an axis do not divide its own.

    Every pipeline begins with this pass. It changes nothing.
  }];
}

#endif // LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_TD
