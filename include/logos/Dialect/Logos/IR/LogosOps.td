//===- LogosOps.td - Every op of the dialect ---------------*- tablegen -*-===//

#ifndef LOGOS_DIALECT_LOGOS_IR_LOGOSOPS_TD
#define LOGOS_DIALECT_LOGOS_IR_LOGOSOPS_TD

include "logos/Dialect/Logos/IR/MemoryOps.td"
include "logos/Dialect/Logos/IR/StreamOps.td"
include "logos/Dialect/Logos/IR/ContractionOps.td"
include "logos/Dialect/Logos/IR/VectorOps.td"
include "logos/Dialect/Logos/IR/ViewOps.td"
include "logos/Dialect/Logos/IR/ChipOps.td"
include "logos/Dialect/Logos/IR/LineOps.td"

#endif // LOGOS_DIALECT_LOGOS_IR_LOGOSOPS_TD
