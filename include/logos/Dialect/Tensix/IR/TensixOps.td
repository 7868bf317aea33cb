//===- TensixOps.td - Every op of the dialect --------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_TENSIX_IR_TENSIXOPS_TD
#define LOGOS_DIALECT_TENSIX_IR_TENSIXOPS_TD

include "logos/Dialect/Tensix/IR/ComputeOps.td"
include "logos/Dialect/Tensix/IR/DataMovementOps.td"
include "logos/Dialect/Tensix/IR/ProgramOps.td"

#endif // LOGOS_DIALECT_TENSIX_IR_TENSIXOPS_TD
