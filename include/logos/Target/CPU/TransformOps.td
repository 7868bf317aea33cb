//===- TransformOps.td - The CPU in the transform dialect --*- tablegen -*-===//

#ifndef LOGOS_TARGET_CPU_TRANSFORMOPS_TD
#define LOGOS_TARGET_CPU_TRANSFORMOPS_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def CompileKernelsOp : Op<Transform_Dialect, "logos.compile",
    [FunctionalStyleTransformOpTrait, MemoryEffectsOpInterface,
     DeclareOpInterfaceMethods<TransformOpInterface>]> {
  let summary = "Replaces ops by calls of CPU kernels";
  let description = [{
    Does to the ops of `target` what `--logos-kernels-to-cpu` does to those that are
    marked. `knobs` has that pass's knobs and `threads`. The op consumes its handle, and
    returns one to the calls. An op that cannot be compiled is a definite failure.

    ```mlir
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @example(%ops: !transform.any_op {transform.consumed}) {
        %calls = transform.logos.compile %ops with {tier = "avx2", threads = 2}
            : (!transform.any_op) -> !transform.any_op
        transform.yield
      }
    }
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       DefaultValuedOptionalAttr<DictionaryAttr, "{}">:$knobs);
  let results = (outs TransformHandleTypeInterface:$calls);
  let assemblyFormat =
      "$target (`with` $knobs^)? attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

#endif // LOGOS_TARGET_CPU_TRANSFORMOPS_TD
