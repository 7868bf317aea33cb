#map = affine_map<(d0, d1) -> (0, d0)>
module {
  gpu.module @kernels {
    gpu.func @windows(%arg0: vector<1x1x1xf16>, %arg1: index, %arg2: memref<bf16>) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %0 = smem.open column(%arg1) : !smem.accumulator<1x50xf32, Cyclic, writers = 2>
      smem.drain_at %arg0 into %0 at [0, 0] size [1, 32] writers [0, 1, -1, -1] layout #map : vector<1x1x1xf16>, !smem.accumulator<1x50xf32, Cyclic, writers = 2>
      smem.drain_at %arg0 into %0 at [0, 32] size [1, 18] writers [-1, -1, 1, 0] layout #map : vector<1x1x1xf16>, !smem.accumulator<1x50xf32, Cyclic, writers = 2>
      %1 = smem.source %0[%arg1, %arg1] : !smem.accumulator<1x50xf32, Cyclic, writers = 2> -> bf16
      memref.store %1, %arg2[] : memref<bf16>
      gpu.return
    }
    gpu.func @uniform(%arg0: vector<1x1x1xi32>, %arg1: index, %arg2: memref<i32>) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %0 = arith.cmpi ult, %block_id_x, %arg1 : index
      scf.if %0 {
        %1 = smem.open : !smem.accumulator<1x32xi32, Slots, writers = 4, kind = Max>
        smem.drain %arg0 into %1 writers [0, 1, 2, 3] layout #map : vector<1x1x1xi32>, !smem.accumulator<1x32xi32, Slots, writers = 4, kind = Max>
        %2 = arith.cmpi eq, %thread_id_x, %arg1 : index
        scf.if %2 {
          %3 = smem.source %1[%arg1, %arg1] : !smem.accumulator<1x32xi32, Slots, writers = 4, kind = Max> -> i32
          memref.store %3, %arg2[] : memref<i32>
        }
      }
      gpu.return
    }
  }
}
