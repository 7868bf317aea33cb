//===- Passes.td - Passes of the Tensix target -------------*- tablegen -*-===//

#ifndef LOGOS_TARGET_TENSIX_PASSES_TD
#define LOGOS_TARGET_TENSIX_PASSES_TD

include "mlir/Pass/PassBase.td"

def ResolveKnobsPass : Pass<"logos-resolve-tensix-knobs", "mlir::ModuleOp"> {
  let summary = "Write the chip and every Tensix knob into the IR";
  let description = [{
    Each of Tensix's knobs is an option too, as in `fidelity=lofi k-block=64`.
    An option beats the environment's `LOGOS_TT_FIDELITY`, which beats a
    contraction's own clause, which beats the default. A knob that cannot be
    honoured is an error. Settings that lose accuracy unexpectedly, or that
    Tenstorrent calls undefined, draw a warning.
  }];
  let options = [
    Option<"arch", "arch", "std::string", "", "wormhole or blackhole">
  ];
  let dependentDialects = ["logos::plan::PlanDialect",
                           "logos::tensix::TensixDialect"];
}

def VerifyPass : Pass<"tensix-verify", "mlir::ModuleOp"> {
  let summary = "Prove that each Tensix program is sound in every interleaving";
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
       reduction's is its identity, no operand goes unread, and each page is
       stored once, in its place.
  }];
}

def SplitSumsPass : Pass<"logos-split-tensix-sums", "mlir::ModuleOp"> {
  let summary = "Store a product whose rows or columns are summed";
  let description = [{
    A float contraction that folds a loop which only one side walks becomes the
    product alone, in f32, and a reduction of it.
  }];
}

def PlaceWorkPass : Pass<"logos-place-tensix-work", "mlir::ModuleOp"> {
  let summary = "Leave integers, masks, gathers and assertions to the host";
  let description = [{
    Marks with `plan.on_host` each nest that has such work, each float map that
    only carries on from it, each copy of what is on the host, and running folds of
    integers. What a float nest computes from integers alone, such as a mask, first
    becomes a nest of its own. So do the maps around a fold of floats, if they need
    the host. A contraction, and a fold of floats, is never marked.
  }];
}

def GroupRowsPass : Pass<"logos-group-tensix-rows", "mlir::ModuleOp"> {
  let summary = "Make a softmax or a norm one kernel, whatever its width";
  let description = [{
    Gathers the nests that share their rows. A map that others of them read is
    computed again in each, so that only the results of reductions pass on. No bit
    changes.
  }];
}

def ConvertLogosToTensixPass
    : Pass<"convert-logos-to-tensix", "::mlir::ModuleOp"> {
  let summary = "Generates a Tensix program for each Plan";
  let description = [{
    A contraction, a row reduction, a map or a kernel of rows becomes a
    `tensix.program` and its launch. Results stay on the device, where readers view
    them, so `tensix.tilize` and `tensix.untilize` stand only at the host's own work.
    Equal programs are shared. A knob that is not set takes its default.

    Chains are first converted to nests, and those that are marked for the host
    stay. Beside nests a function may have only constants and reshapes. Anything else is an error that names the op.
  }];
  let dependentDialects = ["::logos::plan::PlanDialect",
                           "::logos::tensix::TensixDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // LOGOS_TARGET_TENSIX_PASSES_TD
