// RUN: logos-opt %s --logos-pack-nibbles | FileCheck %s

// What is no nest gets a copy with the old type.
// CHECK-LABEL: func @even(
// CHECK-SAME:      %[[BYTES:.*]]: tensor<3x2xi8>)
// CHECK-NEXT:    %[[COPY:.*]] = plan.nest
// CHECK-NEXT:      read %[[BYTES]][1] as i4 : tensor<3x2xi8>
// CHECK:           read %[[BYTES]][1] + 1 as i4 to i8 : tensor<3x2xi8>
// CHECK:         return %{{.*}}, %[[COPY]]
func.func @even(%x: tensor<3x4xi4>) -> (tensor<8xi8>, tensor<3x4xi4>) {
  %y = plan.nest (D: 8) read %x[1] + 1 to i8 : tensor<3x4xi4> write [1] : tensor<8xi8>
  return %y, %x : tensor<8xi8>, tensor<3x4xi4>
}

// CHECK-LABEL: func @in_a_row(
// CHECK-COUNT-2: as i4 to i32 : tensor<2xi8>
func.func @in_a_row(%x: tensor<4xi4>) -> tensor<4xi32> {
  %0 = plan.nest (D: 4) read %x[1] to i32 : tensor<4xi4> write [1] : tensor<4xi32>
  %1 = plan.nest (D: 4) read %0[1] : tensor<4xi32>, %x[1] to i32 : tensor<4xi4>
    map {
    ^bb0(%a: i32, %b: i32):
      %c = arith.muli %a, %b : i32
      logos.yield %c : i32
    }
    write [1] : tensor<4xi32>
  return %1 : tensor<4xi32>
}

// C pads each row to whole bytes.
// CHECK-LABEL: func @odd(%{{.*}}: tensor<4x3xi4>)
func.func @odd(%x: tensor<4x3xi4>) -> tensor<12xi8> {
  %y = plan.nest (D: 12) read %x[1] to i8 : tensor<4x3xi4> write [1] : tensor<12xi8>
  return %y : tensor<12xi8>
}

// CHECK-LABEL: func private @not_from_c(%{{.*}}: tensor<4xi4>)
func.func private @not_from_c(%x: tensor<4xi4>) -> tensor<4xi8> {
  %y = plan.nest (D: 4) read %x[1] to i8 : tensor<4xi4> write [1] : tensor<4xi8>
  return %y : tensor<4xi8>
}
