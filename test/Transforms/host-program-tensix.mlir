// RUN: logos-opt %s --logos-hoist-packing=device --logos-reuse-buffers=device -o %t
// RUN: FileCheck %s < %t
// RUN: logos-opt %t --logos-hoist-packing=device --logos-reuse-buffers=device | diff - %t

!t = tensor<16xf32>
!row = !tensix.tiles<f32, 1x1x8>

// CHECK-LABEL: func @phases(
// CHECK-SAME:    %{{.*}}: tensor<16xf32> {logos.stationary}
// CHECK-NEXT:    arith.constant {logos.phase = "load"}
// CHECK-NEXT:    tensix.tilize {{.*}} {logos.memory = {kept, offset = 0 : i64}, logos.phase = "load"}
// CHECK-NEXT:    tensix.tilize {{.*}} {logos.memory = {offset = 0 : i64}, logos.phase = "prepare"}
// CHECK-NEXT:    tensix.untilize {{.*}} {logos.memory = {kept}, logos.phase = "prepare"}
// CHECK-NEXT:    tensix.untilize_into {{.*}} strides [1] :
func.func @phases(%w: !t {logos.stationary}, %x: !t) -> (!t, !t) {
  %c = arith.constant dense<1.0> : !t
  %a = tensix.tilize %c sizes [8] strides [1] : !t -> !row
  %b = tensix.tilize %w offset 8 sizes [8] strides [1] : !t -> !row
  %p = tensix.untilize %b sizes [8] strides [1] : !row -> !t
  %q = tensix.untilize_into %a, %x sizes [8] strides [1] : !row -> !t
  return %p, %q : !t, !t
}

// The argument is copied once, and the third tensor takes the place of the first.
// CHECK-LABEL: func @chain(
// CHECK-NEXT:    tensix.tilize {{.*}} {logos.memory = {offset = 0 : i64}}
// CHECK-NEXT:    tensix.tilize {{.*}} {logos.memory = {offset = 4096 : i64}}
// CHECK-NEXT:    tensix.untilize_into {{.*}} strides [1] :
// CHECK-NEXT:    tensix.tilize {{.*}} {logos.memory = {offset = 0 : i64}}
// CHECK-NEXT:    tensix.untilize_into {{.*}} {logos.memory = {in_place}}
// CHECK-NEXT:    tensor.expand_shape
// CHECK-NEXT:    tensix.untilize_into {{.*}} {logos.memory = {in_place}}
func.func @chain(%x: !t) -> tensor<2x8xf32> {
  %a = tensix.tilize %x sizes [8] strides [1] : !t -> !row
  %b = tensix.tilize %x sizes [8] strides [2] : !t -> !row
  %p = tensix.untilize_into %a, %x offset 8 sizes [8] strides [1] : !row -> !t
  %c = tensix.tilize %p offset 4 sizes [8] strides [1] : !t -> !row
  %q = tensix.untilize_into %b, %p sizes [8] strides [1] : !row -> !t
  %s = tensor.expand_shape %q [[0, 1]] output_shape [2, 8] : !t into tensor<2x8xf32>
  %r = tensix.untilize_into %c, %s sizes [8] strides [2] : !row -> tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}

// Neither a constant, nor a prepared value, nor one that is read again under another shape.
// CHECK-LABEL: func @not_in_place(
// CHECK-NOT:     in_place
func.func @not_in_place(%w: !t {logos.stationary}, %x: !t) -> (!t, !t, !t, tensor<2x8xf32>) {
  %c = arith.constant dense<1.0> : !t
  %k = tensix.tilize %c sizes [8] strides [1] : !t -> !row
  %p = tensix.untilize_into %k, %c sizes [8] strides [1] : !row -> !t

  %a = tensix.tilize %w sizes [8] strides [1] : !t -> !row
  %prepared = tensix.untilize %a sizes [8] strides [1] : !row -> !t
  %b = tensix.tilize %x sizes [8] strides [1] : !t -> !row
  %q = tensix.untilize_into %b, %prepared sizes [8] strides [1] : !row -> !t

  %old = tensix.untilize %b sizes [8] strides [1] : !row -> !t
  %s = tensor.expand_shape %old [[0, 1]] output_shape [2, 8] : !t into tensor<2x8xf32>
  %r = tensix.untilize_into %b, %old offset 8 sizes [8] strides [1] : !row -> !t
  return %p, %q, %r, %s : !t, !t, !t, tensor<2x8xf32>
}
