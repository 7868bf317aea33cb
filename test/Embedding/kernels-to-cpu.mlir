// RUN: logos-opt %s --allow-unregistered-dialect --logos-kernels-to-cpu='only=offload tier=avx2' \
// RUN:   | mlir-opt --allow-unregistered-dialect | FileCheck %s --check-prefixes=CHECK,MARKED
// RUN: logos-opt %s --allow-unregistered-dialect --logos-kernels-to-cpu=tier=avx2 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ALL

!t = tensor<8x8xf32>

// The host's own symbols stay as they are, whatever their names.
// CHECK: func.func private @malloc(index) -> index
// CHECK: llvm.func @public()
func.func private @malloc(index) -> index
llvm.func @public() {
  llvm.return
}

// CHECK-LABEL: func.func @host(%arg0: tensor<8x8xf32>, %arg1: memref<?x64xf32, strided<[?, 1], offset: ?>>)
// CHECK:         "nn.print"(%arg1)
// CHECK:         call @[[KERNEL:logos_kernel_[0-9]+]](
// MARKED:        linalg.matmul ins
// ALL-NOT:       linalg.matmul
// ALL-NOT:       call @
// CHECK:         return
func.func @host(%x: !t, %view: memref<?x64xf32, strided<[?, 1], offset: ?>>) -> !t {
  "nn.print"(%view) : (memref<?x64xf32, strided<[?, 1], offset: ?>>) -> ()
  %zero = arith.constant dense<0.0> : !t
  %p = linalg.matmul {offload} ins(%x, %x : !t, !t) outs(%zero : !t) -> !t
  %q = linalg.matmul ins(%p, %x : !t, !t) outs(%zero : !t) -> !t
  return %q : !t
}

// These have no kernel, or are not the CPU's.
// CHECK-LABEL: func.func @left(
// CHECK-NOT:     call @
// CHECK:         linalg.matmul
// CHECK:         linalg.map
// CHECK:         gpu.launch
// CHECK-NEXT:      linalg.add
func.func @left(%d: tensor<8x8xf64>, %x: !t, %m: memref<8xf32>, %n: index) -> (tensor<8x8xf64>, !t) {
  %p = linalg.matmul ins(%d, %d : tensor<8x8xf64>, tensor<8x8xf64>) outs(%d : tensor<8x8xf64>) -> tensor<8x8xf64>
  %q = linalg.map ins(%x : !t) outs(%x : !t) (%a: f32, %b: f32) {
    %c = "nn.swish"(%a) : (f32) -> f32
    linalg.yield %c : f32
  }
  gpu.launch blocks(%i, %j, %k) in (%gi = %n, %gj = %n, %gk = %n) threads(%u, %v, %w) in (%gu = %n, %gv = %n, %gw = %n) {
    linalg.add ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%m : memref<8xf32>)
    gpu.terminator
  }
  return %p, %q : tensor<8x8xf64>, !t
}

// CHECK-LABEL: func.func @unbounded(
// CHECK-NEXT:    linalg.softmax
func.func @unbounded(%x: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<?x8xf32>) outs(%x : tensor<?x8xf32>) -> tensor<?x8xf32>
  return %y : tensor<?x8xf32>
}

// A mark on a function stands for the ops in it. A nested module gets its own kernels.
// CHECK-LABEL: module @inner
// CHECK:         func.func private @hidden(
// CHECK-NEXT:      call @logos_kernel_0(%arg0, %arg0)
// CHECK:         func.func private @logos_kernel_0(
module @inner {
  func.func private @hidden(%m: memref<8xf32>) attributes {offload} {
    linalg.add ins(%m, %m : memref<8xf32>, memref<8xf32>) outs(%m : memref<8xf32>)
    return
  }
}

// CHECK: llvm.func internal @[[KERNEL]].logos_kernel({{.*}}target_features = #llvm.target_features<[{{.*}}"+fma"
// CHECK: func.func private @[[KERNEL]]({{.*}}llvm.linkage = #llvm.linkage<internal>
