#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map5 = affine_map<(d0, d1, d2) -> (d2)>
#map6 = affine_map<(d0) -> (d0)>
#map7 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map8 = affine_map<(d0, d1, d2, d3) -> ()>
#map9 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, 0)>
#map10 = affine_map<(d0, d1, d2, d3) -> (0, 0, 0, d3)>
#map11 = affine_map<(d0, d1, d2, d3) -> (0, d1, d2, 0)>
#map12 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, d3)>
#map13 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map14 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map15 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map16 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<?x?xi64>, %arg1: tensor<?x?xi64>) -> tensor<?x?x8xf32> {
    %true = arith.constant true
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c-1 = arith.constant -1 : index
    %c16 = arith.constant 16 : index
    %c13 = arith.constant 13 : index
    %c2 = arith.constant 2 : index
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c3 = arith.constant 3 : index
    %c4_i64 = arith.constant 4 : i64
    %cst_1 = arith.constant 0xFF800000 : f32
    %cst_2 = arith.constant 1.000000e+00 : f32
    %cst_3 = arith.constant 5.000000e-01 : f32
    %cst_4 = arith.constant dense<-3.40282347E+38> : tensor<f32>
    %cst_5 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_6 = arith.constant dense<true> : tensor<i1>
    %cst_7 = arith.constant dense_resource<torch_tensor_8_torch.float32_10> : tensor<8xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_8_torch.float32_9> : tensor<8xf32>
    %cst_9 = arith.constant dense_resource<torch_tensor_8_torch.float32_8> : tensor<8xf32>
    %cst_10 = arith.constant dense_resource<torch_tensor_8_20_torch.float32> : tensor<8x20xf32>
    %cst_11 = arith.constant dense_resource<torch_tensor_20_torch.float32> : tensor<20xf32>
    %cst_12 = arith.constant dense_resource<torch_tensor_20_8_torch.float32> : tensor<20x8xf32>
    %cst_13 = arith.constant dense_resource<torch_tensor_8_torch.float32_7> : tensor<8xf32>
    %cst_14 = arith.constant dense_resource<torch_tensor_8_torch.float32_6> : tensor<8xf32>
    %cst_15 = arith.constant dense_resource<torch_tensor_8_torch.float32_5> : tensor<8xf32>
    %cst_16 = arith.constant dense_resource<torch_tensor_8_8_torch.float32_3> : tensor<8x8xf32>
    %cst_17 = arith.constant dense_resource<torch_tensor_8_torch.float32_4> : tensor<8xf32>
    %cst_18 = arith.constant dense_resource<torch_tensor_8_8_torch.float32_2> : tensor<8x8xf32>
    %cst_19 = arith.constant dense_resource<torch_tensor_8_torch.float32_3> : tensor<8xf32>
    %cst_20 = arith.constant dense_resource<torch_tensor_8_8_torch.float32_1> : tensor<8x8xf32>
    %cst_21 = arith.constant dense_resource<torch_tensor_8_torch.float32_2> : tensor<8xf32>
    %cst_22 = arith.constant dense_resource<torch_tensor_8_8_torch.float32> : tensor<8x8xf32>
    %cst_23 = arith.constant dense_resource<torch_tensor_8_torch.float32_1> : tensor<8xf32>
    %cst_24 = arith.constant dense_resource<torch_tensor_8_torch.float32> : tensor<8xf32>
    %cst_25 = arith.constant 9.9999999999999998E-13 : f64
    %cst_26 = arith.constant dense_resource<torch_tensor_16_8_torch.float32> : tensor<16x8xf32>
    %cst_27 = arith.constant dense_resource<torch_tensor_2_8_torch.float32> : tensor<2x8xf32>
    %cst_28 = arith.constant dense_resource<torch_tensor_13_8_torch.float32> : tensor<13x8xf32>
    %cst_29 = arith.constant 8.000000e+00 : f64
    %cst_30 = arith.constant 8.000000e+00 : f32
    %c8_i64 = arith.constant 8 : i64
    %cst_31 = arith.constant 1.41421354 : f32
    %cst_32 = arith.constant dense_resource<torch_tensor_1_16_torch.int64_1> : tensor<1x16xi64>
    %cst_33 = arith.constant dense_resource<torch_tensor_1_16_torch.int64> : tensor<1x16xi64>
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xi64>
    %0 = arith.index_cast %dim : index to i64
    %dim_34 = tensor.dim %arg0, %c1 : tensor<?x?xi64>
    %1 = arith.index_cast %dim_34 : index to i64
    %2 = arith.cmpi slt, %dim_34, %c0 : index
    %3 = arith.addi %dim_34, %c16 : index
    %4 = arith.select %2, %3, %dim_34 : index
    %5 = arith.cmpi slt, %4, %c0 : index
    %6 = arith.select %5, %c-1, %4 : index
    %7 = arith.minsi %6, %c16 : index
    %8 = arith.maxsi %7, %c0 : index
    %extracted_slice = tensor.extract_slice %cst_33[0, 0] [1, %8] [1, 1] : tensor<1x16xi64> to tensor<1x?xi64>
    %9 = tensor.empty(%8) : tensor<1x?xi64>
    %10 = linalg.fill ins(%c0_i64 : i64) outs(%9 : tensor<1x?xi64>) -> tensor<1x?xi64>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<1x?xi64>) outs(%10 : tensor<1x?xi64>) {
    ^bb0(%in: i64, %out: i64):
      %195 = arith.index_cast %in : i64 to index
      %196 = arith.cmpi slt, %195, %c16 : index
      cf.assert %196, "index must be smaller than dim size"
      %197 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %197, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_32[%c0, %195] : tensor<1x16xi64>
      linalg.yield %extracted : i64
    } -> tensor<1x?xi64>
    %12 = arith.cmpi slt, %0, %c0_i64 : i64
    %13 = arith.select %12, %c1, %dim : index
    %14 = arith.cmpi sge, %1, %c0_i64 : i64
    cf.assert %14, "unimplemented: dynamic negative broadcast sizes"
    %15 = tensor.empty(%13, %dim_34) : tensor<?x?xi64>
    %16 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%15 : tensor<?x?xi64>) {
    ^bb0(%out: i64):
      %195 = linalg.index 1 : index
      %196 = arith.cmpi eq, %8, %c1 : index
      %197 = arith.select %196, %c0, %195 : index
      %extracted = tensor.extract %11[%c0, %197] : tensor<1x?xi64>
      linalg.yield %extracted : i64
    } -> tensor<?x?xi64>
    %17 = tensor.empty(%dim, %dim_34) : tensor<?x?x8xf32>
    %18 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<?x?xi64>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: i64, %out: f32):
      %195 = arith.index_cast %in : i64 to index
      %196 = linalg.index 2 : index
      %197 = arith.cmpi slt, %195, %c13 : index
      cf.assert %197, "index must be smaller than dim size"
      %198 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %198, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_28[%195, %196] : tensor<13x8xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x8xf32>
    %19 = tensor.empty(%13, %dim_34) : tensor<?x?x8xf32>
    %20 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16 : tensor<?x?xi64>) outs(%19 : tensor<?x?x8xf32>) {
    ^bb0(%in: i64, %out: f32):
      %195 = arith.index_cast %in : i64 to index
      %196 = linalg.index 2 : index
      %197 = arith.cmpi slt, %195, %c2 : index
      cf.assert %197, "index must be smaller than dim size"
      %198 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %198, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_27[%195, %196] : tensor<2x8xf32>
      linalg.yield %extracted : f32
    } -> tensor<?x?x8xf32>
    %21 = arith.cmpi eq, %dim, %13 : index
    cf.assert %21, "mismatched size for broadcast"
    cf.assert %true, "mismatched size for broadcast"
    %22 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%18, %20 : tensor<?x?x8xf32>, tensor<?x?x8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %23 = tensor.empty(%8) : tensor<1x?x8xf32>
    %24 = linalg.generic {indexing_maps = [#map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<1x?xi64>) outs(%23 : tensor<1x?x8xf32>) {
    ^bb0(%in: i64, %out: f32):
      %195 = arith.index_cast %in : i64 to index
      %196 = linalg.index 2 : index
      %197 = arith.cmpi slt, %195, %c16 : index
      cf.assert %197, "index must be smaller than dim size"
      %198 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %198, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_26[%195, %196] : tensor<16x8xf32>
      linalg.yield %extracted : f32
    } -> tensor<1x?x8xf32>
    %25 = arith.cmpi eq, %dim_34, %8 : index
    cf.assert %25, "mismatched size for broadcast"
    %26 = linalg.generic {indexing_maps = [#map2, #map3, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%22, %24 : tensor<?x?x8xf32>, tensor<1x?x8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %27 = tensor.empty(%dim, %dim_34) : tensor<?x?x8xf64>
    %28 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26 : tensor<?x?x8xf32>) outs(%27 : tensor<?x?x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %195 = arith.extf %in : f32 to f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %29 = tensor.empty(%dim, %dim_34) : tensor<?x?x1xf64>
    %30 = linalg.fill ins(%cst : f64) outs(%29 : tensor<?x?x1xf64>) -> tensor<?x?x1xf64>
    %31 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%28 : tensor<?x?x8xf64>) outs(%30 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.addf %in, %out : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %32 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%31 : tensor<?x?x1xf64>) outs(%29 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.divf %in, %cst_29 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %33 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%28, %32 : tensor<?x?x8xf64>, tensor<?x?x1xf64>) outs(%27 : tensor<?x?x8xf64>) {
    ^bb0(%in: f64, %in_60: f64, %out: f64):
      %195 = arith.subf %in, %in_60 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %34 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%33, %33 : tensor<?x?x8xf64>, tensor<?x?x8xf64>) outs(%27 : tensor<?x?x8xf64>) {
    ^bb0(%in: f64, %in_60: f64, %out: f64):
      %195 = arith.mulf %in, %in_60 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %35 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%34 : tensor<?x?x8xf64>) outs(%30 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.addf %in, %out : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %36 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%35 : tensor<?x?x1xf64>) outs(%29 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.divf %in, %cst_29 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %37 = tensor.empty(%dim, %dim_34) : tensor<?x?x1xf32>
    %38 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%36 : tensor<?x?x1xf64>) outs(%37 : tensor<?x?x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %195 = arith.truncf %in : f64 to f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %39 = linalg.fill ins(%cst_0 : f32) outs(%37 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
    %40 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%26 : tensor<?x?x8xf32>) outs(%39 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.addf %in, %out : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %41 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%40 : tensor<?x?x1xf32>) outs(%37 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.divf %in, %cst_30 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %42 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%38 : tensor<?x?x1xf32>) outs(%37 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.truncf %cst_25 : f64 to f32
      %196 = arith.addf %in, %195 : f32
      linalg.yield %196 : f32
    } -> tensor<?x?x1xf32>
    %43 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%42 : tensor<?x?x1xf32>) outs(%37 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = math.rsqrt %in : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %44 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%26, %41 : tensor<?x?x8xf32>, tensor<?x?x1xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.subf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %45 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%44, %43 : tensor<?x?x8xf32>, tensor<?x?x1xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.mulf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %46 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%45, %cst_24 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.mulf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %47 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%46, %cst_23 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %dim_35 = tensor.dim %arg1, %c0 : tensor<?x?xi64>
    %dim_36 = tensor.dim %arg1, %c1 : tensor<?x?xi64>
    %48 = tensor.empty(%dim_35, %dim_36) : tensor<?x?xi1>
    %49 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<?x?xi64>) outs(%48 : tensor<?x?xi1>) {
    ^bb0(%in: i64, %out: i1):
      %195 = arith.cmpi ne, %in, %c0_i64 : i64
      linalg.yield %195 : i1
    } -> tensor<?x?xi1>
    %50 = tensor.empty(%dim) : tensor<?xi64>
    %51 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel"]} outs(%50 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %195 = linalg.index 0 : index
      %196 = arith.index_cast %195 : index to i64
      linalg.yield %196 : i64
    } -> tensor<?xi64>
    %52 = tensor.empty(%dim_34) : tensor<?xi64>
    %53 = linalg.generic {indexing_maps = [#map6], iterator_types = ["parallel"]} outs(%52 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %195 = linalg.index 0 : index
      %196 = arith.index_cast %195 : index to i64
      linalg.yield %196 : i64
    } -> tensor<?xi64>
    %expanded = tensor.expand_shape %51 [[0, 1, 2, 3]] output_shape [%dim, 1, 1, 1] : tensor<?xi64> into tensor<?x1x1x1xi64>
    %expanded_37 = tensor.expand_shape %53 [[0, 1, 2, 3]] output_shape [1, 1, %dim_34, 1] : tensor<?xi64> into tensor<1x1x?x1xi64>
    %expanded_38 = tensor.expand_shape %53 [[0, 1, 2, 3]] output_shape [1, 1, 1, %dim_34] : tensor<?xi64> into tensor<1x1x1x?xi64>
    %54 = tensor.empty(%dim_34) : tensor<1x1x?x1xi1>
    %55 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_37 : tensor<1x1x?x1xi64>) outs(%54 : tensor<1x1x?x1xi1>) {
    ^bb0(%in: i64, %out: i1):
      %195 = arith.cmpi sge, %in, %c0_i64 : i64
      linalg.yield %195 : i1
    } -> tensor<1x1x?x1xi1>
    %56 = linalg.generic {indexing_maps = [#map8, #map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_6, %55 : tensor<i1>, tensor<1x1x?x1xi1>) outs(%54 : tensor<1x1x?x1xi1>) {
    ^bb0(%in: i1, %in_60: i1, %out: i1):
      %195 = arith.andi %in, %in_60 : i1
      linalg.yield %195 : i1
    } -> tensor<1x1x?x1xi1>
    %dim_39 = tensor.dim %expanded, %c0 : tensor<?x1x1x1xi64>
    %dim_40 = tensor.dim %expanded_38, %c3 : tensor<1x1x1x?xi64>
    %57 = tensor.empty(%dim_39, %dim_40) : tensor<?x1x1x?xi1>
    %58 = linalg.generic {indexing_maps = [#map9, #map10, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %expanded_38 : tensor<?x1x1x1xi64>, tensor<1x1x1x?xi64>) outs(%57 : tensor<?x1x1x?xi1>) {
    ^bb0(%in: i64, %in_60: i64, %out: i1):
      %195 = arith.cmpi slt, %in, %c0_i64 : i64
      %196 = arith.index_cast %dim_35 : index to i64
      %197 = arith.addi %in, %196 : i64
      %198 = arith.select %195, %197, %in : i64
      %199 = arith.index_cast %198 : i64 to index
      %200 = arith.cmpi slt, %in_60, %c0_i64 : i64
      %201 = arith.index_cast %dim_36 : index to i64
      %202 = arith.addi %in_60, %201 : i64
      %203 = arith.select %200, %202, %in_60 : i64
      %204 = arith.index_cast %203 : i64 to index
      %extracted = tensor.extract %49[%199, %204] : tensor<?x?xi1>
      linalg.yield %extracted : i1
    } -> tensor<?x1x1x?xi1>
    %59 = tensor.empty(%dim_39, %dim_34, %dim_40) : tensor<?x1x?x?xi1>
    %60 = linalg.generic {indexing_maps = [#map11, #map12, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%56, %58 : tensor<1x1x?x1xi1>, tensor<?x1x1x?xi1>) outs(%59 : tensor<?x1x?x?xi1>) {
    ^bb0(%in: i1, %in_60: i1, %out: i1):
      %195 = arith.andi %in, %in_60 : i1
      linalg.yield %195 : i1
    } -> tensor<?x1x?x?xi1>
    %61 = arith.cmpi sge, %0, %c0_i64 : i64
    cf.assert %61, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %14, "unimplemented: dynamic negative broadcast sizes"
    cf.assert %14, "unimplemented: dynamic negative broadcast sizes"
    %62 = tensor.empty(%dim, %dim_34, %dim_34) : tensor<?x1x?x?xi1>
    %63 = linalg.generic {indexing_maps = [#map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%62 : tensor<?x1x?x?xi1>) {
    ^bb0(%out: i1):
      %195 = linalg.index 0 : index
      %196 = linalg.index 2 : index
      %197 = linalg.index 3 : index
      %198 = arith.cmpi eq, %dim_39, %c1 : index
      %199 = arith.select %198, %c0, %195 : index
      %200 = arith.cmpi eq, %dim_34, %c1 : index
      %201 = arith.select %200, %c0, %196 : index
      %202 = arith.cmpi eq, %dim_40, %c1 : index
      %203 = arith.select %202, %c0, %197 : index
      %extracted = tensor.extract %60[%199, %c0, %201, %203] : tensor<?x1x?x?xi1>
      linalg.yield %extracted : i1
    } -> tensor<?x1x?x?xi1>
    %64 = tensor.empty(%dim, %dim_34, %dim_34) : tensor<?x1x?x?xf32>
    %65 = linalg.generic {indexing_maps = [#map7, #map8, #map8, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%63, %cst_5, %cst_4 : tensor<?x1x?x?xi1>, tensor<f32>, tensor<f32>) outs(%64 : tensor<?x1x?x?xf32>) {
    ^bb0(%in: i1, %in_60: f32, %in_61: f32, %out: f32):
      %195 = arith.select %in, %in_60, %in_61 : f32
      linalg.yield %195 : f32
    } -> tensor<?x1x?x?xf32>
    %66 = tensor.empty() : tensor<8x8xf32>
    %transposed = linalg.transpose ins(%cst_22 : tensor<8x8xf32>) outs(%66 : tensor<8x8xf32>) permutation = [1, 0] 
    %67 = arith.cmpi sge, %0, %c0_i64 : i64
    cf.assert %67, "negative values not allowed in new dimensions"
    %68 = tensor.empty(%dim) : tensor<?x8x8xf32>
    %69 = linalg.generic {indexing_maps = [#map13, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed : tensor<8x8xf32>) outs(%68 : tensor<?x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x8x8xf32>
    %70 = linalg.fill ins(%cst_0 : f32) outs(%17 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %71 = linalg.batch_matmul ins(%47, %69 : tensor<?x?x8xf32>, tensor<?x8x8xf32>) outs(%70 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %72 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%71, %cst_21 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %73 = arith.select %12, %c1_i64, %0 : i64
    %74 = arith.extui %12 : i1 to i64
    %75 = arith.muli %73, %1 : i64
    %76 = arith.addi %74, %c1_i64 : i64
    %77 = arith.cmpi slt, %1, %c0_i64 : i64
    %78 = arith.select %77, %73, %75 : i64
    %79 = arith.select %77, %76, %74 : i64
    %80 = arith.addi %79, %c1_i64 : i64
    %81 = arith.muli %78, %c4_i64 : i64
    %82 = arith.cmpi sle, %80, %c1_i64 : i64
    cf.assert %82, "must have at most one inferred (negative) dimension"
    %83 = arith.muli %0, %1 : i64
    %84 = arith.muli %83, %c8_i64 : i64
    %85 = arith.divsi %84, %81 : i64
    %86 = arith.select %12, %85, %0 : i64
    %87 = arith.select %77, %85, %1 : i64
    %from_elements = tensor.from_elements %86, %87, %85, %c4_i64 : tensor<4xi64>
    %reshape = tensor.reshape %72(%from_elements) : (tensor<?x?x8xf32>, tensor<4xi64>) -> tensor<?x?x2x4xf32>
    %88 = arith.index_cast %86 : i64 to index
    %89 = arith.index_cast %87 : i64 to index
    %90 = tensor.empty(%88, %89) : tensor<?x2x?x4xf32>
    %transposed_41 = linalg.transpose ins(%reshape : tensor<?x?x2x4xf32>) outs(%90 : tensor<?x2x?x4xf32>) permutation = [0, 2, 1, 3] 
    %transposed_42 = linalg.transpose ins(%cst_20 : tensor<8x8xf32>) outs(%66 : tensor<8x8xf32>) permutation = [1, 0] 
    cf.assert %67, "negative values not allowed in new dimensions"
    %91 = linalg.generic {indexing_maps = [#map13, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_42 : tensor<8x8xf32>) outs(%68 : tensor<?x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x8x8xf32>
    %92 = linalg.batch_matmul ins(%47, %91 : tensor<?x?x8xf32>, tensor<?x8x8xf32>) outs(%70 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %93 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%92, %cst_19 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    cf.assert %82, "must have at most one inferred (negative) dimension"
    %reshape_43 = tensor.reshape %93(%from_elements) : (tensor<?x?x8xf32>, tensor<4xi64>) -> tensor<?x?x2x4xf32>
    %transposed_44 = linalg.transpose ins(%cst_18 : tensor<8x8xf32>) outs(%66 : tensor<8x8xf32>) permutation = [1, 0] 
    cf.assert %67, "negative values not allowed in new dimensions"
    %94 = linalg.generic {indexing_maps = [#map13, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_44 : tensor<8x8xf32>) outs(%68 : tensor<?x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x8x8xf32>
    %95 = linalg.batch_matmul ins(%47, %94 : tensor<?x?x8xf32>, tensor<?x8x8xf32>) outs(%70 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %96 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95, %cst_17 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%17 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    cf.assert %82, "must have at most one inferred (negative) dimension"
    %reshape_45 = tensor.reshape %96(%from_elements) : (tensor<?x?x8xf32>, tensor<4xi64>) -> tensor<?x?x2x4xf32>
    %transposed_46 = linalg.transpose ins(%reshape_45 : tensor<?x?x2x4xf32>) outs(%90 : tensor<?x2x?x4xf32>) permutation = [0, 2, 1, 3] 
    %97 = tensor.empty(%88, %89) : tensor<?x2x4x?xf32>
    %transposed_47 = linalg.transpose ins(%reshape_43 : tensor<?x?x2x4xf32>) outs(%97 : tensor<?x2x4x?xf32>) permutation = [0, 2, 3, 1] 
    %collapsed = tensor.collapse_shape %transposed_41 [[0, 1], [2], [3]] : tensor<?x2x?x4xf32> into tensor<?x?x4xf32>
    %collapsed_48 = tensor.collapse_shape %transposed_47 [[0, 1], [2], [3]] : tensor<?x2x4x?xf32> into tensor<?x4x?xf32>
    %98 = arith.muli %88, %c2 : index
    %99 = tensor.empty(%98, %89, %89) : tensor<?x?x?xf32>
    %100 = linalg.fill ins(%cst_0 : f32) outs(%99 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %101 = linalg.batch_matmul ins(%collapsed, %collapsed_48 : tensor<?x?x4xf32>, tensor<?x4x?xf32>) outs(%100 : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
    %102 = arith.divsi %98, %c2 : index
    %expanded_49 = tensor.expand_shape %101 [[0, 1], [2], [3]] output_shape [%102, 2, %89, %89] : tensor<?x?x?xf32> into tensor<?x2x?x?xf32>
    %103 = tensor.empty(%102, %89, %89) : tensor<?x2x?x?xf32>
    %104 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_49 : tensor<?x2x?x?xf32>) outs(%103 : tensor<?x2x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.mulf %in, %cst_3 : f32
      linalg.yield %195 : f32
    } -> tensor<?x2x?x?xf32>
    %105 = arith.cmpi eq, %102, %dim : index
    cf.assert %105, "mismatched size for broadcast"
    %106 = arith.cmpi eq, %89, %dim_34 : index
    cf.assert %106, "mismatched size for broadcast"
    cf.assert %106, "mismatched size for broadcast"
    %107 = linalg.generic {indexing_maps = [#map7, #map14, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%104, %65 : tensor<?x2x?x?xf32>, tensor<?x1x?x?xf32>) outs(%103 : tensor<?x2x?x?xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x2x?x?xf32>
    %108 = tensor.empty(%102, %89) : tensor<?x2x?xi64>
    %109 = linalg.fill ins(%c0_i64 : i64) outs(%108 : tensor<?x2x?xi64>) -> tensor<?x2x?xi64>
    %110 = tensor.empty(%102, %89) : tensor<?x2x?xf32>
    %111 = linalg.fill ins(%cst_1 : f32) outs(%110 : tensor<?x2x?xf32>) -> tensor<?x2x?xf32>
    %112:2 = linalg.generic {indexing_maps = [#map7, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%107 : tensor<?x2x?x?xf32>) outs(%111, %109 : tensor<?x2x?xf32>, tensor<?x2x?xi64>) {
    ^bb0(%in: f32, %out: f32, %out_60: i64):
      %195 = linalg.index 3 : index
      %196 = arith.index_cast %195 : index to i64
      %197 = arith.maximumf %in, %out : f32
      %198 = arith.cmpf ogt, %in, %out : f32
      %199 = arith.select %198, %196, %out_60 : i64
      linalg.yield %197, %199 : f32, i64
    } -> (tensor<?x2x?xf32>, tensor<?x2x?xi64>)
    %expanded_50 = tensor.expand_shape %112#0 [[0], [1], [2, 3]] output_shape [%102, 2, %89, 1] : tensor<?x2x?xf32> into tensor<?x2x?x1xf32>
    %113 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%107, %expanded_50 : tensor<?x2x?x?xf32>, tensor<?x2x?x1xf32>) outs(%103 : tensor<?x2x?x?xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.subf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x2x?x?xf32>
    %114 = linalg.generic {indexing_maps = [#map7, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%113 : tensor<?x2x?x?xf32>) outs(%103 : tensor<?x2x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = math.exp %in : f32
      linalg.yield %195 : f32
    } -> tensor<?x2x?x?xf32>
    %115 = tensor.empty(%102, %89) : tensor<?x2x?x1xf32>
    %116 = linalg.fill ins(%cst_0 : f32) outs(%115 : tensor<?x2x?x1xf32>) -> tensor<?x2x?x1xf32>
    %117 = linalg.generic {indexing_maps = [#map7, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%114 : tensor<?x2x?x?xf32>) outs(%116 : tensor<?x2x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.addf %in, %out : f32
      linalg.yield %195 : f32
    } -> tensor<?x2x?x1xf32>
    %118 = linalg.generic {indexing_maps = [#map7, #map16, #map7], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%114, %117 : tensor<?x2x?x?xf32>, tensor<?x2x?x1xf32>) outs(%103 : tensor<?x2x?x?xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.divf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x2x?x?xf32>
    %119 = arith.maxui %102, %88 : index
    %collapsed_51 = tensor.collapse_shape %118 [[0, 1], [2], [3]] : tensor<?x2x?x?xf32> into tensor<?x?x?xf32>
    %collapsed_52 = tensor.collapse_shape %transposed_46 [[0, 1], [2], [3]] : tensor<?x2x?x4xf32> into tensor<?x?x4xf32>
    %120 = arith.muli %119, %c2 : index
    %121 = tensor.empty(%120, %89) : tensor<?x?x4xf32>
    %122 = linalg.fill ins(%cst_0 : f32) outs(%121 : tensor<?x?x4xf32>) -> tensor<?x?x4xf32>
    %123 = linalg.batch_matmul ins(%collapsed_51, %collapsed_52 : tensor<?x?x?xf32>, tensor<?x?x4xf32>) outs(%122 : tensor<?x?x4xf32>) -> tensor<?x?x4xf32>
    %124 = arith.divsi %120, %c2 : index
    %expanded_53 = tensor.expand_shape %123 [[0, 1], [2], [3]] output_shape [%124, 2, %89, 4] : tensor<?x?x4xf32> into tensor<?x2x?x4xf32>
    %125 = tensor.empty(%124, %89) : tensor<?x?x2x4xf32>
    %transposed_54 = linalg.transpose ins(%expanded_53 : tensor<?x2x?x4xf32>) outs(%125 : tensor<?x?x2x4xf32>) permutation = [0, 2, 1, 3] 
    cf.assert %82, "must have at most one inferred (negative) dimension"
    %126 = arith.index_cast %124 : index to i64
    %127 = arith.muli %126, %87 : i64
    %128 = arith.muli %127, %c8_i64 : i64
    %129 = arith.divsi %128, %78 : i64
    %130 = arith.select %12, %129, %0 : i64
    %131 = arith.select %77, %129, %1 : i64
    %from_elements_55 = tensor.from_elements %130, %131, %129 : tensor<3xi64>
    %reshape_56 = tensor.reshape %transposed_54(%from_elements_55) : (tensor<?x?x2x4xf32>, tensor<3xi64>) -> tensor<?x?x8xf32>
    %transposed_57 = linalg.transpose ins(%cst_16 : tensor<8x8xf32>) outs(%66 : tensor<8x8xf32>) permutation = [1, 0] 
    %132 = arith.index_cast %130 : i64 to index
    %133 = arith.index_cast %131 : i64 to index
    %134 = arith.cmpi sge, %130, %c0_i64 : i64
    cf.assert %134, "negative values not allowed in new dimensions"
    %135 = tensor.empty(%132) : tensor<?x8x8xf32>
    %136 = linalg.generic {indexing_maps = [#map13, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_57 : tensor<8x8xf32>) outs(%135 : tensor<?x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x8x8xf32>
    %137 = tensor.empty(%132, %133) : tensor<?x?x8xf32>
    %138 = linalg.fill ins(%cst_0 : f32) outs(%137 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %139 = linalg.batch_matmul ins(%reshape_56, %136 : tensor<?x?x8xf32>, tensor<?x8x8xf32>) outs(%138 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %140 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%139, %cst_15 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %141 = arith.cmpi eq, %132, %dim : index
    cf.assert %141, "mismatched size for broadcast"
    %142 = arith.cmpi eq, %133, %dim_34 : index
    cf.assert %142, "mismatched size for broadcast"
    %143 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%140, %47 : tensor<?x?x8xf32>, tensor<?x?x8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %144 = tensor.empty(%132, %133) : tensor<?x?x8xf64>
    %145 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%143 : tensor<?x?x8xf32>) outs(%144 : tensor<?x?x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %195 = arith.extf %in : f32 to f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %146 = tensor.empty(%132, %133) : tensor<?x?x1xf64>
    %147 = linalg.fill ins(%cst : f64) outs(%146 : tensor<?x?x1xf64>) -> tensor<?x?x1xf64>
    %148 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%145 : tensor<?x?x8xf64>) outs(%147 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.addf %in, %out : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %149 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%148 : tensor<?x?x1xf64>) outs(%146 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.divf %in, %cst_29 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %150 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%145, %149 : tensor<?x?x8xf64>, tensor<?x?x1xf64>) outs(%144 : tensor<?x?x8xf64>) {
    ^bb0(%in: f64, %in_60: f64, %out: f64):
      %195 = arith.subf %in, %in_60 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %151 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%150, %150 : tensor<?x?x8xf64>, tensor<?x?x8xf64>) outs(%144 : tensor<?x?x8xf64>) {
    ^bb0(%in: f64, %in_60: f64, %out: f64):
      %195 = arith.mulf %in, %in_60 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %152 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%151 : tensor<?x?x8xf64>) outs(%147 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.addf %in, %out : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %153 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%152 : tensor<?x?x1xf64>) outs(%146 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.divf %in, %cst_29 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %154 = tensor.empty(%132, %133) : tensor<?x?x1xf32>
    %155 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%153 : tensor<?x?x1xf64>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %195 = arith.truncf %in : f64 to f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %156 = linalg.fill ins(%cst_0 : f32) outs(%154 : tensor<?x?x1xf32>) -> tensor<?x?x1xf32>
    %157 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%143 : tensor<?x?x8xf32>) outs(%156 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.addf %in, %out : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %158 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%157 : tensor<?x?x1xf32>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.divf %in, %cst_30 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %159 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%155 : tensor<?x?x1xf32>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.truncf %cst_25 : f64 to f32
      %196 = arith.addf %in, %195 : f32
      linalg.yield %196 : f32
    } -> tensor<?x?x1xf32>
    %160 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%159 : tensor<?x?x1xf32>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = math.rsqrt %in : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %161 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%143, %158 : tensor<?x?x8xf32>, tensor<?x?x1xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.subf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %162 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%161, %160 : tensor<?x?x8xf32>, tensor<?x?x1xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.mulf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %163 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%162, %cst_14 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.mulf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %164 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%163, %cst_13 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %165 = tensor.empty() : tensor<8x20xf32>
    %transposed_58 = linalg.transpose ins(%cst_12 : tensor<20x8xf32>) outs(%165 : tensor<8x20xf32>) permutation = [1, 0] 
    cf.assert %134, "negative values not allowed in new dimensions"
    %166 = tensor.empty(%132) : tensor<?x8x20xf32>
    %167 = linalg.generic {indexing_maps = [#map13, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_58 : tensor<8x20xf32>) outs(%166 : tensor<?x8x20xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x8x20xf32>
    %168 = tensor.empty(%132, %133) : tensor<?x?x20xf32>
    %169 = linalg.fill ins(%cst_0 : f32) outs(%168 : tensor<?x?x20xf32>) -> tensor<?x?x20xf32>
    %170 = linalg.batch_matmul ins(%164, %167 : tensor<?x?x8xf32>, tensor<?x8x20xf32>) outs(%169 : tensor<?x?x20xf32>) -> tensor<?x?x20xf32>
    %171 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%170, %cst_11 : tensor<?x?x20xf32>, tensor<20xf32>) outs(%168 : tensor<?x?x20xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x20xf32>
    %172 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%171 : tensor<?x?x20xf32>) outs(%168 : tensor<?x?x20xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.divf %in, %cst_31 : f32
      %196 = math.erf %195 : f32
      %197 = arith.addf %196, %cst_2 : f32
      %198 = arith.mulf %197, %cst_3 : f32
      %199 = arith.mulf %in, %198 : f32
      linalg.yield %199 : f32
    } -> tensor<?x?x20xf32>
    %173 = tensor.empty() : tensor<20x8xf32>
    %transposed_59 = linalg.transpose ins(%cst_10 : tensor<8x20xf32>) outs(%173 : tensor<20x8xf32>) permutation = [1, 0] 
    cf.assert %134, "negative values not allowed in new dimensions"
    %174 = tensor.empty(%132) : tensor<?x20x8xf32>
    %175 = linalg.generic {indexing_maps = [#map13, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%transposed_59 : tensor<20x8xf32>) outs(%174 : tensor<?x20x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<?x20x8xf32>
    %176 = linalg.batch_matmul ins(%172, %175 : tensor<?x?x20xf32>, tensor<?x20x8xf32>) outs(%138 : tensor<?x?x8xf32>) -> tensor<?x?x8xf32>
    %177 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%176, %cst_9 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %178 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%177, %164 : tensor<?x?x8xf32>, tensor<?x?x8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %179 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%178 : tensor<?x?x8xf32>) outs(%144 : tensor<?x?x8xf64>) {
    ^bb0(%in: f32, %out: f64):
      %195 = arith.extf %in : f32 to f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %180 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%179 : tensor<?x?x8xf64>) outs(%147 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.addf %in, %out : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %181 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%180 : tensor<?x?x1xf64>) outs(%146 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.divf %in, %cst_29 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %182 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%179, %181 : tensor<?x?x8xf64>, tensor<?x?x1xf64>) outs(%144 : tensor<?x?x8xf64>) {
    ^bb0(%in: f64, %in_60: f64, %out: f64):
      %195 = arith.subf %in, %in_60 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %183 = linalg.generic {indexing_maps = [#map2, #map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%182, %182 : tensor<?x?x8xf64>, tensor<?x?x8xf64>) outs(%144 : tensor<?x?x8xf64>) {
    ^bb0(%in: f64, %in_60: f64, %out: f64):
      %195 = arith.mulf %in, %in_60 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x8xf64>
    %184 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%183 : tensor<?x?x8xf64>) outs(%147 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.addf %in, %out : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %185 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%184 : tensor<?x?x1xf64>) outs(%146 : tensor<?x?x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %195 = arith.divf %in, %cst_29 : f64
      linalg.yield %195 : f64
    } -> tensor<?x?x1xf64>
    %186 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%185 : tensor<?x?x1xf64>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %195 = arith.truncf %in : f64 to f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %187 = linalg.generic {indexing_maps = [#map2, #map4], iterator_types = ["parallel", "parallel", "reduction"]} ins(%178 : tensor<?x?x8xf32>) outs(%156 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.addf %in, %out : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %188 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%187 : tensor<?x?x1xf32>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.divf %in, %cst_30 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %189 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%186 : tensor<?x?x1xf32>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = arith.truncf %cst_25 : f64 to f32
      %196 = arith.addf %in, %195 : f32
      linalg.yield %196 : f32
    } -> tensor<?x?x1xf32>
    %190 = linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%189 : tensor<?x?x1xf32>) outs(%154 : tensor<?x?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %195 = math.rsqrt %in : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x1xf32>
    %191 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%178, %188 : tensor<?x?x8xf32>, tensor<?x?x1xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.subf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %192 = linalg.generic {indexing_maps = [#map2, #map4, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%191, %190 : tensor<?x?x8xf32>, tensor<?x?x1xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.mulf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %193 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%192, %cst_8 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.mulf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    %194 = linalg.generic {indexing_maps = [#map2, #map5, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%193, %cst_7 : tensor<?x?x8xf32>, tensor<8xf32>) outs(%137 : tensor<?x?x8xf32>) {
    ^bb0(%in: f32, %in_60: f32, %out: f32):
      %195 = arith.addf %in, %in_60 : f32
      linalg.yield %195 : f32
    } -> tensor<?x?x8xf32>
    return %194 : tensor<?x?x8xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_8_torch.float32_10: "0x04000000B434053E152E733DA6C047BFB5A4803F77CFE5BD02026A3E869D2D3D8995ADBD",
      torch_tensor_8_torch.float32_9: "0x040000003E8225BFDDC9313F750CC7BEFC6318BEE8ED9F3D72ED63BDA9AAB33E1244363E",
      torch_tensor_8_torch.float32_8: "0x0400000017464EBE5E71453E187E393F528C38BF2F51A8BD300F82BDA22606BEFADE543F",
      torch_tensor_8_20_torch.float32: "0x04000000FAE4C53E643850BE959ABD3F874FED3EBB97E93E3CD27F3E94F8E2BE44F5EDBEF4A28A3E2ED0663F4C604A3DD6524ABFE73187BC722A71BFA93A32BF865DDABEE2C5A8BF11E9A33E02A2BF3E9A0F18BECDAC0B3F7D0FD4BE1CA3303FC8C6293EA16B003F8E4E4A3EDF747E3ED0FE83BDA2BE273D99F0EABEE193323E803D703E4FBCEABEF7B8D83D0E4E353F3A03823FEB029EBE80192BBFEC93DBBE71B299BE851F523E51529C3C386A51BFCC68D33E45DF4F3EA51607BE24C5383F41482B3F00D30CBE77E412BF5D730ABFC65E82BFD7E889BEAF00633F9E4409BF35602CBE2F70023E6AD35A3E0A3990BC8874143F36D3B9BE32910CBF89C793BE5F83BABEE3BC44BFB37D76BEF096813ED63D513FE5AA8C3FBB7C9A3C2F24D63EDFC1F8BE5AFFF83E6DEC233F4BE344BF939165BE446D373F94C917BEB4071EBF1E3298BE665CA6BEDF6430BFD7AEFE3E810BB0BE7C88443EC60B30BFBCFE2BBF7CF3D63E736BFEBE9D3847BF6F03AD3EFF22AFBE060806BF79A484BE62DF4A3E2952C2BE73FA8FBD564B97BEA400CC3ED66694BF60F0373BF0E8DEBE5657B73B6E2513BFAF5C2ABED9AC883EC37716BDE8FA3DBC0B12BA3D4B35EABEB88CB5BDA31D6B3B9FDA643F7AEE9FBEB6DB3ABF11AC1A3F46A90A3FABE69F3E9824C1BD23D13E3E9AA2373F5E107D3DB8419B3EA71C22BF483121BFB769FFBE380E363F35D6183E3354A83BE02A3F3FAE5207BEE408933C9980C0BE398A3DBE4DCC83BE6AC34C3EA862003E20A8EEBDAA01B63DF27C2EBC2D0AD7BCD00EA23DBF03AD3EFADE7F3EFB004C3EF260653F8F71E13E5F3B363DBA5E9CBF6593083F8DAE51BE74266F3EB9A9E03D0DE6BA3E3AD50ABE718886BDD459A4BE6BBA883E317B613E065E383D",
      torch_tensor_20_torch.float32: "0x040000003F7AC83E8B0010BF774E15BF74C5D3BE1F364F3F9BBFDBBD2109793E70F974BEEB005D3F5632483FAA1606BF1926F9BE77B1C13E35CDA5BE78802DBFD5A5053F58D39C3CE1B707BF999AF33E8F1AB5BE",
      torch_tensor_20_8_torch.float32: "0x040000008943C23E9EE002BD7377303E0E30833E48F9383E222D6CBF64FA213EF8C77E3CF2A32CBD8E9442BF12870A3F58F6943E16329DBCEF4746BC2285F53EEED683BDA06D00BF99C163BE44F7F4BD0D703F3EFA4D333C93AE53BECC81783EE41D01BCA9CA8BBCB9A2133FBB46B3BE2D868E3DE7219B3E6B7200BFB7E7FD3D840CC9BF532217BF8EE053BEDE6AF7BC36511FBFE62C4EBF6B19343DE101303E89D3983EC4B451BE3894C2BCA87100BD49C6C5BE8A0B093EC8E500BF220A85BC702231BE3708643FCD11E43E8DF197BE0803FDBE8965803E08E429BCC0ACD9BE5EA99CBD90AC5D3F13AE56BD321AAB3E2CCD643E9C692D3FFC43473F61A9B3BE31EF9ABE2C15C5BEA53FCEBE854BD03EEAD4A6BB948C0D3EB68CC5BE6E08A4BF3F381FBF7EB936BE461F2A3ED6AE7BBF14C6BE3E382862BE3D2CB5BE12FBEEBE230193BE9298A23EEAAB103C7A224F3F1DA938BDD89F2E3D5900D9BEFEBB06BF40D5BDBECF2D98BD5C9B813F49DE813EDB8A71BE285F003E306B6A3E3BD4483FB096C13D7F436BBCCB37143EE661293FD79D00BF0522363DE8E10E3F9A97BC3D024129BE531B3ABEAC8C61BC7B06DF3EB20B4E3E5EB7A8BE898919BEDCD2F03D112830BFAE89C33EF4C5C33DA7348BBE98BB07BFA8A9A03EC7095CBE290B153FF6D229BF10F02E3F39DB64BF3E75D13D95C054BF0FDA84BE22007CBE3217B03E79696B3F045CBEBDAE804E3E9FC0BC3E4FC68B3E755701BFCA2D1ABFD7E096BDD300EE3D3E742BBF189BE33BB8950CBFC7C6743E658CD13CA3F3E7BE286C5BBEA15D953EAC98113FE3723E3F89CA2C3FA43F73BD25715F3E1BD72A3F0BD40EBFE0A7A33DA81F9E3EEAEF8B3E06396E3FE402803E249A9F3E03B68A3E09FB0EBE72E992BE",
      torch_tensor_8_torch.float32_7: "0x04000000E80132BE1499AABE977EE5BEBA3B5E3CC8D737BF4B7BD83DBAA04F3F51FDA8BE",
      torch_tensor_8_torch.float32_6: "0x0400000006E010BF68DBC0BECCDF8A3EAEFB553E661E463DEB11043F640B27BFFA7E0EBE",
      torch_tensor_8_torch.float32_5: "0x04000000694E8CBEE308F3BED9AAED3EE0EBD0BECBBE783EB21BE0BD0534BE3DFE62A2BE",
      torch_tensor_8_8_torch.float32_3: "0x040000002D48ACBE825B813E20B33F3F02A28BBE9D23E93DDFF705BF94D4AFBEB09200BFBAC4BBBE7AEE673EC832263ED55A27BFE0D2413F1B03113E5CD0D0BE028572BE27A376BEE0C11C3FF70560BEE9743E3E48E7243F72D9373FC34E713E228A043D19D1653FF18B513E0AFE293FB3CD04BF5492DB3D6328793EE8FC6DBF82ACE23D9B0B39BFAE7FEFBE68C45ABE01B180BF58FA48BC4FFD6C3F80CC2A3F8A2891BEA46D31BFCA8D0F3F1ADC2A3FCE3BB63E95BE0B3ED64FC5BE02D39FBE6E38CA3DABFC803D6E28083FAFEA1DBF3D9108BF136416BFC390373FA79515BF86CF243EDE76223EC4D23C3E8C62793CF69548BFC5A8083E48B787BD525DCC3EAA9A9E3E",
      torch_tensor_8_torch.float32_4: "0x040000008B7D853DDCFEF33EDE1F063F689B223FF07697BE6B521F3E7F250D3E21EE283E",
      torch_tensor_8_8_torch.float32_2: "0x040000004DC0FD3ED6BB513E9C73063F7AEAAFBE1E77A53EBBDD8C3EA55D82BF13EF16BD3706763EF8685CBED69A953C22FA813D83E1483F9446043ED5C4A7BE4A2A463F34AD5B3F367D00BB309C83BF76C44BBF5B6381BF6225CA3E02C6893EC966543E227500BF5B82733E6E70D63E7F5DD63ECF481BBF698A7F3E41EE3FBEB145623E5E3BC63F0998C63BDB9FCD3E9538B2BE566333BFDE24D23E47FFA63C6B950B3FF19B3DBD8E14DABE3949DEBC7C72CDBEC14C343E093E9C3EDD910B3CF17D4F3F86D2C73E28ED253F7952CBBEBB4712BF7B69AE3DD2791EBECB532DBE14F4A33F48E591BEFC3B1ABF7C30023ECF8902BD529313BF058B883ECA470D3F6AE31FBF",
      torch_tensor_8_torch.float32_3: "0x040000007E23DABE236A063ED4D2173FBFB0113E52634FBEA83DED3ED2E2113FD69067BE",
      torch_tensor_8_8_torch.float32_1: "0x0400000050BC01BECEF2D83C910F543FB1CF653E6620C83EF6463A3F57F309BE849D05BF76161E3EF189B9BE146C0CBF663207BF69CBCDBEF040813E91D08C3EA28950BEDA24C33D323E343FB3B08F3E21C8D13E5B870EBCC7D143BE447E72BFFD7EFBBE1A96313EFD29C3BD7D93003ECA552D3F1CC28A3FF456FB3C9A6E19BFB8D0253F95840ABDE24E0A3FAE2A8EBEA48334BF062C0F3FC33126BF379AC7BD8A7457BE4CFAE0BDC17E043C5F797D3F2EA5433F31021EBFE033743DEF57313F96C203BE42DE563EBCBBC6BE46791FBF6DBA013DB3FB2E3E2D7748BF0C5186BDD72BA8BE228CADBC0C6D8FBE3CD8B13EB4560FBFC46304BF3B35E83E783E7A3E3DB13D3E",
      torch_tensor_8_torch.float32_2: "0x04000000519F3C3F8224933D5FAEBBBD6F8819BF6408493FA49705BEA093853EE721EE3E",
      torch_tensor_8_8_torch.float32: "0x04000000BB4A04BDCC479FBE3224DE3EA14E12BEBD880C3D2CF4B6BEB7B6DD3E8D70AABEB02744BFBC3043BE969955BFAF200B3F67F8F63E8A03EA3E68575E3FCA89BEBF77BC61BEE52D25BE3659FEBE1909D2BE07F24EBF01409A3F0F047B3E5F7E8FBE20FE16BFB437D5BE8B40683EE326D2BE9C1551BF4A83CFBD66E2033DE457343F939682BE1FC9843C4B2B07BF781FD3BDDD8BB1BD2AA2F23E4AF7773F55AA9D3E64871FBE155BC53E3573D7BE8AEA653FCA7F753E0AFF4D3F3E930E3FCC1E68BEC1BC003F3AEEDE3EBCADB0BE5EBF18BF75D510BE9AA08FBEC160373EC0E2453E8C6F3DBEBED2C13EF8A6233E963B443FA621A2BE4553A0BE7A31253EFA3E83BD",
      torch_tensor_8_torch.float32_1: "0x04000000FFBE49BE187C01BEB940B13E778290BE31CF9E3F10B855BF79650EBEB789B13D",
      torch_tensor_8_torch.float32: "0x04000000043624BF7C83033D5FEDB73E9A2B163E0A111F3F8F9A223F3C8B59BE9F281CBE",
      torch_tensor_16_8_torch.float32: "0x040000002CBBE33A6964C5BE99F9AA3FDC1979BFAD434FBE838139BE0200CABED57F413E8406AEBE1A84A3BFB8382CBFA4F2793F1CD6AC3EECD9A2BEE01AF2BEDC8C343FE8A6E2BE3759423EFFA57BBEC5167A3E6321013FA119B33B18669ABE7C3F913D89D0E5BED6AD2B3EAC3ACBBE1A62B23E868F883F56BF233EB06C1DBE415A97BC111A6EBEB8D0B1BE2D34ADBCD308E7BEFBEBCABE5BDD8A3CA07C3CBF1D6A45BFC589A5BF49E8DEBE527B8C3D517A763CC7802BBE16EEFF3E6CA5593E804BA33E66AFEFBD935117BF895131BED8130A3ED62D1BBF1748913D79A73ABFB636A43F5C6C8CBC153340BF80A204BF832405BED7815F3FD9F0B53EA8583B3E931386BFB0C01ABF17CF7CBCB7079A3EBB9B38BFB9D516BE2D291CBEBC05CE3D97572B3EA97025BEFF2A78BFA39A00BFE791CABDFED515BF26A114BF99C63C3D2102893D692F6E3E5428803E632BA3BEB1A9CABED73DF83EE0DADDBEDBA269BE2C44063FB17E97BD83790A3FE4B54E3BBE6B67BE335151BE4423233FED2A273F82A0963F998AF5BE42D76CBDAF04843E75F869BDD65D7C3FD66C0C3E48078B3E9A1861BF7CB0623FA455EF3ED11FB23E8BDB733F56954C3F8CDF0D3FA4C09F3DBA39253FE086143FD3D98C3DE881B9BE2C7FA7BE317DCB3D83E884BFA3C7BD3C7731B63E894E043FF8A4793E1B2FEDBE002693BEA71C51BFB9F5053FA06008BFB8FE013E",
      torch_tensor_2_8_torch.float32: "0x040000005B9231BFD7AAB8BF5FB5F0BC6CB1873E5827223E99A5E2BED2A2A5BE0DC6463DFED417BE7FB436BEABCE293DAECA84BE189669BF8AFA8EBEBB3A2CBE002067BF",
      torch_tensor_13_8_torch.float32: "0x04000000540E863E6C7A613D26CCF1BE8BA5D13E220BA43ECB58163E480E1BBF5AA172BE1AFD6E3D645D943FD683AE3E33FACABE9989B3BE4679E93E0F5D963DA8009B3EEF28923E8D6470BC1692DFBE6C5A5C3F4A8939BE65DD973C03AFDE3DAB8854BE98DB66BEDEDF033F4EF9AA3D639CFABD0EA1ABBEE1D2273F249AAA3E35A8D13E08A6E83ED86032BF26D2FBBE95D13BBE9C8D943D46B0E83D4B6003BF36976E3F9B637FBD8F36C4BED72B86BDF2878E3FD247B3BE659BE33E966E0E3FA34C073F96F11D3C05EA55BDC2FD92BE355C88BF7ADD73BF1BFB58BF965B013FA092B7BE8459C9BDC82A5EBF630F0CBF5967C63DB84BF7BEAF9341BCE4C2163FD80BA4BE54EFA73A006DFF3E23DA72BE3929833D3B2D9E3E0E345DBFC7880BBE3A51263FB37388BE04CF27BFFAB273BE7EA0E5BEFF9774BE67861DBF6AD87DBE61E5073F1919E93E602236BD6409223F6123E03E086C933C8131E1BE67E7FABE36D2573F7527BBBBA10767BEEE17083F21AEFF3D0F63A63F12CE953CD0FB3EBF3374C33EF28E92BE8177223D94BC0FBFDB3535BFDD8041BF7257D6BEF72CB5BDA04B35BE",
      torch_tensor_1_16_torch.int64_1: "0x080000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000",
      torch_tensor_1_16_torch.int64: "0x0800000000000000000000000100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A000000000000000B000000000000000C000000000000000D000000000000000E000000000000000F00000000000000"
    }
  }
#-}
