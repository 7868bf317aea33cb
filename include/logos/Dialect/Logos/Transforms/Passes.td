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
    - A reduction folds one part of a group and keeps another, and the group has
      padding inside it.

    Every pipeline begins with this pass. It changes nothing.
  }];
}

def CheckRegistersPass : Pass<"logos-check-registers", "::mlir::ModuleOp"> {
  let summary = "Refuses a load that overwrites a live register operand";
  let description = [{
    Looks at the addresses that are written in the IR, and puts no limit on the
    size of a register file. `Full` overlaps both halves of the TRF. A VRF value
    takes four bytes for each position of its element, padding included. A value
    is live until its last use, or the end of a loop that uses it and does not
    define it. Each function has the register files to itself.

    Every pipeline begins with this pass. It changes nothing.
  }];
}

def PlaceRegistersPass : Pass<"logos-place-registers", "::mlir::ModuleOp"> {
  let summary = "Gives an address to each `to_trf` and `to_vrf` that lacks one";
  let description = [{
    Takes the loads in program order, and gives each the lowest address that is
    free for as long as its value is live, written addresses included. A TRF
    value of at most 32 KiB takes a half, and a larger one the whole file; it is
    an error if that is occupied. VRF addresses are multiples of 32, and grow as
    far as they must: `logos-check-rngd` knows the chip's capacity. Overwrites
    are reported as by `logos-check-registers`.
  }];
}

def CheckRngdPass : Pass<"logos-check-rngd", "::mlir::ModuleOp"> {
  let summary = "Checks the limits of FuriosaAI's RNGD chip";
  let description = [{
    Verifiers check the rules that hold on any machine. This pass reports every
    limit of the chip that a program exceeds, and every overwritten register.
    The limits are those of furiosa-opt at commit dadf9ca, and of its book.

    | Label | Limit |
    |---|---|
    | `type_l1` | Elements are i4, i8, ui8, i16, i32, f8E4M3FN, bf16 or f32. |
    | `dm_l1` | A dm value takes at most 512 KiB of each slice. |
    | `fetch_l1` | There are 2 clusters of 256 slices; an omitted mapping has size 1. |
    | `fetch_l2` | The packet, after widening, is a multiple of 8 bytes. |
    | `fetch_l3` | Only i4 and i8 widen to i32, and f8E4M3FN and bf16 to f32. There is no zero point. |
    | `fetch_l4`, `align_l3`, `commit_l2` | Addresses come from at most 8 loops of at most 65536 steps, after neighbours are merged. |
    | `switch_l1` | The ring of `Custom` is a power of two, and the stride of the first slice digit that is slower than all that move. |
    | `to_trf_l1`, `align_l1` | There are 1, 2, 4 or 8 rows. |
    | `to_trf_l2` | The value fits in 64 KiB, or in 32 KiB at a half. |
    | `to_vrf_l1` | The value ends within 8 KiB. |
    | `align_l2` | Both operands have one signedness. |
    | `contract_l1` | The operands are i4, i8, f8E4M3FN or bf16. |
    | `contract_l2` | The result has a power of two lanes, at most 32. |
    | `accumulate_l1` | The operand has at most 32 lanes. |
    | `accumulate_l2` | At most 128 (`Interleaved`) or 32 (`Sequential`) packets of sums are open at once. |
    | `cast_l1` | i32 narrows only to i4 or i8, and f32 to f8E4M3FN or bf16. |
    | `transpose_l1` | The rows are at most 8 bytes. |
    | `transpose_l2` | With `e` = 8 (16 for i4), the size of `Q` times `e` is 8, 16 or 32. |
    | `transpose_l3` | The size of `X` is at most `e`. |
    | `commit_l1` | Each step writes 8, 16, 24 or 32 bytes, so strides are multiples of 8 bytes. |
    | `vector_reduce_l1` | Within a slice there is no `Mul`, and across slices only of f32. |
    | `vector_reduce_l2` | At most 8 kept steps are faster than the slowest folded one. |
    | `vector_reduce_l3` | The folded slice digits are the fastest. |
    | `vector_reduce_l4` | Within a slice one axis is folded, with all its digits in time and packet. |
    | `vector_reduce_l5` | A pass folds at most once within slices, and once across them. |

    The vector engine's units are not allocated, so the ops in the region of a
    `vector_map` are not checked. An i32 sum within a slice is accepted, although
    the chip saturates where Logos wraps.
  }];
}

#endif // LOGOS_DIALECT_LOGOS_TRANSFORMS_PASSES_TD
