// RUN: logos-opt %s --convert-linalg-to-plan --logos-fuse --logos-resolve-tiers=tier=avx2 \
// RUN:   --logos-pack-nibbles --convert-logos-to-vector | FileCheck %s

// Equal layers share their kernels, and only the results and the packed weights
// are allocated.
// CHECK-LABEL: func @layers(
// CHECK:         memref.alloc() {alignment = 64 : i64} : memref<12x32xf32>
// CHECK-NOT:     memref.alloc
// CHECK:         %[[PACKED:.*]] = memref.alloc() {alignment = 64 : i64} : memref<1024xf32>
// CHECK-NEXT:    call @[[PACK:logos.pack.[0-9]+]](%{{.*}}, %[[PACKED]])
// CHECK-NOT:     memref.alloc
// CHECK:         call @[[CONTRACT:logos.contract.[0-9]+]](
// CHECK:         call @[[PACK]](
// CHECK:         call @[[CONTRACT]](
// CHECK-NOT:     logos.
// CHECK:         return
!x = tensor<12x32xf32>
!w = tensor<32x32xf32>
func.func @layers(%x: !x, %w0: !w {logos.stationary}, %w1: !w {logos.stationary}) -> !x {
  %zero = arith.constant dense<0.0> : !x
  %h = linalg.matmul ins(%x, %w0 : !x, !w) outs(%zero : !x) -> !x
  %y = linalg.matmul ins(%h, %w1 : !x, !w) outs(%zero : !x) -> !x
  return %y : !x
}

// A matrix that is read once is not packed.
// CHECK-LABEL: func @matvec(
// CHECK-NOT:     call
// CHECK:         call @logos.scan
// CHECK-NOT:     call
// CHECK:         return
func.func @matvec(%a: !x, %v: tensor<32xf32>, %y: tensor<12xf32>) -> tensor<12xf32> {
  %r = linalg.matvec ins(%a, %v : !x, tensor<32xf32>) outs(%y : tensor<12xf32>) -> tensor<12xf32>
  return %r : tensor<12xf32>
}

// Kernels read the nibbles that C passes, and any other user gets a copy.
// CHECK-LABEL: func @nibbles(
// CHECK-SAME:      tensor<12x16xi8>, %{{.*}}: tensor<16xi8>, %{{.*}}: tensor<12xi32>)
// CHECK:         call @logos.traverse{{.*}} : (memref<32xi4>, memref<16xi8>) -> ()
// CHECK:         call @logos.scan{{.*}}memref<192xi8>, memref<16xi8>
!q = tensor<32xi4>
!d = tensor<12xi32>
func.func @nibbles(%a: tensor<12x32xi4>, %v: !q, %y: !d) -> (!d, !q) {
  %r = linalg.matvec ins(%a, %v : tensor<12x32xi4>, !q) outs(%y : !d) -> !d
  return %r, %v : !d, !q
}

// CHECK:       func private @[[CONTRACT]]({{.*}}logos.target_cpu = "x86-64-v3"
// CHECK:         %{{.*}}:12 = scf.for
// CHECK-COUNT-48:  vector.fma {{.*}} : vector<8xf32>
// CHECK-NEXT:      scf.yield
// CHECK-COUNT-12: vector.store
