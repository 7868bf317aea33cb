#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (0, d1, d2)>
#map5 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#map6 = affine_map<(d0, d1, d2) -> (d2)>
#map7 = affine_map<(d0) -> (d0)>
#map8 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map9 = affine_map<(d0, d1, d2, d3) -> ()>
#map10 = affine_map<(d0, d1, d2, d3) -> (d0, 0, 0, 0)>
#map11 = affine_map<(d0, d1, d2, d3) -> (0, 0, 0, d3)>
#map12 = affine_map<(d0, d1, d2, d3) -> (0, d1, d2, 0)>
#map13 = affine_map<(d0, d1, d2, d3) -> (d0, d1, 0, d3)>
#map14 = affine_map<(d0, d1, d2, d3) -> (d0, 0, d2, d3)>
#map15 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map16 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>
module {
  func.func @main(%arg0: tensor<3x18xi64>, %arg1: tensor<3x18xi64>) -> (tensor<3x18x24xf32>, tensor<3x24xf32>) {
    %c0_i64 = arith.constant 0 : i64
    %c18_i64 = arith.constant 18 : i64
    %c20 = arith.constant 20 : index
    %c23 = arith.constant 23 : index
    %c2 = arith.constant 2 : index
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %cst_2 = arith.constant 1.000000e+00 : f32
    %cst_3 = arith.constant 5.000000e-01 : f32
    %cst_4 = arith.constant dense<-3.40282347E+38> : tensor<f32>
    %cst_5 = arith.constant dense<0.000000e+00> : tensor<f32>
    %cst_6 = arith.constant dense<true> : tensor<i1>
    %cst_7 = arith.constant dense_resource<torch_tensor_24_torch.float32_11> : tensor<24xf32>
    %cst_8 = arith.constant dense_resource<torch_tensor_24_24_torch.float32_4> : tensor<24x24xf32>
    %cst_9 = arith.constant dense_resource<torch_tensor_24_torch.float32_10> : tensor<24xf32>
    %cst_10 = arith.constant dense_resource<torch_tensor_24_torch.float32_9> : tensor<24xf32>
    %cst_11 = arith.constant dense_resource<torch_tensor_24_torch.float32_8> : tensor<24xf32>
    %cst_12 = arith.constant dense_resource<torch_tensor_24_40_torch.float32> : tensor<24x40xf32>
    %cst_13 = arith.constant dense_resource<torch_tensor_40_torch.float32> : tensor<40xf32>
    %cst_14 = arith.constant dense_resource<torch_tensor_40_24_torch.float32> : tensor<40x24xf32>
    %cst_15 = arith.constant dense_resource<torch_tensor_24_torch.float32_7> : tensor<24xf32>
    %cst_16 = arith.constant dense_resource<torch_tensor_24_torch.float32_6> : tensor<24xf32>
    %cst_17 = arith.constant dense_resource<torch_tensor_24_torch.float32_5> : tensor<24xf32>
    %cst_18 = arith.constant dense_resource<torch_tensor_24_24_torch.float32_3> : tensor<24x24xf32>
    %cst_19 = arith.constant 0.35355339059327379 : f64
    %cst_20 = arith.constant dense_resource<torch_tensor_24_torch.float32_4> : tensor<24xf32>
    %cst_21 = arith.constant dense_resource<torch_tensor_24_24_torch.float32_2> : tensor<24x24xf32>
    %cst_22 = arith.constant dense_resource<torch_tensor_24_torch.float32_3> : tensor<24xf32>
    %cst_23 = arith.constant dense_resource<torch_tensor_24_24_torch.float32_1> : tensor<24x24xf32>
    %cst_24 = arith.constant dense_resource<torch_tensor_24_torch.float32_2> : tensor<24xf32>
    %cst_25 = arith.constant dense_resource<torch_tensor_24_24_torch.float32> : tensor<24x24xf32>
    %cst_26 = arith.constant dense_resource<torch_tensor_24_torch.float32_1> : tensor<24xf32>
    %cst_27 = arith.constant dense_resource<torch_tensor_24_torch.float32> : tensor<24xf32>
    %cst_28 = arith.constant 9.9999999999999998E-13 : f64
    %cst_29 = arith.constant dense_resource<torch_tensor_20_24_torch.float32> : tensor<20x24xf32>
    %cst_30 = arith.constant dense_resource<torch_tensor_2_24_torch.float32> : tensor<2x24xf32>
    %cst_31 = arith.constant dense_resource<torch_tensor_23_24_torch.float32> : tensor<23x24xf32>
    %c0 = arith.constant 0 : index
    %cst_32 = arith.constant 2.400000e+01 : f64
    %cst_33 = arith.constant 2.400000e+01 : f32
    %cst_34 = arith.constant 1.41421354 : f32
    %c3_i64 = arith.constant 3 : i64
    %cst_35 = arith.constant dense_resource<torch_tensor_1_20_torch.int64_1> : tensor<1x20xi64>
    %cst_36 = arith.constant dense_resource<torch_tensor_1_20_torch.int64> : tensor<1x20xi64>
    %extracted_slice = tensor.extract_slice %cst_36[0, 0] [1, 18] [1, 1] : tensor<1x20xi64> to tensor<1x18xi64>
    %0 = tensor.empty() : tensor<1x18xi64>
    %1 = linalg.fill ins(%c0_i64 : i64) outs(%0 : tensor<1x18xi64>) -> tensor<1x18xi64>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<1x18xi64>) outs(%1 : tensor<1x18xi64>) {
    ^bb0(%in: i64, %out: i64):
      %138 = arith.index_cast %in : i64 to index
      %139 = arith.cmpi slt, %138, %c20 : index
      cf.assert %139, "index must be smaller than dim size"
      %140 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %140, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_35[%c0, %138] : tensor<1x20xi64>
      linalg.yield %extracted : i64
    } -> tensor<1x18xi64>
    %3 = tensor.empty() : tensor<3x18xi64>
    %collapsed = tensor.collapse_shape %2 [[0, 1]] : tensor<1x18xi64> into tensor<18xi64>
    %4 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<18xi64>) outs(%3 : tensor<3x18xi64>) {
    ^bb0(%in: i64, %out: i64):
      linalg.yield %in : i64
    } -> tensor<3x18xi64>
    %5 = tensor.empty() : tensor<3x18x24xf32>
    %6 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<3x18xi64>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: i64, %out: f32):
      %138 = arith.index_cast %in : i64 to index
      %139 = linalg.index 2 : index
      %140 = arith.cmpi slt, %138, %c23 : index
      cf.assert %140, "index must be smaller than dim size"
      %141 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %141, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_31[%138, %139] : tensor<23x24xf32>
      linalg.yield %extracted : f32
    } -> tensor<3x18x24xf32>
    %7 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4 : tensor<3x18xi64>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: i64, %out: f32):
      %138 = arith.index_cast %in : i64 to index
      %139 = linalg.index 2 : index
      %140 = arith.cmpi slt, %138, %c2 : index
      cf.assert %140, "index must be smaller than dim size"
      %141 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %141, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_30[%138, %139] : tensor<2x24xf32>
      linalg.yield %extracted : f32
    } -> tensor<3x18x24xf32>
    %8 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6, %7 : tensor<3x18x24xf32>, tensor<3x18x24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %9 = tensor.empty() : tensor<1x18x24xf32>
    %10 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<1x18xi64>) outs(%9 : tensor<1x18x24xf32>) {
    ^bb0(%in: i64, %out: f32):
      %138 = arith.index_cast %in : i64 to index
      %139 = linalg.index 2 : index
      %140 = arith.cmpi slt, %138, %c20 : index
      cf.assert %140, "index must be smaller than dim size"
      %141 = arith.cmpi sge, %in, %c0_i64 : i64
      cf.assert %141, "index must be larger or equal to 0"
      %extracted = tensor.extract %cst_29[%138, %139] : tensor<20x24xf32>
      linalg.yield %extracted : f32
    } -> tensor<1x18x24xf32>
    %11 = linalg.generic {indexing_maps = [#map3, #map4, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %10 : tensor<3x18x24xf32>, tensor<1x18x24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %12 = tensor.empty() : tensor<3x18x24xf64>
    %13 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11 : tensor<3x18x24xf32>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f32, %out: f64):
      %138 = arith.extf %in : f32 to f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %14 = tensor.empty() : tensor<3x18x1xf64>
    %15 = linalg.fill ins(%cst : f64) outs(%14 : tensor<3x18x1xf64>) -> tensor<3x18x1xf64>
    %16 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%13 : tensor<3x18x24xf64>) outs(%15 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.addf %in, %out : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %17 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%16 : tensor<3x18x1xf64>) outs(%14 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.divf %in, %cst_32 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %18 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%13, %17 : tensor<3x18x24xf64>, tensor<3x18x1xf64>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f64, %in_68: f64, %out: f64):
      %138 = arith.subf %in, %in_68 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %19 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%18, %18 : tensor<3x18x24xf64>, tensor<3x18x24xf64>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f64, %in_68: f64, %out: f64):
      %138 = arith.mulf %in, %in_68 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %20 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%19 : tensor<3x18x24xf64>) outs(%15 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.addf %in, %out : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %21 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%20 : tensor<3x18x1xf64>) outs(%14 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.divf %in, %cst_32 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %22 = tensor.empty() : tensor<3x18x1xf32>
    %23 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%21 : tensor<3x18x1xf64>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %138 = arith.truncf %in : f64 to f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %24 = linalg.fill ins(%cst_0 : f32) outs(%22 : tensor<3x18x1xf32>) -> tensor<3x18x1xf32>
    %25 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%11 : tensor<3x18x24xf32>) outs(%24 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.addf %in, %out : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %26 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%25 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.divf %in, %cst_33 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %27 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%23 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.truncf %cst_28 : f64 to f32
      %139 = arith.addf %in, %138 : f32
      linalg.yield %139 : f32
    } -> tensor<3x18x1xf32>
    %28 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%27 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = math.rsqrt %in : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %29 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%11, %26 : tensor<3x18x24xf32>, tensor<3x18x1xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.subf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %30 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%29, %28 : tensor<3x18x24xf32>, tensor<3x18x1xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.mulf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %31 = linalg.generic {indexing_maps = [#map3, #map6, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%30, %cst_27 : tensor<3x18x24xf32>, tensor<24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.mulf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %32 = linalg.generic {indexing_maps = [#map3, #map6, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%31, %cst_26 : tensor<3x18x24xf32>, tensor<24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %33 = tensor.empty() : tensor<3x18xi1>
    %34 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<3x18xi64>) outs(%33 : tensor<3x18xi1>) {
    ^bb0(%in: i64, %out: i1):
      %138 = arith.cmpi ne, %in, %c0_i64 : i64
      linalg.yield %138 : i1
    } -> tensor<3x18xi1>
    %35 = tensor.empty() : tensor<3xi64>
    %36 = linalg.generic {indexing_maps = [#map7], iterator_types = ["parallel"]} outs(%35 : tensor<3xi64>) {
    ^bb0(%out: i64):
      %138 = linalg.index 0 : index
      %139 = arith.index_cast %138 : index to i64
      linalg.yield %139 : i64
    } -> tensor<3xi64>
    %37 = tensor.empty() : tensor<18xi64>
    %38 = linalg.generic {indexing_maps = [#map7], iterator_types = ["parallel"]} outs(%37 : tensor<18xi64>) {
    ^bb0(%out: i64):
      %138 = linalg.index 0 : index
      %139 = arith.index_cast %138 : index to i64
      linalg.yield %139 : i64
    } -> tensor<18xi64>
    %expanded = tensor.expand_shape %36 [[0, 1, 2, 3]] output_shape [3, 1, 1, 1] : tensor<3xi64> into tensor<3x1x1x1xi64>
    %expanded_37 = tensor.expand_shape %38 [[0, 1, 2, 3]] output_shape [1, 1, 18, 1] : tensor<18xi64> into tensor<1x1x18x1xi64>
    %expanded_38 = tensor.expand_shape %38 [[0, 1, 2, 3]] output_shape [1, 1, 1, 18] : tensor<18xi64> into tensor<1x1x1x18xi64>
    %39 = tensor.empty() : tensor<1x1x18x1xi1>
    %40 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_37 : tensor<1x1x18x1xi64>) outs(%39 : tensor<1x1x18x1xi1>) {
    ^bb0(%in: i64, %out: i1):
      %138 = arith.cmpi sge, %in, %c0_i64 : i64
      linalg.yield %138 : i1
    } -> tensor<1x1x18x1xi1>
    %41 = linalg.generic {indexing_maps = [#map9, #map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_6, %40 : tensor<i1>, tensor<1x1x18x1xi1>) outs(%39 : tensor<1x1x18x1xi1>) {
    ^bb0(%in: i1, %in_68: i1, %out: i1):
      %138 = arith.andi %in, %in_68 : i1
      linalg.yield %138 : i1
    } -> tensor<1x1x18x1xi1>
    %42 = tensor.empty() : tensor<3x1x1x18xi1>
    %43 = linalg.generic {indexing_maps = [#map10, #map11, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded, %expanded_38 : tensor<3x1x1x1xi64>, tensor<1x1x1x18xi64>) outs(%42 : tensor<3x1x1x18xi1>) {
    ^bb0(%in: i64, %in_68: i64, %out: i1):
      %138 = arith.cmpi slt, %in, %c0_i64 : i64
      %139 = arith.addi %in, %c3_i64 : i64
      %140 = arith.select %138, %139, %in : i64
      %141 = arith.index_cast %140 : i64 to index
      %142 = arith.cmpi slt, %in_68, %c0_i64 : i64
      %143 = arith.addi %in_68, %c18_i64 : i64
      %144 = arith.select %142, %143, %in_68 : i64
      %145 = arith.index_cast %144 : i64 to index
      %extracted = tensor.extract %34[%141, %145] : tensor<3x18xi1>
      linalg.yield %extracted : i1
    } -> tensor<3x1x1x18xi1>
    %44 = tensor.empty() : tensor<3x1x18x18xi1>
    %45 = linalg.generic {indexing_maps = [#map12, #map13, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%41, %43 : tensor<1x1x18x1xi1>, tensor<3x1x1x18xi1>) outs(%44 : tensor<3x1x18x18xi1>) {
    ^bb0(%in: i1, %in_68: i1, %out: i1):
      %138 = arith.andi %in, %in_68 : i1
      linalg.yield %138 : i1
    } -> tensor<3x1x18x18xi1>
    %46 = tensor.empty() : tensor<3x1x18x18xf32>
    %47 = linalg.generic {indexing_maps = [#map8, #map9, #map9, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%45, %cst_5, %cst_4 : tensor<3x1x18x18xi1>, tensor<f32>, tensor<f32>) outs(%46 : tensor<3x1x18x18xf32>) {
    ^bb0(%in: i1, %in_68: f32, %in_69: f32, %out: f32):
      %138 = arith.select %in, %in_68, %in_69 : f32
      linalg.yield %138 : f32
    } -> tensor<3x1x18x18xf32>
    %collapsed_39 = tensor.collapse_shape %32 [[0, 1], [2]] : tensor<3x18x24xf32> into tensor<54x24xf32>
    %48 = tensor.empty() : tensor<24x24xf32>
    %transposed = linalg.transpose ins(%cst_25 : tensor<24x24xf32>) outs(%48 : tensor<24x24xf32>) permutation = [1, 0] 
    %49 = tensor.empty() : tensor<54x24xf32>
    %50 = linalg.fill ins(%cst_0 : f32) outs(%49 : tensor<54x24xf32>) -> tensor<54x24xf32>
    %51 = linalg.matmul ins(%collapsed_39, %transposed : tensor<54x24xf32>, tensor<24x24xf32>) outs(%50 : tensor<54x24xf32>) -> tensor<54x24xf32>
    %52 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_24 : tensor<24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<54x24xf32>
    %53 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%51, %52 : tensor<54x24xf32>, tensor<54x24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<54x24xf32>
    %expanded_40 = tensor.expand_shape %53 [[0, 1], [2, 3]] output_shape [3, 18, 3, 8] : tensor<54x24xf32> into tensor<3x18x3x8xf32>
    %54 = tensor.empty() : tensor<3x3x18x8xf32>
    %transposed_41 = linalg.transpose ins(%expanded_40 : tensor<3x18x3x8xf32>) outs(%54 : tensor<3x3x18x8xf32>) permutation = [0, 2, 1, 3] 
    %transposed_42 = linalg.transpose ins(%cst_23 : tensor<24x24xf32>) outs(%48 : tensor<24x24xf32>) permutation = [1, 0] 
    %55 = linalg.matmul ins(%collapsed_39, %transposed_42 : tensor<54x24xf32>, tensor<24x24xf32>) outs(%50 : tensor<54x24xf32>) -> tensor<54x24xf32>
    %56 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_22 : tensor<24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<54x24xf32>
    %57 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%55, %56 : tensor<54x24xf32>, tensor<54x24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<54x24xf32>
    %expanded_43 = tensor.expand_shape %57 [[0, 1], [2, 3]] output_shape [3, 18, 3, 8] : tensor<54x24xf32> into tensor<3x18x3x8xf32>
    %transposed_44 = linalg.transpose ins(%cst_21 : tensor<24x24xf32>) outs(%48 : tensor<24x24xf32>) permutation = [1, 0] 
    %58 = linalg.matmul ins(%collapsed_39, %transposed_44 : tensor<54x24xf32>, tensor<24x24xf32>) outs(%50 : tensor<54x24xf32>) -> tensor<54x24xf32>
    %59 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_20 : tensor<24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<54x24xf32>
    %60 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%58, %59 : tensor<54x24xf32>, tensor<54x24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<54x24xf32>
    %expanded_45 = tensor.expand_shape %60 [[0, 1], [2, 3]] output_shape [3, 18, 3, 8] : tensor<54x24xf32> into tensor<3x18x3x8xf32>
    %transposed_46 = linalg.transpose ins(%expanded_45 : tensor<3x18x3x8xf32>) outs(%54 : tensor<3x3x18x8xf32>) permutation = [0, 2, 1, 3] 
    %61 = tensor.empty() : tensor<3x3x8x18xf32>
    %transposed_47 = linalg.transpose ins(%expanded_43 : tensor<3x18x3x8xf32>) outs(%61 : tensor<3x3x8x18xf32>) permutation = [0, 2, 3, 1] 
    %collapsed_48 = tensor.collapse_shape %transposed_41 [[0, 1], [2], [3]] : tensor<3x3x18x8xf32> into tensor<9x18x8xf32>
    %collapsed_49 = tensor.collapse_shape %transposed_47 [[0, 1], [2], [3]] : tensor<3x3x8x18xf32> into tensor<9x8x18xf32>
    %62 = tensor.empty() : tensor<9x18x18xf32>
    %63 = linalg.fill ins(%cst_0 : f32) outs(%62 : tensor<9x18x18xf32>) -> tensor<9x18x18xf32>
    %64 = linalg.batch_matmul ins(%collapsed_48, %collapsed_49 : tensor<9x18x8xf32>, tensor<9x8x18xf32>) outs(%63 : tensor<9x18x18xf32>) -> tensor<9x18x18xf32>
    %expanded_50 = tensor.expand_shape %64 [[0, 1], [2], [3]] output_shape [3, 3, 18, 18] : tensor<9x18x18xf32> into tensor<3x3x18x18xf32>
    %65 = tensor.empty() : tensor<3x3x18x18xf32>
    %66 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%expanded_50 : tensor<3x3x18x18xf32>) outs(%65 : tensor<3x3x18x18xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.truncf %cst_19 : f64 to f32
      %139 = arith.mulf %in, %138 : f32
      linalg.yield %139 : f32
    } -> tensor<3x3x18x18xf32>
    %67 = linalg.generic {indexing_maps = [#map8, #map14, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%66, %47 : tensor<3x3x18x18xf32>, tensor<3x1x18x18xf32>) outs(%65 : tensor<3x3x18x18xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x3x18x18xf32>
    %68 = tensor.empty() : tensor<3x3x18xi64>
    %69 = linalg.fill ins(%c0_i64 : i64) outs(%68 : tensor<3x3x18xi64>) -> tensor<3x3x18xi64>
    %70 = tensor.empty() : tensor<3x3x18xf32>
    %71 = linalg.fill ins(%cst_1 : f32) outs(%70 : tensor<3x3x18xf32>) -> tensor<3x3x18xf32>
    %72:2 = linalg.generic {indexing_maps = [#map8, #map15, #map15], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%67 : tensor<3x3x18x18xf32>) outs(%71, %69 : tensor<3x3x18xf32>, tensor<3x3x18xi64>) {
    ^bb0(%in: f32, %out: f32, %out_68: i64):
      %138 = linalg.index 3 : index
      %139 = arith.index_cast %138 : index to i64
      %140 = arith.maximumf %in, %out : f32
      %141 = arith.cmpf ogt, %in, %out : f32
      %142 = arith.select %141, %139, %out_68 : i64
      linalg.yield %140, %142 : f32, i64
    } -> (tensor<3x3x18xf32>, tensor<3x3x18xi64>)
    %expanded_51 = tensor.expand_shape %72#0 [[0], [1], [2, 3]] output_shape [3, 3, 18, 1] : tensor<3x3x18xf32> into tensor<3x3x18x1xf32>
    %73 = linalg.generic {indexing_maps = [#map8, #map16, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%67, %expanded_51 : tensor<3x3x18x18xf32>, tensor<3x3x18x1xf32>) outs(%65 : tensor<3x3x18x18xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.subf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x3x18x18xf32>
    %74 = linalg.generic {indexing_maps = [#map8, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%73 : tensor<3x3x18x18xf32>) outs(%65 : tensor<3x3x18x18xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = math.exp %in : f32
      linalg.yield %138 : f32
    } -> tensor<3x3x18x18xf32>
    %75 = tensor.empty() : tensor<3x3x18x1xf32>
    %76 = linalg.fill ins(%cst_0 : f32) outs(%75 : tensor<3x3x18x1xf32>) -> tensor<3x3x18x1xf32>
    %77 = linalg.generic {indexing_maps = [#map8, #map16], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%74 : tensor<3x3x18x18xf32>) outs(%76 : tensor<3x3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.addf %in, %out : f32
      linalg.yield %138 : f32
    } -> tensor<3x3x18x1xf32>
    %78 = linalg.generic {indexing_maps = [#map8, #map16, #map8], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%74, %77 : tensor<3x3x18x18xf32>, tensor<3x3x18x1xf32>) outs(%65 : tensor<3x3x18x18xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.divf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x3x18x18xf32>
    %collapsed_52 = tensor.collapse_shape %78 [[0, 1], [2], [3]] : tensor<3x3x18x18xf32> into tensor<9x18x18xf32>
    %collapsed_53 = tensor.collapse_shape %transposed_46 [[0, 1], [2], [3]] : tensor<3x3x18x8xf32> into tensor<9x18x8xf32>
    %79 = tensor.empty() : tensor<9x18x8xf32>
    %80 = linalg.fill ins(%cst_0 : f32) outs(%79 : tensor<9x18x8xf32>) -> tensor<9x18x8xf32>
    %81 = linalg.batch_matmul ins(%collapsed_52, %collapsed_53 : tensor<9x18x18xf32>, tensor<9x18x8xf32>) outs(%80 : tensor<9x18x8xf32>) -> tensor<9x18x8xf32>
    %expanded_54 = tensor.expand_shape %81 [[0, 1], [2], [3]] output_shape [3, 3, 18, 8] : tensor<9x18x8xf32> into tensor<3x3x18x8xf32>
    %82 = tensor.empty() : tensor<3x18x3x8xf32>
    %transposed_55 = linalg.transpose ins(%expanded_54 : tensor<3x3x18x8xf32>) outs(%82 : tensor<3x18x3x8xf32>) permutation = [0, 2, 1, 3] 
    %collapsed_56 = tensor.collapse_shape %transposed_55 [[0, 1], [2, 3]] : tensor<3x18x3x8xf32> into tensor<54x24xf32>
    %transposed_57 = linalg.transpose ins(%cst_18 : tensor<24x24xf32>) outs(%48 : tensor<24x24xf32>) permutation = [1, 0] 
    %83 = linalg.matmul ins(%collapsed_56, %transposed_57 : tensor<54x24xf32>, tensor<24x24xf32>) outs(%50 : tensor<54x24xf32>) -> tensor<54x24xf32>
    %84 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_17 : tensor<24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<54x24xf32>
    %85 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%83, %84 : tensor<54x24xf32>, tensor<54x24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<54x24xf32>
    %expanded_58 = tensor.expand_shape %85 [[0, 1], [2]] output_shape [3, 18, 24] : tensor<54x24xf32> into tensor<3x18x24xf32>
    %86 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_58, %32 : tensor<3x18x24xf32>, tensor<3x18x24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %87 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%86 : tensor<3x18x24xf32>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f32, %out: f64):
      %138 = arith.extf %in : f32 to f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %88 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%87 : tensor<3x18x24xf64>) outs(%15 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.addf %in, %out : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %89 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%88 : tensor<3x18x1xf64>) outs(%14 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.divf %in, %cst_32 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %90 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%87, %89 : tensor<3x18x24xf64>, tensor<3x18x1xf64>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f64, %in_68: f64, %out: f64):
      %138 = arith.subf %in, %in_68 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %91 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%90, %90 : tensor<3x18x24xf64>, tensor<3x18x24xf64>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f64, %in_68: f64, %out: f64):
      %138 = arith.mulf %in, %in_68 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %92 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%91 : tensor<3x18x24xf64>) outs(%15 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.addf %in, %out : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %93 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%92 : tensor<3x18x1xf64>) outs(%14 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.divf %in, %cst_32 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %94 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%93 : tensor<3x18x1xf64>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %138 = arith.truncf %in : f64 to f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %95 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%86 : tensor<3x18x24xf32>) outs(%24 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.addf %in, %out : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %96 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%95 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.divf %in, %cst_33 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %97 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%94 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.truncf %cst_28 : f64 to f32
      %139 = arith.addf %in, %138 : f32
      linalg.yield %139 : f32
    } -> tensor<3x18x1xf32>
    %98 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%97 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = math.rsqrt %in : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %99 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%86, %96 : tensor<3x18x24xf32>, tensor<3x18x1xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.subf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %100 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%99, %98 : tensor<3x18x24xf32>, tensor<3x18x1xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.mulf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %101 = linalg.generic {indexing_maps = [#map3, #map6, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%100, %cst_16 : tensor<3x18x24xf32>, tensor<24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.mulf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %102 = linalg.generic {indexing_maps = [#map3, #map6, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%101, %cst_15 : tensor<3x18x24xf32>, tensor<24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %collapsed_59 = tensor.collapse_shape %102 [[0, 1], [2]] : tensor<3x18x24xf32> into tensor<54x24xf32>
    %103 = tensor.empty() : tensor<24x40xf32>
    %transposed_60 = linalg.transpose ins(%cst_14 : tensor<40x24xf32>) outs(%103 : tensor<24x40xf32>) permutation = [1, 0] 
    %104 = tensor.empty() : tensor<54x40xf32>
    %105 = linalg.fill ins(%cst_0 : f32) outs(%104 : tensor<54x40xf32>) -> tensor<54x40xf32>
    %106 = linalg.matmul ins(%collapsed_59, %transposed_60 : tensor<54x24xf32>, tensor<24x40xf32>) outs(%105 : tensor<54x40xf32>) -> tensor<54x40xf32>
    %107 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_13 : tensor<40xf32>) outs(%104 : tensor<54x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<54x40xf32>
    %108 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%106, %107 : tensor<54x40xf32>, tensor<54x40xf32>) outs(%104 : tensor<54x40xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<54x40xf32>
    %expanded_61 = tensor.expand_shape %108 [[0, 1], [2]] output_shape [3, 18, 40] : tensor<54x40xf32> into tensor<3x18x40xf32>
    %109 = tensor.empty() : tensor<3x18x40xf32>
    %110 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_61 : tensor<3x18x40xf32>) outs(%109 : tensor<3x18x40xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.divf %in, %cst_34 : f32
      %139 = math.erf %138 : f32
      %140 = arith.addf %139, %cst_2 : f32
      %141 = arith.mulf %140, %cst_3 : f32
      %142 = arith.mulf %in, %141 : f32
      linalg.yield %142 : f32
    } -> tensor<3x18x40xf32>
    %collapsed_62 = tensor.collapse_shape %110 [[0, 1], [2]] : tensor<3x18x40xf32> into tensor<54x40xf32>
    %111 = tensor.empty() : tensor<40x24xf32>
    %transposed_63 = linalg.transpose ins(%cst_12 : tensor<24x40xf32>) outs(%111 : tensor<40x24xf32>) permutation = [1, 0] 
    %112 = linalg.matmul ins(%collapsed_62, %transposed_63 : tensor<54x40xf32>, tensor<40x24xf32>) outs(%50 : tensor<54x24xf32>) -> tensor<54x24xf32>
    %113 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_11 : tensor<24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<54x24xf32>
    %114 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%112, %113 : tensor<54x24xf32>, tensor<54x24xf32>) outs(%49 : tensor<54x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<54x24xf32>
    %expanded_64 = tensor.expand_shape %114 [[0, 1], [2]] output_shape [3, 18, 24] : tensor<54x24xf32> into tensor<3x18x24xf32>
    %115 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%expanded_64, %102 : tensor<3x18x24xf32>, tensor<3x18x24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %116 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%115 : tensor<3x18x24xf32>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f32, %out: f64):
      %138 = arith.extf %in : f32 to f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %117 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%116 : tensor<3x18x24xf64>) outs(%15 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.addf %in, %out : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %118 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%117 : tensor<3x18x1xf64>) outs(%14 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.divf %in, %cst_32 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %119 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%116, %118 : tensor<3x18x24xf64>, tensor<3x18x1xf64>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f64, %in_68: f64, %out: f64):
      %138 = arith.subf %in, %in_68 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %120 = linalg.generic {indexing_maps = [#map3, #map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%119, %119 : tensor<3x18x24xf64>, tensor<3x18x24xf64>) outs(%12 : tensor<3x18x24xf64>) {
    ^bb0(%in: f64, %in_68: f64, %out: f64):
      %138 = arith.mulf %in, %in_68 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x24xf64>
    %121 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%120 : tensor<3x18x24xf64>) outs(%15 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.addf %in, %out : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %122 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%121 : tensor<3x18x1xf64>) outs(%14 : tensor<3x18x1xf64>) {
    ^bb0(%in: f64, %out: f64):
      %138 = arith.divf %in, %cst_32 : f64
      linalg.yield %138 : f64
    } -> tensor<3x18x1xf64>
    %123 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%122 : tensor<3x18x1xf64>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f64, %out: f32):
      %138 = arith.truncf %in : f64 to f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %124 = linalg.generic {indexing_maps = [#map3, #map5], iterator_types = ["parallel", "parallel", "reduction"]} ins(%115 : tensor<3x18x24xf32>) outs(%24 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.addf %in, %out : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %125 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%124 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.divf %in, %cst_33 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %126 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%123 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = arith.truncf %cst_28 : f64 to f32
      %139 = arith.addf %in, %138 : f32
      linalg.yield %139 : f32
    } -> tensor<3x18x1xf32>
    %127 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%126 : tensor<3x18x1xf32>) outs(%22 : tensor<3x18x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = math.rsqrt %in : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x1xf32>
    %128 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%115, %125 : tensor<3x18x24xf32>, tensor<3x18x1xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.subf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %129 = linalg.generic {indexing_maps = [#map3, #map5, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%128, %127 : tensor<3x18x24xf32>, tensor<3x18x1xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.mulf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %130 = linalg.generic {indexing_maps = [#map3, #map6, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%129, %cst_10 : tensor<3x18x24xf32>, tensor<24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.mulf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %131 = linalg.generic {indexing_maps = [#map3, #map6, #map3], iterator_types = ["parallel", "parallel", "parallel"]} ins(%130, %cst_9 : tensor<3x18x24xf32>, tensor<24xf32>) outs(%5 : tensor<3x18x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x18x24xf32>
    %extracted_slice_65 = tensor.extract_slice %131[0, 0, 0] [3, 1, 24] [1, 1, 1] : tensor<3x18x24xf32> to tensor<3x1x24xf32>
    %collapsed_66 = tensor.collapse_shape %extracted_slice_65 [[0, 1], [2]] : tensor<3x1x24xf32> into tensor<3x24xf32>
    %transposed_67 = linalg.transpose ins(%cst_8 : tensor<24x24xf32>) outs(%48 : tensor<24x24xf32>) permutation = [1, 0] 
    %132 = tensor.empty() : tensor<3x24xf32>
    %133 = linalg.fill ins(%cst_0 : f32) outs(%132 : tensor<3x24xf32>) -> tensor<3x24xf32>
    %134 = linalg.matmul ins(%collapsed_66, %transposed_67 : tensor<3x24xf32>, tensor<24x24xf32>) outs(%133 : tensor<3x24xf32>) -> tensor<3x24xf32>
    %135 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel", "parallel"]} ins(%cst_7 : tensor<24xf32>) outs(%132 : tensor<3x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<3x24xf32>
    %136 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%134, %135 : tensor<3x24xf32>, tensor<3x24xf32>) outs(%132 : tensor<3x24xf32>) {
    ^bb0(%in: f32, %in_68: f32, %out: f32):
      %138 = arith.addf %in, %in_68 : f32
      linalg.yield %138 : f32
    } -> tensor<3x24xf32>
    %137 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%136 : tensor<3x24xf32>) outs(%132 : tensor<3x24xf32>) {
    ^bb0(%in: f32, %out: f32):
      %138 = math.tanh %in : f32
      linalg.yield %138 : f32
    } -> tensor<3x24xf32>
    return %131, %137 : tensor<3x18x24xf32>, tensor<3x24xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_24_torch.float32_11: "0x040000003B34803EA5AD1C3E31F7F9BD2115253E7B7A0CBFF3666D3E6CB493BE2E3185BE39DB043D4E6A1F3E1C1716BD0ACEBCBE13E95E3E9215353E47318EBB8D9FD13EEB99A03ED0C550BFB545273EB6C11E3C01C03F3E06BCBC3E8C3D69BD524613BE",
      torch_tensor_24_24_torch.float32_4: "0x040000008C8BBABDFFECFDBE68B9943E83BDD53C83D7C13E4767E7BEA07B1A3FDF9CACBE0296733D7D9BDBBE36EB9CBD8A7E63BE1D438DBBE6F08BBE9392993D5661E8BECFDC98BCAD6986BE4325C8BE22F2013F309E633EBD2F1F3EE2E540BFD0C492BE7A1D94BE5FB79ABE88E27C3E1D27043EA60298BD83E1D3BC01EF493DE5E29D3E5780F4BE13BE29BD9F76D4BEAE902FBFD3EF90BE9539863DB2D7F73E7B8DA2BEC178FC3C666884BDA9ECD23D90281F3C4C125F3D8C68AABE896BF2BD4C77BBBD7C3CAEBEB65B213E4AF6F2BEBBD06F3B71C0BA3D359604BFFD74AB3E566F153E4581463ED1DB673D5B055CBEC82B06BF7010093ED7FCFE3D9DBC87BE92C606BE6FED0BBF7D01D4BD4EEF9DBE05F14CBED62B373F910159BEA6F3033D54D9B4BD4B2FC5BD1EEA3CBEBDC1233EE73AF1BD20AA063E0DE1973E67C545BE53A39CBEAA631ABC1443873E700F1FBE7F8E6F3CA14F303F19E0E0BED3E986BEF49805BEFF6E663F130E163FFBCCF6BE61736C3EAD8986BEC8BEBFBEF43764BC0ED74ABE18012CBE4D55923ECD4E05BE2E48333D54EE23BE6F01B0BE0B56A0BCB1E034BF65B8FDBED97AFE3DCE328C3DBC63613C1B8D42BFF61435BF239984BEE7EDB73D75C66BBA2136723C4B6CCFBD81F0843E9B6EA1BE78CA8FBE5730C53CD747933D8A38C83E13944C3E580F9D3D59425FBD8E84A73EE5DAFD3D94F4993EAFD74F3E0DAC863C5F9C113EE7B272BEA43697BE6343123E931C513C63CE59BD4310DD3D6DC423BD4BC8003E3E581BBEACEF13BCD7A1CD3DB3B8AA3E21C72C3F63D8CD3DFB0042BD62119E3D6E8ED73CB1F4A93EA3D75A3C25E3603EE1286C3EE3DF7F3E34EDBCBE6881EDBD504D473FF24F22BEB7F5193E457B013E097B2ABF2255703E793F1EBEF81E17BE69C13E3EDB9FC73D1BB387BE231256BEEA49B4BDF8EE803E0848B23DC94D073DEF5DD13E2FFCA6BEB1EF23BFA159FF3DA4AFB53E0591E0BE607BC4BD1BC1D7BEE89F52BED3FD893E0603EBBE0F896EBE102869BE41CD093D8152413D1FAA593EABBF0BBF1D14003CB0D4933DDC3BB6BE5698A1BE4054793E78EB86BE045B073F33E0F8BD97F429BF5C4B783EF65204BF2BDD87BE5D44A53E09B0973C384BAF3DD769CBBE334647BF0598D43DAB97653DD40935BEFDBC68BE94FA613F5D97993E92E50F3E17A380BE4AACE0BD2E36F93E696D553F49700C3F362EC13E6458963D33E78C3EE4D4223EEB4DED3D9C02BF3DF078B53ED08BD73EA0C8863E06A0A3BE52A966BEE4A6773DD478CEBE62C3483E14215E3EA82A1CBC1BE7CB3D3EC9233ECC654FBFC62C1F3D4B7DBA3ED3FD203EF75872BFB70DFD3DC55F6DBE54D6CF3D83415CBE23C63B3F4D94C6BE7045DBBD0C89A4BEAF176E3E7BBC6D3B553E4CBDD8E1C13E8050493E1D9929BE8A74E6BED6280BBF74A278BEF1C91E3F220EB4BE1E9601BF875CF3BD69E1C2BE10122A3E1215003FACE62ABDDAD282BE4CD818BDF4F82BBE86AEB6BC09B594BC9AAA013FB54A5ABE166D80BD8B6AAEBC741119BE6005F8BEA0AB1DBF54B5923EA53195BD0338DD3CC33B75BE01002DBEC1C76B3BAFD947BE4C401FBE13488FBEB4F833BF64A3A9BECFDAB4BD148D9A3DE944723D2442A03E07CF5B3D074FE13D6BE3943ECC8BCD3E9773C73CDA0D8ABE0794253EDE9E933D19D0B23DC0B2373EC807EBBC9BD3EABEDD5F7CBB17065D3E528B0B3DC68C1F3E7212323E9CB77A3D6940C73D8848AF3DA821333EC8FDB0BC4D26503DE9C87EBEDCC71CBF966A003F2B58CD3DF89D893EA96BA1BE409F49BDDDA5AEBD10D5FA3E9E2288BD576990BE1AE08DBE75D6E33C656BC8BE8B4FBA3A4834113FC8F613BF07AF0EBDE402113ED04500BF92E4933E013D893E8E55A0BCDD17973DEBD04D3E1F0FF8BD8F03113E3B99A3BED6B93D3EA9019ABE2B7D4D3E5177463EF3FE49BD7E91A0BE147E9CBD2BF2693DF03E4EBED87C73BC66C861BED15DFD3A1E96BFBE221DEF3E393095BEF8BB9EBDDA31CA3DD95C983E0837913E9E15A7BDBD827DBE01C365BEEE2B013DAC8289BD7E6F0F3E3B56FF3E368B92BEC1560ABE33BA9FBD24F63BBDADAB0DBE0D6B93BEF85507BF3E14093F39C409BF7A3A033E8DD5B3BE003344BD9CF35FBE831F10BE7B24E13DBFD0DABD03FE033F1C449DBEC8D140BA077E08BDED0C70BE387DBABD894B653D04B2C23E49948BBECEC70ABE76AE1C3D4948D53EB07EA5BE9B3AF6BE6D42473DFF730BBED62A393E7725CC3DBB58DEBE9D5DEEBD0CD0C4BEA9E3933E2CB6833E506C323E3BB902BE17C3CBBE3C5AB23E5335E3BD174BE1BE5293523E2477C5BDA8DF9B3DE9CF53BEFADAE5BEA234893EC3DE593E238DE7BDCF92073F220F963E72B1A73DDB5CD03E61EE22BEE37F65BE52E2903D1EF13CBD03EB493E1B1D2E3E15096C3EED66ED3EDA519B3EBCB6623DB644AFBE9CB2B13D50FBADBEE1E224BE98F4A13E956AC6BE1543D23C59D1C2BEEB399E3E40B1C1BE1C1E9E3E145F1EBE02F3913E19FF903E6E5818BE1D1E8D3D71D8C03E0D882FBFAA911D3ED5400BBF059ADA3D0201103D42953C3EA5A906BE1059483ED410BE3E8644F6BCC392493F9D24BCBEB9A5C53D2EE49C3EEB1758BDB07E803E4F2BC9BD1B121B3EA6431F3CE6B245BE7A88933ED4E5B6BD37014FBE1A680EBF392911BD794FD4BD3A9DC93D8029AC3E4C082D3FB7BFB73D98CC42BEEC4D923E8EA0EDBE330AC13E8B9F963E47FB743EA124473DF9D0EABEE4B72FBD4A0C483E0BD0AB3DCF67FD3DE99F77BFB2FE92BD329E98BEAE40653FBA0925BEDF7FFA3D2FC6BDBEEF5D14BE890AD9BED57B1E3F2DFB983E42827C3E192AFEBD981291BE9FDF13BE69709E3ED5CEFCBEFEDE013E44A4273F0822B4BE7FFA183FCB7A26BF179A2EBEEC11223D2BA864BE17DCAB3E00A701BEF64C283E2EFF25BF4EE15D3E84D5FEBED306853EE142B3BCEC641FBEEB73FFBDA0F80A3EB8ED863DEDC1783D07CDB8BD88F2A9BE3315983E99BC063E8D38323D10303EBEDB5B9ABEB5C44DBD7BB88C3D2CCB09BE82FDFF3DC1EC0BBF2E18CC3E591B103E157C913E369F003FAC1802BDFBC8E93ED923D2BDFFC1CB3E179D81BE5ED5C33E3856C3BD32F10CBF6EBEFD3DE74865BEBACC323F5F2F573E7BC5BB3ED580DBBE42EBD9BD0AC2C43E39CF123ED18093BD5BC1C43E71350F3EBAB132BFDE19BBBD97A402BF7A2E293EC932BA3E5BA3E03E257F7C3E8582ECBD",
      torch_tensor_24_torch.float32_10: "0x040000002C39D53DAD691C3E1BD2663EF4C934BCCB2744BC7D56DE3EB981DBBC1684043F64C4D8BD0C0408BE74EF5F3EE2E01C3E38D2B23C6337AABE04C684BD863EE2BE3B9510BFFD8DDE3DF76671BE21BB093FCB5FB0BEA1A5343D6793553E971D6FBE",
      torch_tensor_24_torch.float32_9: "0x04000000C003873EBA9A0B3D01460BBD73A3E0BD9CF2BB3E2603A53E4649303E05161B3FFEFBB53D3CB2B1BD36122DBDD001A93E1E8AA4BE7976E1BE7A969F3E5DE5883E9B25B0BE330C073D27C6703EEF81F73EB1B767BE1330B8BEDB5D15BF0E9382BC",
      torch_tensor_24_torch.float32_8: "0x0400000055DDC13C5611AD3D9B7CC3BE4B7C9B3E6405933E46F6713EB80D1F3ED82EEB3EAD98643E1E108B3E5C6D1DBE041B27BF0ECD8DBEE968CDBEA8EE38BE42CA3E3E25A0D9BEF74982BEF371C63E7931D9BE7D38D6BD3D1721BFD81DBE3DF168763C",
      torch_tensor_24_40_torch.float32: "0x04000000A19D9CBEC7F64CBE85BA63BBCCED91BEA13ED0BD2E2A8BBE28B8A6BEBD4792BEFB2598BD58458CBDB4242ABE44C2E2BDE97C7CBEFC7CA0BE46485BBEB1E071BE6253B13E0E5C7DBE5432A23E91C1323DFCFBA3BDA409DDBE4AFACABC683E3BBE677E033F2E292ABEEECA52BE2423933E584B04BF8B62253ECDB1C8BE5B6CFFBD387AA73EC3AF043F973DEFBEFDB175BEDF874ABFAD8A59BDC2D2BA3D21D7CBBD942F9E3E5A8B703D72353C3DFC6E97BEAA1F1F3EA78F363EF9DCB93EC5A8B8BB701A51BEA4A44F3DBF4265BEA750ADBD6C7CD33EB2E183BEDFF9723DEB3B0F3EE16BC93D5D9AAD3E6C761F3F0B630A3F45CAF9BD98F24C3DCD982DBD4FCA433E747280BE3772BB3D767672BEB9E855BD1DDA8ABD4E90E93D921231BE56487E3E8AA9D93E22A5B93CBF4607BE0FB27BBE2DBE26BDBEB7DBBDC4F7453D686E3DBEC59F8B3ED5F39EBEF7C69BBE9D9D29BDAC2F243ED6E3B03E6A8579BC3AD7D93EF18A4A3E4323003E2133183E45887F3EEDE34DBE6656703E99985BBE31DE103E7F0D003F96C3193FC1B993BE5BDD363CC03DA33D3C6EBEBD24B49C3DB6B7DD3D7B8643BECC3109BF0C70793D433EAB3E2C47ACBE4104053FD0B2B83E37DD8A3E78021A3E71F577BEC2D2BA3EB02A5A3CFA871C3E9947233E28E5E7BDBA7019BC6C16ADBE148A423D0A31E0BE795F15BF7516463E2AF64A3E783016BFD326653E95FEAA3EE50497BE98CE343D278F96BD9E35BBBE3F1ED43DA444003E62F43EBEC9072DBE477F8DBE7844023E0FACA9BE1B47E6BEB447B23E2D4B163EE6AE2D3F068948BF721895BE379D9A3E7CA2F33E2CF42ABE396F8CBE632A9F3E649B07BFCCF8323E3EF37BBECA3A343E510DC83D501704BE7A0F0C3C8C9E7FBE2CDFECBE554F37BF06B22FBE9251913EDCED12BE06B652BEA0522F3E093976BDF5FE01BE6CC01F3ECF7A81BEC8D8DDBC591399BE77F0F2BD80EEA73EBED9E73D7DD1B83E376C98BC948BCE3EB813313F5A750FBFC2463B3EFC971C3E99A47F3EA9078A3E00B2F33D81AFA13EDDB7DC3ECBC6AC3D20CF1B3F5BDD193EB9B49CBCB74E613D90412E3E5F3FE9BEFCDD46BEAAB0E53E4FC216BE38AC873E2A6BDBBDC7DDBFBD4C3B5D3E9111A5BE1B5FE63D2AD041BEEFCE9D3DFA666BBEC71FE23E07C8843EA335653E58C682BEAE5F35BFD5C4883E09ECF3BD21E8AC3E5DC5103F781320BFC4628CBE654BE9BE1FDB933E6949D1BE4E3056BE0DF71C3E8ADD17BD3DE7153EE29F4ABFA31AE53E69835A3DE02AAABD2D889E3B0006473E7DC1F0BEAF2AF93B1AD780BE8852963E6284AABEACB4A73DD5707DBDDC72033EE4F8CFBC08FFBEBE9BCD9E3E0D1B923C229D9BBEA7CDD5BDB41989BDF969C7BD4FBA8D3DA7A4E8BE262E9BBE0D924EBC7E721ABFD5EBEF3D433456BD8D8812BECC8AF83A046C103C1307D73EB5090FBFA034B9BD8FD090BE4727883E353CFB3D12803DBF5209583D010A3BBC5B9CAA3E8E09083F0BDCA23B96C25BBE145C0A3FBC0FA7BD38465F3EC817AEBE479BACBEC1975C3EDA1618BD074EBFBEAB447CBE9B4549BED9C295BEC6618C3DEEE1F3BE3E629EBDEE9473BE37E955BED663D8BE14308ABE0FE2323D7B0F773D0A1F21BE65D1BCBEF101D8BEE2CD3ABD4B5719BE3A1E503EFC5967BD7F242DBEE84832BEE0F883BE76AB203E82E5613E88321CBE11FDF63EA7019B3ED6651EBE3A96B23E65ECC43ADCCC74BE98CC3BBED04AEC3E3A36493E94C0AE3EA415663D200E62BD1AC35D3EE9CDD7BD93944EBE33AD023E9D5AF6BECD3FEBBEAA5212BFC9B397BDCDE7CDBCE7650D3E5B8912BF4988C33D1512283E7AD3B53D834B5C3EED4D133F6E00063F7DFF113EED20263EC908773EE23BCA3EBEC6AA3C077F10BFDA1B17BF4B9E8FBEE51BA03E6D95863E06FE43BE60DF083E92AA003E059125BC24E4C43D86A0123EB50ED5BE7786A33ED77C49BD62C1923EB55EEBBECD31A93EB1554EBED649223E49BCA43EC19D99BE89A4D53EDB03903EC62BD93DAC4D083D4E4ADA3C4B9CB9BDF287963D0BE1603E7A9CAFBEF905E6BD0E9D473E02A45BBAB7FF4FBE73E393BDE6DC98BDDC492F3CD52ED03E1C42B3BE1C8689BE49DCDF3D72C17ABF8FC0623ED94CD73EE7FBC63C283D87BEE2CBF7BC3BB5153E4F1CCBBE63DE113FBDCE113D0E5DF83EA5E8AFBED7DF16BEDB6E833EEE3B47BE3517AA3DD5126FBD4193F13DBC82913E2F27AF3EF323FCBEF18F453E7C11543D1A12C0BE74151F3E8991043C95B9553D21AE90BEACDC81BECD785E3CA2EEBEBEF356193E83D776BEAF93F83DD27E84BEB3AC9F3CC373C3BEF67D153B62CB2C3E1DA841BE36EBED3ECE6D60BD99F1183F531BE3BD758C113EE0D03F3E19BFDEBD6B891EBD8C516D3E4B40B0BD1E2EF3BDEE610C3D45FF093F1A9E3FBE355A1ABD7F376E3EAB0599BE42A381BD74C4413D0E31E2BE1F22973ED4977B3ED1771EBEEB8C92BEBDAFCE3E9CB96A3C355869BEA8499C3C05CE5E3E04018F3DD00E37BDCD850A3B6495B9BEFF6AEABEB7E4E23DD08DF13E400A153E68F517BF329F20BE2151D2BEEA1FE23EDF9957BECC4674BFC756DC3D72AEF1BE3BC7BFBE5491473EF099833E1D777CBE5C78843D20978CBDC62E76BE2D26163E9C11B53E61D6FA3E8CA3A53A19CEBA3DC310D1BE2AFCA1BEDDDEAEBE9DB06ABE24DC323DF690D13E675352BDF3DCF3BEB7AF89BEDB67023EBEB003BFC8A5A33D9030803E336BF4BCB6E433BD4FA3003FD5CEE73E150D0F3F7C7519BF096D89BEDD09403F2974BF3E42C624BEC60E79BDCF0894BDA5CD7EBE02719B3EE7A7B7BEBDEAD23E44FB093EE608883E0DE63F3D8B169CBE1787A9BE61E00B3E1E45C73DC60CB33EBE80E03DCF95C3BE8D8C28BE341D93BD954D603E0588613E959C55BCE7AC083EFB3A52BEED36163DC65BF63D012B233FBB3A9DBC1E5E55BE9E43F73EC316D2BEC7A2ADBE1E1D21BE2F9E63BECBF6BBBC9305033EA20BA73D53976ABDCB38D2BDD8CCBDBDA2E3AFBD3B70993D19E4B3BE276A23BE001F33BED3D2AF3EC0AE21BD1CFC223E5716D53E6316C93CBEC0C63E9BF2083FB8B188BEB2AF7BBEE1E10E3F8DB9F43C1CDE1FBDBDDDAB3D08A9063FF3C3333E111E0C3E742381BB84AEBBBE0889043F132A89BD83E99ABE70DB613D7BFE293D8BA97B3E573F123EB0339FBDDB1E0EBF5343923DA7374F3E07A2CABE19D3D93E8769883DEE753D3C1176583C372A59BF7753DBBD02AE523EB1D125BE3086763DEB41E2BC3F581B3EA163E8BEF992973E6696F4BE6BA9FF3D3483AB3E702FB83ED0A10A3F1760053EDD30CCBE6887B0BC5ADFB83EACCE34BE3DF2A53ED9FF91BEC96D783EA37AD33DC891BE3E8B4B7ABE4103FE3EC17BA1BD704A50BDF586F63C5A5CD4BC0E0B623EFF9751BE90A3933CE9D369BE091CF1BD2E598C3EC7B87EBD6D36863E673998BE09A5E03D2F4254BE75A50B3F7D87BD3E72C2A33EF2E7D7BD9EB424BE96713DBE6B0C963E7C7F05BF2228C63E08830A3F7D382C3DDAA92FBF81A42C3F8E5F3DBCBB0EC93EF2EA49BEC031E73CD17CE9BD5E72B33EF0C8BFBEED8B33BE3020423E8BCFF4BE876D3BBE8EB4A6BECC43E7BECDD3623ED67480393DE9983C256519BF584881BDA6B3203F171B11BE807EBC3D072DB6BDBD787CBE76D4F2BDAF4A903E888275BE3F38A03D6222ECBCEE33203E7ADD47BD855C71BC875BA63E7D19EFBE8519283E73FE83BEAC1EB13EB0A3A13EF622ED3DA0329D3EAE739B3E4F09A9BEBD3DAD3E5A16973C1D54103F7994F0BDC40E15BBE742BDBD9BDDC2BD3D0D2CBF1AD059BEAE582F3F3D1441BECECF0DBEE0C80C3F5A8AC7BD534F95BD19F203BF86BBB3BDBB9619BD0CAFA3BE7DA0C23ECA4771BEACFE75BEB27A24BFE898CBBD744D5C3DFA08193EA04463BE33E4A43E9CABE2BD3B5A01BED9BD323EAA2AA2BEF974EFBE836744BECF83A3BC66EFACBD3DF2013F055CFEBEE95D8E3CA63A903C19BAADBE985A88BE0108B3BD5B32A5BED22F193E40D78BBE0BE9113ECE96B4BE411FC83C219E25BE7FBE8BBC935EBC3D230715BBD6C8563E4B5C4EBFC1F171BED2BC8A3E576FEA3C11ABA23EAA8B223FC5DC01BEB346DBBEACF6B53ED473C23D5BCEA53E69DE68BE553A823E7C32A3BE6FE8433E987D983E70D9043E4548D2BE437FF7BD48F765BEEDABD23ECF8FFCBD2E14A4BC17B7CDBEB55C073E9671C33E48238EBDC5B7C73E49B73B3D5F83033D2284B4BCE76F50BD8B43043E906EA23E3322473D8FCC503E97809B3EC8411D3F9DBD1D3EDF5E09BE835A64BC8AF1133EBAF59CBEE1BFBDBEA97F23BE13878C3D530B09BFA944C3BD44D3DC3D664E56BEA459AC3DB24C003F312669BDAFC7453E5241A8BEBD73733E9183003FBA709E3E40035E3D4564E83D8B5BAEBEFE262E3E337FB2BD46E0A2BE38B5A0BEF979EABB9C7AB23D119D5FBE2BBE91BDD650973D5D5BE03E22CCF3BE6CB9A7BD010FF6BDC5F684BC0B51EB3E5FD5433EDE585FBC29A509BFD8912EBDBC51423DE621A93E0FC6603E0F0FA13D67674DBE259FD9BCC9BE07BFFC58A83ED6D88DBE4A40A8BBD577DE3DCA64BE3E92EB1E3F06F8D1BD47F4F9BDB66444BEFDD9A2BDB8FE1ABED2CC143EE437C63D7C0C1E3FD6061EBFC392CFBEDA9A3A3FF471AD3EE28AC6BE7F4EF03E460047BF4E9F8BBD1562E83EA996263E7E4A973EC0BE89BEFD4824BD12A3B23C92BCE5BEBCF30EBFCA8C4DBE282D0FBE72683DBF2BB4BE3E133A0E3C171D553D132841BDCAE18BBE0C0EF6BE7739A33DBEC633BD872581BE3A7D033E91A8FA3D37AF883E9DFF9BBE659270BD32C5CC3EA715CC3E2A847D3E1B2283BDBB6D58BE7A46013E79CD11BE249A16BE77E264BEB4B588BEE6A6FBBD0961A33EE834B13E291538BFFAD4263E3F60DD3EC02F16BE69178BBDFD8749BD45D5963D63D691BE2B4DDA3CC773E13BBB1CBBBDAAB7753C96A5513EF5ECE9BCACFFEB3E7BFB143D086A8ABD70BBA93ECE8283BE1B18AB3D4589353EF6D7A73D47F2B3BD5F3E5FBE425481BD6E6B923E5F6A07BE51EBCEBEB7A5D7BEA2B2CA3D81BC4E3E3FE568BC65796F3D44502B3D13DD5ABEEBBC56BD4BC2D6BE53BFE03D718F183FE9CC67BD990B97BDF784833D13E885BE115F4B3EF9CC163EB617DC3E574D1A3E4A6475BEA60D83BE9BB0D6BDDB2E843EC60B8BBE5B62813ED408033E94E602BC3F90DE3E0144DFBB29136BBE241B353F635AB7BE6A5EC6BC9BA3E83DDE478A3EC12654BCF9FCE43E235A0E3F387D273EE4094A3E306E98BD791122BE0304F43EAA17E13E4F4B83BE73E39B3EF0B99F3E7D2BBABD5BB1B8BE57E69F3E7B10143EBF304CBED86809BD608E15BF4BCD4FBF0C9D15BF16B5663E0BA9273EF2B57BBD888830BE911AD7BC",
      torch_tensor_40_torch.float32: "0x040000007966E8BED42761BEF19BFE3DE9F0B43E9CC62CBF1D0DAABEF22CEABEFC24333FF8DA33BE3B2ED03E25EAB9BC116EC33DE62F3B3D71A97ABE706731BE27F9D73E587253BE657021BF8D57C13D585ED23D43C0EA3E68E6E43E8EB4193E64D007BE34F0B0BDC6FDE53E71F4CBBE8704F83C8919013D645715BE8B9B73BE8E5A7DBCD3ACC7BEAC89353E0AD5973EF038C3BEB4A7C93E7559443EA439D23E6CFFF73D",
      torch_tensor_40_24_torch.float32: "0x04000000D199B53EB4AEB93EC7710F3CE17EE03E495B7A3EF312993EB11D253FA216B83EB7FFDF3E4DA3003C5529B3BE2CCA653D93C711BE54BC863EFC5BB63D4DC243BE57BE2D3EE530263DAD2301BF3AC7193C87A08EBEAFB1863EF7E0A83E889BAEBE122352BEA895163E2F8CCEBEDF204EBE9124ACBEB31B8D3D099CFABD50FFE0BE5205FDBD58DD09BFD810A7BE7E0DC0BD0E54CEBDAEA7523D3C4464BD8D9A553EB9C1F83DE8F8D9BC1E7FB43D688A9ABDE88EC5BEC3B3F1BDB4B0423E13CB83BB696D7BBE64E182BD414622BE06EBA43E41D73CBD61383F3FC470ECBE70F50BBF477807BEA1926BBD5FC3DF3D7E97E73DF46BB4BE6439AF3E3DA549BE131BFEBC1F4730BF4CB2B9BD475D8A3D5CA5193FD71CF8BC3815DE3CB2F4233D39B163BE9264B43E89ACCCBB9230823E4408D5BE5B6ED4BD928ED03E8018B73DEE7A133E52E150BD74D688BD10CB5D3EADD805BE39EF993D99A709BFF4A9AEBD3373053F850E02BF0C4919BE497E213EF036543D952110BDA0D870BE4C75863E37A25FBE813FCBBE0E2DADBCFB70FE3DE1D9703ED973E43C0C7B043C86E284BEEC3CADBE0F67EDBC528034BECE7DB13EE1B806BDD37ED2BE178EE23EB11C2A3FE00843BEDB5B2CBE282B823E8DB06E3EB2288A3EE551B33EE9515DBE9373493D72E7923E7420B53EFD832B3E196D49BDA090F9BE3358C83E58B91B3FE70DE3BD381E40BDA28A31BE6223F73DD43489BEE9EF94BEF89C1ABE924E3A3EF5C6B1BE27EA893EF5C3F6BEBA308CBE2DE442BEE44B71BD1238373D73D80ABF90642E3E723DDF3DA0E855BE98A8B23E6E249CBE934BC83E9A77E8BE6DA601BE78BB703D0FF842BF9B3625BFE2E802BE89E22DBE4DB27BBE5910D3BEEA61D33E1CF562BEF72C1BBDE8E7F0BD620A41BFC45521BEC88F2E3E262D5BBF11CCA9BEABA79C3D659C6E3D6B03C13E8A36373EF8BC293E6A6A1EBE52AE14BF154E3F3EC9B5263FAD10EEBEEEB771BEA917AD3E7A7D323FF606CB3E1AEB2E3E7CB0653EBA052B3F302A38BE472F12BEA7AF3C3E020731BE8867363E73348BBE1B23203F5E41EFBC54B47E3E4D664ABD120FD4BD69B719BDFFE427BE3A7BEE3DBE41883EE3D48C3EF750E5BEF21B3A3E3E82543E7C41F1BC2B7620BEAFAF1C3EEBC0D33D471DF1BDB198633EB33536BDDF305F3BE3A5453E0A1E0CBDB4BCA73EB3A988BE5A6FF23EA319643EC11EE73E208CF9BDDDFF2EBED2680A3E3319963EDC7AD03E21C03ABED320BFBEB53BA1BD5CC18CBE91BAEF3E5C5E823E2A86493E86E4903E0E88B7BE43E70B3D1CF278BED9FC23BE8CB1483C2238A33DA48F6A3EE5E0F93EDB88AA3DE2C99FBEC553DE3EB62C85BE9A9EB83E639E513E9FB2213C6F7652BE33E839BF5DBEAA3D56D37E3E0074F03E338B96BED26381BE3791813EB54A93BEABA7FB3DFDE944BEBEB6843E93ADBB3DA47F7ABDACAA4D3EDBF2863D193DAFBE41B98EBEFC56703EB14C43BED27831BECAC23D3FE54FD0BC6983EBBE564F693EF78EEA3D9924F13CEB6E2B3E6E61FBBDF0D478BD5007E93CF736FC3E481C463EA85610BFFD7909BE434CA03D6E11B83EABB8A73CFB984F3CC1BFE0BDAB8C073EECCBAC3EE64317BE9215B73E8CAC0DBE4A7E18BDBBAF72BD5682D63E5EAA04BEBC8402BE559E5FBE13A07ABD3E1D5CBDA3ABA73E3BED16BD12EC633D6285253D0BDB743EC235B53D026D443EE3EDF3BE0793D0BD5CBD513EF604213E257AF9BE96AA933D06F68A3DDF259A3C093C42BD28B4AABEA374FCBE0D49033F2E1B01BEFD6EC0BDB07D46BE4806B8BE16293A3D41DA823DEDDBB13E0851C2BEB0A406BE24674FBC84ED423EDC40BB3E7089A3BE5B4687BDB55A233E2F05183E2561E7BEC31C79BE559273BDC7610C3D0D1830BE9A56C23EC85DB8BE476FDC3EDEED9D3D52A0993EF44BC33BD5F408BFA48739BE3A2600BF1F1D103ED1F4D7BED1C7F9BD908314BDD70CB83D5053D2BE4634133E085515BEE2BCCD3E9EB45B3D8CAB2EBF8496C83EA917DC3D17184A3D8040D13E8AE112BFC4F53EBD37D58FBD147F013D6CD9263D34A95A3E99E5A9BDA1AB8A3D41BC083F021E2EBE483FD7BE6A04043E7DFF5BBEFD2BBDBBD42B22BEDF4521BE0E38DE3EEB32053ED13A683E22707FBEAC6287BED8BD073DCB48C6BEB908C33E1FD072BEE18A28BE0B8F00BFF994A6BEACBD02BFF559F7BE0FFDEABE2FB3FA3D6D4B95BDE400023E97AFF63C59F4ECBE1F1AEE3E2D97CA3B9E963E3E1E2A86BDFD8255BE4906923EAE4C5F3E45EC99BECF0DEFBD2A7FA4BE0784193F36D4D4BE31EAFE3E58A5F7BE05DA683EDD9853BECCBEB5BDA9DCD8BDC6A1A6BDD7E7D7BDE17E2B3F41E3423D0FDC303D9DEFA23EFA0F0FBFD751193EE03B003EC0F011BE8EE8733EDB67D5BEE563673E79ECAB3E9A72073EF2F3D13E56DF71BE5B23543EE193133DA7D1433E3225303C0D31D13DC22B23BFAC91013E56D3863D7DE4D9BD6035CEBEDABD6C3E101125BF727A35BE8B951EBB54DDB3BE7767913E6F87EC3EF432D43CC31A473DCE525FBEE5AF0ABD0BBD72BD86BED43D2C44B1BED5DEC73E886731BE816A86BDB9428D3E3134B83E3736B23DD000B7BDBE33BE3E295CC4BD7835CB3D0ECD923EBBB1163E1D225E3E494FCCBBE4B265BEA25FC33E03554C3D90ADA4BD99C8C3BEB5EE493C73CB433E7A669ABEA067233FA049133FE37D953ECCDBBE3EF8BB333EE27BC43E7661BF3D4C67B83D117B40BE21DC06BEEAC7A2BE7BABEDBE7AD32ABE4A4C8F3D2ECE06BED20C92BDEC00453EE47FF1BD16BF7D3D23BD22BF774F523EAF23313EAF3652BE26C3B6BD04135B3E8A1228BDDB5C8EBEAF2F41BD432CC53D891D2DBE19AA33BC89DA563E0FE1403E5F2310BE1C0AA7BE6324E6BD2B36CABD4DE19FBEEEFB90BE5FF641BE7D13C4BD0014BD3EDA8B9ABE03DD6BBDC569DBBD29A7D1BE3B33AFBE89BA76BE5C9A9E3E14F6693FABEB82BE39218C3EB1CA87BE00AC563CB94F103DD5D086BEE326F3BE659A96BAB3E1C93E189407BEEC5E78BE3C08893DD45D853E613C8A3D2A1872BD37AE8C3E4AD7203EE2DE2FBD8C9BBB3E566CF6BDD511BE3E8FCF003E94DC1B3FA7D45ABDB44AF23EF2945A3FDEAC6BBEF60E16BF791EC1BD47EA6BBEFB27C5BDCD908F3E70EBB43E769E21BEBE2EC03ED682BCBE7D8B5C3CB93FACBE4D05AA3AEF6040BE4D73D43D81B3823D6F7803BEAE51CE3E7E619E3E85F3463E797C493E37B1443AAFF3FB3E82A88D3E432A14BDD1C4CF3D97E1713EA6A65B3EF5CDD5BDF33B5B3E92DEC3BE5DDAB23E87A1F83ECE752D3D48CDBFBE2BE3FEBD486F32BEA6AFC93D77451ABEE05EC53B13EE43BFD99586BEED17AE3E37D5F5BD6202243FEA8C27BF6804B03E7754A83E700E18BEF9D9213F6777123F783B20BF4F5297BD7806903D884E07BE52EB063F2CA4963D284EB3BDB411DA3E547230BD4A3E89BE0D8A9E3D05B28FBD3835C43D10D19BBB8243D73CFBD616BE8F87E33B78ACC1BE2F46513CB5E0503E6A6117BEEEE0A03E67CA2B3F7842A9BE24AA753FBEC3E43E2C24F5BE56F92F3DAE5B5F3EDC1A213EB669EF3D1C062E3D68D0D6BD489318BFBBEBBA3EEC952CBE8E1ACBBD8138743E0A64E93EA5FD9B3E042B15BE04CBAE3E32AB373E038FA5BDC629FF3D893D73BC255ED93D6C0827BE767CC63D1ADBB63ECAA1A8BB4B52773EDE265BBEC92DDB3EED941D3F7CBCA3BEC01E0BBFE39F173D7732913EC6CF4E3EC1F187BE14A7B8BDF4CA963E08A7793EF67A313E9E6B123E5D46DDBD039486BEBC03133E6A4D48BEE53A85BD8037F73DB81E2B3FB215823E68F7D33D13A0F5BEAAAA70BECEFB913D8BDA9FBE481CDF3CC7E3D1BEDD9CA5BE288629BEB183EC3E8A259A3EC92874BE9FB5693FE42660BC43298BBC98C69E3EB30C533EED25953DAC9FA3BE380335BE10B12F3F75A4DDBE3E94253E2AE981BE7C8883BEE4A7863EE49D8FBD821D4DBD61418D3ECF14F6BEE4A511BE0BA1A1BED2E34F3EAE83403E7D020ABE008D623E1ACE06BF5B44093E982949BEEFB3573E9B0F4ABBC6C1213FFED415BB26914A3F472C173E0816AD3DA18D57BD93283B3EFA57C03EFE5033BDD85DE03DF39ABBBED735CFBE99740B3EF749993DB044A4BE1F8F51BE74B7023D4030133E365B313D95B431BD56088BBE4737CFBE80A3BC3EC2B6433D062342BE5AF51CBEF74E9E3EFFD101BF6AB03D3E9AAA5D3D8D2C773EF096933E0DECEC3E741BC3BE0BAEA83D69AD5B3E273BE23EB30CA0BEA5B9943CA3ED1EBFF2608EBE446D9DBE31D254BEA0DFA7BE873CCA3E4C1E823EE90904BDCC3A773EF1A183BBEA3E5B3C30B2C43DE41C2E3E7945503E7395E0BDF33E80BEB8FB2F3E14FC40BD6359F63C7F6F053FFF30AB3E24BBEA3EB26F1B3D3C3D7FBE12C583BEB4026FBF4AC4783EC92D373AE9792ABE2B0C803D1E5F92BE7011223ECC8305BF2391A43C7061143E4039D33ECDA93ABE3A8A40BC7AA93B3D4BEC1A3FD32DCEBEE270AE3E28D7D43EC8355B3EDE4204BF2A38EABE74A0DCBD45C0B63E132D88BE551C2CBE936C813E76E377BEAC94EDBD676464BED3B313BE49AE523EAB6E38BEBF7E51BDB484EB3E4F4285BE55E9DBBCFCADF63D064D10BF56F9F83C2A5D23BD84F72EBDAC0BCB3EB17F1D3FAA9E64BE83F5E6BE51DD823D546831BD38CF02BEBF48F33D806844BED51553BEF947E03D531BDF3E3556CABE75A5463EFA27FCBE4BF46B3E5E1CC5BD4C9B09BF6702AD3EBA5C94BE263BA53DB823683E7F99CF3E8F200CBE3BF245BE825FB43E97778BBE7497B43E20A8B5BE321E1FBF32A81ABEF4D31D3EA8D1153DB878113DCF07CE3E1B9F43BFA68BBB3DC30D823EC67733BD21C3473E26D1143F143A163BA1B5F9BE5DDC913D14CAB83E628F903D9FC68B3E95A2EEBE4874903ED06E47BEB1B1983D6D3B553E372ED43E06C0B03E1FAF503D9D6ED8BE1F85813EA0FFB9BD77490ABDDB152DBEB5A60FBF1017993E8E27B33E42E75C3E7C06703E29198CBE099A8D3EF676C0BE573AEA3DAF404EBE4C93AD3DB937F63D19B70B3D429DC33EB03BBDBD190EE73DC8DFA13D8B7405BE912764BEDEC708BE6881BCBE36B066BE040FDEBD43D52F3E68FA193F46CA2ABFD5A59F3E168E5B3E3BB96E3F9807B9BEBC961DBED6138BBE36DF0B3F01D37A3E83CE17BEBA5D35BFBA680D3E198300BF0A67EFBD61FD703DF649CCBE60289D3E0B542BBFD45DFFBE447AABBED95E463E8770CABEC67865BEB3DA82BB8B21403F3DC8D33EC5C7CABE9082853E34DC27BF66369ABD894DC73DFC1E383E04356BBE2B9A5FBE10DF813EDE7B25BE59D9E5BEEBD1F43EDFE2DE3DE515103E9886AD3DF88A573FC7F0E23E34E3993EC685B63EF2AD003FB37783BE68756FBDE4400FBD",
      torch_tensor_24_torch.float32_7: "0x04000000DFCCF3BE83F48C3EFD60D2BEE7C6A43E2F332E3E5E521CBF9B5974BDEFABD93E12C78EBE4228253DECDC09BF31E5593E8CE8AE3D3686853E70519C3E4B648ABEB1104A3E14FBB73E892FF53DF3F5A0BD6411453D8BF943BFB214CD3E22ADA3BE",
      torch_tensor_24_torch.float32_6: "0x04000000F03E343E8B5F963E4873AE3E3119A53E1AD20DBD0193653FEA7A493E0B9FBD3DF7CF92BEFED746BDDDB6913D11BDA9BD05E784BE186BE03EDD1450BC6C7E6F3E0296A43EFB89CC3EE29C223E2A1CDF3DB9EBE33CE4B69C3E6C4A08BF746B853F",
      torch_tensor_24_torch.float32_5: "0x04000000A6FEF8BEA58D8FBE8D006C3D98E31ABFDED3523EB948E33EFDE9C2BEC299153E57A0573E12042DBE86D7A7BDE4E62C3D73C92C3FE307F43E43769CBEE6972DBF84E9B8BED8AD1DBED0C9973DFB7CC1BED3E6A5BC5A58063F9ED6AA3EB8E6863E",
      torch_tensor_24_24_torch.float32_3: "0x040000009A246E3E8F5A77BE4C8D043F080A13BEDB1E00BD96BBA93D1C872C3E5A318DBE4364A03D2D79393E5A76B23B1224663E6BB78B3D003A9D3CC38B9DBD16F496BEC58963BE7A4CF1BE4047AC3D1C50B13E9105213E2EF51EBFF7BB90BEFA150CBE0BE49A3D34DF32BFA1FC29BFEAB512BE5F8C913E71CF66BD4BFB7FBE15A7B5BE309984BE0388FB3E9937423D2413B23EA4E9AC3EB05A5BBEAB57E23DBB231BBFD3B9F3BE271C703E342BDEBCC23C90BED843E53D386E943EA3DB1E3C0EA1B73DFB508F3E208CBF3AC2E719BEBA7597BE1DE6803FAE6C133EE9F94DBFBA9FB63ECC0D363E5CF15DBD9210003E2C1E20BE4DAA54BD9DE8043FEF8B55BD3816CA3DCA95DFBD12E5EEBD8F8839BEBB95443E18D810BF0D2912BF3A100E3DC7F5EDBE75D07C3EAC82923E08E4B53E85CF1D3F731C253F478EAB3E14A1C03ED1C0D7BE07369DBED133503D2A9F42BD0A45903ED174B23EA6E2CF3EFCFD34BE3CE153BE69BFA23E181E473EABFA4A3D4CFF2B3E16BAFFBC4C66563CC2EFFABE276E4FBDF301B53E49FFFD3DDD8B033EBC5BBEBEFE0E963E64E6EC3DCE1963BD7D5E61BE63E86C3DC06F59BE7A15073F2B6F05BE4617B83D82D949BFFFEE383D1F6F62BE079AC7BDF8119FBE7B6513BF3942DC3E91AAAD3E1BBD573E11698DBB004ADE3D868B8FBF94C39BBEE61A32BE1A9384BE4124C039CE5F82BE64DB03BE169BAD3DAB72193D1044DD3E9A0604BEE199F13ED2A749BE05B14CBEC7D29EBE56D2C93E771ED1BE7C8A443DF4DE7CBC31E8D43D4EF63BBE53250C3E974D043E6DCD6E3E3050F6BE88AAEB3DA739673E613EC9BD17898A3DBD744DBE40D2BE3EE387C4BEDE6947BE7C2F22BE5733693EBF89113D6F67163FDF6BB4BED7AF733D3EA2F23E8A20BCBEB08AC33C9A4683BED41E403E226D4BBE1BA9EE3D520A943E291A093F20FD303D43EE843FE926773BEFDC843DDD28E73BA275563E9A3908BE3B5895BED81A24BE11570C3D1BFEF0BC02A4153EB9F70BBEFF0DB3BEEA8918BF8EFD35BD696904BEC706D6BE667991BE73F8673E8B8A33BF393C1F3F7E572ABEDF4E363D7FBD4DBE90DFADBC21CEC8BE38D82D3BB9C38D3EA8308E3DF1096D3ECE48A8BEEBDCA6BEC1D1693E54368D3E06D28DBEB17BFC3B47FDEABE82E0CBBE7AC3BBBE1DDA00BF0DCAF83E51B753BE7286A63C40BD25BE43CA66BCB5BBF4BDDC6C7CBE244E773E9F361F3F9F8F60BE5BE15A3E1DC7C5BD35B2ECBEA1DB203E76C2903E1DA4183D7F6476BE210E6D3EF0450FBF17EC57BD599A193FEB4A8CBE59B633BEF5FA9FBEE50E71BE3547AF3E8A8AA4BD1DDC503D475AC6BE8F8D8E3FC1E5FD3D41F1DEBE21305FBDEFD3B1BD7F4338BCCD4E893EEA919FBECA43B53E1E2277BE37F0F9BEE22654BE2B03FDBBA7582BBF82628D3EAC74ABBE726441BE5E066E3D851BD8BEDAD73C3E21005EBE395FB2BE8958E1BE3E85AFBEE441073E597DD83EA41628BF06A9823EA1A7DABDFDDADABD2F5CADBE412AEE3DAF74E9BD8156AC3E80F4AB3E76069BBD0F1D8DBD041DA93EDE30663D1788A43E3F119A3E1776753EF5A9CA3C7FABC9BE88B36E3E883F62BD692919BC5F5F16BEE0D551BEFDF548BE8EB9B03E098CCDBE6F7C87BEBF40C8BD79EE42BDF1B9B0BD26E8EB3DECA16BBED365AE3D3B3D89BE58BBBA3D5C82AB3EF35A243E50E09E3E1A94B4BEA79D59BE74144F3E6DB9853E2722D63C96602A3EF80C613E301305BE036D82BE4822B5BC4DA6813E77AE7F3C4F7CB53EE20F9F3DFD218B3F7EE6D43D868FD0BED1DEDD3D3FC003BFE45B153EF785E6BD73B5E23C907420BC8696C9BE92F90EBF2011CA3E372616BEF8B8A8BDB94A423D408F0BBEA31B033E4F226ABE4660583E33AC6CBE4DE3363EC6BEDC3D1CC6943DDCAFE73DBF5ACC3D6F17113D8B7EA9BE1161E43EE8B8323EE2A4083FA6A0A6BE48FA09BED9FD66BEEC13AABDC484EB3E1DD4F2BD009858BC890688BE2EEFAEBED7BAC83EAD90933EC36D473EDFD8843E09FDF1BE0DAA97BD906647BDD154ABBEB0E1903EC74B423D77A7F03D312DBEBEB6AC4B3EA9E18C3ECD61F43E29622FBEDEEFA13E4E106ABED643953E7F7F983E114BF93EA79EA73E205B563E5C06B93DA49A3C3E6E0321BF8537B4BE9F5E13BFCA5D6DBD573E753EA42304BF0E9C8A3C918D6A3E8DC9793E432C113FD1681A3E921C8B3DB4FD9F3D9E3BB9BEFDF2E5BD9FEB80BD1D628CBE5EA838BD490ECEBD5C491F3CA7DC663A3DF0B03E9F63BFBD6F5AAA3E9A05DCBE4C85C9BE03AA483EBDE830BE9DB1203C7E7D76BE30360F3E54AA8ABEA5F406BF356E0A3D7B3568BE71BF473E35B2E1BE650C963E782D18BD74B6083E99053A3F175B8D3E22CF26BEA9C71C3E980EA43B78A68F3E8F0F8A3DBD2F01BE251566BDA9162FBE3D1F2B3E5CC35A3DB1B0A3BE6A7211BE06922A3EA574D0BE0F782ABE8506A43E86D9B83E7830E3BE579CC6BEF8CF73BEF6BCA83C9517D33DF22A85BEE57B383F5BDC4ABEB8CF1CBEE8FE4DBE89BAE3BEFE83AEBD5052F1BEB74653BE130B343C59FB543EAF5DF8BD06D2A6BEDE09323D23877A3E8D96863EC341E1BE37F2F63E279CEDB9F25797BE220613BFA3E92E3E3FC211BEFF6B9C3EC00075BE65B28CBEAAAB1DBE67C8663C27E4443EA095B5BE4D3DDABEDF8BAFBC4A73D13D460212BE8BA4B1BD0387A5BD15E7A73E94310FBD1A38433E32AE9CBE6AFC8FBE51FEDABE7FD51DBD31CF32BE8EFC213FB15119BE9C56403ED221EEBDDA70F43D19F6B0BE0190063BA054BDBC7EBBD5BE96535BBE91F5A1BEE9EB023EBDC3253E1EFC33BEB3052CBEFFDD473E1FB8DB3E7801AFBEBC3DBE3EFD76E23D03BF7E3E41C411BEAB01E8BCA2F4643D224397BE4F9CC63E859992BDBCFA0FBE4364AFBDD22CD53DE4331C3F0BDE91BD02048F3E76BA493E87783A3F6D3384BE0C6113BFFF205FBEE2AFA9BEAA47E13D88BDE2BDA721ACBB3E5811BEE1D3023C66F50EBDD8F0C53C8DB5DABD0D08C2BE7A3C223E2FF6CE3E34BB94BC1C3C713E1106963E6759843D1B5F8A3E2F30ACBD468E21BEA311F43D444417BE8C3B6D3DC465B43E1ADE9BBE3E87873EFA4684BE32F722BE455317BEFC3284BDC64F2EBD68EB3ABE8586FBBCFC2CA5BE546A3A3DCEBBB7BD37675BBEE68E383EF1DEEABE2136EBBD43B7D83E206A153E725C4EBE204395BC37F95DBE743DDCBE1AE98C3ECC90F4BEF6A3303DF57D393E4E609C3E",
      torch_tensor_24_torch.float32_4: "0x04000000F1ED7C3D5139F9BE573362BE968A9C3D2C17AD3ED335C83E7DE704BE505B57BD698586BEB76F0BBDC08EBB3E71D0703CFEEFEEBE93C706BA7A3CFFBD9DB4403E1E2D003FCEB3173DC741583EBB950E3E7B0AB63ED24832BE7E6ACCBD569F43BE",
      torch_tensor_24_24_torch.float32_2: "0x040000006F02B7BDD575E63ED7DB9DBE5157243E0AE8173E89F1B13EA6791ABED88C29BF08377BBE7C1503BE3DB190B9600FA43D14890FBFAB2C843E9C28A6BEF47CFB3C3F3C3F3EC0FA40BEC4B00ABE25DED1BDA356903E92099F3E1FD2883D8C5ADD3EB59E90BE79531BBE97621BBE6430363DB6D29BBE96C70B3DB93D423E35AD10BF04A20DBFE347DE3DDD7573BEE1CADABE1882C1BED6C82E3E33FF3CBE1A87EA3E5B7B4FBE5250A63EAF9616BE698E6D3E35F8E3BE27C3493E3BBCEDBE892D3BBE9773433EC207663DBF92E8BEDCAE0E3CDB7B473E0D5BA8BE941E1FBE276A093E8355053EF414193F98F017BEFC4CA2BE632F413DE9F4C3BE655C123CB261023FEA7F1DBE3B8869BED21C1E3EECB569BE1797C53E01B48BBC3F53B7BE08AF323E921779BE588117BFB8437EBDA9A68CBD0E87E3BDFCCF053E7BCD08BE1F39C63E8797DCBB62EDB53E7B23883E32C13A3E2279733EF535A1BDD04E5E3D1F862E3C26F7393DDE311EBEC979533EA53AFA3D29F823BC66DD04BEC7E9CD3E8E22173F6296BD3C091F453DA9741CBD7628CB3DB21A313F65009FBED20FFDBD128139B980E3B0BE571E043E299F073F298383BE0A2C8E3EC694033FEC501CBFF9EFBA3DD06F8BBE49A4D53E746F1FBE62598B3E45DE563D69D6FFBD39348FBE6B958FBEA3AB2A3F36E5C7BE5D948FBDED79973E5B8B923B1227043FBF75A53DCAE1A03E90409DBEEE47FABD0B0D003E80A7CABE258987BDA563D4BC8269ADBDB77C92BCBF70583D4E6E3F3E3D09A6BE33628DBE1CBB69BE775B993E94A4A03EC8F119BFD14FF7BEDEF8E03EF380CFBEA509033E5330FF3DFA13B3BEC6AB3B3E5FC105BF2FC75CBEDBA83FBC93221B3E8798A9BE2E59413D3CCD363E1918BF3E746A01BB65AA2ABDC5346D3ED9C2D83E99EAEA3EB877363E0F9786BE8E24523EBEAC57BEBB52BBBD6858243D25D2F33E783CC13D8A4017BF3C99C7BEA680003F564F50BD1CAA1EBFDF970DBEDC7B18BDC6CD143EB15EE1BDF335A3BE7F0045BE40D99B3E56EEAB3E7731223E17FC2E3ECB1BEABC0362993ED88A263F991AB73E864E01BEE5BF643DCAE962BEBE282D3EDCDB763EF322F73E99A1993E22953B3E78B401BF8F44423E5126653FC84FA0BE226C7ABD33E9833E1AE2183F5EB5523E6662103E28D1A03E92C30D3FAECB2A3D16401B3EE7946EBD2DEF413E9B1DBEBEBD63B03EE2C5B13DDBDBE2BA6AAFD5BED1B67C3B1F03A93E604C97BDBCD19FBDD8F18B3EA70043BEF1D43F3DCE6AB93E24CFF2BCF93853BE212BA6BE978401BEA30E8DBE685C083EE1FDA63D9121783E472C663EC6F146BF23F08FBE53A4393E3963073F1DCF6C3EA1A416BDF568093EF194C83D25D53EBE82F17B3ED1FC523E731C653E0EA7333E31CA323E1BCA413F4F07E6BC71C1873EA7429A3EC59C933EE188843ED1C4033E24F338BEDEC123BD0B97F8BDB55FFA3EF75B123D362FB03D8856053FF3248FBE80DA2DBE64BE21BEE1AB733ECF03D63E6F36C23DBFFEA43EF0AF16BF2BCFB5BEE75F183DBA79A6BDCF072CBE20F0053FF7A36A3E6DED41BEAC0EB0BC0FDE693C05B002BE703D08BEEBDB943EA90DA0BA5DFB9DBE4AC7B4BEB34F97BEA27B923E4CFA0A3EEB6EB9BEE26F023E5CE397BBD0CDB5BEC544093D34852A3FDA11FC3ED200923E79CA2C3ED17E7ABE8BC88C3E08A89C3DD6F834BE41648D3EBB300F3E4CAD00BFC9A78D3E3EF7ADBE53AD233E34A172BE48CD96BE93580C3F0851433FF40FDCBD3020B3BED042C7BD3C2F023FC94E1EBE92386E3EA946873EB12EE83DD186773EC3A8B33E0AD7873E94BB4FBD78532E3FFEEA113E046C173E1A00AEBEF5908ABEAC1EDFBE03CE5BBEA027203EE1842DBE458FC4BE4376773EAE213C3DD45857BEFB2355BD123F98BD2DAA45BD9045183D3B6CCDBE7A2A39BE050AFBBE35E2193C2DD1F3BEB96F463EA9C0FCBE0CAB7DBE1484BEBD7A0E793E3EF5BA3EA4FD9D393F82AABE1E50C2BEBBAFF7BEA53A80BE26FC193E480604BD08D315BE9878A9BDD5B8A3BC57B40ABF35DF00BEBCD2733ECB1C2A3E69BDD03E9E2ED0BDAC23F83D11A7DBBEA70DEDBDBF4286BC96DE8C3E8CB85DBE31D704BD006266BE7A0B293E46773CBF8C81A33C5060BB3E5BAD793E61DE8B3D0D26A43EF4E05CBE3A94D23C8CAE7B3D0069343E59B6DFBD3DC1013EFC165BBDE4D89ABE5C2AC9BE65FE77BC0B141D3FA0DC57BF0E42B73E9995FC3DD41C69BCC15BC73E55DA3ABE5F3D513E9D00413DBD61CCBCCDB5113DD98B0C3FD759483E95AF573D6312E5BEA60DA83D8B430E3F5715253E7318D73E66E412BEEB9A4B3E6E4545BDA513ADBB42EAA5BED155063EEEE39C3E366925BE3FEB333E9BF4E4BD8016A13D401C3EBEBB3F0FBF9DBD723EFF076BBDAA52533DB958AEBE6797693EAB7E133B430BCC3D57FCF3BD0EF136BED9A424BF59819C3EF350FCBC2A766BBD3DF4E13E33D757BE676BB0BD447A38BF6FFF043E42CF56BC6AA4A53C55360BBF52B9213D75FDA1BE046B66BECD4A0BBFBFCCA6BDA22F3BBE1179BABE5A202A3E170BBBBE52E6B63CE1359DBE88CCBBBE3C08023FBFF55ABF655203BE58C95B3E986007BDB0C5033E72DF013E637BDA3ECB2EE23B0472A8BD7B81DABD5FB88CBE52146BBCBFEBDEBDA6E2A53E1172813C081CE93AE90B14BF0ACD5B3E15DE0DBEB56A97BEE9590CBEFE79843F7696F0BD708A53BD5A6404BEE0A20ABDA655EFBDD59090BE825EA93E1709383E4DE0E6BEE9C40FBDA7ED6A3D5681B9BD0B21083E1E0B99BD19FD4CBE2917D2BEB4191ABFB130AB3E850D8B3EF8C534BEE210C93D36F2933EE62014BE9B799CBEE70A55BE7D6765BEC415173FEDCFD03E33EC873EA391083FA09FD53EDF30703E2794C83ED1AD70BE424C02BED0EE57BE60BB163FDCD7833E25A191BE099175BD85760B3D148421BF9825FBBE19FB9EBE4EBD91BEB6C784BDC01D8A3E18053D3E19100C3ED3BAFEBD6397153E9854663D2D82593EE7E4EE3ED460D83D34DCB33E94F5713E12F3843B66389DBE7D41DCBE065223BE7C1900BE25BA5C3DBC3AA13EF2A581BD0205F33DA21209BFB34BEFBCB4D7943DB87D07BE9BC0FEBDBFA79B3ED7F94CBE9200D43D86EC10BFEF23FBBD166E9E3D467C4F3DE5D01CBE07E61C3F3C51183ED656B2BD6499EE3CC669DCBE880C123C68FB4A3D9AA3ADBDACABC03EB5A183BE91B009BEADEA9ABEC3AA1C3EA372203E92371B3F",
      torch_tensor_24_torch.float32_3: "0x04000000BB5CFFBE709E0FBF7307813E83C448BE6EB0443E7D9539BE325F02BD90BE363EB3ED49BD7B31213EBD63B03D3E2A023EAD25863E51053D3EE76DCD3D8C59A33E73D98E3DF02F49BE9CC830BF9A1A183D215EFBBC7FA3DF3ECE528EBE20823B3F",
      torch_tensor_24_24_torch.float32_1: "0x040000006171CABEE43C07BF61E3033E3B329E3EFB28573F6D9D013E685DAABEA6618D3E93F3CBBEDE2413BDA4109CBD7DAEE6BECDED03BEDE50883EC62C1CBF4B8C43BFBCFA573D96029BBE60B70E3E91BA27BE5AF4FDBE40FEF4BDE26796BD0C74293F707136BE713384BEBC0C29BE43F37FBC3345473F4B8A753DC49148BD611ABD3DE8CC113DEA2250BEFBB62C3EBDDDB2BD2042F0BD3260913D117C59BDA656B1BE81AEAE3D3BE42B3EDDE1AF3E21150FBF4CA1503E34A9C93DDD84A6BD79D72D3DC58BFDBEF153B33EC05EA33E3ABDC93E8E473A3D53C5ECBE050F9DBEE24693BE1A8C71BE992DE1BD4FB1B0BE499453BE68AA533E5EE2E43ED42784BE812B063E42BE223E67D25EBB93FF4DBE1BB3DD3D6466C63E4DFC73BEDA8CCDBC205DB33DEEF685BE76FD1C3FB549AB3DC54D59BE49DB4D3D222C203C59BD543E271EDA3DECBEBD3ED7F1D73E903ED43EE24C283F0529D4BD1C76AC3E3C82FC3DA4DD273EEE24DB3D1517EA3DD86BC03E54B967BFC37BDCBE70E9B7BD23763ABE42716CBE320FB83D9D0A983E1DA1AC3E5B3D99BD06C70ABE8A7B24BFDF6262BED62D89BE97CACB3E2507CF3EF8849A3ED60CF13D467315BDE77071BD7ADD00BFE7B5DCBD5642D83E02908CBE56BDAE3E90D023BEC8632A3B217CCFBD0AF8293E42298E3ECC82813BEFE50B3FC9AB6DBE0BB9973E8766FE3EB5C7DF3EFFFAE3BE45CC8BBDFF57CC3C2C74ABBDCAE8D83EA3F57ABE067D913EBCD3843DCA546DBE920F213EF16B7B3D5CC9813E72D2F43E23E7A9BE6D70F3BE254D003EA311F8BE37B5283E5BD5CD3EAD6E513EB97D2F3CC9327DBD4ECBD7BDB54BE73EF77C86BE2509603E0E35A7BE889085BEBEB1BD3EC5FA01BE3B85E23EC6DBA83D0BEA143DDF65E33DA48220BEF06B763E261E05BD63D884BE54609EBD4813F43D2AB1A03DA5D6B93D16FE323E3DA36D3E1CC63EBE73FDEC3EC982893EAFF1A6BDA383C73E077ED1BEA122B6BE7D984FBDCF79D23DC47321BFCCD3CC3D41322FBDCC840FBD3B712ABE7C18393C11F396BE84E127BE543616BF17F0BABE99B8C63EEE8F09BE4CA210BF4AA1EEBEFE1B51BE998942BE9381C6BEAB96853D129687BEFCC8A73EA9E4F03EF8323C3EBC6435BE63E8F83EA39816BF296162BEF30144BE2CCCF5BC102A2FBEAE82D8BD29190DBEF6A6EB3DB4E9333B5192E7BE44FE773E0170933EE4AA6C3E724705BE7B33D6BDCAE69C3D29779A3EABC66E3E3A6178BDFD87493D9C6B583DFC27F23E25AAB33EB44DA5BEB154553D9C5E063D51C9B3BE5E28273FECFBCD3EC108F9BAA1BE88BEA7E6943DC98F043EB071683EF17FEC3E7728DA3E13391EBC181A813E15057CBDB411003E3DEDACBD3D4AC9BD337E95BEC925723D10386EBC0738843E4E21BD3BE8B4413EAEA984BE9576BABDF9B5893D23B035BEEFF093BE46A89EBBD7EA45BE3D4F833E246423BD5AE7AF3E26FB7FBE9051AABE888996BCDA90AD3E70629ABE1E25C63E42AFDCBD56905A3EFB808EBEC16CCABD2252923EDEF545BE0714613E790B37BEA286143D5D76203E8CD2053F641CB2BEF1E90B3F69C10C3EBB5C393E50171F3E6DAF90BE5386803E1CAEC3BE8B3AD03DB79CE8BE13664B3E73217EBD3DAD46BED7F2C03E5416163E4E86043F70A928BF379B5C3EF9AC57BE5FE3ADBDFBFF5C3D8BE46C3C6CFF9A3DB5C0F63E88F7013E933B4CBED800CDBEB2F13DBE4AF49DBDCAE1BB3E4760C2BDBA37383E5ACD913EC6E407BE013D0ABE63C3803E3AF5093F2DA29EBE832316BE6F02BEBE2DCD72BEE3A0E5BE3192793D1216A63EF284423ED608813EC7F1B4BE179A693E7603863CC7A36ABF6B99FEBDE1E352BE6AEF00BF9E14033E12B802BF133968BD6A439C3D4B7209BF6D7172BE700ACFBDB22DC0BE9071913ED707F9BDA2929CBDBB1665BD8CD73EBD5296B6BE0E3C6ABC477E62BD794EB63E5D67A63E9D9BCE3D14EFFF3E7F59F13D447A7C3E4D15F7BEC2928E3D5F9A3A3DFB2DD23E3239333FF3D42FBA8135AB3EF97396BE6E1830BFDFDD75BE28F9D03DB106F23D637D53BEB4941EBDCC54203F1E44BF39220D8D3E0C640F3F80DA0FBF45C2BB3E06C858BE675DE1BE4B88C7BEACA12E3E59DFA53E2FD450BD08B1DBBE399AF63DA1FCF93EEA4C11BEC43B68BED8C449BD39C72ABF0C2716BDF8FAF73E375B743E1AA6A3BDEAD7E3BE75F740BEAB53173EA29E693ED7F19B3D916FDABD978F343DBF00183E5DB8363E554E663E16344CBD3F5FC6BE74AC13BEBDBBE1BE679398BE8A58A8BD2822DD3DDEF69B3E9FBC423E2E6A7E3C5EFAA7BE3054AB3EE0F7A73EE61C12BFAE3B05BEA3A1183F71DF923E896C10BFB1F8DF3D3576D23E5A769CBE29CB49BF62C20CBE64432ABE1538E33E8FE2313DDC5AEA3E73D823BE210FD33E92FD39BE8AAA0EBF0148A4BE1F72ECBDF6D70B3DF234CA3E6D03913DDB74493E7EAB2FBD5CD0B1BD9889CC3D341277BD02AF3C3EB9F34DBD720D13BED414D6BE9F3BD8BE0FB476BE5FB7CB3D6E1C2F3F8510413EC56B4BBE984C1E3F2828D13D52E731BDC9CDAABE1A8B45BE3B38E73EC9C771BE8672FB3E94EEE0BE1520C83E5C2F21BE42AF923D331A903DD5D7C5BE4A7BDDBC54FBB03D4B9C91BEEF4109BEC5E541BE5A15573EC01C963E6602B93EB402B73D20472ABF64FDCF3D625FED3E817E913D282192BDBCB23E3EBA4EF4BDA67597BED1A9AD3E45E221BF6969D6BCDC1120BE123C9ABD5BBE8A3D035A93BEC9BED73D137BB8BE6480473E3547433E6F35873E2230D5BC90B412BE312F2E3C068BD33E1D6EE03DBA6FC13E1714DABD2E28013F873829BE1A0E153F1399BF3E4D8FD1BC06D977BEDD90853EA4EF123ED72959BE837C99BEF623AEBEE87237BEAB785E3E1FF3DC3EA03D8E3EDE343EBF2DE196BD652423BF40C1903D0276773E5D70EEBDCCB9BB3EA9E099BC5D68C83BF5C7063F531555BFB7351CBF123C2D3EAB2E66BE4EE8AC3DD7041E3D5B030EBF8DB397BE8E6C2A3E69A01DBE52BFA5BEDBA20BBFB620A63EB01B0E3C9BA66E3D2C3649BE3999FD3E2ED62D3ECF298C3EF73FD8BD531E4BBE9E781C3D2F4A853D91EF7D3DE160C6BE54CE333E253CF8BDB7F4DCBC245C19BE04A05E3EAB0EB8BEA7317FBF276DC1BEC5BCF03EA8BAA43E1DE011BEBE34023FF69C963ED2F3093F7681E43D58287E3EA1BE8DBEC25A8B3EA646B7BEC409303E2BD9173E8090FCBE89F3933ED5D7F13E09EF973E",
      torch_tensor_24_torch.float32_2: "0x0400000028C8E5BE212F1C3D9F730A3F3B1DF3BEA633C1BDCF800C3EF04245BE2BADEFBDC4C1BE3EAB19093E13309A3E208665BE1E4D33BEE3629D3E42EB1C3E3B895F3D435CF3BE8B9D023E2B8CF83E775B0B3E1AD194BC6C2F0DBE7EA9FABD2F21D73E",
      torch_tensor_24_24_torch.float32: "0x040000002703613E30A4A5BE5D3AFB3EBDC0133E6648E6BD6DECCABEC240063E34D30DBF99D4E0BE8F4F3FBE0BB4C13E0B0815BE28577A3E42DC5C3EBAA59ABD8B2AE93E4648403FD28531BE36152E3DBC50893EAD979EBCE99227BEF9BB49BD9558BDBEB5719E3E6A118EBE55ED48BE799402BE0A0A9D3DC75B04BFC7DCF9BEEFEB1E3E03D2C33D453A0D3F118B81BEDE635A3E1D79EA3EEC22CE3D2C82EBBB740A943E7871BABEA8E7A0BCAC798D3E883539BE8D1C4EBD528CB6BE2E0A8ABE36F01D3E51F69B3D959CD13C51601C3F10B3E0BDCBC5EA3DB0009DBD17DFC03D74AF87BDBC4F663EFDDC7E3E24FE22BFB32BC23EE6EFF1BC0643893DFFF8843D2588183E275E76BEE420083E76DE27BD657AAD3E9C75113E34898BBEDC675BBE2CC3463E0CABEB3C30BDE83D0A0E893D38EF02BE63F20BBDD46090BDF19244BE417A91BDFF27373F46D220BED2E4423E02F993BD824271BC6F19A0BE9537743BD123AD3EDF2EE1BEED0F33BEC302B1BE720E97BE4EED32BE9CFD25BF3F9823BFCDB00ABEE4FEC6BE5F8DB83C8684E7BE8F993E3FD4C2243F0B4BD4BEB996383E8CF51EBF038080BE51CA403EE5985B3DC4075DBF20F52C3EDE1CBA3EE7F53DBE64E03A3FF183CDBBEFEC8FBE4BC2AC3E7774933DBA465F3E48B0B0BE115DA63E6D72A9BEAA3181BED8FF573D92F492BEF41704BEDD2CA33EC50C793E209F8BBE07D6DC3D3802563EBE921D3EA6A33A3EA8EF73BE8F427ABEC4BF20BF60811DBD6849953EA6293ABE80BB993E8DA26E3E6C88F33D45DAA9BEC2D8803E4545C73EAC46DE3E40EBADBE0CB41B3F1E5DB83E64E4C7BE23E269BEC90301BF20E913BEB8A169BCCC6FF8BD8F8C27BC3AEA61BD4EC9383F5BC95A3D26C7133F329AF8BD9ECB233FB9C2633EA9790B3E919DEB3E04BF7EBDD7AB8F3E8AB1B8BCC2A39D3D2647B9BD8EC7463EEF21143E30A5923E764A22BFC88B843ED684B0BEE6CA09BEA783963A5F0B2CBE45FBF7BE7A3AA53D57D50CBF036EC4BE00780DBF0884A6BC6D41E93E051AC33E61DA83BEE6BA3ABD05CAD9BE2DCD5ABF81AD1C3FB590823EE05298BE658B03BD7C17C43EEEF5EEBD965C8F3E099DCC3CFD10483ECBF342BE022AB5BE02C4B6BD99A7E63DC16C9D3E65A5283DECF61CBD51C3503DDF3DAE3D304B2E3E731025BE541213BFBE59E8BE87B6013F80EE0DBF48E358BE7668A53ECB30DD3EA326113ED1B11A3E16550EBED70AEB3C5D38453EE529AB3DC32EBF3E4E75F8BE5C1152BD3D58063E96C64D3E282654BEC970E13ECBD38D3E0EDE83BDCEA1913DDE07BD3DD3D25D3EE719FD3EE37CAB3E9D2D20BEF83A72BEC0D940BDD1DD183E0D8E41BEB891ABBCFF8E873EFEB22C3ECB6A563E252A5E3EAEAAE3BE8F9D99BEE4B9833D2F0F683F106E8F3EF4D7AF3E0447273C7B9F70BD003D62BEE49210BE6398E13E4AA7BFBEB87169BE3437DB3E3FDBB63E25B63F3DA080A63E1CCE593D25ADD93EDB09AA3E9FEF60BEDBCAADBE534C393C40B01C3CB27A103FA813493E7B3EDFBEA5897D3E4FA78FBEE3B4C33E5B6CD2BE07E2143E2F83D83EF8B2BABEF99051BF0B467C3E3D35073F285948BE30C3AC3E7CB12C3EC244623EE74E8A3EEB5755BEA086453E6F6DCFBE5166F3BCD615E1BD3E2AA33E94C23E3F01B8EBBC390DE13E5F694F3EDF7CDCBEA540F2BE51ECA93D602E223E3526A3BDE0000CBF2F6334BCE4A8DCBD9AC497BEC0CD373FED67F03D570EBD3E9B158DBE8791DCBC483587BCF24AB2BE626EA3BCC4CB92BEDB00FEBE2668563E2276453D02AD203E11EE9E3C8F0322BE48E9AE3ED53DF53EE043DA3EF59EE43D29B742BD83E4323E9A96AEBE5116AFBEA12C36BEDACE833EE597C83EB4EBB23E83A582BEDA4016BE408E6A3B1E3E903D4B7C81BDDC1CE9BDFAC003BFCB81A83D6047C53E3AC799BE886DAABE5F54D03D3598C7BEBAFC22BC83D854BE704E063E13428ABDDDD3433EB90144BE199374BE7D1189BEFDDA3D3F8E0EB7BEC90DB0BE92C28CBEA3E46F3D2BB297BD4A2B1CBE5A42A23D74EA353F61BAF7BEE94BAF3D9D844DBFE694B1BE7DBB19BD5B78D83D2B2EAF3E6BFEE7BD31402E3F1BC3803DECFB493E9B95A7BE3C9318BFDEC8D2BE9E66053ECC225FBE4F1ACB3EEF92A7BD2E44CE3D3B1C51BE5EC5623EC011923EBB63E43E353614BFB58D65BEAFE4F8BD1E2A9EBE70C032BF3656A83E43B9BDBDE3F03DBE678AC3BB3753C7BE04DBC73E22C45A3F819CCBBE4A8C94BDBD6B14BD4AA8B2BE057782BEF88E29BEBCEE22BEAD505DBE86A3A83E5D276C3E1CDDD73EF276A33E3E37EFBE75FBAFBC2207243E92E862BE387AA83E034A6EBD3614053F760736BFEFD55DBEE76301BF2ABF143F96A0B8BEB15E9E3EE914903C82B9883D54071E3E0AEA883E2427423D80B3A2BDC17F163FCDC5553E3B6C433E7B2FB7BE6338023DE39ABA3E1E061A3E797304BD482840BF7A943B3E40DD383FA5D4973DEB363CBE0D0595BB0553A13E47BBE23ED4F7223EAB92E53DB7FDA7BE6557193F8A0A38BFB81BD53E58F7943DE6956ABE8C89223F55A38FBE8FCD14BD15A416BEA9433B3E4E8FDBBE029A9B3E666D2DBC1A5C68BC48908EBA0081DC3DBC32F03D832A673EF684DF3E0D0DF93E3646F1BD61FBD63EC128183FDE281BBEDFE1C8BEB00F453DFBBA8D3E2AD3B3BE0D2292BEF84FAD3ECB8591BE1368B4BE6450A23D42CC163E161EF03D92354ABE8B43553CE9C38CBE4B92D8BDFC41EA3D8C8056BDA6A252BE8BA5FE3C243936BE278AA83E59FC3D3E4F9D993E30A30FBE1DBC86BDCFE4FE3C67AA8CBC97E8563E89B3633D31BCD5BE22FAB8BD3299353E01A553BE841170BB1BC983BE004E623E737186BDD0FB0C3E412B4DBEA8B332BE79A739BF8C9441BEE11CF6BEDF48213F94CF9D3D12FC1E3F8F5462BEE648B73D30BA9BBECFB14CBC511A893E1299713E11B4BDBEB2E9B13D3D68FABE8472653EA0DFBA3E0BE868BE520C4DBECCA03B3D8123A3BD382142BE0A2AE1BEEC0F0CBE07F06C3DE7F34A3E66506DBD7AD5823E7DF256BDF6BF8B3DB09D80BE7B5677BDB761983D41EE93BEFB16D53E9FB9B8BEAA0A1A3F323817BEFE1B1D3FBEBA503E08CFAFBDA3B51CBE8B21CB3ECEEF193F605D5DBE4AEAAB3E2FA7B63C0564533FAD1DA33EDED581BEEB0367BDD8FDE83EE2CCBA3EED5ACD3B4FD5A4BE728D62BE1AFE993E5B5EA6BE7699713EA28D15BF12E10CBF544709BE840FB53E",
      torch_tensor_24_torch.float32_1: "0x04000000E9B6153D4E4C5B3AF98E8BBE9B2F203DF7879ABE4F89283DFC8E143DE8B407BEAB6D6F3EC1690E3E2A60713EA55EEABE017D24BED3B6873E54176FBD17379F3EBDAB0A3ADC82E93D67389FBE148011BEE762BA3D46B80D3FFE1A0B3F1BD534BE",
      torch_tensor_24_torch.float32: "0x040000000C14C6BE31E3883EAAA02DBC126FEBBD5FA4C43CEBFFF4BE1739813E34EE42BEE1DA9FBC4CDAB03E81DB9FBEB4255E3ECAB2D83EC384AABE737170BE485DAFBD2492B03EE5CCD23E8EA8303E4D08B63D7D06DF3ED190FCBE847BB13D90AF1B3D",
      torch_tensor_20_24_torch.float32: "0x040000005197D5BE934B00BEAECCDF3B6AC2183EC3B63D3EF8451DBF1A238C3EAC35983E4AEA4E3F509D0DBC4C49A73E5909A2BD0638303C04E9C23D25A009BE6205C13EFD9D9F3EB2268E3E56F7343F3977A63E69FB07BE8928E03C7B46B93EE29F1ABFC8501C3DB4DE933E2C5DF63E0254193EAA7C0CBD95862CBEB65C283ED0EBA33E270B74BE7F29CFBE5AEBC93E9E3A963E858B38BE64C974BCC78E38BB2C9B9FBD40E1B1BEA60115BEEC9487BE223A1FBD47A05EBE06F6483EB4B4A9BDDB10AFBE7AC999BE0606FA3DD6DCB7BD1811943E35E4E53D64C111BF6716783DCF55763E47DEAC3DC5A903BD770D59BDD63C173FACD902BE0DCEF9BE5BBFDE3D337695BBC1FA11BF73549A3DBB4ACFBDA247FB3EA215B6BEA3B7A0BE6F1F50BECA984D3FA27BAD3E7B7CA9BE8957A63EC626423EA61BF0BD847F25BD866ECABEF03E813E521C3F3DA36DAB3E2743D23EFA72643CD7B5F13C58543A3EB2A11C3EC240153FAD7513BE8F6712BE42270ABE902EB2BDD923193EC6260B3D2CB8333E43A26B3E68F6DABEA3EA5C3EAFFB0B3FA6B6933E643AF6BD78FDA2BE4983613DDCEEA9BE834FF8BEEE7B923C948A9B3D2BC291BD25B324BE3230673EB9618DBEB35ED83DB0DDB53E093CC33D83ABF43C5771FABDC66896BE481015BE425C8FBE6E4EEABEBAED7EBE87DD0CBE54EB503E8EEDDB3E68E6743E58EC8E3EE770173E8366003E7B45D63E30FF3C3E38BC1DBF2C9A1F3F18A72FBF0AF60DBF9FF94C3EE70B043E56CAC8BEE8E5853B1C95C7BEFF67E0BCF92CB7BEDAE918BEAFFDDC3EDC2B853DFA249F3DA327243E8A58113E3C2EA53EB370D83D6197F93D0853703E652301BE23A9C3BE8BABDA3E525820BE1BA44FBEC411B7BED7792A3EB575A9BEA3ECC3BB2FF3553DD8DEC53E121B223D4B6475BECB7AA1BDB4D6803E34B39FBE7C5F933E2EDFCF3CD3DC013F682D43BF6CE3D4BE8470E43D4A3A103E9EADDC3D450D2DBF013927BF034C953EDB956D3C6B40DC3EF4791CBFA6B2043EEAACCDBE4D82C43E1F6E9F3EBE13403E0E50503E5C340C3D54EF493DC8711BBE67A2CB3D1099B4BEA82D03BE17D451BF04E2CFBCA022343EDB8CDFBDD85D98BEDF7953BEC7A5F4BE4D724B3D18B2003EEBB490BE811FDFBC1A24223F85490EBD7D90823E820FB7BDC644B53E9B86A43EEE15A2BDFA9B25BE2197943C4DBE04BE890ABFBC6A072D3E2E97D23E513B003FC42C96BE6B020FBEF728FBBE71B5DFBD4B4B97BCB4FF3ABE9C52A1BE98F2203ED10A79BECB32D43EB7820EBF5CD120BF63D4203E607AA73E4FB6D3BED71C753D80A2393F6C7B323EA2E9EDBEBC7065BE2DC75DBEDCE5A33D79C7EDBE2B03A1BE5C929BBEE6D5673C52DE18BE5B195ABD4D530E3EBB4682BE5712C63EA372CB3E8DFCDA3CFC588E3C3CFD9BBEC00E873E4ACA2E3E3DC7AB3C34EAF1BD9B38EE3D77CC3E3FC32314BA91A0253F7F4AF83D2509BEBDE205103EBABF9C3E07B884BCA6BA71BE72EB10BE6A3D11BE9F7FB9BE805FF3BD8AAB45BDF57CA73EA544C23E844991BE6DC44EBEE06800BE8502523D78E29A3E6D6B273E06A4D8BE2449EDBDA2E7B4BE6B7F9F3E731D58BE0D84F7BE9505C63E1E27043FBB7118BE3D7BCA3D5E3D493FEA02EDBEE4047F3ECA69173D6D26BCBEDF0E653E33CAC3BB5C5B443EF91140BDF40A54BEF32B663E48C123BE4FD6653E15FDA93E59EF273EE7C4873EBD5C583E27C4323DA349C7BE49B5AC3E27FC313E222A8C3E3487433C5EAD4EBE432C773DB295323EE8D2923E29B3553DAC5AA23DE22A773EEDF50BBD803996BEA82781BED00F29BEC29808BD3AFFD03D3BF8ECBE5D9CC0BC495E40BEB3C3A3BE074CE93E3C366CBDEEBAF9BE511860BE37E8C4BEA20695BEDB3ADD3EAD8A913E3774273E5ED3D8BDD493AABE09DBFD3E41B4603C0014C6BEA73C73BDCB2113BFAA3980BD09B4623E65FCECBD091E69BE9A9B1B3D3A90913E00B76C3E948E18BF2F6AC1BE60FF8FBDADCF0BBD8EE3A4BE6384AA3EB027153ED666943D25EE1DBEBAB421BEFCAF8BBD2A891ABF160414BFB4248ABD2B7B3F3F778E6CBC1D249FBE55C8D9BC3B02E83D5B0D10BEFA880E3E2FA6E2BDF3C27B3E6B1FCE3EA6E2B5BE107E0D3E3DBB6CBE799AC93B861F623E592F413E709A113FBD60E23E0C268F3E3D42E03E676ABBBEDE8C9DBDA8A5413C65D1353E1CAB3D3E9014EF3C43BE253F68385F3D827757BE5EAEF6BDDED2C1BE28A7E5BE5DE2A03E2BACDA3E6214F33E2C0378BE5FB7863A009575BE56C250BE78DADEBD228D0B3F4001BABDA6E73BBF3E2941BD0429503C032019BE66840C3E3394193F6898953E06AE283F3C4638BDAD2486BE2F69883E8D802C3EC1B9813E3AFF53BD12273DBE487E3EBE443A98BD3C20E63D5CE7AABE99C6EBBDAFB20DBEC4BEE63D768CBDBE925F343EDAD6C7BECEA5123F6BAF503E87521DBDEBCF79BD381F863D6D3569BE70B6C2BEB8BF093EE2453EBE1009153E62172C3EF01FEEBE6AEDD03EC5F89A3CEB2A4F3EC0D8283D8BAD3F3D49159A3DA545F0BD3D57C73EEA6B3BBE0FB565BE617E603EADF313BFC47EA43D51121C3EF2CB6A3D1ACE3D3CCEB6933E2925B7BDA1F0873E1A27AEBEA604203ADB7C1EBE60FDC13E5060ADBB0520A13EB8CF18BF0326E4BE828AE13D9A974F3F0BEA873E938E863E536341BE43FF86BD01D37D3E",
      torch_tensor_2_24_torch.float32: "0x04000000E1084E3E5F34AE3EC4DFD7BDDB789B3E805810BEB25B0BBDED710BBE33C5823A5B161CBDD44174BF554371BE6E742DBCAA65E2BDC9DD263FBEF8BE3EA43FB5BCAF95063EA414D6BE372E47BE1B2D5E3E3DD001BDA02F5CBE0677393ED845A73D896C2BBEF333C0BE5AA8AB3DF7B61E3F4ABF9A3E55DB13BFC477E0BD4480D93EA84F1E3B887E363EF662ACBE767E343E62187CBEB7E5533EB0EB373E106832BF05E46C3E2EF3A53D7F7D1FBE978B2E3EA1C5BF3EA0C5203E71D0643E65604EBE",
      torch_tensor_23_24_torch.float32: "0x04000000216599BEA0D948BD486308BEEB05123F5A250B3FA8B2B83EAC50CEBDE404EEBECB3CDBBEFD21E73D91BDF8BDE8F3DEBEE4CABFBEF5EA4F3E00CC68BEBD76B83D066DE73E031D6C3EA7E129BC9F43463DCAA6BA3E8B8E043EF52DC03E77710A3EECA01FBE21ECDB3C792D84BEFF8E1EBFB98DDABEFAEDD5BE410412BFCBC9C7BDDA014ABD4DB0FF3E74AC163E8274AB3D59D5D4BD1DF5273D5D57153F878192BD1A4299BD7E4303BFE7465CBE292BDB3E554FE3BCDADD64BDFFB3AF3D2277F43C248097BC3BF0B83D801564BE7DA43C3E64418CBF5CE21D3EAFA47B3ED2EA8E3EF7B1F9BD38909FBCDB5885BD1ED928BE1DA594BE6EAEA4BE1431AD3D7ACE64BE5EAE493ECC407DBED20CD0BDC5D7C43DE74FE8BE35ABF7BEAB0AAC3ED3BB8EBCA1CF383E50216DBCAACA173EA7A4EBBE911C0BBFEF480B3E23EDC33E67536DBE747552BE82F0083E386591BEC42A3ABF9028E23EECF70BBE896F0EBD65C2EF3C42631B3E1F77B0BE47B66E3D4B430DBE31E385BEE6C92EBE96F6CEBEA5C2813E96A9C33E1CFBF43E36F6A33DAE09333DA88F95BE441572BD39AF1B3D8952F63E2751173FA60D0B3E65C942BEF156BF3D3DE2D4BD5B409A3DBB23C9BE7588B2BE619BEABEC99B943C090C49BCBD36473F20BF79BCF84D1CBE62D48BBD9F35103F06FDC73EDBA4E6BC86F77A3E2EF674BE522B17BF9A311A3E7809AD3D70072BBC0531C23ED3713D3D634FE6BE33787EBDA1AE32BEB1ACDA3DF473643DB1B60D3F1C6689BE0C5331BEA224A33E62A11E3E35169B3E51F271BEE629E5BCAE28B5BE879892BEBA2EFF3D44E81ABE2277A53E5A9B883E8D3AE43D3D23153FF33C393E0671AF3D8E3BDD3E35CA8C3EBF0996BE7B2B98BEEA255FBD511F823E8BC0E3BD1B32D9BD8C0FABBE4F0F24BFDCCE283EC714613E05EBCCBE7EBB26BDBAAC1EBEEF3C1F3EE0B1C23C8630753C111EB43EFED9CABE0070D6BDAD53FABDFDB23EBE1D8E5BBD6C6EC6BE82BD90BD7CB88C3ED4CC97BD1A41BC3E3BD99E3DF560E53D04A9083D25E81ABDE52099BC1F959CBEB17C3EBF7BF927BE8C3AF43EEE5FE93EB59B7FBD892A1F3FC1735E3EBADD833D627890BEBF32D9BD5B0D4B3E9B58A83D58F135BE190DA03DB21FED3DFC8110BF8D3E053EF09A883D8D7D573E8C8DAFBE6069483D2A487B3EF2A72DBF2EB50E3C51BE293DBBBEFEBEFD2C1CBE89DBF03EFD39273F6C070B3E11E6C4BEF7BBABBD3971323E34E52A3E541F08BE8DDEADBCE7035D3EF88F26BE45FB6B3E9661A63EB0B6913E06A1793ED6341CBE328080BE895CB03E2489A9BEE2A11D3D224339BC9469C4BED8C92ABFAF4F593E685E16BF2EDD9FBE7374E8BED0D0C53E902D6F3E26F9BA3E20A43C3D3B6C403ED370E73EB316B33B1F10113D94C3D33EF7A121BFDFE0673DE1B7F63E248421BDFCA6EEBD2F98CABE67BE453E49080C3FBEFC233EAFCC9ABE88BA02BF1FA37DBE14D29ABE9D5FA8BE7C8103BDAD531EBF052D6D3E342678BDB36E713E57C95BBE966D0ABE31EAAFBE0266853C0BA9CB3D1AAC16BE473A993DC33A183D009CCA3DDF478CBE64F79B3E71644DBE88D9963E1835B73E501418BE5ACBD2BE09CAADBC80B31B3EEF319FBED1C51B3D9FBE14BFC46B39BFE72BD1BEC24E38BE00FC32BE90C25D3D24294F3EF7F154BE59441E3ED7AB8C3E9DB5D8BED503DEBE20B8F23D7D68663E8C7B31BF1F5A4DBE7ED636BFBD808E3D3F4CACBD057658BE556184BD755BF03E75026FBED8E8A9BD9B253D3D2CDC7B3D7199F73D0ADF3ABE3ABF093F61858FBD4F1F76BECD5C55BEA4C0513EEBBF003FE2FC343F4302DB3E2CCA163D17CD4BBE5C48493E017A553EEEC4863D596CDBBA7F6CF6BE1209133FA79DADBDB38E873E7C303B3FB6A6AF3EC974A93EC889A43E55FCF13D7C0683BD1A021A3E7F1C4CBF86ED2CBEE60B2FBD4A10C5BECD0DD33D8E7A813EB54357BD2EB1153DBBDEC63D01C2DB3E6FF68C3EFEDCAC3E1EB78ABE2F3B83BE1BBFC4BE62AB3ABE191DF8BD8E0FDCBDCF1CC9BB12F2583E7FEE813E5177B73CC5F2293C7C85BB3EEC3CD2BCDD73AE3EE084DEBEF61CCC3E03D25ABEFAD7B23EE8412CBEBDC2913E77FD823E114E89BE02B96ABC75AFAD3E301BAFBE88AF8E3E931F8BBED16C2BBD3374D33EDC8E7EBE4DF6263F59DCE13ED347A5BE13C1553ED1B14E3E925D303E56A94ABED3E94BBE32FBE2BEE4711CBE7D25433FFE0FDDBD9063823E66650E3D0958B2BD752FA23EB9590C3FC45A923DE8BF98BDAD5EDCBDD784013F83D5AE3EDA9B37BE3F5536BF7E1995BE138414BEBA5F95BED769353F7AFD383DED97E0BD2DB025BE6209B0BE04F99A3EA78F523E0FECF9BD5BF6E33E2AA9063CB9E37E3D021435BDE5C2333EDFABAF3E0C89213EFF0EDE3DD91F863E4347A5BE33CBDB3B48239B3E3457233ED97637BE9B2CD2BC7B3DA63DE38E01BD42D8923EA861E2BDE8E0473FF135F6BC736247BE55F5F53B54048B3E60B5373EC1F7EC3E411469BDF1C302BE7DFA523EF7396DBD768087BECBCC873D2F498F3D845C30BE5368F0BD0D2981BE107832BE319078BEDCD6A1BED6A21CBDB9BA84BE3C29D13B6905EDBD0A26EF3D26AD12BE88233D3E615EBABEE742283C4DAA4B3E1FD102BF76DBB83E4B51253EEFE7F23E990FBDBEFF6B943E81DE9B3D75A57F3E1C8167BCF3BC8F3EDB7FC6BEEE80BF3EEF62653EB03D4ABC3BAF79BE74BAADBE740A95BEDBDEC4BE96B1073E9B5FD2BD1BD34C3EFB2732BF745F7FBE0602383EA38CF6BEF93DCFBDED56A83EFD05F6BDBDF42A3E5DB0FBBE4EF8FEBE23DFE03D35FADE3ED90DD7BE8CB30D3F8D1307BE1A901DBE31D00C3FC555C6BE9A549D3E04207E3E3C3CAE3E0916C73EDE2FB6BE3B970F3F62F1BB3D1FA2403DE17AA53E12BA0B3FF807CABE1255BB3DE43D883E8A3C54BD04B3CA3EC53A283DC43CB1BE5AC7F4BE6B636FBCED0099BC42A9E73DA68861BE90538A3D52306E3D00280A3F5A58C93DE7494F3B6829B9BCEDBB12BF4EAD913DF106533EE8D7A5BE1A9A12BE9781673D553330BDC167703DA2AB0CBE284745BAB97FAE3EA31CFA3DCABEFF3D38999B3ED21B8CBEF55E013C",
      torch_tensor_1_20_torch.int64_1: "0x0800000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000",
      torch_tensor_1_20_torch.int64: "0x0800000000000000000000000100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A000000000000000B000000000000000C000000000000000D000000000000000E000000000000000F000000000000001000000000000000110000000000000012000000000000001300000000000000"
    }
  }
#-}
