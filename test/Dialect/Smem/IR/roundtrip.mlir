// RUN: logos-opt %s | logos-opt | FileCheck %s
// RUN: logos-opt %s --emit-bytecode | logos-opt --canonicalize --cse | FileCheck %s

!sum = !smem.accumulator<1x50xf32, Cyclic, writers = 2>
!max = !smem.accumulator<1x32xi32, Slots, writers = 4, kind = Max>
#row = affine_map<(lane, element) -> (0, lane)>

gpu.module @kernels {
  // CHECK-LABEL: @windows
  // CHECK: %[[ACC:.*]] = smem.open column(%{{.*}}) : !smem.accumulator<1x50xf32, Cyclic, writers = 2>
  // CHECK: smem.drain_at %{{.*}} into %[[ACC]] at [0, 0] size [1, 32] writers [0, 1, -1, -1] layout
  // CHECK: smem.drain_at %{{.*}} into %[[ACC]] at [0, 32] size [1, 18] writers [-1, -1, 1, 0] layout
  // CHECK: smem.source %[[ACC]][%{{.*}}, %{{.*}}] : {{.*}} -> bf16
  gpu.func @windows(%p: vector<1x1x1xf16>, %i: index, %out: memref<bf16>) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    %acc = smem.open column(%i) : !sum
    smem.drain_at %p into %acc at [0, 0] size [1, 32] writers [0, 1, -1, -1] layout #row
        : vector<1x1x1xf16>, !sum
    smem.drain_at %p into %acc at [0, 32] size [1, 18] writers [-1, -1, 1, 0] layout #row
        : vector<1x1x1xf16>, !sum
    %s = smem.source %acc[%i, %i] : !sum -> bf16
    memref.store %s, %out[] : memref<bf16>
    gpu.return
  }

  // A branch that the whole workgroup takes may hold an accumulator, and a
  // divergent one may read it.
  // CHECK-LABEL: @uniform
  // CHECK: smem.open : !smem.accumulator<1x32xi32, Slots, writers = 4, kind = Max>
  // CHECK: smem.drain %{{.*}} writers [0, 1, 2, 3] layout
  gpu.func @uniform(%p: vector<1x1x1xi32>, %i: index, %out: memref<i32>) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    %group = gpu.block_id x
    %thread = gpu.thread_id x
    %early = arith.cmpi ult, %group, %i : index
    scf.if %early {
      %acc = smem.open : !max
      smem.drain %p into %acc writers [0, 1, 2, 3] layout #row : vector<1x1x1xi32>, !max
      %first = arith.cmpi eq, %thread, %i : index
      scf.if %first {
        %s = smem.source %acc[%i, %i] : !max -> i32
        memref.store %s, %out[] : memref<i32>
      }
    }
    gpu.return
  }
}
