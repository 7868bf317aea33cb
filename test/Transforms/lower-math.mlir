// RUN: logos-opt %s --logos-lower-math=approximate | FileCheck %s

// CHECK-LABEL: @fused
// CHECK-NOT: {{call|math.erf|math.exp}}
func.func @fused(%x: vector<3xf32>) -> vector<3xf32> attributes {logos.target_features = "+fma"} {
  %0 = math.erf %x : vector<3xf32>
  %1 = math.exp %0 : vector<3xf32>
  return %1 : vector<3xf32>
}

// CHECK-LABEL: @baseline
// CHECK-COUNT-3: call @erff
func.func @baseline(%x: vector<3xf32>) -> vector<3xf32> {
  %0 = math.erf %x : vector<3xf32>
  return %0 : vector<3xf32>
}
