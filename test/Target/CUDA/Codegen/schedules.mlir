// RUN: logos-opt %s --split-input-file --verify-diagnostics --convert-smem-to-gpu \
// RUN:   | FileCheck %s --implicit-check-not=gpu.barrier --implicit-check-not=atomic \
// RUN:       --implicit-check-not=memref.store --implicit-check-not=memref.load

!acc = !smem.accumulator<1x32xf32, Cyclic, writers = 3>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  // CHECK-LABEL: @cyclic
  // CHECK-SAME: workgroup(%[[BOX:.*]] : memref<1x1x32xf32, #gpu.address_space<workgroup>>)
  // CHECK: scf.if
  // CHECK:   memref.store %{{.*}}, %[[BOX]]
  // CHECK: gpu.barrier
  // CHECK: scf.if
  // CHECK:   %[[OLD:.*]] = memref.load %[[BOX]]
  // CHECK:   %[[NEW:.*]] = arith.addf %[[OLD]],
  // CHECK:   memref.store %[[NEW]], %[[BOX]]
  // CHECK: gpu.barrier
  // CHECK:   memref.load %[[BOX]]
  // CHECK:   memref.store %{{.*}}, %[[BOX]]
  // CHECK: gpu.barrier
  // CHECK: %[[SUM:.*]] = memref.load %[[BOX]]
  // CHECK: arith.truncf %[[SUM]] : f32 to bf16
  gpu.func @cyclic(%p: vector<1x1x1xf32>, %i: index) kernel
      attributes {known_block_size = array<i32: 96, 1, 1>} {
    %acc = smem.open : !acc
    smem.drain %p into %acc writers [0, 1, 2] layout #row : vector<1x1x1xf32>, !acc
    %s = smem.source %acc[%i, %i] : !acc -> bf16
    gpu.return
  }
}

// -----

!acc = !smem.accumulator<1x20xi32, Slots, writers = 2, kind = Max>
#row = affine_map<(lane, element) -> (0, lane)>
gpu.module @kernels {
  // The second accumulator takes over the first one's memory, after a barrier.
  // CHECK-LABEL: @slots
  // CHECK-SAME: workgroup(%[[BOX:[^:]*]] : memref<2x1x20xi32, #gpu.address_space<workgroup>>)
  // CHECK: %[[FITS:.*]] = arith.cmpi ult, %{{.*}}, %c20
  // CHECK: scf.if %[[FITS]]
  // CHECK:   %[[WIDE:.*]] = arith.extsi %{{.*}} : i8 to i32
  // CHECK:   memref.store %[[WIDE]], %[[BOX]]
  // CHECK: gpu.barrier
  // CHECK: %[[FIRST:.*]] = memref.load %[[BOX]][%c0
  // CHECK: %[[SECOND:.*]] = memref.load %[[BOX]][%c1
  // CHECK: arith.maxsi %[[FIRST]], %[[SECOND]]
  // CHECK: gpu.barrier
  // CHECK:   memref.store %{{.*}}, %[[BOX]]
  // CHECK: gpu.barrier
  gpu.func @slots(%p: vector<1x1x1xi8>, %i: index) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %acc = smem.open : !acc
    smem.drain %p into %acc writers [0, 1] layout #row : vector<1x1x1xi8>, !acc
    %s = smem.source %acc[%i, %i] : !acc -> i32
    %next = smem.open : !acc
    smem.drain %p into %next writers [0, 1] layout #row : vector<1x1x1xi8>, !acc
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @too_large() kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    // expected-error @below {{brings its kernel to 73728 bytes of shared memory, but the most is 49152}}
    %acc = smem.open : !smem.accumulator<64x32xf32, Slots, writers = 8>
    gpu.return
  }
}
