!x = tensor<2x3xf32>

func.func @results(%x: !x) -> (!x, !x, !x, tensor<2xf32>, tensor<6xf32>) {
  %sum = arith.addf %x, %x : !x
  %constant = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %square = arith.mulf %x, %x : !x
  %flat = tensor.collapse_shape %square [[0, 1]] : !x into tensor<6xf32>
  return %sum, %sum, %x, %constant, %flat : !x, !x, !x, tensor<2xf32>, tensor<6xf32>
}

func.func @accumulate(%a: !x, %b: tensor<3x2xf32>, %c: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.matmul ins(%a, %b : !x, tensor<3x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

func.func @scalars(%a: i32, %b: tensor<i32>) -> (i32, tensor<i32>) {
  %value = tensor.extract %b[] : tensor<i32>
  %sum = arith.addi %a, %value : i32
  %product = arith.muli %a, %value : i32
  %boxed = tensor.from_elements %product : tensor<i32>
  return %sum, %boxed : i32, tensor<i32>
}

func.func @empty(%x: tensor<3x0xf32>) -> tensor<3x0xf32> {
  %none = arith.constant dense<> : tensor<3x0xf32>
  %r = arith.addf %x, %none : tensor<3x0xf32>
  return %r : tensor<3x0xf32>
}

func.func @unsigned(%x: tensor<2xui8>) -> (tensor<2xi32>, tensor<2xui8>, tensor<2xsi8>) {
  %bits = tensor.bitcast %x : tensor<2xui8> to tensor<2xi8>
  %wide = arith.extui %bits : tensor<2xi8> to tensor<2xi32>
  %constant = arith.constant dense<[-1, 1]> : tensor<2xi8>
  %unsigned = tensor.bitcast %constant : tensor<2xi8> to tensor<2xui8>
  %signed = tensor.bitcast %x : tensor<2xui8> to tensor<2xsi8>
  return %wide, %unsigned, %signed : tensor<2xi32>, tensor<2xui8>, tensor<2xsi8>
}

func.func @flags(%x: !x, %keep: tensor<2x3xi1>) -> (tensor<2x3xi1>, !x, tensor<3xi1>) {
  %zero = arith.constant dense<0.0> : !x
  %negative = arith.cmpf olt, %x, %zero : !x
  %negated = arith.negf %x : !x
  %r = arith.select %keep, %x, %negated : tensor<2x3xi1>, !x
  %constant = arith.constant dense<[true, false, true]> : tensor<3xi1>
  return %negative, %r, %constant : tensor<2x3xi1>, !x, tensor<3xi1>
}

func.func @nibbles(%x: tensor<2x3xi4>) -> (tensor<2x3xi32>, tensor<2x3xi4>) {
  %wide = arith.extsi %x : tensor<2x3xi4> to tensor<2x3xi32>
  %twice = arith.addi %x, %x : tensor<2x3xi4>
  return %wide, %twice : tensor<2x3xi32>, tensor<2x3xi4>
}

func.func @resource() -> tensor<2xf32> {
  %r = arith.constant dense_resource<blob> : tensor<2xf32>
  return %r : tensor<2xf32>
}

// Its name must not capture the C library's function.
func.func private @malloc(%x: !x) -> !x attributes {no_inline} {
  %r = func.call @double(%x) : (!x) -> !x
  return %r : !x
}

func.func @double(%x: !x) -> !x {
  %r = arith.addf %x, %x : !x
  return %r : !x
}

func.func @calls(%x: !x) -> (!x, !x) {
  %twice = func.call @malloc(%x) : (!x) -> !x
  %r = func.call @double(%twice) : (!x) -> !x
  return %r, %twice : !x, !x
}

func.func @strided(%x: !x) -> (tensor<2x2xf32>, tensor<3x4xf32>) {
  %slice = tensor.extract_slice %x[0, 0] [2, 2] [1, 2] : !x to tensor<2x2xf32>
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : !x to tensor<3x4xf32>
  return %slice, %padded : tensor<2x2xf32>, tensor<3x4xf32>
}

// Each trip swaps the rows into a new buffer, and doubles them.
func.func @loop(%x: !x, %trips: index) -> !x {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %trips step %c1 iter_args(%old = %x) -> !x {
    %top = tensor.extract_slice %old[0, 0] [1, 3] [1, 1] : !x to tensor<1x3xf32>
    %bottom = tensor.extract_slice %old[1, 0] [1, 3] [1, 1] : !x to tensor<1x3xf32>
    %swapped = tensor.concat dim(0) %bottom, %top : (tensor<1x3xf32>, tensor<1x3xf32>) -> !x
    %new = arith.addf %swapped, %swapped : !x
    scf.yield %new : !x
  }
  return %r : !x
}

memref.global "private" @table : memref<4xi32> = uninitialized

func.func private @fill_table() attributes {logos.initializer} {
  %scratch = memref.alloc() : memref<4xi32>
  %value = arith.constant 42 : i32
  linalg.fill ins(%value : i32) outs(%scratch : memref<4xi32>)
  %table = memref.get_global @table : memref<4xi32>
  memref.copy %scratch, %table : memref<4xi32> to memref<4xi32>
  return
}

func.func @initialized() -> tensor<4xi32> {
  %table = memref.get_global @table : memref<4xi32>
  %r = bufferization.to_tensor %table restrict : memref<4xi32> to tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @divide(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %r = arith.divsi %a, %b : tensor<2xi32>
  return %r : tensor<2xi32>
}

func.func @lookup(%x: !x, %column: index) -> f32 {
  %row = arith.constant 1 : index
  %r = tensor.extract %x[%row, %column] : !x
  return %r : f32
}

func.func private @kernel(%in: memref<6xf32>, %out: memref<6xf32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %v = vector.load %in[%c0] : memref<6xf32>, vector<6xf32>
  %r = arith.addf %v, %v : vector<6xf32>
  vector.store %r, %out[%c0] : memref<6xf32>, vector<6xf32>
  return
}

func.func @kernel_reads_old_value(%x: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>) {
  %in = bufferization.to_buffer %x read_only : tensor<6xf32> to memref<6xf32>
  %first = memref.alloc() {alignment = 64} : memref<6xf32>
  func.call @kernel(%in, %first) : (memref<6xf32>, memref<6xf32>) -> ()
  %twice = bufferization.to_tensor %first restrict writable : memref<6xf32> to tensor<6xf32>
  %one = arith.constant dense<1.0> : tensor<6xf32>
  %bumped = arith.addf %twice, %one : tensor<6xf32>
  %again = bufferization.to_buffer %twice read_only : tensor<6xf32> to memref<6xf32>
  %second = memref.alloc() {alignment = 64} : memref<6xf32>
  func.call @kernel(%again, %second) : (memref<6xf32>, memref<6xf32>) -> ()
  %r = bufferization.to_tensor %second restrict writable : memref<6xf32> to tensor<6xf32>
  return %bumped, %r : tensor<6xf32>, tensor<6xf32>
}

func.func @buffer(%x: tensor<3xf32>, %out: memref<3xf32>) {
  bufferization.materialize_in_destination %x in writable %out : (tensor<3xf32>, memref<3xf32>) -> ()
  return
}

func.func @packed(%weights: memref<192xi8> {logos.packed}) {
  return
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000000000803F000000C0"
    }
  }
#-}
