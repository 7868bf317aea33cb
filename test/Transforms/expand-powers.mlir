// RUN: logos-opt %s --logos-expand-powers | FileCheck %s

// CHECK-LABEL: func @fifth(
// CHECK-SAME: %[[X:.+]]: vector<8xf32>
// CHECK:      %[[X2:.+]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT: %[[X4:.+]] = arith.mulf %[[X2]], %[[X2]]
// CHECK-NEXT: %[[X5:.+]] = arith.mulf %[[X]], %[[X4]]
// CHECK-NEXT: return %[[X5]]
func.func @fifth(%x: vector<8xf32>) -> vector<8xf32> {
  %five = arith.constant dense<5> : vector<8xi64>
  %r = math.fpowi %x, %five : vector<8xf32>, vector<8xi64>
  return %r : vector<8xf32>
}

// CHECK-LABEL: func @left_alone(
// CHECK-NOT: arith.mulf
func.func @left_alone(%x: f32, %n: i32) -> (f32, f32, f32) {
  %three = arith.constant 3.0 : f32
  %negative = arith.constant -2 : i32
  %0 = math.powf %x, %three : f32
  %1 = math.fpowi %x, %negative : f32, i32
  %2 = math.fpowi %x, %n : f32, i32
  return %0, %1, %2 : f32, f32, f32
}
