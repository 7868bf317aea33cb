#rows = affine_map<(i, j) -> (i, j)>

func.func private @stretch(%x: tensor<?x3xf32>, %rows: index) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %own = tensor.dim %x, %c0 : tensor<?x3xf32>
  %one = arith.cmpi eq, %own, %c1 : index
  %all = arith.cmpi eq, %own, %rows : index
  %fits = arith.ori %one, %all : i1
  cf.assert %fits, "cannot broadcast"
  %empty = tensor.empty(%rows) : tensor<?x3xf32>
  %r = linalg.generic {indexing_maps = [#rows], iterator_types = ["parallel", "parallel"]}
      outs(%empty : tensor<?x3xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %row = arith.select %one, %c0, %i : index
    %e = tensor.extract %x[%row, %j] : tensor<?x3xf32>
    linalg.yield %e : f32
  } -> tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

func.func @broadcast(%x: tensor<?x3xf32>, %y: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %x, %c0 : tensor<?x3xf32>
  %n = tensor.dim %y, %c0 : tensor<?x3xf32>
  %one = arith.cmpi eq, %m, %c1 : index
  %rows = arith.select %one, %n, %m : index
  %a = call @stretch(%x, %rows) : (tensor<?x3xf32>, index) -> tensor<?x3xf32>
  %b = call @stretch(%y, %rows) : (tensor<?x3xf32>, index) -> tensor<?x3xf32>
  %r = arith.addf %a, %b : tensor<?x3xf32>
  return %r : tensor<?x3xf32>
}

func.func @branch(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %x, %c0 : tensor<?xf32>
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %one = arith.cmpi eq, %n, %c1 : index
  %wide = scf.if %one -> tensor<?xf32> {
    %e = tensor.extract %y[%c0] : tensor<?xf32>
    %all = tensor.splat %e[%m] : tensor<?xf32>
    scf.yield %all : tensor<?xf32>
  } else {
    scf.yield %y : tensor<?xf32>
  }
  %r = linalg.add ins(%x, %wide : tensor<?xf32>, tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @views(%x: tensor<?x4xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x4xf32>
  %half = affine.apply affine_map<(n) -> (n floordiv 2)>(%n)
  %pairs = tensor.expand_shape %x [[0, 1], [2]] output_shape [%half, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
  %odd = tensor.extract_slice %pairs[0, 1, 0] [%half, 1, 4] [1, 1, 1] : tensor<?x2x4xf32> to tensor<?x4xf32>
  %flat = tensor.collapse_shape %odd [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %left = affine.apply affine_map<(n) -> (4 * n - 4)>(%half)
  %rest = tensor.extract_slice %flat[4] [%left] [1] : tensor<?xf32> to tensor<?xf32>
  %padded = tensor.pad %rest low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<?xf32>
  %both = tensor.concat dim(0) %padded, %rest : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %length = tensor.dim %both, %c0 : tensor<?xf32>
  %shape = tensor.from_elements %c1, %length : tensor<2xindex>
  %r = tensor.reshape %both(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @loop(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %x) -> tensor<?xf32> {
    %twice = arith.addf %t, %t : tensor<?xf32>
    scf.yield %twice : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

func.func @tiles(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c3 iter_args(%t = %empty) -> tensor<?xf32> {
    %size = affine.min affine_map<(i, n) -> (3, n - i)>(%i, %n)
    %from = tensor.extract_slice %x[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %to = tensor.extract_slice %t[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %tile = linalg.negf ins(%from : tensor<?xf32>) outs(%to : tensor<?xf32>) -> tensor<?xf32>
    %next = tensor.insert_slice %tile into %t[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// torch.arange(0, n, 2) / 2, whose length is computed in floats.
func.func @range(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %whole = arith.index_cast %n : index to i64
  %real = arith.sitofp %whole : i64 to f32
  %half = arith.divf %real, %two : f32
  %up = math.ceil %half : f32
  %count = arith.fptoui %up : f32 to i64
  %length = arith.index_cast %count : i64 to index
  %r = tensor.generate %length {
  ^bb0(%i: index):
    %number = arith.index_cast %i : index to i64
    %e = arith.sitofp %number : i64 to f32
    tensor.yield %e : f32
  } : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @static_arguments(%x: tensor<4xf32>) -> tensor<?xf32> {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %r = arith.negf %any : tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @buffers(%x: memref<?xf32>, %y: memref<?xf32>) {
  linalg.copy ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

func.func @cast(%x: tensor<?xf32>) -> tensor<4xf32> {
  %r = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @data(%x: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %r = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @checked_late(%x: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %part = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %r = linalg.negf ins(%part : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @rounds_twice(%x: tensor<?xf64>) -> tensor<?xbf16> {
  %single = arith.truncf %x : tensor<?xf64> to tensor<?xf32>
  %r = arith.truncf %single : tensor<?xf32> to tensor<?xbf16>
  return %r : tensor<?xbf16>
}
