// Cuts each matmul into tiles, and has Logos compile the tile. docs/embedding.md runs it.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %matmul tile_sizes [48]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %call = transform.logos.compile %tile with {order = "Ascending"}
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
