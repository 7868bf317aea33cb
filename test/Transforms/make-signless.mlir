// RUN: logos-opt %s --logos-make-signless | FileCheck %s

// CHECK-LABEL: @main(
// CHECK-SAME: %[[X:.+]]: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>)
// CHECK-NEXT: %[[C:.+]] = arith.constant dense<[-1, 2]> : tensor<2xi8>
// CHECK-NEXT: return %[[X]], %[[C]]
func.func @main(%x: tensor<2xui8>) -> (tensor<2xi8>, tensor<2xsi8>) {
  %bits = tensor.bitcast %x : tensor<2xui8> to tensor<2xi8>
  %constant = arith.constant dense<[-1, 2]> : tensor<2xi8>
  %signed = tensor.bitcast %constant : tensor<2xi8> to tensor<2xsi8>
  return %bits, %signed : tensor<2xi8>, tensor<2xsi8>
}
