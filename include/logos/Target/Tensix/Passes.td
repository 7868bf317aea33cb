//===- Passes.td - Passes of the Tensix target -------------*- tablegen -*-===//

#ifndef LOGOS_TARGET_TENSIX_PASSES_TD
#define LOGOS_TARGET_TENSIX_PASSES_TD

include "mlir/Pass/PassBase.td"

def ResolveKnobsPass : Pass<"logos-resolve-tensix-knobs", "mlir::ModuleOp"> {
  let summary = "Write the chip and every Tensix knob into the IR";
  let description = [{
    An option beats the environment's `LOGOS_TT_FIDELITY`, which beats a
    contraction's own clause, which beats the default. A knob that cannot be
    honoured is an error. HiFi4 with an f32 Dst on Wormhole, and integers below
    HiFi4, draw a warning.
  }];
  let options = [
    Option<"arch", "arch", "std::string", "", "wormhole or blackhole">,
    Option<"fidelity", "fidelity", "std::string", "", "Multiplier passes">,
    Option<"packer", "packer", "std::string", "", "Where partial sums add up">,
    Option<"kBlock", "k-block", "int64_t", "0", "Elements of K in a block">,
    Option<"dst", "dst", "std::string", "", "The format of Dst">,
    Option<"partial", "partial", "std::string", "", "That of partial sums">,
    Option<"reload", "reload", "std::string", "", "How they return to Dst">,
    Option<"weights", "weights", "std::string", "", "The weights' format">
  ];
  let dependentDialects = ["logos::LogosDialect",
                           "logos::tensix::TensixDialect"];
}

def VerifyPass : Pass<"tensix-verify", "mlir::ModuleOp"> {
  let summary = "Prove that each Tensix program is sound on every schedule";
  let description = [{
    Runs all threads of all cores on symbols instead of numbers. Vector clocks
    show that each access is ordered by the program's own waits, so what holds
    for this run holds for every interleaving. An error names the invariant:

    1. Nothing deadlocks. Each buffer has one producer, one consumer and one
       step, which divides its size, and its pushes equal its pops.
    2. Accesses stay inside what was reserved or waited for. Reads land before
       the push, and writes leave before the pop.
    3. A page's first contribution overwrites it, and the others add the same
       tile's K blocks, each once. No write races with another access.
    4. L1 accumulation is off for every other pack and at exit, and so is the
       packer's mask.
    5. Dst's calls are in order, and each operation has its init and formats.
    6. The grid, the tensors, the buffers and their indices fit the chip.
    7. Only complete sums are stored or reach the SFPU. K's padding is zero, a
       reduction's is its identity, and each page is stored once, in its place.
  }];
}

#endif // LOGOS_TARGET_TENSIX_PASSES_TD
